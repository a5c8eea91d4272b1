/* Layers, blends on sub-sequences, components, Euler angles and cross-fades, by their numbers. */
#include "tests/semantics/fixture.h"
#include "tests/support/test.h"

#include <math.h>

static float level_at(model *m, double time)
{
    fixture s;
    fixture_open(&s, m, 0);
    fixture_seek(&s, fixture_play(&s, 0, FORWARD, REEL_LOOP_NONE), time);
    const float level = fixture_level(&s);
    fixture_close(&s);
    return level;
}

#define ASSERT_LEVEL(m, time, expected) ck_assert_float_eq_tol(level_at(m, time), expected, 1e-4F)

/* A sequence that holds one level, `depth` sub-sequences down. */
static int add_clip(model *m, float level, int depth)
{
    const int clip = model_add_sequence(m, 4);
    if (depth > 0)
        model_nest(m, clip, add_clip(m, level, depth - 1), 0, 4);
    else
        model_hold(m, clip, level, 1, REEL_BLEND_ABSOLUTE);
    return clip;
}

TEST(a_layer_lays_keys_over_a_clip)
{
    static const struct {
        int32_t layer;
        float level;
    } cases[] = {{0, 20}, {100, 30}, {101, 40}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        model *m = model_create(4);
        model_nest(m, 0, add_clip(m, 20, 0), 0, 4);
        model_hold(m, 0, 40, 1, REEL_BLEND_ABSOLUTE)->desc.layer = cases[i].layer;
        ASSERT_LEVEL(m, 1, cases[i].level);
        model_destroy(m);
    }
}

TEST(the_nearest_blend_above_a_section_decides)
{
    model *m = model_create(4);
    const int outer = model_add_sequence(m, 4);
    const int nod = model_add_sequence(m, 4);
    model_nest(m, 0, outer, 0, 4)->desc.blend = REEL_BLEND_ADDITIVE;
    model_nest(m, outer, nod, 0, 2)->desc.blend = REEL_BLEND_ADDITIVE_FROM_BASE;
    model_nest(m, outer, nod, 2, 4);
    model_add_key(&model_hold(m, nod, 3, 1, REEL_BLEND_ABSOLUTE)->values, 2, 7);
    ASSERT_LEVEL(m, 1, 10 + (5 - 3));
    ASSERT_LEVEL(m, 3, 10 + 5);
    model_destroy(m);
}

/* The clips hold 20 and 40 over a base of 10, and overlap from 1 s to 3 s. */
TEST_LOOP(a_cross_fade_goes_straight_whatever_the_depths_and_blends, 8)
{
    model *m = model_create(4);
    model_track *track = model_add_track(m, 0, REEL_TRACK_SEQUENCE);
    track->cross_fade = true;
    for (int side = 0; side < 2; side++) {
        model_section *section = model_add_section(track, side, 3 + side);
        section->sequence = add_clip(m, side ? 40 : 20, iteration % 2 == side);
        section->desc.blend = iteration >> (1 + side) & 1 ? REEL_BLEND_OVERRIDE : 0;
        section->ease_in = side * 0.25;
        section->ease_out = (1 - side) * 0.25;
    }
    for (int eighth = 0; eighth <= 32; eighth++) {
        const double share = fmin(fmax((eighth / 8.0 - 1) / 2, 0), 1);
        ASSERT_LEVEL(m, eighth / 8.0, (float)(20 + 20 * share));
    }
    model_destroy(m);
}

TEST(what_one_side_of_a_cross_fade_animates_fades_to_its_base)
{
    model *m = model_create(4);
    model_track *track = model_add_track(m, 0, REEL_TRACK_SEQUENCE);
    track->cross_fade = true;
    model_add_section(track, 0, 3)->sequence = add_clip(m, 20, 1);
    model_add_section(track, 1, 4)->sequence = model_add_sequence(m, 4);
    ASSERT_LEVEL(m, 2, 15);
    model_destroy(m);
}

TEST(two_euler_keys_make_two_turns)
{
    model *m = model_create(4);
    model_section *spin = model_animate(m, 0, ROTATION, 0, 4);
    m->sequences[0].tracks[0].euler = REEL_EULER_ZYX;
    model_add_key(&spin->values, 0, 0);
    model_add_key(&spin->values, 4, 0)->value[2] = 720;
    fixture s;
    fixture_open(&s, m, 0);
    fixture_seek(&s, fixture_play(&s, 0, FORWARD, REEL_LOOP_NONE), 2.5);
    float got[4];
    fixture_read(&s, HERO, ROTATION, got);
    ck_assert_float_eq_tol(fabsf(got[2] + got[3]), sqrtf(2), 1e-5F); /* 450 degrees */
    fixture_close_with_model(&s);
}
