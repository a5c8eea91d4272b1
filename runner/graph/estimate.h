/* Predicting how long work will take from how long it took. */
#ifndef REEL_RUNNER_ESTIMATE_H
#define REEL_RUNNER_ESTIMATE_H

#include <reel/runner.h>

/* Nanoseconds for each unit of some work. Zero until it has been measured. */
typedef float reel_estimate;

/* Running late is worse than stopping early, so an estimate rises at once and falls by steps. The
 * rise is capped because one slow sample is more often a thread that lost its processor. */
static inline void reel_estimate_learn(reel_estimate *estimate, reel_nanoseconds spent, float work)
{
    const float sample = (spent > 0 ? (float)spent : 1) / work;
    const float cap = *estimate * 8;
    if (*estimate == 0)
        *estimate = sample;
    else if (sample > *estimate)
        *estimate = sample < cap ? sample : cap;
    else
        *estimate = __builtin_sqrtf(*estimate * sample);
}

static inline float reel_estimate_or(reel_estimate estimate, float guess)
{
    return estimate > 0 ? estimate : guess;
}

static inline float reel_min_float(float a, float b)
{
    return a < b ? a : b;
}

static inline size_t reel_min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* How much work fits in some time: at least one unit, and only one while the cost is unknown. */
static inline uint32_t reel_estimate_quota(reel_estimate estimate, float time, uint32_t most)
{
    if (estimate == 0 || time <= estimate)
        return 1;
    return (uint32_t)reel_min_float(time / estimate, (float)most);
}

#endif
