/* Takes a plan through its stages, and hands the result to the runner. */
#include "systems/evaluate/plan.h"

#include "systems/evaluate/work.h"
#include "systems/player/player.h"
#include "systems/rig/island.h"
#include "systems/rig/storage.h"

static reel_status hand_over(reel_animator *animator, reel_plan *plan)
{
    const reel_rig_data *leader = reel_rig_peek(animator, plan->leader);
    if (plan->is_rebuilding) {
        reel_work_desc work = reel_work_defaults();
        work.rows = plan->rows.items;
        work.row_count = plan->rows.count;
        work.cost = plan->cost;
        work.scratch = plan->scratch;
        work.staged = leader->is_staged;
        REEL_TRY(
            reel_from_runner(animator, reel_unit_set_work(animator->runner, leader->unit, &work)));
    }
    if (leader->is_staged) {
        for (size_t at = 0; at < plan->rigs.count; at++)
            reel_storage_stage_transform(reel_rig_peek(animator, plan->rigs.items[at].entity));
    } else if (!plan->has_paused) { /* or the players may have moved on from the snapshot */
        for (size_t at = 0; at < plan->players.count; at++) {
            reel_player_data *player = reel_player_at(animator, plan->players.items[at].entity);
            if (player) {
                player->is_direct = true;
                player->unit = leader->unit;
            }
        }
    }
    return reel_plan_go_to(plan, REEL_PLAN_DONE);
}

static reel_status (*const stages[REEL_PLAN_DONE])(reel_animator *, reel_plan *) = {
    [REEL_PLAN_SNAPSHOT] = reel_plan_snapshot,
    [REEL_PLAN_PICK] = reel_plan_pick,
    [REEL_PLAN_WALK] = reel_plan_walk,
    [REEL_PLAN_MATCH] = reel_plan_match,
    [REEL_PLAN_NOTE] = reel_plan_note,
    [REEL_PLAN_ROUTE] = reel_plan_route,
    [REEL_PLAN_SORT] = reel_plan_sort,
    [REEL_PLAN_COUNT] = reel_plan_count,
    [REEL_PLAN_ALLOCATE] = reel_plan_allocate,
    [REEL_PLAN_DEAL] = reel_plan_deal,
    [REEL_PLAN_ANNOUNCE] = reel_plan_announce,
    [REEL_PLAN_PICK_BOUND] = reel_plan_pick_bound,
    [REEL_PLAN_FIND_ANIMATED] = reel_plan_find_animated,
    [REEL_PLAN_HOLD] = reel_plan_hold,
    [REEL_PLAN_HAND_OVER] = hand_over,
};

static reel_plan *take_plan(reel_animator *animator, reel_entity owner, reel_rig_data *leader)
{
    reel_plan *plan = leader->extras ? leader->extras->plan : NULL;
    if (plan) {
        leader->extras->plan = NULL;
        return plan;
    }
    plan = animator->spare_plans;
    if (plan)
        animator->spare_plans = plan->next_spare;
    else
        plan = reel_allocate_zeroed(&animator->allocator, 1, sizeof *plan);
    if (plan) {
        plan->stage = REEL_PLAN_SNAPSHOT;
        plan->leader = owner;
        plan->is_rebuilding = plan->has_paused = false;
    }
    return plan;
}

static void put_aside(reel_animator *animator, reel_plan *plan)
{
    plan->next_spare = animator->spare_plans;
    animator->spare_plans = plan;
}

void reel_plan_abandon(reel_animator *animator, reel_rig_data *leader)
{
    if (!leader->extras || !leader->extras->plan)
        return;
    put_aside(animator, leader->extras->plan);
    leader->extras->plan = NULL;
    leader->needs_plan = true;
}

static reel_status run_stages(reel_animator *animator, reel_plan *plan)
{
    plan->work = REEL_WORK_AT_ONCE;
    while (plan->stage != REEL_PLAN_DONE && plan->work > 0)
        REEL_TRY(stages[plan->stage](animator, plan));
    return REEL_OK;
}

reel_status reel_prepare_island(void *user, reel_unit unit, reel_entity owner, bool *again)
{
    (void)unit;
    reel_animator *animator = user;
    reel_rig_data *leader = reel_rig_at(animator, owner);
    if (!leader)
        return REEL_OK;
    if (!reel_island_is_led_by(leader)) {
        reel_island_touch(animator, leader);
        leader->extras->has_passed_on = true;
        return REEL_OK;
    }
    reel_plan *plan = take_plan(animator, owner, leader);
    if (!plan)
        return REEL_NO_MEMORY(animator);

    animator->is_sealed = true;
    reel_status status = run_stages(animator, plan);
    animator->is_sealed = false;
    leader = reel_rig_at(animator, owner);
    if (status == REEL_OK && plan->stage != REEL_PLAN_DONE &&
        !reel_rig_need_extras(animator, leader))
        status = REEL_NO_MEMORY(animator);
    if (status != REEL_OK || plan->stage == REEL_PLAN_DONE) {
        leader->needs_plan |= status != REEL_OK;
        put_aside(animator, plan);
        return status;
    }

    *again = plan->has_paused = true;
    leader->extras->plan = plan;
    /* The handler may abandon the plan or destroy the rig, so this comes last. */
    if (plan->stage == REEL_PLAN_ANNOUNCE && animator->outbox.delivered < animator->outbox.urgent)
        reel_outbox_deliver_one(animator);
    return REEL_OK;
}

void reel_plans_release(reel_animator *animator)
{
    const reel_allocator *allocator = &animator->allocator;
    while (animator->spare_plans) {
        reel_plan *plan = animator->spare_plans;
        animator->spare_plans = plan->next_spare;
        REEL_ARRAY_RELEASE(allocator, &plan->rigs);
        REEL_ARRAY_RELEASE(allocator, &plan->players);
        REEL_ARRAY_RELEASE(allocator, &plan->animated);
        REEL_ARRAY_RELEASE(allocator, &plan->rows);
        reel_walk_release(allocator, &plan->walk);
        reel_matching_release(allocator, &plan->matching);
        reel_router_release(allocator, &plan->router);
        reel_pieces_release(allocator, &plan->pieces);
        reel_spawns_release(allocator, &plan->spawns);
        reel_release(allocator, plan, sizeof *plan);
    }
}
