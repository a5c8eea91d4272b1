/* A runner's life, and what it can be asked. */
#include "runner/api/runner.h"

#include <time.h>

static reel_nanoseconds read_system_clock(void *context)
{
    (void)context;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (reel_nanoseconds)time.tv_sec * 1000000000 + time.tv_nsec;
}

static reel_status read_desc(reel_runner_desc *own, const reel_runner_desc *given,
                             reel_error *error)
{
    REEL_TRY(reel_desc_read(own, given, "reel_runner_desc", error));
    if (own->threads > REEL_THREADS_MAX)
        return REEL_FAIL(error, REEL_ERROR_LIMIT, "runner: %u threads are more than the %d allowed",
                         own->threads, REEL_THREADS_MAX);
    if (own->wake_threshold < 0)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "runner: the wake threshold is negative");
    if (own->sleep != REEL_SLEEP_NATIVE && own->sleep != REEL_SLEEP_CONDITION)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "runner: %d is not a way to sleep",
                         (int)own->sleep);
    if (own->threads == 0) {
        const uint32_t processors = reel_processor_count();
        own->threads = processors < REEL_THREADS_MAX ? processors : REEL_THREADS_MAX;
    }
    if (!own->clock.now)
        own->clock.now = read_system_clock;
    return REEL_OK;
}

static reel_status build(reel_runner *runner, const reel_runner_desc *desc, reel_error *error)
{
    const size_t size = desc->threads * sizeof(reel_thread);
    runner->executor.threads =
        reel_allocate(&runner->executor.allocator, size, alignof(reel_thread));
    if (!runner->executor.threads || !reel_runner_init_units(runner, desc->unit_capacity) ||
        !reel_passes_init(&runner->passes, desc->pass_capacity))
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "runner: out of memory");
    memset(runner->executor.threads, 0, size);
    if (desc->threads == 1)
        return REEL_OK;
    return reel_workers_create(&runner->executor.allocator, desc, reel_parallel_for_run_item,
                               &runner->executor, &runner->executor.workers, error);
}

reel_status reel_runner_create(reel_linker *linker, const reel_runner_desc *desc, reel_runner **out,
                               reel_error *error)
{
    if (out)
        *out = NULL;
    if (!linker || !out)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "runner: the linker or the pointer to receive it is null");
    if (linker->runner)
        return REEL_FAIL(error, REEL_ERROR_DUPLICATE, "runner: the linker has one already");
    reel_runner_desc own = reel_runner_defaults();
    REEL_TRY(read_desc(&own, desc, error));
    reel_runner *runner = reel_allocate_zeroed(&linker->allocator, 1, sizeof *runner);
    if (!runner)
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "runner: out of memory");
    runner->reporter.name = "runner";
    runner->units.executor = runner->passes.executor = &runner->executor;
    runner->executor.linker = linker;
    runner->executor.allocator = linker->allocator;
    runner->executor.clock = own.clock;
    runner->executor.wake_threshold = own.wake_threshold;
    runner->executor.thread_count = own.threads;
    const reel_status status = build(runner, &own, error);
    if (status != REEL_OK) {
        reel_runner_destroy(runner);
        return status;
    }
    linker->runner = *out = runner;
    return REEL_OK;
}

void reel_runner_destroy(reel_runner *runner)
{
    if (!runner)
        return;
    const reel_allocator allocator = runner->executor.allocator;
    if (runner->executor.workers) {
        ck_pr_store_64(&runner->executor.loop.deadline,
                       (uint64_t)reel_read_clock(&runner->executor));
        reel_workers_cut(runner->executor.workers);
        reel_workers_destroy(&allocator, runner->executor.workers);
    }
    if (reel_runner_is_flushing(runner)) {
        (void)reel_manager_unlock(runner->executor.linker->manager);
        if (runner->executor.loop.close)
            (void)reel_manager_unlock(runner->executor.linker->manager);
    }
    reel_passes_release(&runner->passes);
    reel_runner_release_units(runner);
    reel_runner_release_trace(runner);
    runner->executor.linker->runner = NULL;
    runner->executor.linker->is_running = false;
    reel_release(&allocator, runner->executor.threads,
                 runner->executor.thread_count * sizeof(reel_thread));
    reel_release(&allocator, runner, sizeof *runner);
}

reel_linker *reel_runner_linker(const reel_runner *runner)
{
    return runner ? runner->executor.linker : NULL;
}

const char *reel_runner_message(const reel_runner *runner)
{
    return runner ? runner->reporter.error.message : "the runner is null";
}

bool reel_runner_is_flushing(const reel_runner *runner)
{
    return runner && runner->executor.activity != REEL_BETWEEN_FLUSHES;
}

bool reel_runner_has_time(const reel_runner *runner)
{
    return reel_runner_is_flushing(runner) &&
           (runner->executor.flush.deadline == REEL_NO_BUDGET ||
            reel_read_clock(&runner->executor) < runner->executor.flush.deadline);
}

const reel_flush_report *reel_runner_report(const reel_runner *runner)
{
    return runner ? &runner->report : NULL;
}
