/* The loads that the budget is tried on. Each can be made as large as needed. */
#ifndef TESTS_BENCH_LOADS_H
#define TESTS_BENCH_LOADS_H

#include <reel/runner.h>

typedef struct bench_load {
    const char *name;
    size_t fewest; /* instances, or passes */
    void *(*create)(size_t count, uint32_t threads, reel_runner **runner);
    /* Queues one update of each instance, or the passes. */
    void (*queue)(void *load);
    /* Checks the results of the work that was queued, and makes ready for more. */
    void (*settle)(void *load);
    void (*destroy)(void *load);
    bool repeats; /* `queue` may be called in every frame, whatever still waits */
} bench_load;

extern const bench_load bench_crowd_load, bench_start_load, bench_stop_load, bench_island_load,
    bench_world_load;

#endif
