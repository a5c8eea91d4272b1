/* A whole frame under a budget: the advance and the flush together.
 *
 *     frame-LOAD-MS       the 99th percentile of its time, over the budget plus 50 µs
 *     frame-LOAD-MS-cost  the time that an update takes in such frames, over its time with no
 * budget advance             an advance with a million widgets playing, over one with a hundred */
#include "tests/bench/bench.h"
#include "tests/bench/show.h"
#include "tests/bench/uses.h"
#include "tests/bench/workloads.h"

#include <stdio.h>

#define STEP (REEL_TICKS_PER_SECOND / 60)

enum {
    SLACK = 50000,
    FRAMES = 400,
    WHOLE_FRAMES = 7,
    ADVANCES_A_RUN = 10000
};

/* Gives its time, and how many updates it finished. The game's own calls are not timed. */
static double timed_frame(reel_animator *animator, bench_game *game, reel_nanoseconds budget,
                          double *updates)
{
    if (game)
        bench_game_steer(game);
    const int64_t start = bench_now();
    BENCH_OK(reel_animator_advance(animator, STEP));
    BENCH_OK(reel_animator_flush(animator, budget));
    const double time = (double)(bench_now() - start);
    *updates = (double)reel_runner_report(reel_animator_runner(animator))->finished;
    BENCH_CHECK(*updates > 0, "a frame updated nothing");
    if (game)
        bench_game_read(game);
    return time;
}

static void try_budget(const char *row, reel_animator *animator, bench_game *game,
                       reel_nanoseconds budget)
{
    double whole[WHOLE_FRAMES];
    double times[FRAMES];
    double costs[FRAMES];
    double updates = 0;
    for (size_t at = 0; at < WHOLE_FRAMES; at++) {
        whole[at] = timed_frame(animator, game, REEL_NO_BUDGET, &updates);
        whole[at] /= updates;
    }
    for (size_t at = 0; at < FRAMES; at++) {
        times[at] = timed_frame(animator, game, budget, &updates);
        costs[at] = times[at] / updates;
    }
    bench_record(row, "reel", "ratio",
                 bench_quantile(times, FRAMES, 0.99) / (double)(budget + SLACK));
    bench_goal_at_most(row, 1.05);
    char name[80];
    snprintf(name, sizeof name, "%s-cost", row);
    bench_record(name, "reel", "ratio",
                 bench_quantile(costs, FRAMES, 0.5) / bench_quantile(whole, WHOLE_FRAMES, 0.5));
    bench_goal_at_most(name, 1.25);
}

static bench_cast *start(bench_show show)
{
    bench_cast *cast = bench_cast_create(&show);
    bench_cast_start(cast);
    return cast;
}

typedef enum load_kind {
    CROWD,
    WIDGETS,
    GAME
} load_kind;

static void try_load(const char *name, load_kind kind, size_t count)
{
    static const reel_nanoseconds budgets[] = {500000, 1000000, 2000000};
    reel_document *document = NULL;
    bench_cast *cast = NULL;
    bench_game *game = NULL;
    for (size_t at = 0; at < BENCH_COUNT_OF(budgets); at++) {
        char row[48];
        snprintf(row, sizeof row, "frame-%s-%g", name, (double)budgets[at] / 1e6);
        if (!bench_wanted(row))
            continue;
        if (kind == GAME && !game)
            game = bench_game_create(count, BENCH_GAME);
        if (kind != GAME && !cast) {
            document = kind == CROWD ? bench_crowd_document((bench_crowd){.seed = 1, .joints = 64})
                                     : bench_widget_document(1);
            cast = start((kind == CROWD ? bench_crowd_show : bench_widget_show)(document, count));
        }
        try_budget(row, game ? game->animator : cast->animator, game, budgets[at]);
    }
    if (game)
        bench_game_destroy(game);
    if (cast)
        bench_cast_destroy(cast);
    reel_document_destroy(document);
}

BENCH_ROWS(frames)
{
    try_load("crowd", CROWD, 20000);
    try_load("widgets", WIDGETS, 100000);
    try_load("million", WIDGETS, 1000000);
    try_load("game", GAME, 5000);
}

static void advance_often(void *context)
{
    const bench_cast *cast = context;
    for (int at = 0; at < ADVANCES_A_RUN; at++)
        BENCH_OK(reel_animator_advance(cast->animator, STEP));
}

BENCH_ROWS(advancing)
{
    if (!bench_wanted("advance"))
        return;
    reel_document *document = bench_widget_document(1);
    bench_cast *many = start(bench_widget_show(document, 1000000));
    bench_cast *few = start(bench_widget_show(document, 100));
    bench_compare_ratio("advance", (bench_system[]){{"many", many, advance_often, NULL, NULL},
                                                    {"few", few, advance_often, NULL, NULL}});
    bench_goal_at_most("advance", 1.5);
    bench_cast_destroy(many);
    bench_cast_destroy(few);
    reel_document_destroy(document);
}
