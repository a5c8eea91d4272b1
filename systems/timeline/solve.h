/* What one constraint does to a pose. Aims and reaches wait in a batch, to share vector lanes. */
#ifndef REEL_TIMELINE_SOLVE_H
#define REEL_TIMELINE_SOLVE_H

#include "systems/timeline/constraints.h"

/* All but the jobs must be set before use. */
typedef struct reel_solver_batch {
    const reel_pose_kernels *kernels;
    size_t aim_count, reach_count;
    reel_solver_job aims[REEL_LANES], reaches[REEL_LANES];
} reel_solver_batch;

static inline void reel_solver_batch_begin(reel_solver_batch *batch,
                                           const reel_pose_kernels *kernels)
{
    batch->kernels = kernels;
    batch->aim_count = batch->reach_count = 0;
}

/* Solves what waits. */
void reel_solver_batch_flush(reel_solver_batch *batch);

/* Points and directions are in the space of the matrices. `up` may be zero, and `pole` NULL. */
void reel_solve_aim(reel_solver_batch *batch, const reel_posed *pose, uint32_t node,
                    const float direction[3], const float axis[3], const float up[3], float weight);
void reel_solve_reach(reel_solver_batch *batch, const reel_posed *pose, uint32_t node,
                      const float goal[3], const float *pole, float weight);

/* The matrices are all in the space of the pose's. */
typedef struct reel_constraint_inputs {
    reel_posed pose;
    uint32_t node;
    reel_ticks time; /* of the sequence that holds it */
    float weight;
    const reel_matrix *to;   /* for a path that has none, the space of its player's rig */
    const reel_matrix *pole; /* or NULL */

    /* Only for an attachment or a path. */
    const reel_matrix *root; /* what lies above the root nodes */
    /* Where `to` was at its start, or without `keep_world` the node's local matrix before any
     * constraint; and where `to` was at its end. */
    const reel_matrix *past;
} reel_constraint_inputs;

/* Whether `past[0]` is that local matrix. */
static inline bool reel_constraint_needs_local(const reel_constraint *constraint)
{
    return constraint->kind == REEL_CONSTRAINT_ATTACH && !constraint->keep_world;
}

/* Does nothing at a weight of zero. */
void reel_solve(reel_solver_batch *batch, const reel_entry *entry,
                const reel_constraint_inputs *inputs);

#endif
