/* How the time to link rigs grows, for ten times as many: a chain of attachments, and the names
 * that one player binds. Each includes the flush that shows the result. Both sizes are too
 * big for a slice, and so take the same path. */
#include "tests/bench/bench.h"

#include <reel/player.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct links {
    size_t count;
    reel_document *nodes; /* "n0" and on, each a unit above its rig's origin */
    reel_document *one;   /* "n0" alone */
    reel_animator *animator;
    reel_rig *rigs;
    reel_player player;
} links;

static reel_document *make_nodes(size_t count)
{
    reel_document *document = NULL;
    reel_sequence_desc sequence = reel_sequence_defaults();
    sequence.name = "still";
    sequence.duration = REEL_TICKS_PER_SECOND;
    BENCH_OK(reel_document_create(NULL, &document, NULL));
    BENCH_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    BENCH_OK(reel_sequence_add(document, &sequence, NULL));
    for (size_t at = 0; at < count; at++) {
        char name[24];
        snprintf(name, sizeof name, "n%zu", at);
        reel_target_desc node = reel_target_defaults();
        node.name = name;
        node.node = true;
        reel_target target;
        BENCH_OK(reel_target_add(document, &node, &target));
        reel_property_desc up = reel_property_defaults();
        up.name = "translation";
        up.value = reel_value_floats((const float[]){0, 1, 0}, 3);
        BENCH_OK(reel_property_add(document, target, &up, NULL));
    }
    BENCH_OK(reel_document_commit(document));
    return document;
}

static void set_up(void *context)
{
    links *all = context;
    BENCH_OK(reel_animator_create(NULL, &all->animator, NULL));
    for (size_t at = 0; at < all->count; at++)
        BENCH_OK(reel_rig_create(all->animator, all->one, &all->rigs[at]));
    reel_player_desc desc = reel_player_defaults();
    desc.document = all->nodes;
    BENCH_OK(reel_player_create(all->animator, all->rigs[0], reel_sequence_at(all->nodes, 0), &desc,
                                &all->player));
}

static void attach_all(void *context)
{
    const links *all = context;
    for (size_t at = 1; at < all->count; at++)
        BENCH_OK(reel_rig_attach(all->animator, all->rigs[at], all->rigs[at - 1], "n0"));
    BENCH_OK(reel_animator_flush(all->animator, REEL_NO_BUDGET));
    const reel_matrix *top = reel_rig_matrix(all->animator, all->rigs[all->count - 1], "n0");
    BENCH_CHECK(top->m[13] == (float)all->count, "the chain is %g high", (double)top->m[13]);
}

static void bind_all(void *context)
{
    const links *all = context;
    for (size_t at = 0; at < all->count; at++) {
        char name[24];
        snprintf(name, sizeof name, "n%zu", at);
        BENCH_OK(reel_player_bind(all->animator, all->player, name, all->rigs[at], "n0"));
    }
    BENCH_OK(reel_animator_flush(all->animator, REEL_NO_BUDGET));
    size_t published = 0;
    reel_animator_changed(all->animator, &published);
    BENCH_CHECK(published == all->count, "the island has %zu rigs", published);
}

static void tear_down(void *context)
{
    reel_animator_destroy(((links *)context)->animator);
}

static void compare_growth(const char *row, void (*run)(void *))
{
    if (!bench_wanted(row))
        return;
    links sizes[] = {{.count = 100000}, {.count = 10000}};
    for (links *all = sizes; all < sizes + 2; all++) {
        all->nodes = make_nodes(all->count);
        all->one = make_nodes(1);
        all->rigs = bench_allocate(all->count, sizeof *all->rigs);
    }
    bench_compare_ratio(row, (bench_system[]){{"many", &sizes[0], run, set_up, tear_down},
                                              {"few", &sizes[1], run, set_up, tear_down}});
    bench_goal_at_most(row, 12);
    for (links *all = sizes; all < sizes + 2; all++) {
        reel_document_destroy(all->nodes);
        reel_document_destroy(all->one);
        free(all->rigs);
    }
}

BENCH_ROWS(linking)
{
    compare_growth("growth-attachments", attach_all);
    compare_growth("growth-names", bind_all);
}
