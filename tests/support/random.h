/* Seeded random numbers that are the same everywhere (SplitMix64). */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* Any state is a good seed: test_random random = {7}; */
typedef struct test_random {
    uint64_t state;
} test_random;

static inline uint64_t test_random_next(test_random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* From zero up to but not including `bound`. */
static inline uint32_t test_random_below(test_random *random, uint32_t bound)
{
    return (uint32_t)(((test_random_next(random) >> 32) * bound) >> 32);
}

static inline float test_random_float(test_random *random, float low, float high)
{
    return low + (high - low) * ((float)(test_random_next(random) >> 40) * 0x1p-24F);
}

static inline bool test_random_chance(test_random *random, uint32_t percent)
{
    return test_random_below(random, 100) < percent;
}

#endif
