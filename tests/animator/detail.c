/* Levels of detail, model space, the time that a rig shows, and a host's view of the samples. */
#include "tests/animator/fixture.h"

#define FRAME SECONDS(0.1)

/* clang-format off */
#define RISE(target, height) TRACK(target, "translation", \
    "{'keys': [{'time': 0, 'value': [0, 0, 0]}, {'time': 4, 'value': [0, " #height ", 0]}]}")
static const char arm[] =
    "{'reel': 1, 'targets': ["
    "  {'name': 'hip', 'properties': {'translation': [0, 0, 0]}},"
    "  {'name': 'finger', 'parent': 'hand', 'properties': {'translation': [1, 0, 0]}},"
    "  {'name': 'tip', 'parent': 'finger', 'properties': {'translation': [2, 0, 0]}},"
    "  {'name': 'arm', 'parent': 'hip', 'properties': {'translation': [0, 0, 0]}},"
    "  {'name': 'hand', 'parent': 'arm', 'properties': {'translation': [0, 0, 0]}}],"
    " 'masks': [{'name': 'far', 'properties': [['hand', 'translation']]}], 'sequences': ["
    SEQUENCE("wave", 4, RISE("arm", 4) "," RISE("hand", 40) "," RISE("finger", 400)) "]}";
/* clang-format on */

static void set_detail(fixture *s, reel_rig rig, reel_ticks interval, bool interpolate,
                       const char *mask)
{
    reel_detail_desc desc = reel_detail_defaults();
    desc.interval = interval;
    desc.interpolate = interpolate;
    desc.mask = mask;
    ASSERT_OK(reel_rig_set_detail(s->animator, rig, &desc));
}

static double shown_seconds(fixture *s, reel_rig rig)
{
    reel_ticks time = 0;
    ASSERT_OK(reel_rig_shown_time(s->animator, rig, &time));
    return reel_ticks_to_seconds(time);
}

static reel_matrix moved_by(float x)
{
    return (reel_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1}};
}

TEST(rigs_are_staggered_and_their_changes_wait)
{
    enum {
        RIGS = 400
    };
    fixture s;
    fixture_open(&s, lamp, NULL);
    reel_rig rigs[RIGS];
    reel_player players[RIGS];
    for (int at = 0; at < RIGS; at++) {
        rigs[at] = fixture_add_rig(&s);
        players[at] = fixture_play_on(&s, rigs[at], "rise", NULL);
    }
    size_t total = 0;
    for (int frame = 0; frame < 24; frame++) {
        const reel_matrix place = moved_by((float)frame);
        for (int at = 0; at < RIGS; at++) {
            set_detail(&s, rigs[at], 4 * FRAME, false, NULL);
            ASSERT_OK(reel_player_set_weight(s.animator, players[at], 1 + (float)frame));
            ASSERT_OK(reel_rig_set_transform(s.animator, rigs[at], &place));
        }
        fixture_step(&s, 0.1);
        if (frame < 4)
            continue;
        ck_assert(fixture_changed(&s) > 88 && fixture_changed(&s) < 112);
        total += fixture_changed(&s);
        ASSERT_NEAR(fixture_value(&s, rigs[7], "lamp", "x"),
                    (float)(25 * shown_seconds(&s, rigs[7])));
    }
    ck_assert_uint_eq(total, (size_t)5 * RIGS);
    set_detail(&s, rigs[7], 0, false, NULL);
    fixture_step(&s, 0.1);
    ASSERT_NEAR(fixture_value(&s, rigs[7], "lamp", "x"), 62.5F);
    fixture_close(&s);
}

TEST(a_late_rig_shows_the_time_of_its_last_interval)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    fixture_play(&s, "rise");
    set_detail(&s, s.rig, 4 * FRAME, false, NULL);
    for (int frame = 0; frame < 10; frame++)
        ASSERT_OK(reel_animator_advance(s.animator, FRAME));
    fixture_flush(&s);
    ck_assert_double_eq_tol(shown_seconds(&s, s.rig), 0.8, 1e-9);
    ASSERT_NEAR(fixture_x(&s), 20);
    fixture_close(&s);
}

TEST(a_players_longer_interval_holds_under_a_level_of_detail)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    ASSERT_OK(reel_player_set_update_interval(s.animator, fixture_play(&s, "slide"), 8 * FRAME));
    set_detail(&s, s.rig, 2 * FRAME, false, NULL);
    for (int frame = 1; frame < 10; frame++) {
        fixture_step(&s, 0.1);
        ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "y"), frame < 8 ? 0 : 6.4F);
    }
    fixture_close(&s);
}

TEST(interpolation_shows_every_frame_one_interval_late_and_comes_to_rest)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    fixture_play(&s, "rise");
    set_detail(&s, s.rig, 4 * FRAME, true, NULL);
    for (int frame = 1; frame <= 50; frame++) {
        fixture_step(&s, 0.1);
        if (frame < 8 || frame > 40)
            continue;
        ASSERT_NEAR(fixture_x(&s), 2.5F * (float)(frame - 4));
        ck_assert_double_eq_tol(shown_seconds(&s, s.rig), 0.1 * (frame - 4), 1e-9);
    }
    ck_assert_float_eq(fixture_x(&s), 100);
    ck_assert_uint_eq(fixture_changed(&s), 0);
    ASSERT_HEARD(&s, "a b finished");
    fixture_close(&s);
}

TEST(dropped_joints_are_carried_along_in_their_base_pose)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    const reel_rig ring = fixture_add_rig(&s);
    ASSERT_OK(reel_rig_attach(s.animator, ring, s.rig, "tip"));
    fixture_play(&s, "wave");
    set_detail(&s, s.rig, 0, false, "far");
    fixture_step(&s, 1);
    ASSERT_NEAR(reel_rig_matrix(s.animator, s.rig, "hand")->m[13], 11);
    ck_assert_float_eq(reel_rig_matrix(s.animator, s.rig, "finger")->m[13], 0);
    ASSERT_NEAR(reel_rig_matrix(s.animator, ring, "hip")->m[12], 3);
    ASSERT_NEAR(reel_rig_matrix(s.animator, ring, "hip")->m[13], 11);

    ASSERT_OK(reel_rig_set_detail(s.animator, s.rig, NULL));
    fixture_flush(&s);
    ASSERT_NEAR(reel_rig_matrix(s.animator, ring, "hip")->m[12], 2);
    ASSERT_NEAR(reel_rig_matrix(s.animator, ring, "hip")->m[13], 111);
    fixture_close(&s);
}

TEST(a_level_of_detail_that_cannot_be_honoured_is_refused)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    reel_detail_desc desc = reel_detail_defaults();
    desc.interpolate = true;
    ASSERT_STATUS(reel_rig_set_detail(s.animator, s.rig, &desc), REEL_ERROR_ARGUMENT);
    desc.interval = FRAME;
    desc.mask = "near";
    ASSERT_STATUS(reel_rig_set_detail(s.animator, s.rig, &desc), REEL_ERROR_NOT_FOUND);
    fixture_close(&s);
}

TEST(moving_a_rig_in_model_space_evaluates_nothing)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    const reel_rig ring = fixture_add_rig(&s);
    ASSERT_OK(reel_rig_attach(s.animator, ring, s.rig, "tip"));
    ASSERT_OK(reel_rig_set_space(s.animator, s.rig, REEL_SPACE_MODEL));
    fixture_flush(&s);
    reel_matrix place = moved_by(50);
    ASSERT_OK(reel_rig_set_transform(s.animator, s.rig, &place));
    fixture_flush(&s);
    ck_assert_uint_eq(fixture_changed(&s), 0);
    ck_assert_float_eq(reel_rig_matrix(s.animator, ring, "hip")->m[12], 3);
    ASSERT_OK(reel_rig_world_offset(s.animator, ring, &place));
    ck_assert_float_eq(place.m[12], 50);

    ASSERT_OK(reel_rig_set_space(s.animator, s.rig, REEL_SPACE_WORLD));
    fixture_flush(&s);
    ck_assert_float_eq(reel_rig_matrix(s.animator, ring, "hip")->m[12], 53);
    ASSERT_OK(reel_rig_world_offset(s.animator, ring, &place));
    ck_assert_float_eq(place.m[12], 0);
    fixture_close(&s);
}

TEST(a_new_rig_is_shown_before_those_that_wait)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    for (int at = 0; at < 2000; at++)
        fixture_play_on(&s, fixture_add_rig(&s), "rise", NULL);
    fixture_flush(&s);
    ASSERT_OK(reel_animator_advance(s.animator, FRAME));
    ASSERT_OK(reel_animator_flush(s.animator, 0));
    fixture_play(&s, "rise");
    reel_ticks time = 0;
    ASSERT_OK(reel_rig_shown_time(s.animator, s.rig, &time));
    ck_assert_int_eq(time, REEL_NOT_SHOWN);
    ASSERT_OK(reel_animator_flush(s.animator, 0));
    ASSERT_OK(reel_rig_shown_time(s.animator, s.rig, &time));
    ck_assert_int_eq(time, reel_animator_time(s.animator));
    ck_assert_uint_gt(reel_runner_report(reel_animator_runner(s.animator))->waiting, 0);
    fixture_close(&s);
}

static void show_last_input(reel_context *context, const reel_view *view)
{
    const fixture *s = context->user;
    const reel_pose *pose = reel_view_write(view, 0);
    size_t floats = 0;
    const float *base = reel_pose_base(s->animator, view->entities[0], &floats);
    memcpy(pose->values, base, floats * sizeof *base);
    reel_input input;
    for (size_t at = 0;
         reel_pose_input(s->animator, context, view->entities[0], at, &input, pose->values); at++)
        ((float *)s->user)[at] = input.weight;
}

TEST(a_host_can_read_the_samples_and_replace_the_blend)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    float weights[2] = {0};
    s.user = weights;
    reel_query_desc query = reel_query_defaults();
    query.terms =
        &(reel_query_term){reel_animator_pose_component(s.animator), REEL_WRITE, REEL_ALL};
    query.term_count = 1;
    reel_system_desc system = reel_system_defaults();
    system.name = "last";
    system.scope = REEL_SCOPE_UNIT;
    system.after = (const char *const[]){REEL_SYSTEM_SAMPLE, NULL};
    system.before = (const char *const[]){REEL_SYSTEM_WORLD, NULL};
    system.queries = &query;
    system.query_count = 1;
    system.run = show_last_input;
    system.user = &s;
    reel_linker *linker = reel_runner_linker(reel_animator_runner(s.animator));
    ASSERT_OK(reel_linker_add_system(linker, &system));
    ASSERT_OK(reel_linker_set_enabled(linker, REEL_SYSTEM_BLEND, false));

    fixture_play(&s, "twenty");
    ASSERT_OK(reel_player_set_weight(s.animator, fixture_play(&s, "forty"), 0.25F));
    fixture_flush(&s);
    ck_assert_float_eq(fixture_x(&s), 40);
    ck_assert_float_eq(fixture_value(&s, s.rig, "lamp", "y"), 1);
    ck_assert(weights[0] == 1 && weights[1] == 0.25F);
    fixture_close(&s);
}
