/* What a plan does at once: it takes the moment that the update shows, and says when the next is.
 */
#include "systems/playback/blend_point.h"
#include "systems/playback/edits.h"
#include "systems/playback/history.h"
#include "systems/playback/updates.h"
#include "systems/scene/blend_space.h"
#include "systems/scene/island.h"
#include "systems/stages/instantiate/plan.h"
#include "systems/stages/interpolate.h"
#include "systems/stages/tween.h"

static bool add_player(reel_scene *scene, reel_plan *plan, const reel_player_ref *player)
{
    reel_player_data *data = player->data;
    const bool takes_part = reel_player_takes_part(data);
    if (takes_part && !reel_player_is_held(data))
        reel_player_move_on(scene, player, scene->clock.now);
    const reel_held_frame frame = reel_player_frame(scene, player);
    *REEL_GET(scene, instance, player->entity) = (reel_instance){frame.time, frame.weight};
    if (data->is_blend_space)
        reel_blend_point_show(scene, player);
    if (data->version != data->version->asset->latest) {
        reel_asset_version *old = data->version;
        data->version = reel_asset_version_retain(old->asset->latest);
        reel_asset_version_release(&scene->assets, old);
        plan->is_rebuilding = true;
    }
    plan->is_rebuilding |=
        data->is_destroyed || (takes_part && !reel_player_is_steady(data, frame));
    plan->work -= REEL_WORK_LOOKUP;
    const reel_planned_player planned = {
        .entity = player->entity,
        .started = data->started,
        .timeline = takes_part ? data->timeline : REEL_NO_INDEX,
        .has_full_weight = frame.weight == 1 && !data->is_fading && !data->is_layered,
        .takes_cues = data->visibility == REEL_VISIBLE && !data->is_stand_in,
        .is_destroyed = data->is_destroyed};
    return REEL_ARRAY_PUSH(&scene->allocator, &plan->players, planned);
}

static bool plan_detail(reel_scene *scene, reel_entity rig)
{
    reel_detail *detail = REEL_GET(scene, detail, rig);
    if (!detail)
        return true;
    reel_rig_data *data = REEL_GET(scene, rig_data, rig);
    const reel_layout *layout = reel_rig_layout(data);
    const reel_layout_mask *mask =
        layout->skeleton.node_count > 0 ? reel_mask_named(layout, detail->mask) : NULL;
    const reel_reduction *reduction =
        mask ? reel_reduction_for(&scene->assets, data->version, mask, scene->kernels) : NULL;
    REEL_GET(scene, publication, rig)->needs_full_commit = true; /* to say what time it shows */
    data->needs_plan |= reduction != detail->reduction;
    detail->reduction = reduction;
    return reduction || !mask;
}

static bool add_rig(reel_animator *animator, reel_plan *plan, reel_entity rig)
{
    reel_scene *scene = &animator->scene;
    animator->is_preparing = true;
    const bool has_caught_up = reel_history_catch_up(animator, rig);
    animator->is_preparing = false;
    if (!has_caught_up || !reel_rig_migrate(scene, rig) || !plan_detail(scene, rig) ||
        !reel_interpolation_plan(scene, rig) ||
        !REEL_ARRAY_RESERVE(&scene->allocator, &plan->rigs, plan->rigs.count + 1) ||
        !reel_destination_add(scene, &plan->router, rig))
        return false;
    reel_rig_data *data = REEL_GET(scene, rig_data, rig);
    plan->rigs.items[plan->rigs.count++] =
        (reel_planned_rig){.version = reel_layout_version_retain(data->version)};
    plan->is_rebuilding |= data->needs_plan;
    data->needs_plan = false;

    reel_rig_notices *notices = REEL_GET(scene, rig_notices, rig);
    if (notices && notices->waiting.last) {
        reel_notices_move(&notices->due, &notices->waiting);
        REEL_GET(scene, publication, rig)->needs_full_commit = true;
    }
    reel_storage_stage_transform(scene, rig);
    reel_tweens_plan(scene, rig);
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);)
        if (!add_player(scene, plan, &player))
            return false;
    return true;
}

/* Lists a member after those that it hangs from. */
static void order_member(const reel_scene *scene, reel_plan *plan, reel_island *island,
                         reel_entity rig)
{
    reel_planned_member *first = island->planned.items + island->planned.count;
    reel_planned_member *end = first;
    while (rig.serial != 0) {
        bool *is_ordered =
            &plan->rigs.items[REEL_PEEK(scene, island_member, rig)->index].is_ordered;
        if (*is_ordered)
            break;
        *is_ordered = true;
        const reel_attachment *attachment = REEL_PEEK(scene, attachment, rig);
        const uint32_t node = reel_attachment_node(scene, attachment);
        REEL_GET(scene, rig_data, rig)->is_attached = node != REEL_NO_INDEX;
        *end = (reel_planned_member){.rig = rig,
                                     .parent = node != REEL_NO_INDEX ? attachment->parent
                                                                     : REEL_NO_ENTITY,
                                     .node = node};
        rig = end++->parent;
    }
    island->planned.count += (size_t)(end - first);
    for (; end - first > 1; first++) {
        const reel_planned_member last = *--end;
        *end = *first;
        *first = last;
    }
}

/* Tells each planned member, and its destination, what it hangs from and what hangs from it. */
static void link_members(const reel_scene *scene, reel_plan *plan, const reel_island *island)
{
    reel_planned_member *all = island->planned.items;
    for (uint32_t at = 0; at < island->planned.count; at++) {
        reel_island_member *own = REEL_GET(scene, island_member, all[at].rig);
        const reel_island_member *parent = REEL_PEEK(scene, island_member, all[at].parent);
        own->planned = at;
        all[at].first_child = all[at].next_sibling = all[at].parent_index = REEL_NO_INDEX;
        if (!parent)
            continue;
        all[at].parent_index = parent->planned;
        all[at].next_sibling = all[parent->planned].first_child;
        all[parent->planned].first_child = at;
        reel_destination *destination = &plan->router.destinations.items[own->index];
        destination->hangs = true;
        destination->parent = (reel_node_ref){parent->index, all[at].node};
    }
}

static bool started_earlier(const void *a, const void *b, const void *context)
{
    (void)context;
    return ((const reel_planned_player *)a)->started < ((const reel_planned_player *)b)->started;
}

static bool begin_rebuilding(reel_scene *scene, reel_plan *plan)
{
    reel_island *island = reel_island_of(scene, plan->leader);
    if (!REEL_ARRAY_RESERVE(&scene->allocator, &plan->spare_players, plan->players.count) ||
        (island && !REEL_ARRAY_RESERVE(&scene->allocator, &island->planned, plan->rigs.count)))
        return false;
    reel_sort_all(plan->players.items, plan->spare_players.items, plan->players.count,
                  sizeof(reel_planned_player), started_earlier, NULL);
    REEL_GET(scene, rig_data, plan->leader)->is_attached = false;
    if (island)
        island->planned.count = 0;
    for (size_t at = 0; island && at < plan->rigs.count; at++)
        order_member(scene, plan, island, reel_plan_rig(plan, at));
    if (island)
        link_members(scene, plan, island);
    plan->rows.count = plan->scratch = plan->constraints.all.count = 0;
    plan->cost = 0;
    return true;
}

reel_status reel_plan_begin(reel_animator *animator, reel_plan *plan)
{
    reel_scene *scene = &animator->scene;
    reel_island *island = reel_island_of(scene, plan->leader);
    if (island && island->may_split)
        reel_island_split(scene, island);
    size_t count = 0;
    const reel_entity *members = reel_island_members(scene, &plan->leader, &count);
    reel_router_clear(&plan->router);
    plan->players.count = plan->item = 0;
    plan->is_rebuilding = false;
    for (size_t at = 0; at < count; at++)
        if (!add_rig(animator, plan, members[at]))
            return REEL_NO_MEMORY(scene);
    reel_rig_data *leader = REEL_GET(scene, rig_data, plan->leader);
    plan->is_rebuilding |= leader->needs_plan; /* a member may have asked since */
    leader->needs_plan = false;
    const reel_staging *staging = REEL_PEEK(scene, staging, plan->leader);
    plan->is_staged = staging && staging->is_used;
    if (plan->is_rebuilding && !begin_rebuilding(scene, plan))
        return REEL_NO_MEMORY(scene);
    return reel_plan_go_to(plan, plan->is_rebuilding ? REEL_PLAN_PICK : REEL_PLAN_PICK_BOUND);
}

/* Gives the time at which the rig needs a plan, and whether each advance changes it. */
static reel_ticks schedule_rig(const reel_scene *scene, reel_entity rig, bool is_live, bool *stands)
{
    reel_ticks wake = reel_earlier(REEL_PEEK(scene, rig_history, rig)->due,
                                   reel_tweens_schedule(scene, rig, is_live, stands));
    const reel_interpolation *interpolation = REEL_PEEK(scene, interpolation, rig);
    if (interpolation && interpolation->poses &&
        REEL_PEEK(scene, publication, rig)->time < interpolation->began + interpolation->length) {
        *stands = true;
        wake = reel_earlier(wake, is_live ? interpolation->began + interpolation->length : 0);
    }
    for (reel_player_ref player = reel_players_of(rig); reel_player_next(scene, &player);) {
        const bool shows = reel_player_takes_part(player.data) && !reel_player_is_held(player.data);
        player.data->was_moving = shows && reel_player_is_changing(player.data);
        player.clock->live_until = shows && is_live ? reel_player_live_until(&player) : 0;
        if (player.data->was_moving) {
            *stands = true;
            wake = reel_earlier(wake, player.clock->live_until);
        }
    }
    return wake;
}

void reel_plan_schedule(reel_animator *animator, reel_entity leader, bool is_live)
{
    const reel_scene *scene = &animator->scene;
    size_t count = 0;
    const reel_entity *members = reel_island_members(scene, &leader, &count);
    reel_ticks wake = REEL_NEVER;
    bool stands = false;
    for (size_t at = 0; at < count; at++)
        wake = reel_earlier(wake, schedule_rig(scene, members[at], is_live, &stands));
    reel_rig_data *data = REEL_GET(scene, rig_data, leader);
    animator->scatter.strays += data->was_standing != stands;
    data->was_standing = stands;
    reel_unit_set_standing(scene->runner, data->unit, stands);
    reel_rig_wake_at(animator, leader, wake);
}
