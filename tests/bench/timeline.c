/* A frame or a seek in 100,000 sections, over the same in 100. In the rows that end in -kept, every
 * section keeps its value. */
#include "tests/bench/bench.h"
#include "tests/bench/workloads.h"
#include "tests/support/random.h"

#include <math.h>
#include <reel/player.h>

enum {
    TRACKS = 10,
    FRAMES_A_RUN = 3000
};

#define SECTION_TICKS (REEL_TICKS_PER_SECOND / 2)
#define FRAME_TICKS (REEL_TICKS_PER_SECOND / 60)

static const char *const names[TRACKS] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};

typedef struct playing {
    reel_animator *animator;
    reel_rig rig;
    reel_player player;
    reel_ticks duration;
    test_random random;
} playing;

/* Each track cuts at its own times, so no two sections share an entry. */
static reel_ticks first_start(int track)
{
    return -track * (SECTION_TICKS / TRACKS);
}

/* Section n rises from n to n + 1, so a track's value tells the time. */
static void add_track(reel_document *document, reel_sequence sequence, int index, int sections,
                      bool keep)
{
    const reel_track track = bench_add_property_track(
        document, sequence, reel_target_at(document, 0), names[index], reel_value_float(-1));

    for (int n = 0; n < sections; n++) {
        reel_section_desc span = reel_section_defaults();
        span.start = first_start(index) + n * SECTION_TICKS;
        span.end = span.start + SECTION_TICKS;
        span.keep = keep;
        reel_section section;
        BENCH_OK(reel_section_add(document, track, &span, &section));
        reel_keys_desc keys = reel_keys_defaults();
        keys.count = 2;
        keys.components = 1;
        keys.times = (const reel_ticks[]){0, SECTION_TICKS};
        keys.values = (const float[]){(float)n, (float)n + 1};
        BENCH_OK(reel_channel_append(document, reel_section_values(document, section), &keys));
    }
}

static playing start_playing(int sections, bool keep)
{
    playing made = {.duration = (sections / TRACKS - 1) * SECTION_TICKS};
    reel_document *document;
    BENCH_OK(reel_document_create(NULL, &document, NULL));
    BENCH_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    reel_target_desc target = reel_target_defaults();
    target.name = "set";
    BENCH_OK(reel_target_add(document, &target, NULL));
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = "film";
    desc.duration = made.duration;
    reel_sequence sequence;
    BENCH_OK(reel_sequence_add(document, &desc, &sequence));
    for (int track = 0; track < TRACKS; track++)
        add_track(document, sequence, track, sections / TRACKS, keep);
    BENCH_OK(reel_document_commit(document));

    reel_player_desc looping = reel_player_defaults();
    looping.loop = REEL_LOOP_REPEAT;
    BENCH_OK(reel_animator_create(NULL, &made.animator, NULL));
    BENCH_OK(reel_rig_create(made.animator, document, &made.rig));
    BENCH_OK(reel_player_create(made.animator, made.rig, sequence, &looping, &made.player));
    reel_document_destroy(document);
    return made;
}

static void play(void *context)
{
    playing *film = context;
    for (int frame = 0; frame < FRAMES_A_RUN; frame++) {
        BENCH_OK(reel_animator_advance(film->animator, FRAME_TICKS));
        BENCH_OK(reel_animator_flush(film->animator, REEL_NO_BUDGET));
    }
}

static void seek(void *context)
{
    playing *film = context;
    for (int frame = 0; frame < FRAMES_A_RUN; frame++) {
        const reel_ticks time =
            (reel_ticks)(test_random_next(&film->random) % (uint64_t)film->duration);
        BENCH_OK(reel_player_seek(film->animator, film->player, time));
        BENCH_OK(reel_animator_flush(film->animator, REEL_NO_BUDGET));
    }
}

static void check(void *context)
{
    playing *film = context;
    reel_player_state state = reel_player_state_defaults();
    BENCH_OK(reel_player_get(film->animator, film->player, &state));
    const reel_ticks time = state.time;
    for (int track = 0; track < TRACKS; track++) {
        float value;
        BENCH_OK(
            reel_rig_get(film->animator, film->rig, "set", names[track], &value, sizeof value));
        const double expected =
            (double)(time - first_start(track)) / (double)(reel_ticks)SECTION_TICKS;
        BENCH_CHECK(fabs(value - expected) < 0.005, "track %d shows %g, not %g", track,
                    (double)value, expected);
    }
}

static void measure(const char *play_row, const char *seek_row, bool keep)
{
    if (!bench_wanted(play_row) && !bench_wanted(seek_row))
        return;
    playing films[] = {start_playing(100000, keep), start_playing(100, keep)};
    const struct {
        const char *row;
        void (*run)(void *context);
        double bound;
    } rows[] = {{play_row, play, 2}, {seek_row, seek, 10}};
    for (size_t i = 0; i < BENCH_COUNT_OF(rows); i++) {
        if (!bench_wanted(rows[i].row))
            continue;
        const bench_system pair[] = {{"long", &films[0], rows[i].run, NULL, check},
                                     {"short", &films[1], rows[i].run, NULL, check}};
        bench_compare_ratio(rows[i].row, pair);
        bench_goal_at_most(rows[i].row, rows[i].bound);
    }
    reel_animator_destroy(films[0].animator);
    reel_animator_destroy(films[1].animator);
}

BENCH_ROWS(timelines)
{
    measure("timeline-play", "timeline-seek", false);
    measure("timeline-play-kept", "timeline-seek-kept", true);
}
