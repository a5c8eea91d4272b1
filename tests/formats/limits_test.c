/* The limits, and running out of memory. */
#include "tests/formats/gltf_parts.h"
#include "tests/support/allocator.h"

#include <errno.h>
#include <jansson.h>

static reel_load_desc loading_into(const reel_document_desc *document)
{
    reel_load_desc desc = reel_load_defaults();
    desc.document = document;
    return desc;
}

TEST(sizes_are_limited_to_the_byte)
{
    const size_t own = read_file(EVERY_FIELD_PATH).size;
    const size_t imported = read_file(test_source_path("tests/formats/data/arm.gltf")).size;
    reel_load_desc desc = reel_load_defaults();
    desc.max_file_bytes = own + imported;
    desc.max_json_bytes = own;
    ASSERT_OK(try_load_path(EVERY_FIELD_PATH, &desc).status);
    desc.max_file_bytes--;
    assert_refused(try_load_path(EVERY_FIELD_PATH, &desc), REEL_ERROR_LIMIT, "max_file_bytes");
    desc.max_json_bytes--;
    assert_refused(try_load_path(EVERY_FIELD_PATH, &desc), REEL_ERROR_LIMIT, "max_json_bytes");
}

TEST(nesting_is_limited_and_brackets_in_strings_do_not_count)
{
    reel_load_desc desc = reel_load_defaults();
    desc.max_json_depth = 3;
    ASSERT_OK(try_load(json("{'reel': 1, 'a': [['\\'[[[']]}"), &desc).status);
    assert_refused(try_load(json("{'reel': 1,\n'a': [[[]]]}"), &desc), REEL_ERROR_LIMIT,
                   "nests deeper than the limit of 3");
}

TEST(the_documents_limits_on_counts_apply)
{
    reel_document_desc document = reel_document_defaults();
    const reel_load_desc desc = loading_into(&document);
    document.max_keys = 5;
    assert_refused(try_load_path(EVERY_FIELD_PATH, &desc), REEL_ERROR_LIMIT, "max_keys");
    document.max_objects = 5;
    assert_refused(try_load_path(EVERY_FIELD_PATH, &desc), REEL_ERROR_LIMIT, "max_objects");
    document.max_components = 2;
    assert_refused(try_load_path(EVERY_FIELD_PATH, &desc), REEL_ERROR_LIMIT, "max_components");
}

static blob levels(int count, int fan_out)
{
    blob file = json("{'reel': 1, 'sequences': [");
    for (int i = 0; i < count; i++) {
        const blob section = json("{'sequence': '%d'}", i + 1);
        blob_print(&file, "%s",
                   json("{'name': '%d', 'duration': 1, 'tracks': [{'sections': [%s%s%s]}]},", i,
                        section.data, fan_out > 1 ? "," : "", fan_out > 1 ? section.data : "")
                       .data);
    }
    blob_print(&file, "%s", json("{'name': '%d', 'duration': 1}]}", count).data);
    return file;
}

TEST(thirty_levels_that_each_play_the_next_twice_are_refused)
{
    load(levels(30, 1));
    assert_refused(try_load(levels(30, 2), NULL), REEL_ERROR_LIMIT, "max_expansion");
    assert_refused(try_load(levels(5000, 1), NULL), REEL_ERROR_LIMIT, "max_depth");
}

static void assert_refused_cheaply(blob file, size_t most_bytes)
{
    test_heap heap = {0};
    reel_document_desc document = reel_document_defaults();
    document.allocator = test_heap_allocator(&heap);
    const reel_load_desc desc = loading_into(&document);
    assert_refused(try_load(file, &desc), REEL_ERROR_LIMIT, "decoded_allowance");
    ck_assert_uint_lt(heap.peak_bytes, most_bytes);
    ASSERT_NO_LEAKS(&heap);
}

/* An accessor without a view is all zeros, and takes no room in the file. */
static const char *zeros(unsigned count)
{
    return json("{'type': 'SCALAR', 'componentType': 5126, 'count': %u},"
                "{'type': 'VEC3', 'componentType': 5126, 'count': %u}",
                count, count)
        .data;
}

TEST(a_small_file_cannot_claim_a_huge_allocation)
{
    assert_refused_cheaply(glb(clip(ONE_NODE, zeros(4000000000), "STEP", ON_NODE(0, scale)), "", 1),
                           1 << 20);
}

TEST(nor_can_it_by_using_one_accessor_many_times)
{
    blob nodes = json("'nodes': [{}");
    blob channels = json(ON_NODE(0, scale));
    for (int i = 1; i < 200; i++) {
        blob_print(&nodes, ", {}");
        blob_print(&channels, ", {'sampler': 0, 'target': {'node': %d, 'path': 'scale'}}", i);
    }
    blob_print(&nodes, "]");
    assert_refused_cheaply(glb(clip(nodes.data, zeros(50000), "STEP", channels.data), "", 1),
                           32 << 20);
}

/* Each clip goes through all of the animation's channels again, and its one long pointer. */
TEST_LOOP(nor_by_importing_one_animation_many_times, 2)
{
    blob channels = json(ON_POINTER("/nodes/0/%0*d"), iteration ? 30000 : 1, 0);
    for (int i = 0; i < 500 && iteration == 0; i++)
        blob_print(&channels, ", {'sampler': 0, 'target': {'path': 'scale'}}");
    write_scratch(
        "a.glb", glb(clip(ONE_NODE, TWO_TIMES "," TWO_TIMES, "STEP", channels.data), BINARY(0, 1)));
    blob clips = json("'first': 0");
    for (int i = 0; i < 1000; i++)
        blob_print(&clips, ", '%d': 0", i);
    const blob file =
        json("{'reel': 1, 'imports': [{'file': 'a.glb', 'clips': {%s}}]}", clips.data);
    reel_load_desc desc = reel_load_defaults();
    desc.decoded_allowance = 0;
    assert_refused(try_load_path(write_scratch("a.json", file), &desc), REEL_ERROR_LIMIT,
                   "decoded_allowance");
}

TEST(required_extensions_are_limited)
{
    blob names = json("'a'");
    for (int i = 0; i < 64; i++)
        blob_print(&names, ", 'a'");
    assert_refused(try_load(glb(json("'extensionsRequired': [%s]", names.data).data, "", 1), NULL),
                   REEL_ERROR_LIMIT, "more than 64");
    assert_refused(try_load(glb(json("'extensionsRequired': ['%0101d']", 0).data, "", 1), NULL),
                   REEL_ERROR_LIMIT, "longer than 100");
}

TEST(the_host_can_allow_more_decoded_data)
{
    const blob file = glb(clip(ONE_NODE, zeros(1000), "STEP", ON_NODE(0, scale)), "", 1);
    reel_load_desc desc = reel_load_defaults();
    desc.decoded_allowance = 0;
    desc.max_decoded_ratio = 1;
    assert_refused(try_load(file, &desc), REEL_ERROR_LIMIT, "max_decoded_ratio");
    desc.max_decoded_ratio = SIZE_MAX;
    ASSERT_OK(try_load(file, &desc).status);
}

TEST(a_document_keeps_only_so_many_warnings)
{
    blob file = json("{'reel': 1");
    for (int i = 0; i < 1500; i++)
        blob_print(&file, ", \"u%d\": 0", i);
    blob_print(&file, "}");
    const reel_document *document = load_with_warning(file, "u1499");
    ck_assert_uint_eq(reel_warning_count(document), 1001);
    ASSERT_CONTAINS(reel_warning_at(document, 1000), "left out");
}

static blob morphing(void)
{
    return glb(clip("'nodes': [{'mesh': 0}, {'odd': 1}], 'meshes': [{'weights': [0]}]",
                    TWO_TIMES "," FLOAT_ACCESSOR(SCALAR, 6, 8), "CUBICSPLINE",
                    ON_POINTER("/meshes/0/weights") "," ON_NODE(1, weights)),
               BINARY(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST_LOOP(each_allocation_of_a_load_can_fail, 2)
{
    const char *path = iteration ? write_scratch("a.glb", morphing()) : EVERY_FIELD_PATH;
    const blob expected = saved(try_load_path(path, NULL).document);
    size_t refusals = 0;
    for (size_t n = 0, failures = 1; failures > 0; n++) {
        test_heap heap = {0};
        test_heap_fail_at(&heap, n);
        reel_document_desc into = reel_document_defaults();
        into.allocator = test_heap_allocator(&heap);
        const reel_load_desc desc = loading_into(&into);
        loaded result = {0};
        result.status = reel_document_load(path, &desc, &result.document, &result.error);
        failures = heap.failures;
        refusals += result.status != REEL_OK;
        if (result.status == REEL_OK)
            assert_equal_text(saved(result.document), expected);
        else
            assert_refused(result, REEL_ERROR_MEMORY, "memory");
        reel_document_destroy(result.document);
        ASSERT_NO_LEAKS(&heap);
    }
    ck_assert_uint_gt(refusals, 5);
}

TEST(saving_takes_nothing_from_the_documents_allocator)
{
    static test_heap heap;
    reel_document_desc into = reel_document_defaults();
    into.allocator = test_heap_allocator(&heap);
    const reel_load_desc desc = loading_into(&into);
    const reel_document *document = try_load_path(EVERY_FIELD_PATH, &desc).document;
    test_heap_fail_from(&heap, 0);
    ASSERT_OK(reel_document_save(document, scratch_path("a.json"), NULL));
    ck_assert_uint_eq(heap.failures, 0);
}

/* Jansson's hooks belong to the host, which here is the test. */
static test_heap jansson_heap;

/* Jansson does not give a block's size back, so it is kept in front of the block. */
static void *jansson_allocate(size_t size)
{
    const reel_allocator allocator = test_heap_allocator(&jansson_heap);
    size_t *block = allocator.allocate(allocator.context, sizeof *block + size, sizeof *block);
    if (!block) {
        errno = ENOMEM;
        return NULL;
    }
    *block = sizeof *block + size;
    return block + 1;
}

static void jansson_release(void *memory)
{
    const reel_allocator allocator = test_heap_allocator(&jansson_heap);
    size_t *block = (size_t *)memory - 1;
    allocator.release(allocator.context, block, *block);
}

/* Unknown fields make saving parse too. Jansson does not survive a failure to grow its buffer for
 * the very last byte of a token, so no token here ends just where that buffer does. */
static blob short_and_long_tokens(void)
{
    blob file = json("{'reel': 1, 'tokens': [");
    for (int length = 1; length < 70; length++)
        if ((length + 2) % 16 != 0)
            blob_print(&file, length < 14 ? "1%0*d, " : "\"%0*d\", ", length, 7);
    blob_print(&file, "null]}");
    return file;
}

TEST_LOOP(each_of_janssons_allocations_can_fail_in_a_load_and_a_save, 4)
{
    const blob file = iteration & 1 ? short_and_long_tokens() : morphing();
    const blob expected = saved(try_load(file, NULL).document);
    json_set_alloc_funcs(jansson_allocate, jansson_release);
    size_t n = 0;
    do {
        jansson_heap.failures = 0;
        (iteration & 2 ? test_heap_fail_from : test_heap_fail_at)(&jansson_heap, n++);
        reel_document *document;
        blob text = {0};
        reel_status status =
            reel_document_load_memory(file.data, file.size, NULL, NULL, &document, NULL);
        if (status == REEL_OK)
            status = reel_document_write(document, blob_writer(&text), NULL);
        reel_document_destroy(document);
        if (status == REEL_OK)
            assert_equal_text(text, expected);
        else
            ASSERT_STATUS(status, REEL_ERROR_MEMORY);
        ASSERT_NO_LEAKS(&jansson_heap);
    } while (jansson_heap.failures > 0);
    ck_assert_uint_gt(n, 100);
}
