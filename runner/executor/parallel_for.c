/* Running a parallel-for, on the flushing thread alone or with the workers. */
#include "lib/support/float_mode.h"
#include "runner/executor/executor.h"

#include <pthread.h>

bool reel_is_worth_sharing(const reel_executor *executor, float time)
{
    /* Workers linger after a loop, so asking them again is cheap. */
    const float threshold =
        (float)executor->wake_threshold / (executor->flush.has_woken ? 10.0F : 1.0F);
    return executor->workers && time >= threshold;
}

void reel_parallel_for_open(reel_executor *executor, const reel_parallel_for *loop)
{
    reel_flush *flush = &executor->flush;
    executor->loop = *loop;
    /* A lone item gains nothing from another thread, unless this one has other things to do. */
    executor->loop.is_shared &= loop->count > 1 || flush->is_first_half;
    const bool runs_freely =
        loop->ignores_budget || (executor->loop.is_shared && flush->is_first_half);
    executor->loop.ignores_budget |= flush->limit == REEL_NO_BUDGET;
    executor->loop.deadline = (uint64_t)(runs_freely ? REEL_NO_BUDGET : flush->limit);
    executor->loop.began = flush->now;
    if (!loop->is_unlocked)
        (void)reel_manager_lock(executor->linker->manager);
    if (!executor->loop.is_shared)
        return;
    flush->has_woken = true;
    flush->report.threads = executor->thread_count;
    reel_workers_open(executor->workers, loop->count);
}

static uint64_t this_thread(void)
{
    return (uint64_t)(uintptr_t)pthread_self();
}

bool reel_parallel_for_run_item(void *context, uint32_t thread, uint32_t item)
{
    reel_executor *executor = context;
    reel_thread *self = &executor->threads[thread];
    const reel_float_mode mode = reel_float_mode_enter();
    ck_pr_store_64(&self->identity, this_thread());
    self->now = reel_read_clock(executor);
    const bool goes_on = executor->loop.run(executor->loop.context, thread, item);
    ck_pr_store_64(&self->identity, 0);
    reel_float_mode_leave(mode);
    return goes_on;
}

bool reel_parallel_for_is_on_this_thread(const reel_executor *executor)
{
    for (uint32_t thread = 0; thread < executor->thread_count; thread++)
        if (ck_pr_load_64(&executor->threads[thread].identity) == this_thread())
            return true;
    return false;
}

static uint32_t finish_alone(reel_executor *executor)
{
    uint32_t ran = 0;
    executor->threads[0].now = executor->flush.now;
    while (ran < executor->loop.count && executor->loop.run(executor->loop.context, 0, ran++))
        continue;
    executor->flush.now = executor->threads[0].now;
    return ran;
}

static uint32_t finish_shared(reel_executor *executor)
{
    const uint32_t ran = reel_workers_finish(executor->workers);
    for (uint32_t thread = 1; thread < executor->thread_count; thread++) {
        reel_error *failure = &executor->threads[thread].failure;
        if (failure->status != REEL_OK)
            reel_error_set(reel_flush_failure(executor), failure->status, "%s", failure->message);
        failure->status = REEL_OK;
    }
    reel_flush_lap(executor);
    return ran;
}

void reel_parallel_for_finish(reel_executor *executor)
{
    reel_parallel_for *loop = &executor->loop;
    const uint32_t ran = loop->is_shared ? finish_shared(executor) : finish_alone(executor);
    if (loop->phase != 0)
        reel_flush_trace(executor, REEL_TRACE_PHASE, loop->phase,
                         executor->flush.now - loop->began);
    if (!loop->is_unlocked) {
        reel_manager *manager = executor->linker->manager;
        const reel_status status = reel_manager_unlock(manager);
        if (status != REEL_OK)
            reel_error_set(reel_flush_failure(executor), status, "%s",
                           reel_manager_message(manager));
        /* Observers have just heard of the writes, and their time is not the next work's. */
        if (manager->is_watched)
            reel_flush_lap(executor);
    }
    void (*close)(void *, uint32_t) = loop->close;
    loop->close = NULL;
    close(loop->context, ran);
}

void reel_check_steps_access(reel_executor *executor, const reel_step *steps, size_t count)
{
    for (const reel_step *step = steps; step != steps + count; step++)
        if (step->query && step->query->denied && reel_query_check_access(step->query) != REEL_OK)
            reel_error_set(reel_flush_failure(executor), REEL_ERROR_ACCESS, "system \"%s\": %s",
                           step->system->node.name,
                           reel_manager_message(executor->linker->manager));
}
