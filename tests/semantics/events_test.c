/* The rules for events, each with a case worked out on paper. */
#include "tests/semantics/fixture.h"
#include "tests/support/test.h"

#include <stdio.h>

static void add_keys(model *m, int sequence)
{
    const double duration = m->sequences[sequence].duration;
    model_add_event(m, sequence, 0, "first");
    model_add_event(m, sequence, duration / 2, "mid");
    model_add_event(m, sequence, duration, "last");
}

static reel_player play_keys(fixture *s, double time, reel_ratio rate, reel_loop loop)
{
    model *m = model_create(2);
    add_keys(m, 0);
    fixture_open(s, m, 0);
    return fixture_play(s, time, rate, loop);
}

/* A root of ten seconds, with a section from 2 s that plays a second of keys. */
static model_section *nest_keys(model **m, double end, reel_loop loop)
{
    *m = model_create(10);
    const int shot = model_add_sequence(*m, 1);
    add_keys(*m, shot);
    model_section *section = model_nest(*m, 0, shot, 2, end);
    section->desc.loop = loop;
    return section;
}

/* Each event of a whole pass, with its time. It destroys the model. */
static const char *timetable(model *m, reel_ratio rate)
{
    static char text[512];
    fixture s;
    fixture_open(&s, m, 0);
    fixture_play(&s, rate.numerator > 0 ? 0 : 10, rate, REEL_LOOP_NONE);
    fixture_step(&s, ticks(10));
    text[0] = '\0';
    for (size_t i = 0; i < s.event_count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s@%.12g", i > 0 ? " " : "",
                 s.events[i].name, reel_ticks_to_seconds(s.events[i].time));
    fixture_close_with_model(&s);
    return text;
}

TEST(a_step_includes_its_end_and_only_a_first_step_its_start)
{
    fixture s;
    const reel_player player = play_keys(&s, 0, FORWARD, REEL_LOOP_NONE);
    fixture_step(&s, ticks(1) - 1);
    ASSERT_STORY(&s, "first");
    fixture_step(&s, 1);
    ASSERT_STORY(&s, "mid");
    ASSERT_OK(reel_player_pause(s.animator, player));
    ASSERT_OK(reel_player_play(s.animator, player));
    fixture_step(&s, 1);
    ASSERT_STORY(&s, "");
    fixture_seek(&s, player, 1);
    ASSERT_STORY(&s, "");
    fixture_step(&s, ticks(5));
    ASSERT_STORY(&s, "mid last");
    fixture_close_with_model(&s);
}

TEST(play_to_fires_on_the_way_in_either_direction)
{
    fixture s;
    const reel_player player = play_keys(&s, 0.5, FORWARD, REEL_LOOP_NONE);
    ASSERT_OK(reel_player_play_to(s.animator, player, ticks(1.5)));
    ASSERT_OK(reel_player_play_to(s.animator, player, 0));
    fixture_flush(&s);
    ASSERT_STORY(&s, "mid mid first");
    fixture_close_with_model(&s);
}

TEST_LOOP(a_seam_fires_the_ending_pass_first, 2)
{
    fixture s;
    play_keys(&s, 0, iteration ? BACKWARD : FORWARD, REEL_LOOP_REPEAT);
    fixture_step(&s, ticks(2));
    ASSERT_STORY(&s, iteration ? "last mid first last" : "first mid last first");
    fixture_step(&s, ticks(1));
    ASSERT_STORY(&s, "mid");
    fixture_close_with_model(&s);
}

TEST(a_turn_fires_once)
{
    fixture s;
    play_keys(&s, 0, FORWARD, REEL_LOOP_PING_PONG);
    fixture_step(&s, ticks(2));
    fixture_step(&s, ticks(3));
    ASSERT_STORY(&s, "first mid last mid first mid");
    fixture_close_with_model(&s);
}

TEST(a_section_fires_at_both_of_its_edges_whatever_its_weight)
{
    model *m = NULL;
    model_section *section = nest_keys(&m, 3, REEL_LOOP_NONE);
    section->offset = 0.5;
    section->desc.speed = (reel_ratio){1, 2};
    section->desc.weight = 0;
    ck_assert_str_eq(timetable(m, FORWARD), "mid@2 last@3");
}

TEST_LOOP(no_pass_fires_outside_its_section, 2)
{
    model *m = NULL;
    nest_keys(&m, 4, REEL_LOOP_REPEAT)->offset = 1;
    ck_assert_str_eq(timetable(m, iteration ? BACKWARD : FORWARD),
                     iteration ? "last@4 mid@3.5 first@3 last@3 mid@2.5 first@2"
                               : "first@2 mid@2.5 last@3 first@3 mid@3.5 last@4");
}

TEST_LOOP(a_time_that_stands_still_fires_on_arrival, 2)
{
    model *m = NULL;
    model_section *section = nest_keys(&m, 4, REEL_LOOP_NONE);
    section->offset = 0.5;
    section->desc.speed.numerator = 0;
    ck_assert_str_eq(timetable(m, iteration ? BACKWARD : FORWARD), iteration ? "mid@4" : "mid@2");
}

TEST_LOOP(events_at_one_time_go_in_order_in_both_directions, 2)
{
    model *m = model_create(10);
    const int shot = model_add_sequence(m, 1);
    model_add_event(m, shot, 0.5, "inner");
    model_add_event(m, 0, 1, "above");
    model_nest(m, 0, shot, 0.5, 3);
    model_add_event(m, 0, 1, "below");
    ck_assert_str_eq(timetable(m, iteration ? BACKWARD : FORWARD), "above@1 inner@1 below@1");
}

TEST(an_event_between_ticks_is_compared_where_it_lies)
{
    model *m = model_create(1);
    const int shot = model_add_sequence(m, 1);
    model_add_event(m, 0, reel_ticks_to_seconds(1), "whole");
    model_add_event(m, shot, reel_ticks_to_seconds(2), "before"); /* at 2/3 of a tick */
    model_add_event(m, shot, reel_ticks_to_seconds(4), "after");  /* at 4/3 */
    model_nest(m, 0, shot, 0, 1)->desc.speed.numerator = 3;
    fixture s;
    fixture_open(&s, m, 0);
    fixture_play(&s, 0, FORWARD, REEL_LOOP_NONE);
    fixture_step(&s, 1);
    ASSERT_STORY(&s, "before whole");
    fixture_step(&s, 1);
    ASSERT_STORY(&s, "after");
    fixture_close_with_model(&s);
}

TEST_LOOP(a_warp_fires_at_each_crossing_and_once_where_it_turns_or_rests, 2)
{
    model *m = NULL;
    model_curve *warp = &nest_keys(&m, 9, REEL_LOOP_NONE)->warp;
    model_add_key(warp, 0, 0);
    model_add_key(warp, 2, 1);
    model_add_key(warp, 3, 0.5F);
    model_add_key(warp, 5, 0.5F);
    model_add_key(warp, 6, 0.25F);
    ck_assert_str_eq(timetable(m, iteration ? BACKWARD : FORWARD),
                     iteration ? "mid@7 last@4 mid@3 first@2" : "first@2 mid@3 last@4 mid@5");
}

TEST(a_warp_that_overshoots_within_a_segment_crosses_three_times)
{
    model *m = NULL;
    model_curve *warp = &nest_keys(&m, 6, REEL_LOOP_NONE)->warp;
    /* 0.5 + 2 (s - 1/4) (s - 1/2) (s - 3/4), with s = t / 4. */
    model_key *from = model_add_key(warp, 0, 0.3125F);
    model_key *to = model_add_key(warp, 4, 0.6875F);
    from->interp = REEL_INTERP_CUBIC;
    from->has_out = to->has_in = true;
    from->out[0] = to->in[0] = 0.34375F;
    fixture s;
    fixture_open(&s, m, 0);
    fixture_play(&s, 0, FORWARD, REEL_LOOP_NONE);
    fixture_step(&s, ticks(10));
    ck_assert_uint_eq(s.event_count, 3);
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol(reel_ticks_to_seconds(s.events[i].time), 3 + i, 1e-7);
    fixture_close_with_model(&s);
}

TEST(a_warp_reaches_a_time_that_no_float_holds)
{
    model *m = model_create(10);
    const int shot = model_add_sequence(m, 1);
    model_add_event(m, shot, 0.7, "freeze");
    model_curve *warp = &model_nest(m, 0, shot, 0, 10)->warp;
    model_add_key(warp, 0, 0)->interp = REEL_INTERP_CUBIC;
    model_add_key(warp, 3, 0.7F);
    ck_assert_str_eq(timetable(m, FORWARD), "freeze@3");
}

TEST(a_warp_that_eases_into_a_key_fires_it_once_tick_by_tick)
{
    model *m = NULL;
    model_curve *warp = &nest_keys(&m, 9, REEL_LOOP_NONE)->warp;
    model_add_key(warp, 0, 0.25F)->interp = REEL_INTERP_CUBIC;
    model_add_key(warp, 1, 0.5F)->interp = REEL_INTERP_CUBIC;
    model_add_key(warp, 2, 0.25F);
    fixture s;
    fixture_open(&s, m, 0);
    fixture_play(&s, 3 - reel_ticks_to_seconds(500), FORWARD, REEL_LOOP_NONE);
    for (int i = 0; i < 1000; i++)
        fixture_step(&s, 1);
    ASSERT_STORY(&s, "mid");
    ck_assert_int_eq(s.events[0].host_time, 500);
    fixture_close_with_model(&s);
}

TEST_LOOP(a_step_in_a_warp_crosses_what_it_jumps, 2)
{
    model *m = NULL;
    model_curve *warp = &nest_keys(&m, 9, REEL_LOOP_NONE)->warp;
    model_add_key(warp, 0, 0.25F)->interp = REEL_INTERP_STEP;
    model_add_key(warp, 1, 1);
    ck_assert_str_eq(timetable(m, iteration ? BACKWARD : FORWARD),
                     iteration ? "last@9 mid@3" : "mid@3 last@3");
}

TEST(a_cycling_warp_fires_as_a_loop_does)
{
    static const struct {
        reel_extrapolation after;
        reel_loop loop;
        const char *events;
    } cases[] = {
        {REEL_EXTRAPOLATE_CYCLE, REEL_LOOP_NONE, "first@2 mid@2.5 last@3 first@3 mid@3.5 last@4"},
        {REEL_EXTRAPOLATE_CYCLE_OFFSET, REEL_LOOP_REPEAT,
         "first@2 mid@2.5 last@3 first@3 mid@3.5 last@4"},
        {REEL_EXTRAPOLATE_LINEAR, REEL_LOOP_PING_PONG, "first@2 mid@2.5 last@3 mid@3.5 first@4"},
        {REEL_EXTRAPOLATE_OSCILLATE, REEL_LOOP_NONE, "first@2 mid@2.5 last@3 mid@3.5 first@4"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        model *m = NULL;
        model_section *section = nest_keys(&m, 4, cases[i].loop);
        section->desc.after = cases[i].after;
        model_add_key(&section->warp, 0, 0);
        model_add_key(&section->warp, 1, 1);
        ck_assert_str_eq(timetable(m, FORWARD), cases[i].events);
    }
}

TEST(a_lifetime_is_told_of_unless_it_is_sought_over)
{
    model *m = model_create(10);
    model_spawn(m, 0, 2, 4);
    model_hold(m, 0, 20, 1, REEL_BLEND_ABSOLUTE);
    fixture s;
    fixture_open(&s, m, 0);
    const reel_player player = fixture_play(&s, 0, FORWARD, REEL_LOOP_NONE);
    fixture_step(&s, ticks(1));
    ck_assert_float_eq(fixture_level(&s), 10);
    fixture_step(&s, ticks(1));
    ASSERT_STORY(&s, "+hero");
    ck_assert_float_eq(fixture_level(&s), 20);
    fixture_step(&s, ticks(2));
    ASSERT_STORY(&s, "-hero");
    fixture_seek(&s, player, 0);
    fixture_seek(&s, player, 5);
    ASSERT_STORY(&s, "");
    fixture_close_with_model(&s);
}

TEST_LOOP(rolls_follow_the_direction_of_play_and_write_nothing, 2)
{
    model *m = model_create(10);
    model_section *section = model_animate(m, 0, LEVEL, 4, 6);
    model_add_key(&section->values, 0, 20);
    section->desc.pre_roll = section->desc.post_roll = ticks(1);
    fixture s;
    fixture_open(&s, m, 0);
    fixture_play(&s, iteration ? 10 : 0, iteration ? BACKWARD : FORWARD, REEL_LOOP_NONE);
    fixture_step(&s, ticks(3.5));
    ASSERT_STORY(&s, "<");
    ck_assert_float_eq(fixture_level(&s), 10);
    fixture_step(&s, ticks(1.5));
    fixture_step(&s, ticks(1.5));
    ASSERT_STORY(&s, ">");
    ck_assert_float_eq(fixture_level(&s), 10);
    fixture_close_with_model(&s);
}
