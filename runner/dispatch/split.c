/* Splitting a level into tasks. It looks at archetypes and not at their allocations, so it takes
 * no longer for a million entities than for a thousand. */
#include "runner/dispatch/dispatch.h"

/* In nanoseconds. A row that has never been measured is taken for a heavy one. */
static const float shortest_task = 5e3F;
static const float guessed_row_cost = 5e3F;

enum {
    TASKS_FOR_EACH_THREAD = 16,
    MAX_STEP_TASKS = 512
};

static bool runs_on_list(const reel_dispatch *dispatch, const reel_step *step)
{
    return dispatch->context.staged || step->system->desc.collector;
}

static size_t count_rows(const reel_dispatch *dispatch, const reel_step *step)
{
    if (!step->system->desc.run)
        return 0;
    if (!step->query)
        return 1;
    if (runs_on_list(dispatch, step))
        return dispatch->context.staged ? dispatch->row_count : step->system->gathered.count;
    return reel_query_most(step->query);
}

static float predict(const reel_dispatch *dispatch, const reel_step *step, size_t rows)
{
    const float time = (float)rows * reel_estimate_or(*reel_step_row_cost(step), guessed_row_cost);
    /* A staged row may yield many times, so the unit's own estimate counts too. */
    return dispatch->context.staged && dispatch->step_time > time ? dispatch->step_time : time;
}

static size_t most_tasks(const reel_executor *executor)
{
    return executor->workers
               ? reel_min_size(executor->thread_count * TASKS_FOR_EACH_THREAD, MAX_STEP_TASKS)
               : 1;
}

static size_t count_tasks(const reel_dispatch *dispatch, const reel_step *step, size_t rows)
{
    reel_executor *executor = dispatch->executor;
    const reel_system *system = step->system;
    if (!dispatch->is_worth_sharing || system->is_exclusive ||
        (system->writes_chunks && runs_on_list(dispatch, step)))
        return 1;
    const size_t most = reel_min_size(most_tasks(executor), rows);
    if (executor->wake_threshold == 0)
        return most;
    return reel_estimate_quota(shortest_task, predict(dispatch, step, rows), (uint32_t)most);
}

/* Walks a query's archetypes to find where the nth of its entities roughly is. */
typedef struct row_finder {
    const reel_step *step;
    uint32_t archetype;
    size_t passed; /* The entities of the archetypes before it. */
} row_finder;

static reel_cursor find_row(row_finder *finder, size_t nth)
{
    reel_archetype_data *const *matches = finder->step->query->matches.items;
    while (nth - finder->passed >= matches[finder->archetype]->entity_count)
        finder->passed += matches[finder->archetype++]->entity_count;
    const reel_archetype_data *archetype = matches[finder->archetype];
    const uint64_t scaled = (uint64_t)(nth - finder->passed) * archetype->allocations.count;
    const uint64_t allocation = scaled / archetype->entity_count;
    const uint64_t row = scaled % archetype->entity_count *
                         archetype->allocations.items[allocation]->size / archetype->entity_count;
    return (reel_cursor){finder->archetype, (uint32_t)allocation,
                         finder->step->system->writes_chunks ? 0 : (uint32_t)row};
}

/* Tasks shrink towards the end, so that the threads finish together. */
static size_t rows_before(size_t task, size_t tasks, size_t rows)
{
    const uint64_t left = tasks - task;
    return task + (rows - tasks) -
           (size_t)((uint64_t)(rows - tasks) * left * left / (tasks * tasks));
}

static void add_tasks(reel_dispatch *dispatch, size_t number)
{
    const reel_step *step = &dispatch->steps->items[number];
    const size_t rows = count_rows(dispatch, step);
    if (rows == 0)
        return;
    const bool is_listed = !step->query || runs_on_list(dispatch, step);
    const size_t tasks = count_tasks(dispatch, step, rows);
    row_finder finder = {.step = step};
    reel_cursor at = {0};
    for (size_t task = 1; task <= tasks; task++) {
        const size_t nth = rows_before(task, tasks, rows);
        reel_cursor end = {.row = (uint32_t)nth};
        if (!is_listed)
            end = task < tasks ? find_row(&finder, nth)
                               : (reel_cursor){.archetype = (uint32_t)step->query->matches.count};
        dispatch->tasks.items[dispatch->tasks.count++] = (reel_task){
            .step = (uint32_t)number, .at = at, .end = end, .order = ++dispatch->last_order << 32};
        at = end;
    }
}

bool reel_dispatch_split(reel_dispatch *dispatch)
{
    reel_executor *executor = dispatch->executor;
    const reel_step *steps = dispatch->steps->items;
    const reel_step *first = &steps[dispatch->level];
    size_t end = dispatch->level + 1;
    while (!dispatch->context.staged && !steps[end - 1].ends_level)
        end++;
    if (!REEL_ARRAY_RESERVE(&executor->allocator, &dispatch->tasks,
                            (end - dispatch->level) * most_tasks(executor)) ||
        (first->system->desc.collector && first->query_number == 0 &&
         reel_collector_take(first->system->desc.collector, &first->system->gathered) != REEL_OK))
        return false;
    dispatch->level_end = end;
    dispatch->is_worth_sharing = false;
    if (executor->workers && !first->system->needs_flushing_thread) {
        float time = 0;
        for (size_t at = dispatch->level; at < end; at++)
            time += predict(dispatch, &steps[at], count_rows(dispatch, &steps[at]));
        dispatch->is_worth_sharing = reel_is_worth_sharing(executor, time);
    }
    for (size_t at = dispatch->level; at < end; at++)
        add_tasks(dispatch, at);
    return true;
}
