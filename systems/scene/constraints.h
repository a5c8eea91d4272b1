/* The constraints that apply to an island. Its leader has the component. */
#ifndef REEL_SCENE_CONSTRAINTS_H
#define REEL_SCENE_CONSTRAINTS_H

#include "systems/scene/island.h"

typedef struct reel_rig_node {
    reel_entity rig; /* zero for none */
    uint32_t node;   /* REEL_NO_NODE for what lies above its root nodes */
} reel_rig_node;

typedef struct reel_planned_constraint {
    const reel_entry *entry; /* good while its holder lives */
    reel_entity holder;
    reel_rig_node node, to, pole;
    float share;
    bool is_additive;  /* its player is, and so may have a negative weight */
    bool waits;        /* it cannot be solved together with those before it */
    reel_matrix *past; /* of an attachment; as in reel_constraint_inputs */
} reel_planned_constraint;

typedef struct reel_constraints {
    reel_planned_constraint *items; /* in the order that they run, and then their `past` */
    size_t bytes;
    uint64_t slice; /* the staged evaluation that `next` belongs to */
    uint32_t count, next;
    bool has_attachments;
    bool looks_back;
    /* Then `past` is in the world. Otherwise it is in model space, and the rig can move freely. */
    bool has_many_rigs;
} reel_constraints;

/* Has the next plan work out again the poses that a rig's island looks back at, if any. They depend
 * on its bases and its players' parameters, and with `is_moved` among many rigs on where those
 * stand. True if it has constraints that the change bears on. */
bool reel_constraints_outdate(const reel_scene *scene, reel_entity rig, bool is_moved);

/* Frees a rig's list, if it has one. */
void reel_constraints_clear(reel_scene *scene, reel_entity rig);

#endif
