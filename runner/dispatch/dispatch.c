/* Moving a dispatch on: opening a level's tasks as a parallel-for, and applying commands between
 * levels. */
#include "runner/dispatch/dispatch.h"

/* In nanoseconds. */
static const float command_chunk_time = 10e3F;

enum {
    MAX_COMMAND_CHUNK = 256
};

bool reel_dispatch_init(reel_executor *executor, reel_dispatch *dispatch)
{
    dispatch->executor = executor;
    return reel_deferred_init(&dispatch->commands, executor->linker->manager,
                              executor->thread_count);
}

void reel_dispatch_release(reel_executor *executor, reel_dispatch *dispatch)
{
    reel_deferred_release(&dispatch->commands);
    REEL_ARRAY_RELEASE(&executor->allocator, &dispatch->tasks);
    reel_release(&executor->allocator, dispatch->scratch.memory, dispatch->scratch.size);
}

void reel_dispatch_start(reel_dispatch *dispatch, const reel_steps *steps)
{
    dispatch->steps = steps;
    dispatch->level = dispatch->level_end = dispatch->tasks.count = dispatch->last_order = 0;
    dispatch->is_applying = false;
    dispatch->context = reel_context_begin(dispatch->executor->linker);
}

static void end_level(reel_dispatch *dispatch)
{
    dispatch->level = dispatch->level_end;
    dispatch->is_applying = dispatch->steps->items[dispatch->level - 1].applies_commands &&
                            !reel_deferred_is_empty(&dispatch->commands);
}

static void learn_row_costs(const reel_dispatch *dispatch, uint32_t ran)
{
    const reel_task *end = dispatch->tasks.items + ran;
    for (const reel_task *task = dispatch->tasks.items; task != end;) {
        const uint32_t step = task->step;
        reel_nanoseconds spent = 0;
        size_t rows = 0;
        for (; task != end && task->step == step; task++) {
            spent += task->spent;
            rows += task->rows;
        }
        if (rows > 0)
            reel_estimate_learn(reel_step_row_cost(&dispatch->steps->items[step]), spent,
                                (float)rows);
    }
}

static void close_tasks(void *context, uint32_t ran)
{
    reel_dispatch *dispatch = context;
    reel_executor *executor = dispatch->executor;
    learn_row_costs(dispatch, ran);
    reel_check_steps_access(executor, dispatch->steps->items + dispatch->level,
                            dispatch->level_end - dispatch->level);
    size_t kept = 0;
    for (size_t at = 0; at < dispatch->tasks.count; at++)
        if (!dispatch->tasks.items[at].is_done)
            dispatch->tasks.items[kept++] = dispatch->tasks.items[at];
    dispatch->tasks.count = kept;
    if (kept == 0)
        end_level(dispatch);
}

static reel_dispatch_outcome apply_commands(reel_dispatch *dispatch, bool ignores_budget)
{
    reel_executor *executor = dispatch->executor;
    if (!ignores_budget && !reel_flush_fits(executor, dispatch->command_cost))
        return REEL_DISPATCH_NO_TIME;
    size_t count = SIZE_MAX;
    if (!ignores_budget && executor->flush.limit != REEL_NO_BUDGET)
        count = reel_estimate_quota(
            dispatch->command_cost,
            reel_min_float(command_chunk_time, reel_flush_time_left(executor)), MAX_COMMAND_CHUNK);
    const reel_status status =
        reel_deferred_apply(&dispatch->commands, &count, reel_flush_failure(executor));
    const reel_nanoseconds spent = reel_flush_lap(executor);
    reel_flush_trace(executor, REEL_TRACE_COMMANDS, 0, spent);
    if (count > 0)
        reel_estimate_learn(&dispatch->command_cost, spent, (float)count);
    dispatch->is_applying = !reel_deferred_is_empty(&dispatch->commands);
    executor->flush.has_progressed |= !ignores_budget;
    return status == REEL_ERROR_MEMORY ? REEL_DISPATCH_NO_MEMORY : REEL_DISPATCH_PROGRESSED;
}

reel_dispatch_outcome reel_dispatch_step(reel_dispatch *dispatch, bool ignores_budget)
{
    reel_executor *executor = dispatch->executor;
    if (dispatch->is_applying)
        return apply_commands(dispatch, ignores_budget);
    if (dispatch->tasks.count == 0) {
        if (!ignores_budget && !reel_flush_fits(executor, 0))
            return REEL_DISPATCH_NO_TIME;
        if (!reel_dispatch_split(dispatch))
            return REEL_DISPATCH_NO_MEMORY;
        if (dispatch->tasks.count == 0) {
            end_level(dispatch);
            return REEL_DISPATCH_PROGRESSED;
        }
    }
    const reel_step *first = &dispatch->steps->items[dispatch->tasks.items[0].step];
    if (!ignores_budget && !reel_flush_fits(executor, *reel_step_row_cost(first)))
        return REEL_DISPATCH_NO_TIME;
    executor->flush.has_progressed |= !ignores_budget;
    if (!first->system->runs_unlocked)
        executor->activity = REEL_EVALUATING;
    const bool has_time_to_share = ignores_budget || executor->flush.is_first_half ||
                                   reel_is_worth_sharing(executor, reel_flush_time_left(executor));
    reel_parallel_for_open(
        executor, &(reel_parallel_for){.run = reel_task_run,
                                       .close = close_tasks,
                                       .context = dispatch,
                                       .count = (uint32_t)dispatch->tasks.count,
                                       .phase = first->system->phase->id,
                                       .is_shared = dispatch->is_worth_sharing && has_time_to_share,
                                       .is_unlocked = first->system->runs_unlocked,
                                       .ignores_budget = ignores_budget});
    return REEL_DISPATCH_PROGRESSED;
}
