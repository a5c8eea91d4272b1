/* Passes: queueing them, and keeping the world still under one that spans flushes. */
#include "runner/flush/runner.h"

#include <math.h>

bool reel_passes_init(reel_runner *runner, uint32_t capacity)
{
    reel_passes *passes = &runner->passes;
    passes->requests = reel_allocate_zeroed(&runner->allocator, capacity, sizeof *passes->requests);
    passes->capacity = capacity;
    return passes->requests && reel_tour_init(runner, &passes->tour);
}

static void note_changes(reel_runner *runner, reel_status status)
{
    runner->passes.owes_changes |= status == REEL_ERROR_MEMORY;
    if (status != REEL_OK)
        reel_error_set(reel_flush_failure(runner), status,
                       "a change that waited for a pass failed: %s",
                       reel_manager_message(runner->linker->manager));
}

/* The tasks' cursors count rows, so no row may move while the host's code can run. */
static void hold_rows(reel_runner *runner)
{
    const reel_steps *steps = &runner->linker->pass_steps;
    for (reel_step *step = steps->items; step != steps->items + steps->count; step++) {
        const reel_hold before = step->hold;
        if (!step->query || step->system->desc.collector ||
            (before.query && before.archetype_count == step->query->matches.count))
            continue;
        step->hold = reel_hold_begin(step->query);
        runner->passes.is_holding = true;
        if (before.query)
            note_changes(runner, reel_hold_end(before));
    }
}

static void release_rows(reel_runner *runner)
{
    if (!runner->passes.is_holding)
        return;
    runner->passes.is_holding = false;
    const reel_steps *steps = &runner->linker->pass_steps;
    for (reel_step *step = steps->items; step != steps->items + steps->count; step++) {
        if (step->hold.query)
            note_changes(runner, reel_hold_end(step->hold));
        step->hold = (reel_hold){0};
    }
    reel_flush_lap(runner);
}

void reel_passes_release(reel_runner *runner)
{
    reel_passes *passes = &runner->passes;
    release_rows(runner);
    runner->linker->is_in_pass = false;
    reel_tour_release(runner, &passes->tour);
    reel_release(&runner->allocator, passes->requests, passes->capacity * sizeof *passes->requests);
}

reel_status reel_runner_queue_pass(reel_runner *runner, const char *name, double step)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    if (!isfinite(step))
        return REEL_RUNNER_FAIL(runner, REEL_ERROR_ARGUMENT, "a pass's time step is not finite");
    const reel_graph_node *node = reel_graph_find(runner->linker, name);
    if (name && (!node || node->kind == REEL_GRAPH_RESOURCE))
        return REEL_RUNNER_FAIL(runner, REEL_ERROR_NOT_FOUND,
                                "no pipeline, phase, group or system is named \"%s\"", name);
    if (node && node->kind == REEL_GRAPH_SYSTEM &&
        ((const reel_system *)node)->desc.scope == REEL_SCOPE_UNIT)
        return REEL_RUNNER_FAIL(runner, REEL_ERROR_ARGUMENT,
                                "\"%s\" is a unit system, which no pass runs", name);
    reel_passes *passes = &runner->passes;
    if (passes->count == passes->capacity)
        return REEL_RUNNER_FAIL(runner, REEL_ERROR_FULL, "%u passes are waiting already",
                                passes->count);
    passes->requests[((size_t)passes->first + passes->count++) % passes->capacity] =
        (reel_pass_request){node ? node->id : 0, step};
    return REEL_OK;
}

void reel_passes_begin(reel_runner *runner)
{
    reel_passes *passes = &runner->passes;
    passes->due = passes->count;
    if (passes->owes_changes) {
        passes->owes_changes = false;
        note_changes(runner, reel_hold_apply_waiting(runner->linker->manager));
    }
}

static void drop_request(reel_passes *passes)
{
    passes->first = (passes->first + 1) % passes->capacity;
    passes->count--;
    passes->due--;
}

static void start_pass(reel_runner *runner)
{
    reel_linker *linker = runner->linker;
    reel_passes *passes = &runner->passes;
    const reel_pass_request request = passes->requests[passes->first];
    const reel_graph_node *wanted = reel_graph_find_id(linker, request.node);
    if (request.node != 0 && !wanted) {
        reel_error_set(reel_flush_failure(runner), REEL_ERROR_NOT_FOUND,
                       "what a queued pass was to run has been removed");
        drop_request(passes);
        return;
    }
    if (linker->has_hooks_due)
        reel_lifecycle_update(linker, &runner->threads[0].failure);
    if (!wanted)
        linker->time += request.step;
    reel_plan_pass(linker, wanted);
    reel_tour_start(runner, &passes->tour, &linker->pass_steps);
    passes->tour.context.step = request.step;
    passes->cleaned = 0;
    linker->is_in_pass = true;
    reel_flush_lap(runner);
}

/* Calls the next cleanup hook, or ends the pass. False if there is no time. */
static bool finish_pass(reel_runner *runner)
{
    reel_passes *passes = &runner->passes;
    const reel_steps *steps = &runner->linker->pass_steps;
    for (; passes->cleaned < steps->count; passes->cleaned++) {
        const reel_step *step = &steps->items[passes->cleaned];
        if (step->query_number > 0 || !step->system->desc.cleanup)
            continue;
        if (!reel_flush_fits(runner, step->system->cleanup_cost))
            return false;
        reel_lifecycle_clean_up(runner->linker, step->system, passes->tour.context.step,
                                &runner->threads[0].failure);
        const reel_nanoseconds spent = reel_flush_lap(runner);
        reel_estimate_learn(&step->system->cleanup_cost, spent, 1);
        reel_flush_trace(runner, REEL_TRACE_SYSTEM, step->system_id, spent);
        runner->flush.has_progressed = true;
    }
    runner->linker->is_in_pass = false;
    runner->flush.report.passes_finished++;
    runner->flush.has_progressed = true;
    drop_request(passes);
    return true;
}

bool reel_passes_step(reel_runner *runner)
{
    reel_passes *passes = &runner->passes;
    reel_tour *tour = &passes->tour;
    if (passes->due == 0)
        return false;
    if (!runner->linker->is_in_pass) {
        if (!reel_flush_fits(runner, 0))
            return false;
        start_pass(runner);
        return true;
    }
    if (reel_tour_is_done(tour)) {
        release_rows(runner);
        return finish_pass(runner);
    }
    /* The pass's own changes must happen now, and the host's that have waited come with them. */
    if (tour->is_applying || tour->steps->items[tour->level].system->runs_unlocked)
        release_rows(runner);
    else if (runner->flush.deadline != REEL_NO_BUDGET)
        hold_rows(runner);
    const reel_tour_outcome outcome = reel_tour_step(runner, tour, false);
    if (outcome == REEL_TOUR_NO_MEMORY) {
        reel_error_set(reel_flush_failure(runner), REEL_ERROR_MEMORY,
                       "no memory to go on with a pass");
        passes->due = 0;
    }
    return outcome == REEL_TOUR_MOVED;
}
