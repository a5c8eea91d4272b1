/* Rigs that aliases and attachments join, and clips that play on another document's rig. */
#include "tests/animator/fixture.h"

#include <stdio.h>

/* clang-format off */
static const char arm[] =
    "{'reel': 1, 'targets': [{'name': 'root', 'properties': {'translation': [0, 0, 0]}},"
    "  {'name': 'hand', 'parent': 'root', 'properties': {'translation': [0, 1, 0]}}],"
    " 'masks': [{'name': 'hand', 'targets': ['hand']}, {'name': 'root', 'targets': ['root']}],"
    " 'skins': [{'joints': ['hand'], 'inverse_binds': [[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-1,0,1]]}],"
    " 'sequences': [" SEQUENCE("reach", 4, TRACK("root", "translation",
    "{'keys': [{'time': 0, 'value': [0, 0, 0]}, {'time': 4, 'value': [4, 0, 0]}]}")) "]}";
/* clang-format on */

static void assert_at(fixture *s, reel_rig rig, const char *node, float x, float y)
{
    ASSERT_NEAR(reel_rig_matrix(s->animator, rig, node)->m[12], x);
    ASSERT_NEAR(reel_rig_matrix(s->animator, rig, node)->m[13], y);
}

TEST(attached_rigs_follow_in_the_same_flush_whatever_their_order)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    const reel_rig middle = fixture_add_rig(&s);
    const reel_rig top = fixture_add_rig(&s);
    const reel_matrix raised = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 10, 0, 1}};
    ASSERT_OK(reel_rig_set_transform(s.animator, s.rig, &raised));
    ASSERT_OK(reel_rig_attach(s.animator, s.rig, middle, "hand"));
    ASSERT_OK(reel_rig_attach(s.animator, middle, top, "hand"));
    ASSERT_STATUS(reel_rig_attach(s.animator, top, s.rig, "hand"), REEL_ERROR_CYCLE);
    fixture_play_on(&s, top, "reach", NULL);
    fixture_step(&s, 1);
    fixture_step(&s, 1);
    assert_at(&s, s.rig, "hand", 2, 13);
    ck_assert_uint_eq(fixture_changed(&s), 3);

    ASSERT_OK(reel_rig_detach(s.animator, middle));
    fixture_step(&s, 0.5);
    assert_at(&s, s.rig, "hand", 0, 12);
    fixture_step(&s, 0.5);
    assert_at(&s, top, "hand", 3, 1);
    ck_assert_uint_eq(fixture_changed(&s), 1);

    ASSERT_OK(reel_rig_destroy(s.animator, middle));
    ASSERT_OK(reel_rig_set_transform(s.animator, s.rig, NULL));
    ASSERT_OK(reel_rig_flush(s.animator, s.rig));
    assert_at(&s, s.rig, "hand", 0, 1);
    fixture_close(&s);
}

TEST(skinning_matrices_take_the_inverse_bind_off)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    fixture_play(&s, "reach");
    fixture_step(&s, 3);
    reel_matrix skinning;
    ASSERT_OK(reel_rig_skin(s.animator, s.rig, 0, &skinning, 1));
    ASSERT_NEAR(skinning.m[12], 3);
    ASSERT_NEAR(skinning.m[13], 0);
    ASSERT_STATUS(reel_rig_skin(s.animator, s.rig, 0, &skinning, 2), REEL_ERROR_TYPE);
    ASSERT_STATUS(reel_rig_skin(s.animator, s.rig, 1, &skinning, 1), REEL_ERROR_NOT_FOUND);
    fixture_close(&s);
}

TEST(players_of_two_rigs_blend_on_a_shared_target)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_rig other = fixture_add_rig(&s);
    fixture_loop(&s, "twenty", REEL_LOOP_REPEAT, 0);
    const reel_player player = fixture_play_on(&s, other, "rise", NULL);
    ASSERT_OK(reel_player_bind(s.animator, player, "lamp", s.rig, "lamp"));
    fixture_step(&s, 1);
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 35);
    ASSERT_NEAR(fixture_value(&s, other, "lamp", "x"), 10);

    ASSERT_OK(reel_player_unbind(s.animator, player, "lamp"));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), 20);
    ASSERT_NEAR(fixture_value(&s, other, "lamp", "x"), 75);

    ASSERT_OK(reel_player_bind(s.animator, player, "lamp", s.rig, "lamp"));
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    float base = 0;
    ASSERT_OK(reel_rig_get_base(s.animator, s.rig, "lamp", "x", &base, sizeof base));
    ASSERT_NEAR(base, 75);
    fixture_close(&s);
}

static void append_line(void *context, const char *message)
{
    char *text = context;
    snprintf(text + strlen(text), 200, "%s\n", message);
}

TEST(a_clip_plays_on_another_documents_rig_by_name)
{
    fixture s;
    fixture_open(
        &s,
        "{'reel': 1, 'targets': [{'name': 'shade', 'properties': {'x': 0}},"
        " {'name': 'lamp', 'properties': {'w': 0, 'y': 2, 'x': [1, 1]}}], 'sequences': []}",
        NULL);
    reel_player_desc desc = reel_player_defaults();
    desc.document = load_document(lamp, &s.heap);
    const reel_player player = fixture_play_on(&s, s.rig, "both", &desc);
    reel_document_destroy(desc.document);
    fixture_flush(&s);
    ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "y"), 6);
    ASSERT_NEAR(fixture_value(&s, s.rig, "lamp", "w"), 0);

    char report[1000] = "";
    const reel_log log = {append_line, report};
    size_t count = 0;
    ASSERT_OK(reel_player_unresolved(s.animator, player, &log, &count));
    ck_assert_str_eq(report, "lamp/x: the rig's property is of another type\n");
    ASSERT_OK(reel_player_bind(s.animator, player, "lamp", s.rig, "shade"));
    fixture_flush(&s);
    ASSERT_NEAR(fixture_value(&s, s.rig, "shade", "x"), 5);
    ASSERT_OK(reel_player_unresolved(s.animator, player, &log, &count));
    ASSERT_CONTAINS(report, "lamp/y: the rig's target has no such property");
    ASSERT_OK(reel_player_bind(s.animator, player, "lamp", (reel_rig){0}, NULL));
    ASSERT_OK(reel_player_unresolved(s.animator, player, NULL, &count));
    ck_assert_uint_eq(count, 2);
    fixture_flush(&s);
    ASSERT_NEAR(fixture_value(&s, s.rig, "shade", "x"), 0);
    fixture_close(&s);
}

TEST(the_report_follows_the_binds_of_sub_sequences)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    reel_player_desc desc = reel_player_defaults();
    /* clang-format off */
    desc.document = load_document(
        "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 0}},"
        "  {'name': 'spare', 'properties': {'x': 0}}], 'sequences': ["
        SEQUENCE("inner", 1, TRACK("lamp", "x", "{" KEYS(1, 1, 1) "}")) ","
        SEQUENCE("outer", 1, "{'sections': [{'sequence': 'inner'}, {'sequence': 'inner'},"
                             " {'sequence': 'inner', 'bind': {'lamp': 'spare'}}]}") "]}", &s.heap);
    /* clang-format on */
    char report[1000] = "";
    ASSERT_OK(reel_player_unresolved(s.animator, fixture_play_on(&s, s.rig, "outer", &desc),
                                     &(reel_log){append_line, report}, NULL));
    ck_assert_str_eq(report, "spare/x: the rig has no such target\n");
    reel_document_destroy(desc.document);
    fixture_close(&s);
}

TEST(kept_sections_that_are_bound_onto_one_property_apply_in_turn)
{
    fixture s;
    /* clang-format off */
    fixture_open(&s, "{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'x': 10}},"
        " {'name': 'spare', 'properties': {'x': 0}}], 'sequences': [" SEQUENCE("two", 4,
        TRACK("lamp", "x", "{'end': 1, 'weight': 0.5, 'when_finished': 'keep', " KEYS(20, 20, 1) "}") ","
        TRACK("spare", "x", "{'end': 1, 'weight': 0.5, 'when_finished': 'keep', " KEYS(40, 40, 1) "}"))
        "]}", NULL);
    /* clang-format on */
    ASSERT_OK(reel_player_bind(s.animator, fixture_play(&s, "two"), "spare", s.rig, "lamp"));
    fixture_step(&s, 0.5);
    ASSERT_NEAR(fixture_x(&s), 30);
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_x(&s), ((10 + 20) / 2.0F + 40) / 2);
    fixture_close(&s);
}

TEST_LOOP(an_island_goes_on_without_any_one_member, 3)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_rig rigs[] = {s.rig, fixture_add_rig(&s), fixture_add_rig(&s)};
    for (int at = 0; at < 3; at++)
        ASSERT_OK(reel_player_bind(s.animator, fixture_play_on(&s, rigs[at], "rise", NULL), "lamp",
                                   rigs[(at + 1) % 3], "lamp"));
    fixture_step(&s, 1);
    ASSERT_OK(reel_rig_destroy(s.animator, rigs[iteration]));
    fixture_step(&s, 1);
    ASSERT_NEAR(fixture_value(&s, rigs[(iteration + 1) % 3], "lamp", "x"), 10);
    ASSERT_NEAR(fixture_value(&s, rigs[(iteration + 2) % 3], "lamp", "x"), 50);
    fixture_close(&s);
}

TEST(an_edit_of_the_targets_moves_no_matrix_before_the_flush)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    const reel_rig parent = fixture_add_rig(&s);
    ASSERT_OK(reel_rig_attach(s.animator, s.rig, parent, "hand"));
    fixture_play_on(&s, parent, "reach", NULL);
    fixture_step(&s, 3);
    reel_target_desc desc = reel_target_defaults();
    desc.name = "new";
    desc.node = true;
    reel_target added;
    ASSERT_OK(reel_target_add(s.document, &desc, &added));
    ASSERT_OK(reel_target_move(s.document, added, 0));
    float translation[3];
    ASSERT_OK(
        reel_rig_get(s.animator, s.rig, "hand", "translation", translation, sizeof translation));
    assert_at(&s, s.rig, "hand", 3, 2);
    fixture_flush(&s);
    assert_at(&s, s.rig, "new", 3, 1);
    fixture_close(&s);
}

TEST(like_rigs_side_by_side_each_keep_their_own_pose_and_transform)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    reel_rig rigs[5];
    for (size_t at = 0; at < COUNT_OF(rigs); at++) {
        rigs[at] = fixture_add_rig(&s);
        reel_player_desc desc = reel_player_defaults();
        desc.time = SECONDS(0.5 * (double)at);
        fixture_play_on(&s, rigs[at], "reach", &desc);
        const reel_matrix raised = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 10, 0, 1}};
        ASSERT_OK(reel_rig_set_transform(s.animator, rigs[at], at % 3 == 0 ? &raised : NULL));
    }
    fixture_step(&s, 1);
    for (size_t at = 0; at < COUNT_OF(rigs); at++)
        assert_at(&s, rigs[at], "hand", 1 + 0.5F * (float)at, at % 3 == 0 ? 11 : 1);
    fixture_close(&s);
}

TEST(a_mask_that_leaves_out_the_root_leaves_out_its_motion)
{
    fixture s;
    fixture_open(&s, arm, NULL);
    reel_player_desc desc = reel_player_defaults();
    desc.root_motion = "root";
    const reel_player player = fixture_play_on(&s, s.rig, "reach", &desc);
    const char *const masks[] = {"hand", "root", "hand", NULL};
    for (size_t at = 0; at < COUNT_OF(masks); at++) {
        ASSERT_OK(reel_player_set_mask(s.animator, player, masks[at]));
        fixture_step(&s, 0.5);
        ASSERT_NEAR(test_player_state(s.animator, player).root_translation[0], at % 2 ? 0.5F : 0);
    }
    fixture_close(&s);
}
