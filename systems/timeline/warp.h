/* A time warp as a path of pieces, each of which only rises, only falls or stands still.
 *
 * Values and events both read a warp through these pieces, so they agree on where it is. A straight
 * piece is exact. A curved one is some 65,000 straight lines between whole ticks, which keeps it
 * monotonic where floating point would let it tremble across a key and fire it twice. */
#ifndef REEL_TIMELINE_WARP_H
#define REEL_TIMELINE_WARP_H

#include "systems/clip/curve.h"
#include "systems/time/exact.h"

/* A cubic Bézier's control points on one axis, in ticks from the first, which is zero. */
typedef struct reel_warp_axis {
    double handles[2];
    double end;
} reel_warp_axis;

/* Outer times count from the section's start; inner ones are not yet clamped or wrapped. */
typedef struct reel_warp_piece {
    reel_ticks from, to;
    reel_line line;  /* the piece itself; if it is curved, the chord from its start to its end */
    bool wraps_from; /* a cycle begins again there, so the inner time leaps and crosses nothing */
    bool wraps_to;

    bool curved;
    reel_warp_axis outer, inner;
    double first, last; /* the stretch of the Bézier's parameter, from `from` to `to` */
} reel_warp_piece;

/* The nearest inner tick. Where the warp jumps, it takes the side that any curve would. */
reel_wide reel_warp_sample(const reel_curve *warp, reel_ticks tick);

/* The piece that holds the stretch from `tick` to the next tick. */
reel_warp_piece reel_warp_piece_at(const reel_curve *warp, reel_ticks tick);

/* 1, -1 or 0, as the inner time rises, falls or stands. */
static inline int reel_warp_piece_slope(const reel_warp_piece *piece)
{
    return (piece->line.rise > 0) - (piece->line.rise < 0);
}

reel_exact reel_warp_piece_inner(const reel_warp_piece *piece, reel_exact outer);

/* Where a piece that moves first reaches `inner`, when it is played in `direction`. */
reel_exact reel_warp_piece_outer(const reel_warp_piece *piece, reel_exact inner, int direction);

#endif
