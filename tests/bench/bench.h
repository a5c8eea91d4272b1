/* The benchmark harness. A file adds rows to the table like this:
 *
 *     BENCH_ROWS(sorting)
 *     {
 *         if (!bench_wanted("sort"))
 *             return;
 *         ...set up, run each system once, and BENCH_CHECK its result...
 *         const bench_system systems[] = {{"reel", &ours, run_ours}, {"plain", &loop, run_loop}};
 *         bench_compare("sort", "ns an item", item_count, systems, 2);
 *         bench_goal_faster("sort", "plain", 2);
 *     }
 *
 * Machines differ, so only figures from one run are ever compared. Lower is always better. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include <reel/base.h>

REEL_BEGIN_DECLS

#define BENCH_ROWS(name)                                           \
    static void name(void);                                        \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        bench_register(name, __FILE__, __LINE__);                  \
    }                                                              \
    static void name(void)

/* Ends the program, with a message: a wrong result is never timed. */
#define BENCH_CHECK(condition, ...) \
    ((condition) ? (void)0 : bench_fail(__FILE__, __LINE__, __VA_ARGS__))
#define BENCH_OK(call) bench_check_status(call, #call, __FILE__, __LINE__)

#define BENCH_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* One way to do a row's work. Only `run` is timed, and it should take 0.1 ms or more. */
typedef struct bench_system {
    const char *name; /* "reel" for ours */
    void *context;
    void (*run)(void *context);
    void (*before)(void *context); /* optional, before each run */
    void (*after)(void *context);  /* optional, after each run */
} bench_system;

/* Whether the command line asks for a row. */
bool bench_wanted(const char *row);

/* Runs the systems in turn, for about a second and at least five times each after a warm-up.
 * Gives each one's median, in nanoseconds a run. */
void bench_measure(const bench_system *systems, size_t count, double *medians);

/* Measures them, and records each median divided by `items`. */
void bench_compare(const char *row, const char *unit, double items, const bench_system *systems,
                   size_t count);

/* Measures two systems, and records the first's median over the second's as our "ratio". */
void bench_compare_ratio(const char *row, const bench_system pair[2]);

/* Records a figure that was measured some other way. The strings are copied. */
void bench_record(const char *row, const char *system, const char *unit, double value);

/* What a recorded row should reach. The table says whether it did; a peer may be absent. */
void bench_goal_at_most(const char *row, double bound);
void bench_goal_faster(const char *row, const char *peer, double times);

/* A monotonic clock, in nanoseconds. */
int64_t bench_now(void);

/* Sorts the values, and gives the one at a fraction of the way: 0.5 for the median. */
double bench_quantile(double *values, size_t count, double fraction);

/* Zeroed and aligned to a cache line, for free(). Ends the program if there is no memory. */
void *bench_allocate(size_t count, size_t size);

/* The folder of input files that the command line named, or NULL. */
const char *bench_files(void);

void bench_register(void (*rows)(void), const char *file, int line);
void bench_check_status(reel_status status, const char *call, const char *file, int line);
__attribute__((noreturn, format(printf, 3, 4))) void bench_fail(const char *file, int line,
                                                                const char *format, ...);

REEL_END_DECLS

#endif
