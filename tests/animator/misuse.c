#include "tests/animator/fixture.h"

#include <math.h>

/* Every call that takes a rig or a player, each of which must give `expected`. */
static void try_every_call(reel_animator *a, reel_rig rig, reel_player player, reel_status expected)
{
    float value = 0;
    reel_matrix matrix;
    const reel_status statuses[] = {
        reel_rig_destroy(a, rig),
        reel_rig_get(a, rig, "lamp", "x", &value, sizeof value),
        reel_rig_skin(a, rig, 0, &matrix, 1),
        reel_rig_get_base(a, rig, "lamp", "x", &value, sizeof value),
        reel_rig_set_base(a, rig, "lamp", "x", &value, sizeof value),
        reel_rig_bind(a, rig, "lamp", "x", &value, sizeof value),
        reel_rig_bind_handler(a, rig, "lamp", "x", NULL),
        reel_rig_unbind(a, rig, "lamp", "x"),
        reel_rig_set_transform(a, rig, NULL),
        reel_rig_attach(a, rig, rig, "lamp"),
        reel_rig_detach(a, rig),
        reel_rig_set_priority(a, rig, 1),
        reel_rig_set_critical(a, rig, true),
        reel_rig_staleness(a, rig, &(uint32_t){0}),
        reel_rig_flush(a, rig),
        reel_rig_slot(a, rig, "lamp", "x", &(reel_slot){0}),
        reel_rig_unit(a, rig, &(reel_unit){0}),
        reel_player_create(a, rig, (reel_sequence){1}, NULL, NULL),
        reel_player_destroy(a, player),
        reel_player_play(a, player),
        reel_player_play_toward(a, player, REEL_FORWARD),
        reel_player_pause(a, player),
        reel_player_stop(a, player, REEL_KEEP),
        reel_player_seek(a, player, 0),
        reel_player_advance(a, player, 0),
        reel_player_play_to(a, player, 0),
        reel_player_set_rate(a, player, (reel_ratio){1, 1}),
        reel_player_reverse(a, player),
        reel_player_set_range(a, player, 0, 1),
        reel_player_set_loop(a, player, REEL_LOOP_NONE, 0),
        reel_player_fade(a, player, 1, 1),
        reel_player_set_weight(a, player, 1),
        reel_player_cross_fade(a, player, 1),
        reel_player_set_mask(a, player, NULL),
        reel_player_set_visibility(a, player, REEL_VISIBLE),
        reel_player_set_update_interval(a, player, 1),
        reel_player_bind(a, player, "lamp", rig, "lamp"),
        reel_player_unbind(a, player, "lamp"),
        reel_player_unresolved(a, player, NULL, NULL),
    };
    for (size_t at = 0; at < COUNT_OF(statuses); at++)
        ck_assert_msg(statuses[at] == expected, "call %zu gave %s", at,
                      reel_status_name(statuses[at]));
    reel_player_state state = reel_player_state_defaults();
    ASSERT_STATUS(reel_player_get(a, player, &state), expected);
}

TEST(stale_swapped_and_null_handles_are_refused)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "rise");
    try_every_call(NULL, s.rig, player, REEL_ERROR_ARGUMENT);
    try_every_call(s.animator, (reel_rig){0}, (reel_player){0}, REEL_ERROR_STALE);
    try_every_call(s.animator, (reel_rig){player.index, player.serial},
                   (reel_player){s.rig.index, s.rig.serial}, REEL_ERROR_STALE);
    ASSERT_OK(reel_rig_destroy(s.animator, s.rig));
    fixture_play_on(&s, fixture_add_rig(&s), "rise", NULL);
    try_every_call(s.animator, s.rig, player, REEL_ERROR_STALE);
    ASSERT_CONTAINS(reel_animator_message(s.animator), "does not exist");
    ck_assert_ptr_null(reel_rig_matrices(s.animator, s.rig, NULL));
    ck_assert_ptr_null(reel_rig_matrix(s.animator, s.rig, "lamp"));
    fixture_close(&s);
}

TEST(nothing_changes_between_the_halves_of_a_flush)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player player = fixture_play(&s, "twenty");
    for (int round = 0; round < 2; round++) { /* the second has no work */
        ASSERT_OK(reel_runner_flush_begin(reel_animator_runner(s.animator), REEL_NO_BUDGET));
        try_every_call(s.animator, s.rig, player, REEL_ERROR_PHASE);
        ASSERT_STATUS(reel_animator_advance(s.animator, 1), REEL_ERROR_PHASE);
        ASSERT_OK(reel_runner_flush_end(reel_animator_runner(s.animator)));
    }
    ASSERT_NEAR(fixture_x(&s), 20);
    fixture_close(&s);
}

TEST(bad_arguments_are_refused_and_change_nothing)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    reel_animator *a = s.animator;
    const reel_player player = fixture_play(&s, "rise");
    const reel_ticks invalid = reel_ticks_from_seconds(NAN);
    const reel_status statuses[] = {
        reel_animator_advance(a, -1),
        reel_animator_advance(a, invalid),
        reel_animator_reserve(a, NULL, 1, 1),
        reel_animator_add_track_type(a, NULL, &(reel_component){0}),
        reel_rig_create(a, NULL, &(reel_rig){0}),
        reel_rig_create(a, s.document, NULL),
        reel_rig_get(a, s.rig, NULL, "x", &(float){0}, sizeof(float)),
        reel_rig_get(a, s.rig, "lamp", "x", NULL, sizeof(float)),
        reel_rig_set_base(a, s.rig, "lamp", "x", &(float){INFINITY}, sizeof(float)),
        reel_rig_set_transform(a, s.rig, &(reel_matrix){{NAN}}),
        reel_player_seek(a, player, invalid),
        reel_player_play_to(a, player, invalid),
        reel_player_play_toward(a, player, (reel_direction)2),
        reel_player_advance(a, player, -1),
        reel_player_stop(a, player, (reel_ending)2),
        reel_player_set_rate(a, player, reel_ratio_from_double(NAN)),
        reel_player_set_range(a, player, 2, 1),
        reel_player_set_loop(a, player, (reel_loop)3, 0),
        reel_player_set_weight(a, player, NAN),
        reel_player_set_weight(a, player, -1),
        reel_player_cross_fade(a, player, invalid),
        reel_player_set_visibility(a, player, (reel_visibility)3),
        reel_player_set_update_interval(a, player, -1),
    };
    for (size_t at = 0; at < COUNT_OF(statuses); at++)
        ck_assert_msg(statuses[at] == REEL_ERROR_ARGUMENT, "call %zu was not refused", at);
    fixture_step(&s, 2);
    ASSERT_NEAR(fixture_x(&s), 50);
    fixture_close(&s);
}

TEST(wrong_names_and_sizes_are_named)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    reel_animator *a = s.animator;
    const char *message = reel_animator_message(a);
    const reel_player player = fixture_play(&s, "rise");
    double wide = 0;
    ASSERT_STATUS(reel_rig_get(a, s.rig, "lump", "x", &wide, 4), REEL_ERROR_NOT_FOUND);
    ASSERT_CONTAINS(message, "\"lump\"");
    ASSERT_STATUS(reel_rig_get(a, s.rig, "lamp", "q", &wide, 4), REEL_ERROR_NOT_FOUND);
    ASSERT_CONTAINS(message, "\"q\"");
    ASSERT_STATUS(reel_rig_bind(a, s.rig, "lamp", "x", &wide, sizeof wide), REEL_ERROR_TYPE);
    ASSERT_CONTAINS(message, "\"lamp/x\" takes 4 bytes, not 8");
    ASSERT_STATUS(reel_rig_attach(a, fixture_add_rig(&s), s.rig, "lamp"), REEL_ERROR_NOT_FOUND);
    ASSERT_STATUS(reel_player_set_mask(a, player, "legs"), REEL_ERROR_NOT_FOUND);
    ASSERT_STATUS(reel_player_bind(a, player, "lamp", s.rig, "lump"), REEL_ERROR_NOT_FOUND);
    ASSERT_STATUS(reel_player_create(a, s.rig, (reel_sequence){0}, NULL, NULL), REEL_ERROR_STALE);
    reel_player_desc desc = reel_player_defaults();
    desc.root_motion = "lamp";
    ASSERT_STATUS(reel_player_create(a, s.rig, reel_sequence_at(s.document, 0), &desc, NULL),
                  REEL_ERROR_NOT_FOUND);
    ASSERT_OK(reel_player_stop(a, player, REEL_RESTORE));
    ASSERT_STATUS(reel_player_advance(a, player, 1), REEL_ERROR_PHASE);
    fixture_close(&s);
}

TEST(a_bad_description_makes_no_animator)
{
    reel_animator *animator = NULL;
    reel_error error;
    reel_animator_desc desc = reel_animator_defaults();
    desc.mode = (reel_tick_mode)2;
    ASSERT_STATUS(reel_animator_create(&desc, &animator, &error), REEL_ERROR_ARGUMENT);
    ASSERT_CONTAINS(error.message, "tick mode");
    ASSERT_STATUS(reel_animator_create(&(reel_animator_desc){0}, &animator, NULL),
                  REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_animator_create(NULL, NULL, NULL), REEL_ERROR_ARGUMENT);
    ck_assert_ptr_null(animator);
}
