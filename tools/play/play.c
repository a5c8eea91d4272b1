/* reel play: a crowd of looping instances, played as fast as it will go. */
#include "tools/play/play.h"
#include "tools/scene/pose.h"
#include "tools/support/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#define MILLISECOND (REEL_TICKS_PER_SECOND / 1000)
#define INSTANCE_OFFSET (13 * MILLISECOND)
#define LAYER_OFFSET (700 * MILLISECOND)
#define SCRUB_STEP (737 * MILLISECOND)
#define TRACE_CAPACITY (1 << 20)

typedef struct crowd_player {
    reel_player handle;
    reel_ticks start, duration;
} crowd_player;

typedef struct crowd {
    const scene *scene;
    play_options options;
    play_summary summary;
    reel_linker *linker;
    reel_runner *runner;
    reel_animator *animator;
    reel_rig *rigs; /* One for each instance. Its players' user data points to it. */
    crowd_player *players;
    size_t player_count;
    int64_t frame;
    text *events; /* NULL unless they are being written. */
} crowd;

static reel_nanoseconds now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (reel_nanoseconds)time.tv_sec * 1000000000 + time.tv_nsec;
}

static reel_ticks wrapped(reel_ticks time, reel_ticks duration)
{
    return duration > 0 ? time % duration : 0;
}

static outcome checked(const crowd *crowd, reel_status status)
{
    return animator_outcome(crowd->animator, status);
}

static void on_notice(void *context, const reel_notice *notice)
{
    const crowd *crowd = context;
    if (!crowd->events)
        return;
    const ptrdiff_t instance = (const reel_rig *)notice->user - crowd->rigs;
    if (notice->kind == REEL_NOTICE_OVERFLOW)
        complain("warning: frame %" PRId64 ": %" PRIu64 " events of instance %td were dropped",
                 crowd->frame, notice->count, instance);
    if (notice->kind != REEL_NOTICE_EVENT)
        return;
    text_format(crowd->events, "%" PRId64 ",%td,", crowd->frame, instance);
    text_csv(crowd->events, notice->name);
    text_put(crowd->events, "\n");
}

static outcome create_animator(crowd *crowd)
{
    reel_error error;
    reel_runner_desc runner = reel_runner_defaults();
    runner.threads = (uint32_t)crowd->options.threads;
    if (reel_linker_create(NULL, &crowd->linker, &error) != REEL_OK ||
        reel_runner_create(crowd->linker, &runner, &crowd->runner, &error) != REEL_OK)
        return FAIL(BAD_FILE, "%s", error.message);

    reel_animator_desc desc = reel_animator_defaults();
    desc.runner = crowd->runner;
    desc.isa = crowd->options.isa;
    desc.on_notice = on_notice;
    desc.context = crowd;
    if (reel_animator_create(&desc, &crowd->animator, &error) != REEL_OK)
        return FAIL(BAD_FILE, "%s", error.message);
    crowd->summary.isa = reel_animator_isa(crowd->animator);
    return SUCCESS;
}

static outcome add_player(crowd *crowd, reel_rig *rig, const layer *layer, reel_ticks start)
{
    crowd_player *player = &crowd->players[crowd->player_count++];
    player->duration = layer->animation.duration;
    player->start = wrapped(start, player->duration);

    reel_player_desc desc = reel_player_defaults();
    desc.time = player->start;
    desc.weight = layer->weight;
    desc.loop = REEL_LOOP_REPEAT;
    desc.playback = crowd->options.scrub ? REEL_PAUSED : REEL_PLAYING;
    desc.user = rig;
    return checked(crowd, reel_player_create(crowd->animator, *rig, layer->animation.handle, &desc,
                                             &player->handle));
}

static outcome add_instances(crowd *crowd)
{
    const play_options *options = &crowd->options;
    const size_t count = (size_t)options->instances;
    const size_t layers = options->round_robin ? 1 : options->layer_count;
    crowd->rigs = allocate(count, sizeof *crowd->rigs);
    crowd->players = allocate(count * layers, sizeof *crowd->players);
    TRY(checked(crowd, reel_animator_reserve(crowd->animator, crowd->scene->document, count,
                                             count * layers)));
    for (size_t i = 0; i < count; i++) {
        reel_rig *rig = &crowd->rigs[i];
        TRY(checked(crowd, reel_rig_create(crowd->animator, crowd->scene->document, rig)));
        for (size_t l = 0; l < layers; l++) {
            const layer *layer =
                &options->layers[options->round_robin ? i % options->layer_count : l];
            const reel_ticks start = (int64_t)i * INSTANCE_OFFSET + (int64_t)l * LAYER_OFFSET;
            TRY(add_player(crowd, rig, layer, start));
        }
    }
    return checked(crowd, reel_animator_flush(crowd->animator, REEL_NO_BUDGET));
}

static outcome move_players(const crowd *crowd)
{
    const play_options *options = &crowd->options;
    if (!options->scrub) {
        /* A difference of totals, so that a rate that does not divide a second never drifts. */
        const reel_ticks step = reel_ticks_from_frames(crowd->frame, options->rate) -
                                reel_ticks_from_frames(crowd->frame - 1, options->rate);
        return checked(crowd, reel_animator_advance(crowd->animator, step));
    }
    for (size_t i = 0; i < crowd->player_count; i++) {
        const crowd_player *player = &crowd->players[i];
        const reel_ticks time =
            wrapped(player->start + crowd->frame * SCRUB_STEP, player->duration);
        TRY(checked(crowd, reel_player_seek(crowd->animator, player->handle, time)));
    }
    return SUCCESS;
}

static outcome flush(crowd *crowd, reel_nanoseconds budget)
{
    TRY(checked(crowd, reel_animator_flush(crowd->animator, budget)));
    const uint32_t wait = reel_runner_report(crowd->runner)->longest_wait;
    if (wait > crowd->summary.longest_wait)
        crowd->summary.longest_wait = wait;
    return SUCCESS;
}

static outcome play_frame(crowd *crowd)
{
    const int64_t index = crowd->frame++;
    const reel_nanoseconds started = now();
    TRY(move_players(crowd));
    const reel_nanoseconds moved = now();
    TRY(flush(crowd, crowd->options.budget));
    const reel_nanoseconds flushed = now();

    size_t updates = 0;
    reel_animator_changed(crowd->animator, &updates);
    crowd->summary.updates += updates;
    crowd->summary.frame_times[index] = flushed - started;
    crowd->summary.flush_times[index] = flushed - moved;
    return SUCCESS;
}

/* `events` may be NULL. */
static outcome play_frames(void *context, text *events)
{
    crowd *crowd = context;
    crowd->events = events;
    if (events)
        text_put(events, "frame,instance,name\n");

    outcome result = SUCCESS;
    progress bar = progress_begin("playing", events);
    while (result == SUCCESS && crowd->frame < crowd->options.frames &&
           !(events && events->error) && !is_interrupted()) {
        progress_report(&bar, (double)crowd->frame / (double)crowd->options.frames);
        result = play_frame(crowd);
    }
    progress_end(&bar);
    if (result == SUCCESS)
        result = flush(crowd, REEL_NO_BUDGET);
    crowd->events = NULL;
    return result;
}

static outcome write_dump(void *context, text *out)
{
    const crowd *crowd = context;
    size_t nodes = 0;
    reel_rig_matrices(crowd->animator, crowd->rigs[0], &nodes);
    text_put(out, nodes > 0 ? "instance," MATRIX_COLUMNS : "instance," PROPERTY_COLUMNS);

    outcome result = SUCCESS;
    progress bar = progress_begin("writing", out);
    for (int64_t i = 0; i < crowd->options.instances && result == SUCCESS && !out->error; i++) {
        progress_report(&bar, (double)i / (double)crowd->options.instances);
        char prefix[32];
        snprintf(prefix, sizeof prefix, "%" PRId64 ",", i);
        write_matrix_rows(out, prefix, crowd->animator, crowd->rigs[i], NULL);
        for (size_t p = 0; nodes == 0 && p < crowd->scene->property_count && result == SUCCESS; p++)
            result = write_property_rows(out, prefix, crowd->animator, crowd->rigs[i],
                                         &crowd->scene->properties[p]);
    }
    progress_end(&bar);
    return result;
}

static outcome write_trace(void *context, text *out)
{
    reel_runner *runner = context;
    if (reel_runner_trace_end(runner, text_writer(out)) != REEL_OK && !out->error)
        return FAIL(BAD_FILE, "%s", reel_runner_message(runner));
    return SUCCESS;
}

static outcome play(const arguments *given, crowd *crowd)
{
    const char *events = option_value(given, "events", NULL);
    const char *trace = option_value(given, "trace", NULL);
    const char *dump = option_value(given, "dump", NULL);

    TRY(require_no_source(crowd->scene, events));
    TRY(require_no_source(crowd->scene, trace));
    TRY(require_no_source(crowd->scene, dump));
    TRY(require_apart(trace, events, "the file of --events"));
    TRY(require_apart(dump, events, "the file of --events"));
    TRY(require_apart(dump, trace, "the file of --trace"));
    TRY(require_fitting_name(events, ".csv", "--events writes CSV"));
    TRY(require_fitting_name(trace, ".json", "--trace writes JSON"));
    TRY(require_fitting_name(dump, ".csv", "--dump writes CSV"));
    TRY(play_options_parse(given, crowd->scene, &crowd->options));
    crowd->summary.frame_times = allocate((size_t)crowd->options.frames, sizeof(reel_nanoseconds));
    crowd->summary.flush_times = allocate((size_t)crowd->options.frames, sizeof(reel_nanoseconds));
    TRY(create_animator(crowd));
    TRY(add_instances(crowd));
    if (trace && reel_runner_trace_begin(crowd->runner, TRACE_CAPACITY) != REEL_OK)
        return FAIL(BAD_FILE, "%s", reel_runner_message(crowd->runner));

    TRY(events ? write_file(events, play_frames, crowd) : play_frames(crowd, NULL));
    if (standard_output()->error)
        return BAD_FILE; /* The frames were cut short, so there is no final state. */
    if (trace)
        TRY(write_file(trace, write_trace, crowd->runner));
    if (dump)
        TRY(write_file(dump, write_dump, crowd));

    text messages = text_to_stream(stderr);
    const bool is_taken =
        is_standard_output(events) || is_standard_output(trace) || is_standard_output(dump);
    summary_print(is_taken ? &messages : standard_output(), &crowd->options, &crowd->summary,
                  has_option(given, "json"));
    return SUCCESS;
}

static outcome run(const arguments *given, scene *scene)
{
    crowd crowd = {.scene = scene};
    const outcome result = play(given, &crowd);
    reel_animator_destroy(crowd.animator);
    reel_runner_destroy(crowd.runner);
    reel_linker_destroy(crowd.linker);
    free(crowd.rigs);
    free(crowd.players);
    free(crowd.options.layers);
    free(crowd.summary.frame_times);
    free(crowd.summary.flush_times);
    return result;
}

const command play_command = {
    .name = "play",
    .usage = "FILE [OPTION...]",
    .summary = "Plays looping instances as fast as it can, and reports the frame times.",
    .examples = "  reel play fox.glb --animation Walk:0.7 --animation Run:0.3 --instances 1000\n"
                "  reel play fox.glb --instances 10000 --budget 2 --trace trace.json\n"
                "  reel play shots.json --frames 240 --fps 24 --events -\n",
    .operand_count = 1,
    .options =
        {
            {"animation", "ANIMATION[:WEIGHT]", "a layer to blend; repeat it for more"},
            {"round-robin", NULL, "the instances take the animations in turn"},
            {"instances", "N", "default: 1"},
            {"frames", "N", "default: 600"},
            {"fps", "RATE", "default: 60"},
            {"scrub", NULL, "seek on each frame instead of playing"},
            {"threads", "N", "the caller's included; default: one a core"},
            {"budget", "MS", "for each flush; default: none"},
            {"isa", "NAME", "baseline, avx2 or avx512; default: the best"},
            {"dump", "FILE", "write the final state as CSV"},
            {"events", "FILE", "write the events as CSV"},
            {"trace", "FILE", "write a Chrome trace, which Perfetto opens"},
            {"json", NULL, "print the summary as JSON"},
        },
    .run = run,
};
