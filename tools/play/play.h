/* reel play, in three parts: what was asked for, the crowd that plays it, and the summary. */
#ifndef TOOLS_PLAY_PLAY_H
#define TOOLS_PLAY_PLAY_H

#include "tools/command.h"

typedef struct layer {
    scene_animation animation;
    float weight;
} layer;

typedef struct play_options {
    layer *layers; /* With `round_robin` each instance plays one of them, and otherwise all. */
    size_t layer_count;
    bool round_robin, scrub;
    int64_t instances, frames, threads;
    reel_ratio rate;
    reel_nanoseconds budget;
    reel_isa isa;
} play_options;

/* The caller frees `options->layers`, whatever the result. */
outcome play_options_parse(const arguments *given, const scene *scene, play_options *options);

typedef struct play_summary {
    reel_nanoseconds *frame_times, *flush_times; /* One for each frame. */
    uint64_t updates;
    uint32_t longest_wait;
    reel_isa isa;
} play_summary;

/* Sorts the times. */
void summary_print(text *out, const play_options *options, play_summary *summary, bool as_json);

#endif
