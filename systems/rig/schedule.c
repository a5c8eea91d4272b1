/* An island's standing with the runner: queueing, priority and staleness. */
#include "systems/evaluate/plan.h"
#include "systems/rig/island.h"

void reel_island_touch(reel_animator *animator, const reel_rig_data *rig)
{
    const reel_unit unit = reel_island_unit(rig);
    reel_runner_queue_units(animator->runner, &unit, 1, true);
}

void reel_island_replan(reel_animator *animator, reel_rig_data *rig)
{
    const reel_island *island = reel_island_of(rig);
    reel_rig_data *leader = island ? reel_rig_at(animator, island->leader) : rig;
    reel_plan_abandon(animator, leader);
    leader->needs_plan = true;
    reel_island_touch(animator, leader);
}

void reel_island_restart(reel_animator *animator, reel_rig_data *rig)
{
    reel_unit_cancel(animator->runner, reel_island_unit(rig));
    reel_island_replan(animator, rig);
}

void reel_island_rank(reel_animator *animator, const reel_rig_data *rig)
{
    reel_island *island = reel_island_of(rig);
    if (!island) {
        reel_unit_set_priority(animator->runner, rig->unit, rig->priority, rig->is_critical);
        return;
    }
    island->priority = -REEL_PRIORITY_MAX;
    island->is_critical = false;
    for (size_t at = 0; at < island->members.count; at++) {
        const reel_rig_data *member = reel_rig_peek(animator, island->members.items[at]);
        if (member->priority > island->priority)
            island->priority = (int)member->priority;
        island->is_critical |= member->is_critical;
    }
    reel_unit_set_priority(animator->runner, island->unit, island->priority, island->is_critical);
}

/* Most changes cannot move the island's highest priority, and need not look at its members. */
static void set_rank(reel_animator *animator, reel_rig_data *rig, int8_t priority, bool is_critical)
{
    const reel_island *island = reel_island_of(rig);
    const bool matters = !island || is_critical != rig->is_critical ||
                         priority > island->priority ||
                         (priority < rig->priority && rig->priority == island->priority);
    rig->priority = priority;
    rig->is_critical = is_critical;
    if (matters)
        reel_island_rank(animator, rig);
}

reel_status reel_rig_set_priority(reel_animator *animator, reel_rig rig, int32_t priority)
{
    reel_rig_data *data = NULL;
    REEL_TRY(reel_rig_open(animator, rig, &data));
    if (priority > REEL_PRIORITY_MAX)
        priority = REEL_PRIORITY_MAX;
    if (priority < -REEL_PRIORITY_MAX)
        priority = -REEL_PRIORITY_MAX;
    set_rank(animator, data, (int8_t)priority, data->is_critical);
    return REEL_OK;
}

reel_status reel_rig_set_critical(reel_animator *animator, reel_rig rig, bool critical)
{
    reel_rig_data *data = NULL;
    REEL_TRY(reel_rig_open(animator, rig, &data));
    set_rank(animator, data, data->priority, critical);
    return REEL_OK;
}

reel_status reel_rig_staleness(reel_animator *animator, reel_rig rig, uint32_t *flushes)
{
    reel_rig_data *data = NULL;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &data));
    REEL_EXPECT(animator, flushes, "the place for the count");
    return reel_from_runner(
        animator, reel_unit_get_state(animator->runner, reel_island_unit(data), NULL, flushes));
}

reel_status reel_rig_unit(reel_animator *animator, reel_rig rig, reel_unit *unit)
{
    reel_rig_data *data = NULL;
    REEL_TRY(reel_rig_open(animator, rig, &data));
    REEL_EXPECT(animator, unit, "the place for the unit");
    if (data->needs_plan) /* an update from another thread is not prepared */
        reel_island_touch(animator, data);
    *unit = data->unit;
    return REEL_OK;
}

reel_status reel_island_flush(reel_animator *animator, reel_entity rig)
{
    reel_rig_data *data = reel_rig_at(animator, rig);
    const reel_island *island = reel_island_of(data);
    if (island && island->is_loose) { /* the rig may be about to get another leader */
        reel_island_restart(animator, data);
        reel_island_split(animator, island->leader);
    }
    const reel_unit unit = reel_island_unit(data);
    reel_unit_state state = REEL_UNIT_IDLE;
    reel_unit_get_state(animator->runner, unit, &state, NULL);
    if (state == REEL_UNIT_IDLE)
        return REEL_OK;
    return reel_from_runner(animator, reel_runner_flush_unit(animator->runner, unit));
}

reel_status reel_rig_flush(reel_animator *animator, reel_rig rig)
{
    reel_rig_data *data = NULL;
    REEL_TRY(reel_rig_open(animator, rig, &data));
    if (reel_runner_is_flushing(animator->runner))
        return REEL_DENY(animator, REEL_ERROR_PHASE, "a rig cannot be flushed during a flush");
    if (!reel_sources_follow(animator))
        return REEL_NO_MEMORY(animator);
    return reel_island_flush(animator, reel_rig_entity(rig));
}
