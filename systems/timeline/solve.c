#include "systems/timeline/solve.h"

void reel_solver_batch_flush(reel_solver_batch *batch)
{
    if (batch->aim_count > 0)
        batch->kernels->aim(batch->aims, batch->aim_count);
    if (batch->reach_count > 0)
        batch->kernels->reach(batch->reaches, batch->reach_count);
    batch->aim_count = batch->reach_count = 0;
}

static const float *position(const reel_matrix *matrix)
{
    return matrix->m + REEL_POSITION;
}

void reel_solve_aim(reel_solver_batch *batch, const reel_posed *pose, uint32_t node,
                    const float direction[3], const float axis[3], const float up[3], float weight)
{
    batch->aims[batch->aim_count++] = (reel_solver_job){*pose,
                                                        node,
                                                        weight,
                                                        {direction[0], direction[1], direction[2]},
                                                        {up[0], up[1], up[2]},
                                                        {axis[0], axis[1], axis[2]}};
    if (batch->aim_count == REEL_LANES)
        reel_solver_batch_flush(batch);
}

void reel_solve_reach(reel_solver_batch *batch, const reel_posed *pose, uint32_t node,
                      const float goal[3], const float *pole, float weight)
{
    const float *from =
        position(&pose->matrices[reel_constraint_top(pose->skeleton, node, REEL_CONSTRAINT_REACH)]);
    pole = pole ? pole : from;
    batch->reaches[batch->reach_count++] =
        (reel_solver_job){.pose = *pose,
                          .node = node,
                          .weight = weight,
                          .goal = {goal[0] - from[0], goal[1] - from[1], goal[2] - from[2]},
                          .hint = {pole[0] - from[0], pole[1] - from[1], pole[2] - from[2]}};
    if (batch->reach_count == REEL_LANES)
        reel_solver_batch_flush(batch);
}

/* A stand-in for a parent, with the parts that are not inherited left as the parent has them. */
static reel_matrix inherited(const reel_matrix *to, const reel_matrix *parent, uint32_t inherit)
{
    if (inherit == REEL_INHERIT_ALL)
        return *to;
    reel_trs taken = {.rotation = {0, 0, 0, 1}};
    reel_trs made = taken;
    reel_matrix_decompose(to, &taken);
    reel_matrix_decompose(parent, &made);
    if (inherit & REEL_INHERIT_TRANSLATION)
        memcpy(made.translation, taken.translation, sizeof made.translation);
    if (inherit & REEL_INHERIT_ROTATION)
        memcpy(made.rotation, taken.rotation, sizeof made.rotation);
    if (inherit & REEL_INHERIT_SCALE)
        memcpy(made.scale, taken.scale, sizeof made.scale);
    return reel_matrix_of(&made);
}

static void attach(const reel_entry *entry, const reel_constraint_inputs *in, float weight)
{
    const reel_constraint *constraint = entry->constraint;
    const reel_matrix *parent = reel_node_above(&in->pose, in->root, in->node);
    const reel_matrix to =
        inherited(entry->kept ? &in->past[1] : in->to, parent, constraint->inherit);
    reel_matrix offset = in->past[0];
    if (constraint->keep_world) {
        offset = inherited(&offset, parent, constraint->inherit);
        if (!reel_matrix_invert(&offset, &offset))
            return;
        offset = reel_matrix_times(&offset, &in->pose.matrices[in->node]);
    }
    const reel_matrix placed = reel_matrix_times(&to, &offset);
    reel_node_place(&in->pose, in->root, in->node, &placed, weight);
}

static void follow_path(reel_solver_batch *batch, const reel_entry *entry,
                        const reel_constraint_inputs *in, float weight)
{
    const reel_constraint *constraint = entry->constraint;
    const reel_ticks time = reel_entry_time(entry, in->time);
    const reel_ticks length = entry->end - entry->start;
    float share = length > 0 ? (float)((double)time / (double)length) : 1;
    if (entry->curve)
        reel_curve_sample(entry->curve, time, &share);
    float point[3];
    float direction[3];
    reel_path_at(&constraint->path, share, point, direction);
    reel_matrix placed = in->pose.matrices[in->node];
    reel_matrix_apply(in->to, point, 1, placed.m + REEL_POSITION);
    reel_node_place(&in->pose, in->root, in->node, &placed, weight);
    reel_matrix_apply(in->to, direction, 0, direction);
    if (constraint->face)
        reel_solve_aim(batch, &in->pose, in->node, direction, constraint->axis, constraint->up,
                       weight);
}

void reel_solve(reel_solver_batch *batch, const reel_entry *entry,
                const reel_constraint_inputs *inputs)
{
    const reel_constraint *constraint = entry->constraint;
    const float weight = inputs->weight < 1 ? inputs->weight : 1;
    if (!(weight > 0))
        return;
    if (constraint->kind == REEL_CONSTRAINT_REACH) {
        reel_solve_reach(batch, &inputs->pose, inputs->node, position(inputs->to),
                         inputs->pole ? position(inputs->pole) : NULL, weight);
    } else if (constraint->kind == REEL_CONSTRAINT_AIM) {
        const float *from = position(&inputs->pose.matrices[inputs->node]);
        const float *to = position(inputs->to);
        reel_solve_aim(batch, &inputs->pose, inputs->node,
                       (const float[]){to[0] - from[0], to[1] - from[1], to[2] - from[2]},
                       constraint->axis, constraint->up, weight);
    } else if (constraint->kind == REEL_CONSTRAINT_ATTACH) {
        attach(entry, inputs, weight);
    } else {
        follow_path(batch, entry, inputs, weight);
    }
}
