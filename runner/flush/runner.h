/* The runner's state, and what the parts of a flush share: the clock, the budget and the batch. */
#ifndef REEL_RUNNER_RUNNER_H
#define REEL_RUNNER_RUNNER_H

#include "lib/support/atomic.h"
#include "runner/flush/trace.h"
#include "runner/threads/workers.h"
#include "runner/tour/pass.h"
#include "runner/units/units.h"

#include <stdalign.h>

/* What the flushing thread is inside of, which decides what the host may call. */
typedef enum reel_activity {
    REEL_BETWEEN_FLUSHES,
    REEL_PREPARING,  /* Anything goes, and what is queued joins this flush. */
    REEL_EVALUATING, /* Units may only be queued, for the next flush. */
    REEL_COMMITTING  /* Anything goes, and what is queued is for the next flush. */
} reel_activity;

/* Under a budget the passes take half, the units what they need, and the passes what is left. */
typedef enum reel_turn {
    REEL_TURN_PASSES,
    REEL_TURN_UNITS,
    REEL_TURN_PASSES_AGAIN,
    REEL_TURN_NONE
} reel_turn;

typedef struct reel_flush {
    reel_nanoseconds began;    /* The present call. */
    reel_nanoseconds now;      /* As last read on the flushing thread. */
    reel_nanoseconds deadline; /* REEL_NO_BUDGET for none. */
    reel_nanoseconds limit;    /* The same for the present turn. */
    reel_nanoseconds critical_time;
    reel_turn turn;
    bool has_progressed; /* In this turn, critical work aside. Until then everything fits. */
    bool is_detaching;   /* In reel_runner_flush_begin(). */
    bool has_woken;
    reel_flush_report report;
} reel_flush;

/* Pieces of work that run with nothing in between, on any thread if it is shared. */
typedef struct reel_batch {
    reel_piece_function *run;
    void (*close)(reel_runner *runner, uint32_t ran); /* NULL unless a batch is open. */
    reel_tour *tour;
    uint32_t count;
    uint32_t phase; /* Its id. */
    bool is_shared;
    bool is_unlocked;
    bool is_uncut;
    reel_nanoseconds began;
    uint64_t deadline; /* Atomic, since reel_runner_flush_end() sets it under the workers. */
} reel_batch;

typedef struct reel_thread {
    alignas(REEL_CACHE_LINE) reel_nanoseconds now; /* As it last read it. */
    uint64_t identity; /* Atomic: the system's name for it, while it runs a shared piece. */
    reel_error failure;
} reel_thread;

struct reel_runner {
    reel_linker *linker;
    reel_allocator allocator;
    reel_clock clock;
    reel_nanoseconds wake_threshold;
    reel_workers *workers; /* NULL with one thread. */
    reel_thread *threads;  /* The first one's failure is the flush's. */
    uint32_t thread_count;
    reel_activity activity;
    bool is_flushing;
    uint32_t is_between_halves; /* Atomic. */
    reel_batch batch;
    reel_trace trace;
    reel_flush flush;
    reel_flush_report report;
    reel_units units;
    reel_passes passes;
    uint32_t is_explaining; /* Atomic: guards `error`, since a system may be refused anywhere. */
    reel_error error;
};

/* runner.c */

/* Leaves a message that starts with "runner: ". Any thread. */
__attribute__((format(printf, 3, 4), cold)) void
reel_runner_explain(reel_runner *runner, reel_status status, const char *format, ...);

#define REEL_RUNNER_FAIL(runner, status, ...) \
    (reel_runner_explain(runner, status, __VA_ARGS__), (status))

/* batch.c */

/* Whether work of this length should go to the workers. */
bool reel_batch_is_worth_sharing(const reel_runner *runner, float time);

/* Locks the structure and, if the batch is shared, sets the workers going. */
void reel_batch_open(reel_runner *runner, const reel_batch *batch);

/* Joins in, waits, unlocks, and calls the batch's `close`. */
void reel_batch_finish(reel_runner *runner);

/* Runs a piece of a shared batch. */
bool reel_batch_run_piece(reel_runner *runner, uint32_t thread, uint32_t piece);
bool reel_batch_is_on_this_thread(const reel_runner *runner);

/* Reports the writes that these steps were refused. */
void reel_batch_check_access(reel_runner *runner, const reel_step *steps, size_t count);

static inline reel_nanoseconds reel_runner_read_clock(const reel_runner *runner)
{
    return runner->clock.now(runner->clock.context);
}

/* Reads the clock on the flushing thread, and returns the time since the last reading. */
static inline reel_nanoseconds reel_flush_lap(reel_runner *runner)
{
    const reel_nanoseconds before = runner->flush.now;
    runner->flush.now = reel_runner_read_clock(runner);
    return runner->flush.now - before;
}

static inline float reel_time_until(reel_nanoseconds deadline, reel_nanoseconds now)
{
    return deadline == REEL_NO_BUDGET ? __builtin_inff() : (float)(deadline - now);
}

static inline float reel_flush_time_left(const reel_runner *runner)
{
    return reel_time_until(runner->flush.limit, runner->flush.now);
}

static inline bool reel_flush_fits(const reel_runner *runner, float time)
{
    return !runner->flush.has_progressed || time < reel_flush_time_left(runner);
}

/* Any thread. */
static inline float reel_batch_time_left(const reel_runner *runner, reel_nanoseconds now)
{
    return reel_time_until((reel_nanoseconds)ck_pr_load_64(&runner->batch.deadline), now);
}

/* Where to report a failure of the flush: NULL if an earlier one is there. */
static inline reel_error *reel_flush_failure(const reel_runner *runner)
{
    reel_error *failure = &runner->threads[0].failure;
    return failure->status == REEL_OK ? failure : NULL;
}

/* Records a span of the flushing thread that ends at its last reading of the clock. */
static inline void reel_flush_trace(reel_runner *runner, reel_trace_kind kind, uint32_t node,
                                    reel_nanoseconds length)
{
    if (runner->trace.events)
        reel_trace_add(&runner->trace,
                       (reel_trace_event){runner->flush.now - length, runner->flush.now, node, 0,
                                          (uint16_t)kind});
}

#endif
