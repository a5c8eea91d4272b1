/* The inside of a skeleton: the order in which the matrix kernel takes its nodes. */
#ifndef REEL_POSE_SKELETON_DATA_H
#define REEL_POSE_SKELETON_DATA_H

#include "systems/pose/euler.h"
#include "systems/pose/matrix.h"
#include "systems/pose/skeleton.h"

enum {
    /* Run r is kept in slot r modulo REEL_KEPT_RUNS, and the first runs are there to begin with. */
    REEL_KEPT_ROW_FLOATS = 4 * REEL_LANES,
    REEL_KEPT_RUN_FLOATS = 3 * REEL_KEPT_ROW_FLOATS
};

/* One node's product. Offsets count floats. */
typedef struct reel_skeleton_node {
    uint32_t matrix;
    uint32_t parent; /* REEL_NO_NODE for a root */
    uint32_t fixed;  /* the offset of a matrix that stands for its pose, or REEL_NO_NODE */
    uint16_t local;  /* among those that are kept */
    bool special;    /* it is a root, is fixed, or its run is not kept yet */
} reel_skeleton_node;

/* The nodes of one run whose rotations are Euler angles. */
typedef struct reel_euler_run {
    reel_euler_lanes lanes;
    reel_euler_node nodes[REEL_LANES];
} reel_euler_run;

/* Each step takes eight nodes. Parents come before their children. */
typedef struct reel_skeleton_data {
    size_t size;
    const float *fixed_locals;
    const reel_euler_run *euler_runs; /* one for each run, or NULL */
    reel_skeleton_node nodes[];
} reel_skeleton_data;

#endif
