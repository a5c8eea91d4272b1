/* Staged units. One keeps its place in the queue while it is under way, so a more urgent unit can
 * come between its parts. It holds entities and never rows, so the host can change anything. */
#include "runner/units/units.h"

static reel_staged_round *find_round(const reel_units *units, uint32_t index)
{
    for (size_t at = 0; at < units->rounds.count; at++)
        if (units->rounds.items[at]->unit == index)
            return units->rounds.items[at];
    return NULL;
}

bool reel_staged_has_begun(const reel_units *units, uint32_t index)
{
    return find_round(units, index) != NULL;
}

void reel_staged_abandon(reel_units *units, uint32_t index)
{
    reel_staged_round *round = find_round(units, index);
    if (!round)
        return;
    if (units->publisher == round)
        units->publisher = NULL;
    round->unit = REEL_NO_UNIT;
    reel_deferred_clear(&round->dispatch.commands);
}

static void free_round(reel_units *units, reel_staged_round *round)
{
    reel_dispatch_release(units->executor, &round->dispatch);
    reel_release(&units->executor->allocator, round, sizeof *round);
}

void reel_staged_release(reel_units *units)
{
    for (size_t at = 0; at < units->rounds.count; at++)
        free_round(units, units->rounds.items[at]);
    REEL_ARRAY_RELEASE(&units->executor->allocator, &units->rounds);
}

static reel_staged_round *spare_round(reel_units *units)
{
    reel_staged_round *round = find_round(units, REEL_NO_UNIT);
    if (round)
        return round;
    round = reel_allocate_zeroed(&units->executor->allocator, 1, sizeof *round);
    if (round && (!reel_dispatch_init(units->executor, &round->dispatch) ||
                  !REEL_ARRAY_PUSH(&units->executor->allocator, &units->rounds, round))) {
        free_round(units, round);
        return NULL;
    }
    return round;
}

/* The unit's round, which is started if it has none. */
static reel_staged_round *round_for(reel_units *units, uint32_t index)
{
    reel_staged_round *round = find_round(units, index);
    if (round)
        return round;
    const reel_unit_record *unit = &units->queue.records[index];
    round = spare_round(units);
    if (!round ||
        !reel_scratch_reserve(&units->executor->allocator, &round->dispatch.scratch, unit->scratch))
        return NULL;
    reel_dispatch_start(&round->dispatch, &units->executor->linker->unit_steps);
    round->dispatch.context.staged = true;
    round->dispatch.scratch.used = 0;
    round->unit = index;
    round->is_publishing = false;
    reel_unit_begin_round(units, index);
    return round;
}

static void postpone(reel_units *units, uint32_t index)
{
    reel_error_set(reel_flush_failure(units->executor), REEL_ERROR_MEMORY,
                   "no memory to evaluate unit %u.%u", index, units->queue.records[index].serial);
    if (units->publisher && units->publisher->unit == index)
        units->publisher = NULL;
    reel_unit_postpone(units, index);
}

static void commit(reel_units *units, const reel_staged_round *round, reel_kind *kind)
{
    const uint32_t index = round->unit;
    reel_unit_record *unit = &units->queue.records[index];
    const reel_nanoseconds began = round->publish_began;
    const float cost = unit->cost;
    reel_staged_abandon(units, index);
    reel_unit_unlink(units->queue.records, index, index);
    unit->place = REEL_PLACE_BATCH;
    /* What one huge unit's commit takes says nothing about a batch of small ones. */
    const reel_estimate commit_cost = kind->commit_cost;
    reel_units_commit(units, &index, 1);
    kind->commit_cost = commit_cost;
    reel_estimate_learn(&kind->publish_scale, units->executor->flush.now - began, cost);
}

bool reel_staged_step(reel_units *units, uint32_t index)
{
    const reel_unit_record *unit = &units->queue.records[index];
    reel_kind *kind = &units->kinds[unit->flags & REEL_UNIT_KIND_BITS];
    const bool is_critical = unit->priority == REEL_CRITICAL;
    if (!is_critical && !units->publisher && !reel_flush_fits(units->executor, 0))
        return false;
    reel_staged_round *round = round_for(units, index);
    if (!round) {
        postpone(units, index);
        return true;
    }
    reel_dispatch *dispatch = &round->dispatch;
    if (!round->is_publishing && dispatch->level == units->executor->linker->publish_step &&
        !dispatch->is_applying) {
        /* If it does not fit, this makes it open the next flush. */
        if (units->alone.index == REEL_NO_UNIT)
            units->publisher = round;
        const float time =
            kind->publish_scale > 0 ? unit->cost * kind->publish_scale : (float)REEL_NO_BUDGET;
        if (!is_critical && !reel_flush_fits(units->executor, time))
            return false;
        round->is_publishing = true;
        round->publish_began = units->executor->flush.now;
        units->executor->flush.has_progressed |= !is_critical;
    }
    if (reel_dispatch_is_done(dispatch)) {
        commit(units, round, kind);
        return true;
    }
    dispatch->rows = reel_unit_rows(unit);
    dispatch->row_count = reel_unit_row_count(unit);
    dispatch->step_time = unit->cost / (float)dispatch->steps->count;
    units->executor->activity = REEL_EVALUATING;
    const reel_dispatch_outcome outcome =
        reel_dispatch_step(dispatch, is_critical || round->is_publishing);
    if (outcome == REEL_DISPATCH_NO_MEMORY)
        postpone(units, index);
    return outcome != REEL_DISPATCH_NO_TIME;
}
