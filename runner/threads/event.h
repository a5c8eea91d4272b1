/* An event count: threads sleep until a counter moves. Concurrency Kit leaves the sleeping to us.
 */
#ifndef REEL_RUNNER_EVENT_H
#define REEL_RUNNER_EVENT_H

#include "lib/support/atomic.h"

#include <ck_ec.h>
#include <pthread.h>
#include <reel/runner.h>

/* The counter has 31 bits, and wraps. */
#define REEL_EVENT_MASK 0x7fffffffU

typedef struct reel_event {
    struct ck_ec_ops operations; /* First, so that the operations can find the rest. */
    struct ck_ec32 count;
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} reel_event;

/* A waiter spins `spins` times before it sleeps. False if the system refuses. */
bool reel_event_init(reel_event *event, reel_sleep sleep, uint32_t spins);
void reel_event_release(reel_event *event);

/* Publishes this thread's work, and wakes every sleeper. */
void reel_event_add(reel_event *event, uint32_t amount);

/* Returns once the counter is no longer `seen`. */
void reel_event_wait(reel_event *event, uint32_t seen);

static inline uint32_t reel_event_value(const reel_event *event)
{
    const uint32_t value = ck_ec32_value(&event->count);
    reel_fence_acquire(&event->count);
    return value;
}

#endif
