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
    WIDGETS = 10000,
    CINEMATICS = 30
};

static void our_frame(void *cast)
{
    bench_cast_frame(cast);
}

static float our_float(const bench_cast *cast, const bench_model *model, size_t instance,
                       size_t index)
{
    if (cast->show.bound)
        return cast->host_values[instance * BENCH_WIDGET_CHANNELS + index];
    const reel_document *document = cast->show.document;
    const reel_property id = model->properties[model->node_count * BENCH_PATHS + index];
    reel_property_desc property = reel_property_defaults();
    reel_target_desc target = reel_target_defaults();
    BENCH_OK(reel_property_get(document, id, &property));
    BENCH_OK(reel_target_get(document, reel_property_target(document, id), &target));
    float value = 0;
    BENCH_OK(reel_rig_get(cast->animator, cast->rigs[instance], target.name, property.name, &value,
                          sizeof value));
    return value;
}

/* The largest difference in an instance, as a share of its largest value. */
static double difference(const bench_cast *cast, const bench_model *model, size_t instance,
                         const float *theirs)
{
    const reel_matrix *matrices = reel_rig_matrices(cast->animator, cast->rigs[instance], NULL);
    const size_t matrix_floats = 16 * model->node_count;
    double worst = 0;
    double largest = 1;
    for (size_t i = 0; i < matrix_floats + model->float_count; i++) {
        const double ours = i < matrix_floats
                                ? matrices[model->nodes[i / 16].matrix_index].m[i % 16]
                                : our_float(cast, model, instance, i - matrix_floats);
        BENCH_CHECK(isfinite(ours - theirs[i]), "a result is not finite");
        worst = fmax(worst, fabs(ours - theirs[i]));
        largest = fmax(largest, fabs(ours));
    }
    return worst / largest;
}

/* A show on libreel, and then on each peer that can play it. */
typedef struct field {
    bench_model model;
    bench_cast *cast;
    bench_system systems[1 + PEER_COUNT];
    size_t peer_count;
} field;

/* Each timed frame follows an untimed one, so that no system pays for another's use of the cache.
 */
static void start_and_check(field *made, const char *row, const bench_show *show)
{
    *made = (field){.model = bench_model_read(show), .cast = bench_cast_create(show)};
    bench_cast_start(made->cast);
    made->systems[0] = (bench_system){"reel", made->cast, our_frame, our_frame, NULL};
    for (int frame = 0; frame < CHECKED_FRAMES; frame++)
        our_frame(made->cast);

    for (size_t p = 0; p < PEER_COUNT && (made->model.is_linear || !peers[p]->is_linear_only);
         p++) {
        const bench_peer *peer = peers[p];
        void *context = peer->create(show, &made->model);
        made->systems[++made->peer_count] =
            (bench_system){peer->name, context, peer->frame, peer->frame, NULL};
        for (int frame = 0; frame < CHECKED_FRAMES; frame++)
            peer->frame(context);
        for (size_t instance = 0; instance < show->instances; instance++) {
            const double apart =
                difference(made->cast, &made->model, instance, peer->result(context, instance));
            BENCH_CHECK(apart <= peer->tolerance, "%s: %s differs by %g in instance %zu", row,
                        peer->name, apart, instance);
        }
    }
}

static void finish(field *made)
{
    for (size_t p = 0; p < made->peer_count; p++)
        peers[p]->destroy(made->systems[1 + p].context);
    bench_cast_destroy(made->cast);
    bench_model_release(&made->model);
}

static void race(const char *row, bench_show show, double times_ozz)
{
    if (!bench_wanted(row) || !reel_isa_is_available(show.isa))
        return;
    field all;
    start_and_check(&all, row, &show);
    /* Where there are lone floats, nodes have only their translations keyed. */
    const size_t floats = all.model.float_count;
    const size_t items = floats ? floats + 3 * all.model.node_count : all.model.node_count;
    bench_compare(row, floats ? "ns a channel" : "ns a joint", (double)(show.instances * items),
                  all.systems, 1 + all.peer_count);
    if (times_ozz > 0)
        bench_goal_faster(row, "ozz", times_ozz);
    finish(&all);
}

/* What eases or handles cost: a show of the `shaped` document, over the same show as it is. */
static void compare_shaped(const char *row, bench_show show, reel_document *shaped)
{
    if (bench_wanted(row)) {
        bench_show other = show;
        other.document = shaped;
        field pair[2];
        start_and_check(&pair[0], row, &other);
        start_and_check(&pair[1], row, &show);
        bench_compare_ratio(row, (bench_system[]){pair[0].systems[0], pair[1].systems[0]});
        bench_goal_at_most(row, 2);
        finish(&pair[0]);
        finish(&pair[1]);
    }
    reel_document_destroy(shaped);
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
    race("crowd", show, 5);
    bench_goal_faster("crowd", "plain", 7);
    race("crowd-10k", bench_crowd_show(document, 10 * (size_t)CROWD), 5);
    race("crowd-scrub", scrubbed(show), 8);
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
    race("reduced", bench_crowd_show(document, CROWD), 4);
    race("reduced-scrub", scrubbed(bench_crowd_show(document, CROWD)), 6);
    reel_document_destroy(document);
}

BENCH_ROWS(widgets)
{
    reel_document *document = bench_widget_document(1);
    bench_show show = bench_widget_show(document, WIDGETS);
    race("widgets", show, 2.5);
    bench_goal_faster("widgets", "plain", 1);
    compare_shaped("widgets-eased", show, bench_eased_widget_document(1));
    show.bound = true;
    race("widgets-bound", show, 0);
    bench_goal_faster("widgets-bound", "plain", 1);
    reel_document_destroy(document);
}

BENCH_ROWS(cinematics)
{
    const bench_show show = bench_widget_show(bench_cinematic_document(1, false), CINEMATICS);
    race("cinematic", show, 0);
    bench_goal_faster("cinematic", "plain", 3);
    compare_shaped("cinematic-weighted", show, bench_cinematic_document(1, true));
    reel_document_destroy(show.document);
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
    race(row, show, 3.5);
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
    race("file-crowd", show, 5);
    race("file-crowd-scrub", scrubbed(show), 8);
    reel_document_destroy(show.document);

    show = bench_crowd_show(load("workloads/crowd-reduced.glb"), CROWD);
    race("file-reduced", show, 4);
    race("file-reduced-scrub", scrubbed(show), 6);
    reel_document_destroy(show.document);

    show = bench_widget_show(load("workloads/widgets.json"), WIDGETS);
    race("file-widgets", show, 2.5);
    compare_shaped("file-widgets-eased", show, load("workloads/widgets-eased.json"));
    reel_document_destroy(show.document);

    show = bench_widget_show(load("workloads/cinematic.json"), CINEMATICS);
    race("file-cinematic", show, 0);
    bench_goal_faster("file-cinematic", "plain", 3);
    compare_shaped("file-cinematic-weighted", show, load("workloads/cinematic-weighted.json"));
    reel_document_destroy(show.document);
}

#endif
