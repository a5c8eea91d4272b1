/* Moving a sweep on: opening a level's tasks as a batch, and applying commands between levels. */
#include "runner/flush/runner.h"

/* In nanoseconds. */
static const float command_chunk_time = 10e3F;

enum {
    MAX_COMMAND_CHUNK = 256
};

bool reel_sweep_init(reel_runner *runner, reel_sweep *sweep)
{
    return reel_deferred_init(&sweep->commands, runner->linker->manager, runner->thread_count);
}

void reel_sweep_release(reel_runner *runner, reel_sweep *sweep)
{
    reel_deferred_release(&sweep->commands);
    REEL_ARRAY_RELEASE(&runner->allocator, &sweep->tasks);
    reel_release(&runner->allocator, sweep->scratch.memory, sweep->scratch.size);
}

void reel_sweep_start(reel_runner *runner, reel_sweep *sweep, const reel_steps *steps)
{
    sweep->steps = steps;
    sweep->level = sweep->level_end = sweep->tasks.count = sweep->last_order = 0;
    sweep->is_applying = false;
    sweep->context = (reel_context){.manager = runner->linker->manager,
                                    .slice = ++runner->linker->last_slice,
                                    .time = runner->linker->time};
}

static void end_level(reel_sweep *sweep)
{
    sweep->level = sweep->level_end;
    sweep->is_applying = sweep->steps->items[sweep->level - 1].applies_commands &&
                         !reel_deferred_is_empty(&sweep->commands);
}

static void learn_row_costs(const reel_sweep *sweep, uint32_t ran)
{
    const reel_task *end = sweep->tasks.items + ran;
    for (const reel_task *task = sweep->tasks.items; task != end;) {
        const uint32_t step = task->step;
        reel_nanoseconds spent = 0;
        size_t rows = 0;
        for (; task != end && task->step == step; task++) {
            spent += task->spent;
            rows += task->rows;
        }
        if (rows > 0)
            reel_estimate_learn(reel_step_row_cost(&sweep->steps->items[step]), spent, (float)rows);
    }
}

static void close_tasks(reel_runner *runner, uint32_t ran)
{
    reel_sweep *sweep = runner->batch.sweep;
    learn_row_costs(sweep, ran);
    reel_batch_check_access(runner, sweep->steps->items + sweep->level,
                            sweep->level_end - sweep->level);
    size_t kept = 0;
    for (size_t at = 0; at < sweep->tasks.count; at++)
        if (!sweep->tasks.items[at].is_done)
            sweep->tasks.items[kept++] = sweep->tasks.items[at];
    sweep->tasks.count = kept;
    if (kept == 0)
        end_level(sweep);
}

static reel_sweep_outcome apply_commands(reel_runner *runner, reel_sweep *sweep, bool uncut)
{
    if (!uncut && !reel_flush_fits(runner, sweep->command_cost))
        return REEL_SWEEP_NO_TIME;
    size_t count = SIZE_MAX;
    if (!uncut && runner->flush.limit != REEL_NO_BUDGET)
        count = reel_estimate_quota(sweep->command_cost,
                                    reel_least(command_chunk_time, reel_flush_time_left(runner)),
                                    MAX_COMMAND_CHUNK);
    const reel_status status =
        reel_deferred_apply(&sweep->commands, &count, reel_flush_failure(runner));
    const reel_nanoseconds spent = reel_flush_lap(runner);
    reel_flush_trace(runner, REEL_TRACE_COMMANDS, 0, spent);
    if (count > 0)
        reel_estimate_learn(&sweep->command_cost, spent, (float)count);
    sweep->is_applying = !reel_deferred_is_empty(&sweep->commands);
    runner->flush.has_progressed |= !uncut;
    return status == REEL_ERROR_MEMORY ? REEL_SWEEP_NO_MEMORY : REEL_SWEEP_MOVED;
}

reel_sweep_outcome reel_sweep_step(reel_runner *runner, reel_sweep *sweep, bool uncut)
{
    if (sweep->is_applying)
        return apply_commands(runner, sweep, uncut);
    if (sweep->tasks.count == 0) {
        if (!uncut && !reel_flush_fits(runner, 0))
            return REEL_SWEEP_NO_TIME;
        if (!reel_sweep_split(runner, sweep))
            return REEL_SWEEP_NO_MEMORY;
        if (sweep->tasks.count == 0) {
            end_level(sweep);
            return REEL_SWEEP_MOVED;
        }
    }
    const reel_step *first = &sweep->steps->items[sweep->tasks.items[0].step];
    if (!uncut && !reel_flush_fits(runner, *reel_step_row_cost(first)))
        return REEL_SWEEP_NO_TIME;
    runner->flush.has_progressed |= !uncut;
    if (!first->system->runs_unlocked)
        runner->activity = REEL_EVALUATING;
    const bool has_time_to_share =
        uncut || runner->flush.is_detaching ||
        reel_batch_is_worth_sharing(runner, reel_flush_time_left(runner));
    reel_batch_open(runner, &(reel_batch){.run = reel_task_run,
                                          .close = close_tasks,
                                          .sweep = sweep,
                                          .count = (uint32_t)sweep->tasks.count,
                                          .phase = first->system->phase->id,
                                          .is_shared = sweep->is_worth_sharing && has_time_to_share,
                                          .is_unlocked = first->system->runs_unlocked,
                                          .is_uncut = uncut});
    return REEL_SWEEP_MOVED;
}
