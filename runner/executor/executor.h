/* What passes and units share during a flush: the clock, the budget, the threads and the trace. */
#ifndef REEL_RUNNER_EXECUTOR_H
#define REEL_RUNNER_EXECUTOR_H

#include "runner/graph/call.h"
#include "runner/threads/workers.h"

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
    bool is_first_half;  /* In reel_runner_flush_begin(). */
    bool has_woken;
    reel_flush_report report;
} reel_flush;

/* Numbered items of work that run with nothing in between, on any thread if it is shared. */
typedef struct reel_parallel_for {
    reel_item_function *run;
    void (*close)(void *context, uint32_t ran); /* NULL unless a loop is open. */
    void *context;                              /* For both. */
    uint32_t count;
    uint32_t phase; /* Its id. */
    bool is_shared;
    bool is_unlocked;
    bool ignores_budget;
    reel_nanoseconds began;
    uint64_t deadline; /* Atomic, since reel_runner_flush_end() sets it under the workers. */
} reel_parallel_for;

typedef enum reel_trace_kind {
    REEL_TRACE_FLUSH,
    REEL_TRACE_DEADLINE,
    REEL_TRACE_PREPARE,
    REEL_TRACE_COMMIT,
    REEL_TRACE_COMMANDS,
    REEL_TRACE_PHASE,
    REEL_TRACE_SYSTEM
} reel_trace_kind;

typedef struct reel_trace_event {
    reel_nanoseconds begin, end;
    uint32_t node; /* The id of a phase or a system. */
    uint16_t thread;
    uint16_t kind;
} reel_trace_event;

typedef struct reel_trace {
    reel_trace_event *events; /* NULL unless it is recording. */
    size_t capacity;
    uint64_t count; /* Atomic. It goes on past the capacity. */
    reel_nanoseconds origin;
} reel_trace;

typedef struct reel_thread {
    alignas(REEL_CACHE_LINE) reel_nanoseconds now; /* As it last read it. */
    uint64_t identity; /* Atomic: the system's name for it, while it runs a shared item. */
    reel_error failure;
} reel_thread;

typedef struct reel_executor {
    reel_linker *linker;
    reel_allocator allocator;
    reel_clock clock;
    reel_nanoseconds wake_threshold;
    reel_workers *workers; /* NULL with one thread. */
    reel_thread *threads;  /* The first one's failure is the flush's. */
    uint32_t thread_count;
    reel_activity activity;
    reel_parallel_for loop;
    reel_trace trace;
    reel_flush flush;
} reel_executor;

/* Whether work of this length should go to the workers. */
bool reel_is_worth_sharing(const reel_executor *executor, float time);

/* Locks the structure and, if the loop is shared, sets the workers going. */
void reel_parallel_for_open(reel_executor *executor, const reel_parallel_for *loop);

/* Joins in, waits, unlocks, and calls the loop's `close`. */
void reel_parallel_for_finish(reel_executor *executor);

/* Runs an item of a shared loop, for the workers. `context` is the executor. */
bool reel_parallel_for_run_item(void *context, uint32_t thread, uint32_t item);
bool reel_parallel_for_is_on_this_thread(const reel_executor *executor);

/* Reports the writes that these steps were refused. */
void reel_check_steps_access(reel_executor *executor, const reel_step *steps, size_t count);

static inline reel_nanoseconds reel_read_clock(const reel_executor *executor)
{
    return executor->clock.now(executor->clock.context);
}

/* Reads the clock on the flushing thread, and returns the time since the last reading. */
static inline reel_nanoseconds reel_flush_lap(reel_executor *executor)
{
    const reel_nanoseconds before = executor->flush.now;
    executor->flush.now = reel_read_clock(executor);
    return executor->flush.now - before;
}

static inline float reel_time_until(reel_nanoseconds deadline, reel_nanoseconds now)
{
    return deadline == REEL_NO_BUDGET ? __builtin_inff() : (float)(deadline - now);
}

static inline float reel_flush_time_left(const reel_executor *executor)
{
    return reel_time_until(executor->flush.limit, executor->flush.now);
}

static inline bool reel_flush_fits(const reel_executor *executor, float time)
{
    return !executor->flush.has_progressed || time < reel_flush_time_left(executor);
}

/* Any thread. */
static inline float reel_parallel_for_time_left(const reel_executor *executor, reel_nanoseconds now)
{
    return reel_time_until((reel_nanoseconds)ck_pr_load_64(&executor->loop.deadline), now);
}

/* Where to report a failure of the flush: NULL if an earlier one is there. */
static inline reel_error *reel_flush_failure(const reel_executor *executor)
{
    return reel_first_failure(&executor->threads[0].failure);
}

/* Adds to the trace, if there is one. Any thread. */
static inline void reel_trace_add(reel_executor *executor, reel_trace_event event)
{
    reel_trace *trace = &executor->trace;
    const uint64_t at = trace->events ? ck_pr_faa_64(&trace->count, 1) : UINT64_MAX;
    if (at < trace->capacity)
        trace->events[at] = event;
}

/* Records a span of the flushing thread that ends at its last reading of the clock. */
static inline void reel_flush_trace(reel_executor *executor, reel_trace_kind kind, uint32_t node,
                                    reel_nanoseconds length)
{
    const reel_nanoseconds now = executor->flush.now;
    reel_trace_add(executor, (reel_trace_event){now - length, now, node, 0, (uint16_t)kind});
}

#endif
