/* Sampling at many times, against one player that is sought to each of them. */
#include "tests/semantics/fixture.h"
#include "tests/support/allocator.h"
#include "tests/support/test.h"

#include <reel/inspect.h>

#include <ck_pr.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#ifndef SEEDS
#define SEEDS 30
#endif

enum {
    TIMES = 48,
    REPEATS = 10, /* of each time, which makes packing pay */
    FEW_LINKS = 12,
    MANY_LINKS = 260 /* more than the world kernel keeps at hand */
};

static void set_parent(reel_document *document, reel_target target, reel_target parent)
{
    reel_target_desc desc = reel_target_defaults();
    ASSERT_OK(reel_target_get(document, target, &desc));
    desc.parent = parent;
    ASSERT_OK(reel_target_set(document, target, &desc));
}

/* The hero hangs from the extra, and that from the double by links of every kind. */
static void chain_targets(const model *m, int links)
{
    static const float shear[16] = {1, 0.5F, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 4, 5, 1};
    reel_document *document = m->document;
    reel_target above = reel_target_at(document, DOUBLE);
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    for (int link = 0; link < links; link++) {
        char name[16];
        snprintf(name, sizeof name, "link%d", link);
        reel_target_desc desc = reel_target_defaults();
        desc.name = name;
        desc.parent = above;
        desc.matrix = link % 4 == 0 ? shear : NULL;
        ASSERT_OK(reel_target_add(document, &desc, &above));
        reel_property_desc property = reel_property_defaults();
        property.name = link % 4 == 1 ? "rotation" : "scale";
        property.value = reel_value_floats((const float[]){1.25F, 0.75F, (float)(link % 8) / 4}, 3);
        property.euler = link % 4 == 1 ? REEL_EULER_ZXY : REEL_EULER_NONE;
        if (link % 4 == 1 || link % 4 == 2)
            ASSERT_OK(reel_property_add(document, above, &property, NULL));
    }
    set_parent(document, reel_target_at(document, EXTRA), above);
    set_parent(document, reel_target_at(document, HERO), reel_target_at(document, EXTRA));
    ASSERT_OK(reel_document_commit(document));
}

/* A property's values, or for MODEL_PROPERTIES the target's matrices. */
static reel_status sample(const model *m, int target, int property, const reel_ticks *times,
                          size_t count, void *results)
{
    const reel_sequence root = m->sequences[0].handle;
    if (property == MODEL_PROPERTIES)
        return reel_sample_node(m->document, root, reel_target_at(m->document, (size_t)target),
                                times, count, results, NULL);
    return reel_sample_property(m->document, root, m->properties[target][property], times, count,
                                results, model_widths[property] * sizeof(float), NULL);
}

typedef reel_matrix picture[MODEL_TARGETS][MODEL_PROPERTIES + 1];

static void take_picture(const fixture *s, picture values)
{
    for (int target = 0; target < MODEL_TARGETS; target++) {
        const char *name = model_target_names[target];
        values[target][MODEL_PROPERTIES] = *reel_rig_matrix(s->animator, s->rig, name);
        for (int at = 0; at < MODEL_PROPERTIES; at++)
            if (reel_rig_get(s->animator, s->rig, name, model_property_names[at],
                             &values[target][at], model_widths[at] * sizeof(float)) != REEL_OK)
                ck_abort_msg("reading failed");
    }
}

static void compare(const model *m, const reel_ticks *times, picture *played, size_t repeats)
{
    static reel_ticks asked[TIMES * REPEATS];
    static reel_matrix results[TIMES * REPEATS];
    for (size_t at = 0; at < TIMES * repeats; at++)
        asked[at] = times[at / repeats];
    for (int i = 0; i < MODEL_TARGETS * (MODEL_PROPERTIES + 1); i++) {
        const int target = i % MODEL_TARGETS;
        const int property = i / MODEL_TARGETS;
        const size_t size =
            sizeof(float) * (property == MODEL_PROPERTIES ? 16 : model_widths[property]);
        ASSERT_OK(sample(m, target, property, asked, TIMES * repeats, results));
        for (size_t at = 0; at < TIMES * repeats; at++)
            if (memcmp((const char *)results + at * size,
                       (const char *)&played[at / repeats][target][property], size) != 0)
                ck_abort_msg("result %zu of %d/%d differs", at, target, property);
    }
}

static void compare_all_nodes(const model *m, const reel_ticks *times, picture *played)
{
    static reel_matrix results[TIMES * (MODEL_TARGETS + MANY_LINKS)];
    const size_t nodes = reel_node_count(m->document);
    ck_assert_uint_le(nodes, MODEL_TARGETS + MANY_LINKS);
    ASSERT_OK(
        reel_sample_nodes(m->document, m->sequences[0].handle, times, TIMES, results, nodes, NULL));
    for (size_t at = 0; at < TIMES; at++)
        for (size_t target = 0; target < MODEL_TARGETS; target++)
            if (memcmp((const char *)&results[at * nodes + target],
                       (const char *)&played[at][target][MODEL_PROPERTIES], sizeof *results) != 0)
                ck_abort_msg("node %zu differs at time %zu", target, at);
}

TEST_LOOP(sampling_gives_the_bits_that_playing_gives, SEEDS)
{
    test_random random = {4000 + (uint64_t)iteration};
    model *m = iteration % 3 == 0 ? model_draw(&random, true) : model_draw_layered(&random, true);
    chain_targets(m, iteration % 20 == 0 ? MANY_LINKS : FEW_LINKS);
    fixture s;
    fixture_open(&s, m, 0);
    reel_player_desc desc = reel_player_defaults();
    desc.playback = REEL_PAUSED;
    const reel_player player = fixture_start(&s, 0, &desc);

    /* Forwards, backwards or at random, on and off the grid, and past both ends. */
    const reel_ticks duration = ticks(m->sequences[0].duration);
    reel_ticks times[TIMES];
    picture played[TIMES];
    for (int at = 0; at < TIMES; at++) {
        const int steps[] = {at, TIMES - 1 - at, (int)test_random_below(&random, TIMES)};
        times[at] = duration * (steps[iteration / 3 % 3] - 2) / (TIMES - 5);
        times[at] -= at % 2 ? times[at] % ticks(0.125) : 0;
        const reel_ticks shown = times[at] < duration ? times[at] : duration;
        ASSERT_OK(reel_player_seek(s.animator, player, shown > 0 ? shown : 0));
        fixture_flush(&s);
        take_picture(&s, played[at]);
    }
    compare(m, times, played, 1);
    compare(m, times, played, REPEATS);
    compare_all_nodes(m, times, played);
    fixture_close_with_model(&s);
}

/* The hero moves from 0 to 8 along x in four seconds, and its level is 20. */
static model *make_walk(const reel_allocator *allocator)
{
    model *m = model_create(4);
    model_section *walk = model_animate(m, 0, TRANSLATION, 0, 4);
    model_add_key(&walk->values, 0, 0);
    model_add_key(&walk->values, 4, 8);
    model_hold(m, 0, 20, 1, REEL_BLEND_ABSOLUTE)->end = 2;
    model_build(m, allocator);
    return m;
}

TEST(sampling_refuses_misuse)
{
    model *m = make_walk(NULL);
    reel_document *document = m->document;
    const reel_sequence root = m->sequences[0].handle;
    const reel_property level = m->properties[HERO][LEVEL];
    const reel_ticks times[] = {0, ticks(NAN)};
    reel_target_desc desc = reel_target_defaults();
    desc.name = "music";
    reel_target music;
    ASSERT_OK(reel_target_add(document, &desc, &music));
    reel_matrix out = {{7}};
    reel_error error;
    ASSERT_STATUS(reel_sample_node(NULL, root, music, times, 1, &out, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(sample(m, HERO, LEVEL, NULL, 1, &out), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(sample(m, HERO, LEVEL, times, 1, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(sample(m, HERO, LEVEL, times, 2, &out), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_sample_node(document, (reel_sequence){0}, music, times, 1, &out, NULL),
                  REEL_ERROR_STALE);
    ASSERT_STATUS(reel_sample_node(document, root, (reel_target){0}, times, 1, &out, NULL),
                  REEL_ERROR_STALE);
    ASSERT_STATUS(reel_sample_property(document, root, (reel_property){0}, times, 1, &out, 4, NULL),
                  REEL_ERROR_STALE);
    ASSERT_STATUS(reel_sample_node(document, root, music, times, 1, &out, &error), REEL_ERROR_TYPE);
    ASSERT_CONTAINS(error.message, "\"music\"");
    ASSERT_STATUS(reel_sample_property(document, root, level, times, 1, &out, 8, &error),
                  REEL_ERROR_TYPE);
    ASSERT_CONTAINS(error.message, "\"level\"");
    ASSERT_OK(sample(m, HERO, LEVEL, NULL, 0, NULL));
    ck_assert_float_eq(out.m[0], 7);
    model_destroy(m);
}

TEST_LOOP(a_failed_allocation_writes_no_sample_and_leaks_nothing, 2)
{
    test_heap heap = {0};
    const reel_allocator allocator = test_heap_allocator(&heap);
    model *m = make_walk(&allocator);
    reel_ticks times[TIMES];
    for (int at = 0; at < TIMES; at++)
        times[at] = ticks(at / 16.0);
    const size_t blocks = heap.live_blocks;
    reel_matrix results[TIMES] = {{{7}}};
    reel_status status = REEL_ERROR_MEMORY;
    for (size_t n = 0; status != REEL_OK; n++) {
        ck_assert_float_eq(results[0].m[0], 7);
        test_heap_fail_at(&heap, n);
        status = sample(m, HERO, iteration ? MODEL_PROPERTIES : LEVEL, times, TIMES, results);
        ASSERT_STATUS(status, heap.failures > n ? REEL_ERROR_MEMORY : REEL_OK);
        ck_assert_uint_eq(heap.live_blocks, blocks);
    }
    ck_assert_uint_gt(heap.failures, 8);
    ck_assert_float_eq(iteration ? results[32].m[12] : results[0].m[0], iteration ? 4 : 20);
    model_destroy(m);
    ASSERT_NO_LEAKS(&heap);
}

TEST(animated_euler_angles_turn_a_sampled_node)
{
    model *m = make_walk(NULL);
    reel_document *document = m->document;
    reel_target_desc target = reel_target_defaults();
    target.name = "turntable";
    reel_target turntable;
    ASSERT_OK(reel_target_add(document, &target, &turntable));
    set_parent(document, reel_target_at(document, HERO), turntable);
    reel_property_desc angles = reel_property_defaults();
    angles.name = "rotation";
    angles.value = reel_value_floats((const float[3]){0}, 3);
    angles.euler = REEL_EULER_ZXY;
    reel_track_desc desc = reel_track_defaults();
    ASSERT_OK(reel_property_add(document, turntable, &angles, &desc.property));
    reel_track track;
    ASSERT_OK(reel_track_add(document, m->sequences[0].handle, &desc, &track));
    const reel_section_desc whole = reel_section_defaults();
    reel_section section;
    ASSERT_OK(reel_section_add(document, track, &whole, &section));
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = 2;
    keys.times = (const reel_ticks[]){0, ticks(4)};
    keys.components = 3;
    keys.values = (const float[]){0, 0, 0, 0, 0, 360};
    keys.interp = REEL_INTERP_LINEAR;
    ASSERT_OK(reel_channel_append(document, reel_section_values(document, section), &keys));

    reel_ticks times[TIMES];
    reel_matrix trail[TIMES];
    for (int at = 0; at < TIMES; at++)
        times[at] = ticks(at / 16.0);
    ASSERT_OK(sample(m, HERO, MODEL_PROPERTIES, times, TIMES, trail));
    for (int at = 0; at < TIMES; at++)
        ck_assert_double_eq_tol(trail[at].m[13], at / 8.0 * sin(at * acos(-1) / 32), 1e-4);
    model_destroy(m);
}

typedef struct tracer {
    const model *m;
    reel_target hero;
    uint32_t is_done;
    bool is_consistent;
} tracer;

/* Each commit puts the hero under a parent that stands at x = 100, or takes it away. */
static void *trace(void *context)
{
    tracer *t = context;
    reel_ticks times[TIMES];
    reel_matrix trail[TIMES];
    for (int at = 0; at < TIMES; at++)
        times[at] = ticks(at / 16.0);
    for (int round = 0; round < 2000 && t->is_consistent; round++) {
        t->is_consistent = reel_sample_node(t->m->document, t->m->sequences[0].handle, t->hero,
                                            times, TIMES, trail, NULL) == REEL_OK;
        for (int at = 0; at < TIMES && t->is_consistent; at++)
            t->is_consistent =
                fabsf(trail[at].m[12] - (trail[0].m[12] > 50 ? 100.0F : 0) - (float)at / 8) < 1e-4F;
    }
    ck_pr_store_32(&t->is_done, true);
    return NULL;
}

TEST(another_thread_samples_whole_commits_during_edits)
{
    model *m = make_walk(NULL);
    tracer t = {.m = m, .hero = reel_target_at(m->document, HERO), .is_consistent = true};
    reel_target_desc desc = reel_target_defaults();
    desc.name = "platform";
    desc.matrix = (const float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 100, 0, 0, 1};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, trace, &t), 0);
    do {
        reel_target platform;
        ASSERT_OK(reel_document_begin(m->document, REEL_HISTORY_STEP));
        ASSERT_OK(reel_target_add(m->document, &desc, &platform));
        set_parent(m->document, t.hero, platform);
        ASSERT_OK(reel_document_commit(m->document));
        ASSERT_OK(reel_document_undo(m->document));
    } while (!ck_pr_load_32(&t.is_done));
    pthread_join(thread, NULL);
    ck_assert(t.is_consistent);
    model_destroy(m);
}
