/* How well a budget holds under ten times the work that fits. Each load and budget gives:
 *
 *     budget-LOAD-MS       the 99th percentile of flush time over the budget plus 50 µs, beside
 *                          the same of a loop that only watches the clock
 *     budget-LOAD-MS-cpu   the same for the thread's processor time, which leaves out preemption
 *     budget-LOAD-MS-cost  the time that the work takes in such flushes, over its time in one
 *     budget-LOAD-MS-wait  the most frames that an update took, over the frames of one round */
#include "tests/bench/bench.h"
#include "tests/bench/loads.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    OVERLOAD = 10,
    SLACK = 50000,
    FLUSHES = 300,
    FEWEST_ROUNDS = 5,
    MOST_SAMPLES = 100000,
    NAME_SIZE = 48
};

typedef struct samples {
    double values[MOST_SAMPLES];
    size_t count;
} samples;

typedef struct trial {
    const bench_load *load;
    void *state;
    reel_runner *runner;
    reel_nanoseconds budget;
    uint32_t longest_wait;
    samples flushes, processor_times, spins, costs, rounds;
} trial;

static void add(samples *to, double value)
{
    BENCH_CHECK(to->count < MOST_SAMPLES, "the work does not come to an end");
    to->values[to->count++] = value;
}

static double quantile(samples *of, double fraction)
{
    return bench_quantile(of->values, of->count, fraction);
}

static double timed_flush(reel_runner *runner, reel_nanoseconds budget)
{
    const int64_t start = bench_now();
    BENCH_OK(reel_runner_flush(runner, budget));
    return (double)(bench_now() - start);
}

static double processor_time(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double budgeted_flush(trial *test)
{
    const double before = processor_time();
    const double time = timed_flush(test->runner, test->budget);
    add(&test->processor_times, processor_time() - before);
    add(&test->flushes, time);
    return time;
}

/* Flushes until nothing waits, and returns the time that took. */
static double drain(trial *test)
{
    const reel_flush_report *report = reel_runner_report(test->runner);
    double time = 0;
    do {
        time += budgeted_flush(test);
        if (report->longest_wait > test->longest_wait)
            test->longest_wait = report->longest_wait;
    } while (report->waiting + report->passes_waiting > 0);
    return time;
}

static double unbudgeted_round(const bench_load *load, void *state, reel_runner *runner)
{
    load->queue(state);
    const double time = timed_flush(runner, REEL_NO_BUDGET);
    load->settle(state);
    return time;
}

static void spin(trial *test)
{
    const int64_t start = bench_now();
    int64_t now = start;
    while (now - start < test->budget)
        now = bench_now();
    add(&test->spins, (double)(now - start));
}

/* Spinning lets the caches go cold, so an untimed round comes first, as before each timed frame. */
static void compare_rounds(trial *test)
{
    unbudgeted_round(test->load, test->state, test->runner);
    const size_t before = test->flushes.count;
    test->load->queue(test->state);
    const double time = drain(test);
    test->load->settle(test->state);
    add(&test->rounds, (double)(test->flushes.count - before));
    add(&test->costs, time / unbudgeted_round(test->load, test->state, test->runner));
    for (size_t flush = before; flush < test->flushes.count; flush++)
        spin(test);
}

/* Everything is queued again in every frame, for several rounds. */
static void overload(trial *test)
{
    const reel_flush_report *report = reel_runner_report(test->runner);
    for (int frame = 0; frame < 4 * (int)quantile(&test->rounds, 0.5); frame++) {
        test->load->queue(test->state);
        budgeted_flush(test);
        if (report->longest_wait > test->longest_wait)
            test->longest_wait = report->longest_wait;
    }
    drain(test);
    test->load->settle(test->state);
}

static void record(const char *row, const char *suffix, double value, double bound)
{
    char name[2 * NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", row, suffix);
    bench_record(name, "reel", "ratio", value);
    bench_goal_at_most(name, bound);
}

static void run_trial(const char *row, const bench_load *load, size_t count, uint32_t threads,
                      reel_nanoseconds budget)
{
    trial *test = bench_allocate(1, sizeof *test);
    test->load = load;
    test->budget = budget;
    test->state = load->create(count, threads, &test->runner);
    drain(test);
    test->longest_wait = 0;
    while (test->rounds.count < FEWEST_ROUNDS || test->spins.count < FLUSHES)
        compare_rounds(test);
    const double round = quantile(&test->rounds, 0.5);
    const uint32_t longest_in_rounds = test->longest_wait;
    if (load->repeats) {
        test->longest_wait = 0;
        overload(test);
    }

    record(row, "", quantile(&test->flushes, 0.99) / (double)(budget + SLACK), 1.05);
    bench_record(row, "spin", "ratio", quantile(&test->spins, 0.99) / (double)(budget + SLACK));
    if (threads == 1)
        record(row, "-cpu", quantile(&test->processor_times, 0.99) / (double)(budget + SLACK),
               1.05);
    record(row, "-cost", quantile(&test->costs, 0.5), 1.11);
    if (longest_in_rounds > 0)
        record(row, "-wait", (test->longest_wait + 1) / round, 2);
    load->destroy(test->state);
    free(test);
}

/* The time for one instance, at the best of a few tries. */
static double calibrate(const bench_load *load, uint32_t threads)
{
    reel_runner *runner = NULL;
    void *state = load->create(load->fewest, threads, &runner);
    double times[FEWEST_ROUNDS];
    for (size_t round = 0; round < FEWEST_ROUNDS; round++)
        times[round] = unbudgeted_round(load, state, runner);
    load->destroy(state);
    return bench_quantile(times, FEWEST_ROUNDS, 0) / (double)load->fewest;
}

static void try_budgets(const bench_load *load, uint32_t threads)
{
    static const reel_nanoseconds budgets[] = {500000, 1000000, 2000000};
    double each = 0;
    for (size_t at = 0; at < BENCH_COUNT_OF(budgets); at++) {
        char row[NAME_SIZE];
        snprintf(row, sizeof row, "budget-%s%s-%g", load->name, threads > 1 ? "-threaded" : "",
                 (double)budgets[at] / 1e6);
        if (!bench_wanted(row) || (threads > 1 && at != 1))
            continue;
        each = each > 0 ? each : calibrate(load, threads);
        const size_t count = (size_t)((double)(OVERLOAD * budgets[at]) / each) + 1;
        run_trial(row, load, count > load->fewest ? count : load->fewest, threads, budgets[at]);
    }
}

BENCH_ROWS(budgets)
{
    const bench_load *const loads[] = {&bench_crowd_load, &bench_start_load, &bench_stop_load,
                                       &bench_island_load, &bench_world_load};
    for (size_t at = 0; at < BENCH_COUNT_OF(loads); at++)
        try_budgets(loads[at], 1);
    try_budgets(&bench_crowd_load, 2);
    try_budgets(&bench_world_load, 2);
}

/* With a budget of zero each flush is one piece of work, and the longest is the publish. */
BENCH_ROWS(longest_piece)
{
    if (!bench_wanted("island-publish"))
        return;
    trial *test = bench_allocate(1, sizeof *test);
    test->state = bench_island_load.create(1, 1, &test->runner);
    BENCH_OK(reel_runner_flush(test->runner, REEL_NO_BUDGET));
    for (int round = 0; round < 21; round++) {
        test->flushes.count = test->processor_times.count = 0;
        bench_island_load.queue(test->state);
        drain(test);
        bench_island_load.settle(test->state);
        add(&test->rounds, quantile(&test->flushes, 1));
    }
    bench_record("island-publish", "reel", "ns", quantile(&test->rounds, 0.5));
    bench_island_load.destroy(test->state);
    free(test);
}
