/* What the runner itself costs.
 *
 *     runner-unit, -flush  queueing and flushing empty units, in bulk and one at a time
 *     eight-producers      queueing the same updates from eight threads, over from two
 *     eight-workers        a frame on eight threads, over one with a thread for each core
 *     idle-workers         the share of a processor that seven workers use when there is no work */
#include "tests/bench/bench.h"
#include "tests/bench/show.h"
#include "tests/bench/workloads.h"

#include <pthread.h>
#include <reel/unit.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum {
    UNITS = 10000,
    SYSTEMS = 4,
    FLUSHES_A_RUN = 1000,
    FRAMES_A_RUN = 20,
    PRODUCERS = 8,
    UPDATES_A_RUN = 800000
};

/* Units of two rows, as a widget has, and four systems that only count them. */
typedef struct hollow {
    reel_linker *linker;
    reel_runner *runner;
    reel_unit units[UNITS];
    size_t rows_seen, commits;
} hollow;

static void count_rows(reel_context *context, const reel_view *view)
{
    ((hollow *)context->user)->rows_seen += view->count;
}

static void count_commits(void *user, const reel_entity *owners, size_t count)
{
    (void)owners;
    ((hollow *)user)->commits += count;
}

static void add_systems(hollow *own, const reel_component *components)
{
    static const char *const names[SYSTEMS] = {"first", "second", "third", "fourth"};
    for (size_t at = 0; at < SYSTEMS; at++) {
        reel_query_desc query = reel_query_defaults();
        query.terms = &(reel_query_term){components[at > 0], REEL_WRITE, REEL_ALL};
        query.term_count = 1;
        reel_system_desc desc = reel_system_defaults();
        desc.name = names[at];
        desc.scope = REEL_SCOPE_UNIT;
        desc.queries = &query;
        desc.query_count = 1;
        desc.run = count_rows;
        desc.user = own;
        BENCH_OK(reel_linker_add_system(own->linker, &desc));
    }
}

static hollow *create_hollow(void)
{
    hollow *own = bench_allocate(1, sizeof *own);
    BENCH_OK(reel_linker_create(NULL, &own->linker, NULL));
    BENCH_OK(reel_runner_create(own->linker, NULL, &own->runner, NULL));
    reel_manager *manager = reel_linker_manager(own->linker);
    const reel_component components[] = {reel_component_find(manager, "reel.float"),
                                         reel_component_find(manager, "reel.int")};
    add_systems(own, components);
    reel_archetype archetypes[2];
    for (size_t at = 0; at < 2; at++) {
        reel_archetype_desc desc = reel_archetype_defaults();
        desc.components = (reel_component_mask){&components[at], 1};
        BENCH_OK(reel_archetype_register(manager, &desc, &archetypes[at]));
    }
    reel_unit_kind_desc hooks = reel_unit_kind_defaults();
    hooks.commit = count_commits;
    hooks.user = own;
    reel_unit_kind kind;
    BENCH_OK(reel_runner_add_kind(own->runner, &hooks, &kind));
    for (size_t at = 0; at < UNITS; at++) {
        reel_entity rows[2];
        for (size_t row = 0; row < 2; row++)
            BENCH_OK(reel_entity_create(manager, archetypes[row], REEL_NO_ENTITY, &rows[row]));
        reel_work_desc work = reel_work_defaults();
        work.rows = rows;
        work.row_count = 2;
        BENCH_OK(reel_unit_create(own->runner, kind, rows[0], &own->units[at]));
        BENCH_OK(reel_unit_set_work(own->runner, own->units[at], &work));
    }
    return own;
}

static void destroy_hollow(hollow *own)
{
    BENCH_CHECK(own->commits > 0 && own->rows_seen == SYSTEMS * own->commits,
                "%zu commits, but %zu rows", own->commits, own->rows_seen);
    reel_runner_destroy(own->runner);
    reel_linker_destroy(own->linker);
    free(own);
}

static void flush_units(hollow *own, size_t count)
{
    BENCH_OK(reel_runner_queue_units(own->runner, own->units, count, false));
    BENCH_OK(reel_runner_flush(own->runner, REEL_NO_BUDGET));
}

static void flush_all(void *own)
{
    flush_units(own, UNITS);
}

static void flush_one_often(void *own)
{
    for (int flush = 0; flush < FLUSHES_A_RUN; flush++)
        flush_units(own, 1);
}

static void measure_hollow(const char *row, const char *unit, double items, void (*run)(void *))
{
    if (!bench_wanted(row))
        return;
    hollow *own = create_hollow();
    bench_compare(row, unit, items, &(bench_system){"reel", own, run, NULL, NULL}, 1);
    destroy_hollow(own);
}

BENCH_ROWS(units)
{
    measure_hollow("runner-unit", "ns a unit", UNITS, flush_all);
    measure_hollow("runner-flush", "ns a flush", FLUSHES_A_RUN, flush_one_often);
}

typedef struct producer {
    hollow *target;
    size_t first, count;
    size_t team;
    pthread_t thread;
} producer;

static void *produce(void *argument)
{
    const producer *self = argument;
    for (size_t update = 0; update < UPDATES_A_RUN / self->team; update += self->count)
        for (size_t at = self->first; at < self->first + self->count; at++)
            BENCH_OK(reel_runner_queue_update(self->target->runner, self->target->units[at]));
    return NULL;
}

static void run_producers(void *team)
{
    producer *members = team;
    for (size_t at = 0; at < members->team; at++)
        BENCH_CHECK(pthread_create(&members[at].thread, NULL, produce, &members[at]) == 0,
                    "cannot start a producer");
    for (size_t at = 0; at < members->team; at++)
        pthread_join(members[at].thread, NULL);
    BENCH_OK(reel_runner_flush(members->target->runner, REEL_NO_BUDGET));
    BENCH_CHECK(reel_runner_report(members->target->runner)->finished == UNITS,
                "updates were lost");
}

/* Holds this thread, and those that it starts, to two processors, or lets them go again. */
static void confine(bool is_confined)
{
#ifdef __linux__
    static cpu_set_t all;
    if (is_confined)
        sched_getaffinity(0, sizeof all, &all);
    cpu_set_t allowed = all;
    for (size_t cpu = CPU_SETSIZE; is_confined && CPU_COUNT(&allowed) > 2;) {
        cpu--;
        CPU_CLR(cpu, &allowed);
    }
    sched_setaffinity(0, sizeof allowed, &allowed);
#else
    (void)is_confined;
#endif
}

/* The same updates from eight threads, over from two. */
BENCH_ROWS(producers)
{
    if (!bench_wanted("eight-producers"))
        return;
    confine(true);
    hollow *own = create_hollow();
    producer eight[PRODUCERS];
    producer two[2];
    for (size_t at = 0; at < PRODUCERS; at++) {
        eight[at] = (producer){.target = own,
                               .first = at * UNITS / PRODUCERS,
                               .count = UNITS / PRODUCERS,
                               .team = PRODUCERS};
        two[at % 2] =
            (producer){.target = own, .first = at % 2 * UNITS / 2, .count = UNITS / 2, .team = 2};
    }
    bench_compare_ratio("eight-producers",
                        (bench_system[]){{"eight", eight, run_producers, NULL, NULL},
                                         {"two", two, run_producers, NULL, NULL}});
    destroy_hollow(own);
    confine(false);
}

static bench_cast *threaded_crowd(reel_document *document, uint32_t threads)
{
    bench_show show = bench_crowd_show(document, 1000);
    show.threads = threads;
    bench_cast *cast = bench_cast_create(&show);
    bench_cast_start(cast);
    bench_cast_frame(cast);
    BENCH_CHECK(reel_runner_report(reel_animator_runner(cast->animator))->threads > 1,
                "the crowd woke no worker");
    return cast;
}

static void play(void *cast)
{
    for (int frame = 0; frame < FRAMES_A_RUN; frame++)
        bench_cast_frame(cast);
}

BENCH_ROWS(too_many_workers)
{
    if (!bench_wanted("eight-workers"))
        return;
    confine(true);
    reel_document *document = bench_crowd_document((bench_crowd){.seed = 1, .joints = 64});
    bench_cast *eight = threaded_crowd(document, 8);
    bench_cast *two = threaded_crowd(document, 2);
    bench_compare_ratio("eight-workers", (bench_system[]){{"eight", eight, play, NULL, NULL},
                                                          {"two", two, play, NULL, NULL}});
    bench_goal_at_most("eight-workers", 1.25);
    bench_cast_destroy(two);
    bench_cast_destroy(eight);
    reel_document_destroy(document);
    confine(false);
}

static double processor_time(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double workers_time(void)
{
    const double all = processor_time(CLOCK_PROCESS_CPUTIME_ID);
    return all - processor_time(CLOCK_THREAD_CPUTIME_ID);
}

/* The share of one processor that seven workers use, from 10 ms after their last frame. */
BENCH_ROWS(idle_workers)
{
    if (!bench_wanted("idle-workers"))
        return;
    const long rest = 300000000;
    reel_document *document = bench_crowd_document((bench_crowd){.seed = 1, .joints = 64});
    bench_cast *cast = threaded_crowd(document, 8);
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    const double before = workers_time();
    nanosleep(&(struct timespec){.tv_nsec = rest}, NULL);
    const double used = workers_time() - before;
    bench_record("idle-workers", "reel", "ratio", used > 0 ? used / (double)rest : 0);
    bench_goal_at_most("idle-workers", 1e-4);
    bench_cast_destroy(cast);
    reel_document_destroy(document);
}
