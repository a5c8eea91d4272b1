/* What the verbs on sections and sequences must leave as it was, on random nested sequences. Each
 * iteration is a seed. */
#include "tests/semantics/fixture.h"
#include "tests/support/test.h"

#include <math.h>
#include <reel/edit.h>
#include <reel/inspect.h>

#ifndef SEEDS
#define SEEDS 24
#endif

enum {
    MOMENTS = 65, /* every sixteenth of a second, so on and between all edges */
    VALUES = MODEL_TARGETS * MODEL_PROPERTIES
};

typedef struct film {
    float at[MOMENTS][VALUES][4];
} film;

static void must(const reel_document *document, reel_status status)
{
    if (status != REEL_OK)
        ck_abort_msg("%s: %s", reel_status_name(status), reel_document_message(document));
}

/* The root's values at `first`, and then at each `step`. */
static void shoot(const reel_document *document, reel_ticks first, reel_ticks step, film *out)
{
    memset(out, 0, sizeof *out);
    for (int i = 0; i < MOMENTS * VALUES; i++) {
        const reel_target target =
            reel_target_find(document, model_target_names[i % VALUES / MODEL_PROPERTIES]);
        const reel_property property =
            reel_property_find(document, target, model_property_names[i % MODEL_PROPERTIES]);
        reel_explanation *why = NULL;
        if (!property.id)
            continue;
        must(document, reel_explain(document, reel_sequence_find(document, "root"), property,
                                    first + i / VALUES * step, NULL, &why, NULL));
        float *value = out->at[i / VALUES][i % VALUES];
        if (why->result.type == REEL_TYPE_INT)
            value[0] = (float)why->result.as.integer;
        else
            memcpy(value, why->result.as.floats, why->result.count * sizeof(float));
        reel_explanation_destroy(why);
    }
}

static void assert_same(const film *got, const film *wanted, float tolerance)
{
    for (int i = 0; i < MOMENTS * VALUES * 4; i++) {
        const float a = got->at[i / 4 / VALUES][i / 4 % VALUES][i % 4];
        const float b = wanted->at[i / 4 / VALUES][i / 4 % VALUES][i % 4];
        if (!(fabsf(a - b) <= tolerance * fmaxf(fabsf(b), 10)))
            ck_abort_msg("moment %d, value %d is %.9g, and was %.9g", i / 4 / VALUES,
                         i / 4 % VALUES, (double)a, (double)b);
    }
}

static reel_section any_section(const reel_document *document, test_random *random,
                                reel_section_desc *desc)
{
    for (;;) {
        const reel_sequence sequence = reel_sequence_at(document, test_random_below(random, 4));
        const reel_track track =
            reel_track_at(document, sequence, test_random_below(random, MODEL_TRACKS));
        const reel_section section = reel_section_at(document, track, test_random_below(random, 6));
        *desc = reel_section_defaults();
        if (reel_section_get(document, section, desc) == REEL_OK)
            return section;
    }
}

/* Mostly on the grid, where the edges, keys, seams and events are. Returns how many it made. */
static size_t split_at_random(reel_document *document, test_random *random)
{
    size_t splits = 0;
    for (int i = 0; i < 60; i++) {
        reel_section_desc desc;
        const reel_section section = any_section(document, random, &desc);
        const reel_ticks time = desc.start + ticks(0.125) * test_random_below(random, 10) +
                                (test_random_chance(random, 20) ? 12345 : 0);
        splits += reel_section_split(document, section, time, NULL) == REEL_OK;
    }
    return splits;
}

TEST_LOOP(splitting_changes_no_value, SEEDS)
{
    test_random random = {5000 + (uint64_t)iteration};
    model *m = model_draw_layered(&random, true);
    static film before, after;
    shoot(m->document, 0, ticks(0.0625), &before);
    const size_t splits = split_at_random(m->document, &random);
    ck_assert_uint_ge(splits, 10);
    ck_assert_uint_eq(reel_document_undo_count(m->document), splits);
    shoot(m->document, 0, ticks(0.0625), &after);
    assert_same(&after, &before, 0);
    model_destroy(m);
}

static void play(fixture *s, model *m, int seed)
{
    fixture_open(s, m, 0);
    fixture_play(s, seed % 16 / 8.0, seed % 2 ? FORWARD : BACKWARD, (reel_loop)(1 + seed / 2 % 2));
    for (int step = 0; step < 36; step++)
        fixture_step(s, ticks(0.25));
}

TEST_LOOP(splitting_changes_no_event, 2 * SEEDS)
{
    test_random random = {6000 + (uint64_t)iteration};
    model *m = model_draw_layered(&random, true);
    fixture before, after;
    play(&before, m, iteration);
    split_at_random(m->document, &random);
    play(&after, m, iteration);
    for (size_t i = 0; i < before.event_count && i < after.event_count; i++)
        if (strcmp(after.events[i].name, before.events[i].name) != 0 ||
            after.events[i].time != before.events[i].time)
            ck_abort_msg("event %zu is %s at %g s, and was %s at %g s", i, after.events[i].name,
                         reel_ticks_to_seconds(after.events[i].time), before.events[i].name,
                         reel_ticks_to_seconds(before.events[i].time));
    ck_assert_uint_eq(after.event_count, before.event_count);
    fixture_close(&before);
    fixture_close_with_model(&after);
}

TEST(a_split_outside_the_fades_makes_two_ordinary_sections)
{
    model *m = model_create(4);
    model_section *whole = model_hold(m, 0, 20, 1, REEL_BLEND_ABSOLUTE);
    whole->ease_in = whole->ease_out = 1;
    model_build(m, NULL);
    reel_section right;
    reel_section_desc desc = reel_section_defaults();
    ASSERT_OK(reel_section_split(m->document, whole->handle, ticks(2), &right));
    ASSERT_OK(reel_section_get(m->document, right, &desc));
    ck_assert(desc.start == ticks(2) && desc.head == 0 && desc.ease_in.duration == 0);
    ASSERT_OK(reel_section_split(m->document, right, ticks(3.5), &right));
    ASSERT_OK(reel_section_get(m->document, right, &desc));
    ck_assert(desc.head == ticks(1.5));

    ASSERT_STATUS(reel_section_split(m->document, right, ticks(3.5), NULL), REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(reel_document_message(m->document), "not between 3.5 s and 4 s");
    ck_assert_uint_eq(reel_document_undo_count(m->document), 2);
    model_destroy(m);
}

TEST_LOOP(trimming_and_trimming_back_changes_no_value, SEEDS)
{
    test_random random = {7000 + (uint64_t)iteration};
    model *m = model_draw_layered(&random, true);
    static film before, after;
    shoot(m->document, 0, ticks(0.0625), &before);
    for (int i = 0; i < 20; i++) {
        reel_section_desc desc;
        const reel_section section = any_section(m->document, &random, &desc);
        const reel_channel values = reel_section_values(m->document, section);
        const reel_ticks shift = ticks(0.125) * ((int)test_random_below(&random, 4) - 2);
        reel_value whole = {0}, trimmed = {0};
        (void)reel_channel_sample(m->document, values, ticks(0.3), &whole);
        must(m->document,
             reel_section_trim(m->document, section, desc.start + shift, desc.end + ticks(1)));
        (void)reel_channel_sample(m->document, values, ticks(0.3) - shift, &trimmed);
        ck_assert_mem_eq(&trimmed, &whole, sizeof whole);
        must(m->document, reel_section_trim(m->document, section, desc.start, desc.end));
    }
    shoot(m->document, 0, ticks(0.0625), &after);
    assert_same(&after, &before, 0);
    model_destroy(m);
}

TEST(a_trimmed_clip_shows_what_it_showed)
{
    model *m = model_create(4);
    model_section *clip = model_nest(m, 0, model_add_sequence(m, 8), 0, 4);
    clip->desc.speed = (reel_ratio){3, 2};
    model_build(m, NULL);
    reel_ticks inner;
    ASSERT_OK(reel_section_trim(m->document, clip->handle, ticks(1), ticks(3)));
    ASSERT_OK(reel_time_to_inner(m->document, &clip->handle, 1, ticks(2), &inner, NULL));
    ck_assert_int_eq(inner, ticks(3));
    model_destroy(m);
}

TEST_LOOP(a_sequence_copied_to_another_document_plays_the_same, SEEDS)
{
    test_random random = {8000 + (uint64_t)iteration};
    model *m = model_draw_layered(&random, true);
    reel_document *other;
    ASSERT_OK(reel_document_create(NULL, &other, NULL));
    must(other, reel_sequence_copy(other, NULL, m->document, m->sequences[0].handle, NULL));
    ck_assert_uint_eq(reel_document_undo_count(other), 1);
    static film original, copy;
    shoot(m->document, 0, ticks(0.0625), &original);
    shoot(other, 0, ticks(0.0625), &copy);
    for (int target = 0; target < MODEL_TARGETS; target++)
        for (int i = 0; !reel_target_find(other, model_target_names[target]).id && i < MOMENTS; i++)
            memset(original.at[i][target * MODEL_PROPERTIES], 0,
                   sizeof(float[MODEL_PROPERTIES][4]));
    assert_same(&copy, &original, 0);
    reel_document_destroy(other);
    model_destroy(m);
}

/* Each section of the root is replaced by a copy one second later, and then all is rippled. */
TEST_LOOP(copying_and_rippling_only_delay, SEEDS)
{
    test_random random = {9000 + (uint64_t)iteration};
    model *m = model_draw_layered(&random, true);
    reel_document *document = m->document;
    const model_sequence *root = &m->sequences[0];
    static film before, after;
    shoot(document, 0, ticks(0.0625), &before);
    must(document, reel_sequence_ripple(document, root->handle, ticks(100), ticks(1)));
    for (const model_track *track = root->tracks; track < root->tracks + root->count; track++) {
        for (int i = 0; i < track->count; i++) {
            const model_section *section = &track->sections[i];
            must(document, reel_section_copy(document, track->handle, ticks(section->start + 1),
                                             document, section->handle, NULL));
            must(document, reel_section_remove(document, section->handle));
        }
    }
    must(document, reel_sequence_ripple(document, root->handle, 0, ticks(2)));
    shoot(document, ticks(3), ticks(0.0625), &after);
    assert_same(&after, &before, 0);
    model_destroy(m);
}

TEST(a_ripple_passes_nothing_that_stays)
{
    model *m = model_create(4);
    model_track *track = model_add_track(m, 0, REEL_TRACK_SPAWN);
    model_add_section(track, 1, 2);
    model_add_section(track, 3, 4);
    model_add_event(m, 0, 3.5, "late");
    model_build(m, NULL);
    const reel_sequence root = m->sequences[0].handle;
    ASSERT_STATUS(reel_sequence_ripple(m->document, root, ticks(3), -ticks(2)),
                  REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(reel_document_message(m->document), "section 0: the ripple would pass");
    ck_assert_uint_eq(reel_document_undo_count(m->document), 0);

    const reel_track events = m->sequences[0].tracks[1].handle;
    ASSERT_OK(reel_track_ripple(m->document, events, ticks(3), -ticks(1)));
    ck_assert(reel_key_find(m->document, reel_track_events(m->document, events), ticks(2.5)).id);
    model_destroy(m);
}

/* Doubling is exact in floats too, but for a warp's rounding to ticks. */
TEST_LOOP(half_the_rate_with_frames_kept_plays_half_as_fast, SEEDS)
{
    test_random random = {10000 + (uint64_t)iteration};
    model *m = model_draw_layered(&random, true);
    static film before, after;
    split_at_random(m->document, &random);
    shoot(m->document, ticks(0.01), ticks(0.06), &before);
    must(m->document, reel_sequence_set_rate(m->document, m->sequences[0].handle,
                                             (reel_ratio){12, 1}, REEL_RATE_KEEP_FRAMES));
    shoot(m->document, ticks(0.02), ticks(0.12), &after);
    assert_same(&after, &before, 1e-4F);
    model_destroy(m);
}

TEST(a_scaled_section_starts_where_it_did)
{
    model *m = model_create(8);
    model_section *ramp = model_animate(m, 0, LEVEL, 1, 3);
    model_add_key(&ramp->values, 0, 0);
    model_add_key(&ramp->values, 2, 30);
    model_build(m, NULL);
    ASSERT_OK(reel_section_scale(m->document, ramp->handle, (reel_ratio){3, 2}));
    ASSERT_STATUS(reel_section_scale(m->document, ramp->handle, (reel_ratio){0, 1}),
                  REEL_ERROR_ARGUMENT);
    fixture s;
    fixture_open(&s, m, 0);
    fixture_play(&s, 3.5, FORWARD, REEL_LOOP_NONE);
    fixture_flush(&s);
    ck_assert_float_eq_tol(fixture_level(&s), 25, 1e-5F);
    fixture_close_with_model(&s);
}

static void assert_keys_on_frames(const reel_document *document, reel_channel channel,
                                  reel_ticks origin)
{
    reel_key_desc key = reel_key_defaults();
    for (size_t i = 0; reel_key_get(document, reel_key_at(document, channel, i), &key) == REEL_OK;
         i++)
        if ((origin + key.time) % ticks(0.2) != 0)
            ck_abort_msg("key %zu is between frames", i);
}

TEST_LOOP(snapping_moves_all_to_the_nearest_frame, SEEDS)
{
    test_random random = {11000 + (uint64_t)iteration};
    model *m = model_draw_layered(&random, true);
    reel_document *document = m->document;
    const model_sequence *root = &m->sequences[0];
    ASSERT_OK(
        reel_sequence_set_rate(document, root->handle, (reel_ratio){5, 1}, REEL_RATE_KEEP_SECONDS));
    must(document, reel_sequence_snap(document, root->handle));
    for (const model_track *track = root->tracks; track < root->tracks + root->count; track++) {
        assert_keys_on_frames(document, reel_track_events(document, track->handle), 0);
        for (const model_section *was = track->sections; was < track->sections + track->count;
             was++) {
            reel_section_desc desc = reel_section_defaults();
            must(document, reel_section_get(document, was->handle, &desc));
            ck_assert(desc.start == ticks(floor(was->start * 5 + 0.5) / 5) &&
                      desc.end == ticks(floor(was->end * 5 + 0.5) / 5));
            assert_keys_on_frames(document, reel_section_values(document, was->handle), desc.start);
        }
    }
    model_destroy(m);
}
