/* The options of reel play. */
#include "tools/play/play.h"
#include "tools/support/parse.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define MOST_INSTANCES 100000000
#define MOST_FRAMES 100000000

static int64_t available_cores(void)
{
    const uint32_t cores = reel_processor_count();
    return cores < REEL_THREADS_MAX ? cores : REEL_THREADS_MAX;
}

/* ANIMATION[:WEIGHT]. Names may hold colons themselves, so a whole name is tried first. */
static outcome parse_layer(const scene *scene, const char *string, layer *out)
{
    const char *colon = strrchr(string, ':');
    double weight = 1;
    if (!colon || reel_sequence_find(scene->document, string).id)
        colon = string + strlen(string);
    else if (!is_number(colon + 1, &weight) || weight < 0 || weight > FLT_MAX)
        return FAIL(BAD_CALL, "\"%s\" is no animation's name, and \"%s\" is no weight of 0 or more",
                    string, colon + 1);
    out->weight = (float)weight;
    char *name = allocate_string("%.*s", (int)(colon - string), string);
    const outcome result = scene_find_animation(scene, name, &out->animation);
    free(name);
    return result;
}

static outcome parse_layers(const arguments *given, const scene *scene, play_options *options)
{
    scene_animation first;
    TRY(scene_find_animation(scene, NULL, &first));
    if (!has_option(given, "animation")) {
        options->layer_count = options->round_robin ? reel_sequence_count(scene->document) : 1;
        options->layers = allocate(options->layer_count, sizeof *options->layers);
        for (size_t i = 0; i < options->layer_count; i++)
            options->layers[i] = (layer){scene_animation_at(scene, i), 1};
        return SUCCESS;
    }
    if (options->round_robin)
        return FAIL(BAD_CALL, "--round-robin plays every animation, so it takes no --animation");
    options->layers = allocate(given->option_count, sizeof *options->layers);
    for (size_t i = 0; i < given->option_count; i++) {
        if (strcmp(given->options[i].name, "animation") == 0)
            TRY(parse_layer(scene, given->options[i].value,
                            &options->layers[options->layer_count++]));
    }
    return SUCCESS;
}

static outcome parse_budget(const char *string, reel_nanoseconds *budget)
{
    double milliseconds;
    if (!is_number(string, &milliseconds) || milliseconds < 0)
        return FAIL(BAD_CALL, "--budget needs milliseconds, 0 or more, not \"%s\"", string);
    *budget = llround(fmin(milliseconds, 1e12) * 1e6);
    return SUCCESS;
}

static outcome parse_isa(const char *string, reel_isa *isa)
{
    for (*isa = REEL_ISA_BEST; reel_isa_name(*isa); (*isa)++) {
        if (strcmp(string, reel_isa_name(*isa)) != 0)
            continue;
        if (!reel_isa_is_available(*isa))
            return FAIL(BAD_CALL, "--isa %s is not available on this processor", string);
        return SUCCESS;
    }
    return FAIL(BAD_CALL, "--isa needs baseline, avx2 or avx512, not \"%s\"", string);
}

outcome play_options_parse(const arguments *given, const scene *scene, play_options *options)
{
    *options = (play_options){.round_robin = has_option(given, "round-robin"),
                              .scrub = has_option(given, "scrub"),
                              .threads = available_cores(),
                              .budget = REEL_NO_BUDGET};
    TRY(parse_integer("--instances", option_value(given, "instances", "1"), 1, MOST_INSTANCES,
                      &options->instances));
    TRY(parse_integer("--frames", option_value(given, "frames", "600"), 0, MOST_FRAMES,
                      &options->frames));
    TRY(parse_rate("--fps", option_value(given, "fps", "60"), &options->rate));
    if (reel_ticks_from_frames(options->frames, options->rate) == REEL_TICKS_INVALID)
        return FAIL(BAD_CALL, "--frames and --fps come to more than the limit of 147 days");
    if (has_option(given, "threads"))
        TRY(parse_integer("--threads", option_value(given, "threads", NULL), 1, REEL_THREADS_MAX,
                          &options->threads));
    if (has_option(given, "budget"))
        TRY(parse_budget(option_value(given, "budget", NULL), &options->budget));
    TRY(parse_isa(option_value(given, "isa", "best"), &options->isa));
    return parse_layers(given, scene, options);
}
