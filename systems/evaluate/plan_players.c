/* The stages that each player goes through: what applies at its time, and where that goes. */
#include "systems/evaluate/plan.h"
#include "systems/evaluate/work.h"
#include "systems/player/player.h"

static const reel_planned_player *present_player(const reel_plan *plan)
{
    return &plan->players.items[plan->item];
}

static reel_status go_to_next_player(reel_plan *plan)
{
    plan->item++;
    return reel_plan_go_to(plan, REEL_PLAN_PICK);
}

reel_status reel_plan_pick(reel_animator *animator, reel_plan *plan)
{
    if (plan->item == plan->players.count) {
        plan->item = 0;
        return reel_plan_go_to(plan, plan->is_rebuilding ? REEL_PLAN_SORT : REEL_PLAN_PICK_BOUND);
    }
    plan->work--;
    const reel_planned_player *planned = present_player(plan);
    const reel_player_data *player = reel_player_peek(animator, planned->entity);
    if (!player || (planned->is_steady && !plan->is_rebuilding))
        return go_to_next_player(plan);

    reel_matching_begin(&animator->allocator, &plan->matching, planned->entity);
    if (planned->timeline == REEL_NO_INDEX) {
        plan->walk.visits.count = 0;
        return reel_plan_go_to(plan, REEL_PLAN_MATCH);
    }
    const reel_instance *instance =
        reel_entity_get(animator->manager, planned->entity, animator->components.instance);
    const reel_walk_start start = {player->edition->revision, planned->timeline, instance->time,
                                   instance->weight, planned->direction};
    if (!reel_walk_begin(&animator->allocator, &plan->walk, &start))
        return REEL_NO_MEMORY(animator);
    return reel_plan_go_to(plan, REEL_PLAN_WALK);
}

reel_status reel_plan_walk(reel_animator *animator, reel_plan *plan)
{
    enum {
        STRIDE = 100
    };
    const size_t before = plan->walk.visits.count;
    if (!reel_walk_continue(&animator->allocator, &plan->walk, STRIDE))
        return REEL_NO_MEMORY(animator);
    if (!plan->walk.done) {
        plan->work -= STRIDE;
        return REEL_OK;
    }
    plan->work -= REEL_WORK_LOOKUP * (long)(1 + plan->walk.visits.count - before);
    return reel_plan_go_to(plan, REEL_PLAN_MATCH);
}

/* Notes for how long the player's parts stay right, so that it needs no plan until then. */
static void note_steady_span(reel_animator *animator, const reel_plan *plan)
{
    const reel_planned_player *planned = present_player(plan);
    reel_player_data *player = reel_player_at(animator, planned->entity);
    player->steady = plan->matching.follows_time ? REEL_NO_SPAN : plan->walk.steady;
    player->planned_backward = planned->direction < 0;
    player->planned_for_weight = player->edition->revision->timelines[planned->timeline]->has_kept;
}

reel_status reel_plan_match(reel_animator *animator, reel_plan *plan)
{
    REEL_TRY(reel_matching_continue(animator, &plan->matching, &plan->walk, &plan->work));
    if (plan->matching.stage != REEL_MATCH_DONE)
        return REEL_OK;

    const reel_planned_player *planned = present_player(plan);
    if (planned->is_retired)
        REEL_TRY(reel_player_remove(animator, planned->entity));
    if (plan->matching.has_changed && !plan->is_rebuilding) {
        REEL_TRY(reel_plan_rebuild(animator, plan));
        if (plan->item > 0) { /* those before it were passed over */
            plan->item = 0;
            return reel_plan_go_to(plan, REEL_PLAN_PICK);
        }
    }
    if (planned->timeline == REEL_NO_INDEX)
        return go_to_next_player(plan);

    note_steady_span(animator, plan);
    if (!plan->is_rebuilding)
        return go_to_next_player(plan);
    if (!reel_router_begin(animator, &plan->router, planned->entity, plan->walk.revision->layout,
                           (uint32_t)plan->item))
        return REEL_NO_MEMORY(animator);
    return reel_plan_go_to(plan, REEL_PLAN_NOTE);
}

reel_status reel_plan_note(reel_animator *animator, reel_plan *plan)
{
    const reel_walk *walk = &plan->walk;
    for (; plan->cursor < walk->visits.count; plan->cursor++, plan->work--) {
        if (plan->work <= 0)
            return REEL_OK;
        const uint32_t visit = (uint32_t)plan->cursor;
        if (!reel_router_note(animator, &plan->router, walk, visit))
            return REEL_NO_MEMORY(animator);
        if (walk->visits.items[visit].entry->kind != REEL_ENTRY_SPAWNED)
            continue;
        plan->work -= REEL_WORK_STRUCTURE;
        if (!reel_spawns_confirm(animator, &plan->spawns, plan->router.player, walk, visit))
            return REEL_NO_MEMORY(animator);
    }
    return reel_plan_go_to(plan, REEL_PLAN_ROUTE);
}

/* A section that writes nowhere stays out of the unit's rows, and so is not sampled. */
static bool route_visit(reel_animator *animator, reel_plan *plan, uint32_t visit)
{
    const reel_entry *entry = plan->walk.visits.items[visit].entry;
    const reel_entity entity = plan->matching.entities.items[visit];
    if (entry->kind == REEL_ENTRY_VALUES) {
        const size_t before = plan->pieces.all.count;
        if (!reel_router_route(animator, &plan->router, &plan->walk, visit, entity, &plan->pieces,
                               &plan->work))
            return false;
        if (plan->pieces.all.count == before)
            return true;
        plan->cost += entry->group->cost;
        plan->scratch += entry->group->sample_floats * sizeof(float);
    } else if (entry->kind != REEL_ENTRY_CUSTOM || entity.serial == 0) {
        return true;
    }
    return REEL_ARRAY_PUSH(&animator->allocator, &plan->rows, entity);
}

reel_status reel_plan_route(reel_animator *animator, reel_plan *plan)
{
    for (; plan->cursor < plan->walk.visits.count; plan->cursor++, plan->work--) {
        if (plan->work <= 0)
            return REEL_OK;
        if (!route_visit(animator, plan, (uint32_t)plan->cursor))
            return REEL_NO_MEMORY(animator);
    }
    return go_to_next_player(plan);
}
