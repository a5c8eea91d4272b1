/** @file
 * The runner: it owns the queued work and the workers, and flushes that work within a budget.
 *
 * A runner belongs to one thread at a time, the flushing thread. Work is either a pass, which runs
 * systems over a whole world, or an update of a work unit (see unit.h).
 */
#ifndef REEL_RUNNER_H
#define REEL_RUNNER_H

#include <reel/base.h>
#include <reel/linker.h>

#include <string.h>

REEL_BEGIN_DECLS

typedef struct reel_runner reel_runner;

/** Time on the runner's clock. */
typedef int64_t reel_nanoseconds;

/** A budget that lets a flush finish everything. */
#define REEL_NO_BUDGET INT64_MAX

/** The most threads that a runner can have. */
#define REEL_THREADS_MAX 256

/** A monotonic clock. A zeroed struct selects the system's. Called from any thread. */
typedef struct reel_clock {
    reel_nanoseconds (*now)(void *context);
    void *context;
} reel_clock;

/** The host's job system. With one, the runner starts no thread. Set `threads` beside it: with the
 * default of one, the flushing thread does all the work and no job is submitted. */
typedef struct reel_jobs {
    /** Has `job(argument)` called once, on any thread. A flush never waits for a job to start, and
     * a late one returns at once, but reel_runner_destroy waits until each has been called.
     * Fewer than reel_runner_desc::threads are ever outstanding. */
    void (*submit)(void *context, void (*job)(void *argument), void *argument);
    void *context;
} reel_jobs;

/** How idle workers sleep. */
typedef enum reel_sleep {
    REEL_SLEEP_NATIVE,   /**< On a futex under Linux, and on a condition variable elsewhere. */
    REEL_SLEEP_CONDITION /**< On a condition variable. */
} reel_sleep;

/** A runner. */
typedef struct reel_runner_desc {
    size_t size;
    reel_clock clock;
    reel_jobs jobs;
    /** A flush with less work than this wakes nobody. Default: 50 µs. */
    reel_nanoseconds wake_threshold;
    /** The flushing thread included. Default: 1. Zero is reel_processor_count(). */
    uint32_t threads;
    uint32_t pass_capacity; /**< How many passes may be queued. Default: 16. */
    uint32_t unit_capacity; /**< How many units to make room for at once. It grows as needed. */
    reel_sleep sleep;
} reel_runner_desc;

/** What a flush did. */
typedef struct reel_flush_report {
    uint64_t flush;         /**< How many flushes there have been, this one included. */
    reel_nanoseconds time;  /**< Spent inside the flush's calls. */
    size_t finished;        /**< Units that were committed. */
    size_t waiting;         /**< Units that are still queued or under way. */
    size_t passes_finished; /**< Passes that came to their end. */
    size_t passes_waiting;  /**< Passes that are still queued or under way. */
    uint32_t longest_wait;  /**< The most flushes that a finished unit had sat through before. */
    uint32_t threads;       /**< How many threads were asked to work, the flushing one included. */
} reel_flush_report;

/** The defaults for a runner. Any thread. */
static inline reel_runner_desc reel_runner_defaults(void)
{
    reel_runner_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.wake_threshold = 50000;
    desc.threads = 1;
    desc.pass_capacity = 16;
    return desc;
}
REEL_API reel_status reel_runner_desc_init(reel_runner_desc *desc, size_t size);

/** How many threads can usefully work at once: the processors that this thread may run on, or a
 * container's CPU quota, rounded up, if that is less. Any thread. */
REEL_API uint32_t reel_processor_count(void);

/** Makes the linker's one runner. REEL_ERROR_SYSTEM if a thread cannot start. After a fork between
 * flushes, the child's copy still works, on the flushing thread alone. */
REEL_API reel_status reel_runner_create(reel_linker *linker, const reel_runner_desc *desc,
                                        reel_runner **out, reel_error *error);

/** Stops the workers and drops the queued work. Not from a hook or a system. Ignores NULL. */
REEL_API void reel_runner_destroy(reel_runner *runner);

/** The linker that it runs. */
REEL_API reel_linker *reel_runner_linker(const reel_runner *runner);

/** Explains the runner's last failure. */
REEL_API const char *reel_runner_message(const reel_runner *runner);

/** Queues one run of the pass systems, with a time step in seconds. `name` picks a pipeline, phase,
 * group or system; NULL is the whole pass. Passes run in order and never coalesce, so this gives
 * REEL_ERROR_FULL when too many wait. */
REEL_API reel_status reel_runner_queue_pass(reel_runner *runner, const char *name, double step);

/** Runs queued work until it is done or the budget is spent; the next flush goes on from there.
 * Even a budget of zero makes progress. A failure of one piece of work is returned after the rest
 * has had its turn. From a hook or a system it gives REEL_ERROR_PHASE. */
REEL_API reel_status reel_runner_flush(reel_runner *runner, reel_nanoseconds budget);

/** The first half of a flush: it sets the workers going and returns. Until reel_runner_flush_end
 * the host leaves the manager and all that systems use alone, but it may queue work. The budget
 * bounds the time spent inside the two calls. If this fails, no flush is open. */
REEL_API reel_status reel_runner_flush_begin(reel_runner *runner, reel_nanoseconds budget);

/** Joins in and finishes the flush. Afterwards no worker touches anything. */
REEL_API reel_status reel_runner_flush_end(reel_runner *runner);

/** Whether a flush is open: between its two halves, or as seen from a hook. */
REEL_API bool reel_runner_is_flushing(const reel_runner *runner);

/** From a hook, whether the open flush has any of its budget left. It reads the clock. */
REEL_API bool reel_runner_has_time(const reel_runner *runner);

/** The last flush's report, which the runner owns and the next flush overwrites. */
REEL_API const reel_flush_report *reel_runner_report(const reel_runner *runner);

/** Starts recording flushes, with room for `capacity` events; later ones are counted only. */
REEL_API reel_status reel_runner_trace_begin(reel_runner *runner, size_t capacity);

/** Stops recording, and writes a Chrome trace of the phases, systems, workers and deadlines. */
REEL_API reel_status reel_runner_trace_end(reel_runner *runner, reel_writer writer);

REEL_END_DECLS

#endif
