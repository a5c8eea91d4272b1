/* A sweep takes rows through systems one level at a time, and can stop anywhere: the whole world
 * for a pass, or a list of entities for a staged unit.
 *
 * When a level begins, each of its steps is split into tasks. A task keeps its own cursor and
 * watches the clock, so what is left at the end of a flush is just the tasks that are unfinished.
 */
#ifndef REEL_RUNNER_SWEEP_H
#define REEL_RUNNER_SWEEP_H

#include "runner/context/call.h"

/* A place among a query's matches. In a list of entities, only `row` is used. */
typedef struct reel_cursor {
    uint32_t archetype, allocation, row;
} reel_cursor;

typedef struct reel_task {
    uint32_t step;
    reel_cursor at, end;
    bool is_done;
    uint64_t order; /* Of its commands. The lower half counts how often it has resumed. */
    /* Since the batch opened: */
    size_t rows;
    reel_nanoseconds spent;
} reel_task;

typedef struct reel_sweep {
    const reel_steps *steps;
    size_t level, level_end;
    REEL_ARRAY(reel_task) tasks;
    uint64_t last_order;
    bool is_worth_sharing; /* The level. */
    bool is_applying;      /* The level before has left commands to apply. */
    reel_deferred commands;
    reel_estimate command_cost;
    reel_context context; /* What every call is told. */

    /* Of a staged unit: */
    const reel_entity *rows;
    size_t row_count;
    float step_time; /* Predicted. */
    reel_scratch scratch;
} reel_sweep;

/* sweep.c */

bool reel_sweep_init(reel_runner *runner, reel_sweep *sweep);
void reel_sweep_release(reel_runner *runner, reel_sweep *sweep);
void reel_sweep_start(reel_runner *runner, reel_sweep *sweep, const reel_steps *steps);

typedef enum reel_sweep_outcome {
    REEL_SWEEP_MOVED, /* A batch may be open. */
    REEL_SWEEP_NO_TIME,
    REEL_SWEEP_NO_MEMORY
} reel_sweep_outcome;

/* Does the next piece of a sweep that is not done. */
reel_sweep_outcome reel_sweep_step(reel_runner *runner, reel_sweep *sweep, bool uncut);

static inline bool reel_sweep_is_done(const reel_sweep *sweep)
{
    return sweep->level == sweep->steps->count && !sweep->is_applying;
}

/* split.c */

/* Makes the tasks of the next level. False if memory runs out, which changes nothing. */
bool reel_sweep_split(reel_runner *runner, reel_sweep *sweep);

/* task.c */

/* Runs a task of the open batch until it is done, or false when time is up. */
bool reel_task_run(reel_runner *runner, uint32_t thread, uint32_t number);

static inline reel_estimate *reel_step_row_cost(const reel_step *step)
{
    return &step->system->queries.items[step->query_number].row_cost;
}

#endif
