/* Loading scales: a file of ten times the size against one of the usual size, in each format. */
#include "tests/bench/bench.h"
#include "tests/bench/workloads.h"

#include <reel/formats.h>

#include <jansson.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    USUAL_NODES = 100,
    KEYS = 60,
    SCALE = 10,
    GOAL = 12
};

typedef struct file {
    char *bytes;
    size_t size;
    size_t nodes;
    reel_document *loaded;
} file;

static void add_node(reel_document *document, reel_sequence sequence, size_t index)
{
    char name[32];
    (void)snprintf(name, sizeof name, "joint %zu", index);
    reel_target_desc target_desc = reel_target_defaults();
    target_desc.name = name;
    target_desc.parent = reel_target_at(document, index / 2);
    reel_target target;
    BENCH_OK(reel_target_add(document, &target_desc, &target));
    const reel_track track = bench_add_property_track(
        document, sequence, target, "translation", reel_value_floats((const float[]){0, 0, 0}, 3));
    const reel_section_desc section_desc = reel_section_defaults();
    reel_section section;
    BENCH_OK(reel_section_add(document, track, &section_desc, &section));
    for (int i = 0; i < KEYS; i++) {
        reel_key_desc key = reel_key_defaults();
        key.time = reel_ticks_from_frames(i, reel_bake_defaults().rate);
        key.value = reel_value_floats((const float[]){(float)i / 7, (float)(index % 10), 1}, 3);
        BENCH_OK(reel_key_add(document, reel_section_values(document, section), &key, NULL));
    }
}

static bool write_to_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static file make_file(size_t nodes, bool is_gltf)
{
    reel_document *document;
    BENCH_OK(reel_document_create(NULL, &document, NULL));
    BENCH_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = "clip";
    desc.duration = reel_ticks_from_frames(KEYS - 1, reel_bake_defaults().rate);
    reel_sequence sequence;
    BENCH_OK(reel_sequence_add(document, &desc, &sequence));
    for (size_t i = 0; i < nodes; i++)
        add_node(document, sequence, i);
    BENCH_OK(reel_document_commit(document));

    file made = {.nodes = nodes};
    const reel_writer writer = {write_to_stream, open_memstream(&made.bytes, &made.size)};
    BENCH_CHECK(writer.context, "no memory for a file");
    BENCH_OK(is_gltf ? reel_document_bake(document, NULL, writer, NULL)
                     : reel_document_write(document, writer, NULL));
    BENCH_CHECK(fclose(writer.context) == 0, "no memory for a file");
    reel_document_destroy(document);
    return made;
}

static void load(void *context)
{
    file *from = context;
    BENCH_OK(reel_document_load_memory(from->bytes, from->size, NULL, NULL, &from->loaded, NULL));
}

static void check_and_destroy(void *context)
{
    file *from = context;
    const reel_document *document = from->loaded;
    const reel_track last = reel_track_at(document, reel_sequence_at(document, 0), from->nodes - 1);
    const reel_channel keys = reel_section_values(document, reel_section_at(document, last, 0));
    BENCH_CHECK(reel_node_count(document) == from->nodes && reel_key_count(document, keys) == KEYS,
                "the file did not load whole");
    reel_document_destroy(from->loaded);
}

/* The library's memory and Jansson's are counted together. */
static size_t live_bytes, peak_bytes;

static void *counted(void *block)
{
    live_bytes += malloc_usable_size(block);
    if (live_bytes > peak_bytes)
        peak_bytes = live_bytes;
    return block;
}

static void *allocate_for_jansson(size_t size)
{
    return counted(malloc(size));
}

static void release_for_jansson(void *block)
{
    live_bytes -= malloc_usable_size(block);
    free(block);
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
    return counted(aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment));
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)size;
    release_for_jansson(block);
}

static double peak_of_loading(file *from)
{
    reel_document_desc document = reel_document_defaults();
    document.allocator = (reel_allocator){allocate, release, NULL};
    reel_load_desc desc = reel_load_defaults();
    desc.document = &document;
    peak_bytes = 0;
    json_set_alloc_funcs(allocate_for_jansson, release_for_jansson);
    BENCH_OK(reel_document_load_memory(from->bytes, from->size, NULL, &desc, &from->loaded, NULL));
    json_set_alloc_funcs(malloc, free);
    check_and_destroy(from);
    return (double)peak_bytes;
}

static void measure(const char *time_row, const char *memory_row, bool is_gltf)
{
    if (!bench_wanted(time_row) && !bench_wanted(memory_row))
        return;
    file large = make_file(SCALE * USUAL_NODES, is_gltf);
    file usual = make_file(USUAL_NODES, is_gltf);
    bench_compare_ratio(time_row,
                        (const bench_system[]){{"large", &large, load, NULL, check_and_destroy},
                                               {"usual", &usual, load, NULL, check_and_destroy}});
    bench_goal_at_most(time_row, GOAL);
    bench_record(memory_row, "reel", "ratio", peak_of_loading(&large) / peak_of_loading(&usual));
    bench_goal_at_most(memory_row, GOAL);
    free(large.bytes);
    free(usual.bytes);
}

BENCH_ROWS(loading)
{
    measure("load-gltf-10x", "load-gltf-10x-memory", true);
    measure("load-sequence-10x", "load-sequence-10x-memory", false);
}
