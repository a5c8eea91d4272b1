/* A show is many looping instances of a document, played as `reel play` plays them. */
#ifndef TESTS_BENCH_SHOW_H
#define TESTS_BENCH_SHOW_H

#include <reel/player.h>

REEL_BEGIN_DECLS

enum {
    BENCH_MOST_LAYERS = 3
};

typedef struct bench_show {
    reel_document *document;
    size_t instances;
    size_t layers; /* layer l plays sequence l */
    float weights[BENCH_MOST_LAYERS];
    bool round_robin; /* instead, instance i plays sequence i, modulo their number */
    bool scrub;       /* each frame seeks far ahead */
    /* With these it is a game: the layers keep in phase at bench_steer()'s weights, and the result
     * is skinning matrices and then the place that the root's motion on the ground has led to. */
    const float *inverse_binds;

    /* These matter to libreel only. */
    reel_isa isa;
    uint32_t threads;
    bool staggered; /* the second layer is started when the first has played for a while */
    bool bound;     /* a widget's floats go to an array of the host's */
    reel_allocator allocator;
} bench_show;

/* Two layers, at weights of 0.7 and 0.3, on one thread and on AVX2 where there is that. */
bench_show bench_crowd_show(reel_document *document, size_t instances);

/* The same, with one layer, round robin. */
bench_show bench_widget_show(reel_document *document, size_t instances);

static inline reel_ticks bench_start_time(size_t instance, size_t layer, reel_ticks duration)
{
    return (reel_ticks)(13 * instance + 700 * layer) * (REEL_TICKS_PER_SECOND / 1000) % duration;
}

static inline void bench_steer(size_t instance, size_t frame, float weights[3])
{
    weights[1] = (float)((instance + frame) % 50 + 1) / 104;
    weights[2] = (float)((instance + frame) % 31 + 1) / 66;
    weights[0] = 1 - weights[1] - weights[2];
}

static inline reel_ticks bench_frame_step(const bench_show *show)
{
    return show->scrub ? 737 * (REEL_TICKS_PER_SECOND / 1000) : REEL_TICKS_PER_SECOND / 60;
}

/* One layer of one instance, for whoever keeps time for itself. */
typedef struct bench_clock {
    reel_ticks time, duration;
} bench_clock;

static inline reel_ticks bench_clock_step(bench_clock *clock, reel_ticks step)
{
    clock->time += step;
    while (clock->time >= clock->duration)
        clock->time -= clock->duration;
    return clock->time;
}

static inline size_t bench_sequence_of(const bench_show *show, size_t instance, size_t layer)
{
    return show->round_robin ? instance % reel_sequence_count(show->document) : layer;
}

/* Every layer of the first instance, then of the second, and so on. For free(). */
bench_clock *bench_start_clocks(const bench_show *show);

/* A show, on libreel. */
typedef struct bench_cast {
    bench_show show;
    reel_animator *animator;
    reel_rig *rigs;
    reel_player *players; /* in the order of the clocks */
    bench_clock *clocks;
    float *host_values;
} bench_cast;

/* With an animator, but no instance yet. */
bench_cast *bench_cast_create(const bench_show *show);

/* Makes every rig and player, and flushes. */
void bench_cast_start(bench_cast *cast);

/* Destroys them, and flushes. */
void bench_cast_stop(bench_cast *cast);

/* All that a host does in a frame: it advances or seeks, and flushes. */
void bench_cast_frame(bench_cast *cast);

void bench_cast_destroy(bench_cast *cast);

REEL_END_DECLS

#endif
