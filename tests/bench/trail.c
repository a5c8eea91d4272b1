/* A motion trail of one hand among 100 nodes, against seeking a rig to each of its points. */
#include "tests/bench/bench.h"
#include "tests/bench/show.h"
#include "tests/bench/workloads.h"

#include <reel/inspect.h>

#include <stdlib.h>
#include <string.h>

enum {
    NODES = 100,
    POINTS = 500,
    HAND = 96 /* it ends the last whole chain of eight joints */
};

typedef struct trail {
    bench_cast *cast;
    reel_ticks times[POINTS];
    reel_matrix sampled[POINTS], sought[POINTS];
} trail;

static void sample(void *context)
{
    trail *t = context;
    const reel_document *document = t->cast->show.document;
    BENCH_OK(reel_sample_node(document, reel_sequence_at(document, 0),
                              reel_target_at(document, HAND), t->times, POINTS, t->sampled, NULL));
}

static void seek(void *context)
{
    trail *t = context;
    reel_animator *animator = t->cast->animator;
    for (size_t at = 0; at < POINTS; at++) {
        BENCH_OK(reel_player_seek(animator, t->cast->players[0], t->times[at]));
        BENCH_OK(reel_animator_flush(animator, REEL_NO_BUDGET));
        t->sought[at] = reel_rig_matrices(animator, t->cast->rigs[0], NULL)[HAND];
    }
}

BENCH_ROWS(trails)
{
    if (!bench_wanted("trail"))
        return;
    reel_document *document = bench_crowd_document((bench_crowd){.seed = 1, .joints = NODES});
    bench_show show = bench_widget_show(document, 1);
    show.isa = REEL_ISA_BEST; /* as sampling has it */
    trail *t = bench_allocate(1, sizeof *t);
    t->cast = bench_cast_create(&show);
    bench_cast_start(t->cast);
    for (reel_ticks at = 0; at < POINTS; at++)
        t->times[at] = t->cast->clocks[0].duration * at / POINTS;
    sample(t);
    seek(t);
    BENCH_CHECK(memcmp((const void *)t->sampled, (const void *)t->sought, sizeof t->sought) == 0,
                "the trail is not where the rig's hand goes");
    const bench_system systems[] = {{.name = "reel", .context = t, .run = sample},
                                    {.name = "seeking", .context = t, .run = seek}};
    bench_compare("trail", "ns a point", POINTS, systems, 2);
    bench_goal_faster("trail", "seeking", 5);
    bench_cast_destroy(t->cast);
    free(t);
    reel_document_destroy(document);
}
