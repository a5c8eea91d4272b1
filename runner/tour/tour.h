/* A tour takes rows through systems one level at a time, and can stop anywhere: the whole world
 * for a pass, or a list of entities for a staged unit.
 *
 * When a level begins, each of its steps is split into tasks. A task keeps its own cursor and
 * watches the clock, so what is left at the end of a flush is just the tasks that are unfinished.
 */
#ifndef REEL_RUNNER_TOUR_H
#define REEL_RUNNER_TOUR_H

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

typedef struct reel_tour {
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
} reel_tour;

/* tour.c */

bool reel_tour_init(reel_runner *runner, reel_tour *tour);
void reel_tour_release(reel_runner *runner, reel_tour *tour);
void reel_tour_start(reel_runner *runner, reel_tour *tour, const reel_steps *steps);

typedef enum reel_tour_outcome {
    REEL_TOUR_MOVED, /* A batch may be open. */
    REEL_TOUR_NO_TIME,
    REEL_TOUR_NO_MEMORY
} reel_tour_outcome;

/* Does the next piece of a tour that is not done. */
reel_tour_outcome reel_tour_step(reel_runner *runner, reel_tour *tour, bool uncut);

static inline bool reel_tour_is_done(const reel_tour *tour)
{
    return tour->level == tour->steps->count && !tour->is_applying;
}

/* split.c */

/* Makes the tasks of the next level. False if memory runs out, which changes nothing. */
bool reel_tour_split(reel_runner *runner, reel_tour *tour);

/* task.c */

/* Runs a task of the open batch until it is done, or false when time is up. */
bool reel_task_run(reel_runner *runner, uint32_t thread, uint32_t number);

static inline reel_estimate *reel_step_row_cost(const reel_step *step)
{
    return &step->system->queries.items[step->query_number].row_cost;
}

#endif
