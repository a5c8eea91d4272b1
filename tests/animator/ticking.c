/* The tick manager: hidden players, intervals, the two modes and the list of changes. */
#include "tests/animator/fixture.h"
#include "tests/support/random.h"

static reel_animator_desc in_mode(int mode)
{
    reel_animator_desc desc = reel_animator_defaults();
    desc.mode = (reel_tick_mode)mode;
    return desc;
}

TEST_LOOP(a_hidden_player_samples_nothing_but_tells_on_time, 2)
{
    fixture s;
    const reel_animator_desc desc = in_mode(iteration);
    fixture_open(&s, lamp, &desc);
    const reel_player player = fixture_loop(&s, "rise", REEL_LOOP_REPEAT, 2);
    fixture_step(&s, 0.5);
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_HIDDEN_RUNNING));
    const char *const by_second[] = {"a", "", "b", "", "a", "", "b", "finished", ""};
    for (size_t at = 0; at < COUNT_OF(by_second); at++) {
        fixture_step(&s, 1);
        ASSERT_HEARD(&s, by_second[at]);
        ASSERT_NEAR(fixture_x(&s), 12.5F);
        ck_assert_uint_eq(fixture_changed(&s), 0);
        if (at == 3)
            ck_assert_int_eq(test_player_state(s.animator, player).time, SECONDS(0.5));
    }
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_VISIBLE));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 100);
    fixture_close(&s);
}

TEST(a_frozen_player_waits_and_one_made_hidden_shows_nothing)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    reel_player_desc desc = reel_player_defaults();
    desc.visibility = REEL_HIDDEN_FROZEN;
    const reel_player player = fixture_play_on(&s, s.rig, "rise", &desc);
    fixture_play(&s, "slide");
    fixture_step(&s, 0.5);
    ASSERT_NEAR(fixture_x(&s), 10);
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_VISIBLE));
    fixture_step(&s, 0.25);
    ASSERT_NEAR(fixture_x(&s), 6.25F);
    fixture_close(&s);
}

static void count_due(fixture *s, const reel_notice *notice)
{
    const reel_ticks now = *(const reel_ticks *)s->user;
    reel_ticks *due = notice->user;
    if (notice->kind == REEL_NOTICE_FINISHED) {
        ck_assert_int_ge(now, *due);
        ck_assert_int_lt(now, *due + SECONDS(0.125));
        *due = -1;
    }
}

TEST(many_hidden_players_each_finish_in_their_own_frame)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    reel_ticks now = 0;
    s.user = &now;
    s.on_notice = count_due;
    test_random random = {3};
    reel_ticks due[200];
    reel_player players[COUNT_OF(due)];
    for (size_t at = 0; at < COUNT_OF(due); at++) {
        reel_player_desc desc = reel_player_defaults();
        desc.visibility = REEL_HIDDEN_RUNNING;
        desc.user = &due[at];
        players[at] = fixture_play_on(&s, fixture_add_rig(&s), "rise", &desc);
    }
    for (size_t at = 0; at < COUNT_OF(due); at++) {
        const reel_ticks start = SECONDS(test_random_float(&random, 0, 3.9F));
        due[at] = at % 7 == 0 ? -1 : SECONDS(4) - start;
        ASSERT_OK(at % 7 == 0 ? reel_player_destroy(s.animator, players[at])
                              : reel_player_seek(s.animator, players[at], start));
    }
    while (now < SECONDS(4)) {
        now += SECONDS(0.125);
        fixture_step(&s, 0.125);
    }
    for (size_t at = 0; at < COUNT_OF(due); at++)
        ck_assert_int_eq(due[at], -1);
    fixture_close(&s);
}

TEST(an_update_interval_skips_frames_but_no_time)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "slide");
    ASSERT_OK(reel_player_set_update_interval(s.animator, player, SECONDS(0.375)));
    const float shown[] = {0, 0, 3, 3, 3, 6, 6, 8};
    for (size_t at = 0; at < COUNT_OF(shown); at++) {
        fixture_step(&s, 0.125);
        ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "y"), shown[at]);
        ck_assert_uint_eq(fixture_changed(&s), at == 0 || shown[at] != shown[at - 1]);
    }
    fixture_close(&s);
}

TEST(synchronous_mode_evaluates_inside_the_advance)
{
    fixture s;
    const reel_animator_desc desc = in_mode(REEL_TICK_SYNCHRONOUS);
    fixture_open(&s, lamp, &desc);
    fixture_play(&s, "rise");
    fixture_play(&s, "slide");
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(0.5)));
    ASSERT_NEAR(fixture_x(&s), 12.5F);
    ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "y"), 4);
    fixture_flush(&s);
    ck_assert_uint_eq(fixture_changed(&s), 1);
    fixture_flush(&s);
    ck_assert_uint_eq(fixture_changed(&s), 0);
    fixture_close(&s);
}

TEST(flushing_one_rig_leaves_the_others_stale)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_rig other = fixture_add_rig(&s);
    fixture_play(&s, "twenty");
    fixture_play_on(&s, other, "forty", NULL);
    ASSERT_OK(reel_rig_flush(s.animator, other));
    size_t count = 0;
    ck_assert_uint_eq(reel_animator_changed(s.animator, &count)->index, other.index);
    ck_assert_uint_eq(count, 1);
    ASSERT_NEAR(fixture_value(&s, other, "lamp", "x"), 40);
    ASSERT_NEAR(fixture_x(&s), 10);
    fixture_close(&s);
}

TEST(the_few_that_play_among_many_come_to_lie_side_by_side)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    reel_rig playing[8];
    for (size_t at = 0; at < 100 * COUNT_OF(playing); at++) {
        const reel_rig rig = fixture_add_rig(&s);
        const reel_player player = fixture_play_on(&s, rig, "rise", NULL);
        if (at % 100 == 0)
            playing[at / 100] = rig;
        else
            ASSERT_OK(reel_player_pause(s.animator, player));
    }
    for (int frame = 0; frame < 8; frame++)
        fixture_step(&s, 0.25);

    const reel_manager *manager =
        reel_linker_manager(reel_runner_linker(reel_animator_runner(s.animator)));
    size_t most_after = 0;
    for (size_t at = 0; at < COUNT_OF(playing); at++) {
        reel_neighbours after;
        reel_entity_get_with_neighbours(manager, reel_rig_entity(playing[at]),
                                        reel_animator_pose_component(s.animator), &after);
        most_after = after.count > most_after ? after.count : most_after;
        ASSERT_NEAR(fixture_value(&s, playing[at], "lamp", "x"), 50);
    }
    ck_assert_uint_eq(most_after, COUNT_OF(playing) - 1);
    fixture_close(&s);
}

static void set_rate_of_user(fixture *s, const reel_notice *notice)
{
    (void)notice;
    ASSERT_OK(reel_player_set_rate(s->animator, *(const reel_player *)s->user, (reel_ratio){1, 1}));
}

TEST_LOOP(a_handler_that_touches_a_later_player_leaves_it_its_root_motion, 2)
{
    fixture s;
    const reel_animator_desc desc = in_mode(iteration);
    /* clang-format off */
    fixture_open(&s, "{'reel': 1, 'targets': [{'name': 'root', 'properties': {'translation': [0, 0, 0]}}],"
        " 'sequences': [" SEQUENCE("tell", 4, "{'events': [{'time': 1, 'name': 'a'}]}") ","
        SEQUENCE("walk", 4, TRACK("root", "translation",
        "{'keys': [{'time': 0, 'value': [0, 0, 0]}, {'time': 4, 'value': [4, 0, 0]}]}")) "]}", &desc);
    /* clang-format on */
    fixture_play(&s, "tell");
    reel_player_desc walking = reel_player_defaults();
    walking.root_motion = "root";
    reel_player walker = fixture_play_on(&s, fixture_add_rig(&s), "walk", &walking);
    s.user = &walker;
    s.on_notice = set_rate_of_user;
    fixture_step(&s, 2);
    ASSERT_HEARD(&s, "a");
    ASSERT_NEAR(test_player_state(s.animator, walker).root_translation[0], 2);
    fixture_close(&s);
}

static void fade_user_out(fixture *s, const reel_notice *notice)
{
    (void)notice;
    ASSERT_OK(reel_player_fade(s->animator, *(const reel_player *)s->user, 0, SECONDS(1)));
}

TEST_LOOP(a_handlers_fade_starts_from_the_weight_of_this_advance, 2)
{
    fixture s;
    const reel_animator_desc desc = in_mode(iteration);
    fixture_open(&s, lamp, &desc);
    fixture_play(&s, "rise");
    reel_player later = fixture_play_on(&s, fixture_add_rig(&s), "twenty", NULL);
    ASSERT_OK(reel_player_set_rate(s.animator, later, (reel_ratio){0, 1}));
    ASSERT_OK(reel_player_fade(s.animator, later, 0, SECONDS(4)));
    s.user = &later;
    s.on_notice = fade_user_out;
    fixture_step(&s, 2);
    fixture_step(&s, 0.5);
    ASSERT_NEAR(test_player_state(s.animator, later).weight, 0.25F);
    fixture_close(&s);
}
