/* Evaluating a wave that has been picked. Usually all the unit systems are one level, and a thread
 * takes a slice through the lot. One that needs the flushing thread, or writes what slices share,
 * is a level of its own with a barrier on each side. Only the first level can be cut. */
#include "runner/flush/runner.h"

bool reel_wave_reserve(reel_runner *runner, size_t rows, size_t scratch)
{
    reel_wave *wave = &runner->units.wave;
    rows = rows > REEL_SLICE_ROWS ? rows : REEL_SLICE_ROWS;
    if (scratch > 0)
        scratch = reel_align_up(scratch > REEL_SLICE_SCRATCH ? scratch : REEL_SLICE_SCRATCH,
                                REEL_CACHE_LINE);
    return REEL_ARRAY_RESERVE(&runner->allocator, &wave->runs, rows * runner->thread_count) &&
           reel_scratch_reserve(&runner->allocator, &wave->scratch, scratch * runner->thread_count);
}

void reel_wave_apply_commands(reel_runner *runner)
{
    reel_deferred *commands = &runner->units.wave.commands;
    if (reel_deferred_is_empty(commands))
        return;
    size_t count = SIZE_MAX;
    (void)reel_deferred_apply(commands, &count, reel_flush_failure(runner));
    reel_flush_trace(runner, REEL_TRACE_COMMANDS, 0, reel_flush_lap(runner));
}

static void learn_scales(reel_runner *runner)
{
    const reel_wave *wave = &runner->units.wave;
    const reel_slice *end = wave->slices.items + wave->slices.count;
    for (const reel_slice *slice = wave->slices.items; slice != end;) {
        const uint32_t slot = slice->kind;
        reel_nanoseconds spent = 0;
        float cost = 0;
        for (; slice != end && slice->kind == slot; slice++) {
            spent += slice->spent;
            cost += slice->cost;
        }
        reel_kind *kind = &runner->units.kinds[slot];
        reel_estimate_learn(&kind->scale, spent, cost);
        if (wave->units.count * 4 > kind->trusted)
            kind->trusted = (uint32_t)wave->units.count * 4;
    }
}

static void open_level(reel_runner *runner, size_t level);

static void close_level(reel_runner *runner, uint32_t ran)
{
    reel_wave *wave = &runner->units.wave;
    const reel_steps *steps = &runner->linker->unit_steps;
    if (wave->level == 0) {
        reel_wave_put_back(runner, ran);
        learn_scales(runner);
        wave->first_level_ended = runner->flush.now;
    }
    if (steps->count > 0) {
        reel_batch_check_access(runner, steps->items + wave->level, wave->level_end - wave->level);
        if (steps->items[wave->level_end - 1].applies_commands)
            reel_wave_apply_commands(runner);
    }
    if (wave->level_end < steps->count) {
        open_level(runner, wave->level_end);
        return;
    }
    const reel_nanoseconds later = runner->flush.now - wave->first_level_ended;
    if (later > 0 || wave->later_levels_cost > 0)
        reel_estimate_learn(&wave->later_levels_cost, later, (float)wave->units.count);
    reel_units_commit(runner, wave->units.items, wave->units.count);
    wave->units.count = wave->slices.count = 0;
    if (wave->is_critical)
        runner->flush.critical_time += runner->flush.now - wave->began;
}

static void open_level(reel_runner *runner, size_t level)
{
    reel_wave *wave = &runner->units.wave;
    const reel_steps *steps = &runner->linker->unit_steps;
    reel_batch batch = {.run = reel_slice_run,
                        .close = close_level,
                        .count = (uint32_t)wave->slices.count,
                        .is_uncut = wave->is_critical || level > 0};
    wave->level = wave->level_end = level;
    if (steps->count > 0) {
        const reel_step *first = &steps->items[level];
        while (!steps->items[wave->level_end++].ends_level)
            continue;
        const float time =
            wave->time + (level > 0 ? wave->later_levels_cost * (float)wave->units.count : 0);
        batch.phase = first->system->phase->id;
        batch.is_unlocked = first->system->runs_unlocked;
        batch.is_shared = first->is_unit_local && reel_batch_is_worth_sharing(runner, time);
    }
    wave->first_order += REEL_MAX_PIECES;
    reel_batch_open(runner, &batch);
}

void reel_wave_open(reel_runner *runner)
{
    reel_wave *wave = &runner->units.wave;
    runner->activity = REEL_EVALUATING;
    wave->first_id = runner->linker->last_slice + 1;
    runner->linker->last_slice += wave->slices.count;
    open_level(runner, 0);
}
