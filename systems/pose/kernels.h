/* The kernels that blend a pose and take it to world space: one source, built for each instruction
 * set, with the same bits from all.
 * Poses, samples and workspaces are row-aligned; matrices are aligned to a cache line. */
#ifndef REEL_POSE_KERNELS_H
#define REEL_POSE_KERNELS_H

#include "systems/pose/nodes.h"
#include "systems/pose/variant.h"

#include <reel/isa.h>
#include <reel/sequence.h>
#include <reel/skin.h>

/* One contributor to a pose. Its weight is above zero, and its rotations are normalised. */
typedef struct reel_blend_input {
    const float *samples;
    const reel_move *moves;
    uint32_t move_count;
    float weight;
    reel_blend blend;
    bool opens_layer;
    bool routed; /* the moves are not a group's own: lanes may shift, and a lane may repeat */
} reel_blend_input;

typedef struct reel_blend_buffers {
    float *pose;
    const float *base;
    float *workspace; /* REEL_WORKSPACE_POSES times the pose's size; its contents don't matter */
    uint32_t pose_floats;
} reel_blend_buffers;

enum {
    REEL_WORKSPACE_POSES = 2
};

/* A layer is blended by taking all of its inputs, in order, through each op in turn. */
typedef enum reel_blend_op {
    REEL_BLEND_OP_CLEAR,
    REEL_BLEND_OP_ACCUMULATE,
    REEL_BLEND_OP_RESOLVE,
    REEL_BLEND_OP_APPLY,
    REEL_BLEND_OP_COUNT
} reel_blend_op;

/* What the matrix kernel works on for one rig. */
typedef struct reel_world_buffers {
    const float *pose;
    const float *root; /* NULL, or the parent of the nodes that have none */
    float *matrices;   /* column-major, by node index */
    /* A crowd's results are seldom in the cache, so with each node the kernel fetches a little of
     * these: the matrices and then the pose of a like rig that comes soon. It may be this one. */
    const float *upcoming;
} reel_world_buffers;

/* What the skin kernel works on for one skin of one rig. */
typedef struct reel_skin_job {
    const float *matrices; /* the rig's, by node index */
    /* NULL, or by node: the one whose matrix stands for it and, if that is another, its offset. */
    const uint32_t *carriers;
    const float *offsets;
    const uint32_t *joints; /* node indexes */
    const float *inverse_binds;
    size_t joint_count;
    reel_matrix_form form;
    size_t stride; /* in floats */
    float *output;
    reel_bounds *bounds;   /* or NULL */
    const float *upcoming; /* a like output that comes soon, to fetch; it may be this one */
} reel_skin_job;

/* Writes the whole pose: the base, with the inputs' layers over it. */
typedef void reel_blend_kernel(const reel_blend_buffers *buffers, const reel_blend_input *inputs,
                               size_t count);

/* The same bits piece by piece, for a pose that the caller has set to the base. */
typedef void reel_blend_op_kernel(const reel_blend_buffers *buffers, const reel_blend_input *input,
                                  reel_blend_op op);

/* Takes `reference`, a pose or NULL, off a group's samples, and with `negate` inverts the result.
 * Stepped values stay as they are. */
typedef void reel_subtract_kernel(const reel_move *moves, uint32_t move_count,
                                  const float *reference, bool negate, float *samples);

/* Writes the world matrices of steps `first` up to `last`. */
typedef void reel_world_kernel(const reel_skeleton *skeleton, const reel_world_buffers *rig,
                               uint32_t first, uint32_t last);

/* The same for all the steps of two rigs with one small skeleton, and faster. */
typedef void reel_world_pair_kernel(const reel_skeleton *skeleton,
                                    const reel_world_buffers pair[2]);

/* An aim or a reach. Its vectors are in the space of the matrices, and count from the node that
 * turns: for a reach, the grandparent. The kernel reads four floats of each. */
typedef struct reel_solver_job {
    reel_posed pose;
    uint32_t node;
    float weight; /* in (0, 1] */
    float goal[4];
    float hint[4]; /* an aim's up or a reach's pole; zero for none */
    float axis[4]; /* an aim's, in the node's own space */
} reel_solver_job;

/* Turns the nodes of up to REEL_LANES jobs, with their values and all beneath them. No job may
 * read what another moves. */
typedef void reel_solver_kernel(const reel_solver_job *jobs, size_t count);

typedef void reel_skin_kernel(const reel_skin_job *job);

REEL_DECLARE_KERNEL(reel_blend_kernel, blend);
REEL_DECLARE_KERNEL(reel_blend_op_kernel, blend_op);
REEL_DECLARE_KERNEL(reel_subtract_kernel, subtract);
REEL_DECLARE_KERNEL(reel_world_kernel, world);
REEL_DECLARE_KERNEL(reel_world_pair_kernel, world_pair);
REEL_DECLARE_KERNEL(reel_solver_kernel, aim);
REEL_DECLARE_KERNEL(reel_solver_kernel, reach);
REEL_DECLARE_KERNEL(reel_skin_kernel, skin);

typedef struct reel_pose_kernels {
    reel_isa isa; /* never REEL_ISA_BEST */
    reel_blend_kernel *blend;
    reel_blend_op_kernel *blend_op;
    reel_subtract_kernel *subtract;
    reel_world_kernel *world;
    reel_world_pair_kernel *world_pair;
    reel_solver_kernel *aim, *reach;
    reel_skin_kernel *skin;
} reel_pose_kernels;

/* NULL if this processor or this build lacks the instruction set. */
const reel_pose_kernels *reel_pose_kernels_for(reel_isa isa);

#endif
