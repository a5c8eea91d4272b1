#include "tests/animator/stage.h"

/* clang-format off */
static const char visitor[] =
    "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 10}}], 'sequences': ["
    SEQUENCE("visit", 10, "{'spawn': 'lamp', 'sections': [{'start': 2, 'end': 4}, {'start': 6, 'end': 8}]},"
             TRACK("lamp", "x", "{" KEYS(0, 100, 10) "}")) ","
    SEQUENCE("rolled", 10, TRACK("lamp", "x",
             "{'start': 4, 'end': 6, 'pre_roll': 1, 'post_roll': 2, " KEYS(20, 20, 1) "}")) "]}";
/* clang-format on */

/* A host that makes its object at the spawn, and would crash on a write after the despawn. */
static void manage_object(stage *s, const reel_notice *notice)
{
    float *x = s->user;
    if (notice->kind == REEL_NOTICE_SPAWN) {
        ASSERT_NEAR(stage_x(s), 10);
        *x = 10;
        ASSERT_OK(reel_rig_bind(s->animator, notice->rig, notice->name, "x", x, sizeof *x));
    } else if (notice->kind == REEL_NOTICE_DESPAWN) {
        *x = -1;
    }
}

TEST(a_spawn_comes_before_the_first_write_and_a_despawn_after_the_last)
{
    stage s;
    stage_open(&s, visitor, NULL);
    float x = -1;
    s.user = &x;
    s.on_notice = manage_object;
    stage_play(&s, "visit");
    stage_step(&s, 1);
    ASSERT_HEARD(&s, "");
    stage_step(&s, 2);
    ASSERT_HEARD(&s, "+lamp");
    ASSERT_NEAR(x, 30);
    stage_step(&s, 2);
    ASSERT_HEARD(&s, "-lamp");
    stage_step(&s, 0.5);
    ASSERT_NEAR(x, -1);
    stage_close(&s);
}

TEST(spawns_follow_the_time_and_not_the_way_there)
{
    stage s;
    stage_open(&s, visitor, NULL);
    const reel_player player = stage_play(&s, "visit");
    const struct {
        double time;
        const char *heard;
    } seeks[] = {{1, ""}, {5, ""}, {3, "+lamp"}, {7, ""}, {9, "-lamp"}, {7, "+lamp"}};
    for (size_t at = 0; at < COUNT_OF(seeks); at++) {
        ASSERT_OK(reel_player_seek(s.animator, player, SECONDS(seeks[at].time)));
        stage_flush(&s);
        ASSERT_HEARD(&s, seeks[at].heard);
    }
    ASSERT_OK(reel_rig_destroy(s.animator, s.rig));
    stage_flush(&s);
    ASSERT_HEARD(&s, "-lamp");
    stage_close(&s);
}

TEST_LOOP(rolls_go_by_direction_and_write_nothing, 2)
{
    stage s;
    stage_open(&s, visitor, NULL);
    reel_player_desc desc = reel_player_defaults();
    desc.rate.numerator = iteration == 0 ? 1 : -1;
    desc.time = SECONDS(iteration == 0 ? 0.5 : 9.5);
    stage_play_on(&s, s.rig, "rolled", &desc);
    const char *const by_second[] = {"", "", "pre:lamp", "", "", "post:lamp", "", "", ""};
    for (size_t at = 0; at < COUNT_OF(by_second); at++) {
        stage_step(&s, 1);
        ASSERT_HEARD(&s, by_second[at]);
        ASSERT_NEAR(stage_x(&s), at == 3 || at == 4 ? 20 : 10);
    }
    stage_close(&s);
}

TEST(events_past_the_limit_are_counted)
{
    stage s;
    reel_animator_desc desc = reel_animator_defaults();
    desc.event_limit = 3;
    stage_open(&s, lamp, &desc);
    stage_loop(&s, "rise", REEL_LOOP_REPEAT, 0);
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(4000000)));
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(4)));
    stage_flush(&s);
    ASSERT_HEARD(&s, "a b a overflow1999999 looped1000000");
    stage_step(&s, 2);
    ASSERT_HEARD(&s, "a");
    stage_close(&s);
}

static void destroy_the_rig(stage *s, const reel_notice *notice)
{
    if (strcmp(notice->name, "b") == 0)
        return;
    if (notice->kind == REEL_NOTICE_EVENT)
        ASSERT_NEAR(stage_x(s), 87.5F);
    ASSERT_STATUS(reel_animator_flush(s->animator, REEL_NO_BUDGET), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_animator_advance(s->animator, 1), REEL_ERROR_PHASE);
    if (notice->kind != REEL_NOTICE_DESPAWN) {
        ASSERT_STATUS(reel_rig_flush(s->animator, s->rig), REEL_ERROR_PHASE);
        ASSERT_OK(reel_rig_destroy(s->animator, notice->rig));
    }
}

TEST_LOOP(a_handler_may_destroy_the_rig_and_what_was_due_still_arrives, 2)
{
    stage s;
    stage_open(&s, iteration == 0 ? lamp : visitor, NULL);
    s.on_notice = destroy_the_rig;
    stage_play(&s, iteration == 0 ? "rise" : "visit");
    reel_document_destroy(s.document); /* the notices' names must outlive everything else */
    s.document = NULL;
    stage_step(&s, 3.5);
    stage_flush(&s);
    ASSERT_HEARD(&s, iteration == 0 ? "a b" : "+lamp -lamp");
    stage_close(&s);
}

TEST(players_that_bind_one_name_to_two_targets_spawn_both)
{
    stage s;
    stage_open(&s, visitor, NULL);
    for (int at = 0; at < 2; at++)
        ASSERT_OK(reel_player_bind(s.animator, stage_play(&s, "visit"), "lamp", stage_add_rig(&s),
                                   "lamp"));
    stage_step(&s, 3);
    ASSERT_HEARD(&s, "+lamp +lamp");
    stage_step(&s, 2);
    ASSERT_HEARD(&s, "-lamp -lamp");
    stage_close(&s);
}

TEST(players_that_mean_one_target_share_its_lifetime)
{
    stage s;
    stage_open(&s, visitor, NULL);
    stage_play(&s, "visit");
    stage_step(&s, 1);
    stage_play(&s, "visit");
    const char *const by_second[] = {"+lamp", "", "", "-lamp"};
    for (size_t at = 0; at < COUNT_OF(by_second); at++) {
        stage_step(&s, 1);
        ASSERT_HEARD(&s, by_second[at]);
    }
    stage_close(&s);
}

TEST_LOOP(a_shared_lifetime_splits_at_once_whichever_player_is_bound_elsewhere, 2)
{
    stage s;
    stage_open(&s, visitor, NULL);
    const reel_player players[] = {stage_play(&s, "visit"), stage_play(&s, "visit")};
    ASSERT_OK(reel_player_seek(s.animator, players[1], SECONDS(1)));
    stage_step(&s, 1.25);
    stage_step(&s, 1);
    ASSERT_HEARD(&s, "+lamp");
    ASSERT_OK(reel_player_bind(s.animator, players[iteration], "lamp", stage_add_rig(&s), "lamp"));
    stage_flush(&s);
    ASSERT_HEARD(&s, "+lamp");
    stage_step(&s, 2);
    ASSERT_HEARD(&s, "-lamp -lamp");
    stage_close(&s);
}

/* clang-format off */
static const char swing[] =
    "{'reel': 2, 'targets': [{'name': 'lamp', 'properties': {'x': 10}}], 'sequences': ["
    SEQUENCE("swing", 10, TRACK("lamp", "x",
             "{'start': 2, 'end': 4, 'announce': true, " KEYS(20, 20, 1) "},"
             "{'start': 8, 'announce': true, " KEYS(40, 40, 1) "}")) "]}";
/* clang-format on */

static reel_player start_swing(stage *s, uint32_t notify)
{
    reel_animator_desc desc = reel_animator_defaults();
    desc.notify = notify;
    stage_open(s, swing, &desc);
    return stage_play(s, "swing");
}

TEST_LOOP(sections_that_are_stepped_over_are_announced_to_a_host_that_asks, 2)
{
    stage s;
    start_swing(&s, iteration == 0 ? 0 : REEL_NOTIFY_SECTIONS);
    stage_step(&s, 5);
    ASSERT_HEARD(&s, iteration == 0 ? "" : "begin:lamp end:lamp");
    stage_step(&s, 4);
    ASSERT_HEARD(&s, iteration == 0 ? "" : "begin:lamp");
    stage_step(&s, 4);
    ASSERT_HEARD(&s, iteration == 0 ? "finished" : "end:lamp finished");
    stage_close(&s);
}

static reel_status cut_short(stage *s, reel_player player, int way)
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
    stage s;
    const reel_player player = start_swing(&s, REEL_NOTIFY_SECTIONS);
    if (iteration >= 12)
        ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_HIDDEN_RUNNING));
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(3)));
    if (iteration / 6 % 2 == 0)
        stage_flush(&s);
    ASSERT_OK(cut_short(&s, player, iteration % 6));
    stage_flush(&s);
    ASSERT_HEARD(&s, "begin:lamp end:lamp");
    stage_step(&s, 2);
    ASSERT_HEARD(&s, "");
    stage_close(&s);
}

TEST(a_hidden_player_goes_on_announcing_and_a_thawed_one_begins_again)
{
    stage s;
    const reel_player player = start_swing(&s, REEL_NOTIFY_SECTIONS);
    stage_step(&s, 3);
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_HIDDEN_RUNNING));
    stage_step(&s, 0.5);
    ASSERT_HEARD(&s, "begin:lamp");
    stage_step(&s, 5);
    ASSERT_HEARD(&s, "end:lamp begin:lamp");
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_HIDDEN_FROZEN));
    stage_step(&s, 5);
    ASSERT_HEARD(&s, "end:lamp");
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_VISIBLE));
    stage_flush(&s);
    ASSERT_HEARD(&s, "begin:lamp");
    stage_close(&s);
}

/* The fade takes the weight from 1 to 0 over the whole of "rise". */
static void check_weight(stage *s, const reel_notice *notice)
{
    (void)s;
    if (notice->kind == REEL_NOTICE_EVENT)
        ASSERT_NEAR(notice->weight, notice->name[0] == 'a' ? 0.75F : 0.25F);
}

TEST_LOOP(an_event_has_the_weight_of_its_moment_and_is_dropped_below_the_quiet_one, 3 * 2)
{
    static const float quiet_below[] = {0, 0.5F, 0.8F};
    static const char *const heard[] = {"a b", "a", ""};
    stage s;
    stage_open(&s, lamp, NULL);
    s.on_notice = check_weight;
    const reel_player player = stage_play(&s, "rise");
    ASSERT_OK(reel_player_set_quiet_below(s.animator, player, quiet_below[iteration % 3]));
    ASSERT_OK(reel_player_fade(s.animator, player, 0, SECONDS(4)));
    const int steps = iteration < 3 ? 1 : 5;
    for (int step = 0; step < steps; step++)
        stage_step(&s, 3.5 / steps);
    ASSERT_HEARD(&s, heard[iteration % 3]);
    stage_step(&s, 1);
    ASSERT_HEARD(&s, "finished");
    stage_close(&s);
}
