/* A crowd that plays, starts or stops, and cinematics of 100,000 channels. */
#include "tests/bench/bench.h"
#include "tests/bench/loads.h"
#include "tests/bench/show.h"
#include "tests/bench/workloads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CINEMATIC_DURATION (6 * REEL_TICKS_PER_SECOND)

enum {
    CINEMATIC_TARGETS = 12500,
    CINEMATIC_PROPERTIES = 8,
    CINEMATIC_KEYS = 4
};

static bench_cast *cast_of(bench_show show, uint32_t threads, reel_runner **runner)
{
    show.threads = threads;
    bench_cast *cast = bench_cast_create(&show);
    *runner = reel_animator_runner(cast->animator);
    return cast;
}

static void *create_empty_crowd(size_t count, uint32_t threads, reel_runner **runner)
{
    reel_document *document = bench_crowd_document((bench_crowd){.seed = 1, .joints = 64});
    return cast_of(bench_crowd_show(document, count), threads, runner);
}

static void *create_crowd(size_t count, uint32_t threads, reel_runner **runner)
{
    bench_cast *cast = create_empty_crowd(count, threads, runner);
    bench_cast_start(cast);
    return cast;
}

static void destroy_cast(void *load)
{
    bench_cast *cast = load;
    reel_document *document = cast->show.document;
    bench_cast_destroy(cast);
    reel_document_destroy(document);
}

static void advance(void *load)
{
    bench_cast *cast = load;
    BENCH_OK(reel_animator_advance(cast->animator, bench_frame_step(&cast->show)));
}

static const reel_matrix *last_matrix(const bench_cast *cast, size_t instance)
{
    size_t count = 0;
    const reel_matrix *matrices = reel_rig_matrices(cast->animator, cast->rigs[instance], &count);
    return &matrices[count - 1];
}

/* Instances start 13 ms apart in clips of two seconds, so every 2,000th shows the same. */
static void check_crowd(void *load)
{
    const bench_cast *cast = load;
    const size_t last = cast->show.instances - 1;
    BENCH_CHECK(last_matrix(cast, last)->m[12] != 0, "the last instance was not evaluated");
    BENCH_CHECK(
        memcmp(last_matrix(cast, last), last_matrix(cast, last % 2000), sizeof(reel_matrix)) == 0,
        "two instances at one time differ");
}

const bench_load bench_crowd_load = {"crowd",     1000,         create_crowd, advance,
                                     check_crowd, destroy_cast, true};

static void add_players(bench_cast *cast, size_t instance)
{
    const bench_show *show = &cast->show;
    for (size_t layer = 0; layer < show->layers; layer++) {
        const size_t at = instance * show->layers + layer;
        reel_player_desc desc = reel_player_defaults();
        desc.loop = REEL_LOOP_REPEAT;
        desc.time = cast->clocks[at].time;
        desc.weight = show->weights[layer];
        BENCH_OK(reel_player_create(cast->animator, cast->rigs[instance],
                                    reel_sequence_at(show->document, layer), &desc,
                                    &cast->players[at]));
    }
}

static void start_all(void *load)
{
    bench_cast *cast = load;
    for (size_t instance = 0; instance < cast->show.instances; instance++) {
        BENCH_OK(reel_rig_create(cast->animator, cast->show.document, &cast->rigs[instance]));
        add_players(cast, instance);
    }
}

static void check_and_clear(void *load)
{
    check_crowd(load);
    bench_cast_stop(load);
}

const bench_load bench_start_load = {
    "start", 10000, create_empty_crowd, start_all, check_and_clear, destroy_cast, false};

static void stop_all(void *load)
{
    bench_cast *cast = load;
    for (size_t at = 0; at < cast->show.instances * cast->show.layers; at++)
        BENCH_OK(reel_player_destroy(cast->animator, cast->players[at]));
}

static void check_and_restart(void *load)
{
    bench_cast *cast = load;
    BENCH_CHECK(last_matrix(cast, cast->show.instances - 1)->m[12] == 0,
                "the last instance did not return to its base");
    for (size_t instance = 0; instance < cast->show.instances; instance++)
        add_players(cast, instance);
    BENCH_OK(reel_animator_flush(cast->animator, REEL_NO_BUDGET));
}

const bench_load bench_stop_load = {"stop",       10000, create_crowd, stop_all, check_and_restart,
                                    destroy_cast, false};

/* Its keys lie on the line `number + seconds`, at times of its own. */
static void add_cinematic_channel(reel_document *document, reel_sequence sequence,
                                  reel_target target, const char *name, uint32_t number)
{
    const reel_track track =
        bench_add_property_track(document, sequence, target, name, reel_value_float(0));
    const reel_section_desc section_desc = reel_section_defaults();
    reel_section section;
    BENCH_OK(reel_section_add(document, track, &section_desc, &section));

    const reel_ticks shift = number % 23 * (REEL_TICKS_PER_SECOND / 24);
    const reel_ticks times[CINEMATIC_KEYS] = {
        0, CINEMATIC_DURATION / 3 + shift, 2 * CINEMATIC_DURATION / 3 - shift, CINEMATIC_DURATION};
    float values[CINEMATIC_KEYS];
    for (size_t key = 0; key < CINEMATIC_KEYS; key++)
        values[key] = (float)(number % 100 + reel_ticks_to_seconds(times[key]));
    reel_keys_desc keys = reel_keys_defaults();
    keys.count = CINEMATIC_KEYS;
    keys.times = times;
    keys.components = 1;
    keys.values = values;
    BENCH_OK(reel_channel_append(document, reel_section_values(document, section), &keys));
}

static reel_document *cinematic_document(void)
{
    reel_document *document = NULL;
    BENCH_OK(reel_document_create(NULL, &document, NULL));
    BENCH_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    reel_sequence_desc sequence_desc = reel_sequence_defaults();
    sequence_desc.name = "cinematic";
    sequence_desc.duration = CINEMATIC_DURATION;
    reel_sequence sequence;
    BENCH_OK(reel_sequence_add(document, &sequence_desc, &sequence));
    for (uint32_t number = 0; number < CINEMATIC_TARGETS; number++) {
        char name[32];
        snprintf(name, sizeof name, "prop%u", number);
        reel_target_desc desc = reel_target_defaults();
        desc.name = name;
        reel_target target;
        BENCH_OK(reel_target_add(document, &desc, &target));
        for (uint32_t property = 0; property < CINEMATIC_PROPERTIES; property++)
            add_cinematic_channel(document, sequence, target, (char[]){(char)('a' + property), 0},
                                  number * CINEMATIC_PROPERTIES + property);
    }
    BENCH_OK(reel_document_commit(document));
    return document;
}

/* They are left queued, so that the first flushes also instantiate them. */
static void *create_cinematics(size_t count, uint32_t threads, reel_runner **runner)
{
    bench_cast *cast = cast_of(bench_widget_show(cinematic_document(), count), threads, runner);
    start_all(cast);
    return cast;
}

static void check_cinematics(void *load)
{
    const bench_cast *cast = load;
    for (size_t instance = 0; instance < cast->show.instances; instance++) {
        float value = 0;
        BENCH_OK(reel_rig_get(cast->animator, cast->rigs[instance], "prop12499", "h", &value,
                              sizeof value));
        reel_player_state state = reel_player_state_defaults();
        BENCH_OK(reel_player_get(cast->animator, cast->players[instance], &state));
        BENCH_CHECK(fabs(value - (99 + reel_ticks_to_seconds(state.time))) < 1e-3,
                    "cinematic %zu shows %g", instance, (double)value);
    }
}

const bench_load bench_island_load = {
    "island", 2, create_cinematics, advance, check_cinematics, destroy_cast, true};
