/* The world system: turns each rig's values into matrices. A rig that hangs from another needs that
 * one's finished matrices, so it is left for the second query, where its island's leader does it.
 */
#include "systems/scene/island.h"
#include "systems/stages/systems.h"

/* How many steps a staged rig or island takes before it lets the clock be read. */
enum {
    STEPS_AT_ONCE = 400
};

/* `next` is the rig that is likely to come soon, or NULL. */
static reel_world_buffers buffers_of(const reel_rig_data *rig, const reel_pose *pose,
                                     const float *root, const reel_rig_data *next)
{
    float *matrices = (float *)pose->matrices;
    return (reel_world_buffers){pose->values, root, matrices,
                                next && next->version == rig->version ? next->storage : matrices};
}

/* Goes on with a rig from where its staging says, or does all of it. Returns how many steps that
 * was, and says whether they were the last. */
static uint32_t place(const reel_context *context, reel_entity entity, const reel_matrix *joint,
                      bool *is_done)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_rig_data *rig = reel_rig_peek(scene, entity);
    const reel_skeleton *skeleton = reel_rig_skeleton(rig, REEL_PEEK(scene, detail, entity));
    reel_staging *staging = context->staged ? REEL_GET(scene, staging, entity) : NULL;
    const uint32_t first =
        staging && staging->world_slice == context->slice ? staging->world_step : 0;
    const uint32_t last = staging && skeleton->step_count - first > STEPS_AT_ONCE
                              ? first + STEPS_AT_ONCE
                              : skeleton->step_count;
    reel_matrix product;
    const float *root = reel_root_matrix(
        joint, staging ? &staging->transform : REEL_PEEK(scene, transform, entity), &product);
    const reel_world_buffers buffers = buffers_of(rig, REEL_PEEK(scene, pose, entity), root, NULL);
    if (first < last)
        scene->kernels->world(skeleton, &buffers, first, last);
    if (staging) {
        staging->world_slice = context->slice;
        staging->world_step = last;
    }
    *is_done = last == skeleton->step_count;
    return last - first;
}

static void place_attached(reel_context *context, reel_island *island)
{
    const reel_scene *scene = reel_context_scene(context);
    if (island->world_slice != context->slice)
        island->world_member = 0;
    island->world_slice = context->slice;
    for (uint32_t steps = 0; island->world_member < island->planned.count; steps += 2) {
        if (context->staged && steps >= STEPS_AT_ONCE) {
            reel_context_yield(context);
            return;
        }
        const reel_planned_member *member = &island->planned.items[island->world_member];
        bool is_done = true;
        if (member->parent.serial != 0 && reel_rig_peek(scene, member->rig)) {
            const reel_pose *above = REEL_PEEK(scene, pose, member->parent);
            reel_matrix dropped;
            const reel_matrix *joint =
                above && above->matrices
                    ? reel_node_matrix(REEL_PEEK(scene, detail, member->parent), above->matrices,
                                       member->node, &dropped)
                    : NULL;
            steps += place(context, member->rig, joint, &is_done);
        }
        island->world_member += is_done;
    }
}

/* For each of a view's rows, a rig that this thread is likely to come to soon. */
typedef struct upcoming_rigs {
    const reel_rig_data *rigs;
    size_t count;
} upcoming_rigs;

/* Updates mostly go in the order of the rows, so the next slice has those that lie after the view.
 * But if another thread may take that slice, fetching its memory here would only slow it down. */
static upcoming_rigs look_ahead(const reel_context *context, const reel_view *view)
{
    if (context->concurrent) {
        const uint32_t skipped = view->count < 2 ? view->count : 2;
        const reel_rig_data *rigs = reel_view_read(view, 0);
        return (upcoming_rigs){rigs + skipped, view->count - skipped};
    }
    reel_neighbours after;
    const reel_rig_data *last = reel_entity_get_with_neighbours(
        context->manager, view->entities[view->count - 1],
        reel_context_scene(context)->components[REEL_ID_rig_data], &after);
    return (upcoming_rigs){last ? last + 1 : NULL, after.count};
}

static void place_unattached(const reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_rig_data *rigs = reel_view_read(view, 0);
    const reel_pose *poses = reel_view_write(view, 1);
    const reel_detail *details = reel_view_read(view, 4);
    const reel_transform *transforms = reel_view_read(view, 2);
    upcoming_rigs next = {0};
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_skeleton *skeleton =
            reel_rig_skeleton(&rigs[row], details ? &details[row] : NULL);
        if (skeleton->node_count == 0 || rigs[row].is_attached)
            continue;
        next = next.rigs ? next : look_ahead(context, view);
        const bool is_pair =
            row + 1 < view->count &&
            reel_rig_skeleton(&rigs[row + 1], details ? &details[row + 1] : NULL) == skeleton &&
            !rigs[row + 1].is_attached && reel_skeleton_is_small(skeleton);
        reel_world_buffers pair[2];
        for (uint32_t at = row; at <= row + is_pair; at++)
            pair[at - row] = buffers_of(
                &rigs[at], &poses[at],
                reel_root_matrix(NULL, REEL_OPTIONAL_ROW(scene, transform, transforms, view, at),
                                 NULL),
                at < next.count ? &next.rigs[at] : NULL);
        if (is_pair)
            scene->kernels->world_pair(skeleton, pair);
        else
            scene->kernels->world(skeleton, pair, 0, skeleton->step_count);
        row += is_pair;
    }
}

static void run_world(reel_context *context, const reel_view *view)
{
    bool is_done = true;
    if (context->query == 1) {
        const reel_island_member *members = reel_view_read(view, 0);
        reel_view_write(view, 1);
        for (uint32_t row = 0; row < view->count; row++)
            if (members[row].island)
                __builtin_prefetch(members[row].island->planned.items);
        for (uint32_t row = 0; row < view->count; row++)
            if (members[row].island && members[row].leads)
                place_attached(context, members[row].island);
    } else if (!context->staged) {
        place_unattached(context, view);
    } else if (!((const reel_rig_data *)reel_view_read(view, 0))->is_attached) {
        reel_view_write(view, 1);
        place(context, view->entities[0], NULL, &is_done);
    }
    if (!is_done)
        reel_context_yield(context);
}

const reel_builtin_system reel_world_system = {
    .name = REEL_SYSTEM_WORLD,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_world,
    .queries = {{READS(rig_data), WRITES(pose), MAY_READ(transform), MAY_WRITE(staging),
                 MAY_READ(detail)},
                {READS(island_member), WRITES(pose), MAY_READ(transform), MAY_WRITE(staging),
                 MAY_READ(detail)}},
};
