/* Other programs' formats: loading a long BVH take and a long edit, and baking many actions. */
#include "tests/bench/bench.h"
#include "tests/bench/workloads.h"

#include <reel/formats.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef REEL_ASSIMP_LIBRARY
#include <assimp/cimport.h>
#include <assimp/scene.h>
#endif

enum {
    JOINTS = 20,
    LONG_TAKE = 100000,
    SCALE = 10,
    GOAL = 12
};

typedef struct file {
    char *bytes;
    size_t size;
    size_t count; /* Of frames, clips or actions. */
    reel_document *document;
    const struct aiScene *scene;
} file;

static FILE *open_file(file *made, size_t count)
{
    *made = (file){.count = count};
    FILE *stream = open_memstream(&made->bytes, &made->size);
    BENCH_CHECK(stream, "no memory for a file");
    return stream;
}

static void make_take(file *made, size_t frames)
{
    FILE *out = open_file(made, frames);
    (void)fputs("HIERARCHY\nROOT j0\n{\nOFFSET 0 0 0\n"
                "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n",
                out);
    for (int i = 1; i < JOINTS; i++)
        (void)fprintf(out, "JOINT j%d\n{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n",
                      i);
    (void)fputs("End Site\n{\nOFFSET 0 1 0\n}\n", out);
    for (int i = 0; i < JOINTS; i++)
        (void)fputs("}\n", out);
    (void)fprintf(out, "MOTION\nFrames: %zu\nFrame Time: 0.008333\n", frames);
    for (size_t frame = 0; frame < frames; frame++) {
        (void)fprintf(out, "%zu", frame);
        for (int column = 1; column < 3 + 3 * JOINTS; column++)
            (void)fprintf(out, " %.4f", 80 * sin((double)frame / (40 + column) + column));
        (void)fputs("\n", out);
    }
    BENCH_CHECK(fclose(out) == 0, "no memory for a file");
}

static void load(void *context)
{
    file *from = context;
    BENCH_OK(reel_document_load_memory(from->bytes, from->size, NULL, NULL, &from->document, NULL));
}

static void check_take(void *context)
{
    file *from = context;
    const reel_document *document = from->document;
    const reel_sequence take = reel_sequence_at(document, 0);
    const reel_channel positions = reel_section_values(
        document, reel_section_at(document, reel_track_at(document, take, 0), 0));
    reel_key_desc last = reel_key_defaults();
    BENCH_OK(reel_key_get(document, reel_key_at(document, positions, from->count - 1), &last));
    BENCH_CHECK(reel_track_count(document, take) == JOINTS + 1 &&
                    last.value.as.floats[0] == (float)(from->count - 1),
                "the take did not load whole");
    reel_document_destroy(from->document);
}

#ifdef REEL_ASSIMP_LIBRARY
static void load_with_assimp(void *context)
{
    file *from = context;
    from->scene = aiImportFileFromMemory(from->bytes, (unsigned)from->size, 0, "bvh");
}

static void check_assimps_take(void *context)
{
    const file *from = context;
    BENCH_CHECK(
        from->scene && from->scene->mAnimations[0]->mNumChannels == JOINTS &&
            from->scene->mAnimations[0]->mChannels[0]->mPositionKeys[from->count - 1].mValue.x ==
                (float)(from->count - 1),
        "assimp did not load the take whole");
    aiReleaseImport(from->scene);
}
#endif

static void compare_sizes(const char *row, file *large, file *usual, void (*run)(void *),
                          void (*check)(void *))
{
    bench_compare_ratio(row, (const bench_system[]){{"large", large, run, NULL, check},
                                                    {"usual", usual, run, NULL, check}});
    bench_goal_at_most(row, GOAL);
}

BENCH_ROWS(loading_bvh)
{
    if (!bench_wanted("load-bvh") && !bench_wanted("load-bvh-10x"))
        return;
    file large, usual;
    make_take(&large, LONG_TAKE);
    make_take(&usual, LONG_TAKE / SCALE);
    const bench_system systems[] = {
        {"reel", &large, load, NULL, check_take},
#ifdef REEL_ASSIMP_LIBRARY
        {"assimp", &large, load_with_assimp, NULL, check_assimps_take},
#endif
    };
    if (bench_wanted("load-bvh")) {
        bench_compare("load-bvh", "ns a joint", (double)LONG_TAKE * JOINTS, systems,
                      BENCH_COUNT_OF(systems));
        bench_goal_faster("load-bvh", "assimp", 2);
    }
    if (bench_wanted("load-bvh-10x"))
        compare_sizes("load-bvh-10x", &large, &usual, load, check_take);
    free(large.bytes);
    free(usual.bytes);
}

static void make_edit(file *made, size_t clips)
{
    FILE *out = open_file(made, clips);
    (void)fputs("{\"OTIO_SCHEMA\": \"Timeline.1\", \"tracks\": {\"OTIO_SCHEMA\": \"Stack.1\","
                "\"children\": [{\"OTIO_SCHEMA\": \"Track.1\", \"children\": [",
                out);
    for (size_t i = 0; i < clips; i++)
        (void)fprintf(out,
                      "%s{\"OTIO_SCHEMA\": \"Clip.1\", \"name\": \"shot %zu\", \"source_range\": {"
                      "\"start_time\": {\"rate\": 24, \"value\": 8},"
                      "\"duration\": {\"rate\": 24, \"value\": 24}}}",
                      i ? "," : "", i);
    (void)fputs("]}]}}", out);
    BENCH_CHECK(fclose(out) == 0, "no memory for a file");
}

static void check_edit(void *context)
{
    file *from = context;
    reel_sequence_desc film = reel_sequence_defaults();
    BENCH_OK(reel_sequence_get(from->document, reel_sequence_at(from->document, 0), &film));
    BENCH_CHECK(reel_sequence_count(from->document) == from->count + 1 &&
                    film.duration == (reel_ticks)from->count * REEL_TICKS_PER_SECOND,
                "the edit did not load whole");
    reel_document_destroy(from->document);
}

BENCH_ROWS(loading_otio)
{
    if (!bench_wanted("load-otio-10x"))
        return;
    file large, usual;
    make_edit(&large, 3000);
    make_edit(&usual, 3000 / SCALE);
    compare_sizes("load-otio-10x", &large, &usual, load, check_edit);
    free(large.bytes);
    free(usual.bytes);
}

/* As Blender exports a scene: each object has an action of its own. */
static void add_object_with_action(reel_document *document, size_t index)
{
    char name[32];
    (void)snprintf(name, sizeof name, "object %zu", index);
    reel_target_desc target_desc = reel_target_defaults();
    reel_sequence_desc sequence_desc = reel_sequence_defaults();
    const reel_section_desc section_desc = reel_section_defaults();
    target_desc.name = sequence_desc.name = name;
    sequence_desc.duration = 2 * REEL_TICKS_PER_SECOND;
    reel_target target;
    reel_sequence action;
    reel_section section;
    BENCH_OK(reel_target_add(document, &target_desc, &target));
    BENCH_OK(reel_sequence_add(document, &sequence_desc, &action));
    const reel_track track = bench_add_property_track(
        document, action, target, "translation", reel_value_floats((const float[]){0, 0, 0}, 3));
    BENCH_OK(reel_section_add(document, track, &section_desc, &section));
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = 2;
    keys.components = 3;
    keys.times = (const reel_ticks[]){0, sequence_desc.duration};
    keys.values = (const float[]){0, 0, 0, 1, 2, 3};
    BENCH_OK(reel_channel_append(document, reel_section_values(document, section), &keys));
}

static file make_actions(size_t count)
{
    file made = {.count = count};
    BENCH_OK(reel_document_create(NULL, &made.document, NULL));
    BENCH_OK(reel_document_begin(made.document, REEL_HISTORY_CLEAR));
    for (size_t i = 0; i < count; i++)
        add_object_with_action(made.document, i);
    BENCH_OK(reel_document_commit(made.document));
    return made;
}

static bool write_to_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static void bake(void *context)
{
    file *to = context;
    const reel_writer writer = {write_to_stream, open_memstream(&to->bytes, &to->size)};
    BENCH_CHECK(writer.context, "no memory for a file");
    BENCH_OK(reel_document_bake(to->document, NULL, writer, NULL));
    BENCH_CHECK(fclose(writer.context) == 0, "no memory for a file");
}

static void check_bake(void *context)
{
    file baked = *(const file *)context;
    load(&baked);
    BENCH_CHECK(reel_sequence_count(baked.document) == baked.count, "the bake lacks actions");
    reel_document_destroy(baked.document);
    free(baked.bytes);
}

BENCH_ROWS(baking)
{
    if (!bench_wanted("bake-10x"))
        return;
    file large = make_actions(1000);
    file usual = make_actions(1000 / SCALE);
    compare_sizes("bake-10x", &large, &usual, bake, check_bake);
    reel_document_destroy(large.document);
    reel_document_destroy(usual.document);
}
