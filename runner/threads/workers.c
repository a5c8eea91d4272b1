/* Handing items to our own threads, or to the host's jobs. */
#include "runner/threads/workers.h"

#include "lib/support/error.h"
#include "lib/support/memory.h"
#include "platform/process.h"
#include "runner/threads/event.h"

#include <sched.h>
#include <stdalign.h>
#include <time.h>

enum {
    OFFER_END_SHIFT = 16,
    /* An item is short, so the flushing thread spins for about as long as one before it sleeps. */
    FINISH_SPINS = 2000,
    /* The next loop of a flush comes within microseconds, and a wake-up takes tens of them. */
    WORKER_YIELDS = 200
};

typedef struct worker {
    reel_workers *pool;
    pthread_t thread;
    uint32_t number;
    uint32_t submitted; /* Atomic: the host has this worker's job and has not finished it. */
} worker;

struct reel_workers {
    alignas(REEL_CACHE_LINE) uint32_t offer;      /* Atomic. */
    alignas(REEL_CACHE_LINE) reel_event finished; /* Counts items. */
    alignas(REEL_CACHE_LINE) reel_event opened;   /* Counts loops. */
    uint32_t stopping;                            /* Atomic. */
    uint32_t finished_before;
    uint32_t threads;
    uint32_t started;
    int64_t process; /* The one that has the threads. */
    reel_jobs jobs;
    reel_item_function *run;
    void *context;
    worker workers[];
};

/* The offer is one word, with the next item below and the number of items above, so a claim that
 * succeeds is valid whichever loop it lands in. */
static uint32_t offer_next(uint32_t offer)
{
    return offer & REEL_MAX_ITEMS;
}

static uint32_t offer_end(uint32_t offer)
{
    return offer >> OFFER_END_SHIFT;
}

static bool claim(reel_workers *pool, uint32_t *item)
{
    uint32_t offer = ck_pr_load_32(&pool->offer);
    while (offer_next(offer) < offer_end(offer)) {
        if (ck_pr_cas_32_value(&pool->offer, offer, offer + 1, &offer)) {
            reel_fence_acquire(&pool->offer);
            *item = offer_next(offer);
            return true;
        }
    }
    return false;
}

void reel_workers_cut(reel_workers *pool)
{
    uint32_t offer = ck_pr_load_32(&pool->offer);
    uint32_t ended;
    do
        ended = offer_next(offer) << OFFER_END_SHIFT | offer_next(offer);
    while (!ck_pr_cas_32_value(&pool->offer, offer, ended, &offer));
}

/* The loop stays open until this thread has reported its items, so a cut cannot hit the next. */
static void work(reel_workers *pool, uint32_t thread)
{
    uint32_t done = 0;
    for (uint32_t item = 0; claim(pool, &item); done++)
        if (!pool->run(pool->context, thread, item))
            reel_workers_cut(pool);
    if (done > 0)
        reel_event_add(&pool->finished, done);
}

static void *run_thread(void *argument)
{
    const worker *self = argument;
    reel_workers *pool = self->pool;
    for (;;) {
        const uint32_t loop = reel_event_value(&pool->opened);
        if (ck_pr_load_32(&pool->stopping))
            return NULL;
        work(pool, self->number);
        /* Yielding, not spinning: there may be more workers than processors. */
        for (int i = 0; i < WORKER_YIELDS && reel_event_value(&pool->opened) == loop; i++)
            sched_yield();
        reel_event_wait(&pool->opened, loop);
    }
}

static void run_job(void *argument)
{
    worker *self = argument;
    work(self->pool, self->number);
    reel_store_release(&self->submitted, false);
}

static void submit_jobs(reel_workers *pool, uint32_t wanted)
{
    for (uint32_t i = 1; i < pool->threads && i <= wanted; i++) {
        worker *next = &pool->workers[i];
        if (reel_load_acquire(&next->submitted))
            continue;
        ck_pr_store_32(&next->submitted, true);
        pool->jobs.submit(pool->jobs.context, run_job, next);
    }
}

/* The child of a fork has no workers, and their locks may be held for good. It works alone. */
static bool is_forked(const reel_workers *pool)
{
    return reel_os_process_id() != pool->process;
}

void reel_workers_open(reel_workers *pool, uint32_t count)
{
    pool->finished_before = reel_event_value(&pool->finished);
    reel_store_release(&pool->offer, count << OFFER_END_SHIFT);
    if (is_forked(pool))
        return;
    if (pool->jobs.submit)
        submit_jobs(pool, count);
    else
        reel_event_add(&pool->opened, 1);
}

uint32_t reel_workers_finish(reel_workers *pool)
{
    work(pool, 0);
    const uint32_t claimed = offer_end(ck_pr_load_32(&pool->offer));
    for (;;) {
        const uint32_t finished = reel_event_value(&pool->finished);
        if (((finished - pool->finished_before) & REEL_EVENT_MASK) == claimed)
            return claimed;
        reel_event_wait(&pool->finished, finished);
    }
}

static int start_threads(reel_workers *pool)
{
    int failure = 0;
    while (failure == 0 && pool->started + 1 < pool->threads) {
        worker *next = &pool->workers[pool->started + 1];
        failure = reel_os_thread_start(&next->thread, run_thread, next);
        pool->started += failure == 0;
    }
    return failure;
}

uint32_t reel_processor_count(void)
{
    return reel_os_processor_count();
}

static size_t pool_size(uint32_t threads)
{
    return sizeof(reel_workers) + threads * sizeof(worker);
}

static bool init_events(reel_workers *pool, reel_sleep sleep)
{
    if (!reel_event_init(&pool->opened, sleep, 1))
        return false;
    if (reel_event_init(&pool->finished, sleep, FINISH_SPINS))
        return true;
    reel_event_release(&pool->opened);
    return false;
}

reel_status reel_workers_create(const reel_allocator *allocator, const reel_runner_desc *desc,
                                reel_item_function *run, void *context, reel_workers **out,
                                reel_error *error)
{
    reel_workers *pool = reel_allocate(allocator, pool_size(desc->threads), REEL_CACHE_LINE);
    if (!pool)
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "runner: no memory for its workers");
    *pool = (reel_workers){.threads = desc->threads,
                           .jobs = desc->jobs,
                           .run = run,
                           .context = context,
                           .process = reel_os_process_id()};
    for (uint32_t i = 0; i < desc->threads; i++)
        pool->workers[i] = (worker){.pool = pool, .number = i};
    if (!init_events(pool, desc->sleep)) {
        reel_release(allocator, pool, pool_size(desc->threads));
        return REEL_FAIL(error, REEL_ERROR_SYSTEM, "runner: cannot make a condition variable");
    }
    const int failure = pool->jobs.submit ? 0 : start_threads(pool);
    if (failure != 0) {
        reel_error_set(error, REEL_ERROR_SYSTEM, "runner: cannot start worker %u of %u (errno %d)",
                       pool->started + 1, pool->threads - 1, failure);
        reel_workers_destroy(allocator, pool);
        return REEL_ERROR_SYSTEM;
    }
    *out = pool;
    return REEL_OK;
}

static void stop(reel_workers *pool)
{
    ck_pr_store_32(&pool->stopping, true);
    reel_event_add(&pool->opened, 1);
    for (uint32_t i = 1; i <= pool->started; i++)
        pthread_join(pool->workers[i].thread, NULL);
    /* Polling, because a job that signalled its end would still be touching the pool. */
    for (uint32_t i = 1; i < pool->threads; i++)
        while (reel_load_acquire(&pool->workers[i].submitted))
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    reel_event_release(&pool->finished);
    reel_event_release(&pool->opened);
}

void reel_workers_destroy(const reel_allocator *allocator, reel_workers *pool)
{
    if (!pool)
        return;
    if (!is_forked(pool))
        stop(pool);
    reel_release(allocator, pool, pool_size(pool->threads));
}
