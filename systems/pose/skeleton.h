/* A node hierarchy, prepared for the world kernel. */
#ifndef REEL_POSE_SKELETON_H
#define REEL_POSE_SKELETON_H

#include "systems/pose/lanes.h"

#include <reel/value.h>

#define REEL_NO_NODE UINT32_MAX

/* A node's place in the hierarchy. */
typedef struct reel_node_links {
    uint32_t parent; /* REEL_NO_NODE for a root */
    /* It and all beneath it, as a stretch of `depth_first`; empty for one that was left out. */
    uint32_t first, count;
    const float *fixed; /* the matrix that stands for its pose, or NULL */
} reel_node_links;

typedef struct reel_skeleton {
    uint32_t node_count;
    uint32_t step_count; /* the work comes in steps of up to eight nodes, to be taken in order */
    const struct reel_skeleton_data *data;
    const reel_node_links *links; /* by node index */
    const uint32_t *depth_first;
} reel_skeleton;

/* Whether `node` is `top` or lies beneath it. */
static inline bool reel_node_is_within(const reel_skeleton *skeleton, uint32_t node, uint32_t top)
{
    return skeleton->links[node].first - skeleton->links[top].first < skeleton->links[top].count;
}

/* The offset in a pose of a node's first row. */
static inline uint32_t reel_node_lane(uint32_t node)
{
    return node / REEL_LANES * REEL_NODE_RUN_FLOATS + node % REEL_LANES;
}

/* Three neighbouring floats of the pose, after the nodes' runs, that are a node's rotation. The
 * node's own rotation lanes are then not read. */
typedef struct reel_euler_node {
    uint32_t offset;
    reel_euler_order order; /* REEL_EULER_NONE for a node whose rotation is a quaternion */
} reel_euler_node;

/* `parents` has a node index, or REEL_NO_NODE, for each node, in any order but without cycles.
 * `fixed_locals`, if not NULL, has for each node NULL or a matrix that stands for its pose.
 * `eulers`, if not NULL, has an entry for each node. */
bool reel_skeleton_build(const reel_allocator *allocator, reel_skeleton *skeleton,
                         uint32_t node_count, const uint32_t *parents,
                         const float *const *fixed_locals, const reel_euler_node *eulers);

/* A skeleton of the nodes whose flag is `wanted`, which keep their places in poses and matrices.
 * One whose parent is left out is a root. False if memory ran out. */
bool reel_skeleton_select(const reel_allocator *allocator, const reel_skeleton *whole,
                          const bool *flags, bool wanted, reel_skeleton *part);

void reel_skeleton_release(const reel_allocator *allocator, reel_skeleton *skeleton);

/* The quaternion that the world kernel takes for a node, whichever way the pose holds it. */
void reel_skeleton_rotation(const reel_skeleton *skeleton, const float *pose, uint32_t node,
                            float rotation[4]);

void reel_skeleton_set_rotation(const reel_skeleton *skeleton, float *pose, uint32_t node,
                                const float rotation[4]);

/* The world kernel keeps the local matrices of this many runs at hand. */
enum {
    REEL_KEPT_RUNS = 32
};

static inline bool reel_skeleton_is_small(const reel_skeleton *skeleton)
{
    return skeleton->step_count <= REEL_KEPT_RUNS;
}

#endif
