/* A move through a range that wraps or turns at its ends, and the intervals that it comes apart
 * into. */
#ifndef REEL_TIMELINE_TRAVERSAL_H
#define REEL_TIMELINE_TRAVERSAL_H

#include "systems/time/exact.h"
#include "systems/time/playhead.h"

/* A straight move. Its end is always included. */
typedef struct reel_interval {
    reel_exact start, end;
    int direction; /* needed even where the two are one point */
    bool includes_start;
} reel_interval;

/* What a sub-sequence's time does over part of an interval, before it is clamped or wrapped. */
typedef struct reel_inner_move {
    reel_interval interval;
    bool standing;
    bool opens, closes; /* its section or its warp's cycle begins or ends there */
} reel_inner_move;

typedef struct reel_traversal {
    reel_ticks from, to;
    reel_loop loop;
    reel_interval ends; /* the start and direction of the first pass, and the end of the last */
    reel_wide seams;
    /* Unfolded, a distance d from where the first pass begins is the time `origin + sense * d`. */
    reel_wide origin;
    int sense;
} reel_traversal;

/* It unfolds to the distance itself. */
reel_traversal reel_traversal_of_travel(const reel_travel *travel);

/* It unfolds to the inner move's time, unless that is standing. */
reel_traversal reel_traversal_of_inner_move(const reel_inner_move *inner_move, reel_ticks duration,
                                            reel_loop loop);

/* `pass` is from zero to `seams`. */
reel_interval reel_traversal_interval(const reel_traversal *traversal, reel_wide pass);

reel_exact reel_traversal_unfold(const reel_traversal *traversal, reel_wide pass, reel_exact time);

#endif
