/* An island's poses while its update is under way, once their matrices have been made. All of this
 * is for the thread that has the island. */
#ifndef REEL_SCENE_WORKING_H
#define REEL_SCENE_WORKING_H

#include "systems/scene/island.h"

typedef struct reel_working_rig {
    reel_entity entity;
    reel_posed pose;
    const reel_detail *detail; /* or NULL */
} reel_working_rig;

/* False if there is no such rig. */
bool reel_working_find(const reel_scene *scene, reel_entity entity, reel_working_rig *rig);

/* What lies above a rig's root nodes, in the space of its matrices. */
reel_matrix reel_working_root(const reel_scene *scene, reel_entity rig);

/* What takes a rig's matrices to the world. False, and the identity, if they are there already. */
bool reel_working_place(const reel_scene *scene, reel_entity rig, reel_matrix *place);

/* Makes the matrices of the rigs that hang from a node, or from any beneath it, again. */
void reel_working_move_attached(const reel_scene *scene, const reel_working_rig *rig, uint32_t top);

#endif
