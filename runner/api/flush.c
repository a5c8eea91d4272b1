/* The flush: one loop that takes turns between passes and units, and can pause at an open loop. */
#include "lib/support/float_mode.h"
#include "runner/api/runner.h"

#include <math.h>

static reel_nanoseconds later_by(reel_nanoseconds time, reel_nanoseconds length)
{
    reel_nanoseconds sum = 0;
    return time == REEL_NO_BUDGET || length == REEL_NO_BUDGET ||
                   __builtin_add_overflow(time, length, &sum)
               ? REEL_NO_BUDGET
               : sum;
}

static reel_status check_can_flush(reel_runner *runner, reel_nanoseconds budget)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    const reel_manager *manager = runner->executor.linker->manager;
    if (runner->executor.linker->is_running || manager->changes->delivering > 0)
        return REEL_REFUSE(runner, REEL_ERROR_PHASE,
                           "cannot flush inside a flush, a hook, a system or an observer");
    if (reel_is_locked(manager))
        return REEL_REFUSE(runner, REEL_ERROR_LOCKED, "cannot flush while the structure is locked");
    if (budget < 0)
        return REEL_REFUSE(runner, REEL_ERROR_ARGUMENT, "the budget is negative");
    return REEL_OK;
}

/* `critical_time` is the last flush's, which this one will likely need again. */
static void give_passes_their_share(reel_runner *runner, reel_nanoseconds critical_time)
{
    reel_flush *flush = &runner->executor.flush;
    flush->turn = REEL_TURN_PASSES;
    if (flush->deadline != REEL_NO_BUDGET && reel_units_waiting(&runner->units) > 0)
        flush->limit = flush->now + (flush->deadline - flush->now - critical_time) / 2;
}

static void open_flush(reel_runner *runner, reel_nanoseconds budget)
{
    reel_linker *linker = runner->executor.linker;
    reel_flush *flush = &runner->executor.flush;
    const reel_nanoseconds now = reel_read_clock(&runner->executor);
    const reel_nanoseconds deadline = later_by(now, budget);
    const reel_nanoseconds last_critical_time = flush->critical_time;
    *flush = (reel_flush){.began = now,
                          .now = now,
                          .deadline = deadline,
                          .limit = deadline,
                          .turn = REEL_TURN_UNITS,
                          .report = {.flush = runner->report.flush + 1, .threads = 1}};
    linker->is_running = true;
    runner->executor.activity = REEL_PREPARING;
    runner->executor.threads[0].failure.status = REEL_OK;

    if (linker->has_hooks_due)
        reel_lifecycle_update(linker, &runner->executor.threads[0].failure);
    if (!linker->has_unit_steps && reel_make_unit_steps(linker))
        reel_units_restart(&runner->units);
    reel_batch_apply_commands(&runner->units);
    reel_units_begin(&runner->units);
    reel_passes_begin(&runner->passes);
    /* Without a budget the hooks' time only blurs an estimate, and a small flush is mostly this. */
    if (deadline != REEL_NO_BUDGET || runner->executor.trace.events)
        reel_flush_lap(&runner->executor);
    if (runner->passes.due > 0 && runner->units.alone.index == REEL_NO_UNIT)
        give_passes_their_share(runner, last_critical_time);
}

static void next_turn(reel_runner *runner)
{
    reel_flush *flush = &runner->executor.flush;
    flush->limit = flush->deadline;
    if (flush->turn == REEL_TURN_PASSES) {
        flush->has_progressed = false;
        flush->turn = REEL_TURN_UNITS;
    } else if (flush->turn == REEL_TURN_UNITS && runner->units.alone.index == REEL_NO_UNIT) {
        flush->has_progressed = true;
        flush->turn = REEL_TURN_PASSES_AGAIN;
    } else {
        flush->turn = REEL_TURN_NONE;
    }
}

/* Works until the flush is over or, in its first half, until the workers have a loop. */
static void work(reel_runner *runner)
{
    reel_flush *flush = &runner->executor.flush;
    while (flush->turn != REEL_TURN_NONE) {
        if (!runner->executor.loop.close) {
            runner->executor.activity = REEL_PREPARING;
            if (!(flush->turn == REEL_TURN_UNITS ? reel_units_step(&runner->units)
                                                 : reel_passes_step(&runner->passes)))
                next_turn(runner);
        } else if (flush->is_first_half && runner->executor.loop.is_shared) {
            return;
        } else {
            reel_parallel_for_finish(&runner->executor);
        }
    }
}

static void end_call(reel_runner *runner)
{
    const reel_nanoseconds time = runner->executor.flush.now - runner->executor.flush.began;
    runner->executor.flush.report.time += time;
    reel_flush_trace(&runner->executor, REEL_TRACE_FLUSH, 0, time);
}

static reel_status close_flush(reel_runner *runner)
{
    reel_flush *flush = &runner->executor.flush;
    reel_units_end(&runner->units);
    if (flush->deadline != REEL_NO_BUDGET || flush->report.finished == 0)
        reel_flush_lap(&runner->executor);
    end_call(runner);
    if (flush->deadline != REEL_NO_BUDGET)
        reel_trace_add(&runner->executor, (reel_trace_event){flush->deadline, flush->deadline,
                                                             .kind = REEL_TRACE_DEADLINE});
    flush->report.waiting = reel_units_waiting(&runner->units);
    flush->report.passes_waiting = runner->passes.count;
    runner->report = flush->report;
    runner->units.alone = (reel_unit){0};
    runner->executor.activity = REEL_BETWEEN_FLUSHES;
    runner->executor.linker->is_running = false;
    const reel_error *failure = &runner->executor.threads[0].failure;
    if (failure->status != REEL_OK)
        reel_report(&runner->reporter, failure->status, "%s", failure->message);
    return failure->status;
}

static reel_status flush_whole(reel_runner *runner, reel_nanoseconds budget)
{
    const reel_float_mode mode = reel_float_mode_enter();
    open_flush(runner, budget);
    work(runner);
    const reel_status status = close_flush(runner);
    reel_float_mode_leave(mode);
    return status;
}

reel_status reel_runner_flush(reel_runner *runner, reel_nanoseconds budget)
{
    REEL_TRY(check_can_flush(runner, budget));
    return flush_whole(runner, budget);
}

reel_status reel_runner_flush_unit(reel_runner *runner, reel_unit unit)
{
    REEL_TRY(check_can_flush(runner, REEL_NO_BUDGET));
    if (!reel_unit_find(&runner->units.queue, unit))
        return REEL_REFUSE(runner, REEL_ERROR_STALE, "cannot flush unit %u.%u, which is gone",
                           unit.index, unit.serial);
    runner->units.alone = unit;
    return flush_whole(runner, REEL_NO_BUDGET);
}

reel_status reel_runner_flush_begin(reel_runner *runner, reel_nanoseconds budget)
{
    REEL_TRY(check_can_flush(runner, budget));
    const reel_float_mode mode = reel_float_mode_enter();
    open_flush(runner, budget);
    runner->executor.flush.is_first_half = true;
    if (runner->executor.workers)
        work(runner);
    runner->executor.flush.is_first_half = false;
    if (!runner->executor.loop.close)
        runner->executor.activity = REEL_EVALUATING;
    (void)reel_manager_lock(runner->executor.linker->manager);
    reel_flush_lap(&runner->executor);
    end_call(runner);
    reel_float_mode_leave(mode);
    ck_pr_store_32(&runner->is_between_halves, true);
    return REEL_OK;
}

reel_status reel_runner_flush_end(reel_runner *runner)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    if (!ck_pr_load_32(&runner->is_between_halves) ||
        reel_parallel_for_is_on_this_thread(&runner->executor))
        return REEL_REFUSE(runner, REEL_ERROR_PHASE,
                           "cannot end a flush that has not begun, or from inside it");
    ck_pr_store_32(&runner->is_between_halves, false);
    const reel_float_mode mode = reel_float_mode_enter();
    (void)reel_manager_unlock(runner->executor.linker->manager);

    /* The time that the host was away is not the flush's. */
    reel_flush *flush = &runner->executor.flush;
    const reel_nanoseconds away = reel_flush_lap(&runner->executor);
    flush->began = runner->executor.loop.began = flush->now;
    flush->deadline = later_by(flush->deadline, away);
    flush->limit = later_by(flush->limit, away);
    if (runner->executor.loop.close && !runner->executor.loop.ignores_budget)
        ck_pr_store_64(&runner->executor.loop.deadline, (uint64_t)flush->limit);
    work(runner);
    const reel_status status = close_flush(runner);
    reel_float_mode_leave(mode);
    return status;
}

reel_status reel_runner_queue_pass(reel_runner *runner, const char *name, double step)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    if (!isfinite(step))
        return REEL_REFUSE(runner, REEL_ERROR_ARGUMENT, "a pass's time step is not finite");
    const reel_graph_node *node = reel_graph_find(runner->executor.linker, name);
    if (name && (!node || node->kind == REEL_GRAPH_RESOURCE))
        return REEL_REFUSE(runner, REEL_ERROR_NOT_FOUND,
                           "no pipeline, phase, group or system is named \"%s\"", name);
    if (node && node->kind == REEL_GRAPH_SYSTEM &&
        ((const reel_system *)node)->desc.scope == REEL_SCOPE_UNIT)
        return REEL_REFUSE(runner, REEL_ERROR_ARGUMENT,
                           "\"%s\" is a unit system, which no pass runs", name);
    reel_passes *passes = &runner->passes;
    if (passes->count == passes->capacity)
        return REEL_REFUSE(runner, REEL_ERROR_FULL, "%u passes are waiting already", passes->count);
    passes->requests[((size_t)passes->first + passes->count++) % passes->capacity] =
        (reel_pass_request){node ? node->id : 0, step};
    return REEL_OK;
}
