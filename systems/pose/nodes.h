/* Changing one node of a pose whose matrices have been made. */
#ifndef REEL_POSE_NODES_H
#define REEL_POSE_NODES_H

#include "systems/pose/matrix.h"
#include "systems/pose/skeleton.h"

typedef struct reel_posed {
    const reel_skeleton *skeleton;
    float *values;
    reel_matrix *matrices;
} reel_posed;

/* `root` is what lies above the root nodes. */
static inline const reel_matrix *reel_node_above(const reel_posed *pose, const reel_matrix *root,
                                                 uint32_t node)
{
    const uint32_t parent = pose->skeleton->links[node].parent;
    return parent != REEL_NO_NODE ? &pose->matrices[parent] : root;
}

/* The local matrix that its values give. */
reel_matrix reel_node_local(const reel_posed *pose, uint32_t node);

/* Makes the matrices of a node and of all beneath it again, from their values. */
void reel_node_update(const reel_posed *pose, const reel_matrix *root, uint32_t node);

/* Moves a node toward a matrix by a weight in (0, 1], with its values and all beneath it. */
void reel_node_place(const reel_posed *pose, const reel_matrix *root, uint32_t node,
                     const reel_matrix *matrix, float weight);

#endif
