/* Solves a Bézier's time in each lane, in a fixed number of steps. A lane's result depends on that
 * lane alone. */
#ifndef REEL_CLIP_BEZIER_LANES_H
#define REEL_CLIP_BEZIER_LANES_H

#include "systems/pose/vector.h"

typedef struct bezier_lanes {
    doubles elapsed[2], length[2]; /* in ticks */
    vector progress;
    vector x1, x2, x2_rest; /* the true x2 is the sum of the two */
    vector a, b, c;         /* x(s) = ((a s + b) s + c) s */
    vector s;
    int_vector settled; /* the lanes whose `s` is within 1e-7 */
} bezier_lanes;

enum {
    BEZIER_HALLEY_STEPS = 2
};

/* x less the progress, its slope, and half its second derivative. */
typedef struct bezier_point {
    vector error, slope, bend;
} bezier_point;

REEL_INLINE bezier_point bezier_point_at(const bezier_lanes *lanes, vector s)
{
    const vector as = lanes->a * s;
    const vector bend = 3.0F * as + lanes->b;
    return (bezier_point){((as + lanes->b) * s + lanes->c) * s - lanes->progress,
                          (bend + lanes->b) * s + lanes->c, bend};
}

REEL_INLINE vector clamp_to_unit(vector value)
{
    return minimum(maximum(value, splat(0)), splat(1));
}

/* The first step solves a parabola, which is what the curve is like at an end with no handle. */
REEL_INLINE void bezier_begin(bezier_lanes *lanes)
{
    lanes->c = 3.0F * lanes->x1;
    lanes->b = 3.0F * (lanes->x2 - lanes->x1) - lanes->c;
    lanes->a = (1.0F - lanes->c) - lanes->b;
    const bezier_point at = bezier_point_at(lanes, lanes->progress);
    const vector twice = at.error + at.error;
    const vector root =
        square_root(maximum(at.slope * at.slope - (twice + twice) * at.bend, splat(0)));
    lanes->s = clamp_to_unit(lanes->progress - twice / (at.slope + root));
}

REEL_INLINE void bezier_halley_step(bezier_lanes *lanes)
{
    const bezier_point at = bezier_point_at(lanes, lanes->s);
    const vector divisor = maximum(at.slope * at.slope - at.error * at.bend, splat(1e-9F));
    lanes->s = clamp_to_unit(lanes->s - (at.error * at.slope) / divisor);
}

/* A last Newton step, on an error taken in doubles, since a steep ease magnifies it. Of random
 * eases, fewer than one in a thousand is not settled by then. */
REEL_INLINE void bezier_finish(bezier_lanes *lanes)
{
    const vector s = lanes->s;
    doubles errors[2];
    FOR_EACH (half, 2) {
        const doubles at = widen(s, half);
        const doubles rest = 1.0 - at;
        const doubles handles = rest * widen(lanes->x1, half) + at * widen(lanes->x2, half);
        errors[half] =
            (at * lanes->length[half]) * ((3.0 * rest) * handles + at * at) - lanes->elapsed[half];
    }
    const bezier_point at = bezier_point_at(lanes, s);
    const vector length = narrow(lanes->length);
    const vector error = narrow(errors) + (s * s) * (1.0F - s) * ((3.0F * length) * lanes->x2_rest);
    const vector step = error / (at.slope * length);
    lanes->s = s - step;
    lanes->settled = (step * step) * (absolute(at.bend) + 0.01F) <= 3e-8F * (at.slope - 1e-3F);
}

/* Each step waits for the last, so several vectors go through one together. */
REEL_INLINE void bezier_solve(bezier_lanes *const *all, size_t count)
{
    for (size_t at = 0; at < count; at++)
        bezier_begin(all[at]);
    for (int step = 0; step < BEZIER_HALLEY_STEPS; step++)
        for (size_t at = 0; at < count; at++)
            bezier_halley_step(all[at]);
    for (size_t at = 0; at < count; at++)
        bezier_finish(all[at]);
}

#endif
