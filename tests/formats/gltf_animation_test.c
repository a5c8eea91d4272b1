/* glTF's animations. Expected values follow from Appendix C of its specification. */
#include "tests/formats/gltf_parts.h"

#include <math.h>
#ifdef REEL_HAVE_MESHOPTIMIZER
#include <meshoptimizer.h>
#endif

#define MOVE TWO_TIMES "," FLOAT_ACCESSOR(VEC3, 2, 8)
#define TURN TWO_TIMES "," FLOAT_ACCESSOR(VEC4, 2, 8)
#define HALF_ROOT 0.70710678F

static void assert_turned(reel_document *document, double seconds, float degrees)
{
    const float c = cosf(degrees * (float)M_PI / 180);
    const float s = sinf(degrees * (float)M_PI / 180);
    assert_world(document, seconds, 0,
                 (const float[]){c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
}

TEST(a_clip_starts_at_zero_and_holds_its_first_key_until_then)
{
    reel_document *document = load(glb(clip(ONE_NODE, MOVE, "LINEAR", ON_NODE(0, translation)),
                                       BINARY(1, 3, 2, 4, 6, 4, 8, 12)));
    ck_assert_int_eq(sequence_desc(document, 0).duration, SECONDS(3));
    assert_plays(document, 0, 0.5, "n", "translation", FLOATS(2, 4, 6));
    assert_plays(document, 0, 2, "n", "translation", FLOATS(3, 6, 9));
    assert_plays(document, 0, 3, "n", "translation", FLOATS(4, 8, 12));
}

TEST(a_sampler_that_ends_early_holds_its_last_key)
{
    reel_document *document = load(
        glb(ONE_NODE ", 'accessors': [" MOVE "," FLOAT_ACCESSOR(
                SCALAR, 2,
                8) "], 'animations': [{"
                   "'samplers': [{'input': 0, 'output': 1}, {'input': 2, 'output': 1, "
                   "'interpolation': 'STEP'}],"
                   "'channels': [{'sampler': 1, 'target': {'node': 0, 'path': 'scale'}}," ON_NODE(
                       0, translation) "]}]",
            BINARY(0, 1, 2, 4, 6, 4, 8, 12)));
    ck_assert_int_eq(sequence_desc(document, 0).duration, SECONDS(4));
    assert_plays(document, 0, 3.5, "n", "translation", FLOATS(4, 8, 12));
    assert_plays(document, 0, 3.5, "n", "scale", FLOATS(2, 4, 6));
    assert_plays(document, 0, 4, "n", "scale", FLOATS(4, 8, 12));
}

TEST_LOOP(a_single_key_holds_even_in_a_clip_of_no_length, 2)
{
    reel_document *document =
        load(glb(clip(ONE_NODE, FLOAT_ACCESSOR(SCALAR, 1, 0) "," FLOAT_ACCESSOR(VEC3, 1, 4),
                      "LINEAR", ON_NODE(0, translation)),
                 BINARY((float)iteration, 7, 8, 9)));
    assert_plays(document, 0, 0, "n", "translation", FLOATS(7, 8, 9));
    assert_plays(document, 0, 5, "n", "translation", FLOATS(7, 8, 9));
}

/* Half way through 2 s, the value is (v0 + v1) / 2 + 2 x (out0 - in1) / 8. */
TEST(cubic_tangents_are_scaled_by_the_segments_length)
{
    reel_document *document =
        load(glb(clip(ONE_NODE, TWO_TIMES "," FLOAT_ACCESSOR(VEC3, 6, 8), "CUBICSPLINE",
                      ON_NODE(0, translation)),
                 BINARY(0, 2, 99, 99, 99, 0, 1, 2, 4, 0, 0, 0, 8, 0, 2, 1, 2, 99, 99, 99)));
    assert_plays(document, 0, 1, "n", "translation", FLOATS(2, -1, 2));
}

TEST_LOOP(rotations_take_the_short_arc_at_an_even_pace_whatever_their_sign, 2)
{
    const float last = iteration ? -HALF_ROOT : HALF_ROOT;
    assert_turned(load(glb(clip(ONE_NODE, TURN, "LINEAR", ON_NODE(0, rotation)),
                           BINARY(0, 1, 0, 0, 0, 1, 0, 0, last, last))),
                  0.25, 22.5F);
}

TEST(unnormalised_rotations_play_with_a_warning)
{
    const blob file = glb(clip(ONE_NODE, TURN, "LINEAR", ON_NODE(0, rotation)),
                          BINARY(0, 1, 0, 0, 0, 2, 0, 0, 5, 5));
    assert_turned(load_with_warning(file, "/accessors/1: rotation 0 has length 2"), 0.5, 45);
}

TEST(a_repeated_key_time_is_a_jump)
{
    reel_document *document = load_with_warning(
        glb(clip(ONE_NODE, FLOAT_ACCESSOR(SCALAR, 4, 0) "," FLOAT_ACCESSOR(VEC3, 4, 16), "LINEAR",
                 ON_NODE(0, translation)),
            BINARY(0, 1, 1, 2, 0, 0, 0, 2, 0, 0, 10, 0, 0, 20, 0, 0)),
        "/accessors/0: 1 key times repeat");
    assert_plays(document, 0, 0.5, "n", "translation", FLOATS(1, 0, 0));
    assert_plays(document, 0, 1, "n", "translation", FLOATS(10, 0, 0));
    assert_plays(document, 0, 1.5, "n", "translation", FLOATS(15, 0, 0));
}

TEST(keys_before_zero_still_shape_the_curve)
{
    const blob file = glb(clip(ONE_NODE, MOVE, "LINEAR", ON_NODE(0, translation)),
                          BINARY(-1, 1, 0, 0, 0, 4, 0, 0));
    assert_plays(load_with_warning(file, "start at -1 s"), 0, 0, "n", "translation",
                 FLOATS(2, 0, 0));
}

static const char *const skipped[][2] = {
    {"{'sampler': 0, 'target': {'path': 'scale'}}", "/channels/0: has no node"},
    {ON_NODE(0, scael), "/channels/0: is skipped: its path \"scael\""},
    {ON_NODE(0, translation), "/channels/1: animates the same property as channel 0"},
};

TEST_LOOP(a_channel_is_skipped_with_a_warning_and_the_rest_play, COUNT_OF(skipped))
{
    const blob channels = json("%s, " ON_NODE(0, translation), skipped[iteration][0]);
    reel_document *document = load_with_warning(
        glb(clip(ONE_NODE, MOVE, "LINEAR", channels.data), BINARY(0, 1, 2, 2, 2, 4, 4, 4)),
        skipped[iteration][1]);
    assert_world(document, 1, 0, (const float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 4, 4, 1});
    ck_assert_uint_eq(reel_track_count(document, reel_sequence_at(document, 0)), 1);
}

static const char *const faults[][3] = {
    {"'VEC3', 'count': 2", "'VEC3', 'count': 1",
     "/samplers/0: its output (accessor 1) has a count of 1"},
    {"'LINEAR'", "'CUBICSPLINE'", "does not match the 2 CUBICSPLINE keys"},
    {"'VEC3', 'count': 2", "'SCALAR', 'count': 5", "has a count of 5"},
    {"'VEC3'", "'VEC2'", "/channels/0: \"translation\" has 3 components"},
    {"'LINEAR'", "'LINAER'", "not one of: STEP, LINEAR, CUBICSPLINE"},
    {"'node': 0", "'node': 1", "/target/node: there is no item 1 in nodes, which has 1"},
    {"'sampler': 0", "'sampler': -1", "/sampler: must be a whole number"},
    {"'output': 1", "'output': 2", "there is no item 2 in accessors"},
    {"'byteOffset': 0", "'byteOffset': 4", "/accessors/0: key times are out of order"},
    {"'byteOffset': 0", "'byteOffset': 24", "/accessors/0: key 1 is at 1e+30 s"},
    {"'byteOffset': 8", "'byteOffset': 12", "/accessors/1: element 1 is NaN"},
    {"5126", "5123", "holds key times, so it must be SCALAR and of floats"},
};

TEST_LOOP(an_animation_without_one_clear_meaning_is_refused, COUNT_OF(faults))
{
    const char *const *fault = faults[iteration];
    const blob members = json("%s", clip(ONE_NODE, MOVE, "LINEAR", ON_NODE(0, translation)));
    const blob file =
        glb(replaced(members, fault[0], fault[1]).data, BINARY(0, 1, 0, 0, 0, 0, 0, 1e30F, NAN));
    assert_refused(try_load(file, NULL), REEL_ERROR_FORMAT, fault[2]);
}

#define MORPHS                                                                              \
    "'meshes': [{'primitives': [{'targets': [{}, {}]}], 'weights': [0.25, 0.5]},"           \
    "{'primitives': [{'targets': [{}]}]}],"                                                 \
    "'nodes': [{'name': 'heir', 'mesh': 0}, {'name': 'own', 'mesh': 0, 'weights': [1, 2]}," \
    "{'name': 'zero', 'mesh': 1}, {'name': 'driven', 'mesh': 0}]"

TEST(default_weights_come_from_the_node_then_the_mesh)
{
    reel_document *document = load(
        glb(clip(MORPHS, TWO_TIMES "," FLOAT_ACCESSOR(SCALAR, 4, 8), "LINEAR", ON_NODE(3, weights)),
            BINARY(0, 1, 0, 1, 1, 3)));
    assert_plays(document, 0, 0.5, "driven", "weights", FLOATS(0.5F, 2));
    assert_plays(document, 0, 0.5, "heir", "weights", FLOATS(0.25F, 0.5F));
    assert_plays(document, 0, 0.5, "own", "weights", FLOATS(1, 2));
    assert_plays(document, 0, 0.5, "zero", "weights", FLOATS(0));
}

TEST(a_meshs_weights_reach_the_nodes_that_have_none)
{
    reel_document *document = load(glb(
        MORPHS ", 'accessors': [" TWO_TIMES "," FLOAT_ACCESSOR(SCALAR, 4, 8) "," FLOAT_ACCESSOR(
            SCALAR, 4,
            24) "],"
                "'animations': [{'samplers': [{'input': 0, 'output': 1}, {'input': 0, 'output': "
                "2}],"
                "'channels': [{'sampler': 1, 'target': {'node': 3, 'path': 'weights'}}," ON_POINTER(
                    "/meshes/0/weights") "]}]",
        BINARY(0, 1, 0, 1, 1, 3, 7, 7, 9, 9)));
    assert_plays(document, 0, 0.5, "/meshes/0", "weights", FLOATS(0.5F, 2));
    assert_plays(document, 0, 0.5, "heir", "weights", FLOATS(0.5F, 2));
    assert_plays(document, 0, 0.5, "own", "weights", FLOATS(1, 2));
    assert_plays(document, 0, 0.5, "driven", "weights", FLOATS(8, 8));
}

TEST_LOOP(weights_that_a_file_leaves_out_rest_at_zero, 2)
{
    const char *channel =
        iteration ? ON_POINTER("/meshes/1/weights") : ON_POINTER("/nodes/2/weights");
    const blob all = inventory(
        load(glb(clip(MORPHS, TWO_TIMES "," FLOAT_ACCESSOR(SCALAR, 2, 8), "LINEAR", channel),
                 BINARY(0, 1, 5, 7))));
    ASSERT_CONTAINS(all.data, iteration ? "value=0x0p+0 origin=</meshes/1/weights>"
                                        : "value=0x0p+0 origin=</nodes/2/weights>");
}

TEST(weights_without_morph_targets_play_with_a_warning)
{
    const blob file = glb(
        clip(ONE_NODE, TWO_TIMES "," FLOAT_ACCESSOR(SCALAR, 10, 8), "LINEAR", ON_NODE(0, weights)),
        BINARY(0, 1, 0, 0, 0, 0, 0, 2, 4, 6, 8, 10));
    assert_plays(load_with_warning(file, "no morph targets"), 0, 0.5, "n", "weights",
                 FLOATS(1, 2, 3, 4, 5));
}

#define POINTED_AT                                                                          \
    "'nodes': [{'name': 'n', 'extras': {'glow': 3}}], 'materials': [{'alphaCutoff': 0.75, " \
    "'name': 'm', 'doubleSided': false,"                                                    \
    "'extras': {'a/b~': [2]}}], 'extensions': {'X': {'fog': 4, 'lights': [{}]}}"

static blob pointing(const char *channel)
{
    return glb(clip(POINTED_AT, TWO_TIMES "," FLOAT_ACCESSOR(SCALAR, 2, 8), "LINEAR", channel),
               BINARY(0, 1, 8, 0));
}

static const struct {
    const char *channel, *target, *property;
    float base;
} pointers[] = {
    {ON_POINTER("/materials/0/alphaCutoff"), "/materials/0", "alphaCutoff", 0.75F},
    {ON_POINTER("/materials/0/extensions/KHR_materials_ior/ior"), "/materials/0",
     "extensions/KHR_materials_ior/ior", 1.5F},
    {ON_POINTER("/materials/0/extras/a~1b~0"), "/materials/0", "extras/a~1b~0", 2},
    {ON_POINTER("/materials/0/extras/a~1b~0/0"), "/materials/0", "extras/a~1b~0/0", 2},
    {ON_POINTER("/extensions/X/lights/0/intensity"), "/extensions/X/lights/0", "intensity", 1},
    {ON_POINTER("/extensions/X/fog"), "/extensions/X", "fog", 4},
    {ON_POINTER("/nodes/0/extras/glow"), "n", "extras/glow", 3},
};

TEST_LOOP(a_pointer_becomes_a_property_with_its_base, COUNT_OF(pointers))
{
    reel_document *document = load(pointing(pointers[iteration].channel));
    const reel_target target = reel_target_find(document, pointers[iteration].target);
    reel_property_desc desc = reel_property_defaults();
    ASSERT_OK(reel_property_get(
        document, reel_property_find(document, target, pointers[iteration].property), &desc));
    ck_assert_float_eq(desc.value.as.floats[0], pointers[iteration].base);
    ASSERT_CONTAINS(pointers[iteration].channel, desc.origin);
    ck_assert_uint_eq(reel_node_count(document), 1);
    assert_plays(document, 0, 0.25, pointers[iteration].target, pointers[iteration].property,
                 FLOATS(6));
}

TEST(a_pointer_to_a_flag_is_a_bool)
{
    const blob visible =
        inventory(load(pointing(ON_POINTER("/nodes/0/extensions/KHR_node_visibility/visible"))));
    ASSERT_CONTAINS(visible.data, "visible> type=4 value=1");
    const blob sided = inventory(load(pointing(ON_POINTER("/materials/0/doubleSided"))));
    ASSERT_CONTAINS(sided.data, "<doubleSided> type=4 value=0");
    ASSERT_CONTAINS(strstr(sided.data, "key 0 "), "value=1");
    ASSERT_CONTAINS(strstr(sided.data, "key 705600000 "), "value=0");
}

TEST(a_pointer_to_a_nodes_rotation_slerps)
{
    assert_turned(load(glb(clip(ONE_NODE, TURN, "LINEAR", ON_POINTER("/nodes/0/rotation")),
                           BINARY(0, 1, 0, 0, 0, 1, 0, 0, HALF_ROOT, HALF_ROOT))),
                  0.25, 22.5F);
}

static const char *const bad_pointers[][2] = {
    {ON_POINTER("/materials/1/alphaCutoff"), "is not a property of anything"},
    {ON_POINTER("/materials/00/alphaCutoff"), "is not a property of anything"},
    {ON_POINTER("/materails/0/alphaCutoff"), "is not a property of anything"},
    {ON_POINTER("materials/0/alphaCutoff"), "is not a property of anything"},
    {ON_POINTER("/materials/0"), "is not a property of anything"},
    {ON_POINTER(""), "is not a property of anything"},
    {ON_POINTER("/materials/0/name"), "not a number, a bool or a vector"},
    {ON_POINTER("/materials/0/emissiveFactor"), "has 3 components"},
    {ON_POINTER("/nodes/0/matrix"), "cannot be animated"},
    {ON_NODE(0, pointer), "/KHR_animation_pointer/pointer: is missing"},
};

TEST_LOOP(a_pointer_to_nothing_is_refused, COUNT_OF(bad_pointers))
{
    assert_refused(try_load(pointing(bad_pointers[iteration][0]), NULL), REEL_ERROR_FORMAT,
                   bad_pointers[iteration][1]);
}

TEST(a_pointer_to_a_value_with_no_default_warns_and_rests_at_its_first_key)
{
    const blob file = pointing(ON_POINTER("/materials/0/alphaCutof"));
    ASSERT_CONTAINS(inventory(load_with_warning(file, "has no value there")).data,
                    "<alphaCutof> type=1 value=0x1p+3");
}

static const reel_ratio key_rates[] = {{10, 1}, {24, 1}, {25, 1}, {30, 1}, {30000, 1001}, {120, 1}};

TEST_LOOP(a_stepped_key_shows_on_its_own_frame, COUNT_OF(key_rates))
{
    const reel_ratio rate = key_rates[iteration];
    float floats[20 + 60] = {0};
    for (int frame = 0; frame < 20; frame++) {
        floats[frame] = (float)((double)frame * rate.denominator / rate.numerator);
        floats[20 + 3 * frame] = (float)frame;
    }
    reel_document *document =
        load(glb(clip(ONE_NODE, FLOAT_ACCESSOR(SCALAR, 20, 0) "," FLOAT_ACCESSOR(VEC3, 20, 80),
                      "STEP", ON_NODE(0, translation)),
                 floats, sizeof floats));
    ck_assert_int_eq(sequence_desc(document, 0).duration, reel_ticks_from_frames(19, rate));
    ck_assert_int_eq(sequence_desc(document, 0).rate.numerator, iteration ? rate.numerator : 30);
    for (int frame = 0; frame < 20; frame++)
        assert_position(document, 0, (double)frame * rate.denominator / rate.numerator, "n",
                        FLOATS((float)frame));
}

TEST(times_that_are_not_all_on_frames_are_taken_as_they_are)
{
    const reel_document *document = load(glb(clip(ONE_NODE, MOVE, "STEP", ON_NODE(0, translation)),
                                             BINARY(0.0123456F, 0.1F, 0, 0, 0, 1, 1, 1)));
    ck_assert_int_eq(sequence_desc(document, 0).duration, reel_ticks_from_seconds(0.1F));
}

#define TWO_SCALARS TWO_TIMES "," FLOAT_ACCESSOR(SCALAR, 2, 8)
#define THREE_TARGETS \
    "'nodes': [{'name': 'n', 'mesh': 0}], 'meshes': [{'primitives': [{'targets': [{}, {}, {}]}]"

TEST_LOOP(a_pointer_to_one_weight_moves_that_one, 2)
{
    const char *channel =
        iteration ? ON_POINTER("/meshes/0/weights/1") : ON_POINTER("/nodes/0/weights/1");
    reel_document *document = load(
        glb(clip(THREE_TARGETS ", 'weights': [0.1, 0.2, 0.3]}]", TWO_SCALARS, "LINEAR", channel),
            BINARY(0, 1, 4, 6)));
    assert_plays(document, 0, 0.5, "n", "weights", FLOATS(0.1F, 5, 0.3F));
    document =
        load(glb(clip(THREE_TARGETS "}]", TWO_SCALARS, "LINEAR", channel), BINARY(0, 1, 4, 6)));
    assert_plays(document, 0, 0.5, "n", "weights", FLOATS(0, 5, 0));
}

TEST(pointers_to_two_weights_play_together_and_one_past_the_end_is_refused)
{
    const blob file =
        glb(clip(THREE_TARGETS "}]", TWO_SCALARS, "LINEAR",
                 ON_POINTER("/nodes/0/weights/0") "," ON_POINTER("/nodes/0/weights/2")),
            BINARY(0, 1, 4, 6));
    assert_plays(load(file), 0, 0.5, "n", "weights", FLOATS(5, 0, 5));
    assert_refused(try_load(replaced(file, "weights/2", "weights/3"), NULL), REEL_ERROR_TYPE,
                   "has no component 3");
}

TEST(a_lights_rotation_is_a_rotation)
{
    reel_document *document =
        load(glb(clip("'extensions': {'EXT_lights_image_based': {'lights': [{}]}}", TURN, "LINEAR",
                      ON_POINTER("/extensions/EXT_lights_image_based/lights/0/rotation")),
                 BINARY(0, 1, 0, 0, 0, 1, 0, 0, 1, 0)));
    assert_plays(document, 0, 0.5, "/extensions/EXT_lights_image_based/lights/0", "rotation",
                 FLOATS(0, 0, HALF_ROOT, HALF_ROOT));
}

static const struct {
    const char *name;
    float base;
} later_defaults[] = {
    {"extensions/EXT_lights_ies/multiplier", 1},
    {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor", 0},
    {"extensions/ADOBE_materials_clearcoat_specular/clearcoatIor", 1.5F},
    {"extensions/ADOBE_materials_thin_transparency/ior", 1.33F},
};

TEST_LOOP(an_extensions_default_is_the_base, COUNT_OF(later_defaults))
{
    const blob channel = json(ON_POINTER("/nodes/0/%s"), later_defaults[iteration].name);
    const reel_document *document =
        load(glb(clip(ONE_NODE, TWO_SCALARS, "LINEAR", channel.data), BINARY(0, 1, 4, 6)));
    reel_property_desc desc = reel_property_defaults();
    ASSERT_OK(reel_property_get(
        document,
        reel_property_find(document, reel_target_at(document, 0), later_defaults[iteration].name),
        &desc));
    ck_assert_float_eq(desc.value.as.floats[0], later_defaults[iteration].base);
}

TEST(a_pointer_to_what_is_read_only_is_skipped)
{
    load_with_warning(
        glb(clip(ONE_NODE, TWO_SCALARS, "STEP", ON_POINTER("/nodes/0/mesh")), BINARY(0, 1, 4, 6)),
        "read-only");
}

/* 0xA1 starts version 1 of the codec. What follows is not valid, so only the copy can be right. */
#if !defined(REEL_HAVE_MESHOPTIMIZER) || MESHOPTIMIZER_VERSION < 230
TEST(a_plain_copy_stands_in_for_an_encoding_that_this_build_lacks)
{
    const blob file = glb(
        clip(ONE_NODE ", 'bufferViews': [{'buffer': 0, 'byteLength': 32, 'extensions': {"
                      "'KHR_meshopt_compression': {'buffer': 1, 'byteLength': 1, 'byteStride': 4,"
                      "'count': 8, 'mode': 'ATTRIBUTES'}}}], 'buffers': [{'byteLength': 32},"
                      "{'byteLength': 1, 'uri': 'data:,%A1'}]",
             MOVE, "LINEAR", ON_NODE(0, translation)),
        BINARY(0, 1, 0, 0, 0, 2, 4, 6));
    assert_position(load_with_warning(file, "repeated"), 0, 0.5, "n", FLOATS(1, 2, 3));
}
#endif
