/* When to wake hidden players for their next event: a binary heap, soonest first. */
#ifndef REEL_ANIMATOR_TIMERS_H
#define REEL_ANIMATOR_TIMERS_H

#include "lib/support/memory.h"

#include <reel/ecs.h>
#include <reel/time.h>

typedef struct reel_timer {
    reel_ticks when;
    reel_entity player;
    size_t *place; /* the owner's note of the timer's index plus one, or of zero for no timer */
} reel_timer;

typedef REEL_ARRAY(reel_timer) reel_timers;

/* Adds a timer, for which there must be room, or moves the one at its `place`. */
void reel_timers_set(reel_timers *timers, reel_timer timer);

/* Removes the timer at `place`, if there is one. */
void reel_timers_clear(reel_timers *timers, size_t *place);

#endif
