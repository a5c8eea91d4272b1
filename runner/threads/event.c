/* The two ways for an event count to sleep: a futex, and a condition variable.
 * Concurrency Kit passes timeouts that only its single-producer mode needs, to cover a race.
 * That mode is not used here, so a sleeper ignores them and costs nothing until it is woken. */
#include "runner/threads/event.h"

#include <limits.h>
#include <time.h>

#ifdef __linux__
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

static void futex_wait(const struct ck_ec_wait_state *state, const uint32_t *word,
                       uint32_t expected, const struct timespec *timeout)
{
    (void)state;
    (void)timeout;
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, NULL, NULL, 0);
}

static void futex_wake(const struct ck_ec_ops *operations, const uint32_t *word)
{
    (void)operations;
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
#endif

static void condition_wait(const struct ck_ec_wait_state *state, const uint32_t *word,
                           uint32_t expected, const struct timespec *timeout)
{
    reel_event *event = (reel_event *)state->ops;
    (void)timeout;
    pthread_mutex_lock(&event->mutex);
    if (ck_pr_load_32(word) == expected)
        pthread_cond_wait(&event->condition, &event->mutex);
    pthread_mutex_unlock(&event->mutex);
}

static void condition_wake(const struct ck_ec_ops *operations, const uint32_t *word)
{
    reel_event *event = (reel_event *)operations;
    (void)word;
    /* Taking the mutex waits out a sleeper that has read the word but is not yet asleep. */
    pthread_mutex_lock(&event->mutex);
    pthread_mutex_unlock(&event->mutex);
    pthread_cond_broadcast(&event->condition);
}

static int read_time(const struct ck_ec_ops *operations, struct timespec *out)
{
    (void)operations;
    return clock_gettime(CLOCK_MONOTONIC, out);
}

bool reel_event_init(reel_event *event, reel_sleep sleep, uint32_t spins)
{
    event->operations = (struct ck_ec_ops){.gettime = read_time,
                                           .wait32 = condition_wait,
                                           .wake32 = condition_wake,
                                           .busy_loop_iter = spins};
#ifdef __linux__
    if (sleep == REEL_SLEEP_NATIVE) {
        event->operations.wait32 = futex_wait;
        event->operations.wake32 = futex_wake;
    }
#else
    (void)sleep;
#endif
    ck_ec32_init(&event->count, 0);
    if (pthread_mutex_init(&event->mutex, NULL) != 0)
        return false;
    if (pthread_cond_init(&event->condition, NULL) == 0)
        return true;
    pthread_mutex_destroy(&event->mutex);
    return false;
}

void reel_event_release(reel_event *event)
{
    pthread_cond_destroy(&event->condition);
    pthread_mutex_destroy(&event->mutex);
}

void reel_event_add(reel_event *event, uint32_t amount)
{
    const struct ck_ec_mode mode = {.ops = &event->operations, .single_producer = false};
    reel_fence_release(&event->count);
    ck_ec32_add(&event->count, &mode, amount);
}

void reel_event_wait(reel_event *event, uint32_t seen)
{
    const struct ck_ec_mode mode = {.ops = &event->operations, .single_producer = false};
    ck_ec32_wait(&event->count, &mode, seen, NULL);
}
