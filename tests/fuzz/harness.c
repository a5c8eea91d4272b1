/* Takes any bytes as a file, in any format. What loads is played, saved, baked and exported. */
#include "tests/fuzz/harness.h"

#include <reel/formats.h>
#include <reel/player.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SEQUENCES_PLAYED = 3,
    BAKED_SECONDS = 16
};

#define REQUIRE(condition, message) require(condition, #condition, message)

static void require(bool holds, const char *condition, const char *message)
{
    if (holds)
        return;
    (void)fprintf(stderr, "broken: %s: %s\n", condition, message);
    abort();
}

typedef struct text {
    char *data;
    size_t size;
} text;

static bool write_to_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

/* `bake` is NULL to save. */
static reel_status write_out(reel_document *document, const reel_bake_desc *bake, text *out,
                             reel_error *error)
{
    const reel_writer writer = {write_to_stream, open_memstream(&out->data, &out->size)};
    const reel_status status = bake ? reel_document_bake(document, bake, writer, error)
                                    : reel_document_write(document, writer, error);
    REQUIRE(fclose(writer.context) == 0, "");
    return status;
}

static void require_saving_changes_nothing(reel_document *document)
{
    reel_error error = {0};
    text first;
    text second;
    reel_document *again;
    REQUIRE(write_out(document, NULL, &first, &error) == REEL_OK, error.message);
    REQUIRE(reel_document_load_memory(first.data, first.size, NULL, NULL, &again, &error) ==
                REEL_OK,
            error.message);
    REQUIRE(write_out(again, NULL, &second, &error) == REEL_OK, error.message);
    REQUIRE(strcmp(first.data, second.data) == 0, first.data);
    reel_document_destroy(again);
    free(first.data);
    free(second.data);
}

static reel_ticks duration_of(const reel_document *document, size_t index)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    REQUIRE(reel_sequence_get(document, reel_sequence_at(document, index), &desc) == REEL_OK, "");
    return desc.duration;
}

static void require_a_bake_loads(reel_document *document, reel_bake_format format,
                                 const reel_load_desc *load)
{
    reel_ticks total = 0;
    for (size_t i = 0; i < reel_sequence_count(document); i++)
        if ((total += duration_of(document, i)) > BAKED_SECONDS * REEL_TICKS_PER_SECOND)
            return;
    reel_bake_desc desc = reel_bake_defaults();
    desc.rate.numerator = 1;
    desc.format = format;
    desc.load = load;
    reel_error error = {0};
    text glb;
    reel_document *baked = NULL;
    const reel_status status = write_out(document, &desc, &glb, &error);
    REQUIRE(status == REEL_OK || status == REEL_ERROR_LIMIT ||
                (format == REEL_BAKE_BVH && status == REEL_ERROR_NOT_FOUND),
            error.message);
    if (status == REEL_OK)
        REQUIRE(reel_document_load_memory(glb.data, glb.size, NULL, NULL, &baked, &error) ==
                    REEL_OK,
                error.message);
    reel_document_destroy(baked);
    free(glb.data);
}

/* A sequence file can hold anything under "otio", which writing may then refuse. */
static void require_an_edit_loads(reel_document *document, bool came_from_one)
{
    reel_error error = {0};
    text edit;
    reel_document *again = NULL;
    const reel_writer writer = {write_to_stream, open_memstream(&edit.data, &edit.size)};
    const reel_status status = reel_document_write_otio(document, reel_sequence_at(document, 0),
                                                        (reel_log){0}, writer, &error);
    REQUIRE(fclose(writer.context) == 0, "");
    if (came_from_one && reel_sequence_count(document) > 0)
        REQUIRE(status == REEL_OK && reel_document_load_memory(edit.data, edit.size, NULL, NULL,
                                                               &again, &error) == REEL_OK,
                error.message);
    reel_document_destroy(again);
    free(edit.data);
}

/* Touches the strings, so that a sanitizer sees one that is stale. */
static void hear(void *characters, const reel_notice *notice)
{
    *(size_t *)characters += strlen(notice->name) + strlen(notice->data);
}

#define PLAY(call) REQUIRE((call) == REEL_OK, reel_animator_message(animator))

static void require_seek_equals_play(reel_animator *animator, reel_document *document, size_t index)
{
    const reel_sequence sequence = reel_sequence_at(document, index);
    const reel_ticks duration = duration_of(document, index);
    reel_player_desc desc = reel_player_defaults();
    desc.loop = index == 1 ? REEL_LOOP_PING_PONG : REEL_LOOP_REPEAT;
    reel_rig played;
    reel_rig sought;
    reel_player player;
    PLAY(reel_rig_create(animator, document, &played));
    PLAY(reel_player_create(animator, played, sequence, &desc, &player));
    const reel_ticks steps[] = {
        0, duration / 7, duration / 3, duration / 3, REEL_TICKS_MAX, duration / 2};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        PLAY(reel_animator_advance(animator, steps[i]));
        PLAY(reel_animator_flush(animator, REEL_NO_BUDGET));
    }

    desc = reel_player_defaults();
    desc.playback = REEL_PAUSED;
    reel_player_state state = reel_player_state_defaults();
    PLAY(reel_player_get(animator, player, &state));
    desc.time = state.time;
    PLAY(reel_rig_create(animator, document, &sought));
    PLAY(reel_player_create(animator, sought, sequence, &desc, &player));
    PLAY(reel_animator_flush(animator, REEL_NO_BUDGET));
    size_t count;
    const reel_matrix *matrices = reel_rig_matrices(animator, played, &count);
    REQUIRE(count == 0 || memcmp(matrices, reel_rig_matrices(animator, sought, NULL),
                                 count * sizeof *matrices) == 0,
            "seeking differs from playing");

    PLAY(reel_player_play_to(animator, player, duration));
    PLAY(reel_animator_flush(animator, REEL_NO_BUDGET));
    PLAY(reel_player_play_to(animator, player, 0));
    PLAY(reel_animator_flush(animator, REEL_NO_BUDGET));
    PLAY(reel_rig_destroy(animator, played));
    PLAY(reel_rig_destroy(animator, sought));
}

static void play(reel_document *document)
{
    size_t characters = 0;
    reel_animator_desc desc = reel_animator_defaults();
    desc.on_notice = hear;
    desc.context = &characters;
    desc.event_limit = 64;
    reel_animator *animator;
    REQUIRE(reel_animator_create(&desc, &animator, NULL) == REEL_OK, "");
    for (size_t i = 0; i < reel_sequence_count(document) && i < SEQUENCES_PLAYED; i++)
        require_seek_equals_play(animator, document, i);
    reel_animator_destroy(animator);
}

/* A bake reads its source again, so the bytes must be in a file. Yields its path. */
static const char *as_file(const uint8_t *data, size_t size)
{
    static FILE *file;
    static char path[32];
    if (!file)
        file = tmpfile();
    REQUIRE(file && ftruncate(fileno(file), 0) == 0 &&
                pwrite(fileno(file), data, size, 0) == (ssize_t)size,
            "");
    (void)snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Tight limits keep each run short. */
    reel_document_desc limits = reel_document_defaults();
    limits.max_expansion = 2000;
    reel_load_desc desc = reel_load_defaults();
    desc.document = &limits;
    desc.decoded_allowance = 0;
    desc.max_decoded_ratio = 32;
    desc.max_json_depth = 32;
    desc.access = REEL_FILE_ACCESS_NONE;
    reel_document *document;
    reel_error error = {0};
    const reel_status status = reel_document_load(as_file(data, size), &desc, &document, &error);
    if (status != REEL_OK) {
        REQUIRE(!document && error.status == status && error.message[0], error.message);
        REQUIRE(status != REEL_ERROR_MEMORY && status != REEL_ERROR_STALE, error.message);
        return 0;
    }
    play(document);
    require_saving_changes_nothing(document);
    require_a_bake_loads(document, REEL_BAKE_GLB, &desc);
    require_a_bake_loads(document, REEL_BAKE_BVH, &desc);
    reel_source_desc source = reel_source_defaults();
    REQUIRE(reel_source_get(document, 0, &source) == REEL_OK, "");
    require_an_edit_loads(document, strcmp(source.format, "OpenTimelineIO") == 0);
    reel_document_destroy(document);
    return 0;
}
