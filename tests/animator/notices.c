#include "tests/animator/fixture.h"

/* clang-format off */
static const char visitor[] =
    "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 10}}], 'sequences': ["
    SEQUENCE("visit", 10, "{'spawn': 'lamp', 'sections': [{'start': 2, 'end': 4}, {'start': 6, 'end': 8}]},"
             TRACK("lamp", "x", "{" KEYS(0, 100, 10) "}")) ","
    SEQUENCE("rolled", 10, TRACK("lamp", "x",
             "{'start': 4, 'end': 6, 'pre_roll': 1, 'post_roll': 2, " KEYS(20, 20, 1) "}")) "]}";
/* clang-format on */

/* A host that makes its object at the spawn, and would crash on a write after the despawn. */
static void manage_object(fixture *s, const reel_notice *notice)
{
    float *x = s->user;
    if (notice->kind == REEL_NOTICE_SPAWN) {
        ASSERT_NEAR(fixture_x(s), 10);
        *x = 10;
        ASSERT_OK(reel_rig_bind(s->animator, notice->rig, notice->name, "x", x, sizeof *x));
    } else if (notice->kind == REEL_NOTICE_DESPAWN) {
        *x = -1;
    }
}

TEST(a_spawn_comes_before_the_first_write_and_a_despawn_after_the_last)
{
    fixture s;
    fixture_open(&s, visitor, NULL);
    float x = -1;
    s.user = &x;
    s.on_notice = manage_object;
    fixture_play(&s, "visit");
    fixture_step(&s, 1);
    ASSERT_HEARD(&s, "");
    fixture_step(&s, 2);
    ASSERT_HEARD(&s, "+lamp");
    ASSERT_NEAR(x, 30);
    fixture_step(&s, 2);
    ASSERT_HEARD(&s, "-lamp");
    fixture_step(&s, 0.5);
    ASSERT_NEAR(x, -1);
    fixture_close(&s);
}

TEST(spawns_follow_the_time_and_not_the_way_there)
{
    fixture s;
    fixture_open(&s, visitor, NULL);
    const reel_player player = fixture_play(&s, "visit");
    const struct {
        double time;
        const char *heard;
    } seeks[] = {{1, ""}, {5, ""}, {3, "+lamp"}, {7, ""}, {9, "-lamp"}, {7, "+lamp"}};
    for (size_t at = 0; at < COUNT_OF(seeks); at++) {
        ASSERT_OK(reel_player_seek(s.animator, player, SECONDS(seeks[at].time)));
        fixture_flush(&s);
        ASSERT_HEARD(&s, seeks[at].heard);
    }
    ASSERT_OK(reel_rig_destroy(s.animator, s.rig));
    fixture_flush(&s);
    ASSERT_HEARD(&s, "-lamp");
    fixture_close(&s);
}

TEST_LOOP(rolls_go_by_direction_and_write_nothing, 2)
{
    fixture s;
    fixture_open(&s, visitor, NULL);
    reel_player_desc desc = reel_player_defaults();
    desc.rate.numerator = iteration == 0 ? 1 : -1;
    desc.time = SECONDS(iteration == 0 ? 0.5 : 9.5);
    fixture_play_on(&s, s.rig, "rolled", &desc);
    const char *const by_second[] = {"", "", "pre:lamp", "", "", "post:lamp", "", "", ""};
    for (size_t at = 0; at < COUNT_OF(by_second); at++) {
        fixture_step(&s, 1);
        ASSERT_HEARD(&s, by_second[at]);
        ASSERT_NEAR(fixture_x(&s), at == 3 || at == 4 ? 20 : 10);
    }
    fixture_close(&s);
}

TEST(events_past_the_limit_are_counted)
{
    fixture s;
    reel_animator_desc desc = reel_animator_defaults();
    desc.event_limit = 3;
    fixture_open(&s, lamp, &desc);
    fixture_loop(&s, "rise", REEL_LOOP_REPEAT, 0);
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(4000000)));
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(4)));
    fixture_flush(&s);
    ASSERT_HEARD(&s, "a b a overflow1999999 looped1000000");
    fixture_step(&s, 2);
    ASSERT_HEARD(&s, "a");
    fixture_close(&s);
}

static void destroy_the_rig(fixture *s, const reel_notice *notice)
{
    if (strcmp(notice->name, "b") == 0)
        return;
    if (notice->kind == REEL_NOTICE_EVENT)
        ASSERT_NEAR(fixture_x(s), 87.5F);
    ASSERT_STATUS(reel_animator_flush(s->animator, REEL_NO_BUDGET), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_animator_advance(s->animator, 1), REEL_ERROR_PHASE);
    if (notice->kind != REEL_NOTICE_DESPAWN) {
        ASSERT_STATUS(reel_rig_flush(s->animator, s->rig), REEL_ERROR_PHASE);
        ASSERT_OK(reel_rig_destroy(s->animator, notice->rig));
    }
}

TEST_LOOP(a_handler_may_destroy_the_rig_and_what_was_due_still_arrives, 2)
{
    fixture s;
    fixture_open(&s, iteration == 0 ? lamp : visitor, NULL);
    s.on_notice = destroy_the_rig;
    fixture_play(&s, iteration == 0 ? "rise" : "visit");
    reel_document_destroy(s.document); /* the notices' names must outlive everything else */
    s.document = NULL;
    fixture_step(&s, 3.5);
    fixture_flush(&s);
    ASSERT_HEARD(&s, iteration == 0 ? "a b" : "+lamp -lamp");
    fixture_close(&s);
}

TEST(players_that_bind_one_name_to_two_targets_spawn_both)
{
    fixture s;
    fixture_open(&s, visitor, NULL);
    for (int at = 0; at < 2; at++)
        ASSERT_OK(reel_player_bind(s.animator, fixture_play(&s, "visit"), "lamp",
                                   fixture_add_rig(&s), "lamp"));
    fixture_step(&s, 3);
    ASSERT_HEARD(&s, "+lamp +lamp");
    fixture_step(&s, 2);
    ASSERT_HEARD(&s, "-lamp -lamp");
    fixture_close(&s);
}

TEST(players_that_mean_one_target_share_its_lifetime)
{
    fixture s;
    fixture_open(&s, visitor, NULL);
    fixture_play(&s, "visit");
    fixture_step(&s, 1);
    fixture_play(&s, "visit");
    const char *const by_second[] = {"+lamp", "", "", "-lamp"};
    for (size_t at = 0; at < COUNT_OF(by_second); at++) {
        fixture_step(&s, 1);
        ASSERT_HEARD(&s, by_second[at]);
    }
    fixture_close(&s);
}

TEST_LOOP(a_shared_lifetime_splits_at_once_whichever_player_is_bound_elsewhere, 2)
{
    fixture s;
    fixture_open(&s, visitor, NULL);
    const reel_player players[] = {fixture_play(&s, "visit"), fixture_play(&s, "visit")};
    ASSERT_OK(reel_player_seek(s.animator, players[1], SECONDS(1)));
    fixture_step(&s, 1.25);
    fixture_step(&s, 1);
    ASSERT_HEARD(&s, "+lamp");
    ASSERT_OK(
        reel_player_bind(s.animator, players[iteration], "lamp", fixture_add_rig(&s), "lamp"));
    fixture_flush(&s);
    ASSERT_HEARD(&s, "+lamp");
    fixture_step(&s, 2);
    ASSERT_HEARD(&s, "-lamp -lamp");
    fixture_close(&s);
}

/* clang-format off */
static const char swing[] =
    "{'reel': 2, 'targets': [{'name': 'lamp', 'properties': {'x': 10}}], 'sequences': ["
    SEQUENCE("swing", 10, TRACK("lamp", "x",
             "{'start': 2, 'end': 4, 'announce': true, " KEYS(20, 20, 1) "},"
             "{'start': 8, 'announce': true, " KEYS(40, 40, 1) "}")) "]}";
/* clang-format on */

static reel_player start_swing(fixture *s, uint32_t notify)
{
    reel_animator_desc desc = reel_animator_defaults();
    desc.notify = notify;
    fixture_open(s, swing, &desc);
    return fixture_play(s, "swing");
}

TEST_LOOP(sections_that_are_stepped_over_are_announced_to_a_host_that_asks, 2)
{
    fixture s;
    start_swing(&s, iteration == 0 ? 0 : REEL_NOTIFY_SECTIONS);
    fixture_step(&s, 5);
    ASSERT_HEARD(&s, iteration == 0 ? "" : "begin:lamp end:lamp");
    fixture_step(&s, 4);
    ASSERT_HEARD(&s, iteration == 0 ? "" : "begin:lamp");
    fixture_step(&s, 4);
    ASSERT_HEARD(&s, iteration == 0 ? "finished" : "end:lamp finished");
    fixture_close(&s);
}

static reel_status cut_short(fixture *s, reel_player player, int way)
{
    switch (way) {
    case 0:
        return reel_player_set_visibility(s->animator, player, REEL_HIDDEN_FROZEN);
    case 1:
        return reel_player_stop(s->animator, player, REEL_RESTORE);
    case 2:
        return reel_player_stop(s->animator, player, REEL_KEEP);
    case 3:
        return reel_player_seek(s->animator, player, SECONDS(5));
    case 4:
        return reel_player_destroy(s->animator, player);
    default:
        return reel_rig_destroy(s->animator, s->rig);
    }
}

/* Each way, with and without a flush in between, visible and hidden. */
TEST_LOOP(a_section_that_is_cut_short_still_ends, 6 * 2 * 2)
{
    fixture s;
    const reel_player player = start_swing(&s, REEL_NOTIFY_SECTIONS);
    if (iteration >= 12)
        ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_HIDDEN_RUNNING));
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(3)));
    if (iteration / 6 % 2 == 0)
        fixture_flush(&s);
    ASSERT_OK(cut_short(&s, player, iteration % 6));
    fixture_flush(&s);
    ASSERT_HEARD(&s, "begin:lamp end:lamp");
    fixture_step(&s, 2);
    ASSERT_HEARD(&s, "");
    fixture_close(&s);
}

TEST(a_hidden_player_goes_on_announcing_and_a_thawed_one_begins_again)
{
    fixture s;
    const reel_player player = start_swing(&s, REEL_NOTIFY_SECTIONS);
    fixture_step(&s, 3);
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_HIDDEN_RUNNING));
    fixture_step(&s, 0.5);
    ASSERT_HEARD(&s, "begin:lamp");
    fixture_step(&s, 5);
    ASSERT_HEARD(&s, "end:lamp begin:lamp");
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_HIDDEN_FROZEN));
    fixture_step(&s, 5);
    ASSERT_HEARD(&s, "end:lamp");
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_VISIBLE));
    fixture_flush(&s);
    ASSERT_HEARD(&s, "begin:lamp");
    fixture_close(&s);
}

/* The fade takes the weight from 1 to 0 over the whole of "rise". */
static void check_weight(fixture *s, const reel_notice *notice)
{
    (void)s;
    if (notice->kind == REEL_NOTICE_EVENT)
        ASSERT_NEAR(notice->weight, notice->name[0] == 'a' ? 0.75F : 0.25F);
}

TEST_LOOP(an_event_has_the_weight_of_its_moment_and_is_dropped_below_the_quiet_one, 3 * 2)
{
    static const float min_event_weight[] = {0, 0.5F, 0.8F};
    static const char *const heard[] = {"a b", "a", ""};
    fixture s;
    fixture_open(&s, lamp, NULL);
    s.on_notice = check_weight;
    const reel_player player = fixture_play(&s, "rise");
    ASSERT_OK(
        reel_player_set_min_event_weight(s.animator, player, min_event_weight[iteration % 3]));
    ASSERT_OK(reel_player_fade(s.animator, player, 0, SECONDS(4)));
    const int steps = iteration < 3 ? 1 : 5;
    for (int step = 0; step < steps; step++)
        fixture_step(&s, 3.5 / steps);
    ASSERT_HEARD(&s, heard[iteration % 3]);
    fixture_step(&s, 1);
    ASSERT_HEARD(&s, "finished");
    fixture_close(&s);
}
