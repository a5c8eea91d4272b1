/* What an ease makes of a progress. */
#ifndef REEL_CLIP_EASE_H
#define REEL_CLIP_EASE_H

#include <float.h>
#include <reel/time.h>
#include <reel/value.h>

/* An ease that is no Bézier has its formula in `x1`, the ends that it shapes in `y1`, and zeros. */
enum {
    REEL_EASE_BOUNCE = -1,
    REEL_EASE_ELASTIC = -2,

    REEL_EASE_IN = 1,
    REEL_EASE_OUT = 2,
    REEL_EASE_IN_OUT = 3
};

static inline float reel_finite_float(double value)
{
    return value > FLT_MAX ? FLT_MAX : value < -FLT_MAX ? -FLT_MAX : (float)value;
}

/* As reel_lerp(), but finite however far apart the ends are. */
float reel_lerp_finite(float from, float to, float progress);

/* Reshapes a progress in [0, 1]. */
float reel_ease_apply(reel_ease ease, float progress);

/* The same for a segment, with the bits that the kernels get. `elapsed` is in (0, length). */
float reel_ease_segment(reel_ease ease, reel_ticks elapsed, reel_ticks length);

enum {
    REEL_EASE_BATCH = 32
};

/* Segments with Bézier eases, to be solved together. */
typedef struct reel_ease_batch {
    size_t count;
    const reel_ease *eases[REEL_EASE_BATCH];
    double elapsed[REEL_EASE_BATCH], lengths[REEL_EASE_BATCH]; /* in ticks */
    float progress[REEL_EASE_BATCH];
} reel_ease_batch;

/* Fills `progress` as reel_ease_segment() would. */
void reel_ease_batch_solve(reel_ease_batch *batch);

#endif
