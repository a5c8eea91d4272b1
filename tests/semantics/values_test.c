/* The rules for values, each with numbers worked out by arithmetic. A property's base is 10. */
#include "tests/semantics/fixture.h"
#include "tests/support/test.h"

#include <math.h>

/* Builds the model if need be. */
static void evaluate(model *m, double time, model_property property, float value[4])
{
    fixture s;
    fixture_open(&s, m, 0);
    fixture_play(&s, time, FORWARD, REEL_LOOP_NONE);
    fixture_flush(&s);
    fixture_read(&s, HERO, property, value);
    fixture_close(&s);
}

static float value_at(model *m, double time, model_property property)
{
    float value[4];
    evaluate(m, time, property, value);
    return value[0];
}

static double angle_at(model *m, double time)
{
    float rotation[4];
    evaluate(m, time, ROTATION, rotation);
    return fmod(atan2((double)rotation[2], (double)rotation[3]) * 360 / M_PI + 720, 360);
}

#define ASSERT_LEVEL(m, time, expected) \
    ck_assert_float_eq_tol(value_at(m, time, LEVEL), expected, 1e-5F)

/* Checks the level at the start, and destroys the model. */
#define ASSERT_RESULT(m, expected)                           \
    do {                                                     \
        ck_assert_float_eq(value_at(m, 0, LEVEL), expected); \
        model_destroy(m);                                    \
    } while (0)

/* A sequence whose level is its own time. */
static int add_ruler(model *m, float duration)
{
    const int ruler = model_add_sequence(m, duration);
    model_curve *values = &model_animate(m, ruler, LEVEL, 0, duration)->values;
    model_add_key(values, 0, 0);
    model_add_key(values, duration, duration);
    return ruler;
}

static model_section *add_turn(model *m, double degrees, float weight, reel_blend blend)
{
    model_section *section = model_animate(m, 0, ROTATION, 0, 1);
    section->desc.weight = weight;
    section->desc.blend = blend;
    model_set_angle(model_add_key(&section->values, 0, 0)->value, degrees);
    return section;
}

TEST(steps_of_a_sixtieth_add_up_exactly)
{
    fixture s;
    fixture_open(&s, model_create(300000), 0);
    const reel_player player = fixture_play(&s, 0, FORWARD, REEL_LOOP_NONE);
    /* tests/timeline takes all 14,040,000 one by one; here most come a thousand at a time. */
    for (int frame = 0; frame < 14040000; frame += frame < 40000 ? 1 : 1000)
        if (reel_animator_advance(s.animator, ticks(1.0 / 60) * (frame < 40000 ? 1 : 1000)))
            ck_abort_msg("frame %d failed", frame);
    ck_assert_int_eq(test_player_state(s.animator, player).time, ticks(234000));
    fixture_close_with_model(&s);
}

TEST(a_section_is_active_until_its_end_but_holds_at_its_sequences_end)
{
    model *m = model_create(4);
    model_add_key(&model_animate(m, 0, LEVEL, 1, 2)->values, 0, 20);
    model_curve *fade = &model_animate(m, 0, LEVEL, 3, 4)->values;
    model_add_key(fade, 0, 8);
    model_add_key(fade, 1, 0);
    const double tick = 1.0 / 705600000;
    ASSERT_LEVEL(m, 1 - tick, 10);
    ASSERT_LEVEL(m, 1, 20);
    ASSERT_LEVEL(m, 2 - tick, 20);
    ASSERT_LEVEL(m, 2, 10);
    ASSERT_LEVEL(m, 4, 0);
    ASSERT_LEVEL(m, 99, 0);
    model_destroy(m);
}

TEST_LOOP(each_extrapolation, 5)
{
    static const float after[] = {10, 11, 4, 14, 9};
    static const float before[] = {0, -4, 9, -1, 4};
    model *m = model_create(5);
    model_section *section = model_animate(m, 0, LEVEL, 0, 5);
    section->desc.before = section->desc.after = (reel_extrapolation)iteration;
    /* The keys (0, 0), (1, 8) and (2, 10), a second late to leave room before them. */
    model_add_key(&section->values, 1, 0);
    model_add_key(&section->values, 2, 8);
    model_add_key(&section->values, 3, 10);
    ASSERT_LEVEL(m, 3.5, after[iteration]);
    ASSERT_LEVEL(m, 0.5, before[iteration]);
    model_destroy(m);
}

TEST(of_keys_at_one_time_the_later_holds)
{
    model *m = model_create(3);
    model_curve *values = &model_animate(m, 0, LEVEL, 0, 3)->values;
    model_add_key(values, 0, 0);
    model_add_key(values, 1, 4);
    model_add_key(values, 1, 100)->interp = REEL_INTERP_STEP;
    model_add_key(values, 2, 7);
    ASSERT_LEVEL(m, 0.5, 2);
    ASSERT_LEVEL(m, 1, 100);
    ASSERT_LEVEL(m, 1.9, 100);
    model_destroy(m);
}

TEST(automatic_slopes_are_limited_and_flat_at_the_ends)
{
    model *m = model_create(2);
    model_curve *values = &model_animate(m, 0, LEVEL, 0, 2)->values;
    model_add_key(values, 0, 0)->interp = REEL_INTERP_CUBIC;
    model_add_key(values, 1, 1)->interp = REEL_INTERP_CUBIC;
    model_add_key(values, 2, 11);
    /* The middle slope is 3, not 5.5; half way, Hermite is the mean plus (out - in) / 8. */
    ASSERT_LEVEL(m, 0.5, 0.125F);
    ASSERT_LEVEL(m, 1.5, 6.375F);
    model_destroy(m);
}

TEST(a_light_section_leaves_some_of_the_base)
{
    model *m = model_create(1);
    model_hold(m, 0, 20, 0.25F, REEL_BLEND_ABSOLUTE);
    ASSERT_RESULT(m, 12.5F);
}

TEST(heavy_sections_share_by_weight)
{
    model *m = model_create(1);
    model_hold(m, 0, 20, 1, REEL_BLEND_ABSOLUTE);
    model_hold(m, 0, 40, 3, REEL_BLEND_ABSOLUTE);
    ASSERT_RESULT(m, 35);
}

TEST(an_additive_section_adds_after_the_mix)
{
    model *m = model_create(1);
    model_hold(m, 0, 4, 0.5F, REEL_BLEND_ADDITIVE);
    model_hold(m, 0, 20, 1, REEL_BLEND_ABSOLUTE);
    ASSERT_RESULT(m, 22);
}

TEST_LOOP(override_and_additive_go_in_order, 2)
{
    model *m = model_create(1);
    model_hold(m, 0, 20, 1, REEL_BLEND_ABSOLUTE);
    for (int place = 0; place < 2; place++) {
        if (place == iteration)
            model_hold(m, 0, 40, 0.5F, REEL_BLEND_OVERRIDE);
        else
            model_hold(m, 0, 4, 1, REEL_BLEND_ADDITIVE);
    }
    ASSERT_RESULT(m, iteration == 0 ? 34 : 32);
}

TEST(relative_counts_from_the_base_and_from_base_from_the_first_key)
{
    model *m = model_create(1);
    model_hold(m, 0, 5, 1, REEL_BLEND_RELATIVE);
    model_add_key(&model_hold(m, 0, 100, 0.5F, REEL_BLEND_ADDITIVE_FROM_BASE)->values, 1, 108);
    ASSERT_LEVEL(m, 0.5, 17);
    model_destroy(m);
}

TEST_LOOP(bias_orders_the_layers, 4)
{
    static const struct {
        int32_t bias;
        float weight, result;
    } cases[] = {{100, 1, 40}, {0, 1, 30}, {-1, 1, 20}, {100, 0.25F, 25}};
    model *m = model_create(1);
    const int shot = model_add_sequence(m, 1);
    model_hold(m, 0, 20, 1, REEL_BLEND_ABSOLUTE);
    model_hold(m, shot, 40, 1, REEL_BLEND_ABSOLUTE);
    model_section *section = model_nest(m, 0, shot, 0, 1);
    section->desc.bias = cases[iteration].bias;
    section->desc.weight = cases[iteration].weight;
    ASSERT_RESULT(m, cases[iteration].result);
}

TEST(ramps_multiply_and_are_never_shortened)
{
    model *m = model_create(1);
    model_section *section = model_hold(m, 0, 26, 1, REEL_BLEND_ABSOLUTE);
    section->ease_in = section->ease_out = 2;
    ASSERT_LEVEL(m, 0.5, 11); /* a quarter of a quarter */
    model_destroy(m);
}

TEST(kept_sections_apply_by_their_ends_beneath_all_that_is_active)
{
    model *m = model_create(9);
    const int shot = model_add_sequence(m, 1);
    model_hold(m, shot, 50, 1, REEL_BLEND_ABSOLUTE);
    model_section *late = model_hold(m, 0, 20, 0.5F, REEL_BLEND_ABSOLUTE);
    model_section *early = model_nest(m, 0, shot, 0, 1);
    model_section *faded = model_hold(m, 0, 999, 1, REEL_BLEND_ABSOLUTE);
    late->end = 2;
    faded->end = 3;
    faded->ease_out = 1;
    late->desc.keep = early->desc.keep = faded->desc.keep = true;
    model_hold(m, 0, 1, 1, REEL_BLEND_ADDITIVE)->start = 5;
    ASSERT_LEVEL(m, 4, 35);
    ASSERT_LEVEL(m, 6, 36);
    model_destroy(m);
}

TEST(opposite_turns_meet_the_short_way)
{
    model *m = model_create(1);
    add_turn(m, 170, 1, REEL_BLEND_ABSOLUTE);
    add_turn(m, -170, 1, REEL_BLEND_ABSOLUTE);
    ck_assert_double_eq_tol(angle_at(m, 0), 180, 1e-4);
    model_destroy(m);
}

TEST_LOOP(keys_slerp_and_an_override_mixes, 2)
{
    model *m = model_create(1);
    if (iteration == 0)
        model_set_angle(model_add_key(&add_turn(m, 0, 1, REEL_BLEND_ABSOLUTE)->values, 1, 0)->value,
                        90);
    else
        add_turn(m, 90, 0.25F, REEL_BLEND_OVERRIDE);
    ck_assert_double_eq_tol(angle_at(m, 0.25), iteration == 0 ? 22.5 : 21.598, 1e-3);
    model_destroy(m);
}

TEST(a_stepped_value_goes_to_the_heaviest_and_then_the_later)
{
    static const float weights[] = {0.5F, 0.5F, 0.25F};
    model *m = model_create(1);
    for (int i = 0; i < 3; i++) {
        model_section *section = model_animate(m, 0, MODE, 0, 1);
        section->desc.weight = weights[i];
        model_add_key(&section->values, 0, (float)i);
    }
    ck_assert_float_eq(value_at(m, 0, MODE), 1);
    model_destroy(m);
}

TEST(inner_time_is_clamped_wrapped_or_mirrored)
{
    static const struct {
        reel_loop loop;
        int speed;
        float at_1, at_4;
    } cases[] = {{REEL_LOOP_NONE, 2, 2, 2},
                 {REEL_LOOP_NONE, -2, 0, 0},
                 {REEL_LOOP_REPEAT, 2, 0.5F, 0.5F},
                 {REEL_LOOP_REPEAT, -1, 1.5F, 0.5F},
                 {REEL_LOOP_PING_PONG, 2, 1.5F, 0.5F},
                 {REEL_LOOP_PING_PONG, -1, 0.5F, 0.5F},
                 {REEL_LOOP_REPEAT, 0, 0.5F, 0.5F}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        model *m = model_create(6);
        model_section *section = model_nest(m, 0, add_ruler(m, 2), 1, 6);
        section->offset = 0.5;
        section->desc.speed.numerator = cases[i].speed;
        section->desc.loop = cases[i].loop;
        ASSERT_LEVEL(m, 2, cases[i].at_1);
        ASSERT_LEVEL(m, 5, cases[i].at_4);
        model_destroy(m);
    }
}

TEST_LOOP(only_a_forward_loop_closes_on_its_last_moment, 2)
{
    model *m = model_create(4);
    model_section *section = model_nest(m, 0, add_ruler(m, 2), 0, 4);
    section->desc.loop = REEL_LOOP_REPEAT;
    section->desc.speed.numerator = iteration == 0 ? 1 : -1;
    ASSERT_LEVEL(m, 2, 0);
    ASSERT_LEVEL(m, 4, iteration == 0 ? 2 : 0);
    model_destroy(m);
}

TEST(a_time_warp_replaces_offset_and_speed)
{
    model *m = model_create(4);
    model_section *section = model_nest(m, 0, add_ruler(m, 2), 1, 4);
    section->offset = 1;
    section->desc.speed.numerator = 5;
    model_add_key(&section->warp, 0, 2)->interp = REEL_INTERP_CUBIC;
    model_add_key(&section->warp, 2, 0);
    ASSERT_LEVEL(m, 1.5, 1.6875F);
    ASSERT_LEVEL(m, 3.5, 0);
    model_destroy(m);
}

TEST_LOOP(a_time_warp_is_extended_as_any_curve_is, 3)
{
    static const struct {
        reel_extrapolation after;
        double second_key, time;
        float inner;
    } cases[] = {{REEL_EXTRAPOLATE_LINEAR, 0, 3, 1.5F}, /* keys at one time hold */
                 {REEL_EXTRAPOLATE_CYCLE, 1, 1, 1.5F},  /* the last key is still shown */
                 {REEL_EXTRAPOLATE_OSCILLATE, 1, 2, 0.5F}};
    model *m = model_create(4);
    model_section *section = model_nest(m, 0, add_ruler(m, 2), 0, 4);
    section->desc.after = cases[iteration].after;
    model_add_key(&section->warp, 0, 0.5F)->interp = REEL_INTERP_CUBIC;
    model_key *last = model_add_key(&section->warp, cases[iteration].second_key, 1.5F);
    last->has_in = true;
    last->in[0] = 1;
    ASSERT_LEVEL(m, cases[iteration].time, cases[iteration].inner);
    model_destroy(m);
}

TEST(binds_compose_down_the_tree)
{
    model *m = model_create(1);
    const int scene = model_add_sequence(m, 1);
    const int shot = model_add_sequence(m, 1);
    model_hold(m, shot, 40, 1, REEL_BLEND_ABSOLUTE);
    model_nest(m, scene, shot, 0, 1)->outer[HERO] = DOUBLE;
    model_nest(m, 0, scene, 0, 1)->outer[DOUBLE] = EXTRA;
    fixture s;
    fixture_open(&s, m, 0);
    fixture_play(&s, 0, FORWARD, REEL_LOOP_NONE);
    fixture_flush(&s);
    for (int target = 0; target < MODEL_TARGETS; target++) {
        float value[4];
        fixture_read(&s, (model_target)target, LEVEL, value);
        ck_assert_float_eq(value[0], target == EXTRA ? 40 : 10);
    }
    fixture_close_with_model(&s);
}

TEST(a_player_that_keeps_makes_a_new_base)
{
    model *m = model_create(2);
    model_add_key(&model_hold(m, 0, 0, 1, REEL_BLEND_RELATIVE)->values, 2, 8);
    fixture s;
    fixture_open(&s, m, 0);
    const reel_player player = fixture_play(&s, 0, FORWARD, REEL_LOOP_NONE);
    fixture_step(&s, ticks(1));
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    fixture_flush(&s);
    ck_assert_float_eq(fixture_level(&s), 14);
    ASSERT_OK(reel_player_play(s.animator, player));
    fixture_step(&s, ticks(2));
    ck_assert_float_eq(fixture_level(&s), 22);
    fixture_close_with_model(&s);
}

/* Neither player replaces what is beneath it, so the later kept section hides nothing. */
TEST_LOOP(a_player_keeps_the_hidden_sections_of_a_shot_that_it_shows, 2)
{
    model *m = model_create(4);
    const int shot = model_add_sequence(m, 4);
    for (int at = 1; at <= 2; at++) {
        model_section *kept = model_hold(m, shot, 20.0F * (float)at, 1, REEL_BLEND_ABSOLUTE);
        kept->end = at;
        kept->desc.keep = true;
    }
    model_nest(m, 0, shot, 0, 4);
    m->mask[HERO] = 0.5F;
    fixture s;
    fixture_open(&s, m, 0);
    reel_player_desc desc = reel_player_defaults();
    desc.time = ticks(3);
    desc.mask = iteration ? "soft" : NULL;
    desc.blend = iteration ? REEL_BLEND_ABSOLUTE : REEL_BLEND_ADDITIVE;
    const reel_player player = fixture_start(&s, 0, &desc);
    const float shown = iteration ? ((10 + 20) / 2.0F + 40) / 2 : 10 + 20 + 40;
    fixture_flush(&s);
    ck_assert_float_eq(fixture_level(&s), shown);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    fixture_flush(&s);
    ck_assert_float_eq(fixture_level(&s), shown);
    fixture_close_with_model(&s);
}
