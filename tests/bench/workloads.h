/* The documents that the animation rows play, made from a seed. The caller destroys them. */
#ifndef TESTS_BENCH_WORKLOADS_H
#define TESTS_BENCH_WORKLOADS_H

#include <reel/document.h>

typedef struct bench_crowd {
    uint64_t seed;
    uint32_t joints;
    bool reduced;     /* each channel has 6 to 30 key times of its own, rather than 30 a second */
    bool overlapping; /* each clip animates two thirds of the channels, and they share one third */
    uint32_t more_clips;
    reel_allocator allocator;
} bench_crowd;

/* One skeleton with two looping clips of two seconds, which key translation and rotation. */
reel_document *bench_crowd_document(bench_crowd crowd);

enum {
    BENCH_WIDGET_CHANNELS = 8,
    BENCH_WIDGET_SEQUENCES = 16
};

extern const char *const bench_widget_properties[BENCH_WIDGET_CHANNELS];

/* One target, "widget", with eight floats. Each sequence lasts two seconds, and gives each float
 * four to eight linear keys. */
reel_document *bench_widget_document(uint64_t seed);

/* The same, with an ease on every key. */
reel_document *bench_eased_widget_document(uint64_t seed);

enum {
    BENCH_CINEMATIC_NODES = 400,
    BENCH_CINEMATIC_CHANNELS = 6 * BENCH_CINEMATIC_NODES
};

/* One sequence of ten seconds. Each node's translation, and each of three floats, has 4 to 12
 * cubic keys of its own. If `weighted`, every key has handles of its own lengths. */
reel_document *bench_cinematic_document(uint64_t seed, bool weighted);

/* Gives a target a new property, and a sequence a track for it. */
reel_track bench_add_property_track(reel_document *document, reel_sequence sequence,
                                    reel_target target, const char *name, reel_value base);

#endif
