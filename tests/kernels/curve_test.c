#include "systems/pose/euler.h"
#include "systems/pose/rotation.h"
#include "tests/kernels/reference.h"
#include "tests/kernels/scenes.h"
#include "tests/support/allocator.h"
#include "tests/support/test.h"

#include <float.h>
#include <math.h>

static const reel_allocator standard = {0};

static reel_ticks at(double seconds)
{
    return llround(seconds * (double)REEL_TICKS_PER_SECOND);
}

/* One float, with a key every second and automatic slopes. */
static const reel_curve *make_curve(const float *values, uint32_t count, reel_interp interp,
                                    reel_extrapolation outside)
{
    reel_curve_draft draft = {.type = REEL_TYPE_FLOAT,
                              .width = 1,
                              .key_count = count,
                              .before = outside,
                              .after = outside,
                              .shaped = true};
    ck_assert(reel_curve_begin(&standard, &draft));
    for (uint32_t key = 0; key < count; key++) {
        draft.times[key] = at(key);
        draft.interps[key] = (uint8_t)interp;
        draft.values[key] = values[key];
        draft.shapes[key] = (reel_key_shape){.in_weight = REEL_DEFAULT_HANDLE_WEIGHT,
                                             .out_weight = REEL_DEFAULT_HANDLE_WEIGHT,
                                             .automatic_in = true,
                                             .automatic_out = true};
    }
    return reel_curve_finish(&draft);
}

static float value_at(const reel_curve *curve, reel_ticks time)
{
    float value = 0;
    reel_curve_sample(curve, time, &value);
    return value;
}

TEST_LOOP(each_extrapolation_continues_the_keys, 5)
{
    static const float after[] = {10, 11, 4, 14, 9};
    static const float before[] = {0, -4, 9, -1, 4};
    const reel_curve *curve =
        make_curve((float[]){0, 8, 10}, 3, REEL_INTERP_LINEAR, (reel_extrapolation)iteration);
    ck_assert_float_eq(value_at(curve, at(2.5)), after[iteration]);
    ck_assert_float_eq(value_at(curve, at(-0.5)), before[iteration]);
    ck_assert_float_eq(value_at(curve, at(2)), 10);
    reel_curve_release(curve);
}

TEST(automatic_slopes_are_flat_at_extremes_and_never_overshoot)
{
    const reel_curve *curve =
        make_curve((float[]){0, 2, 5, 5.5F, 40, 1}, 6, REEL_INTERP_CUBIC, REEL_EXTRAPOLATE_HOLD);
    static const float slopes[] = {0, 2.5F, 1.5F, 1.5F, 0, 0};
    for (size_t key = 0; key < COUNT_OF(slopes); key++) {
        ck_assert_float_eq(curve->in_slopes[key], slopes[key]);
        ck_assert_float_eq(curve->out_slopes[key], slopes[key]);
    }
    for (int step = 0; step < 400; step++)
        ck_assert(value_at(curve, at(step / 100.0)) <= value_at(curve, at((step + 1) / 100.0)));
    reel_curve_release(curve);
}

TEST_LOOP(equal_keys_hold_their_value_exactly, 2)
{
    const reel_interp interp = iteration ? REEL_INTERP_CUBIC : REEL_INTERP_LINEAR;
    const reel_curve *curve =
        make_curve((float[]){0.1F, 0.1F, 7}, 3, interp, REEL_EXTRAPOLATE_HOLD);
    for (int step = 0; step <= 97; step++)
        ck_assert_float_eq(value_at(curve, at(step / 97.0)), 0.1F);
    reel_curve_release(curve);
}

TEST_LOOP(the_largest_floats_do_not_overflow, 2)
{
    const reel_interp interp = iteration ? REEL_INTERP_CUBIC : REEL_INTERP_LINEAR;
    const reel_curve *curve =
        make_curve((float[]){-FLT_MAX, FLT_MAX}, 2, interp, REEL_EXTRAPOLATE_CYCLE_OFFSET);
    ck_assert_float_eq(value_at(curve, 0), -FLT_MAX);
    ck_assert(fabsf(value_at(curve, at(0.5))) < FLT_MAX * 1e-6F);
    ck_assert_float_eq(value_at(curve, at(1)), FLT_MAX);
    ck_assert_float_eq(value_at(curve, at(9.5)), FLT_MAX);
    reel_curve_release(curve);
}

TEST(slerp_is_within_a_millionth_at_every_angle)
{
    double worst = 0;
    for (int degrees = 0; degrees < 360; degrees++) {
        const double half = (degrees + 0.01) * M_PI / 360;
        const float from[4] = {0, 0, 0, 1};
        const float to[4] = {0, (float)sin(half), 0, (float)cos(half)};
        const double short_half = degrees < 180 ? half : half - M_PI;
        for (int step = -32; step <= 96; step++) {
            float result[4];
            reel_rotation_slerp(from, to, (float)step / 64, result);
            worst = fmax(worst, fabs(result[1] - sin(short_half * step / 64)));
            worst = fmax(worst, fabs(result[3] - cos(short_half * step / 64)));
        }
    }
    ck_assert_double_le(worst, 1e-6);
}

TEST_LOOP(euler_angles_give_the_product_of_three_turns_with_its_sign, 6)
{
    const reel_euler_order order = (reel_euler_order)(REEL_EULER_XYZ + iteration);
    test_random random = {order};
    double worst = 0;
    float rotation[4];
    for (int i = 0; i < 5000; i++) {
        float degrees[3];
        double expected[4];
        for (int c = 0; c < 3; c++)
            degrees[c] = test_random_float(&random, -1, 1) * (i % 2 ? 400 : 1e6F);
        reel_euler_to_rotation(degrees, order, rotation);
        reference_euler((double[]){degrees[0], degrees[1], degrees[2]}, order, expected);
        for (int c = 0; c < 4; c++)
            worst = fmax(worst, fabs(rotation[c] - expected[c]));
    }
    ck_assert_double_le(worst, 4e-7);
    reel_euler_to_rotation((float[]){FLT_MAX, 1e12F, -1e20F}, order, rotation);
    ck_assert(reel_rotation_is_unit(rotation));
}

TEST(rotations_of_any_length_are_normalised)
{
    static const float sizes[] = {1e-40F, 1e-20F, 0.5F, 1e20F, 3e38F};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        float rotation[4] = {0, -sizes[s], 0, sizes[s]};
        reel_rotation_normalise(rotation);
        ck_assert_float_eq_tol(rotation[1], -sqrtf(0.5F), 1e-6F);
        ck_assert(reel_rotation_is_unit(rotation));
    }
    float nothing[4] = {0};
    reel_rotation_normalise(nothing);
    ck_assert_mem_eq(nothing, ((float[]){0, 0, 0, 1}), sizeof nothing);
}

TEST(eases_follow_their_bezier_even_where_it_is_flat)
{
    /* With both x at zero, x is s cubed; with y at thirds, y is s. */
    const reel_ease cube_root = {0, 1 / 3.0F, 0, 2 / 3.0F};
    const reel_ease stalled = {1, 1 / 3.0F, 0, 2 / 3.0F};
    for (int step = 0; step <= 64; step++) {
        const float s = (float)step / 64;
        const float stalled_x = 0.5F + 4 * (s - 0.5F) * (s - 0.5F) * (s - 0.5F);
        ck_assert_float_eq_tol(reel_ease_apply(cube_root, s * s * s), s, 1e-6F);
        ck_assert_float_eq_tol(reel_ease_apply(stalled, stalled_x), s, 1e-6F);
        ck_assert_float_eq(reel_ease_apply((reel_ease){0}, s), s);
    }
    ck_assert_float_eq(reel_ease_apply((reel_ease){0.3F, -2, 0.9F, 4}, 1), 1);
}

/* From 0 to 1, with an ease or with handles. Their lengths lean on 0 and 1, where time stalls. */
static const reel_curve *steep_segment(test_random *random, bool cubic, reel_ticks length)
{
    float shares[2];
    for (int i = 0; i < 2; i++) {
        const float near = test_random_float(random, 0, 1) *
                           (float[]){0, 1e-3F, 0.1F, 1}[test_random_below(random, 4)];
        shares[i] = test_random_chance(random, 50) ? near : 1 - near;
    }
    const float y1 = test_random_float(random, 0, 1);
    const float y2 = test_random_float(random, 0, 1);
    reel_curve_draft draft = {.type = REEL_TYPE_FLOAT, .width = 1, .key_count = 2, .shaped = true};
    ck_assert(reel_curve_begin(&standard, &draft));
    for (int key = 0; key < 2; key++) {
        draft.times[key] = key * length;
        draft.interps[key] = cubic ? REEL_INTERP_CUBIC : REEL_INTERP_LINEAR;
        draft.values[key] = (float)key;
        draft.in_slopes[key] = draft.out_slopes[key] =
            (key ? y2 : y1) * (float)at(1) / (float)length;
        draft.shapes[key] = (reel_key_shape){.out_weight = shares[0],
                                             .in_weight = shares[1],
                                             .ease = {shares[0], y1, shares[1], y2},
                                             .eased = !cubic};
    }
    return reel_curve_finish(&draft);
}

TEST_LOOP(eases_and_handles_are_within_a_millionth_where_they_are_vertical, 2)
{
    test_random random = {7};
    double worst = 0;
    for (int segment = 0; segment < 1000; segment++) {
        const reel_ticks length = at(test_random_float(&random, 0.1F, 20));
        const reel_curve *curve = steep_segment(&random, iteration, length);
        for (int i = 0; i < 60; i++) {
            const double away = ldexp(test_random_float(&random, 0, 0.5F), -(i / 4 * 2));
            const reel_ticks time =
                llround((double[]){away, 0.5 - away, 0.5 + away, 1 - away}[i % 4] * (double)length);
            double expected = 0;
            reference_sample(curve, time, &expected);
            if (2 * time != length) /* there the reference itself is only within 3e-6 */
                worst = fmax(worst, fabs(value_at(curve, time) - expected));
        }
        reel_curve_release(curve);
    }
    ck_assert_double_le(worst, 1e-6);
}

TEST(random_curves_agree_with_the_reference)
{
    for (uint64_t seed = 0; seed < 3000; seed++) {
        test_random random = {seed};
        const bool rotation = seed % 2;
        const curve_recipe recipe = scene_recipe(&random);
        const reel_curve *curve =
            scene_curve(&random, recipe, rotation ? REEL_TYPE_QUAT : REEL_TYPE_FLOAT, 4);
        for (int i = 0; i < 30; i++) {
            const reel_ticks time = scene_time(&random, curve);
            float value[4];
            double expected[4];
            reel_curve_sample(curve, time, value);
            const double tolerance = 1e-6 * reference_sample(curve, time, expected);
            for (int c = 0; c < 4; c++) {
                if (!(fabs(value[c] - expected[c]) <= tolerance))
                    ck_abort_msg("seed %d, sample %d: %.9g, not %.9g", (int)seed, i, value[c],
                                 expected[c]);
            }
        }
        reel_curve_release(curve);
    }
}

TEST(stepped_curves_show_the_key_that_the_reference_picks)
{
    for (uint64_t seed = 0; seed < 500; seed++) {
        test_random random = {seed};
        const curve_recipe recipe = scene_recipe(&random);
        const reel_curve *curve = scene_curve(&random, recipe, REEL_TYPE_INT, 0);
        for (int i = 0; i < 30; i++) {
            const reel_ticks time = scene_time(&random, curve);
            if (reel_curve_sample_bits(curve, time) != curve->bits[reference_key(curve, time)])
                ck_abort_msg("seed %d, sample %d", (int)seed, i);
        }
        reel_curve_release(curve);
    }
}

TEST(a_curve_is_one_allocation_that_lives_until_its_last_release)
{
    test_heap heap = {0};
    const reel_allocator allocator = test_heap_allocator(&heap);
    reel_curve_draft draft = {.type = REEL_TYPE_FLOAT, .width = 3, .key_count = 9, .shaped = true};
    test_heap_fail_at(&heap, 0);
    ck_assert(!reel_curve_begin(&allocator, &draft));
    ck_assert(reel_curve_begin(&allocator, &draft));
    reel_curve_retain(draft.curve);
    reel_curve_release(draft.curve);
    ck_assert_uint_eq(heap.live_blocks, 1);
    reel_curve_release(draft.curve);
    ASSERT_NO_LEAKS(&heap);
}
