/* The vector kernels: one source, built for each instruction set, with the same bits from all.
 * Poses, samples and workspaces are row-aligned; matrices are aligned to a cache line. */
#ifndef REEL_KERNELS_KERNELS_H
#define REEL_KERNELS_KERNELS_H

#include "systems/curves/group.h"

#include <reel/isa.h>

/* One contributor to a pose. Its weight is above zero, and its rotations are normalised. */
typedef struct reel_term {
    const float *samples;
    const reel_move *moves;
    uint32_t move_count;
    float weight;
    reel_blend blend;
    bool opens_layer;
    bool routed; /* the moves are not a group's own: lanes may shift, and a lane may repeat */
} reel_term;

typedef struct reel_canvas {
    float *pose;
    const float *base;
    float *workspace; /* REEL_WORKSPACE_POSES times the pose's size; its contents don't matter */
    uint32_t pose_floats;
} reel_canvas;

enum {
    REEL_WORKSPACE_POSES = 3
};

/* A layer is blended by taking all of its terms, in order, through each pass in turn. */
typedef enum reel_blend_pass {
    REEL_PASS_CLEAR,
    REEL_PASS_GATHER,
    REEL_PASS_RESOLVE,
    REEL_PASS_APPLY,
    REEL_PASS_COUNT
} reel_blend_pass;

/* A node hierarchy, prepared for the matrix kernel. */
typedef struct reel_skeleton {
    uint32_t node_count;
    uint32_t step_count; /* the work comes in steps of up to eight nodes, to be taken in order */
    const struct reel_skeleton_plan *plan;
} reel_skeleton;

/* `parents` has a node index, or UINT32_MAX, for each node, in any order but without cycles.
 * `fixed_locals`, if not NULL, has for each node NULL or a matrix that stands for its pose. */
bool reel_skeleton_build(const reel_allocator *allocator, reel_skeleton *skeleton,
                         uint32_t node_count, const uint32_t *parents,
                         const float *const *fixed_locals);
void reel_skeleton_release(const reel_allocator *allocator, reel_skeleton *skeleton);

/* The matrix kernel keeps the local matrices of this many runs at hand. */
enum {
    REEL_KEPT_RUNS = 32
};

static inline bool reel_skeleton_is_small(const reel_skeleton *skeleton)
{
    return skeleton->step_count <= REEL_KEPT_RUNS;
}

/* What the matrix kernel works on for one rig. */
typedef struct reel_placing {
    const float *pose;
    const float *root; /* NULL, or the parent of the nodes that have none */
    float *matrices;   /* column-major, by node index */
    /* A crowd's results are seldom in the cache, so with each node the kernel fetches a little of
     * these: the matrices and then the pose of a like rig that comes soon. It may be this one. */
    const float *upcoming;
} reel_placing;

typedef struct reel_kernels {
    reel_isa isa;

    /* Writes the group's `sample_floats` for a time that counts from its sections' start. */
    void (*sample)(const reel_group *group, reel_ticks time, float *samples);

    /* Writes the whole pose: the base, with the terms' layers over it. */
    void (*blend)(const reel_canvas *canvas, const reel_term *terms, size_t count);

    /* The same bits piece by piece, for a pose that the caller has set to the base. */
    void (*blend_pass)(const reel_canvas *canvas, const reel_term *term, reel_blend_pass pass);

    /* Writes the world matrices of steps `first` up to `last`. */
    void (*world)(const reel_skeleton *skeleton, const reel_placing *rig, uint32_t first,
                  uint32_t last);

    /* The same for all the steps of two rigs with one small skeleton, and faster. */
    void (*world_pair)(const reel_skeleton *skeleton, const reel_placing pair[2]);

    /* product = left * right, for matrices of any alignment. */
    void (*multiply)(const float *left, const float *right, float *product);
} reel_kernels;

/* NULL if this processor or this build lacks the instruction set. */
const reel_kernels *reel_kernels_for(reel_isa isa);

#endif
