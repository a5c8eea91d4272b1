/* The headline rows: whole frames of crowds, characters and widgets, beside the peers. */
#include "tests/bench/bench.h"
#include "tests/bench/model.h"
#include "tests/bench/workloads.h"

#ifdef BENCH_HAVE_FORMATS
#include <reel/formats.h>
#endif

#include <math.h>
#include <stdio.h>

static const bench_peer *const peers[] = {
    &bench_plain,
#ifdef BENCH_HAVE_OZZ
    &bench_ozz,
#endif
};

enum {
    PEER_COUNT = BENCH_COUNT_OF(peers),
    CHECKED_FRAMES = 3,
    CROWD = 1000,
    WIDGETS = 10000
};

static void our_frame(void *cast)
{
    bench_cast_frame(cast);
}

static float our_widget_value(const bench_cast *cast, size_t instance, size_t channel)
{
    if (cast->show.bound)
        return cast->host_values[instance * BENCH_WIDGET_CHANNELS + channel];
    float value = 0;
    BENCH_OK(reel_rig_get(cast->animator, cast->rigs[instance], "widget",
                          bench_widget_properties[channel], &value, sizeof value));
    return value;
}

/* The largest difference in an instance, as a share of its largest value. */
static double difference(const bench_cast *cast, const bench_model *model, size_t instance,
                         const float *theirs)
{
    const reel_matrix *matrices = reel_rig_matrices(cast->animator, cast->rigs[instance], NULL);
    double worst = 0;
    double largest = 1;
    for (size_t i = 0; i < (model->node_count ? 16 * model->node_count : model->channel_count);
         i++) {
        const double ours = model->node_count
                                ? matrices[model->nodes[i / 16].matrix_index].m[i % 16]
                                : our_widget_value(cast, instance, i);
        BENCH_CHECK(isfinite(ours - theirs[i]), "a result is not finite");
        worst = fmax(worst, fabs(ours - theirs[i]));
        largest = fmax(largest, fabs(ours));
    }
    return worst / largest;
}

/* Each timed frame follows an untimed one, so that no system pays for another's use of the cache.
 */
static void race(const char *row, bench_show show, double times_ozz)
{
    if (!bench_wanted(row) || !reel_isa_is_available(show.isa))
        return;
    bench_model model = bench_model_read(&show);
    bench_cast *cast = bench_cast_create(&show);
    bench_cast_start(cast);
    bench_system systems[1 + PEER_COUNT] = {{"reel", cast, our_frame, our_frame, NULL}};
    for (size_t p = 0; p < PEER_COUNT; p++)
        systems[1 + p] = (bench_system){peers[p]->name, peers[p]->create(&show, &model),
                                        peers[p]->frame, peers[p]->frame, NULL};

    for (size_t run = 0; run < CHECKED_FRAMES * BENCH_COUNT_OF(systems); run++)
        systems[run / CHECKED_FRAMES].run(systems[run / CHECKED_FRAMES].context);
    for (size_t p = 0; p < PEER_COUNT; p++) {
        for (size_t instance = 0; instance < show.instances; instance++) {
            const double apart = difference(cast, &model, instance,
                                            peers[p]->result(systems[1 + p].context, instance));
            BENCH_CHECK(apart <= peers[p]->tolerance, "%s: %s differs by %g in instance %zu", row,
                        peers[p]->name, apart, instance);
        }
    }

    const size_t items = model.node_count ? model.node_count : model.channel_count;
    bench_compare(row, model.node_count ? "ns a joint" : "ns a channel",
                  (double)(show.instances * items), systems, BENCH_COUNT_OF(systems));
    if (times_ozz > 0)
        bench_goal_faster(row, "ozz", times_ozz);

    for (size_t p = 0; p < PEER_COUNT; p++)
        peers[p]->destroy(systems[1 + p].context);
    bench_cast_destroy(cast);
    bench_model_release(&model);
}

static bench_show scrubbed(bench_show show)
{
    show.scrub = true;
    return show;
}

static bench_show on_isa(bench_show show, reel_isa isa)
{
    show.isa = isa;
    return show;
}

BENCH_ROWS(crowds)
{
    reel_document *document = bench_crowd_document((bench_crowd){.seed = 1, .joints = 64});
    const bench_show show = bench_crowd_show(document, CROWD);
    race("crowd", show, 3);
    bench_goal_faster("crowd", "plain", 7);
    race("crowd-10k", bench_crowd_show(document, 10 * (size_t)CROWD), 3);
    race("crowd-scrub", scrubbed(show), 4);
    race("crowd-baseline", on_isa(show, REEL_ISA_BASELINE), 1.5);
    race("crowd-avx512", on_isa(show, REEL_ISA_AVX512), 3);
    reel_document_destroy(document);

    document = bench_crowd_document((bench_crowd){.seed = 2, .joints = 101});
    race("crowd-101-joints", bench_crowd_show(document, CROWD), 3);
    reel_document_destroy(document);

    document = bench_crowd_document((bench_crowd){.seed = 3, .joints = 64, .overlapping = true});
    bench_show overlapping = bench_crowd_show(document, CROWD);
    overlapping.staggered = true;
    race("crowd-overlap", overlapping, 0);
    reel_document_destroy(document);

    document = bench_crowd_document((bench_crowd){.seed = 1, .joints = 64, .reduced = true});
    race("reduced", bench_crowd_show(document, CROWD), 2.5);
    race("reduced-scrub", scrubbed(bench_crowd_show(document, CROWD)), 4);
    reel_document_destroy(document);
}

BENCH_ROWS(widgets)
{
    reel_document *document = bench_widget_document(1);
    bench_show show = bench_widget_show(document, WIDGETS);
    race("widgets", show, 1.5);
    show.bound = true;
    race("widgets-bound", show, 0);
    reel_document_destroy(document);
}

#ifdef BENCH_HAVE_FORMATS

static reel_document *load(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", bench_files(), name);
    reel_document *document = NULL;
    reel_error error;
    BENCH_CHECK(reel_document_load(path, NULL, &document, &error) == REEL_OK, "%s", error.message);
    return document;
}

static void race_character(const char *row, const char *file)
{
    bench_show show = bench_crowd_show(load(file), CROWD);
    show.layers = 1;
    show.weights[0] = 1;
    race(row, show, 2);
    reel_document_destroy(show.document);
}

BENCH_ROWS(files)
{
    if (!bench_files())
        return;
    race_character("rig-Fox", "corpus/Fox/Fox.glb");
    race_character("rig-CesiumMan", "corpus/CesiumMan/cesium_man.gltf");
    race_character("rig-RobotExpressive", "corpus/RobotExpressive/RobotExpressive.glb");

    bench_show show = bench_crowd_show(load("workloads/crowd.glb"), CROWD);
    race("file-crowd", show, 3);
    race("file-crowd-scrub", scrubbed(show), 4);
    reel_document_destroy(show.document);

    show = bench_crowd_show(load("workloads/crowd-reduced.glb"), CROWD);
    race("file-reduced", show, 2.5);
    race("file-reduced-scrub", scrubbed(show), 4);
    reel_document_destroy(show.document);

    show = bench_widget_show(load("workloads/widgets.json"), WIDGETS);
    race("file-widgets", show, 1.5);
    reel_document_destroy(show.document);
}

#endif
