/* Baking to .glb. Results are read back, and compared with values worked out from the source. */
#include "tests/formats/support.h"

#include "tests/support/allocator.h"
#include <reel/inspect.h>

static blob moving(const char *duration, const char *property, const char *section)
{
    return json(
        "{'reel': 1, 'targets': [{'name': 'a', 'properties': {'translation': [0, 0, 0],"
        "'rotation': {'type': 'quat', 'value': [0, 0, 0, 2]}}}], 'sequences': [{'name': 's',"
        "'duration': %s, 'tracks': [{'target': 'a', 'property': '%s', 'sections': [%s]}]}]}",
        duration, property, section);
}

#define SLIDE "{'keys': [{'time': 0, 'value': [0, 0, 0]}, {'time': 2, 'value': [20, 0, 0]}]}"

static blob baked(reel_document *document, int32_t rate, blob *warnings)
{
    reel_bake_desc desc = reel_bake_defaults();
    desc.rate.numerator = rate;
    return baked_with(document, &desc, warnings);
}

static reel_channel only_channel(const reel_document *document)
{
    const reel_sequence sequence = reel_sequence_at(document, 0);
    ck_assert_uint_eq(reel_track_count(document, sequence), 1);
    return reel_section_values(document,
                               reel_section_at(document, reel_track_at(document, sequence, 0), 0));
}

TEST(nesting_and_blending_are_baked_and_nodes_keep_their_order)
{
    reel_document *document = load(baked(load_path(EVERY_FIELD_PATH), 4, NULL));
    static const char *const names[] = {"stage", "lamp", "left.shoulder", "left.hand"};
    ck_assert_uint_eq(reel_target_count(document), COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_uint_eq(reel_node_index(document, reel_target_find(document, names[i])), i);
    assert_world(document, 4, 1, (const float[]){0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 10, 2, 0, 1});
    assert_world(document, 4, 3, (const float[]){2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 14, 6, 8, 1});
    assert_plays(document, 1, 1, "left.hand", "translation", FLOATS(3, 4, 5));
    assert_plays(document, 2, 1, "left.hand", "translation", FLOATS(0, 2, 0));
}

TEST(constraints_are_baked_even_into_parts_that_were_never_declared)
{
    reel_document *document = load(baked(
        load(json(
            "{'reel': 2, 'targets': [{'name': 'goal', 'properties': {'translation': [1, 1, 0]}},"
            "{'name': 'cup', 'properties': {'scale': [1, 1, 1]}},"
            "{'name': 'hip', 'properties': {'translation': [0, 0, 0]}},"
            "{'name': 'knee', 'parent': 'hip', 'properties': {'translation': [0, 1, 0]}},"
            "{'name': 'foot', 'parent': 'knee', 'properties': {'translation': [0, 1, 0]}},"
            "{'name': 'toe', 'parent': 'foot', 'properties': {'translation': [0, 0, 0]}}],"
            "'sequences': [{'name': 'film', 'duration': 2, 'tracks': ["
            "{'sections': [{'sequence': 'step', 'bind': {'toe': 'foot'}}]},"
            "{'constraint': 'attach', 'target': 'cup', 'sections': [{'start': 1, 'to': 'toe'}]}]},"
            "{'name': 'step', 'duration': 2, 'tracks': ["
            "{'constraint': 'reach', 'target': 'toe', 'sections': [{'to': 'goal'}]}]}]}")),
        4, NULL));
    assert_plays(document, 0, 0.9, "cup", "translation", FLOATS(0, 0, 0));
    assert_plays(document, 0, 1, "cup", "translation", FLOATS(1, 1, 0));
    const reel_ticks time = REEL_TICKS_PER_SECOND;
    reel_matrix foot;
    ASSERT_OK(reel_sample_node(document, reel_sequence_at(document, 0),
                               reel_target_find(document, "foot"), &time, 1, &foot, NULL));
    assert_near(foot.m + 12, FLOATS(1, 1, 0));
}

TEST(nodes_that_shared_a_name_in_gltf_share_it_again)
{
    blob file = baked(load(json("{'asset': {'version': '2.0'}, 'nodes': [{'name': 'a'},"
                                "{'name': 'a'}, {'name': 'b#2'}, {'name': 'a#9'}]}")),
                      1, NULL);
    ck_assert_ptr_null(strstr(file.data + 20, "a#1"));
    const reel_document *document = load(file);
    static const char *const names[] = {"a", "a#1", "b#2", "a#9"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_uint_eq(reel_node_index(document, reel_target_find(document, names[i])), i);

    file =
        baked(load(json("{'reel': 1, 'targets': [{'name': 'a', 'properties': {'scale': [1, 1, 1]}},"
                        "{'name': 'a#1', 'parent': 'a', 'properties': {'scale': [1, 1, 1]}}]}")),
              1, NULL);
    ASSERT_CONTAINS(file.data + 20, "a#1");
}

TEST(all_that_is_lost_is_told)
{
    blob warnings = {0};
    baked(load_path(EVERY_FIELD_PATH), 1, &warnings);
    static const char *const told[] = {
        "not nodes, and their animation (1, the first is \"stand-in\")",
        "no place for (5, the first on \"lamp\")",
        "markers (1",
        "event tracks (1",
        "spawn tracks (1",
        "custom tracks (1",
        "skins (1)",
        "masks (1)",
        "sequence \"flicker\" moves no node"};
    for (size_t i = 0; i < COUNT_OF(told); i++)
        ASSERT_CONTAINS(warnings.data, told[i]);

    warnings = (blob){0};
    baked(load(moving("1", "translation", SLIDE)), 1, &warnings);
    ck_assert_str_eq(warnings.data, "");
    baked(load(json("{'reel': 1, 'targets': [{'name': 'a', 'matrix':"
                    "[1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}]}")),
          1, &warnings);
    ASSERT_CONTAINS(warnings.data, "shear");
}

TEST_LOOP(frames_run_to_the_very_end_and_never_share_a_time, 3)
{
    static const struct {
        const char *duration;
        size_t frames;
        float last;
    } cases[] = {{"1", 5, 10}, {"1.1", 6, 11}, {"'705600001t'", 5, 10}};
    reel_document *document =
        load(baked(load(moving(cases[iteration].duration, "translation", SLIDE)), 4, NULL));
    ck_assert_uint_eq(reel_key_count(document, only_channel(document)), cases[iteration].frames);
    assert_plays(document, 0, 9, "a", "translation", FLOATS(cases[iteration].last, 0, 0));
}

TEST(neighbouring_rotations_share_a_side)
{
    reel_document *document =
        load(baked(load(moving("1", "rotation",
                               "{'keys': [{'time': 0, 'value': [0, 0, 3, 4], 'interp': 'step'},"
                               "{'time': 1, 'value': [0, 0, -4, -3]}]}")),
                   1, NULL));
    reel_key_desc key = reel_key_defaults();
    ASSERT_OK(reel_key_get(document, reel_key_at(document, only_channel(document), 1), &key));
    assert_near(key.value.as.floats, FLOATS(0, 0, 0.8F, 0.6F));
}

#define STEPS                                                      \
    "{'keys': [{'time': 0, 'value': [1, 0, 0], 'interp': 'step'}," \
    "{'time': 0.1, 'value': [2, 0, 0], 'interp': 'step'}, {'time': 0.7, 'value': [3, 0, 0]}]}"

TEST(stepped_keys_stay_steps_even_between_frames)
{
    blob warnings = {0};
    const blob file = baked(load(moving("1", "translation", STEPS)), 4, &warnings);
    ASSERT_CONTAINS(file.data + 20, "STEP");
    ck_assert_str_eq(warnings.data, "");
    reel_document *document = load(file);
    ck_assert_uint_eq(reel_key_count(document, only_channel(document)), 4);
    static const double times[] = {0.099999, 0.1, 0.699999, 0.7, 1};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        assert_position(document, 0, times[i], "a", FLOATS((float[]){1, 2, 2, 3, 3}[i]));
}

/* "s" moves by 10 a second and lasts 0.3 s. */
static const struct {
    const char *section;
    double jump;
    float before, at, after;
} jumps[] = {
    {"'start': 0.1, 'offset': 0.1", 0.1, 0, 1, 1},
    {"'end': 0.2", 0.2, 2, 0, 0},
    {"'loop': 'loop'", 0.6, 3, 0, 0},
    {"'loop': 'loop', 'speed': 0.5", 0.6, 3, 0, 0},
    {"'loop': 'loop', 'speed': -1", 0.3, 0, 0, 3},
    {"'weight': [{'time': 0, 'value': 1, 'interp': 'step'}, {'time': 0.2, 'value': 0.5}]", 0.2, 2,
     1, 1},
};

TEST_LOOP(a_jump_stays_a_jump, 2 * COUNT_OF(jumps))
{
    const size_t i = (size_t)iteration / 2;
    const blob film = json("'sequences': [{'name': 'film', 'duration': 1, 'tracks': [{'sections':"
                           "[{'sequence': 's', %s}]}]},",
                           jumps[i].section);
    reel_document *document =
        load(baked(load(replaced(moving("0.3", "translation", SLIDE), "'sequences': [", film.data)),
                   iteration % 2 ? 30 : 7, NULL));
    const float expected[] = {jumps[i].before, jumps[i].at, jumps[i].after};
    for (int side = 0; side < 3; side++)
        assert_position(document, 0, jumps[i].jump + (side - 1) * 4e-7, "a", &expected[side], 1);
}

TEST(the_seam_of_a_cycle_stays_a_jump)
{
    reel_document *document = load(baked(
        load(moving("9", "translation", replaced(json(SLIDE), "{", "{'after': 'cycle',").data)), 1,
        NULL));
    assert_position(document, 0, 5.9, "a", FLOATS(19));
    assert_position(document, 0, 6, "a", FLOATS(0));
}

TEST(a_rate_that_misses_keys_draws_a_warning)
{
    reel_document *document =
        load(moving("2", "translation", replaced(json(SLIDE), "'time': 0", "'time': '1f'").data));
    blob warnings = {0};
    baked(document, 48, &warnings);
    ck_assert_str_eq(warnings.data, "");
    baked(document, 30, &warnings);
    ASSERT_CONTAINS(warnings.data, "keys at 1 times between the frames");
    ASSERT_CONTAINS(warnings.data, "24 fps meets them all");
}

TEST(a_sequence_and_a_range_can_be_chosen)
{
    reel_document *document = load(replaced(moving("2", "translation", SLIDE), "'sequences': [",
                                            "'sequences': [{'name': 'other', 'duration': 1},"));
    reel_bake_desc desc = reel_bake_defaults();
    desc.sequence = reel_sequence_at(document, 1);
    desc.from = SECONDS(0.5);
    desc.to = SECONDS(1.5);
    blob warnings = {0};
    document = load(baked_with(document, &desc, &warnings));
    ck_assert_str_eq(warnings.data, "");
    ck_assert_int_eq(sequence_desc(document, 0).duration, SECONDS(1));
    assert_position(document, 0, 0.25, "a", FLOATS(7.5F));
}

TEST(euler_angles_become_a_rotation)
{
    reel_document *document = load(baked(
        load(json(
            "{'reel': 2, 'targets': [{'name': 'a', 'properties': {'rotation': {'type': 'euler',"
            "'order': 'xyz', 'value': [90, 0, 0]}}}, {'name': 'b', 'parent': 'a', 'properties':"
            "{'translation': [0, 1, 0]}}], 'sequences': [{'name': 's', 'duration': 1, 'tracks': ["
            "{'target': 'a', 'property': 'rotation', 'sections': [{'start': 0.5, 'keys': ["
            "{'time': 0, 'value': [90, 90, 0]}]}]}]}]}")),
        2, NULL));
    assert_position(document, 0, 0.25, "b", FLOATS(0, 0, 1));
    assert_position(document, 0, 0.5, "b", FLOATS(1, 0, 0));
}

TEST(clips_that_are_played_together_stay_apart)
{
    blob file =
        json("{'reel': 1, 'targets': [{'name': '0', 'properties': {'translation': [0, 0, 0]}},"
             "{'name': '1', 'properties': {'translation': [0, 0, 0]}}], 'sequences': [");
    for (int i = 0; i < 5; i++)
        blob_print(&file, "%s",
                   json("%s{'name': 's%d', 'duration': %d, 'tracks': [{'target': '%d',"
                        "'property': 'translation', 'sections': [{'start': 0.%d, 'keys': ["
                        "{'time': 0, 'value': [%d, 0, 0]}]}]}]}",
                        i ? "," : "", i, 5 - i, i % 3 % 2, i + 1, i + 1)
                       .data);
    blob_print(&file, "]}");
    reel_document *document = load(baked(load(file), 2, NULL));
    for (size_t i = 0; i < 5; i++) {
        const char *moved = i % 3 % 2 ? "1" : "0";
        ck_assert_int_eq(sequence_desc(document, i).duration, SECONDS((double)(5 - i)));
        assert_position(document, i, 0.1 * (double)(i + 1) - 0.01, moved, FLOATS(0));
        assert_position(document, i, 0.1 * (double)(i + 1), moved, FLOATS((float)i + 1));
        assert_position(document, i, 1, i % 3 % 2 ? "0" : "1", FLOATS(0));
    }
}

TEST(an_empty_document_has_no_empty_list)
{
    const blob file = baked(load(json("{'reel': 1}")), 30, NULL);
    ck_assert_ptr_null(memchr(file.data + 20, '[', file.size - 20));
    ck_assert_uint_eq(reel_target_count(load(file)), 0);
}

typedef struct watcher {
    double share, cancel_at;
} watcher;

static bool watch(void *context, double share)
{
    watcher *seen = context;
    ck_assert(share > seen->share && share <= 1);
    seen->share = share;
    return share < seen->cancel_at;
}

TEST(progress_rises_to_one_and_can_cancel)
{
    reel_document *document = load_path(EVERY_FIELD_PATH);
    watcher seen = {.cancel_at = 0.5};
    reel_bake_desc desc = reel_bake_defaults();
    desc.rate.numerator = 2;
    desc.progress = (reel_progress){watch, &seen};
    blob file = {0};
    ASSERT_STATUS(reel_document_bake(document, &desc, blob_writer(&file), NULL), REEL_ERROR_IO);
    ck_assert_uint_eq(file.size, 0);
    seen = (watcher){.cancel_at = 2};
    ASSERT_OK(reel_document_bake(document, &desc, blob_writer(&file), NULL));
    ck_assert_double_eq(seen.share, 1);
}

static bool refuse_to_write(void *context, const char *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return false;
}

TEST(what_cannot_be_baked_is_refused)
{
    reel_document *document = load(moving("1", "translation", SLIDE));
    blob file = {0};
    const reel_writer writer = blob_writer(&file);
    reel_bake_desc desc = reel_bake_defaults();
    desc.rate.numerator = 0;
    ASSERT_STATUS(reel_document_bake(document, &desc, writer, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_document_bake(NULL, NULL, writer, NULL), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_document_bake(document, NULL, (reel_writer){refuse_to_write, NULL}, NULL),
                  REEL_ERROR_IO);
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
    ASSERT_STATUS(reel_document_bake(document, NULL, writer, NULL), REEL_ERROR_PHASE);
    ASSERT_OK(reel_document_cancel(document));
    ASSERT_STATUS(reel_document_bake(load(moving("1e6", "translation", SLIDE)), NULL, writer, NULL),
                  REEL_ERROR_LIMIT);
    document = load(moving(
        "1", "translation",
        "{'blend': 'additive', 'weight': 1e30, 'keys': [{'time': 0, 'value': [1e30, 0, 0]}]}"));
    ASSERT_STATUS(reel_document_bake(document, NULL, writer, NULL), REEL_ERROR_LIMIT);
    ck_assert_uint_eq(file.size, 0);
}

TEST(each_allocation_of_a_bake_can_fail)
{
    static test_heap heap;
    reel_document_desc into = reel_document_defaults();
    into.allocator = test_heap_allocator(&heap);
    reel_load_desc desc = reel_load_defaults();
    desc.document = &into;
    reel_document *document = try_load(moving("0.1", "translation", SLIDE), &desc).document;
    const blob expected = baked(document, 30, NULL);
    const size_t blocks = heap.live_blocks;
    size_t n = 0;
    do {
        heap.failures = 0;
        test_heap_fail_at(&heap, n++);
        blob file = {0};
        const reel_status status = reel_document_bake(document, NULL, blob_writer(&file), NULL);
        if (status == REEL_OK)
            assert_equal_text(file, expected);
        else
            ck_assert_msg(status == REEL_ERROR_MEMORY && file.size == 0, "%s",
                          reel_status_name(status));
        ck_assert_uint_eq(heap.live_blocks, blocks);
    } while (heap.failures > 0);
    ck_assert_uint_gt(n, 10);
}
