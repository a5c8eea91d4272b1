/* Moving one key, seeking and flushing, over loading the sequence file. Its 100,000 keys are 100
 * curves, one linear curve, one spline, 50,000 sections or 10,000 tracks. */
#include "tests/bench/bench.h"
#include "tests/bench/workloads.h"
#include "tests/support/random.h"

#include <math.h>
#include <reel/formats.h>
#include <reel/player.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    KEYS = 100000,
    EDITS_A_RUN = 20
};

#define KEY_TICKS (REEL_TICKS_PER_SECOND / 25)

/* How the keys are spread. */
typedef struct shape {
    const char *row;
    int tracks, sections; /* a track */
    reel_interp interp;
} shape;

typedef struct editor {
    shape shape;
    char *text;
    size_t size;
    reel_document *document, *loaded;
    reel_animator *animator;
    reel_rig rig;
    reel_player player;
    test_random random;

    /* The last edit. */
    int track;
    reel_key key;
} editor;

typedef struct name {
    char text[16];
} name;

static name name_of(int track)
{
    name made;
    (void)snprintf(made.text, sizeof made.text, "p%d", track);
    return made;
}

static void add_track(reel_document *document, editor *editor, int index)
{
    const name name = name_of(index);
    const reel_track track =
        bench_add_property_track(document, reel_sequence_at(document, 0),
                                 reel_target_at(document, 0), name.text, reel_value_float(0));

    const int keys = KEYS / editor->shape.tracks / editor->shape.sections;
    for (int s = 0; s < editor->shape.sections; s++) {
        reel_section_desc span = reel_section_defaults();
        span.start = KEY_TICKS * keys * s;
        span.end = span.start + KEY_TICKS * keys;
        reel_section section;
        BENCH_OK(reel_section_add(document, track, &span, &section));
        reel_key_desc key = reel_key_defaults();
        key.interp = editor->shape.interp;
        for (int k = 0; k < keys; k++, key.time += KEY_TICKS) {
            key.value = reel_value_float((float)test_random_below(&editor->random, 10000) / 100);
            BENCH_OK(reel_key_add(document, reel_section_values(document, section), &key, NULL));
        }
    }
}

static bool write_to_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static void write_the_file(editor *editor)
{
    reel_document *document;
    BENCH_OK(reel_document_create(NULL, &document, NULL));
    BENCH_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    reel_target_desc target = reel_target_defaults();
    target.name = "set";
    BENCH_OK(reel_target_add(document, &target, NULL));
    reel_sequence_desc sequence = reel_sequence_defaults();
    sequence.name = "film";
    sequence.duration = KEY_TICKS * (KEYS / editor->shape.tracks);
    BENCH_OK(reel_sequence_add(document, &sequence, NULL));
    for (int track = 0; track < editor->shape.tracks; track++)
        add_track(document, editor, track);
    BENCH_OK(reel_document_commit(document));

    FILE *stream = open_memstream(&editor->text, &editor->size);
    BENCH_CHECK(stream, "no memory for the file");
    BENCH_OK(reel_document_write(document, (reel_writer){write_to_stream, stream}, NULL));
    BENCH_CHECK(fclose(stream) == 0, "no memory for the file");
    reel_document_destroy(document);
}

static void load(void *context)
{
    editor *editor = context;
    BENCH_OK(
        reel_document_load_memory(editor->text, editor->size, NULL, NULL, &editor->loaded, NULL));
}

static void unload(void *context)
{
    reel_document_destroy(((editor *)context)->loaded);
}

/* Picks a key, and puts the playhead where it will be moved to. */
static void edit(void *context)
{
    editor *editor = context;
    reel_document *document = editor->document;
    test_random *random = &editor->random;
    for (int i = 0; i < EDITS_A_RUN; i++) {
        editor->track = (int)test_random_below(random, (uint32_t)editor->shape.tracks);
        const reel_track track =
            reel_track_at(document, reel_sequence_at(document, 0), (size_t)editor->track);
        const reel_section section = reel_section_at(
            document, track, test_random_below(random, (uint32_t)editor->shape.sections));
        const reel_channel channel = reel_section_values(document, section);
        const uint32_t keys = (uint32_t)reel_key_count(document, channel);
        const uint32_t index = test_random_below(random, keys);
        const reel_ticks time = index * KEY_TICKS + test_random_below(random, KEY_TICKS / 2);
        editor->key = reel_key_at(document, channel, index);

        reel_section_desc span = reel_section_defaults();
        BENCH_OK(reel_section_get(document, section, &span));
        BENCH_OK(reel_key_move(document, editor->key, time));
        BENCH_OK(reel_player_seek(editor->animator, editor->player, span.start + time));
        BENCH_OK(reel_animator_flush(editor->animator, REEL_NO_BUDGET));
    }
}

static void check(void *context)
{
    editor *editor = context;
    reel_key_desc key = reel_key_defaults();
    BENCH_OK(reel_key_get(editor->document, editor->key, &key));
    float shown;
    BENCH_OK(reel_rig_get(editor->animator, editor->rig, "set", name_of(editor->track).text, &shown,
                          sizeof shown));
    BENCH_CHECK(fabsf(shown - key.value.as.floats[0]) < 1e-4F, "the moved key is %g, but %g shows",
                (double)key.value.as.floats[0], (double)shown);
}

static void measure(shape shape)
{
    editor editor = {.shape = shape};
    write_the_file(&editor);
    load(&editor);
    editor.document = editor.loaded;
    reel_player_desc paused = reel_player_defaults();
    paused.playback = REEL_PAUSED;
    BENCH_OK(reel_animator_create(NULL, &editor.animator, NULL));
    BENCH_OK(reel_rig_create(editor.animator, editor.document, &editor.rig));
    BENCH_OK(reel_player_create(editor.animator, editor.rig, reel_sequence_at(editor.document, 0),
                                &paused, &editor.player));

    const bench_system pair[] = {{"edit", &editor, edit, NULL, check},
                                 {"load", &editor, load, NULL, unload}};
    double medians[2];
    bench_measure(pair, 2, medians);
    bench_record(shape.row, "reel", "ratio", medians[0] / EDITS_A_RUN / medians[1]);
    bench_goal_at_most(shape.row, 0.01);
    reel_animator_destroy(editor.animator);
    reel_document_destroy(editor.document);
    free(editor.text);
}

BENCH_ROWS(edits)
{
    static const shape shapes[] = {
        {"edit", 100, 1, REEL_INTERP_LINEAR},
        {"edit-one-curve", 1, 1, REEL_INTERP_LINEAR},
        {"edit-one-spline", 1, 1, REEL_INTERP_CUBIC},
        {"edit-many-sections", 1, KEYS / 2, REEL_INTERP_LINEAR},
        {"edit-many-tracks", KEYS / 10, 1, REEL_INTERP_LINEAR},
    };
    for (size_t i = 0; i < BENCH_COUNT_OF(shapes); i++)
        if (bench_wanted(shapes[i].row))
            measure(shapes[i]);
}
