/* BVH, read and written. Expected positions are worked out from quarter turns. */
#include "tests/formats/support.h"

#include <stdlib.h>

static blob arm(void)
{
    return read_file(test_source_path("tests/formats/data/arm.bvh"));
}

/* In frame 1 the root is at (5, 0, 0), turned by Rz·Rx, which takes x to y, y to z and z to x. */
static void assert_is_the_arm(reel_document *document)
{
    assert_position(document, 0, 0, "hand_end", FLOATS(1, 2, 0));
    assert_position(document, 0, 1.0 / 30, "hand", FLOATS(5, 1, 3));
    assert_position(document, 0, 1.0 / 30, "hand_end", FLOATS(7, 1, 3));
    assert_position(document, 0, 1.0 / 30, "ball", FLOATS(7, 8, 9));
    ck_assert_int_eq(sequence_desc(document, 0).duration, 2 * REEL_TICKS_PER_SECOND / 30);
}

TEST(channels_may_come_in_any_order_on_any_joint_of_any_root)
{
    reel_document *document = load_path(test_source_path("tests/formats/data/arm.bvh"));
    assert_is_the_arm(document);
    assert_plays(document, 0, 1, "ball", "scale", FLOATS(2, 1, 1));
    ck_assert_str_eq(sequence_desc(document, 0).name, "arm");
    ck_assert(reel_target_find(document, "left arm").id);
    ASSERT_CONTAINS(saved(document).data, "\"euler\": \"yxz\"");
}

static blob one_joint(const char *channels, const char *time, const char *frames)
{
    return json("HIERARCHY\nROOT a { OFFSET 0 0 0 CHANNELS 3 %s End Site { OFFSET 1 2 3 } }\n"
                "MOTION\nFrames: 2\nFrame Time: %s\n%s\n",
                channels, time, frames);
}

static const struct {
    const char *channels;
    float tip[3];
} orders[] = {
    {"Xrotation Yrotation Zrotation", {3, -2, 1}}, {"Xrotation Zrotation Yrotation", {-2, 1, 3}},
    {"Yrotation Xrotation Zrotation", {1, -3, 2}}, {"Yrotation Zrotation Xrotation", {2, 1, -3}},
    {"Zrotation Xrotation Yrotation", {-1, 3, 2}}, {"Zrotation Yrotation Xrotation", {3, 2, -1}},
};

static blob as_bvh(reel_document *document, int32_t rate, blob *warnings)
{
    reel_bake_desc desc = reel_bake_defaults();
    desc.format = REEL_BAKE_BVH;
    desc.rate.numerator = rate;
    return baked_with(document, &desc, warnings);
}

TEST_LOOP(each_order_is_read_and_written, COUNT_OF(orders))
{
    reel_document *document =
        load(one_joint(orders[iteration].channels, "1", "10 20 30\n90 90 90"));
    assert_position(document, 0, 1, "a_end", orders[iteration].tip, 3);
    const blob file = as_bvh(document, 1, NULL);
    ASSERT_CONTAINS(file.data, orders[iteration].channels);
    assert_position(load(file), 0, 1, "a_end", orders[iteration].tip, 3);
    char *rest = strstr(file.data, "\n0 0 0 ") + 7;
    for (int i = 1; i <= 3; i++)
        ck_assert_float_eq_tol(strtof(rest, &rest), 10.0F * (float)i, 1e-4F);
}

TEST(angles_that_wrap_go_the_short_way_and_others_mean_what_they_say)
{
    const char *channels = orders[5].channels;
    assert_position(load(one_joint(channels, "1", "170 0 0\n-170 0 0")), 0, 0.5, "a_end",
                    FLOATS(-1, -2, 3));
    assert_position(load(one_joint(channels, "1", "350 0 0\n10 0 0")), 0, 0.5, "a_end",
                    FLOATS(1, 2, 3));
    assert_position(load(one_joint(channels, "1", "0 0 0\n720 0 0")), 0, 0.25, "a_end",
                    FLOATS(-1, -2, 3));
    assert_position(load(one_joint(channels, "1", "0 80 0\n180 80 180")), 0, 0.5, "a_end",
                    FLOATS(3, 2, -1));
}

static const struct {
    const char *time;
    reel_ratio rate;
} frame_times[] = {
    {"0.033", {30, 1}},          {"0.033333", {30, 1}}, {"0.033333335", {30, 1}},
    {".0083333", {120, 1}},      {"0.041667", {24, 1}}, {"0.0416", {24, 1}},
    {"0.033367", {30000, 1001}}, {"0.066667", {15, 1}}, {"0.04", {25, 1}},
    {"8e-3", {125, 1}},          {"0.032", {125, 4}},   {"2", {1, 2}},
};

TEST_LOOP(a_rounded_frame_time_means_the_usual_rate, COUNT_OF(frame_times))
{
    const reel_document *document =
        load(one_joint(orders[0].channels, frame_times[iteration].time, "0 0 0\n0 0 0"));
    ck_assert_int_eq(sequence_desc(document, 0).duration,
                     reel_ticks_from_frames(1, frame_times[iteration].rate));
}

static blob with_each(blob text, const char *from, const char *to)
{
    blob changed = {0};
    for (const char *at = text.data; *at; at++)
        blob_print(&changed, "%.*s", *at == *from ? 9 : 1, *at == *from ? to : at);
    return changed;
}

TEST_LOOP(a_file_as_it_really_comes_gives_the_same, 8)
{
    const blob files[] = {
        with_each(arm(), "\n", "\r\n"),
        with_each(arm(), "\n", "\r"),
        with_each(arm(), "\n", " \t\n\n"),
        replaced(arm(), "HIERARCHY", "\xEF\xBB\xBF\nhierarchy"),
        replaced(arm(), "hand\n {", "hand{"),
        replaced(replaced(arm(), "End Site", "end site tip"), "Frames: 3", "FRAMES :3"),
        replaced(arm(), "5 0 0 90", "\t+5.\t-0\t.0e5   9E1"),
        replaced(arm(), "ROOT ball", "HIERARCHY\nROOT ball")};
    assert_is_the_arm(load(files[iteration]));
}

TEST_LOOP(a_frame_count_that_is_off_is_a_warning, 3)
{
    const char *counts[] = {"Frames: 2", "Frames: 4", "Frames: 4000000000"};
    assert_is_the_arm(
        load_with_warning(replaced(arm(), "Frames: 3", counts[iteration]), "and has 3"));
}

TEST(a_file_that_is_cut_off_is_an_error_with_its_line)
{
    blob file = arm();
    const size_t second_frame = (size_t)(strstr(file.data, "\n5 ") - file.data);
    for (file.size = strlen("HIERARCHY"); file.size <= second_frame; file.size++) {
        assert_refused(try_load(file, NULL), REEL_ERROR_FORMAT, "the file is cut short");
        assert_refused(try_load(file, NULL), REEL_ERROR_FORMAT, "line ");
    }
    file.size = arm().size - 3;
    assert_refused(try_load(file, NULL), REEL_ERROR_FORMAT, "line 26: the file is cut short");
}

static const char *const faults[][3] = {
    {"5 0 0 90", "5 0 90", "line 25: the frame has 8 values, and the joints have 9"},
    {"5 0 0 90", "5 0 0 0 90", "line 25: the frame has 10 values"},
    {"5 0 0 90", "5,5 0 0 90",
     "line 25: expected a finite number, not \"5,5\" (numbers have a decimal point"},
    {"5 0 0 90", "nan 0 0 90", "line 25: expected a finite number"},
    {"5 0 0 90", "1e39 0 0 90", "line 25: expected a finite number"},
    {"Xscale", "Wrotation", "line 19: expected a channel"},
    {"Xrotation Yposition", "Xrotation Xrotation", "line 9: the joint has Xrotation twice"},
    {"0.0333", "0", "line 23: the frame time must be above zero"},
    {"0.0333", "1e30", "out of range"},
};

TEST_LOOP(a_fault_is_refused_with_its_line, COUNT_OF(faults))
{
    const char *const *change = faults[iteration];
    assert_refused(try_load(replaced(arm(), change[0], change[1]), NULL), REEL_ERROR_FORMAT,
                   change[2]);
}

TEST(it_can_be_imported_onto_nodes_that_are_there)
{
    write_scratch("arm.bvh", arm());
    reel_document *document = load_path(write_scratch(
        "a.json",
        json(
            "{'reel': 1, 'targets': [{'name': 'floor', 'properties': {'translation': [0, 0, 10]}}],"
            "'imports': [{'file': 'arm.bvh', 'prefix': 'x.', 'parent': 'floor', 'clips': {'wave': "
            "0}}]}")));
    ck_assert_str_eq(sequence_desc(document, 0).name, "wave");
    assert_position(document, 0, 1, "x.hand", FLOATS(5, 1, 13));
}

TEST(what_is_written_reads_back)
{
    reel_document *document = load(as_bvh(load(arm()), 30, NULL));
    assert_is_the_arm(document);
    ck_assert(!reel_target_find(document, "hand_end_end").id);
}

/* b is turned a quarter about z, under a scale of (2, 3, 1). */
TEST(scales_go_into_the_positions)
{
    blob warnings = {0};
    reel_document *document = load(as_bvh(
        load(json(
            "{'reel': 1, 'targets': [{'name': 'a', 'properties': {'scale': [2, 3, 1]}},"
            "{'name': 'b', 'parent': 'a', 'properties': {'translation': [1, 0, 0], 'rotation':"
            "{'type': 'quat', 'value': [0, 0, 1, 1]}}}, {'name': 'c{', 'parent': 'b', 'properties':"
            "{'translation': [1, 1, 0]}}], 'sequences': [{'name': 's', 'duration': 1}]}")),
        1, &warnings));
    assert_position(document, 0, 0, "c_", FLOATS(0, 3, 0));
    ASSERT_CONTAINS(warnings.data, "scales");
    ASSERT_CONTAINS(warnings.data, "becomes \"c_\"");
}
