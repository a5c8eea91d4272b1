#include "tests/animator/fixture.h"

static reel_player add_stopped(fixture *s, const char *sequence, uint32_t group)
{
    reel_player_desc desc = reel_player_defaults();
    desc.loop = REEL_LOOP_REPEAT;
    desc.playback = REEL_STOPPED;
    desc.fade_group = group;
    return fixture_play_on(s, s->rig, sequence, &desc);
}

TEST(a_fade_runs_in_the_hosts_time_even_when_paused)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "twenty");
    ASSERT_OK(reel_player_pause(s.animator, player));
    ASSERT_OK(reel_player_fade(s.animator, player, 0, SECONDS(4)));
    fixture_step(&s, 3);
    ASSERT_NEAR(fixture_x(&s), 12.5F);
    ck_assert(test_player_state(s.animator, player).fading);
    ASSERT_OK(reel_player_set_weight(s.animator, player, 0.5F));
    fixture_step(&s, 3);
    ASSERT_NEAR(fixture_x(&s), 15);
    ck_assert(!test_player_state(s.animator, player).fading);
    fixture_close(&s);
}

TEST(an_interrupted_cross_fade_carries_its_weights_over)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player twenty = fixture_loop(&s, "twenty", REEL_LOOP_REPEAT, 0);
    const reel_player forty = add_stopped(&s, "forty", 0);
    ASSERT_OK(reel_player_cross_fade(s.animator, forty, SECONDS(4)));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 25);
    ASSERT_OK(reel_player_cross_fade(s.animator, forty, SECONDS(4)));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 30);

    ASSERT_OK(reel_player_cross_fade(s.animator, twenty, SECONDS(2)));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 25);
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 20);
    ck_assert_int_eq(test_player_state(s.animator, forty).playback, REEL_STOPPED);

    /* One that was faded out can be seen when it is played again. */
    ASSERT_OK(reel_player_play(s.animator, forty));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 30);
    fixture_close(&s);
}

TEST(a_cross_fade_leaves_other_groups_alone)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player twenty = fixture_loop(&s, "twenty", REEL_LOOP_REPEAT, 0);
    ASSERT_OK(reel_player_cross_fade(s.animator, add_stopped(&s, "forty", 1), 0));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 30);
    ASSERT_OK(reel_player_cross_fade(s.animator, add_stopped(&s, "slide", 0), 0));
    ck_assert_int_eq(test_player_state(s.animator, twenty).playback, REEL_STOPPED);
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 40);
    fixture_close(&s);
}

TEST(asking_on_every_frame_does_not_replay_a_finished_player)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "slide");
    for (int frame = 0; frame < 10; frame++) {
        ASSERT_OK(reel_player_cross_fade(s.animator, player, SECONDS(0.25)));
        fixture_step(&s, 0.25);
    }
    ASSERT_HEARD(&s, "finished");
    fixture_close(&s);
}

TEST(fading_uncovers_a_kept_section_that_full_weight_hid)
{
    fixture s;
    /* clang-format off */
    fixture_open(&s, "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 10}}], 'sequences': ["
        SEQUENCE("steps", 9, TRACK("lamp", "x",
            "{'end': 1, 'when_finished': 'keep', " KEYS(20, 20, 1) "},"
            "{'start': 1, 'end': 2, 'when_finished': 'keep', " KEYS(40, 40, 1) "}")) "]}", NULL);
    /* clang-format on */
    const reel_player player = fixture_play(&s, "steps");
    fixture_step(&s, 3);
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 40);
    ASSERT_OK(reel_player_set_weight(s.animator, player, 0.5F));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), ((10 + 20) / 2.0F + 40) / 2);
    fixture_close(&s);
}

TEST_LOOP(a_player_that_fades_out_fires_the_same_events_however_time_is_cut, 3)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    fixture_play(&s, "rise");
    const reel_player still = add_stopped(&s, "twenty", 0);
    ASSERT_OK(reel_player_set_rate(s.animator, still, (reel_ratio){0, 1}));
    ASSERT_OK(reel_player_cross_fade(s.animator, still, SECONDS(2)));
    const int steps = 1 << 2 * iteration;
    for (int step = 0; step < steps; step++)
        fixture_step(&s, 4.0 / steps);
    ASSERT_HEARD(&s, "a");
    fixture_close(&s);
}

TEST(a_cross_fade_to_a_new_player_starts_from_what_is_showing)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    fixture_loop(&s, "twenty", REEL_LOOP_REPEAT, 0);
    fixture_step(&s, 1);
    const reel_player forty = fixture_loop(&s, "forty", REEL_LOOP_REPEAT, 0);
    ASSERT_OK(reel_player_cross_fade(s.animator, forty, SECONDS(4)));
    for (int second = 0; second <= 4; second++) {
        fixture_step(&s, second > 0);
        ASSERT_NEAR(fixture_x(&s), 20 + 5 * (float)second);
    }
    fixture_close(&s);
}

TEST(a_cross_fade_to_a_finished_player_fades_its_last_frame_out)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "rise");
    fixture_step(&s, 5);
    ASSERT_OK(reel_player_cross_fade(s.animator, player, SECONDS(2)));
    const float by_second[] = {100, (100 + 25) / 2.0F, 50, 75};
    for (size_t at = 0; at < COUNT_OF(by_second); at++) {
        fixture_step(&s, at > 0);
        ASSERT_NEAR(fixture_x(&s), by_second[at]);
    }
    fixture_close(&s);
}

TEST_LOOP(setting_what_is_so_already_does_not_cut_an_interval_short, 2)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_loop(&s, "slide", REEL_LOOP_REPEAT, 0);
    reel_detail_desc detail = reel_detail_defaults();
    detail.interval = iteration == 0 ? 0 : SECONDS(4.0 / 64);
    const reel_ticks interval = iteration == 0 ? SECONDS(4.0 / 64) : 0;
    const reel_matrix moved = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1}};
    const float base = 3;
    size_t updates = 0;
    for (int frame = 0; frame < 48; frame++) {
        ASSERT_OK(reel_player_set_update_interval(s.animator, player, interval));
        ASSERT_OK(reel_player_set_weight(s.animator, player, 0.5F));
        ASSERT_OK(reel_player_set_rate(s.animator, player, (reel_ratio){1, 2}));
        ASSERT_OK(reel_player_set_mask(s.animator, player, "only_y"));
        ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_VISIBLE));
        ASSERT_OK(reel_rig_set_base(s.animator, s.rig, "lamp", "y", &base, sizeof base));
        ASSERT_OK(reel_rig_set_transform(s.animator, s.rig, &moved));
        ASSERT_OK(reel_rig_set_priority(s.animator, s.rig, 2));
        ASSERT_OK(reel_rig_set_detail(s.animator, s.rig, &detail));
        fixture_step(&s, 1.0 / 64);
        updates += frame >= 8 ? fixture_changed(&s) : 0;
    }
    ck_assert_uint_eq(updates, 40 / 4);
    fixture_close(&s);
}
