#include "tests/animator/fixture.h"

static reel_playback playback_of(fixture *s, reel_player player)
{
    return test_player_state(s->animator, player).playback;
}

TEST(values_change_only_in_a_flush)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    fixture_play(&s, "rise");
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(2)));
    ASSERT_NEAR(fixture_x(&s), 10);
    ASSERT_HEARD(&s, "");
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 50);
    ASSERT_HEARD(&s, "a");
    fixture_close(&s);
}

TEST(a_finished_player_holds_its_last_frame_and_costs_nothing)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "rise");
    fixture_step(&s, 5);
    ASSERT_HEARD(&s, "a b finished");
    ck_assert_int_eq(playback_of(&s, player), REEL_FINISHED);
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 100);
    ck_assert_uint_eq(fixture_changed(&s), 0);

    ASSERT_OK(reel_player_play(s.animator, player));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 25);
    ASSERT_HEARD(&s, "a");
    fixture_close(&s);
}

TEST(pausing_holds_and_resuming_does_not_fire_the_same_key_again)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "rise");
    fixture_step(&s, 1);
    ASSERT_OK(reel_player_pause(s.animator, player));
    fixture_step(&s, 2);
    ASSERT_NEAR(fixture_x(&s), 25);
    ASSERT_OK(reel_player_play(s.animator, player));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 50);
    ASSERT_HEARD(&s, "a");
    fixture_close(&s);
}

TEST(seeking_fires_nothing_and_playing_to_a_time_fires_all)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "rise");
    ASSERT_OK(reel_player_pause(s.animator, player));
    ASSERT_OK(reel_player_seek(s.animator, player, SECONDS(3.5)));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 87.5F);
    ASSERT_HEARD(&s, "");
    ASSERT_OK(reel_player_play_to(s.animator, player, SECONDS(0.5)));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 12.5F);
    ASSERT_HEARD(&s, "b a");
    ASSERT_OK(reel_player_advance(s.animator, player, SECONDS(1)));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 37.5F);
    ASSERT_HEARD(&s, "a");
    fixture_close(&s);
}

TEST(stopping_restores_or_keeps)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "rise");
    fixture_step(&s, 2);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_RESTORE));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 10);
    ck_assert_int_eq(test_player_state(s.animator, player).time, 0);

    /* What is kept is the value at the stop, which no flush has shown. */
    ASSERT_OK(reel_player_play(s.animator, player));
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(3)));
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    float base = 0;
    ASSERT_OK(reel_rig_get_base(s.animator, s.rig, "lamp", "x", &base, sizeof base));
    ASSERT_NEAR(base, 75);
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 75);
    fixture_close(&s);
}

TEST(a_destroyed_player_restores_and_its_due_events_arrive)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "rise");
    fixture_step(&s, 0.5);
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1)));
    ASSERT_OK(reel_player_destroy(s.animator, player));
    reel_player_state state = reel_player_state_defaults();
    ASSERT_STATUS(reel_player_get(s.animator, player, &state), REEL_ERROR_STALE);
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 10);
    ASSERT_HEARD(&s, "a");
    fixture_close(&s);
}

TEST(rate_range_and_reverse)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "rise");
    ASSERT_OK(reel_player_set_range(s.animator, player, SECONDS(2), REEL_SEQUENCE_END));
    ASSERT_OK(reel_player_set_rate(s.animator, player, (reel_ratio){1, 2}));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 62.5F);
    ASSERT_OK(reel_player_reverse(s.animator, player));
    ck_assert_int_eq(test_player_state(s.animator, player).rate.numerator, -1);
    fixture_step(&s, 5);
    ASSERT_NEAR(fixture_x(&s), 50);
    ASSERT_HEARD(&s, "finished");
    ASSERT_OK(reel_player_reverse(s.animator, player));
    fixture_step(&s, 2);
    ASSERT_NEAR(fixture_x(&s), 75);
    fixture_close(&s);
}

TEST(loops_count_their_seams_and_passes)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_loop(&s, "rise", REEL_LOOP_REPEAT, 3);
    fixture_step(&s, 8.5);
    ASSERT_NEAR(fixture_x(&s), 12.5F);
    ASSERT_HEARD(&s, "a b a b looped2");
    ASSERT_OK(reel_player_set_loop(s.animator, player, REEL_LOOP_PING_PONG, 2));
    fixture_step(&s, 4.5);
    ASSERT_NEAR(fixture_x(&s), 75);
    ASSERT_HEARD(&s, "a b b looped1");
    fixture_step(&s, 10);
    ASSERT_NEAR(fixture_x(&s), 0);
    ASSERT_HEARD(&s, "a finished");
    fixture_close(&s);
}

TEST(playing_toward_an_end_can_be_asked_on_every_frame)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    reel_player_desc desc = reel_player_defaults();
    desc.playback = REEL_STOPPED;
    const reel_player player = fixture_play_on(&s, s.rig, "slide", &desc);
    const struct {
        reel_direction direction;
        float y;
    } frames[] = {{REEL_BACKWARD, 1}, {REEL_FORWARD, 3},  {REEL_FORWARD, 6}, {REEL_BACKWARD, 3},
                  {REEL_FORWARD, 6},  {REEL_FORWARD, 8},  {REEL_FORWARD, 8}, {REEL_BACKWARD, 5},
                  {REEL_BACKWARD, 2}, {REEL_BACKWARD, 0}, {REEL_BACKWARD, 0}};
    for (size_t at = 0; at < COUNT_OF(frames); at++) {
        ASSERT_OK(reel_player_play_toward(s.animator, player, frames[at].direction));
        fixture_step(&s, 0.375);
        ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "y"), frames[at].y);
    }
    fixture_close(&s);
}

TEST(playing_toward_an_end_at_a_rate_of_zero_does_not_finish_again)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "slide");
    fixture_step(&s, 2);
    s.heard[0] = '\0';
    ASSERT_OK(reel_player_set_rate(s.animator, player, (reel_ratio){0, 1}));
    ASSERT_OK(reel_player_play_toward(s.animator, player, REEL_BACKWARD));
    fixture_step(&s, 1);
    ASSERT_HEARD(&s, "");
    fixture_close(&s);
}

TEST(a_hover_that_was_stopped_at_its_start_leaves_memory_to_the_host)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    float y = 1;
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "lamp", "y", &y, sizeof y));
    const reel_player player = fixture_play(&s, "slide");
    fixture_step(&s, 0.5);
    ASSERT_OK(reel_player_play_toward(s.animator, player, REEL_BACKWARD));
    fixture_step(&s, 1);
    ASSERT_HEARD(&s, "finished");
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_RESTORE));
    fixture_flush(&s);

    y = 30;
    ASSERT_OK(reel_player_play_toward(s.animator, player, REEL_BACKWARD));
    fixture_step(&s, 0.25);
    ck_assert_uint_eq(fixture_changed(&s), 0);
    ASSERT_HEARD(&s, "");
    ASSERT_NEAR(y, 30);
    ASSERT_OK(reel_player_play_toward(s.animator, player, REEL_FORWARD));
    fixture_step(&s, 0.25);
    ASSERT_NEAR(y, 2);
    fixture_close(&s);
}

TEST(players_blend_in_the_order_that_they_started)
{
    fixture s;
    /* clang-format off */
    fixture_open(&s, "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 10}}], 'sequences': ["
        SEQUENCE("add", 9, TRACK("lamp", "x", "{'blend': 'additive', " KEYS(4, 4, 1) "}")) ","
        SEQUENCE("pull", 9, TRACK("lamp", "x", "{'blend': 'override', 'weight': 0.5, " KEYS(40, 40, 1) "}"))
        "]}", NULL);
    /* clang-format on */
    const reel_player add = fixture_play(&s, "add");
    fixture_play(&s, "pull");
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), (10 + 4 + 40) / 2.0F);
    ASSERT_OK(reel_player_stop(s.animator, add, REEL_RESTORE));
    ASSERT_OK(reel_player_pause(s.animator, add));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), (10 + 40) / 2.0F + 4);
    fixture_close(&s);
}

TEST(root_motion_is_reported_and_not_applied)
{
    fixture s;
    /* clang-format off */
    fixture_open(&s, "{'reel': 1, 'targets': [{'name': 'hips', 'properties': {'translation': [0, 1, 0]}}],"
        "'sequences': [" SEQUENCE("walk", 1, TRACK("hips", "translation",
            "{'keys': [{'time': 0, 'value': [0, 1, 0]}, {'time': 1, 'value': [0, 1, 2]}]}")) "]}", NULL);
    /* clang-format on */
    reel_player_desc desc = reel_player_defaults();
    desc.loop = REEL_LOOP_REPEAT;
    desc.root_motion = "hips";
    const reel_player player = fixture_play_on(&s, s.rig, "walk", &desc);
    fixture_step(&s, 1.75);
    ASSERT_NEAR(test_player_state(s.animator, player).root_translation[2], 3.5F);
    ASSERT_NEAR(reel_rig_matrix(s.animator, s.rig, "hips")->m[14], 0);
    ASSERT_OK(reel_player_pause(s.animator, player));
    fixture_step(&s, 1);
    ASSERT_NEAR(test_player_state(s.animator, player).root_translation[2], 0);
    fixture_close(&s);
}

TEST(a_mask_confines_a_player)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "both");
    ASSERT_OK(reel_player_set_mask(s.animator, player, "only_y"));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 10);
    ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "y"), 6);
    ASSERT_OK(reel_player_set_mask(s.animator, player, NULL));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 5);
    fixture_close(&s);
}
