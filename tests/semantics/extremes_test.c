/* Random models, with speeds, offsets and warps pushed to the ends of their ranges. */
#include "tests/semantics/fixture.h"
#include "tests/support/test.h"

#include <math.h>

#ifndef SEEDS
#define SEEDS 20
#endif

#define PICK(random, choices) ((choices)[test_random_below(random, (uint32_t)COUNT_OF(choices))])

static void distort_warp(reel_document *document, test_random *random, reel_channel warp)
{
    static const float values[] = {3e38F, -3e38F, 1e-30F, 0.1F, 12345.678F};
    for (size_t i = 0; i < reel_key_count(document, warp); i++) {
        reel_key_desc key = reel_key_defaults();
        ASSERT_OK(reel_key_get(document, reel_key_at(document, warp, i), &key));
        *(i % 2 ? &key.out : &key.value) = reel_value_float(PICK(random, values));
        key.in_weight = (float)test_random_below(random, 2);
        ASSERT_OK(reel_key_set(document, reel_key_at(document, warp, i), &key));
    }
}

/* Mild speeds are near one, in terms so large that a few levels outgrow any exact fraction. */
static void distort_section(reel_document *document, test_random *random, reel_section section,
                            bool mild)
{
    static const reel_ratio speeds[] = {{INT32_MAX, 1}, {-INT32_MAX, 3}, {1, INT32_MAX}, {1, 1}};
    static const reel_ticks offsets[] = {REEL_TICKS_MAX, -REEL_TICKS_MAX, 0, 1};
    reel_section_desc desc = reel_section_defaults();
    ASSERT_OK(reel_section_get(document, section, &desc));
    if (mild) {
        desc.speed.numerator = INT32_MAX - (int32_t)test_random_below(random, 1U << 30);
        desc.speed.denominator = INT32_MAX - (int32_t)test_random_below(random, 1U << 30);
    } else {
        desc.speed = PICK(random, speeds);
        desc.offset = PICK(random, offsets);
        desc.start = test_random_chance(random, 20) ? -REEL_TICKS_MAX : desc.start;
        desc.weight = 3e38F;
    }
    ASSERT_OK(reel_section_set(document, section, &desc));
    if (!mild)
        distort_warp(document, random, reel_section_time_warp(document, section));
}

static model *draw_distorted(test_random *random, bool mild)
{
    model *m = model_draw(random, true);
    ASSERT_OK(reel_document_begin(m->document, REEL_HISTORY_CLEAR));
    for (const model_sequence *s = m->sequences; s < m->sequences + m->count; s++)
        for (const model_track *track = s->tracks; track < s->tracks + s->count; track++)
            for (int i = 0; i < track->count && track->kind == REEL_TRACK_SEQUENCE; i++)
                distort_section(m->document, random, track->sections[i].handle, mild);
    ASSERT_OK(reel_document_commit(m->document));
    return m;
}

static void play(fixture *s, model *m, size_t limit, int steps)
{
    fixture_open(s, m, limit);
    fixture_play(s, 0, (reel_ratio){INT32_MAX, INT32_MAX - 2}, REEL_LOOP_PING_PONG);
    for (int i = 0; i < steps; i++)
        fixture_step(s, ticks(6) / steps);
}

TEST_LOOP(fractions_too_fine_to_hold_lose_and_repeat_no_event, SEEDS)
{
    test_random random = {8000 + (uint64_t)iteration};
    model *m = draw_distorted(&random, true);
    fixture whole;
    fixture cut;
    play(&whole, m, 0, 1);
    play(&cut, m, 0, 48);
    ck_assert_uint_eq(cut.event_count, whole.event_count);
    for (size_t i = 0; i < cut.event_count; i++)
        if (strcmp(cut.events[i].name, whole.events[i].name) != 0)
            ck_abort_msg("event %zu differs", i);
    fixture_close(&cut);
    fixture_close_with_model(&whole);
}

TEST_LOOP(the_largest_numbers_play_and_count_alike_however_they_are_cut, SEEDS)
{
    test_random random = {9000 + (uint64_t)iteration};
    model *m = draw_distorted(&random, false);
    fixture whole;
    fixture cut;
    play(&whole, m, 8, 1);
    play(&cut, m, 8, 3);
    ck_assert(!isnan(fixture_level(&whole)));
    if (whole.dropped != UINT64_MAX)
        ck_assert_uint_eq(cut.event_count + cut.dropped, whole.event_count + whole.dropped);
    fixture_close(&cut);
    fixture_close_with_model(&whole);
}
