/* Constraints at their edges: across rigs, on degenerate poses, and from a host's system. */
#include "tests/animator/fixture.h"

#include <reel/inspect.h>

#include <math.h>

/* clang-format off */
#define NODE(name, parent, place) "{'name': '" name "', " parent "'properties': {'translation': " \
    place ", 'rotation': {'type': 'quat', 'value': [0, 0, 0, 1]}, 'scale': [1, 1, 1]}}"
#define ON(parent) "'parent': '" parent "', "
#define CONSTRAIN(kind, target, sections) \
    "{'constraint': '" kind "', 'target': '" target "', 'sections': [" sections "]}"
#define SLIDE(target, from, to) TRACK(target, "translation", \
    "{'keys': [{'time': 0, 'value': " from "}, {'time': 4, 'value': " to "}]}")
#define CARRY(start, end, to) "{'start': " #start ", 'end': " #end ", 'to': '" to "'," \
    " 'keep_world': true, 'when_finished': 'keep'}"

static const char set[] =
    "{'reel': 2, 'targets': ["
    NODE("hip", "", "[0, 2, 0]") "," NODE("knee", ON("hip"), "[0, -1, 0]") ","
    NODE("foot", ON("knee"), "[0, -1, 0]") "," NODE("goal", "", "[0, 1, 0]") ","
    NODE("pole", "", "[0, 1, 5]") "," NODE("cup", "", "[7, 0, 0]") "],"
    " 'masks': [{'name': 'half', 'weights': {'cup': 0.5}}, {'name': 'leg', 'targets': ['knee']}],"
    " 'sequences': ["
    SEQUENCE("reach", 4, CONSTRAIN("reach", "foot", "{'to': 'goal', 'pole': 'pole'}")) ","
    SEQUENCE("aim", 4, CONSTRAIN("aim", "hip", "{'to': 'goal', 'up': [0, 1, 0]}")) ","
    SEQUENCE("back", 4, CONSTRAIN("attach", "goal", "{'to': 'foot'}")) ","
    SEQUENCE("hold", 4, CONSTRAIN("attach", "cup", "{'to': 'goal', 'inherit': ['translation', 'rotation']}")) ","
    SEQUENCE("hands", 4, SLIDE("goal", "[0, 0, 0]", "[0, 4, 0]") "," SLIDE("pole", "[0, 0, 0]", "[0, 0, 8]")) ","
    SEQUENCE("pass", 4, CONSTRAIN("attach", "cup", CARRY(1, 2, "goal") "," CARRY(2, 3, "pole"))) ","
    SEQUENCE("film", 4, "{'sections': [{'sequence': 'hands'}]}, {'sections': [{'sequence': 'pass'}]}") ","
    SEQUENCE("swap", 4, "{'constraint': 'attach', 'target': 'cup', 'cross_fade': true, 'sections':"
        " [{'end': 3, 'to': 'goal'}, {'start': 1, 'to': 'pole'}]}") ","
    SEQUENCE("lift", 4, CONSTRAIN("attach", "cup", "{'to': 'pole'}")) ","
    SEQUENCE("shot", 4, "{'sections': [{'sequence': 'lift'}]}") ","
    SEQUENCE("slow", 4, SLIDE("goal", "[0, 0, 0]", "[0, 2, 0]")) ","
    "{'name': 'space', 'duration': 4, 'parameters': 0, 'tracks': [{'sections': [{'sequence': 'slow',"
        " 'position': 0}, {'sequence': 'hands', 'position': 1}]},"
        CONSTRAIN("attach", "cup", CARRY(1, 4, "goal")) "]},"
    SEQUENCE("round", 4, CONSTRAIN("path", "cup", "{'closed': true, 'face': true, 'up': [0, 1, 0],"
        " 'points': [[1, 0, 0], [0, 0, 1], [-1, 0, 0], [0, 0, -1]]}")) "]}";
/* clang-format on */

static const float *matrix_of(const fixture *s, reel_rig rig, const char *node)
{
    return reel_rig_matrix(s->animator, rig, node)->m;
}

#define ASSERT_AT(s, rig, node, x, y, z)          \
    do {                                          \
        fixture_flush(s);                         \
        const float *m = matrix_of(s, rig, node); \
        ASSERT_NEAR(m[12], (float)(x));           \
        ASSERT_NEAR(m[13], (float)(y));           \
        ASSERT_NEAR(m[14], (float)(z));           \
    } while (0)

static void set_base(fixture *s, const char *node, const char *property, float x, float y, float z)
{
    const float value[3] = {x, y, z};
    ASSERT_OK(reel_rig_set_base(s->animator, s->rig, node, property, value, sizeof value));
}

static void move_rig(const fixture *s, reel_rig rig, float x)
{
    const reel_matrix moved = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1}};
    ASSERT_OK(reel_rig_set_transform(s->animator, rig, &moved));
}

#define HEIGHT 0.8660254 /* of a triangle whose sides are all 1 */

TEST(a_limb_bends_toward_its_pole_and_is_straight_out_of_reach)
{
    fixture s;
    fixture_open(&s, set, NULL);
    fixture_play(&s, "reach");
    ASSERT_AT(&s, s.rig, "foot", 0, 1, 0);
    ASSERT_AT(&s, s.rig, "knee", 0, 1.5, HEIGHT);
    set_base(&s, "goal", "translation", 9, 2, 0);
    ASSERT_AT(&s, s.rig, "foot", 2, 2, 0);
    set_base(&s, "goal", "translation", 0, 9, 0);
    ASSERT_AT(&s, s.rig, "knee", 0, 3, 0);
    fixture_close(&s);
}

TEST_LOOP(a_player_of_a_higher_layer_constrains_last, 2)
{
    fixture s;
    fixture_open(&s, set, NULL);
    const reel_player players[2] = {fixture_play(&s, "hold"), fixture_play(&s, "lift")};
    fixture_flush(&s);
    ASSERT_OK(reel_player_set_layer(s.animator, players[iteration], 1, REEL_BLEND_ABSOLUTE));
    ASSERT_AT(&s, s.rig, "cup", 7, 1, iteration == 0 ? 0 : 5);
    fixture_close(&s);
}

TEST_LOOP(a_player_of_negative_weight_constrains_nothing, 2)
{
    fixture s;
    fixture_open(&s, set, NULL);
    reel_player_desc desc = reel_player_defaults();
    desc.blend = REEL_BLEND_ADDITIVE;
    const reel_player player = fixture_play_on(&s, s.rig, iteration == 0 ? "lift" : "shot", &desc);
    ASSERT_AT(&s, s.rig, "cup", 7, 1, 5);
    ASSERT_OK(reel_player_set_weight(s.animator, player, -1));
    ASSERT_AT(&s, s.rig, "cup", 7, 0, 0);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    ASSERT_AT(&s, s.rig, "cup", 7, 0, 0);
    fixture_close(&s);
}

/* The cup rises by as much as the goal has since 1 s: at 0.5 a second, or at 1. */
TEST_LOOP(looking_back_follows_a_blend_spaces_parameters, 3)
{
    fixture s;
    fixture_open(&s, set, NULL);
    const reel_player player = fixture_play(&s, "space");
    if (iteration == 2)
        ASSERT_OK(reel_player_set_update_interval(s.animator, player, REEL_TICKS_PER_SECOND / 2));
    fixture_step(&s, 2);
    ASSERT_AT(&s, s.rig, "cup", 7, 0.5, 0);
    if (iteration == 1)
        ASSERT_OK(reel_player_pause(s.animator, player));
    ASSERT_OK(reel_player_set_parameters(s.animator, player, &(float){1}, 1));
    fixture_flush(&s);
    fixture_step(&s, 1);
    ASSERT_AT(&s, s.rig, "cup", 7, iteration == 1 ? 1 : 2, 0);
    fixture_close(&s);
}

TEST(a_hidden_player_looks_back_with_the_parameters_that_it_shows)
{
    fixture s;
    fixture_open(&s, set, NULL);
    const reel_player player = fixture_play(&s, "space");
    fixture_step(&s, 2);
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_HIDDEN_FROZEN));
    ASSERT_OK(reel_player_set_parameters(s.animator, player, &(float){1}, 1));
    reel_player_desc other = reel_player_defaults();
    other.weight = 0;
    fixture_play_on(&s, s.rig, "slow", &other); /* so that the island is planned again */
    ASSERT_AT(&s, s.rig, "cup", 7, 0.5, 0);
    ASSERT_OK(reel_player_set_visibility(s.animator, player, REEL_VISIBLE));
    ASSERT_AT(&s, s.rig, "cup", 7, 1, 0);
    fixture_close(&s);
}

TEST(a_slowed_player_looks_back_with_the_parameters_that_it_shows)
{
    fixture s;
    fixture_open(&s, set, NULL);
    const reel_player player = fixture_play(&s, "space");
    fixture_step(&s, 2);
    ASSERT_OK(reel_player_pause(s.animator, player));
    reel_detail_desc detail = reel_detail_defaults();
    detail.interval = REEL_TICKS_PER_SECOND / 4;
    ASSERT_OK(reel_rig_set_detail(s.animator, s.rig, &detail));
    fixture_step(&s, 0.25);
    ASSERT_OK(reel_player_set_parameters(s.animator, player, &(float){1}, 1));
    ASSERT_OK(reel_rig_set_space(s.animator, s.rig, REEL_SPACE_MODEL)); /* which does not wait */
    ASSERT_AT(&s, s.rig, "cup", 7, 0.5, 0);
    fixture_step(&s, 0.25);
    ASSERT_AT(&s, s.rig, "cup", 7, 1, 0);
    fixture_close(&s);
}

TEST_LOOP(degenerate_poses_and_circles_stay_finite, 7)
{
    static const struct {
        const char *node, *property;
        float x, y, z;
    } cases[] = {{"knee", "translation", 0, 0, 0},    {"foot", "translation", 0, 0, 0},
                 {"goal", "translation", 0, 2, 0},    {"pole", "translation", 0, -4, 0},
                 {"hip", "scale", 0, 0, 0},           {"goal", "scale", 0, 1, 1},
                 {"goal", "translation", 1e30F, 0, 0}};
    static const char *const sequences[] = {"reach", "aim", "film", "hold", "back"};
    fixture s;
    fixture_open(&s, set, NULL);
    set_base(&s, cases[iteration].node, cases[iteration].property, cases[iteration].x,
             cases[iteration].y, cases[iteration].z);
    for (size_t at = 0; at < COUNT_OF(sequences); at++) {
        fixture_play(&s, sequences[at]);
        fixture_step(&s, 0.7);
        size_t count = 0;
        const reel_matrix *matrices = reel_rig_matrices(s.animator, s.rig, &count);
        for (size_t element = 0; element < 16 * count; element++)
            ck_assert(isfinite(matrices[element / 16].m[element % 16]));
    }
    fixture_close(&s);
}

TEST_LOOP(values_give_the_matrices_even_when_mirrored, 3)
{
    fixture s;
    fixture_open(&s, set, NULL);
    set_base(&s, "hip", "scale", iteration == 0 ? -1 : 1, 1, iteration == 1 ? -1 : 1);
    set_base(&s, "knee", "scale", iteration == 2 ? -1 : 1, 1, -1);
    set_base(&s, "goal", "translation", 0.3F, 0.9F, 0.4F);
    const reel_player player = fixture_play(&s, "reach");
    ASSERT_AT(&s, s.rig, "foot", 0.3, 0.9, 0.4);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    ASSERT_AT(&s, s.rig, "foot", 0.3, 0.9, 0.4);
    fixture_close(&s);
}

TEST(a_prop_passes_between_hands_that_another_shot_moves)
{
    fixture s;
    fixture_open(&s, set, NULL);
    const reel_player player = fixture_play(&s, "film");
    fixture_step(&s, 1.5);
    ASSERT_AT(&s, s.rig, "cup", 7, 0.5, 0);
    fixture_step(&s, 2);
    ASSERT_AT(&s, s.rig, "cup", 7, 1, 2);
    move_rig(&s, s.rig, 10);
    ASSERT_AT(&s, s.rig, "cup", 17, 1, 2);
    set_base(&s, "goal", "scale", 3, 3, 3);
    ASSERT_OK(reel_player_seek(s.animator, player, SECONDS(1.5)));
    ASSERT_AT(&s, s.rig, "cup", 17, 0.5, 0);
    set_base(&s, "goal", "scale", 2, 2, 2);
    ASSERT_AT(&s, s.rig, "cup", 17, 0.5, 0);
    fixture_close(&s);
}

TEST(what_an_attachment_looks_back_at_follows_a_tween)
{
    fixture s;
    fixture_open(&s, set, NULL);
    ASSERT_OK(reel_player_seek(s.animator, fixture_play(&s, "pass"), SECONDS(1)));
    reel_tween_desc desc = reel_tween_defaults();
    desc.duration = SECONDS(1);
    const float far[3] = {9, 9, 9};
    ASSERT_OK(reel_rig_tween(s.animator, s.rig, "goal", "translation", far, sizeof far, &desc));
    for (int frame = 0; frame < 6; frame++) {
        fixture_step(&s, 0.25);
        ASSERT_AT(&s, s.rig, "cup", 7, 0, 0);
    }
    fixture_close(&s);
}

TEST(an_attachment_can_leave_out_scale_and_is_weighed_by_a_mask)
{
    fixture s;
    fixture_open(&s, set, NULL);
    set_base(&s, "goal", "scale", 3, 3, 3);
    const reel_player player = fixture_play(&s, "hold");
    ASSERT_AT(&s, s.rig, "cup", 7, 1, 0);
    ASSERT_NEAR(matrix_of(&s, s.rig, "cup")[0], 1);
    ASSERT_OK(reel_player_set_mask(s.animator, player, "half"));
    ASSERT_AT(&s, s.rig, "cup", 7, 0.5, 0);
    fixture_close(&s);
}

TEST(a_cross_fade_of_attachments_never_lets_go)
{
    fixture s;
    fixture_open(&s, set, NULL);
    fixture_play(&s, "swap");
    fixture_step(&s, 2);
    ASSERT_AT(&s, s.rig, "cup", 7, 1, 2.5);
    fixture_close(&s);
}

TEST(a_closed_path_is_followed_at_an_even_pace_and_faced_along)
{
    fixture s;
    fixture_open(&s, set, NULL);
    move_rig(&s, s.rig, 10);
    fixture_play(&s, "round");
    fixture_step(&s, 1);
    ASSERT_AT(&s, s.rig, "cup", 10, 0, 1);
    ASSERT_NEAR(matrix_of(&s, s.rig, "cup")[8], 1); /* its -Z points along -X */
    fixture_close(&s);
}

TEST_LOOP(constraints_reach_across_an_island_and_move_what_hangs_there, 2)
{
    fixture s;
    fixture_open(&s, set, NULL);
    const reel_rig prop = fixture_add_rig(&s);
    const reel_rig shoe = fixture_add_rig(&s);
    const reel_rig lace = fixture_add_rig(&s);
    ASSERT_OK(reel_rig_set_space(s.animator, prop, (reel_space)iteration));
    ASSERT_OK(reel_rig_attach(s.animator, shoe, s.rig, "foot"));
    ASSERT_OK(reel_rig_attach(s.animator, lace, shoe, "cup"));
    const reel_player player = fixture_play(&s, "reach");
    ASSERT_OK(reel_player_bind(s.animator, player, "goal", prop, "goal"));
    fixture_flush(&s);
    move_rig(&s, prop, 1);
    ASSERT_AT(&s, s.rig, "foot", 1, 1, 0);
    ASSERT_AT(&s, shoe, "foot", 1, 1, 0);
    const float *cup = matrix_of(&s, shoe, "cup");
    ASSERT_AT(&s, lace, "foot", cup[12], cup[13], cup[14]);

    size_t missing = 0;
    ASSERT_OK(reel_rig_destroy(s.animator, prop));
    ASSERT_AT(&s, s.rig, "foot", 0, 0, 0);
    ASSERT_OK(reel_player_unresolved(s.animator, player, NULL, &missing));
    ck_assert_uint_eq(missing, 1);
    fixture_close(&s);
}

TEST(a_prop_follows_a_rig_that_hangs_from_a_hand)
{
    fixture s;
    fixture_open(&s, set, NULL);
    const reel_rig tongs = fixture_add_rig(&s);
    ASSERT_OK(reel_rig_attach(s.animator, tongs, s.rig, "goal"));
    ASSERT_OK(reel_player_bind(s.animator, fixture_play(&s, "film"), "pole", tongs, "pole"));
    fixture_step(&s, 3.5);
    ASSERT_AT(&s, s.rig, "cup", 7, 2, 2);
    fixture_close(&s);
}

TEST(bound_memory_gets_what_a_constraint_moves_and_then_its_base)
{
    fixture s;
    fixture_open(&s, set, NULL);
    float place[3] = {4, 0, 0};
    ASSERT_OK(reel_rig_bind(s.animator, s.rig, "cup", "translation", place, sizeof place));
    const reel_player player = fixture_play(&s, "hold");
    ASSERT_AT(&s, s.rig, "cup", 4, 1, 0);
    ASSERT_NEAR(place[1], 1);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_RESTORE));
    fixture_flush(&s);
    ASSERT_NEAR(place[1], 0);
    fixture_close(&s);
}

TEST(a_level_of_detail_keeps_constraints_between_updates_unless_it_drops_their_node)
{
    fixture s;
    fixture_open(&s, set, NULL);
    reel_detail_desc detail = reel_detail_defaults();
    detail.interval = SECONDS(1);
    detail.interpolate = true;
    ASSERT_OK(reel_rig_set_detail(s.animator, s.rig, &detail));
    fixture_play(&s, "reach");
    for (int frame = 0; frame < 6; frame++) {
        fixture_step(&s, 0.3);
        ASSERT_AT(&s, s.rig, "foot", 0, 1, 0);
    }
    detail = reel_detail_defaults();
    detail.mask = "leg";
    ASSERT_OK(reel_rig_set_detail(s.animator, s.rig, &detail));
    ASSERT_AT(&s, s.rig, "knee", 0, 1, 0);
    fixture_close(&s);
}

TEST(an_explanation_ends_with_the_constraints)
{
    reel_document *document = load_document(set, NULL);
    const reel_property place =
        reel_property_find(document, reel_target_find(document, "cup"), "translation");
    reel_explanation *why = NULL;
    ASSERT_OK(reel_explain(document, reel_sequence_find(document, "film"), place, SECONDS(2.5),
                           NULL, &why, NULL));
    ck_assert_uint_eq(why->contributor_count, 2);
    ck_assert(reel_explanation_at(why, 0)->kept && !reel_explanation_at(why, 1)->kept);
    ck_assert_int_eq(reel_explanation_at(why, 1)->constraint, REEL_CONSTRAINT_ATTACH);
    ck_assert_uint_eq(reel_explanation_at(why, 1)->depth, 2);
    ASSERT_NEAR(reel_explanation_beneath(why, 0).as.floats[2], 0);
    ASSERT_NEAR(why->result.as.floats[2], 1);
    reel_explanation_destroy(why);
    reel_document_destroy(document);
}

enum {
    HIP,
    KNEE,
    FOOT,
    GOAL,
    POLE,
    CUP
};

static void plant_foot(reel_context *context, const reel_view *view)
{
    const fixture *s = context->user;
    const reel_animator *a = s->animator;
    const reel_entity rig = view->entities[0];
    const reel_slot *hip = s->user;
    ((reel_pose *)reel_view_write(view, 0))->values[hip->offset + hip->stride] = 1.5F;
    ASSERT_OK(reel_pose_update(a, rig, HIP));
    reel_matrix foot;
    ASSERT_OK(reel_pose_get(a, rig, FOOT, REEL_SPACE_MODEL, &foot));
    ASSERT_NEAR(foot.m[12], 0);
    ASSERT_NEAR(foot.m[13], -0.5F);
    const float ground[3] = {10, 0.5F, 0};
    ASSERT_OK(
        reel_pose_reach(a, rig, FOOT, REEL_SPACE_WORLD, ground, (const float[]){10, 1, -3}, 1));
    ASSERT_OK(reel_pose_set(a, rig, CUP, REEL_SPACE_MODEL, &foot, 1));
    ASSERT_OK(reel_pose_aim(a, rig, POLE, REEL_SPACE_MODEL, (const float[]){3, 1, 5},
                            (const float[]){0, 1, 0}, NULL, 1));
    ASSERT_STATUS(reel_pose_reach(a, rig, KNEE, REEL_SPACE_WORLD, ground, NULL, 1),
                  REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(
        reel_pose_reach(a, rig, FOOT, REEL_SPACE_WORLD, (const float[]){NAN, 0, 0}, NULL, 1),
        REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_pose_set(a, rig, CUP + 1, REEL_SPACE_WORLD, &foot, 1), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_pose_set(a, rig, CUP, REEL_SPACE_WORLD, &foot, 2), REEL_ERROR_ARGUMENT);
}

TEST_LOOP(a_hosts_system_plants_a_foot_in_either_space, 2)
{
    fixture s;
    fixture_open(&s, set, NULL);
    reel_slot hip;
    s.user = &hip;
    ASSERT_OK(reel_rig_slot(s.animator, s.rig, "hip", "translation", &hip));
    fixture_add_system(&s, reel_animator_pose_component(s.animator), REEL_SYSTEM_CONSTRAIN,
                       REEL_SYSTEM_PUBLISH, plant_foot);
    move_rig(&s, s.rig, 10);
    ASSERT_OK(reel_rig_set_space(s.animator, s.rig, (reel_space)iteration));
    const float x = iteration == REEL_SPACE_MODEL ? 0 : 10;
    ASSERT_AT(&s, s.rig, "foot", x, 0.5, 0);
    ASSERT_AT(&s, s.rig, "knee", x, 1, -HEIGHT);
    ASSERT_AT(&s, s.rig, "cup", x, -0.5, 0);
    ASSERT_NEAR(matrix_of(&s, s.rig, "pole")[4], 1);
    fixture_close(&s);
}

/* So many rigs hang from one that the island is staged, and each bends its own leg. */
TEST(a_staged_island_solves_across_flushes)
{
    enum {
        RIGS = 300
    };
    fixture s;
    fixture_open(&s, set, NULL);
    reel_rig rigs[RIGS];
    for (int at = 0; at < RIGS; at++) {
        rigs[at] = fixture_add_rig(&s);
        ASSERT_OK(reel_rig_attach(s.animator, rigs[at], s.rig, "foot"));
        fixture_play_on(&s, rigs[at], "reach", NULL);
    }
    fixture_play(&s, "reach");
    int flushes = 0;
    for (; fixture_changed(&s) == 0; flushes++) {
        ASSERT_OK(reel_animator_flush(s.animator, 0));
        if (flushes % 2 == 0 && flushes < RIGS / 2)
            ASSERT_OK(reel_rig_destroy(s.animator, rigs[flushes]));
    }
    ck_assert_int_gt(flushes, 10);
    for (int at = 1; at < RIGS; at += 2)
        for (int c = 12; c < 15; c++)
            ASSERT_NEAR(matrix_of(&s, rigs[at], "foot")[c], matrix_of(&s, rigs[at], "goal")[c]);
    ASSERT_NEAR(matrix_of(&s, rigs[1], "foot")[13], 1.5F);
    fixture_close(&s);
}
