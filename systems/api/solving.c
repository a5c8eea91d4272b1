/* The calls with which a host's system changes a pose whose matrices have been made. */
#include "systems/playback/animator.h"
#include "systems/scene/working.h"

#include <math.h>

typedef struct change {
    const reel_scene *scene;
    reel_working_rig rig;
    reel_matrix into; /* the space of the rig's matrices, from the host's */
    bool is_same_space;
    reel_solver_batch batch;
} change;

/* Takes NULL. */
static bool are_finite(const float *floats, size_t count)
{
    bool all = true;
    for (size_t at = 0; floats && at < count; at++)
        all &= isfinite(floats[at]) != 0;
    return all;
}

static bool open_node(change *made, const reel_animator *animator, reel_entity rig, uint32_t node,
                      reel_space space)
{
    if (!animator || (space != REEL_SPACE_WORLD && space != REEL_SPACE_MODEL) ||
        !reel_working_find(&animator->scene, rig, &made->rig) ||
        node >= reel_rig_layout(reel_rig_peek(&animator->scene, rig))->skeleton.node_count)
        return false;
    made->scene = &animator->scene;
    reel_solver_batch_begin(&made->batch, made->scene->kernels);
    made->is_same_space =
        space == REEL_SPACE_WORLD && !reel_working_place(made->scene, rig, &made->into);
    if (space == REEL_SPACE_MODEL)
        made->into = reel_working_root(made->scene, rig);
    return space == REEL_SPACE_MODEL || made->is_same_space ||
           reel_matrix_invert(&made->into, &made->into);
}

static bool open_change(change *made, const reel_animator *animator, reel_entity rig, uint32_t node,
                        reel_space space, reel_constraint_kind kind, float weight)
{
    return weight >= 0 && weight <= 1 && open_node(made, animator, rig, node, space) &&
           reel_node_takes(made->rig.pose.skeleton, node, kind);
}

static reel_status finish(change *made, uint32_t node, reel_constraint_kind kind)
{
    reel_solver_batch_flush(&made->batch);
    reel_working_move_attached(made->scene, &made->rig,
                               reel_constraint_top(made->rig.pose.skeleton, node, kind));
    return REEL_OK;
}

reel_status reel_pose_get(const reel_animator *animator, reel_entity rig, uint32_t node,
                          reel_space space, reel_matrix *matrix)
{
    change own;
    if (!matrix || !open_node(&own, animator, rig, node, space) ||
        (!own.is_same_space && !reel_matrix_invert(&own.into, &own.into)))
        return REEL_ERROR_ARGUMENT;
    reel_matrix dropped;
    const reel_matrix *found =
        reel_node_matrix(own.rig.detail, own.rig.pose.matrices, node, &dropped);
    *matrix = own.is_same_space ? *found : reel_matrix_times(&own.into, found);
    return REEL_OK;
}

reel_status reel_pose_set(const reel_animator *animator, reel_entity rig, uint32_t node,
                          reel_space space, const reel_matrix *matrix, float weight)
{
    change own;
    if (!matrix || !are_finite(matrix->m, 16) ||
        !open_change(&own, animator, rig, node, space, REEL_CONSTRAINT_ATTACH, weight))
        return REEL_ERROR_ARGUMENT;
    const reel_matrix root = reel_working_root(own.scene, rig);
    const reel_matrix placed = reel_matrix_times(&own.into, matrix);
    if (weight > 0)
        reel_node_place(&own.rig.pose, &root, node, &placed, weight);
    return finish(&own, node, REEL_CONSTRAINT_ATTACH);
}

reel_status reel_pose_aim(const reel_animator *animator, reel_entity rig, uint32_t node,
                          reel_space space, const float goal[3], const float axis[3],
                          const float up[3], float weight)
{
    change own;
    if (!goal || !axis || !are_finite(goal, 3) || !are_finite(axis, 3) || !are_finite(up, 3) ||
        !open_change(&own, animator, rig, node, space, REEL_CONSTRAINT_AIM, weight))
        return REEL_ERROR_ARGUMENT;
    float direction[3];
    float upward[3] = {0};
    reel_matrix_apply(&own.into, goal, 1, direction);
    for (size_t c = 0; c < 3; c++)
        direction[c] -= own.rig.pose.matrices[node].m[REEL_POSITION + c];
    reel_matrix_apply(&own.into, up ? up : upward, 0, upward);
    if (weight > 0)
        reel_solve_aim(&own.batch, &own.rig.pose, node, direction, axis, upward, weight);
    return finish(&own, node, REEL_CONSTRAINT_AIM);
}

reel_status reel_pose_reach(const reel_animator *animator, reel_entity rig, uint32_t node,
                            reel_space space, const float goal[3], const float pole[3],
                            float weight)
{
    change own;
    if (!goal || !are_finite(goal, 3) || !are_finite(pole, 3) ||
        !open_change(&own, animator, rig, node, space, REEL_CONSTRAINT_REACH, weight))
        return REEL_ERROR_ARGUMENT;
    float points[2][3];
    reel_matrix_apply(&own.into, goal, 1, points[0]);
    reel_matrix_apply(&own.into, pole ? pole : goal, 1, points[1]);
    if (weight > 0)
        reel_solve_reach(&own.batch, &own.rig.pose, node, points[0], pole ? points[1] : NULL,
                         weight);
    return finish(&own, node, REEL_CONSTRAINT_REACH);
}

reel_status reel_pose_update(const reel_animator *animator, reel_entity rig, uint32_t node)
{
    change own;
    if (!open_node(&own, animator, rig, node, REEL_SPACE_MODEL) ||
        own.rig.pose.skeleton->links[node].count == 0)
        return REEL_ERROR_ARGUMENT;
    reel_node_update(&own.rig.pose, &own.into, node);
    return finish(&own, node, REEL_CONSTRAINT_NONE);
}
