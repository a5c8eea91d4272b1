/* A player's layer, blend, reference and mask. */
#include "tests/animator/fixture.h"

#include <math.h>

/* clang-format off */
#define HOLD(target, property, value) \
    TRACK(target, property, "{'keys': [{'time': 0, 'value': " value "}]}")
#define BEND(value) \
    HOLD("hips", "bend", value) "," HOLD("spine", "bend", value) "," HOLD("head", "bend", value)
#define NODE(name, rest) "{'name': '" name "', " rest "'properties': {'bend': 1," \
    " 'rotation': {'type': 'quat', 'value': [0, 0, 0, 1]}}}"
#define BODY "{'reel': 2, 'targets': [" NODE("hips", "") "," NODE("spine", "'parent': 'hips', ") "," \
    NODE("head", "'parent': 'spine', ") "],"
#define WAVE SEQUENCE("wave", 1, BEND("20"))

static const char body[] = BODY
    " 'masks': [{'name': 'upper', 'targets': ['spine'], 'descendants': true},"
    "           {'name': 'soft', 'descendants': true, 'weights': {'spine': 0.25, 'head': 1}}],"
    " 'sequences': [" WAVE ","
    SEQUENCE("walk", 1, BEND("4")) ","
    SEQUENCE("nested", 1, "{'sections': [{'sequence': 'walk'}]}") ","
    SEQUENCE("softly", 1, "{'sections': [{'sequence': 'wave', 'mask': 'soft'}]}") ","
    SEQUENCE("twice", 1, "{'sections': [{'sequence': 'softly', 'mask': 'soft'}]}") ","
    SEQUENCE("lean", 2, TRACK("hips", "bend", "{" KEYS(3, 7, 2) "}") ","
        "{'target': 'hips', 'property': 'rotation', 'euler': 'xyz', 'sections': [{'keys': ["
        "{'time': 0, 'value': [0, 0, 30]}, {'time': 2, 'value': [0, 0, 110]}]}]}") ","
    SEQUENCE("kept", 3, TRACK("spine", "bend",
        "{'end': 1, 'when_finished': 'keep', " KEYS(9, 9, 1) "},"
        "{'start': 1, 'end': 2, 'when_finished': 'keep', " KEYS(19, 19, 1) "}")) "]}";
/* clang-format on */

static void assert_bends(fixture *s, float hips, float spine, float head)
{
    fixture_flush(s);
    ASSERT_NEAR(fixture_value(s, s->rig, "hips", "bend"), hips);
    ASSERT_NEAR(fixture_value(s, s->rig, "spine", "bend"), spine);
    ASSERT_NEAR(fixture_value(s, s->rig, "head", "bend"), head);
}

static void assert_turn(fixture *s, float degrees)
{
    const float *m = reel_rig_matrix(s->animator, s->rig, "hips")->m;
    ck_assert_float_eq_tol(atan2f(m[1], m[0]) * 57.29578F, degrees, 1e-3F);
}

static reel_player play_layer(fixture *s, const char *sequence, reel_blend blend, const char *mask)
{
    reel_player_desc desc = reel_player_defaults();
    desc.layer = 1;
    desc.blend = blend;
    desc.mask = mask;
    return fixture_play_on(s, s->rig, sequence, &desc);
}

TEST(a_masked_layer_replaces_what_lies_beneath_however_deep)
{
    fixture s;
    fixture_open(&s, body, NULL);
    const reel_player wave = play_layer(&s, "wave", REEL_BLEND_ABSOLUTE, "upper");
    fixture_play(&s, "nested");
    assert_bends(&s, 4, 20, 20);
    ASSERT_OK(reel_player_set_mask(s.animator, wave, "soft"));
    assert_bends(&s, 4, 0.25F * 20 + 0.75F * 4, 20);
    ASSERT_OK(reel_player_set_layer(s.animator, wave, -1, REEL_BLEND_ABSOLUTE));
    assert_bends(&s, 4, 4, 4);
    fixture_close(&s);
}

TEST(masks_multiply_down_the_tree)
{
    fixture s;
    fixture_open(&s, body, NULL);
    const reel_player player = fixture_play(&s, "twice");
    assert_bends(&s, 1, 1 + 19.0F / 16, 20);
    ASSERT_OK(reel_player_set_mask(s.animator, player, "soft"));
    assert_bends(&s, 1, 1 + 19.0F / 64, 20);
    fixture_close(&s);
}

TEST(a_crowd_gets_the_same_shares_from_the_cache)
{
    fixture s;
    fixture_open(&s, body, NULL);
    for (int at = 0; at < 3; at++) {
        s.rig = fixture_add_rig(&s);
        fixture_play(&s, at == 1 ? "wave" : "softly");
        assert_bends(&s, at == 1 ? 20 : 1, at == 1 ? 20 : 1 + 19.0F / 4, 20);
    }
    fixture_close(&s);
}

TEST(a_soft_mask_lets_an_earlier_kept_section_show)
{
    fixture s;
    fixture_open(&s, body, NULL);
    const reel_player player = play_layer(&s, "kept", REEL_BLEND_ABSOLUTE, "soft");
    ASSERT_OK(reel_player_seek(s.animator, player, SECONDS(2.5)));
    const float expected = 0.25F * 19 + 0.75F * (0.25F * 9 + 0.75F);
    assert_bends(&s, 1, expected, 1);
    ASSERT_OK(reel_player_stop(s.animator, player, REEL_KEEP));
    assert_bends(&s, 1, expected, 1);
    fixture_close(&s);
}

TEST(a_mask_may_come_from_the_rigs_document)
{
    fixture s;
    fixture_open(&s, body, NULL);
    reel_player_desc desc = reel_player_defaults();
    desc.document = load_document(BODY "'sequences': [" WAVE "]}", NULL);
    desc.mask = "soft";
    const reel_sequence wave = reel_sequence_find(desc.document, "wave");
    ASSERT_OK(reel_player_create(s.animator, s.rig, wave, &desc, NULL));
    assert_bends(&s, 1, 1 + 19.0F / 4, 20);
    desc.mask = "none";
    ASSERT_STATUS(reel_player_create(s.animator, s.rig, wave, &desc, NULL), REEL_ERROR_NOT_FOUND);
    assert_bends(&s, 1, 1 + 19.0F / 4, 20);
    reel_document_destroy(desc.document);
    fixture_close(&s);
}

TEST(an_additive_player_adds_its_difference_from_a_reference)
{
    fixture s;
    fixture_open(&s, body, NULL);
    fixture_play(&s, "walk");
    const reel_player lean = play_layer(&s, "lean", REEL_BLEND_ADDITIVE, NULL);
    ASSERT_OK(reel_player_seek(s.animator, lean, SECONDS(1)));
    assert_bends(&s, 4 + 5, 4, 4);
    assert_turn(&s, 70);

    ASSERT_OK(reel_player_set_layer(s.animator, lean, 1, REEL_BLEND_ADDITIVE_FROM_BASE));
    assert_bends(&s, 4 + 5 - 3, 4, 4);
    assert_turn(&s, 70 - 30);

    const reel_sequence own = reel_sequence_find(s.document, "lean");
    ASSERT_OK(reel_player_set_reference(s.animator, lean, own, SECONDS(2)));
    assert_bends(&s, 4 + 5 - 7, 4, 4);
    assert_turn(&s, 70 - 110);

    ASSERT_OK(reel_player_set_reference(s.animator, lean, (reel_sequence){0}, 0));
    assert_bends(&s, 4 + 5 - 1, 4, 4);
    assert_turn(&s, 70);
    fixture_close(&s);
}

TEST(an_additive_weight_fades_through_zero_and_can_be_kept)
{
    fixture s;
    fixture_open(&s, body, NULL);
    const reel_player lean = play_layer(&s, "lean", REEL_BLEND_ADDITIVE_FROM_BASE, NULL);
    ASSERT_OK(reel_player_seek(s.animator, lean, SECONDS(1)));
    ASSERT_OK(reel_player_pause(s.animator, lean));
    ASSERT_OK(reel_player_fade(s.animator, lean, -1, SECONDS(4)));
    for (int second = 1; second <= 4; second++) {
        fixture_step(&s, 1);
        const float weight = 1 - (float)second / 2;
        assert_bends(&s, 1 + 2 * weight, 1, 1);
        assert_turn(&s, 40 * weight); /* a normalised mix is exact at halves */
    }
    ASSERT_STATUS(reel_player_set_layer(s.animator, lean, 1, REEL_BLEND_ABSOLUTE),
                  REEL_ERROR_ARGUMENT);
    ASSERT_OK(reel_player_stop(s.animator, lean, REEL_KEEP));
    assert_bends(&s, -1, 1, 1);
    assert_turn(&s, -40);
    fixture_close(&s);
}

TEST(what_cannot_be_honoured_is_refused)
{
    fixture s;
    fixture_open(&s, body, NULL);
    const reel_player walk = fixture_play(&s, "walk");
    ASSERT_STATUS(reel_player_set_weight(s.animator, walk, -1), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_player_set_reference(s.animator, walk, (reel_sequence){0}, 0),
                  REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_player_set_layer(s.animator, walk, REEL_BIAS_MAX + 1, REEL_BLEND_ABSOLUTE),
                  REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_player_set_layer(s.animator, walk, 0, (reel_blend)9), REEL_ERROR_ARGUMENT);
    assert_bends(&s, 4, 4, 4);
    fixture_close(&s);
}

TEST(a_cross_fade_leaves_other_layers_alone)
{
    fixture s;
    fixture_open(&s, body, NULL);
    play_layer(&s, "wave", REEL_BLEND_ABSOLUTE, "upper");
    ASSERT_OK(reel_player_cross_fade(s.animator, fixture_play(&s, "walk"), 0));
    assert_bends(&s, 4, 20, 20);
    fixture_close(&s);
}
