/* A move through a range that wraps or turns at its ends, and the legs that it comes apart into. */
#ifndef REEL_TIMELINE_COURSE_H
#define REEL_TIMELINE_COURSE_H

#include "systems/time/exact.h"
#include "systems/time/playhead.h"

/* A straight move. Its end is always included. */
typedef struct reel_leg {
    reel_exact start, end;
    int direction; /* needed even where the two are one point */
    bool includes_start;
} reel_leg;

/* What a sub-sequence's inner time does over part of a leg, before it is clamped or wrapped. */
typedef struct reel_stroke {
    reel_leg leg;
    bool standing;
    bool opens, closes; /* its section or its warp's cycle begins or ends there */
} reel_stroke;

typedef struct reel_course {
    reel_ticks from, to;
    reel_loop loop;
    reel_leg ends; /* the start and direction of the first pass, and the end of the last */
    reel_wide seams;
    /* Unfolded, a distance d from where the first pass begins is the time `origin + sense * d`. */
    reel_wide origin;
    int sense;
} reel_course;

/* It unfolds to the distance itself. */
reel_course reel_course_of_travel(const reel_travel *travel);

/* It unfolds to the stroke's time, unless that is standing. */
reel_course reel_course_of_stroke(const reel_stroke *stroke, reel_ticks duration, reel_loop loop);

/* `pass` is from zero to `seams`. */
reel_leg reel_course_leg(const reel_course *course, reel_wide pass);

reel_exact reel_course_unfold(const reel_course *course, reel_wide pass, reel_exact time);

#endif
