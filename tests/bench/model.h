/* A document's nodes and keys as bare arrays, and the peers that play a show from those. */
#ifndef TESTS_BENCH_MODEL_H
#define TESTS_BENCH_MODEL_H

#include "tests/bench/show.h"

REEL_BEGIN_DECLS

typedef struct bench_timing {
    reel_ease ease;
    float in_weight, out_weight;
} bench_timing;

/* Keys that are all linear or all cubic. There are none if the clip leaves the channel alone. */
typedef struct bench_channel {
    uint32_t key_count;
    float *times; /* in seconds */
    float *values;
    float *in_slopes, *out_slopes; /* NULL for linear keys */
    bench_timing *timings;         /* NULL without eases and weighted handles */
} bench_channel;

typedef enum bench_path {
    BENCH_TRANSLATION,
    BENCH_ROTATION,
    BENCH_SCALE,
    BENCH_PATHS
} bench_path;

typedef struct bench_node {
    int32_t parent;        /* or -1 */
    uint32_t matrix_index; /* among a rig's matrices */
    float rest[BENCH_PATHS][4];
    bool fixed; /* `matrix` stands for the rest pose, and no clip moves it */
    float matrix[16];
} bench_node;

typedef struct bench_clip {
    float duration;
    bench_channel *channels; /* each node's three paths, and then each lone float */
} bench_clip;

typedef struct bench_model {
    size_t node_count, float_count, channel_count, clip_count;
    bool is_linear;            /* no key is cubic or eased */
    reel_property *properties; /* by channel */
    bench_node *nodes;         /* depth first */
    bench_clip *clips;         /* those that the show plays */
} bench_model;

bench_model bench_model_read(const bench_show *show);
void bench_model_release(bench_model *model);

typedef struct bench_peer {
    const char *name;
    double tolerance; /* how far from ours its values may be, as a share of the largest */
    bool is_linear_only;
    void *(*create)(const bench_show *show, const bench_model *model);
    void (*frame)(void *peer);
    /* An instance's matrices, in the model's order, and then its floats. */
    const float *(*result)(void *peer, size_t instance);
    void (*destroy)(void *peer);
} bench_peer;

extern const bench_peer bench_plain;
extern const bench_peer bench_ozz;

REEL_END_DECLS

#endif
