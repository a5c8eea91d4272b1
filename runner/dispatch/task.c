/* One task on one thread. It goes in chunks, sized by what its rows have cost so far, and reads the
 * clock between them. */
#include "runner/dispatch/dispatch.h"

/* In nanoseconds. Staged rows differ so much in cost that only a few are risked at a time. */
static const float chunk_time = 10e3F;
static const float staged_chunk_time = 2e3F;

enum {
    MAX_CHUNK_ROWS = 16384,
    MAX_STAGED_CHUNK_ROWS = 8,
    MAX_CHUNK_SKIPS = 256
};

typedef struct chunk {
    reel_call *call;
    const reel_step *step;
    reel_task *task;
    size_t quota;
    size_t rows; /* That the system was called for. */
    size_t skips;
} chunk;

static bool is_full(const chunk *work)
{
    return work->rows >= work->quota || (work->skips >= MAX_CHUNK_SKIPS && work->quota != SIZE_MAX);
}

static void show_run(chunk *work, reel_run run)
{
    reel_view view;
    if (run.count > 0 && reel_run_view(run, work->step->query, &view)) {
        reel_call_until_done(work->call, &view);
        work->rows += run.count;
    } else {
        work->skips++;
    }
}

/* Each of these runs one chunk, and returns whether the task is done. */

static bool run_allocations(chunk *work)
{
    reel_cursor *at = &work->task->at;
    const reel_cursor end = work->task->end;
    for (;;) {
        const bool is_last = at->archetype == end.archetype && at->allocation == end.allocation;
        if (is_last && at->row >= end.row)
            return true;
        const reel_archetype_data *archetype = work->step->query->matches.items[at->archetype];
        if (at->allocation >= archetype->allocations.count) {
            *at = (reel_cursor){.archetype = at->archetype + 1};
            continue;
        }
        if (is_full(work))
            return false;
        reel_allocation *allocation = archetype->allocations.items[at->allocation];
        const uint32_t stop = is_last ? end.row : allocation->size;
        reel_run run = {allocation, at->row, stop - at->row};
        if (run.count > work->quota - work->rows && !work->step->system->writes_chunks)
            run.count = (uint32_t)(work->quota - work->rows);
        if (at->row == 0 && !is_last)
            reel_prefetch_after(work->step->query, archetype, at->allocation);
        reel_run rest = run;
        do
            show_run(work, reel_run_split(&rest, work->step->query));
        while (rest.count > 0);
        at->row += run.count;
        if (at->row == stop && !is_last)
            *at = (reel_cursor){at->archetype, at->allocation + 1, 0};
    }
}

/* Shows a reactive system the entities of a view that pass its filter. */
static void show_filtered(chunk *work, const reel_view *view)
{
    bool (*filter)(reel_context *, reel_entity) = work->step->system->desc.filter;
    for (uint32_t first = 0, row = filter ? 0 : view->count; row <= view->count; row++) {
        if (row < view->count && filter(&work->call->context, view->entities[row]))
            continue;
        const reel_view part = reel_view_slice(view, first, row - first);
        if (part.count > 0)
            reel_call_until_done(work->call, &part);
        first = row + 1;
    }
}

static bool run_gathered(chunk *work)
{
    const reel_system *system = work->step->system;
    reel_task *task = work->task;
    while (task->at.row < task->end.row && !is_full(work)) {
        const reel_entity *entities = system->gathered.items + task->at.row;
        size_t count = reel_min_size(task->end.row - task->at.row, work->quota - work->rows);
        reel_view view = {
            .entities = entities, .count = (uint32_t)count, .query = work->step->query};
        bool matches = true;
        if (system->desc.query_count > 0) {
            reel_run run;
            reel_list_prefetch(work->call->context.manager, entities, count);
            count = reel_run_take(work->call->context.manager, entities, count, &run);
            matches = reel_run_view(run, work->step->query, &view);
        }
        if (matches)
            show_filtered(work, &view);
        work->rows += matches ? count : 0;
        work->skips += !matches;
        task->at.row += (uint32_t)count;
    }
    return task->at.row == task->end.row;
}

/* Shows a staged unit's rows one by one, so that each can yield. */
static bool run_staged(chunk *work, const reel_entity *rows)
{
    reel_task *task = work->task;
    while (task->at.row < task->end.row && !is_full(work)) {
        const reel_manager *manager = work->call->context.manager;
        const reel_entity *next = rows + task->at.row;
        const size_t left = task->end.row - task->at.row;
        reel_run run;
        reel_view view;
        if (!reel_query_slots(work->step->query, reel_archetype_of(manager, *next))) {
            const size_t skipped =
                reel_run_take(manager, next, reel_min_size(left, MAX_CHUNK_SKIPS), &run);
            task->at.row += (uint32_t)skipped;
            work->skips += skipped;
            continue;
        }
        reel_run_take(manager, next, reel_min_size(left, work->quota - work->rows), &run);
        for (const uint32_t end = run.first + run.count; run.first < end; run.first++) {
            work->rows++;
            run.count = 1;
            if (reel_run_view(run, work->step->query, &view) && !reel_call_once(work->call, &view))
                return false;
            task->at.row++;
        }
    }
    return task->at.row == task->end.row;
}

static bool run_chunk(chunk *work, const reel_dispatch *dispatch)
{
    if (!work->step->query) {
        work->rows++;
        return reel_call_once(work->call, NULL);
    }
    if (dispatch->context.staged)
        return run_staged(work, dispatch->rows);
    return work->step->system->desc.collector ? run_gathered(work) : run_allocations(work);
}

static size_t choose_quota(const reel_dispatch *dispatch, reel_estimate cost, float time_left)
{
    if (dispatch->executor->loop.ignores_budget)
        return SIZE_MAX;
    if (dispatch->context.staged)
        return reel_estimate_quota(cost, reel_min_float(staged_chunk_time, time_left),
                                   MAX_STAGED_CHUNK_ROWS);
    return reel_estimate_quota(cost, reel_min_float(chunk_time, time_left), MAX_CHUNK_ROWS);
}

bool reel_task_run(void *context, uint32_t thread, uint32_t number)
{
    reel_dispatch *dispatch = context;
    reel_executor *executor = dispatch->executor;
    reel_thread *self = &executor->threads[thread];
    /* A copy, since the neighbouring tasks are other threads'. */
    reel_task task = dispatch->tasks.items[number];
    const reel_step *step = &dispatch->steps->items[task.step];
    reel_call call = {.context = dispatch->context,
                      .scratch = dispatch->context.staged ? &dispatch->scratch : NULL,
                      .deferred = &dispatch->commands,
                      .order = task.order++,
                      .failure = &self->failure};
    call.context.thread = thread;
    call.context.concurrent = executor->loop.is_shared;
    reel_call_set_step(&call, step);

    reel_estimate cost = *reel_step_row_cost(step);
    const reel_nanoseconds began = self->now;
    task.rows = 0;
    /* The loop was opened for the first chunk of the first task, so that one always runs. */
    for (bool is_first = number == 0; !task.is_done; is_first = false) {
        const float time_left = reel_parallel_for_time_left(executor, self->now);
        if (!is_first && time_left <= cost)
            break;
        chunk work = {&call, step, &task, choose_quota(dispatch, cost, time_left), 0, 0};
        task.is_done = run_chunk(&work, dispatch);
        task.rows += work.rows;
        const reel_nanoseconds before = self->now;
        self->now = reel_read_clock(executor);
        if (work.rows > 0)
            reel_estimate_learn(&cost, self->now - before, (float)work.rows);
    }
    task.spent = self->now - began;
    dispatch->tasks.items[number] = task;
    if (task.rows > 0)
        reel_trace_add(executor, (reel_trace_event){began, self->now, step->system_id,
                                                    (uint16_t)thread, REEL_TRACE_SYSTEM});
    return task.is_done;
}
