/* Root motion: of looping sections, and of rigs. */
#include "tests/animator/fixture.h"

#include <math.h>

#define QUAT(x, y, z, w) "[" #x ", " #y ", " #z ", " #w "]"
#define KEY(time, value) "{'time': " #time ", 'value': " value "}"
#define MOVES(keys) TRACK("hips", "translation", "{'keys': [" keys "]}")
#define TURNS(keys) TRACK("hips", "rotation", "{'keys': [" keys "]}")
#define LOOP(name, clip, fields) \
    SEQUENCE(name, 1000000, "{'sections': [{'sequence': '" clip "', 'loop': 'loop', " fields "}]}")
#define NODE(name, fields, translation)                                                       \
    "{'name': '" name "', " fields "'properties': {'translation': " translation ", 'scale': " \
    "[1, 1, 1], 'rotation': {'type': 'quat', 'value': [0, 0, 0, 1]}}}"

/* "walk" goes 2 along z in a second and bobs by 1; "run" goes 6; "climb" also rises by 3; "bend"
 * turns left by 90 degrees about y as it goes. */
/* clang-format off */
static const char walker[] =
    "{'reel': 2, 'targets': [" NODE("floor", "", "[0, 0, 0]") ","
                               NODE("hips", "'parent': 'floor', ", "[0, 1, 0]") ","
                               NODE("hand", "'parent': 'hips', ", "[1, 0, 0]") "],"
    " 'masks': [{'name': 'arm', 'targets': ['hand']}], 'sequences': ["
    SEQUENCE("walk", 1, MOVES(KEY(0, "[0, 1, 0]") "," KEY(0.5, "[0, 2, 1]") "," KEY(1, "[0, 1, 2]"))) ","
    SEQUENCE("run", 1, MOVES(KEY(0, "[0, 1, 0]") "," KEY(1, "[0, 1, 6]"))) ","
    SEQUENCE("climb", 1, MOVES(KEY(0, "[0, 1, 0]") "," KEY(1, "[0, 4, 2]"))) ","
    SEQUENCE("bend", 1, MOVES(KEY(0, "[0, 1, 0]") "," KEY(1, "[0, 1, 2]")) ","
                        TURNS(KEY(0, QUAT(0, 0, 0, 1)) "," KEY(1, QUAT(0, 0.70710678, 0, 0.70710678)))) ","
    SEQUENCE("wave", 1, TRACK("hand", "translation", "{" "'keys': [" KEY(0, "[2, 0, 0]") "]}")) ","
    LOOP("on", "walk", "'root_motion': 'hips'") ","
    LOOP("back", "walk", "'root_motion': 'hips', 'speed': -1") ","
    LOOP("square", "bend", "'root_motion': 'hips'") ","
    LOOP("level", "climb", "'root_motion': 'hips', 'root_motion_axes': ['x', 'z', 'turn_y']") ","
    LOOP("straight", "bend", "'root_motion': 'hips', 'root_motion_axes': ['z']") ","
    LOOP("bound", "square", "'bind': {'hips': 'hand'}") ","
    LOOP("added", "bend", "'root_motion': 'hips', 'blend': 'additive_from_base'") ","
    SEQUENCE("twice", 2, "{'sections': [{'sequence': 'bend', 'loop': 'loop', 'root_motion': 'hips'}]}") ","
    LOOP("nested", "twice", "'root_motion': 'hips'") "]}";
/* clang-format on */

#define ASSERT_VECTOR(vector, x, y, z) \
    do {                               \
        ASSERT_NEAR((vector)[0], x);   \
        ASSERT_NEAR((vector)[1], y);   \
        ASSERT_NEAR((vector)[2], z);   \
    } while (0)

static void read_place(fixture *s, const char *node, float place[3])
{
    ASSERT_OK(reel_rig_get(s->animator, s->rig, node, "translation", place, 3 * sizeof(float)));
}

static float degrees_about_y(const float rotation[4])
{
    return (float)remainder(atan2((double)rotation[1], (double)rotation[3]) * 360 / M_PI, 360);
}

static const struct {
    const char *sequence, *node;
    double time;
    float place[3], degrees;
} passes[] = {
    {"on", "hips", 3.5, {0, 2, 7}, 0},        {"on", "hips", 1000.25, {0, 1.5F, 2000.5F}, 0},
    {"back", "hips", 2.5, {0, 2, -5}, 0},     {"square", "hips", 1.5, {1, 1, 2}, 135},
    {"square", "hips", 2.5, {2, 1, 1}, -135}, {"square", "hips", 4000.5, {0, 1, 1}, 45},
    {"level", "hips", 2.5, {0, 2.5F, 5}, 0},  {"straight", "hips", 2.5, {0, 1, 5}, 45},
    {"bound", "hand", 1.5, {1, 1, 2}, 135},   {"added", "hips", 1.5, {1, 1, 2}, 135},
    {"twice", "hips", 2, {2, 1, 2}, 180},     {"nested", "hips", 3.5, {1, 1, 0}, -45}};

TEST_LOOP(a_looping_section_walks_on_wherever_it_is_evaluated, COUNT_OF(passes))
{
    fixture s;
    fixture_open(&s, walker, NULL);
    const char *node = passes[iteration].node;
    const float *expected = passes[iteration].place;
    const reel_ticks time = SECONDS(passes[iteration].time);
    const reel_player player = fixture_play(&s, passes[iteration].sequence);
    fixture_step(&s, 0.25);
    fixture_step(&s, passes[iteration].time - 0.25);
    float played[3];
    float rotation[4];
    read_place(&s, node, played);
    ASSERT_VECTOR(played, expected[0], expected[1], expected[2]);
    ASSERT_OK(reel_rig_get(s.animator, s.rig, node, "rotation", rotation, sizeof rotation));
    ck_assert_double_eq_tol(remainder(degrees_about_y(rotation) - passes[iteration].degrees, 360),
                            0, 0.05);

    const reel_sequence sequence = reel_sequence_find(s.document, passes[iteration].sequence);
    const reel_property property =
        reel_property_find(s.document, reel_target_find(s.document, node), "translation");
    float other[3];
    ASSERT_OK(
        reel_sample_property(s.document, sequence, property, &time, 1, other, sizeof other, NULL));
    ck_assert_mem_eq(other, played, sizeof played);
    reel_explanation *explanation = NULL;
    ASSERT_OK(reel_explain(s.document, sequence, property, time, NULL, &explanation, NULL));
    ck_assert_mem_eq(reel_value_components(&explanation->result), played, sizeof played);
    reel_explanation_destroy(explanation);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    fixture_flush(&s);
    read_place(&s, node, other);
    ck_assert_mem_eq(other, played, sizeof played);
    fixture_close(&s);
}

TEST(the_stride_follows_an_edit_of_the_clip_and_its_undo)
{
    fixture s;
    fixture_open(&s, walker, NULL);
    reel_player_desc desc = reel_player_defaults();
    desc.time = SECONDS(3);
    desc.playback = REEL_PAUSED;
    fixture_play_on(&s, s.rig, "on", &desc);
    const reel_track track = reel_track_at(s.document, reel_sequence_find(s.document, "walk"), 0);
    reel_key_desc key = reel_key_defaults();
    key.time = SECONDS(1);
    key.value = reel_value_floats((const float[]){0, 1, 10}, 3);
    ASSERT_OK(reel_key_add(s.document,
                           reel_section_values(s.document, reel_section_at(s.document, track, 0)),
                           &key, NULL));
    float place[3];
    fixture_flush(&s);
    read_place(&s, "hips", place);
    ASSERT_VECTOR(place, 0, 1, 30);
    ASSERT_OK(reel_document_undo(s.document));
    fixture_flush(&s);
    read_place(&s, "hips", place);
    ASSERT_VECTOR(place, 0, 1, 6);
    fixture_close(&s);
}

TEST(a_stride_that_turns_one_component_is_refused)
{
    fixture s;
    fixture_open(&s, walker, NULL);
    const reel_sequence bend = reel_sequence_find(s.document, "bend");
    reel_track_desc desc = reel_track_defaults();
    ASSERT_OK(reel_track_get(s.document, reel_track_at(s.document, bend, 0), &desc));
    desc.has_component = true;
    reel_track track;
    reel_section section;
    reel_key_desc key = reel_key_defaults();
    key.value = reel_value_float(1);
    ASSERT_OK(reel_track_add(s.document, bend, &desc, &track));
    ASSERT_OK(reel_section_add(s.document, track, (reel_section_desc[]){reel_section_defaults()},
                               &section));
    ASSERT_STATUS(reel_key_add(s.document, reel_section_values(s.document, section), &key, NULL),
                  REEL_ERROR_TYPE);
    ASSERT_CONTAINS(reel_document_message(s.document), "leave the turns out of root_motion_axes");
    fixture_close(&s);
}

TEST(root_motion_of_a_node_with_no_keys_is_warned_of_once)
{
    fixture s;
    fixture_open(&s, walker, NULL);
    const reel_track track = reel_track_at(s.document, reel_sequence_find(s.document, "on"), 0);
    const reel_section section = reel_section_at(s.document, track, 0);
    reel_section_desc desc = reel_section_defaults();
    ASSERT_OK(reel_section_get(s.document, section, &desc));
    desc.root_motion = reel_target_find(s.document, "floor");
    ASSERT_OK(reel_section_set(s.document, section, &desc));
    ck_assert_uint_eq(reel_warning_count(s.document), 1);
    ASSERT_CONTAINS(reel_warning_at(s.document, 0), "no effect: \"floor\" has no keys");
    ASSERT_OK(reel_document_undo(s.document));
    ASSERT_OK(reel_document_redo(s.document));
    ck_assert_uint_eq(reel_warning_count(s.document), 1);
    fixture_close(&s);
}

TEST(a_players_motion_has_no_jump_at_a_sections_seam)
{
    fixture s;
    fixture_open(&s, walker, NULL);
    reel_player_desc desc = reel_player_defaults();
    desc.root_motion = "hips";
    const reel_player player = fixture_play_on(&s, s.rig, "level", &desc);
    for (int step = 0; step < 8; step++) {
        fixture_step(&s, 0.375);
        ASSERT_NEAR(test_player_state(s.animator, player).root_translation[2], 0.75F);
    }
    fixture_close(&s);
}

static void open_on_the_ground(fixture *s)
{
    fixture_open(s, walker, NULL);
    ASSERT_OK(reel_rig_set_root_motion(s->animator, s->rig, "hips", REEL_MOTION_GROUND));
}

static reel_motion take(fixture *s)
{
    reel_motion motion;
    ASSERT_OK(reel_rig_take_motion(s->animator, s->rig, &motion));
    return motion;
}

TEST(the_hips_keep_their_bob_and_the_rest_waits_to_be_taken)
{
    fixture s;
    open_on_the_ground(&s);
    const reel_player player = fixture_loop(&s, "walk", REEL_LOOP_REPEAT, 0);
    float place[3];
    for (int step = 0; step < 5; step++)
        fixture_step(&s, 0.25);
    read_place(&s, "hips", place);
    ASSERT_VECTOR(place, 0, 1.5F, 0);
    reel_motion motion = take(&s);
    ASSERT_VECTOR(motion.translation, 0, 0, 2.5F);
    ASSERT_NEAR(take(&s).translation[2], 0);

    ASSERT_OK(reel_player_advance(s.animator, player, SECONDS(0.5)));
    ASSERT_OK(reel_player_seek(s.animator, player, 0));
    ASSERT_OK(reel_player_advance(s.animator, player, SECONDS(1.5)));
    ASSERT_NEAR(take(&s).translation[2], 4);

    ASSERT_OK(reel_rig_set_root_motion(s.animator, s.rig, NULL, 0));
    fixture_flush(&s);
    read_place(&s, "hips", place);
    ASSERT_VECTOR(place, 0, 2, 1);
    ASSERT_STATUS(reel_rig_take_motion(s.animator, s.rig, &motion), REEL_ERROR_PHASE);
    fixture_close(&s);
}

/* The second rig has the motion in its pose, under a parent that is turned, moved and scaled. */
TEST_LOOP(the_moved_rig_stands_where_the_clip_would_have_taken_it, 4)
{
    const uint32_t axes[] = {REEL_MOTION_GROUND, REEL_MOTION_ALL, REEL_MOTION_Z,
                             REEL_MOTION_TURN_Y};
    fixture s;
    fixture_open(&s, walker, NULL);
    const reel_target floor = reel_target_find(s.document, "floor");
    const struct {
        const char *name;
        reel_value value;
    } changes[] = {{"translation", reel_value_floats((const float[]){3, 4, 5}, 3)},
                   {"rotation", reel_value_quat((const float[]){0.6F, 0, 0, 0.8F})},
                   {"scale", reel_value_floats((const float[]){0.5F, 0.5F, -0.5F}, 3)}};
    for (size_t at = 0; at < COUNT_OF(changes); at++) {
        const reel_property property = reel_property_find(s.document, floor, changes[at].name);
        reel_property_desc desc = reel_property_defaults();
        ASSERT_OK(reel_property_get(s.document, property, &desc));
        desc.value = changes[at].value;
        ASSERT_OK(reel_property_set(s.document, property, &desc));
    }
    const reel_rig plain = fixture_add_rig(&s);
    fixture_play_on(&s, plain, "square", NULL);
    fixture_play(&s, "square");
    ASSERT_OK(reel_rig_set_root_motion(s.animator, s.rig, "hips", axes[iteration]));
    reel_matrix transform = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    for (int step = 0; step < 20; step++) {
        ASSERT_OK(reel_animator_advance(s.animator, SECONDS(0.13)));
        const reel_motion motion = take(&s);
        reel_motion_apply(&motion, &transform);
        ASSERT_OK(reel_rig_set_transform(s.animator, s.rig, &transform));
        fixture_flush(&s);
        for (size_t at = 0; at < 16; at++)
            ASSERT_NEAR(reel_rig_matrices(s.animator, s.rig, NULL)[2].m[at],
                        reel_rig_matrices(s.animator, plain, NULL)[2].m[at]);
    }
    ck_assert(fabsf(transform.m[12]) + fabsf(transform.m[13]) + fabsf(transform.m[14]) > 0.1F);
    fixture_close(&s);
}

TEST(players_share_the_motion_by_weight_if_they_animate_the_node)
{
    fixture s;
    open_on_the_ground(&s);
    const reel_player walk = fixture_loop(&s, "walk", REEL_LOOP_REPEAT, 0);
    const reel_player run = fixture_loop(&s, "run", REEL_LOOP_REPEAT, 0);
    fixture_loop(&s, "wave", REEL_LOOP_REPEAT, 0);
    fixture_step(&s, 1); /* (2 + 6) / 2 */
    ASSERT_OK(reel_player_set_weight(s.animator, run, 3));
    fixture_step(&s, 1); /* (2 + 18) / 4 */
    ASSERT_OK(reel_player_set_mask(s.animator, run, "arm"));
    fixture_step(&s, 1); /* 2 */
    ASSERT_OK(reel_player_set_weight(s.animator, walk, 0.25F));
    fixture_step(&s, 1); /* 2 / 4 */
    ASSERT_OK(reel_player_destroy(s.animator, walk));
    fixture_step(&s, 1);
    ASSERT_NEAR(take(&s).translation[2], 11.5F);
    fixture_close(&s);
}

TEST(a_higher_layer_replaces_the_motion_or_adds_to_it)
{
    fixture s;
    open_on_the_ground(&s);
    reel_player_desc desc = reel_player_defaults();
    desc.loop = REEL_LOOP_REPEAT;
    desc.layer = 1;
    desc.weight = 0.75F;
    const reel_player run = fixture_play_on(&s, s.rig, "run", &desc);
    fixture_loop(&s, "walk", REEL_LOOP_REPEAT, 0);
    fixture_step(&s, 1);
    ASSERT_NEAR(take(&s).translation[2], 0.25F * 2 + 0.75F * 6);
    ASSERT_OK(reel_player_set_layer(s.animator, run, 1, REEL_BLEND_ADDITIVE));
    ASSERT_OK(reel_player_set_reference(s.animator, run, reel_sequence_find(s.document, "run"),
                                        SECONDS(0.25)));
    ASSERT_OK(reel_player_set_weight(s.animator, run, -2));
    fixture_step(&s, 0.5);
    ASSERT_NEAR(take(&s).translation[2], 1 - 2 * 3);
    float place[3];
    read_place(&s, "hips", place);
    ASSERT_VECTOR(place, 0, 2, 0);
    fixture_close(&s);
}

/* A second at 2, a second going from 2 to 6, and a second at 6. */
static reel_motion fade_to_a_run(int steps, bool flushes)
{
    fixture s;
    open_on_the_ground(&s);
    fixture_loop(&s, "walk", REEL_LOOP_REPEAT, 0);
    fixture_step(&s, 1);
    ASSERT_OK(reel_player_cross_fade(s.animator, fixture_loop(&s, "run", REEL_LOOP_REPEAT, 0),
                                     SECONDS(1)));
    for (int step = 0; step < steps; step++) {
        ASSERT_OK(reel_animator_advance(s.animator, SECONDS(2) / steps));
        if (flushes)
            fixture_flush(&s);
    }
    const reel_motion motion = take(&s);
    fixture_close(&s);
    return motion;
}

TEST_LOOP(a_cross_fade_covers_the_same_ground_in_any_steps_and_under_any_flushes, 4)
{
    const int steps[] = {1, 7, 120, 3000};
    const reel_motion punctual = fade_to_a_run(steps[iteration], true);
    const reel_motion late = fade_to_a_run(steps[iteration], false);
    ASSERT_VECTOR(punctual.translation, 0, 0, 12);
    ASSERT_VECTOR(late.translation, 0, 0, 12);
    if (steps[iteration] < 2048)
        ck_assert_mem_eq(&punctual, &late, sizeof late);
}

TEST(a_choice_of_root_motion_is_checked)
{
    fixture s;
    fixture_open(&s, walker, NULL);
    ASSERT_STATUS(reel_rig_set_root_motion(s.animator, s.rig, "tail", REEL_MOTION_X),
                  REEL_ERROR_NOT_FOUND);
    ASSERT_STATUS(reel_rig_set_root_motion(s.animator, s.rig, "hips", 0), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_rig_set_root_motion(s.animator, s.rig, NULL, REEL_MOTION_X),
                  REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_rig_set_root_motion(s.animator, s.rig, "hips",
                                           REEL_MOTION_TURN_X | REEL_MOTION_TURN_Y),
                  REEL_ERROR_ARGUMENT);
    fixture_close(&s);
}
