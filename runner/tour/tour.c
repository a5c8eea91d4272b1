/* Moving a tour on: opening a level's tasks as a batch, and applying commands between levels. */
#include "runner/flush/runner.h"

/* In nanoseconds. */
static const float command_chunk_time = 10e3F;

enum {
    MAX_COMMAND_CHUNK = 256
};

bool reel_tour_init(reel_runner *runner, reel_tour *tour)
{
    return reel_deferred_init(&tour->commands, runner->linker->manager, runner->thread_count);
}

void reel_tour_release(reel_runner *runner, reel_tour *tour)
{
    reel_deferred_release(&tour->commands);
    REEL_ARRAY_RELEASE(&runner->allocator, &tour->tasks);
    reel_release(&runner->allocator, tour->scratch.memory, tour->scratch.size);
}

void reel_tour_start(reel_runner *runner, reel_tour *tour, const reel_steps *steps)
{
    tour->steps = steps;
    tour->level = tour->level_end = tour->tasks.count = tour->last_order = 0;
    tour->is_applying = false;
    tour->context = (reel_context){.manager = runner->linker->manager,
                                   .slice = ++runner->linker->last_slice,
                                   .time = runner->linker->time};
}

static void end_level(reel_tour *tour)
{
    tour->level = tour->level_end;
    tour->is_applying = tour->steps->items[tour->level - 1].applies_commands &&
                        !reel_deferred_is_empty(&tour->commands);
}

static void learn_row_costs(const reel_tour *tour, uint32_t ran)
{
    const reel_task *end = tour->tasks.items + ran;
    for (const reel_task *task = tour->tasks.items; task != end;) {
        const uint32_t step = task->step;
        reel_nanoseconds spent = 0;
        size_t rows = 0;
        for (; task != end && task->step == step; task++) {
            spent += task->spent;
            rows += task->rows;
        }
        if (rows > 0)
            reel_estimate_learn(reel_step_row_cost(&tour->steps->items[step]), spent, (float)rows);
    }
}

static void close_tasks(reel_runner *runner, uint32_t ran)
{
    reel_tour *tour = runner->batch.tour;
    learn_row_costs(tour, ran);
    reel_batch_check_access(runner, tour->steps->items + tour->level,
                            tour->level_end - tour->level);
    size_t kept = 0;
    for (size_t at = 0; at < tour->tasks.count; at++)
        if (!tour->tasks.items[at].is_done)
            tour->tasks.items[kept++] = tour->tasks.items[at];
    tour->tasks.count = kept;
    if (kept == 0)
        end_level(tour);
}

static reel_tour_outcome apply_commands(reel_runner *runner, reel_tour *tour, bool uncut)
{
    if (!uncut && !reel_flush_fits(runner, tour->command_cost))
        return REEL_TOUR_NO_TIME;
    size_t count = SIZE_MAX;
    if (!uncut && runner->flush.limit != REEL_NO_BUDGET)
        count = reel_estimate_quota(tour->command_cost,
                                    reel_least(command_chunk_time, reel_flush_time_left(runner)),
                                    MAX_COMMAND_CHUNK);
    const reel_status status =
        reel_deferred_apply(&tour->commands, &count, reel_flush_failure(runner));
    const reel_nanoseconds spent = reel_flush_lap(runner);
    reel_flush_trace(runner, REEL_TRACE_COMMANDS, 0, spent);
    if (count > 0)
        reel_estimate_learn(&tour->command_cost, spent, (float)count);
    tour->is_applying = !reel_deferred_is_empty(&tour->commands);
    runner->flush.has_progressed |= !uncut;
    return status == REEL_ERROR_MEMORY ? REEL_TOUR_NO_MEMORY : REEL_TOUR_MOVED;
}

reel_tour_outcome reel_tour_step(reel_runner *runner, reel_tour *tour, bool uncut)
{
    if (tour->is_applying)
        return apply_commands(runner, tour, uncut);
    if (tour->tasks.count == 0) {
        if (!uncut && !reel_flush_fits(runner, 0))
            return REEL_TOUR_NO_TIME;
        if (!reel_tour_split(runner, tour))
            return REEL_TOUR_NO_MEMORY;
        if (tour->tasks.count == 0) {
            end_level(tour);
            return REEL_TOUR_MOVED;
        }
    }
    const reel_step *first = &tour->steps->items[tour->tasks.items[0].step];
    if (!uncut && !reel_flush_fits(runner, *reel_step_row_cost(first)))
        return REEL_TOUR_NO_TIME;
    runner->flush.has_progressed |= !uncut;
    if (!first->system->runs_unlocked)
        runner->activity = REEL_EVALUATING;
    const bool has_time_to_share =
        uncut || runner->flush.is_detaching ||
        reel_batch_is_worth_sharing(runner, reel_flush_time_left(runner));
    reel_batch_open(runner, &(reel_batch){.run = reel_task_run,
                                          .close = close_tasks,
                                          .tour = tour,
                                          .count = (uint32_t)tour->tasks.count,
                                          .phase = first->system->phase->id,
                                          .is_shared = tour->is_worth_sharing && has_time_to_share,
                                          .is_unlocked = first->system->runs_unlocked,
                                          .is_uncut = uncut});
    return REEL_TOUR_MOVED;
}
