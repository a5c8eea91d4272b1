/* Passes: running them in turn, and keeping the world still under one that spans flushes. */
#include "runner/passes/pass.h"

bool reel_passes_init(reel_passes *passes, uint32_t capacity)
{
    passes->requests =
        reel_allocate_zeroed(&passes->executor->allocator, capacity, sizeof *passes->requests);
    passes->capacity = capacity;
    return passes->requests && reel_dispatch_init(passes->executor, &passes->dispatch);
}

static void note_changes(reel_passes *passes, reel_status status)
{
    passes->has_waiting_changes |= status == REEL_ERROR_MEMORY;
    if (status != REEL_OK)
        reel_error_set(reel_flush_failure(passes->executor), status,
                       "a change that waited for a pass failed: %s",
                       reel_manager_message(passes->executor->linker->manager));
}

/* The tasks' cursors count rows, so no row may move while the host's code can run. */
static void pin_rows(reel_passes *passes)
{
    const reel_steps *steps = &passes->executor->linker->pass_steps;
    for (reel_step *step = steps->items; step != steps->items + steps->count; step++) {
        const reel_pin before = step->pin;
        if (!step->query || step->system->desc.collector ||
            (before.query && before.archetype_count == step->query->matches.count))
            continue;
        step->pin = reel_pin_begin(step->query);
        passes->has_pins = true;
        if (before.query)
            note_changes(passes, reel_pin_end(before));
    }
}

static void unpin_rows(reel_passes *passes)
{
    if (!passes->has_pins)
        return;
    passes->has_pins = false;
    const reel_steps *steps = &passes->executor->linker->pass_steps;
    for (reel_step *step = steps->items; step != steps->items + steps->count; step++) {
        if (step->pin.query)
            note_changes(passes, reel_pin_end(step->pin));
        step->pin = (reel_pin){0};
    }
    reel_flush_lap(passes->executor);
}

void reel_passes_release(reel_passes *passes)
{
    unpin_rows(passes);
    passes->executor->linker->is_in_pass = false;
    reel_dispatch_release(passes->executor, &passes->dispatch);
    reel_release(&passes->executor->allocator, passes->requests,
                 passes->capacity * sizeof *passes->requests);
}

void reel_passes_begin(reel_passes *passes)
{
    passes->due = passes->count;
    if (passes->has_waiting_changes) {
        passes->has_waiting_changes = false;
        note_changes(passes, reel_waiting_apply(passes->executor->linker->manager));
    }
}

static void drop_request(reel_passes *passes)
{
    passes->first = (passes->first + 1) % passes->capacity;
    passes->count--;
    passes->due--;
}

static void start_pass(reel_passes *passes)
{
    reel_linker *linker = passes->executor->linker;
    const reel_pass_request request = passes->requests[passes->first];
    const reel_graph_node *wanted = reel_graph_find_id(linker, request.node);
    if (request.node != 0 && !wanted) {
        reel_error_set(reel_flush_failure(passes->executor), REEL_ERROR_NOT_FOUND,
                       "what a queued pass was to run has been removed");
        drop_request(passes);
        return;
    }
    if (linker->has_hooks_due)
        reel_lifecycle_update(linker, &passes->executor->threads[0].failure);
    if (!wanted)
        linker->time += request.step;
    reel_make_pass_steps(linker, wanted);
    reel_dispatch_start(&passes->dispatch, &linker->pass_steps);
    passes->dispatch.context.step = request.step;
    passes->cleaned = 0;
    linker->is_in_pass = true;
    reel_flush_lap(passes->executor);
}

/* Calls the next cleanup hook, or ends the pass. False if there is no time. */
static bool finish_pass(reel_passes *passes)
{
    const reel_steps *steps = &passes->executor->linker->pass_steps;
    for (; passes->cleaned < steps->count; passes->cleaned++) {
        const reel_step *step = &steps->items[passes->cleaned];
        if (step->query_number > 0 || !step->system->desc.cleanup)
            continue;
        if (!reel_flush_fits(passes->executor, step->system->cleanup_cost))
            return false;
        reel_lifecycle_call(passes->executor->linker, step->system, step->system->desc.cleanup,
                            passes->dispatch.context.step, &passes->executor->threads[0].failure);
        const reel_nanoseconds spent = reel_flush_lap(passes->executor);
        reel_estimate_learn(&step->system->cleanup_cost, spent, 1);
        reel_flush_trace(passes->executor, REEL_TRACE_SYSTEM, step->system_id, spent);
        passes->executor->flush.has_progressed = true;
    }
    passes->executor->linker->is_in_pass = false;
    passes->executor->flush.report.passes_finished++;
    passes->executor->flush.has_progressed = true;
    drop_request(passes);
    return true;
}

bool reel_passes_step(reel_passes *passes)
{
    reel_dispatch *dispatch = &passes->dispatch;
    if (passes->due == 0)
        return false;
    if (!passes->executor->linker->is_in_pass) {
        if (!reel_flush_fits(passes->executor, 0))
            return false;
        start_pass(passes);
        return true;
    }
    if (reel_dispatch_is_done(dispatch)) {
        unpin_rows(passes);
        return finish_pass(passes);
    }
    /* The pass's own changes must happen now, and the host's that have waited come with them. */
    if (dispatch->is_applying || dispatch->steps->items[dispatch->level].system->runs_unlocked)
        unpin_rows(passes);
    else if (passes->executor->flush.deadline != REEL_NO_BUDGET)
        pin_rows(passes);
    const reel_dispatch_outcome outcome = reel_dispatch_step(dispatch, false);
    if (outcome == REEL_DISPATCH_NO_MEMORY) {
        reel_error_set(reel_flush_failure(passes->executor), REEL_ERROR_MEMORY,
                       "no memory to go on with a pass");
        passes->due = 0;
    }
    return outcome == REEL_DISPATCH_PROGRESSED;
}
