/* A host's systems and track types among the animator's. */
#include "tests/animator/fixture.h"

#include <reel/reactive.h>

static reel_linker *linker_of(const fixture *s)
{
    return reel_runner_linker(reel_animator_runner(s->animator));
}

static void double_x(reel_context *context, const reel_view *view)
{
    fixture *s = context->user;
    const reel_pose *poses = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        poses[row].values[((const reel_slot *)s->user)->offset] *= 2;
    ASSERT_STATUS(reel_rig_destroy(s->animator, s->rig), REEL_ERROR_PHASE);
}

TEST(a_hosts_system_changes_the_pose_and_can_queue_its_rig)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    reel_slot slot;
    reel_unit unit;
    s.user = &slot;
    ASSERT_OK(reel_rig_slot(s.animator, s.rig, "lamp", "x", &slot));
    ASSERT_OK(reel_rig_unit(s.animator, s.rig, &unit));
    fixture_flush(&s);
    fixture_add_system(&s, reel_animator_pose_component(s.animator), REEL_SYSTEM_BLEND,
                       REEL_SYSTEM_WORLD, double_x);
    ASSERT_OK(reel_runner_queue_update(reel_animator_runner(s.animator), unit));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 20);
    fixture_play(&s, "forty");
    fixture_flush(&s);
    ASSERT_NEAR(fixture_x(&s), 80);
    fixture_close(&s);
}

TEST_LOOP(switching_a_system_off_removes_exactly_its_effect, 4)
{
    const struct {
        const char *system;
        float value, matrix, bound;
    } cases[] = {{REEL_SYSTEM_SAMPLE, 9, 9, 9},
                 {REEL_SYSTEM_BLEND, 1, 1, 1},
                 {REEL_SYSTEM_WORLD, 2, 1, 2},
                 {REEL_SYSTEM_PUBLISH, 2, 2, 1}};
    fixture s;
    /* clang-format off */
    fixture_open(&s, "{'reel': 1, 'targets': [{'name': 'it', 'properties': {'translation': [9, 0, 0]}}],"
        "'sequences': [" SEQUENCE("go", 4, TRACK("it", "translation",
            "{'keys': [{'time': 0, 'value': [0, 0, 0]}, {'time': 4, 'value': [4, 0, 0]}]}")) "]}", NULL);
    /* clang-format on */
    float bound[3] = {9, 0, 0};
    float value[3];
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "it", "translation", bound, sizeof bound));
    fixture_play(&s, "go");
    fixture_step(&s, 1);
    ASSERT_OK(reel_linker_set_enabled(linker_of(&s), cases[iteration].system, false));
    fixture_step(&s, 1);
    ASSERT_OK(reel_rig_get(s.animator, s.rig, "it", "translation", value, sizeof value));
    ASSERT_NEAR(value[0], cases[iteration].value);
    ASSERT_NEAR(reel_rig_matrices(s.animator, s.rig, NULL)->m[12], cases[iteration].matrix);
    ASSERT_NEAR(bound[0], cases[iteration].bound);
    fixture_close(&s);
}

typedef struct seen_cue {
    reel_entity entity;
    reel_cue cue;
} seen_cue;

static void see_cue(reel_context *context, const reel_view *view)
{
    const fixture *s = context->user;
    *(seen_cue *)s->user =
        (seen_cue){view->entities[0], *(const reel_cue *)reel_view_read(view, 0)};
}

TEST(a_custom_section_is_one_entity_beneath_its_instance_while_it_is_active)
{
    fixture s;
    /* clang-format off */
    fixture_open(&s, "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 10}}], 'sequences': ["
        SEQUENCE("shot", 8, TRACK("lamp", "x", "{'end': 2, " KEYS(1, 1, 1) "}")
                 ", {'type': 'sound', 'sections': [{'start': 1, 'end': 5, 'data': 'bell'}]}") ","
        SEQUENCE("film", 8, "{'sections': [{'sequence': 'shot', 'weight': 0.5}]}") "]}", NULL);
    /* clang-format on */
    const reel_manager *manager = reel_linker_manager(linker_of(&s));
    const reel_player player = fixture_play(&s, "film");
    fixture_step(&s, 1.5);
    reel_component sound;
    ASSERT_OK(reel_animator_add_track_type(s.animator, "sound", &sound));
    ASSERT_STATUS(reel_animator_add_track_type(s.animator, "sound", &sound), REEL_ERROR_DUPLICATE);
    seen_cue seen = {0};
    s.user = &seen;
    fixture_add_system(&s, sound, REEL_SYSTEM_BLEND, REEL_SYSTEM_WORLD, see_cue);
    fixture_flush(&s);
    const reel_entity first = seen.entity;
    ck_assert_str_eq(seen.cue.data, "bell");
    ASSERT_NEAR(seen.cue.weight, 0.5F);
    ck_assert(reel_entity_equal(reel_entity_parent(manager, reel_entity_parent(manager, first)),
                                reel_player_entity(player)));

    fixture_step(&s, 2);
    ck_assert(reel_entity_equal(seen.entity, first));
    ck_assert_int_eq(seen.cue.time, SECONDS(2.5));
    fixture_step(&s, 2);
    ck_assert(!reel_entity_is_alive(manager, first));
    fixture_close(&s);
}

TEST_LOOP(a_hidden_players_cue_goes_and_comes_back, 2)
{
    fixture s;
    /* clang-format off */
    fixture_open(&s, "{'reel': 1, 'targets': [], 'sequences': ["
        SEQUENCE("shot", 8, "{'type': 'sound', 'sections': [{'start': 1, 'end': 5}]}") "]}", NULL);
    /* clang-format on */
    const reel_manager *manager = reel_linker_manager(linker_of(&s));
    reel_component sound;
    ASSERT_OK(reel_animator_add_track_type(s.animator, "sound", &sound));
    seen_cue seen = {0};
    s.user = &seen;
    fixture_add_system(&s, sound, REEL_SYSTEM_BLEND, REEL_SYSTEM_WORLD, see_cue);
    const reel_player player = fixture_play(&s, "shot");
    fixture_step(&s, 2);
    ck_assert(reel_entity_is_alive(manager, seen.entity));
    ASSERT_OK(reel_player_set_visibility(
        s.animator, player, iteration == 0 ? REEL_HIDDEN_RUNNING : REEL_HIDDEN_FROZEN));
    fixture_step(&s, 1);
    ck_assert(!reel_entity_is_alive(manager, seen.entity));
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_VISIBLE));
    fixture_flush(&s);
    ck_assert(reel_entity_is_alive(manager, seen.entity));
    ck_assert_int_eq(seen.cue.time, SECONDS(iteration == 0 ? 2 : 1));
    fixture_close(&s);
}

TEST(an_animator_leaves_a_hosts_runner_as_it_found_it)
{
    reel_linker *linker = NULL;
    reel_animator_desc desc = reel_animator_defaults();
    ASSERT_OK(reel_linker_create(NULL, &linker, NULL));
    ASSERT_OK(reel_runner_create(linker, NULL, &desc.runner, NULL));
    for (int round = 0; round < 20; round++) {
        fixture s;
        fixture_open(&s, lamp, &desc);
        reel_animator *second = NULL;
        ASSERT_STATUS(reel_animator_create(&desc, &second, NULL), REEL_ERROR_DUPLICATE);
        fixture_play(&s, "rise");
        fixture_step(&s, 2);
        ASSERT_NEAR(fixture_x(&s), 50);
        ASSERT_OK(reel_animator_advance(s.animator, SECONDS(1.5)));
        fixture_close(&s);
        ASSERT_OK(reel_runner_flush(desc.runner, REEL_NO_BUDGET));
    }
    reel_manager_stats stats = reel_manager_stats_defaults();
    ASSERT_OK(reel_manager_measure(reel_linker_manager(linker), &stats));
    ck_assert_uint_eq(stats.entities, 0);
    reel_runner_destroy(desc.runner);
    reel_linker_destroy(linker);
}

static void ask_about_it(void *context, reel_manager *manager, const reel_change *change)
{
    (void)manager;
    fixture *s = context;
    const reel_rig rig = {change->entity.index, change->entity.serial};
    const reel_player player = {change->entity.index, change->entity.serial};
    reel_player_state state = reel_player_state_defaults();
    float x = 0;
    if (reel_rig_matrices(s->animator, rig, NULL)) {
        ASSERT_OK(reel_rig_get(s->animator, rig, "lamp", "x", &x, sizeof x));
        ASSERT_NEAR(x, 10);
    } else {
        ck_assert_ptr_null(reel_rig_matrix(s->animator, rig, "lamp"));
        ASSERT_STATUS(reel_rig_get(s->animator, rig, "lamp", "x", &x, sizeof x), REEL_ERROR_STALE);
    }
    ck_assert(reel_player_get(s->animator, player, &state) == REEL_ERROR_STALE ||
              state.weight == 1);
    ++*(int *)s->user;
}

TEST(an_observer_never_sees_a_rig_or_a_player_that_is_half_made)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    int changes = 0;
    s.user = &changes;
    reel_observer_desc desc = reel_observer_defaults();
    desc.kinds = REEL_ENTITY_CREATED | REEL_ENTITY_DESTROYING;
    desc.notify = ask_about_it;
    desc.context = &s;
    fixture_step(&s, 1);
    ASSERT_OK(reel_observer_add(reel_linker_manager(linker_of(&s)), &desc, NULL));
    const reel_rig rig = fixture_add_rig(&s);
    fixture_play_on(&s, rig, "rise", NULL);
    ASSERT_OK(reel_rig_destroy(s.animator, rig));
    ck_assert_int_eq(changes, 4);
    fixture_close(&s);
}
