/* A plan's first stage. It cannot pause, or an update could mix the players of two frames. */
#include "systems/evaluate/plan.h"
#include "systems/evaluate/work.h"
#include "systems/player/player.h"
#include "systems/rig/island.h"
#include "systems/rig/storage.h"

#include <stdlib.h>

static bool add_player(reel_animator *animator, reel_plan *plan, reel_entity entity,
                       reel_player_data *player)
{
    reel_instance *instance =
        reel_entity_get_mut(animator->manager, entity, animator->components.instance);
    if (player->edition != reel_player_latest(player) || player->is_reordered) {
        reel_edition_renew(animator, &player->edition);
        player->is_reordered = false;
        plan->is_rebuilding = true;
    }
    const bool takes_part = reel_player_takes_part(player);
    const reel_frame frame = reel_player_frame(player);
    const reel_planned_player planned = {
        .entity = entity,
        .started = player->started,
        .timeline = takes_part ? player->timeline : REEL_NO_INDEX,
        .direction = player->playhead.direction,
        .is_steady = takes_part && reel_player_is_steady(player, frame, instance->weight),
        .is_retired = player->is_retired};
    if (!planned.is_steady)
        reel_player_forget_plan(player);
    player->is_direct = false;
    *instance = (reel_instance){frame.time, frame.weight};

    const bool has_parts = reel_entity_first_child(animator->manager, entity).serial != 0;
    plan->work -= REEL_WORK_LOOKUP;
    return !(takes_part || has_parts || player->is_retired) ||
           REEL_ARRAY_PUSH(&animator->allocator, &plan->players, planned);
}

static bool add_rig(reel_animator *animator, reel_plan *plan, reel_entity entity)
{
    reel_rig_data *rig = reel_rig_at(animator, entity);
    if (!reel_storage_renew(animator, entity, rig))
        return false;
    plan->is_rebuilding |= rig->needs_plan;
    rig->needs_plan = false;
    if (rig->extras)
        reel_letters_move(&rig->extras->due, &rig->extras->waiting);

    for (reel_entity child = reel_entity_first_child(animator->manager, entity); child.serial != 0;
         child = reel_entity_next_sibling(animator->manager, child)) {
        reel_player_data *player = reel_player_at(animator, child);
        if (player && !add_player(animator, plan, child, player))
            return false;
    }
    return true;
}

static int compare_starts(const void *a, const void *b)
{
    const uint64_t first = ((const reel_planned_player *)a)->started;
    const uint64_t second = ((const reel_planned_player *)b)->started;
    return (first > second) - (first < second);
}

static void sort_players(reel_plan *plan)
{
    reel_planned_player *players = plan->players.items;
    for (size_t at = 1; at < plan->players.count; at++) {
        if (players[at].started < players[at - 1].started) {
            qsort(players, plan->players.count, sizeof *players, compare_starts);
            return;
        }
    }
}

static const reel_entity *members_of(const reel_animator *animator, const reel_plan *plan,
                                     size_t *count)
{
    const reel_island *island = reel_island_of(reel_rig_peek(animator, plan->leader));
    *count = island ? island->members.count : 1;
    return island ? island->members.items : &plan->leader;
}

static reel_status list_rigs(reel_animator *animator, reel_plan *plan)
{
    size_t count = 0;
    const reel_entity *members = members_of(animator, plan, &count);
    if (!REEL_ARRAY_RESERVE(&animator->allocator, &plan->rigs, count))
        return REEL_NO_MEMORY(animator);
    for (size_t at = 0; at < count; at++)
        plan->rigs.items[at] = (reel_planned_rig){.entity = members[at]};
    plan->rigs.count = count;
    return REEL_OK;
}

reel_status reel_plan_rebuild(reel_animator *animator, reel_plan *plan)
{
    plan->is_rebuilding = true;
    plan->rows.count = 0;
    plan->cost = 0;
    plan->scratch = 0;
    reel_pieces_clear(&plan->pieces);
    reel_spawns_begin(&animator->allocator, &plan->spawns);
    reel_island_order(animator, plan->leader);
    REEL_TRY(list_rigs(animator, plan));

    for (size_t at = 0; at < plan->rigs.count; at++) {
        const reel_entity entity = plan->rigs.items[at].entity;
        const reel_rig_data *rig = reel_rig_peek(animator, entity);
        plan->cost += reel_rig_cost(rig);
        if (!REEL_ARRAY_PUSH(&animator->allocator, &plan->rows, entity) ||
            !reel_spawns_doubt(animator, &plan->spawns, rig))
            return REEL_NO_MEMORY(animator);
    }
    return REEL_OK;
}

reel_status reel_plan_snapshot(reel_animator *animator, reel_plan *plan)
{
    const reel_island *island = reel_island_of(reel_rig_peek(animator, plan->leader));
    if (island && island->is_loose)
        reel_island_split(animator, plan->leader);

    size_t count = 0;
    const reel_entity *members = members_of(animator, plan, &count);
    plan->players.count = 0;
    for (size_t at = 0; at < count; at++)
        if (!add_rig(animator, plan, members[at]))
            return REEL_NO_MEMORY(animator);
    sort_players(plan);

    REEL_TRY(plan->is_rebuilding ? reel_plan_rebuild(animator, plan) : list_rigs(animator, plan));
    plan->item = 0;
    return reel_plan_go_to(plan, REEL_PLAN_PICK);
}
