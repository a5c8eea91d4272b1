/* Timing, and the checks that come before it. */
#include "tests/bench/bench.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    FEWEST_ROUNDS = 5,
    MOST_ROUNDS = 501,
    NANOSECONDS_A_ROW = 1000000000,
    CACHE_LINE = 64
};

int64_t bench_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static int compare_doubles(const void *a, const void *b)
{
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}

double bench_quantile(double *values, size_t count, double fraction)
{
    BENCH_CHECK(count > 0, "nothing was measured");
    qsort(values, count, sizeof *values, compare_doubles);
    const size_t rank = (size_t)(fraction * (double)count);
    return values[rank < count ? rank : count - 1];
}

static double time_once(const bench_system *system)
{
    if (system->before)
        system->before(system->context);
    const int64_t start = bench_now();
    system->run(system->context);
    const int64_t end = bench_now();
    if (system->after)
        system->after(system->context);
    return (double)(end - start);
}

void bench_measure(const bench_system *systems, size_t count, double *medians)
{
    double *times = bench_allocate(count * MOST_ROUNDS, sizeof *times);
    for (size_t s = 0; s < count; s++)
        time_once(&systems[s]);

    const int64_t deadline = bench_now() + NANOSECONDS_A_ROW;
    size_t rounds = 0;
    for (; rounds < MOST_ROUNDS && (rounds < FEWEST_ROUNDS || bench_now() < deadline); rounds++) {
        for (size_t s = 0; s < count; s++)
            times[s * MOST_ROUNDS + rounds] = time_once(&systems[s]);
    }
    for (size_t s = 0; s < count; s++)
        medians[s] = bench_quantile(times + s * MOST_ROUNDS, rounds, 0.5);
    free(times);
}

void bench_compare(const char *row, const char *unit, double items, const bench_system *systems,
                   size_t count)
{
    double *medians = bench_allocate(count, sizeof *medians);
    bench_measure(systems, count, medians);
    for (size_t s = 0; s < count; s++)
        bench_record(row, systems[s].name, unit, medians[s] / items);
    free(medians);
}

void bench_compare_ratio(const char *row, const bench_system pair[2])
{
    double medians[2];
    bench_measure(pair, 2, medians);
    bench_record(row, "reel", "ratio", medians[0] / medians[1]);
}

void *bench_allocate(size_t count, size_t size)
{
    const size_t bytes = (count * size / CACHE_LINE + 1) * CACHE_LINE;
    void *memory = aligned_alloc(CACHE_LINE, bytes);
    BENCH_CHECK(memory, "out of memory");
    return memset(memory, 0, bytes);
}

void bench_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void bench_check_status(reel_status status, const char *call, const char *file, int line)
{
    if (status != REEL_OK)
        bench_fail(file, line, "%s: %s", call, reel_status_name(status));
}
