/* One move of up to four floats, as a function of the time: along an ease, or on a damped spring.
 * It is plain data, and nothing in it changes while it runs. */
#ifndef REEL_CLIP_TWEEN_H
#define REEL_CLIP_TWEEN_H

#include "systems/clip/ease.h"

enum {
    REEL_TWEEN_FLOATS = 4
};

typedef struct reel_tween {
    reel_ticks start, end; /* the host's */
    reel_ease ease;
    float frequency, damping; /* a spring's; zero for an ease */
    uint32_t property;        /* its index in the layout */
    uint32_t first;           /* of the property's components */
    /* Spare floats are zero. A rotation's `to` is a unit on the side of `from`, and a spring takes
     * it along the chord. */
    float from[REEL_TWEEN_FLOATS], to[REEL_TWEEN_FLOATS];
    float velocity[REEL_TWEEN_FLOATS]; /* a spring's at the start, in units a second */
} reel_tween;

/* How long a spring takes to come to rest, in seconds. Both are above zero. */
double reel_spring_duration(float frequency, float damping);

/* The value at a progress of its ease. */
void reel_tween_mix(const reel_tween *tween, bool is_rotation, float progress,
                    float value[REEL_TWEEN_FLOATS]);

/* The value at a time from its start on. */
void reel_tween_sample(const reel_tween *tween, bool is_rotation, reel_ticks time,
                       float value[REEL_TWEEN_FLOATS]);

/* Has `next` begin where a tween is at `next->start`, and as fast. */
void reel_tween_hand_over(const reel_tween *tween, bool is_rotation, reel_tween *next);

#endif
