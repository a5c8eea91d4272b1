/* The inside of a skeleton: the order in which the matrix kernel takes its nodes. */
#ifndef REEL_KERNELS_SKELETON_H
#define REEL_KERNELS_SKELETON_H

#include "systems/kernels/kernels.h"

#define REEL_NO_NODE UINT32_MAX

typedef struct reel_link {
    uint32_t node;
    uint32_t parent; /* REEL_NO_NODE for a root */
    uint32_t fixed;  /* which of the fixed matrices stands for its pose, or REEL_NO_NODE */
} reel_link;

/* The first half of the steps turn each run of poses into local matrices. The second half take
 * the links, eight to a step. */
typedef struct reel_skeleton_plan {
    size_t size;
    const float *fixed_locals;

    /* By depth. Parents then come first, and neighbours seldom wait for each other. */
    reel_link links[];
} reel_skeleton_plan;

#endif
