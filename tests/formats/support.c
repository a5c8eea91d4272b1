#include "tests/formats/support.h"

#include <reel/player.h>

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct keepsake {
    struct keepsake *next;
    reel_document *document;
    char bytes[];
} keepsake;

static keepsake *keepsakes;
static char scratch_folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

/* Each test is a process of its own. */
static void tidy_up(void)
{
    while (keepsakes) {
        keepsake *kept = keepsakes;
        keepsakes = kept->next;
        reel_document_destroy(kept->document);
        free(kept);
    }
    if (scratch_folder[0])
        (void)nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static keepsake *keep(size_t size)
{
    keepsake *kept = calloc(1, sizeof *kept + size);
    if (!kept || (!keepsakes && atexit(tidy_up) != 0))
        abort();
    kept->next = keepsakes;
    keepsakes = kept;
    return kept;
}

void destroy_at_exit(reel_document *document)
{
    keep(0)->document = document;
}

static size_t room_for(size_t size)
{
    size_t room = 64;
    while (room <= size)
        room *= 2;
    return room;
}

void blob_add(blob *to, const void *bytes, size_t size)
{
    if (!to->data || room_for(to->size + size) > room_for(to->size)) {
        char *larger = keep(room_for(to->size + size))->bytes;
        if (to->data)
            memcpy(larger, to->data, to->size);
        to->data = larger;
    }
    if (size > 0)
        memcpy(to->data + to->size, bytes, size);
    to->size += size;
    to->data[to->size] = '\0';
}

__attribute__((format(printf, 2, 0))) static void add_formatted(blob *to, const char *format,
                                                                va_list arguments)
{
    char *text;
    const int length = vasprintf(&text, format, arguments);
    if (length < 0)
        abort();
    blob_add(to, text, (size_t)length);
    free(text);
}

void blob_print(blob *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(to, format, arguments);
    va_end(arguments);
}

static bool write_to_blob(void *to, const char *bytes, size_t size)
{
    blob_add(to, bytes, size);
    return true;
}

reel_writer blob_writer(blob *to)
{
    return (reel_writer){write_to_blob, to};
}

static void add_line(void *to, const char *message)
{
    blob_print(to, "%s\n", message);
}

reel_log blob_log(blob *to)
{
    blob_add(to, "", 0);
    return (reel_log){add_line, to};
}

blob json(const char *format, ...)
{
    blob text = {0};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '\'')
            text.data[i] = '"';
    return text;
}

static void add_word(blob *to, size_t word)
{
    blob_add(to, &(uint32_t){(uint32_t)word}, sizeof(uint32_t));
}

blob glb(const char *members, const void *binary, size_t size)
{
    const blob view = json("'bufferViews': [{'buffer': 0, 'byteLength': %zu}],", size);
    blob text = json("{'asset': {'version': '2.0'}, 'buffers': [{'byteLength': %zu}], %s %s}", size,
                     strstr(members, "bufferViews") ? "" : view.data, members);
    blob_add(&text, "   ", -text.size % 4);
    const size_t padding = -size % 4;
    blob file = json("glTF");
    add_word(&file, 2);
    add_word(&file, 12 + 8 + text.size + 8 + size + padding);
    add_word(&file, text.size);
    blob_print(&file, "JSON%s", text.data);
    add_word(&file, size + padding);
    blob_add(&file, "BIN", 4);
    blob_add(&file, binary, size);
    blob_add(&file, "\0\0", padding);
    return file;
}

blob with_tracks(const char *tracks)
{
    return json("{'reel': 1, 'targets': [{'name': 'lamp', 'properties': {'level': 10, 'on': true,"
                "'color': [1, 1, 1], 'mode': {'type': 'int', 'value': 1}}},"
                "{'name': 'box', 'properties': {'level': [0, 0]}}],"
                "'sequences': [{'name': 'main', 'duration': 4, 'tracks': [%s]},"
                "{'name': 'inner', 'duration': 1}]}",
                tracks);
}

static loaded try_either(const blob *file, const char *path, const reel_load_desc *given)
{
    loaded result = {0};
    reel_load_desc desc = given ? *given : reel_load_defaults();
    desc.warnings = blob_log(&result.warnings);
    result.status = file ? reel_document_load_memory(file->data, file->size, NULL, &desc,
                                                     &result.document, &result.error)
                         : reel_document_load(path, &desc, &result.document, &result.error);
    destroy_at_exit(result.document);
    return result;
}

loaded try_load(blob file, const reel_load_desc *desc)
{
    return try_either(&file, NULL, desc);
}

loaded try_load_path(const char *path, const reel_load_desc *desc)
{
    return try_either(NULL, path, desc);
}

static reel_document *expect_clean(loaded result)
{
    ck_assert_msg(result.status == REEL_OK, "%s", result.error.message);
    ck_assert_msg(result.warnings.size == 0, "%.500s", result.warnings.data);
    return result.document;
}

reel_document *load(blob file)
{
    return expect_clean(try_load(file, NULL));
}

reel_document *load_path(const char *path)
{
    return expect_clean(try_load_path(path, NULL));
}

reel_document *load_with_warning(blob file, const char *part)
{
    const loaded result = try_load(file, NULL);
    ck_assert_msg(result.status == REEL_OK, "%s", result.error.message);
    ASSERT_CONTAINS(result.warnings.data, part);
    return result.document;
}

void assert_refused(loaded result, reel_status status, const char *part)
{
    ck_assert_msg(result.status == status && strstr(result.error.message, part),
                  "expected %s with \"%s\", and got %s with \"%s\"", reel_status_name(status), part,
                  reel_status_name(result.status), result.error.message);
    ck_assert_int_eq(result.error.status, status);
    ck_assert_ptr_null(result.document);
}

blob baked_with(reel_document *document, const reel_bake_desc *given, blob *warnings)
{
    reel_bake_desc desc = given ? *given : reel_bake_defaults();
    if (warnings)
        desc.warnings = blob_log(warnings);
    blob file = {0};
    reel_error error = {0};
    const reel_status status = reel_document_bake(document, &desc, blob_writer(&file), &error);
    ck_assert_msg(status == REEL_OK, "%s", error.message);
    return file;
}

reel_sequence_desc sequence_desc(const reel_document *document, size_t index)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    ASSERT_OK(reel_sequence_get(document, reel_sequence_at(document, index), &desc));
    return desc;
}

void assert_position(reel_document *document, size_t sequence, double seconds, const char *node,
                     const float *expected, size_t count)
{
    reel_rig rig;
    reel_animator *animator = play_to(document, sequence, seconds, &rig);
    const reel_matrix *world = reel_rig_matrix(animator, rig, node);
    ck_assert_msg(world != NULL, "there is no node %s", node);
    assert_near(world->m + 12, expected, count);
    reel_animator_destroy(animator);
}

blob saved(const reel_document *document)
{
    blob text = {0};
    reel_error error = {0};
    const reel_status status = reel_document_write(document, blob_writer(&text), &error);
    ck_assert_msg(status == REEL_OK, "%s", error.message);
    return text;
}

reel_animator *play_to(reel_document *document, size_t sequence, double seconds, reel_rig *rig)
{
    reel_animator *animator;
    reel_player_desc desc = reel_player_defaults();
    desc.playback = REEL_PAUSED;
    desc.time = reel_ticks_from_seconds(seconds);
    ASSERT_OK(reel_animator_create(NULL, &animator, NULL));
    ASSERT_OK(reel_rig_create(animator, document, rig));
    ASSERT_OK(
        reel_player_create(animator, *rig, reel_sequence_at(document, sequence), &desc, NULL));
    ASSERT_OK(reel_animator_flush(animator, REEL_NO_BUDGET));
    return animator;
}

void assert_near(const float *got, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(fabsf(got[i] - expected[i]) <= 1e-5F * fmaxf(1, fabsf(expected[i])),
                      "component %zu is %.9g, and not %.9g", i, got[i], expected[i]);
}

void assert_plays(reel_document *document, size_t sequence, double seconds, const char *target,
                  const char *property, const float *expected, size_t count)
{
    reel_rig rig;
    reel_animator *animator = play_to(document, sequence, seconds, &rig);
    float got[16];
    ASSERT_OK(reel_rig_get(animator, rig, target, property, got, count * sizeof *got));
    reel_animator_destroy(animator);
    assert_near(got, expected, count);
}

void assert_world(reel_document *document, double seconds, size_t node, const float expected[16])
{
    reel_rig rig;
    reel_animator *animator = play_to(document, 0, seconds, &rig);
    assert_near(reel_rig_matrices(animator, rig, NULL)[node].m, expected, 16);
    reel_animator_destroy(animator);
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder[0]) {
        const char *temporary = getenv("TMPDIR");
        (void)snprintf(scratch_folder, sizeof scratch_folder, "%s/reel-test-XXXXXX",
                       temporary ? temporary : "/tmp");
        ck_assert_ptr_nonnull(mkdtemp(scratch_folder));
    }
    blob path = {0};
    blob_print(&path, "%s/%s", scratch_folder, name);
    return path.data;
}

const char *write_scratch(const char *name, blob content)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(content.data, 1, content.size, file), content.size);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

blob read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file != NULL, "cannot open %s", path);
    blob content = {0};
    char piece[4096];
    for (size_t size = 1; size > 0; blob_add(&content, piece, size))
        size = fread(piece, 1, sizeof piece, file);
    ck_assert_int_eq(fclose(file), 0);
    return content;
}

blob replaced(blob text, const char *from, const char *to)
{
    const blob old = json("%s", from);
    const char *at = memmem(text.data, text.size, old.data, old.size);
    ck_assert_msg(at != NULL, "the text has no %s", from);
    blob changed = {0};
    blob_add(&changed, text.data, (size_t)(at - text.data));
    blob_print(&changed, "%s", json("%s", to).data);
    blob_add(&changed, at + old.size, text.size - (size_t)(at - text.data) - old.size);
    return changed;
}
