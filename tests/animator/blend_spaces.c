/* Blend spaces, and cross-fades with an ease or in phase. */
#include "tests/animator/fixture.h"
#include "tests/support/random.h"

#include <math.h>
#include <reel/formats.h>
#include <stdio.h>

#define MARK(time, name) "{'time': " #time ", 'name': '" name "'}"
/* A clip's "time" shows its own time, its "gait" is constant, and its hips go forward. */
#define GAIT(name, seconds, gait, metres, markers, events)                                         \
    "{'name': '" name "', 'duration': " #seconds ", 'markers': [" markers                          \
    "], 'tracks': [" TRACK("hips", name "_time", "{" KEYS(0, seconds, seconds) "}") "," TRACK(     \
        "hips", "gait",                                                                            \
        "{" KEYS(gait, gait,                                                                       \
                 1) "}") "," TRACK("hips", "translation",                                          \
                                   "{'keys': [{'time': 0, 'value': [0, 0, 0]}, {'time': " #seconds \
                                   ", 'value': [0, 0, " #metres "]}]}") ", {'events': [" events    \
                                                                        "]}]}"
#define CLIP(name, position) "{'sequence': '" name "', 'position': " position "}"
#define SPACE(name, fields, clips) \
    "{'name': '" name "', 'duration': 1, " fields ", 'tracks': [{'sections': [" clips "]}]}"

/* clang-format off */
static const char gaits[] =
    "{'reel': 2, 'targets': [{'name': 'hips', 'properties': {'gait': -1, 'idle_time': 0,"
    " 'walk_time': 0, 'run_time': 0, 'translation': [0, 0, 0]}}], 'sequences': ["
    GAIT("idle", 4, 0, 0, "", "") ","
    GAIT("walk", 2, 10, 2, MARK(0.4, "right") "," MARK(1.4, "left") "," MARK(1.5, "odd"),
         MARK(0.4, "right") "," MARK(1.4, "left")) ","
    GAIT("run", 1, 30, 6, MARK(0.3, "left") "," MARK(0.8, "right"),
         MARK(0.3, "left") "," MARK(0.8, "right")) ","
    SPACE("by_length", "'parameters': 1",
          CLIP("run", "3") "," CLIP("idle", "0") "," CLIP("walk", "1")) ","
    SPACE("by_markers", "'parameters': 2, 'sync': 'markers'",
          CLIP("walk", "1") "," CLIP("idle", "0") "," CLIP("run", "3")) ","
    SPACE("plane", "'parameters': [0, 0]",
          CLIP("idle", "[0, 0]") "," CLIP("walk", "[4, 0]") "," CLIP("run", "[0, 200]")) ","
    SEQUENCE("scene", 9, "{'sections': [{'sequence': 'by_markers', 'loop': 'loop'}]}") "]}";
/* clang-format on */

static float gait(fixture *s)
{
    return fixture_value(s, s->rig, "hips", "gait");
}

static void steer(fixture *s, reel_player player, float speed)
{
    ASSERT_OK(reel_player_set_parameters(s->animator, player, &speed, 1));
}

static reel_player open_space(fixture *s, const char *name)
{
    fixture_open(s, gaits, NULL);
    const reel_player player = fixture_loop(s, name, REEL_LOOP_REPEAT, 0);
    fixture_flush(s);
    return player;
}

TEST(a_hidden_player_keeps_the_mix_of_its_present_parameters)
{
    fixture s;
    const reel_player player = open_space(&s, "by_length");
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_HIDDEN_RUNNING));
    steer(&s, player, 2); /* half way from walk's 10 to run's 30 */
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    fixture_flush(&s);
    ck_assert_float_eq_tol(gait(&s), 20, 1e-5F);
    fixture_close(&s);
}

TEST(a_line_mixes_the_two_nearest_clips_and_holds_past_its_ends)
{
    static const float cases[][2] = {{0.25F, 2.5F}, {1, 10}, {2.5F, 25}, {1e30F, 30}, {-7, 0}};
    fixture s;
    const reel_player player = open_space(&s, "by_length");
    ASSERT_NEAR(gait(&s), 10);
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        steer(&s, player, cases[at][0]);
        fixture_flush(&s);
        ASSERT_NEAR(gait(&s), cases[at][1]);
    }
    fixture_close(&s);
}

TEST(a_plane_mixes_a_triangle_and_holds_at_its_nearest_edge)
{
    static const float cases[][3] = {{1, 50, 10}, {2, -80, 5}, {4, 200, 20}, {-1, 900, 30}};
    fixture s;
    const reel_player player = open_space(&s, "plane");
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        ASSERT_OK(reel_player_set_parameters(s.animator, player, cases[at], 2));
        fixture_flush(&s);
        ASSERT_NEAR(gait(&s), cases[at][2]);
    }
    fixture_close(&s);
}

/* Each clip shows its own position, so the mix must show the parameters. The first layout is a
 * grid, whose squares can be cut either way. */
TEST_LOOP(any_layout_reproduces_the_point_inside_it, 6)
{
    test_random random = {(uint64_t)iteration};
    char clips[4096] = "";
    char sections[2048] = "";
    for (int at = 0; at < 16; at++) {
        const bool is_corner = at == 0 || at == 3 || at == 12 || at == 15;
        const double shift =
            iteration == 0 || is_corner ? 0 : test_random_below(&random, 40) / 100.0;
        const double x = at % 4 + (at % 4 == 3 ? -shift : shift);
        const double y = (double)(at >> 2) + (at >= 12 ? -shift / 2 : shift / 2);
        sprintf(
            clips + strlen(clips),
            SEQUENCE("%d", 0, TRACK("t", "p", "{'keys': [{'time': 0, 'value': [%g, %g]}]}")) ",",
            at, x, y);
        sprintf(sections + strlen(sections), "%s" CLIP("%d", "[%g, %g]"), at ? "," : "", at, x, y);
    }
    char text[8192];
    sprintf(text,
            "{'reel': 2, 'targets': [{'name': 't', 'properties': {'p': [9, 9]}}], 'sequences': "
            "[%s" SPACE("all", "'parameters': [0, 0]", "%s") "]}",
            clips, sections);
    fixture s;
    fixture_open(&s, text, NULL);
    const reel_player player = fixture_loop(&s, "all", REEL_LOOP_REPEAT, 0);
    for (int trial = 0; trial < 200; trial++) {
        const float point[2] = {(float)test_random_below(&random, 61) / 20,
                                (float)test_random_below(&random, 61) / 20};
        float shown[2];
        ASSERT_OK(reel_player_set_parameters(s.animator, player, point, 2));
        fixture_step(&s, 0.01);
        ASSERT_OK(reel_rig_get(s.animator, s.rig, "t", "p", shown, sizeof shown));
        ASSERT_NEAR(shown[0], point[0]);
        ASSERT_NEAR(shown[1], point[1]);
    }
    fixture_close(&s);
}

TEST(it_takes_the_pace_of_its_clips_and_keeps_its_phase)
{
    fixture s;
    const reel_player player = open_space(&s, "by_length");
    fixture_step(&s, 0.5);
    ASSERT_NEAR(fixture_value(&s, s.rig, "hips", "walk_time"), 0.5F);
    steer(&s, player, 2); /* a cycle takes 1.5 s */
    fixture_step(&s, 0.375);
    ck_assert_int_eq(test_player_state(s.animator, player).time, SECONDS(0.5));
    ASSERT_NEAR(fixture_value(&s, s.rig, "hips", "walk_time"), 1 * 0.5F);
    ASSERT_NEAR(fixture_value(&s, s.rig, "hips", "run_time"), 0.5F * 0.5F);
    steer(&s, player, 3);
    ASSERT_OK(reel_player_set_rate(s.animator, player, (reel_ratio){-2, 8}));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_value(&s, s.rig, "hips", "run_time"), 0.25F);
    const reel_ratio rate = test_player_state(s.animator, player).rate;
    ck_assert(rate.numerator == -1 && rate.denominator == 4);
    fixture_close(&s);
}

TEST(markers_of_one_name_are_reached_together)
{
    static const float times[][2] = {{0.9F, 0.05F}, {1.4F, 0.3F}, {1.9F, 0.55F}, {0.4F, 0.8F}};
    fixture s;
    open_space(&s, "by_markers");
    for (size_t at = 0; at < COUNT_OF(times); at++) {
        fixture_step(&s, 0.375);
        ASSERT_NEAR(fixture_value(&s, s.rig, "hips", "walk_time"), times[at][0] / 2);
        ASSERT_NEAR(fixture_value(&s, s.rig, "hips", "run_time"), times[at][1] / 2);
    }
    fixture_close(&s);
}

static void count_step(fixture *s, const reel_notice *notice)
{
    size_t *steps = s->user;
    s->heard[0] = '\0';
    if (notice->kind == REEL_NOTICE_LOOPED)
        steps[2] += notice->count;
    if (notice->kind == REEL_NOTICE_EVENT)
        steps[notice->name[0] == 'l']++;
}

/* By length the walk's steps are at 0.2 and 0.7 of the cycle, and the run's at 0.8 and 0.3. */
TEST_LOOP(each_foot_falls_once_a_cycle_however_the_lead_changes, 8)
{
    test_random random = {(uint64_t)iteration};
    size_t steps[3] = {0};
    fixture s;
    const reel_player player = open_space(&s, iteration % 2 ? "by_markers" : "by_length");
    s.on_notice = count_step;
    s.user = steps;
    if (iteration & 2)
        ASSERT_OK(reel_player_reverse(s.animator, player));
    for (int frame = 0; frame < 2000; frame++) {
        steer(&s, player, 1 + (float)test_random_below(&random, 21) / 10);
        ASSERT_OK(reel_animator_advance(s.animator, SECONDS(0.05) * test_random_below(&random, 5)));
        if (iteration < 4 || frame % 50 == 49)
            fixture_flush(&s);
    }
    ck_assert_uint_gt(steps[2], 100);
    for (size_t foot = 0; foot < 2; foot++)
        ck_assert_msg(steps[foot] + 1 - steps[2] <= 2, "%zu steps in %zu", steps[foot], steps[2]);
    fixture_close(&s);
}

TEST(a_step_comes_on_time_after_the_pace_has_risen)
{
    fixture s;
    const reel_player player = open_space(&s, "by_markers");
    steer(&s, player, 1);
    fixture_step(&s, 0.2);
    ASSERT_HEARD(&s, "right");
    steer(&s, player, 3);
    fixture_step(&s, 0.39);
    ASSERT_HEARD(&s, "");
    fixture_step(&s, 0.01);
    ASSERT_HEARD(&s, "left");
    fixture_close(&s);
}

static void count_plan(reel_context *context, const reel_view *view)
{
    *(size_t *)context->user += view->count;
}

TEST(parameters_make_no_plan_and_take_no_memory)
{
    fixture s;
    const reel_player player = open_space(&s, "by_length");
    size_t plans = 0;
    reel_query_desc query = reel_query_defaults();
    query.terms = &(reel_query_term){reel_animator_pose_component(s.animator), REEL_READ, REEL_ALL};
    query.term_count = 1;
    reel_system_desc system = reel_system_defaults();
    system.name = "count";
    system.phase = REEL_PHASE_INSTANTIATE;
    system.scope = REEL_SCOPE_UNIT;
    system.queries = &query;
    system.query_count = 1;
    system.run = count_plan;
    system.user = &plans;
    ASSERT_OK(
        reel_linker_add_system(reel_runner_linker(reel_animator_runner(s.animator)), &system));
    fixture_step(&s, 0.001);
    const uint64_t requests = s.heap.requests;
    plans = 0;
    for (int frame = 0; frame < 30; frame++) {
        steer(&s, player, (float)(frame % 4));
        fixture_step(&s, 0.001);
        ASSERT_NEAR(gait(&s), (float)(frame % 4) * 10);
    }
    ck_assert_uint_eq(plans, 0);
    ck_assert_uint_eq(s.heap.requests, requests);
    fixture_close(&s);
}

TEST(it_fades_holds_and_is_kept_as_a_clip_is)
{
    fixture s;
    const reel_player player = open_space(&s, "by_length");
    const reel_player run = fixture_loop(&s, "run", REEL_LOOP_REPEAT, 0);
    steer(&s, player, 0.5F);
    ASSERT_OK(reel_player_cross_fade(s.animator, run, SECONDS(1)));
    fixture_step(&s, 0.25);
    ASSERT_NEAR(gait(&s), 0.75F * 5 + 0.25F * 30);
    ASSERT_OK(reel_player_cross_fade(s.animator, player, 0));
    fixture_flush(&s);
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_HIDDEN_RUNNING));
    steer(&s, player, 2);
    ASSERT_OK(reel_player_set_weight(s.animator, fixture_play(&s, "idle"), 0));
    fixture_step(&s, 0.25);
    ASSERT_NEAR(gait(&s), 5);
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_VISIBLE));
    fixture_flush(&s);
    ASSERT_NEAR(gait(&s), 20);
    steer(&s, player, 2.5F);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    fixture_flush(&s);
    ASSERT_NEAR(gait(&s), 25);
    fixture_close(&s);
}

TEST(its_root_motion_is_the_mix_of_its_clips)
{
    fixture s;
    const reel_player player = open_space(&s, "by_markers");
    reel_player_desc desc = reel_player_defaults();
    desc.loop = REEL_LOOP_REPEAT;
    desc.root_motion = "hips";
    const reel_player own = fixture_play_on(&s, fixture_add_rig(&s), "by_markers", &desc);
    ASSERT_OK(reel_rig_set_root_motion(s.animator, s.rig, "hips", REEL_MOTION_GROUND));
    for (int frame = 0; frame < 30; frame++) { /* 4 m in a cycle of 1.5 s */
        fixture_step(&s, 0.15);
        ASSERT_NEAR(test_player_state(s.animator, own).root_translation[2], 0.4F);
    }
    steer(&s, player, 3);
    fixture_step(&s, 10.5);
    reel_motion motion;
    ASSERT_OK(reel_rig_take_motion(s.animator, s.rig, &motion));
    ASSERT_NEAR(motion.translation[2], 12 + 63);
    fixture_close(&s);
}

TEST(without_a_player_of_its_own_it_is_at_its_authored_point)
{
    fixture s;
    open_space(&s, "scene");
    fixture_step(&s, 1.25);
    ASSERT_NEAR(gait(&s), 20);
    ASSERT_HEARD(&s, "right left right");
    reel_explanation *why = NULL;
    ASSERT_OK(reel_explain(s.document, reel_sequence_find(s.document, "by_markers"),
                           reel_property_find(s.document, reel_target_at(s.document, 0), "gait"),
                           SECONDS(0.5), NULL, &why, NULL));
    ASSERT_NEAR(reel_value_components(&why->result)[0], 20);
    ASSERT_NEAR(reel_explanation_at(why, 2)->weight, 0.5F);
    ck_assert_int_eq(reel_explanation_at(why, 2)->sequence_time, SECONDS(0.3));
    reel_explanation_destroy(why);
    fixture_close(&s);
}

static reel_section clip_of(const fixture *s, const char *space, size_t index,
                            reel_section_desc *desc)
{
    const reel_track track = reel_track_at(s->document, reel_sequence_find(s->document, space), 0);
    const reel_section section = reel_section_at(s->document, track, index);
    *desc = reel_section_defaults();
    ASSERT_OK(reel_section_get(s->document, section, desc));
    return section;
}

TEST(edits_of_a_position_a_speed_and_a_marker_show_and_are_undone)
{
    fixture s;
    steer(&s, open_space(&s, "by_markers"), 2);
    reel_section_desc desc;
    const reel_section run = clip_of(&s, "by_markers", 2, &desc);
    desc.position[0] = 2;
    desc.speed = (reel_ratio){2, 1};
    ASSERT_OK(reel_section_set(s.document, run, &desc));
    fixture_step(&s, 0.05);
    ASSERT_NEAR(gait(&s), 30);
    ASSERT_NEAR(fixture_value(&s, s.rig, "hips", "run_time"), 0.9F);

    const reel_channel markers = reel_sequence_markers(s.document, desc.sequence);
    ASSERT_OK(reel_key_remove(s.document, reel_key_at(s.document, markers, 1)));
    fixture_flush(&s); /* the cycle now begins at "left" */
    ASSERT_NEAR(fixture_value(&s, s.rig, "hips", "run_time"), 0.4F);
    ASSERT_OK(reel_document_undo(s.document));
    ASSERT_OK(reel_document_undo(s.document));
    fixture_flush(&s);
    ASSERT_NEAR(gait(&s), 20);
    ASSERT_NEAR(fixture_value(&s, s.rig, "hips", "run_time"), 0.9F / 2);
    fixture_close(&s);
}

TEST(what_a_blend_space_cannot_honour_is_refused)
{
    fixture s;
    const reel_player player = open_space(&s, "by_markers");
    for (int fault = 0; fault < 6; fault++) {
        reel_section_desc desc;
        const reel_section section = clip_of(&s, fault < 5 ? "by_markers" : "scene", 0, &desc);
        desc.weight = fault == 0 ? 2 : 1;
        desc.start = fault == 1;
        desc.offset = fault == 2;
        desc.position[0] = fault == 3 ? 3 : 1;
        desc.position[1] = fault == 4 ? 1 : 0;
        ASSERT_STATUS(reel_section_set(s.document, section, &desc), REEL_ERROR_ARGUMENT);
    }
    reel_key_desc marker = reel_key_defaults();
    marker.value = reel_value_string("left");
    const reel_sequence run = reel_sequence_find(s.document, "run");
    ASSERT_STATUS(reel_key_add(s.document, reel_sequence_markers(s.document, run), &marker, NULL),
                  REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(reel_document_message(s.document), "differ in number or in order");

    float point[2] = {NAN, 0};
    ASSERT_STATUS(reel_player_set_parameters(s.animator, player, point, 1), REEL_ERROR_ARGUMENT);
    ASSERT_OK(reel_player_get_parameters(s.animator, player, point, 1));
    ck_assert_float_eq(point[0], 2);
    ASSERT_STATUS(reel_player_set_parameters(s.animator, player, point, 2), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_player_set_parameters(s.animator, fixture_play(&s, "run"), point, 1),
                  REEL_ERROR_TYPE);
    fixture_close(&s);
}

TEST(a_cross_fade_follows_its_ease)
{
    fixture s;
    open_space(&s, "walk");
    reel_cross_fade_desc fade = reel_cross_fade_defaults();
    fade.duration = SECONDS(1);
    fade.ease = (reel_ease){1.0F / 3, 0, 2.0F / 3, 1}; /* 3u² - 2u³ */
    ASSERT_OK(reel_player_cross_fade_with(s.animator, fixture_play(&s, "run"), &fade));
    fixture_step(&s, 0.25);
    ASSERT_NEAR(gait(&s), 10 + 20 * 0.15625F);
    fade.ease.x1 = 2;
    ASSERT_STATUS(reel_player_cross_fade_with(s.animator, fixture_play(&s, "idle"), &fade),
                  REEL_ERROR_ARGUMENT);
    fixture_close(&s);
}

TEST_LOOP(a_cross_fade_starts_in_phase, 5)
{
    static const struct {
        const char *from, *to;
        reel_sync sync;
        double time;
    } cases[] = {{"walk", "run", REEL_SYNC_NONE, 0},
                 {"walk", "run", REEL_SYNC_LENGTH, 0.45},
                 {"walk", "run", REEL_SYNC_MARKERS, 0.05},
                 {"walk", "by_markers", REEL_SYNC_MARKERS, 0.25},
                 {"walk", "idle", REEL_SYNC_MARKERS, 1.8}};
    fixture s;
    open_space(&s, cases[iteration].from);
    fixture_step(&s, 0.9);
    reel_cross_fade_desc fade = reel_cross_fade_defaults();
    fade.duration = SECONDS(1);
    fade.sync = cases[iteration].sync;
    const reel_player next = fixture_loop(&s, cases[iteration].to, REEL_LOOP_REPEAT, 0);
    ASSERT_OK(reel_player_cross_fade_with(s.animator, next, &fade));
    ck_assert_int_eq(test_player_state(s.animator, next).time, SECONDS(cases[iteration].time));
    fixture_close(&s);
}
