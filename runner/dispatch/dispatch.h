/* A dispatch takes rows through systems one level at a time, and can stop anywhere: the whole world
 * for a pass, or a list of entities for a staged unit.
 *
 * When a level begins, each of its steps is split into tasks. A task keeps its own cursor and
 * watches the clock, so what is left at the end of a flush is just the tasks that are unfinished.
 */
#ifndef REEL_RUNNER_DISPATCH_H
#define REEL_RUNNER_DISPATCH_H

#include "runner/executor/executor.h"

/* A place among a query's matches. In a list of entities, only `row` is used. */
typedef struct reel_cursor {
    uint32_t archetype, allocation, row;
} reel_cursor;

typedef struct reel_task {
    uint32_t step;
    reel_cursor at, end;
    bool is_done;
    uint64_t order; /* Of its commands. The lower half counts how often it has resumed. */
    /* Since the loop opened: */
    size_t rows;
    reel_nanoseconds spent;
} reel_task;

typedef struct reel_dispatch {
    reel_executor *executor;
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
} reel_dispatch;

/* dispatch.c */

bool reel_dispatch_init(reel_executor *executor, reel_dispatch *dispatch);
void reel_dispatch_release(reel_executor *executor, reel_dispatch *dispatch);
void reel_dispatch_start(reel_dispatch *dispatch, const reel_steps *steps);

typedef enum reel_dispatch_outcome {
    REEL_DISPATCH_PROGRESSED, /* A loop may be open. */
    REEL_DISPATCH_NO_TIME,
    REEL_DISPATCH_NO_MEMORY
} reel_dispatch_outcome;

/* Does the next part of a dispatch that is not done. */
reel_dispatch_outcome reel_dispatch_step(reel_dispatch *dispatch, bool ignores_budget);

static inline bool reel_dispatch_is_done(const reel_dispatch *dispatch)
{
    return dispatch->level == dispatch->steps->count && !dispatch->is_applying;
}

/* split.c */

/* Makes the tasks of the next level. False if memory runs out, which changes nothing. */
bool reel_dispatch_split(reel_dispatch *dispatch);

/* task.c */

/* Runs a task of the dispatch in `context` until it is done, or false when time is up. */
bool reel_task_run(void *context, uint32_t thread, uint32_t number);

static inline reel_estimate *reel_step_row_cost(const reel_step *step)
{
    return &step->system->queries.items[step->query_number].row_cost;
}

#endif
