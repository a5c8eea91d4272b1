/* A centripetal Catmull-Rom spline through points, measured so that it can be followed by length.
 * It uses only arithmetic and square roots, so its bits are the same everywhere. */
#ifndef REEL_COMPILED_PATH_H
#define REEL_COMPILED_PATH_H

#include <reel/base.h>

enum {
    REEL_PATH_STEPS = 8
};

typedef struct reel_path_segment {
    double cubic[4][3];                  /* by power of the parameter, which runs from 0 to 1 */
    double lengths[REEL_PATH_STEPS + 1]; /* from the path's start, at even steps of the parameter */
} reel_path_segment;

typedef struct reel_path {
    uint32_t segment_count;
    bool closed;
    const reel_path_segment *segments;
} reel_path;

/* `segments` has room for `count` of them. A point that repeats the one before it is left out. */
reel_path reel_path_make(const float *points, uint32_t count, bool closed,
                         reel_path_segment *segments);

/* The place at a share of the length, which is clamped, or wrapped if the path is closed.
 * `direction` has unit length, or is zero on a path of no length. */
void reel_path_at(const reel_path *path, float share, float position[3], float direction[3]);

#endif
