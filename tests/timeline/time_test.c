#include "systems/time/exact.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

#include <fenv.h>
#include <math.h>

#define ASSERT_RATIO(value, top, bottom)                        \
    do {                                                        \
        const reel_ratio ratio = reel_ratio_from_double(value); \
        ck_assert_int_eq(ratio.numerator, top);                 \
        ck_assert_int_eq(ratio.denominator, bottom);            \
    } while (0)

TEST(the_usual_rates_divide_a_second)
{
    static const reel_ratio rates[] = {{24, 1},  {25, 1},    {30000, 1001}, {90, 1},
                                       {144, 1}, {44100, 1}, {48000, 1}};
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        ck_assert_int_eq(reel_ticks_from_frames(1, rates[i]) * rates[i].numerator,
                         INT64_C(705600000) * rates[i].denominator);
}

TEST(seconds_round_to_the_nearest_tick_with_halves_up)
{
    ck_assert_int_eq(reel_ticks_from_seconds(0.7), 493920000);
    ck_assert_int_eq(reel_ticks_from_seconds(1e-300), 0);
    ck_assert_int_eq(reel_ticks_from_seconds(1.0 / 1024), 689063); /* 689,062.5 */
    ck_assert_int_eq(reel_ticks_from_seconds(-1.0 / 1024), -689062);
    for (int tick = -2000; tick < 2000; tick++)
        if (reel_ticks_from_seconds((tick + 0.5) / 705600000) != tick + 1 ||
            reel_ticks_from_seconds((tick + 0.499) / 705600000) != tick)
            ck_abort_msg("tick %d", tick);
}

TEST(ticks_survive_a_trip_through_seconds)
{
    test_random random = {1};
    for (int i = 0; i < 20000; i++) {
        const reel_ticks time = (int64_t)test_random_next(&random) / (INT64_C(1) << (12 + i % 50));
        if (reel_ticks_from_seconds(reel_ticks_to_seconds(time)) != time)
            ck_abort_msg("%lld ticks moved", (long long)time);
    }
}

TEST(the_hosts_rounding_mode_moves_no_tick)
{
    fesetround(FE_DOWNWARD);
    const reel_ticks time = reel_ticks_from_seconds(0.7);
    const reel_ratio ratio = reel_ratio_from_double(0.3);
    fesetround(FE_TONEAREST);
    ck_assert_int_eq(time, 493920000);
    ck_assert_int_eq(ratio.denominator, 10);
}

TEST(frames_round_halves_up)
{
    ck_assert_int_eq(reel_ticks_from_frames(1, (reel_ratio){1024, 1}), 689063);
    ck_assert_int_eq(reel_ticks_from_frames(-1, (reel_ratio){1024, 1}), -689062);
    ck_assert_int_eq(reel_ticks_from_frames(1, (reel_ratio){11, 1}), 64145455);
}

TEST(what_is_no_time_is_invalid)
{
    ck_assert_int_eq(reel_ticks_from_seconds(NAN), REEL_TICKS_INVALID);
    ck_assert_int_eq(reel_ticks_from_seconds(-INFINITY), REEL_TICKS_INVALID);
    ck_assert_int_eq(reel_ticks_from_seconds(148 * 86400.0), REEL_TICKS_INVALID);
    ck_assert_int_eq(reel_ticks_from_seconds(147 * 86400.0), 147 * 86400 * REEL_TICKS_PER_SECOND);
    ck_assert_int_eq(reel_ticks_from_frames(INT64_MIN, (reel_ratio){1, INT32_MAX}),
                     REEL_TICKS_INVALID);
    ck_assert_int_eq(reel_ticks_from_frames(1, (reel_ratio){0, 1}), REEL_TICKS_INVALID);
    ck_assert_int_eq(reel_ticks_from_frames(1, (reel_ratio){24, 0}), REEL_TICKS_INVALID);
    ck_assert(isnan(reel_ticks_to_seconds(REEL_TICKS_INVALID)));
}

TEST(a_double_becomes_the_simplest_ratio)
{
    ASSERT_RATIO(0.3, 3, 10);
    ASSERT_RATIO(-2.5, -5, 2);
    ASSERT_RATIO(1.0 / 3, 1, 3);
    ASSERT_RATIO(30000.0 / 1001, 30000, 1001);
    ASSERT_RATIO(29.97, 2997, 100);
    ASSERT_RATIO(0, 0, 1);
    ASSERT_RATIO(1e-30, 0, 1);
    ASSERT_RATIO(1e-9, 1, 1000000000);
    ASSERT_RATIO(4e-10, 1, INT32_MAX);
    ASSERT_RATIO(2147483647, INT32_MAX, 1);
    ASSERT_RATIO(M_PI, 245850922, 78256779);
    ASSERT_RATIO(3e9, 0, 0);
    ASSERT_RATIO(NAN, 0, 0);
}

TEST(scaling_there_and_back_is_exact)
{
    test_random random = {2};
    for (int i = 0; i < 5000; i++) {
        const int64_t parts = 1 + test_random_below(&random, INT32_MAX);
        const reel_exact time = {(int64_t)test_random_next(&random) / 2048,
                                 test_random_below(&random, (uint32_t)parts), parts};
        const int64_t top = (1 + (int64_t)test_random_below(&random, INT32_MAX)) * (i % 2 ? -1 : 1);
        const int64_t bottom = 1 + test_random_below(&random, INT32_MAX);
        if (reel_exact_compare(reel_exact_scale(reel_exact_scale(time, top, bottom), bottom, top),
                               time) != 0)
            ck_abort_msg("case %d moved", i);
    }
}

TEST(a_fraction_too_fine_to_hold_stays_between_its_ticks)
{
    reel_exact time = reel_exact_ticks(1);
    for (int i = 0; i < 5; i++)
        time = reel_exact_scale(time, 1, INT32_MAX);
    ck_assert_int_eq(reel_exact_compare(time, reel_exact_ticks(0)), 1);
    ck_assert_int_eq(reel_exact_compare(reel_exact_scale(time, -1, 3), reel_exact_ticks(0)), -1);
    ck_assert(reel_exact_nearest(time) == 0);
}
