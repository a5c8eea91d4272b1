/* The host's time. It remembers its last advances, so that a rig which is late can go through the
 * very steps that a punctual one took. A rig that is later still takes the older ones as one. */
#ifndef REEL_SCENE_CLOCK_H
#define REEL_SCENE_CLOCK_H

#include <reel/time.h>

enum {
    REEL_REMEMBERED_STEPS = 2048
};

typedef struct reel_host_clock {
    reel_ticks now;    /* the sum of the host's steps */
    uint64_t advances; /* how many there have been */
    uint32_t flushes;  /* likewise, whatever they reached; it wraps */
    reel_ticks times[REEL_REMEMBERED_STEPS];
} reel_host_clock;

static inline void reel_host_clock_advance(reel_host_clock *clock, reel_ticks step)
{
    clock->now += step;
    clock->times[++clock->advances % REEL_REMEMBERED_STEPS] = clock->now;
}

/* The time before the last `back` advances. */
static inline reel_ticks reel_host_clock_before(const reel_host_clock *clock, uint32_t back)
{
    return clock->times[(clock->advances - back) % REEL_REMEMBERED_STEPS];
}

/* Of the last `count` advances, how many came after the first that reached `time`. The last did. */
static inline uint32_t reel_host_clock_find(const reel_host_clock *clock, uint32_t count,
                                            reel_ticks time)
{
    uint32_t back = 0;
    for (uint32_t past = count < REEL_REMEMBERED_STEPS ? count : REEL_REMEMBERED_STEPS;
         past - back > 1;) {
        const uint32_t middle = back + (past - back) / 2;
        *(reel_host_clock_before(clock, middle) >= time ? &back : &past) = middle;
    }
    return back;
}

/* Changes with each advance and each flush. Calls that are made in one epoch take effect together.
 */
static inline uint32_t reel_host_clock_epoch(const reel_host_clock *clock)
{
    return (uint32_t)clock->advances + clock->flushes;
}

#endif
