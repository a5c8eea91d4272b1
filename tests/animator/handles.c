/* What a binding for another language needs: sized defaults, handles, and a rig's lists. */
#include "tests/animator/fixture.h"

#include <math.h>

/* clang-format off */
static const char arm[] =
    "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 10}},"
    "  {'name': 'hand', 'parent': 'root', 'properties': {'translation': [0, 1, 0]}},"
    "  {'name': 'root', 'properties': {'translation': [0, 0, 0]}}],"
    " 'sequences': [" SEQUENCE("reach", 4, TRACK("root", "translation",
    "{'keys': [{'time': 0, 'value': [0, 0, 0]}, {'time': 4, 'value': [4, 0, 0]}]}") ","
    TRACK("lamp", "x", "{" KEYS(0, 100, 4) "}")) "]}";
/* clang-format on */

TEST(init_fills_no_more_than_the_size_that_it_is_given)
{
    reel_player_desc desc;
    memset(&desc, 0xff, sizeof desc);
    const size_t older = offsetof(reel_player_desc, playback);
    ASSERT_OK(reel_player_desc_init(&desc, older));
    ck_assert_uint_eq(desc.size, older);
    ck_assert_float_eq(desc.weight, 1);
    ck_assert_uint_eq(desc.fade_group, UINT32_MAX);

    ASSERT_STATUS(reel_player_desc_init(&desc, sizeof desc + 8), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_player_desc_init(&desc, 0), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_player_desc_init(NULL, sizeof desc), REEL_ERROR_ARGUMENT);
    ck_assert_uint_eq(desc.size, older);

    fixture s;
    fixture_open(&s, lamp, NULL);
    fixture_play_on(&s, s.rig, "rise", &desc);
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 25);
    fixture_close(&s);
}

TEST(handles_read_and_set_a_rig_through_edits_of_its_targets)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    const reel_target light = reel_target_find(s.document, "lamp");
    const reel_target hand = reel_target_find(s.document, "hand");
    const reel_property x = reel_property_find(s.document, light, "x");
    float value = 3;
    ASSERT_OK(reel_rig_set_property_base(s.animator, s.rig, x, &value, sizeof value));
    fixture_play(&s, "reach");
    ASSERT_OK(reel_target_move(s.document, light, 2));
    fixture_step(&s, 1);
    ASSERT_OK(reel_rig_get_property(s.animator, s.rig, x, &value, sizeof value));
    ASSERT_NEAR(value, 25);
    ASSERT_OK(reel_rig_get_property_base(s.animator, s.rig, x, &value, sizeof value));
    ASSERT_NEAR(value, 3);
    ASSERT_NEAR(reel_rig_node_matrix(s.animator, s.rig, hand)->m[12], 1);
    ASSERT_NEAR(reel_rig_node_matrix(s.animator, s.rig, hand)->m[13], 1);

    ck_assert_ptr_null(reel_rig_node_matrix(s.animator, s.rig, light));
    ck_assert_ptr_null(reel_rig_node_matrix(s.animator, s.rig, (reel_target){0}));
    ASSERT_STATUS(reel_rig_get_property(s.animator, s.rig, x, &value, 1), REEL_ERROR_TYPE);
    ASSERT_STATUS(
        reel_rig_get_property(s.animator, s.rig, (reel_property){0}, &value, sizeof value),
        REEL_ERROR_STALE);
    value = NAN;
    ASSERT_STATUS(reel_rig_set_property_base(s.animator, s.rig, x, &value, sizeof value),
                  REEL_ERROR_ARGUMENT);
    remove_tracks_of(s.document, x);
    ASSERT_OK(reel_property_remove(s.document, x));
    ASSERT_STATUS(reel_rig_get_property(s.animator, s.rig, x, &value, sizeof value),
                  REEL_ERROR_STALE);
    fixture_close(&s);
}

TEST(a_rig_keeps_a_pointer_and_lists_its_players)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player made[] = {fixture_play(&s, "rise"), fixture_play(&s, "twenty"),
                                fixture_play(&s, "forty")};
    ck_assert_ptr_null(reel_rig_user(s.animator, s.rig));
    ASSERT_OK(reel_rig_set_user(s.animator, s.rig, &s));
    fixture_step(&s, 1);
    ck_assert_ptr_eq(reel_rig_user(s.animator, s.rig), &s);

    ASSERT_OK(reel_player_destroy(s.animator, made[1]));
    reel_player listed[2] = {0};
    ck_assert_uint_eq(reel_rig_players(s.animator, s.rig, NULL, 0), 2);
    ck_assert_uint_eq(reel_rig_players(s.animator, s.rig, listed, 1), 2);
    ck_assert_uint_eq(listed[1].serial, 0);
    reel_rig_players(s.animator, s.rig, listed, 2);
    ck_assert_mem_eq(&listed[0], &made[0], sizeof *made);
    ck_assert_mem_eq(&listed[1], &made[2], sizeof *made);

    ASSERT_OK(reel_rig_destroy(s.animator, s.rig));
    ck_assert_ptr_null(reel_rig_user(s.animator, s.rig));
    ck_assert_uint_eq(reel_rig_players(s.animator, s.rig, listed, 2), 0);
    ASSERT_STATUS(reel_rig_set_user(s.animator, s.rig, &s), REEL_ERROR_STALE);
    fixture_close(&s);
}

TEST(a_rig_tells_the_parents_of_its_nodes_and_its_own)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    int32_t parents[3] = {7, 7, 7};
    ck_assert_uint_eq(reel_rig_parents(s.animator, s.rig, parents, 3), 2);
    ck_assert_mem_eq(parents, ((int32_t[]){1, -1, 7}), sizeof parents);

    const reel_rig holder = fixture_add_rig(&s);
    reel_target node;
    ck_assert_uint_eq(reel_rig_attached_to(s.animator, s.rig, NULL).serial, 0);
    ASSERT_OK(reel_rig_attach(s.animator, s.rig, holder, "hand"));
    ck_assert_uint_eq(reel_rig_attached_to(s.animator, s.rig, &node).index, holder.index);
    ck_assert_uint_eq(node.id, reel_target_find(s.document, "hand").id);
    ASSERT_OK(reel_rig_destroy(s.animator, holder));
    ck_assert_uint_eq(reel_rig_attached_to(s.animator, s.rig, &node).serial, 0);
    ck_assert_uint_eq(node.id, 0);
    ck_assert_uint_eq(reel_rig_parents(s.animator, holder, parents, 3), 0);
    fixture_close(&s);
}

TEST(the_world_is_sampled_at_times_in_any_order)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    const reel_sequence reach = reel_sequence_find(s.document, "reach");
    const reel_ticks times[] = {SECONDS(3), SECONDS(-1), SECONDS(9), SECONDS(0.5)};
    const float expected[] = {3, 0, 4, 0.5F};
    reel_matrix matrices[4][2];
    ASSERT_OK(reel_sample_nodes(s.document, reach, times, 4, *matrices, 2, NULL));
    for (size_t at = 0; at < 4; at++) {
        ASSERT_NEAR(matrices[at][0].m[12], expected[at]);
        ASSERT_NEAR(matrices[at][0].m[13], 1);
        ASSERT_NEAR(matrices[at][1].m[13], 0);
    }
    ASSERT_STATUS(reel_sample_nodes(s.document, reach, times, 4, *matrices, 1, NULL),
                  REEL_ERROR_TYPE);
    ASSERT_STATUS(reel_sample_nodes(s.document, reach, &(reel_ticks){REEL_TICKS_INVALID}, 1,
                                    *matrices, 2, NULL),
                  REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_sample_nodes(s.document, (reel_sequence){0}, times, 4, *matrices, 2, NULL),
                  REEL_ERROR_STALE);
    fixture_close(&s);
}
