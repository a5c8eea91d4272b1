#include "systems/time/playhead.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

static const reel_ratio forward = {1, 1};
static const reel_ratio backward = {-1, 1};

static reel_ticks time_after(reel_playhead *playhead, reel_ticks step)
{
    reel_playhead_advance(playhead, step);
    return reel_playhead_time(playhead);
}

static reel_ticks wait_for_finish(const reel_playhead *playhead)
{
    return reel_playhead_wait(playhead, reel_playhead_distance_to_finish(playhead));
}

static reel_travel play_to(reel_playhead *playhead, reel_ticks time)
{
    return reel_playhead_move(playhead, reel_playhead_distance_to(playhead, time));
}

TEST(fourteen_million_frames_end_on_the_second)
{
    reel_playhead playhead = reel_playhead_make(REEL_TICKS_MAX, 0, forward, REEL_LOOP_NONE, 0);
    const reel_ticks frame = reel_ticks_from_seconds(1.0 / 60);
    for (int i = 0; i < 14040000; i++)
        reel_playhead_step(&playhead, frame);
    ck_assert_int_eq(reel_playhead_time(&playhead), 234000 * REEL_TICKS_PER_SECOND);
}

TEST(it_shows_the_nearest_tick_and_loses_no_fraction)
{
    reel_playhead playhead = reel_playhead_make(100, 0, (reel_ratio){1, 4}, REEL_LOOP_NONE, 0);
    ck_assert_int_eq(time_after(&playhead, 1), 0);
    ck_assert_int_eq(time_after(&playhead, 1), 1);
    reel_playhead_set_rate(&playhead, (reel_ratio){2, 6});
    ck_assert_int_eq(reel_playhead_rate(&playhead).denominator, 3);
    ck_assert_int_eq(time_after(&playhead, 2), 1); /* 7/6 */
    ck_assert_int_eq(time_after(&playhead, 1), 2); /* 3/2 */
    reel_playhead_set_rate(&playhead, (reel_ratio){-1, 100});
    ck_assert_int_eq(time_after(&playhead, 1), 1);
    ck_assert_int_eq(wait_for_finish(&playhead), 149);
}

TEST_LOOP(a_fraction_that_no_rate_can_hold_is_rounded_backwards, 2)
{
    reel_playhead playhead = reel_playhead_make(9, 4, (reel_ratio){1, 3}, REEL_LOOP_NONE, 0);
    reel_playhead_advance(&playhead, 1);
    reel_playhead_set_rate(&playhead, (reel_ratio){iteration ? -INT32_MAX : INT32_MAX, 1});
    ck_assert_int_eq(reel_playhead_time(&playhead), iteration ? 5 : 4);
}

TEST(a_start_is_wrapped_or_clamped)
{
    static const struct {
        reel_loop loop;
        int rate;
        reel_ticks start, shown, next;
    } cases[] = {{REEL_LOOP_NONE, 1, -5, 0, 1},       {REEL_LOOP_NONE, -1, 50, 10, 9},
                 {REEL_LOOP_REPEAT, 1, 23, 3, 4},     {REEL_LOOP_REPEAT, 1, -3, 7, 8},
                 {REEL_LOOP_REPEAT, 1, 10, 0, 1},     {REEL_LOOP_REPEAT, -1, 0, 0, 9},
                 {REEL_LOOP_REPEAT, -1, 23, 3, 2},    {REEL_LOOP_PING_PONG, 1, 13, 7, 6},
                 {REEL_LOOP_PING_PONG, -1, 13, 7, 8}, {REEL_LOOP_PING_PONG, -1, 3, 3, 2},
                 {REEL_LOOP_PING_PONG, -1, 0, 0, 1},  {REEL_LOOP_PING_PONG, 1, 10, 10, 9}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reel_playhead playhead = reel_playhead_make(
            10, cases[i].start, (reel_ratio){cases[i].rate, 1}, cases[i].loop, 0);
        ck_assert_int_eq(reel_playhead_time(&playhead), cases[i].shown);
        ck_assert_int_eq(time_after(&playhead, 1), cases[i].next);
    }
}

TEST(the_last_pass_holds_its_last_tick)
{
    reel_playhead playhead = reel_playhead_make(10, 4, forward, REEL_LOOP_REPEAT, 3);
    ck_assert_int_eq(wait_for_finish(&playhead), 26);
    reel_travel travel = reel_playhead_advance(&playhead, 6);
    ck_assert(travel.seams == 1 && travel.includes_start && !travel.finished);
    ck_assert_int_eq(reel_playhead_time(&playhead), 0);
    travel = reel_playhead_advance(&playhead, 1000);
    ck_assert(travel.seams == 1 && !travel.includes_start && travel.finished);
    ck_assert_int_eq(reel_playhead_time(&playhead), 10);
    ck_assert(!reel_playhead_advance(&playhead, 5).finished);
    ck_assert_int_eq(wait_for_finish(&playhead), REEL_NEVER);

    reel_playhead_rewind(&playhead);
    ck_assert_int_eq(wait_for_finish(&playhead), 30);
}

TEST(any_travel_takes_one_call)
{
    reel_playhead playhead =
        reel_playhead_make(1, 0, (reel_ratio){INT32_MAX, 1}, REEL_LOOP_PING_PONG, 0);
    ck_assert_uint_eq(reel_playhead_advance(&playhead, 2).seams, 2 * (uint64_t)INT32_MAX);
    ck_assert_uint_eq(reel_playhead_advance(&playhead, REEL_TICKS_MAX - 1).seams, UINT64_MAX);
    ck_assert_int_eq(reel_playhead_time(&playhead), 1);
}

TEST(a_range_of_no_length_finishes_at_once_or_stands_for_ever)
{
    reel_playhead once = reel_playhead_make(0, 5, forward, REEL_LOOP_REPEAT, 2);
    ck_assert_int_eq(wait_for_finish(&once), 0);
    ck_assert(reel_playhead_advance(&once, 0).finished);
    reel_playhead ever = reel_playhead_make(0, 5, forward, REEL_LOOP_REPEAT, 0);
    const reel_travel travel = reel_playhead_advance(&ever, 100);
    ck_assert(!travel.finished && travel.seams == 0 && travel.end == 0);
}

TEST(reversing_on_a_seam_uses_up_no_pass)
{
    reel_playhead playhead = reel_playhead_make(10, 0, forward, REEL_LOOP_REPEAT, 3);
    reel_playhead_advance(&playhead, 10);
    reel_playhead_reverse(&playhead);
    ck_assert_int_eq(wait_for_finish(&playhead), 20);
    ck_assert_uint_eq(reel_playhead_advance(&playhead, 3).seams, 0);
    ck_assert_int_eq(reel_playhead_time(&playhead), 7);
}

TEST_LOOP(a_finished_playhead_reverses_back_the_way_it_came, 3)
{
    reel_playhead playhead = reel_playhead_make(10, 0, forward, (reel_loop)iteration, 3);
    ck_assert(reel_playhead_advance(&playhead, 100).finished);
    reel_playhead_reverse(&playhead);
    ck_assert_int_eq(time_after(&playhead, 4), 6);
    ck_assert_int_eq(wait_for_finish(&playhead), iteration == 0 ? 6 : 26);
}

TEST(a_new_rate_steers_a_finished_playhead_once_it_is_moved)
{
    reel_playhead playhead = reel_playhead_make(10, 0, forward, REEL_LOOP_NONE, 0);
    reel_playhead_advance(&playhead, 10);
    reel_playhead_set_rate(&playhead, backward);
    ck_assert_int_eq(time_after(&playhead, 3), 10);
    reel_playhead_seek(&playhead, 5);
    ck_assert_int_eq(time_after(&playhead, 1), 4);
}

TEST(play_to_goes_straight_in_either_direction)
{
    reel_playhead playhead = reel_playhead_make(10, 6, (reel_ratio){1, 3}, REEL_LOOP_REPEAT, 2);
    reel_travel travel = play_to(&playhead, 2);
    ck_assert(travel.start == 6 && travel.end == 2 && travel.direction == -1 && travel.seams == 0);
    travel = play_to(&playhead, 99);
    ck_assert(travel.direction == 1 && travel.seams == 1 && !travel.finished);
    ck_assert(play_to(&playhead, 10).finished);
}

TEST(a_range_bounds_the_passes_and_follows_the_duration)
{
    reel_playhead playhead = reel_playhead_make(100, 5, forward, REEL_LOOP_REPEAT, 0);
    reel_playhead_set_range(&playhead, 20, 30, 100);
    ck_assert_int_eq(time_after(&playhead, 13), 23);
    reel_playhead_set_duration(&playhead, 200);
    ck_assert_int_eq(time_after(&playhead, 10), 23);
    reel_playhead_set_range(&playhead, 20, REEL_SEQUENCE_END, 200);
    reel_playhead_set_duration(&playhead, 300);
    ck_assert_int_eq(time_after(&playhead, 250), 273);
    reel_playhead_set_loop(&playhead, REEL_LOOP_NONE, 0);
    reel_playhead_set_duration(&playhead, 10);
    ck_assert_int_eq(reel_playhead_time(&playhead), 10);
    ck_assert(reel_playhead_advance(&playhead, 1).finished);
}

TEST_LOOP(short_steps_end_where_one_long_step_does, 30)
{
    test_random random = {(uint64_t)iteration};
    const reel_ratio rate = {(int32_t)test_random_below(&random, 41) - 20,
                             1 + (int32_t)test_random_below(&random, 9)};
    reel_playhead whole = reel_playhead_make(50, test_random_below(&random, 200), rate,
                                             (reel_loop)(iteration % 3), iteration % 2 ? 40 : 0);
    reel_playhead cut = whole;
    const reel_ticks wait = wait_for_finish(&whole);
    reel_ticks total = 0;
    uint64_t seams = 0;
    for (int i = 0; i < 300; i++) {
        const reel_ticks step = test_random_below(&random, 12);
        total += step;
        reel_playhead quick = cut;
        reel_playhead_step(&quick, step);
        seams += reel_playhead_advance(&cut, step).seams;
        ck_assert(reel_playheads_are_equal(&quick, &cut));
        if (cut.finished != (total >= wait))
            ck_abort_msg("finished at %lld, not %lld", (long long)total, (long long)wait);
    }
    ck_assert_uint_eq(reel_playhead_advance(&whole, total).seams, seams);
    ck_assert(cut.ticks == whole.ticks && cut.remainder == whole.remainder);
    ck_assert(cut.direction == whole.direction && cut.passes_left == whole.passes_left);
}
