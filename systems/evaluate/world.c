/* The world system: turns each rig's values into matrices. An island's leader does all its members,
 * since a rig needs the finished matrices of the one that it hangs from. */
#include "systems/evaluate/systems.h"
#include "systems/rig/island.h"

/* How many steps a staged island takes before it lets the clock be read. */
enum {
    STEPS_AT_ONCE = 400
};

/* The matrix above the rig's root nodes, or NULL. It may be made in `product`. */
static const float *find_root(const reel_animator *animator, const reel_rig_data *rig,
                              reel_matrix *product)
{
    const reel_rig_extras *extras = rig->extras;
    if (!extras)
        return NULL;
    const reel_matrix *transform = extras->transform;
    if (rig->is_staged)
        transform = extras->staging->has_transform ? &extras->staging->transform : NULL;
    const reel_rig_data *parent = reel_rig_peek(animator, extras->attachment.parent);
    const reel_matrix *joint = NULL;
    if (parent && extras->attachment.node != REEL_NO_INDEX)
        joint = &reel_storage_workplace(parent).matrices[extras->attachment.node];
    return reel_root_matrix(animator, joint, transform, product);
}

/* `next` is the rig that is likely to come soon, or NULL. */
static reel_world_buffers placing_of(const reel_animator *animator, const reel_rig_data *rig,
                                     const reel_rig_data *next, reel_matrix *product)
{
    const reel_pose pose = reel_storage_workplace(rig);
    float *matrices = (float *)pose.matrices;
    return (reel_world_buffers){pose.values, find_root(animator, rig, product), matrices,
                                next && next->edition == rig->edition ? next->storage : matrices};
}

/* Takes up to `most` of the rig's steps from `first` on, and returns how many that was. */
static uint32_t take_steps(const reel_animator *animator, const reel_rig_data *rig,
                           const reel_rig_data *next, uint32_t first, uint32_t most)
{
    const reel_skeleton *skeleton = &rig->edition->layout->skeleton;
    const uint32_t left = skeleton->step_count - first;
    const uint32_t count = left < most ? left : most;
    if (count > 0) {
        reel_matrix product;
        const reel_world_buffers placing = placing_of(animator, rig, next, &product);
        animator->kernels->world(skeleton, &placing, first, first + count);
    }
    return count;
}

static void place_staged(reel_context *context, const reel_rig_data *leader)
{
    const reel_animator *animator = context->user;
    const reel_island *island = reel_island_of(leader);
    reel_world_cursor *cursor = &leader->extras->staging->world;
    if (cursor->slice != context->slice)
        *cursor = (reel_world_cursor){.slice = context->slice};

    for (uint32_t taken = 0; cursor->member < (island ? island->members.count : 1); taken++) {
        if (taken >= STEPS_AT_ONCE) {
            reel_context_yield(context);
            return;
        }
        const reel_rig_data *rig =
            island ? reel_rig_peek(animator, island->members.items[cursor->member]) : leader;
        const uint32_t steps = take_steps(animator, rig, NULL, cursor->step, STEPS_AT_ONCE);
        taken += steps;
        cursor->step += steps;
        if (cursor->step == rig->edition->layout->skeleton.step_count)
            *cursor = (reel_world_cursor){context->slice, cursor->member + 1, 0};
    }
}

static bool make_a_pair(const reel_rig_data rigs[2])
{
    return rigs[0].edition == rigs[1].edition && !rigs[0].is_joined && !rigs[1].is_joined &&
           reel_skeleton_is_small(&rigs->edition->layout->skeleton);
}

/* For each of a view's rows, a rig that this thread is likely to come to soon. */
typedef struct horizon {
    const reel_rig_data *rigs;
    size_t count;
} horizon;

/* Updates mostly go in the order of the rows, so the next slice has those that lie after the view.
 * But if another thread may take that slice, fetching its memory here would only slow it down. */
static horizon look_ahead(const reel_context *context, const reel_view *view)
{
    if (context->concurrent) {
        const uint32_t skipped = view->count < 2 ? view->count : 2;
        const reel_rig_data *rigs = reel_view_read(view, 0);
        return (horizon){rigs + skipped, view->count - skipped};
    }
    const reel_animator *animator = context->user;
    reel_neighbours after;
    const reel_rig_data *last = reel_entity_get_with_neighbours(
        context->manager, view->entities[view->count - 1], animator->components.rig, &after);
    return (horizon){last ? last + 1 : NULL, after.count};
}

static const reel_rig_data *next_after(horizon next, uint32_t row)
{
    return row < next.count ? &next.rigs[row] : NULL;
}

static void place_pair(const reel_animator *animator, const reel_rig_data *rigs, uint32_t row,
                       horizon next)
{
    reel_matrix products[2];
    const reel_world_buffers pair[2] = {
        placing_of(animator, &rigs[row], next_after(next, row), &products[0]),
        placing_of(animator, &rigs[row + 1], next_after(next, row + 1), &products[1])};
    animator->kernels->world_pair(&rigs[row].edition->layout->skeleton, pair);
}

void reel_world_rows(reel_context *context, const reel_view *view)
{
    const reel_animator *animator = context->user;
    const reel_rig_data *rigs = reel_view_read(view, 0);
    reel_view_write(view, 1);
    horizon next = {0};
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_rig_data *rig = &rigs[row];
        const reel_island *island = reel_island_of(rig);
        if (island ? !reel_island_is_led_by(rig) : rig->edition->layout->skeleton.node_count == 0)
            continue;
        if (context->staged) {
            place_staged(context, rig);
        } else if (island) {
            for (size_t at = 0; at < island->members.count; at++)
                take_steps(animator, reel_rig_peek(animator, island->members.items[at]), NULL, 0,
                           UINT32_MAX);
        } else {
            next = next.rigs ? next : look_ahead(context, view);
            if (row + 1 < view->count && make_a_pair(rig))
                place_pair(animator, rigs, row++, next);
            else
                take_steps(animator, rig, next_after(next, row), 0, UINT32_MAX);
        }
    }
}
