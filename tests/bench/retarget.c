/* retarget-NAME: a frame of 1,000 characters that play a retargeted clip, over a frame of 1,000
 * that play the clip on its own skeleton. */
#include "tests/bench/bench.h"
#include "tests/bench/show.h"
#include "tests/bench/workloads.h"

#include <math.h>
#include <reel/retarget.h>
#include <stdio.h>

enum {
    CROWD = 1000
};

#define GROWTH 1.6F

static void remove_clips_but(reel_document *document, const char *kept)
{
    const reel_sequence wanted = reel_sequence_find(document, kept);
    for (size_t at = reel_sequence_count(document); at-- > 0;)
        if (reel_sequence_at(document, at).id != wanted.id)
            BENCH_OK(reel_sequence_remove(document, reel_sequence_at(document, at)));
}

/* The crowd's joints all rest at the origin, which gives it no size. */
static reel_document *make_crowd(bool is_reduced)
{
    reel_document *document =
        bench_crowd_document((bench_crowd){.seed = 1, .joints = 64, .reduced = is_reduced});
    for (size_t at = 0; at < reel_target_count(document); at++) {
        reel_property_desc desc = reel_property_defaults();
        desc.name = "translation";
        desc.value = reel_value_floats((float[]){(float)(at % 3) / 20, 0.1F, 0}, 3);
        BENCH_OK(reel_property_set(
            document, reel_property_find(document, reel_target_at(document, at), desc.name),
            &desc));
    }
    return document;
}

static reel_document *grown(reel_document *document)
{
    for (size_t at = 0; at < reel_target_count(document); at++) {
        const reel_property offset =
            reel_property_find(document, reel_target_at(document, at), "translation");
        reel_property_desc desc = reel_property_defaults();
        BENCH_OK(reel_property_get(document, offset, &desc));
        for (size_t c = 0; c < 3; c++)
            desc.value.as.floats[c] *= GROWTH;
        BENCH_OK(reel_property_set(document, offset, &desc));
    }
    return document;
}

static void frame(void *cast)
{
    bench_cast_frame(cast);
}

static bench_cast *start(reel_document *document)
{
    bench_show show = bench_crowd_show(document, CROWD);
    show.layers = 1;
    show.weights[0] = 1;
    bench_cast *cast = bench_cast_create(&show);
    bench_cast_start(cast);
    return cast;
}

static void check_growth(const bench_cast *large, const bench_cast *small)
{
    for (size_t rig = 0; rig < CROWD; rig++) {
        size_t count = 0;
        const reel_matrix *ours = reel_rig_matrices(large->animator, large->rigs[rig], &count);
        const reel_matrix *theirs = reel_rig_matrices(small->animator, small->rigs[rig], NULL);
        for (size_t at = 0; at < 3 * count; at++) {
            const float expected = GROWTH * theirs[at / 3].m[12 + at % 3];
            BENCH_CHECK(fabsf(ours[at / 3].m[12 + at % 3] - expected) <
                            1e-3F * (1 + fabsf(expected)),
                        "node %zu of rig %zu is not where the larger skeleton has it", at / 3, rig);
        }
    }
}

/* It plays the source's first clip. Both documents are destroyed. */
static void race(const char *row, reel_document *source, reel_document *model, bool is_grown)
{
    reel_retarget_desc desc = reel_retarget_defaults();
    desc.from = source;
    desc.sequence = reel_sequence_at(source, 0);
    remove_clips_but(model, "");
    BENCH_OK(reel_sequence_retarget(model, &desc, NULL, NULL));
    bench_cast *casts[] = {start(model), start(source)};
    if (is_grown)
        check_growth(casts[0], casts[1]);
    bench_compare_ratio(row, (bench_system[]){{"retargeted", casts[0], frame, frame, NULL},
                                              {"own", casts[1], frame, frame, NULL}});
    bench_goal_at_most(row, 1.25);
    bench_cast_destroy(casts[0]);
    bench_cast_destroy(casts[1]);
    reel_document_destroy(source);
    reel_document_destroy(model);
}

static void race_crowd(const char *row, bool is_reduced)
{
    if (bench_wanted(row))
        race(row, make_crowd(is_reduced), grown(make_crowd(is_reduced)), true);
}

static reel_document *load(const char *name, const char *clip)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/corpus/%s", bench_files(), name);
    reel_document *document = NULL;
    reel_error error;
    BENCH_CHECK(reel_document_load(path, NULL, &document, &error) == REEL_OK, "%s", error.message);
    remove_clips_but(document, clip);
    return document;
}

BENCH_ROWS(retargeting)
{
    race_crowd("retarget-crowd", false);
    race_crowd("retarget-reduced", true);
    if (bench_files() && bench_wanted("retarget-Fox"))
        race("retarget-Fox", load("Fox/Fox.glb", "Walk"), grown(load("Fox/Fox.glb", "")), true);
    if (bench_files() && bench_wanted("retarget-CesiumMan"))
        race("retarget-CesiumMan", load("RobotExpressive/RobotExpressive.glb", "Walking"),
             load("CesiumMan/cesium_man.gltf", ""), false);
}
