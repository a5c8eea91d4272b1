/* Running a batch, on the flushing thread alone or with the workers. */
#include "lib/support/float_mode.h"
#include "runner/flush/runner.h"

#include <pthread.h>

bool reel_batch_is_worth_sharing(const reel_runner *runner, float time)
{
    /* Workers linger after a batch, so asking them again is cheap. */
    const float threshold =
        (float)runner->wake_threshold / (runner->flush.has_woken ? 10.0F : 1.0F);
    return runner->workers && time >= threshold;
}

void reel_batch_open(reel_runner *runner, const reel_batch *batch)
{
    reel_flush *flush = &runner->flush;
    runner->batch = *batch;
    /* A lone piece gains nothing from another thread, unless this one has other things to do. */
    runner->batch.is_shared &= batch->count > 1 || flush->is_detaching;
    const bool runs_freely = batch->is_uncut || (runner->batch.is_shared && flush->is_detaching);
    runner->batch.is_uncut |= flush->limit == REEL_NO_BUDGET;
    runner->batch.deadline = (uint64_t)(runs_freely ? REEL_NO_BUDGET : flush->limit);
    runner->batch.began = flush->now;
    if (!batch->is_unlocked)
        (void)reel_manager_lock(runner->linker->manager);
    if (!runner->batch.is_shared)
        return;
    flush->has_woken = true;
    flush->report.threads = runner->thread_count;
    reel_workers_open(runner->workers, batch->count);
}

static uint64_t this_thread(void)
{
    return (uint64_t)(uintptr_t)pthread_self();
}

bool reel_batch_run_piece(reel_runner *runner, uint32_t thread, uint32_t piece)
{
    reel_thread *self = &runner->threads[thread];
    const reel_float_mode mode = reel_float_mode_enter();
    ck_pr_store_64(&self->identity, this_thread());
    self->now = reel_runner_read_clock(runner);
    const bool goes_on = runner->batch.run(runner, thread, piece);
    ck_pr_store_64(&self->identity, 0);
    reel_float_mode_leave(mode);
    return goes_on;
}

bool reel_batch_is_on_this_thread(const reel_runner *runner)
{
    for (uint32_t thread = 0; thread < runner->thread_count; thread++)
        if (ck_pr_load_64(&runner->threads[thread].identity) == this_thread())
            return true;
    return false;
}

static uint32_t finish_alone(reel_runner *runner)
{
    uint32_t ran = 0;
    runner->threads[0].now = runner->flush.now;
    while (ran < runner->batch.count && runner->batch.run(runner, 0, ran++))
        continue;
    runner->flush.now = runner->threads[0].now;
    return ran;
}

static uint32_t finish_shared(reel_runner *runner)
{
    const uint32_t ran = reel_workers_finish(runner->workers);
    for (uint32_t thread = 1; thread < runner->thread_count; thread++) {
        reel_error *failure = &runner->threads[thread].failure;
        if (failure->status != REEL_OK)
            reel_error_set(reel_flush_failure(runner), failure->status, "%s", failure->message);
        failure->status = REEL_OK;
    }
    reel_flush_lap(runner);
    return ran;
}

void reel_batch_finish(reel_runner *runner)
{
    reel_batch *batch = &runner->batch;
    const uint32_t ran = batch->is_shared ? finish_shared(runner) : finish_alone(runner);
    if (batch->phase != 0)
        reel_flush_trace(runner, REEL_TRACE_PHASE, batch->phase, runner->flush.now - batch->began);
    if (!batch->is_unlocked) {
        reel_manager *manager = runner->linker->manager;
        const reel_status status = reel_manager_unlock(manager);
        if (status != REEL_OK)
            reel_error_set(reel_flush_failure(runner), status, "%s", reel_manager_message(manager));
        /* Observers have just heard of the writes, and their time is not the next work's. */
        if (manager->is_watched)
            reel_flush_lap(runner);
    }
    void (*close)(reel_runner *, uint32_t) = batch->close;
    batch->close = NULL;
    close(runner, ran);
}

void reel_batch_check_access(reel_runner *runner, const reel_step *steps, size_t count)
{
    for (const reel_step *step = steps; step != steps + count; step++)
        if (step->query && step->query->denied && reel_query_check_access(step->query) != REEL_OK)
            reel_error_set(reel_flush_failure(runner), REEL_ERROR_ACCESS, "system \"%s\": %s",
                           step->system->node.name, reel_manager_message(runner->linker->manager));
}
