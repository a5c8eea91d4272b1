/* Evaluating a batch that has been picked. Usually all the unit systems are one level, and a thread
 * takes a slice through the lot. One that needs the flushing thread, or writes what slices share,
 * is a level of its own with a barrier on each side. Only the first level can be cut. */
#include "runner/units/units.h"

bool reel_batch_reserve(reel_units *units, size_t rows, size_t scratch)
{
    reel_batch *batch = &units->batch;
    rows = rows > REEL_SLICE_ROWS ? rows : REEL_SLICE_ROWS;
    if (scratch > 0)
        scratch = reel_align_up(scratch > REEL_SLICE_SCRATCH ? scratch : REEL_SLICE_SCRATCH,
                                REEL_CACHE_LINE);
    return REEL_ARRAY_RESERVE(&units->executor->allocator, &batch->runs,
                              rows * units->executor->thread_count) &&
           reel_scratch_reserve(&units->executor->allocator, &batch->scratch,
                                scratch * units->executor->thread_count);
}

void reel_batch_apply_commands(reel_units *units)
{
    reel_deferred *commands = &units->batch.commands;
    if (reel_deferred_is_empty(commands))
        return;
    size_t count = SIZE_MAX;
    (void)reel_deferred_apply(commands, &count, reel_flush_failure(units->executor));
    reel_flush_trace(units->executor, REEL_TRACE_COMMANDS, 0, reel_flush_lap(units->executor));
}

static void learn_scales(reel_units *units)
{
    const reel_batch *batch = &units->batch;
    const reel_slice *end = batch->slices.items + batch->slices.count;
    for (const reel_slice *slice = batch->slices.items; slice != end;) {
        const uint32_t slot = slice->kind;
        reel_nanoseconds spent = 0;
        float cost = 0;
        for (; slice != end && slice->kind == slot; slice++) {
            spent += slice->spent;
            cost += slice->cost;
        }
        reel_kind *kind = &units->kinds[slot];
        reel_estimate_learn(&kind->scale, spent, cost);
        if (batch->units.count * 4 > kind->trusted)
            kind->trusted = (uint32_t)batch->units.count * 4;
    }
}

static void open_level(reel_units *units, size_t level);

static void close_level(void *context, uint32_t ran)
{
    reel_units *units = context;
    reel_batch *batch = &units->batch;
    const reel_steps *steps = &units->executor->linker->unit_steps;
    if (batch->level == 0) {
        reel_batch_put_back(units, ran);
        learn_scales(units);
        batch->first_level_ended = units->executor->flush.now;
    }
    if (steps->count > 0) {
        reel_check_steps_access(units->executor, steps->items + batch->level,
                                batch->level_end - batch->level);
        if (steps->items[batch->level_end - 1].applies_commands)
            reel_batch_apply_commands(units);
    }
    if (batch->level_end < steps->count) {
        open_level(units, batch->level_end);
        return;
    }
    const reel_nanoseconds later = units->executor->flush.now - batch->first_level_ended;
    if (later > 0 || batch->later_levels_cost > 0)
        reel_estimate_learn(&batch->later_levels_cost, later, (float)batch->units.count);
    reel_units_commit(units, batch->units.items, batch->units.count);
    batch->units.count = batch->slices.count = 0;
    if (batch->is_critical)
        units->executor->flush.critical_time += units->executor->flush.now - batch->began;
}

static void open_level(reel_units *units, size_t level)
{
    reel_batch *batch = &units->batch;
    const reel_steps *steps = &units->executor->linker->unit_steps;
    reel_parallel_for loop = {.run = reel_slice_run,
                              .context = units,
                              .close = close_level,
                              .count = (uint32_t)batch->slices.count,
                              .ignores_budget = batch->is_critical || level > 0};
    batch->level = batch->level_end = level;
    if (steps->count > 0) {
        const reel_step *first = &steps->items[level];
        while (!steps->items[batch->level_end++].ends_level)
            continue;
        const float time =
            batch->time + (level > 0 ? batch->later_levels_cost * (float)batch->units.count : 0);
        loop.phase = first->system->phase->id;
        loop.is_unlocked = first->system->runs_unlocked;
        loop.is_shared = first->is_unit_local && reel_is_worth_sharing(units->executor, time);
    }
    batch->first_order += REEL_MAX_ITEMS;
    reel_parallel_for_open(units->executor, &loop);
}

void reel_batch_open(reel_units *units)
{
    reel_batch *batch = &units->batch;
    units->executor->activity = REEL_EVALUATING;
    batch->first_id = units->executor->linker->last_slice + 1;
    units->executor->linker->last_slice += batch->slices.count;
    open_level(units, 0);
}
