/* What playing costs beyond a steady frame.
 *
 *     overhead-*    a frame with the sample, blend and world systems off, over a whole one
 *     idle          300 widgets that play among 100,000 paused or hidden ones, over 300 alone
 *     widget-alone  advance and flush of one widget, with a worker that must not be woken
 *     start-stop    making a crowd instance from reserved pools, showing its first frame and
 *                   destroying it, over one frame of it
 *     two-threads   the crowd on two threads, over two processes that share the frames
 *     memory-*      all that the animator allocates for an instance; a steady frame allocates
 * nothing growth-*      a frame of ten times the instances or joints, over ten frames */
#include "tests/bench/bench.h"
#include "tests/bench/show.h"
#include "tests/bench/workloads.h"

#include <reel/extend.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CROWD = 1000,
    WIDGETS = 10000,
    VISIBLE_WIDGETS = 300,
    ALL_WIDGETS = 100000,
    SHORT_FRAMES_A_RUN = 100,
    FRAMES_A_PROCESS = 20
};

static reel_document *crowd_document(bool reduced)
{
    return bench_crowd_document((bench_crowd){.seed = 1, .joints = 64, .reduced = reduced});
}

static bench_cast *started(bench_show show)
{
    bench_cast *cast = bench_cast_create(&show);
    bench_cast_start(cast);
    return cast;
}

static void one_frame(void *cast)
{
    bench_cast_frame(cast);
}

static void play(bench_cast *cast, int frames)
{
    for (int frame = 0; frame < frames; frame++)
        bench_cast_frame(cast);
}

static void short_frames(void *cast)
{
    play(cast, SHORT_FRAMES_A_RUN);
}

static void check_frame_publishes(bench_cast *cast, size_t expected)
{
    size_t count = 0;
    play(cast, 2);
    reel_animator_changed(cast->animator, &count);
    BENCH_CHECK(count == expected, "a frame published %zu rigs, not %zu", count, expected);
}

/* Records the first cast's time over the second's, and destroys both. */
static void compare_casts(const char *row, bench_cast *first, bench_cast *second,
                          void (*run)(void *))
{
    bench_compare_ratio(row, (bench_system[]){{"first", first, run, run, NULL},
                                              {"second", second, run, run, NULL}});
    bench_cast_destroy(first);
    bench_cast_destroy(second);
}

/* A frame with nothing left to do but step clocks, queue, schedule and publish, over a whole one.
 */
static void measure_overhead(const char *row, bench_show show)
{
    static const char *const systems[] = {REEL_SYSTEM_SAMPLE, REEL_SYSTEM_BLEND, REEL_SYSTEM_WORLD};
    if (bench_wanted(row)) {
        bench_cast *hollow = started(show);
        reel_linker *linker = reel_runner_linker(reel_animator_runner(hollow->animator));
        for (size_t s = 0; s < BENCH_COUNT_OF(systems); s++)
            BENCH_OK(reel_linker_set_enabled(linker, systems[s], false));
        check_frame_publishes(hollow, show.instances);
        compare_casts(row, hollow, started(show), one_frame);
    }
    reel_document_destroy(show.document);
}

BENCH_ROWS(overhead)
{
    measure_overhead("overhead-crowd", bench_crowd_show(crowd_document(false), CROWD));
    measure_overhead("overhead-widgets", bench_widget_show(bench_widget_document(1), WIDGETS));
}

/* The visible widgets are spread evenly among the others, which are paused or hidden in turn. */
BENCH_ROWS(idle)
{
    if (!bench_wanted("idle"))
        return;
    reel_document *document = bench_widget_document(1);
    bench_cast *all = started(bench_widget_show(document, ALL_WIDGETS));
    for (size_t i = 0; i < ALL_WIDGETS; i++) {
        if (i * VISIBLE_WIDGETS % ALL_WIDGETS < VISIBLE_WIDGETS)
            continue;
        const reel_visibility hidden = i % 3 == 1 ? REEL_HIDDEN_RUNNING : REEL_HIDDEN_FROZEN;
        BENCH_OK(i % 3 == 0 ? reel_player_pause(all->animator, all->players[i])
                            : reel_player_set_visibility(all->animator, all->players[i], hidden));
    }
    check_frame_publishes(all, VISIBLE_WIDGETS);
    compare_casts("idle", all, started(bench_widget_show(document, VISIBLE_WIDGETS)), short_frames);
    bench_goal_at_most("idle", 1.5);
    reel_document_destroy(document);
}

/* It has a worker that it could wake. */
BENCH_ROWS(lone_widget)
{
    if (!bench_wanted("widget-alone"))
        return;
    bench_show show = bench_widget_show(bench_widget_document(1), 1);
    show.threads = 2;
    bench_cast *cast = started(show);
    check_frame_publishes(cast, 1);
    bench_compare("widget-alone", "ns a frame", SHORT_FRAMES_A_RUN,
                  &(bench_system){"reel", cast, short_frames, NULL, NULL}, 1);
    BENCH_CHECK(reel_runner_report(reel_animator_runner(cast->animator))->threads <= 1,
                "one widget woke a worker");
    bench_goal_at_most("widget-alone", 1000);
    bench_cast_destroy(cast);
    reel_document_destroy(show.document);
}

static void start_and_stop(void *cast)
{
    bench_cast_start(cast);
    bench_cast_stop(cast);
}

/* Starting includes the flush that shows the first frame. */
BENCH_ROWS(starting)
{
    if (!bench_wanted("start-stop"))
        return;
    const bench_show show = bench_crowd_show(crowd_document(false), CROWD);
    bench_cast *passing = bench_cast_create(&show);
    bench_cast *steady = started(show);
    BENCH_OK(reel_animator_reserve(passing->animator, show.document, CROWD, CROWD * show.layers));
    bench_cast_start(passing);
    check_frame_publishes(passing, CROWD);
    bench_cast_stop(passing);
    bench_compare_ratio("start-stop",
                        (bench_system[]){{"passing", passing, start_and_stop, start_and_stop, NULL},
                                         {"steady", steady, one_frame, one_frame, NULL}});
    bench_goal_at_most("start-stop", 5);
    bench_cast_destroy(steady);
    bench_cast_destroy(passing);
    reel_document_destroy(show.document);
}

/* This process and a child, each with a cast of its own. A byte each way starts and ends a run. */
typedef struct process_pair {
    bench_cast *cast;
    int to_child[2], to_parent[2];
} process_pair;

static void serve_parent(const process_pair *pair)
{
    char byte = 0;
    close(pair->to_child[1]);
    while (read(pair->to_child[0], &byte, 1) == 1) {
        play(pair->cast, FRAMES_A_PROCESS);
        if (write(pair->to_parent[1], &byte, 1) != 1)
            break;
    }
    _exit(0);
}

static void run_processes(void *context)
{
    const process_pair *pair = context;
    char byte = 0;
    BENCH_CHECK(write(pair->to_child[1], &byte, 1) == 1, "cannot reach the other process");
    play(pair->cast, FRAMES_A_PROCESS);
    BENCH_CHECK(read(pair->to_parent[0], &byte, 1) == 1, "the other process has gone");
}

static void run_threads(void *cast)
{
    play(cast, 2 * FRAMES_A_PROCESS);
}

/* The time of one process with two threads, over that of two processes, for as many frames. */
BENCH_ROWS(two_threads)
{
    if (!bench_wanted("two-threads"))
        return;
    bench_show show = bench_crowd_show(crowd_document(false), CROWD);
    process_pair pair = {.cast = started(show)};
    BENCH_CHECK(pipe(pair.to_child) == 0 && pipe(pair.to_parent) == 0, "cannot make a pipe");
    const pid_t child = fork();
    BENCH_CHECK(child >= 0, "cannot start a process");
    if (child == 0)
        serve_parent(&pair);
    close(pair.to_parent[1]);

    show.threads = 2;
    bench_cast *threaded = started(show);
    check_frame_publishes(threaded, CROWD);
    bench_compare_ratio("two-threads",
                        (bench_system[]){{"threads", threaded, run_threads, NULL, NULL},
                                         {"processes", &pair, run_processes, NULL, NULL}});
    bench_goal_at_most("two-threads", 1.11);

    close(pair.to_child[0]);
    close(pair.to_child[1]);
    close(pair.to_parent[0]);
    waitpid(child, NULL, 0);
    bench_cast_destroy(threaded);
    bench_cast_destroy(pair.cast);
    reel_document_destroy(show.document);
}

typedef struct ledger {
    size_t calls, bytes;
} ledger;

static void *ledger_allocate(void *context, size_t size, size_t alignment)
{
    ledger *books = context;
    books->calls++;
    books->bytes += size;
    return aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

static void ledger_release(void *context, void *memory, size_t size)
{
    ledger *books = context;
    books->calls++;
    books->bytes -= size;
    free(memory);
}

/* All that the animator holds, shared out among its instances. */
static void measure_memory(const char *row, bench_show show, double bound)
{
    if (!bench_wanted(row))
        return;
    ledger books = {0};
    show.allocator = (reel_allocator){ledger_allocate, ledger_release, &books};
    bench_cast *cast = started(show);
    check_frame_publishes(cast, show.instances);
    const size_t calls = books.calls;
    play(cast, 10);
    BENCH_CHECK(books.calls == calls, "%s: a steady frame called the allocator", row);
    bench_record(row, "reel", "bytes each", (double)books.bytes / (double)show.instances);
    bench_goal_at_most(row, bound);
    bench_cast_destroy(cast);
}

BENCH_ROWS(memory)
{
    reel_document *crowd = crowd_document(false);
    reel_document *reduced = crowd_document(true);
    reel_document *widget = bench_widget_document(1);
    measure_memory("memory-crowd", bench_crowd_show(crowd, CROWD), 12288);
    measure_memory("memory-reduced", bench_crowd_show(reduced, CROWD), 12288);
    measure_memory("memory-crowd-10k", bench_crowd_show(crowd, 10 * (size_t)CROWD), 12288);
    measure_memory("memory-widgets", bench_widget_show(widget, WIDGETS), 512);
    measure_memory("memory-widgets-100k", bench_widget_show(widget, 10 * (size_t)WIDGETS), 512);
    reel_document_destroy(widget);
    reel_document_destroy(reduced);
    reel_document_destroy(crowd);
}

/* A frame of ten times the work, over ten frames: 1 is linear, and caches account for the rest. */
static void measure_growth(const char *row, bench_show large, bench_show small)
{
    if (!bench_wanted(row))
        return;
    const bench_system pair[] = {{"large", started(large), one_frame, one_frame, NULL},
                                 {"small", started(small), one_frame, one_frame, NULL}};
    check_frame_publishes(pair[0].context, large.instances);
    double medians[2];
    bench_measure(pair, 2, medians);
    bench_record(row, "reel", "ratio", medians[0] / (10 * medians[1]));
    bench_cast_destroy(pair[0].context);
    bench_cast_destroy(pair[1].context);
}

BENCH_ROWS(growth)
{
    reel_document *crowd = crowd_document(false);
    reel_document *giant = bench_crowd_document((bench_crowd){.seed = 1, .joints = 640});
    reel_document *widget = bench_widget_document(1);
    measure_growth("growth-crowd", bench_crowd_show(crowd, 100 * (size_t)CROWD),
                   bench_crowd_show(crowd, 10 * (size_t)CROWD));
    measure_growth("growth-joints", bench_crowd_show(giant, CROWD), bench_crowd_show(crowd, CROWD));
    bench_goal_at_most("growth-joints", 1.15);
    measure_growth("growth-widgets", bench_widget_show(widget, 10 * (size_t)WIDGETS),
                   bench_widget_show(widget, WIDGETS));
    reel_document_destroy(widget);
    reel_document_destroy(giant);
    reel_document_destroy(crowd);
}
