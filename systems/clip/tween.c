#include "systems/clip/tween.h"

#include "systems/clip/oscillation.h"
#include "systems/pose/rotation.h"

#include <math.h>

/* A spring rests after this many time constants. At most 15 / e^14 of its way is left then. */
#define TIME_CONSTANTS 14.0

#define SECONDS_A_TICK (1.0 / (double)REEL_TICKS_PER_SECOND)

/* An ease's speed is measured from this long before a time to this long after. */
#define SPEED_WINDOW (REEL_TICKS_PER_SECOND / 1000)

/* How fast the slower part of a spring's motion dies away, for each radian of its frequency. */
static double slowest_decay(double damping)
{
    return damping <= 1 ? damping : 1 / (damping + sqrt(damping * damping - 1));
}

double reel_spring_duration(float frequency, float damping)
{
    return TIME_CONSTANTS / (REEL_TAU * frequency * slowest_decay(damping));
}

/* The solution of x'' + 2 d x' + x = 0 is `even` (x0) + `odd` (d x0 + v0), where time is counted in
 * radians of the spring's frequency. */
typedef struct spring_terms {
    double even, odd;
} spring_terms;

static spring_terms solve_spring(double damping, double time)
{
    const double decay = reel_decay(slowest_decay(damping) * time);
    if (damping == 1)
        return (spring_terms){decay, decay * time};
    const double root = sqrt(fabs(1 - damping * damping));
    if (damping > 1) {
        const double faster = reel_decay((damping + root) * time);
        return (spring_terms){(decay + faster) / 2, (decay - faster) / (2 * root)};
    }
    float sine = 0;
    float cosine = 0;
    reel_wave(root * time * (1 / REEL_TAU), &sine, &cosine);
    return (spring_terms){decay * cosine, decay * sine / root};
}

/* `velocity` may be NULL. */
static inline void sample_spring(const reel_tween *tween, reel_ticks time, float *value,
                                 float *velocity)
{
    const double radians = REEL_TAU * tween->frequency; /* a second */
    const double damping = tween->damping;
    const spring_terms terms =
        solve_spring(damping, radians * ((double)(time - tween->start) * SECONDS_A_TICK));
    const double progress = 1 - (terms.even + damping * terms.odd);
    const double drift = terms.odd / radians;
    for (size_t c = 0; c < REEL_TWEEN_FLOATS; c++) {
        const double way = (double)tween->to[c] - tween->from[c];
        value[c] =
            reel_finite_float(tween->from[c] + (way * progress + tween->velocity[c] * drift));
        if (velocity)
            velocity[c] =
                reel_finite_float(way * radians * terms.odd +
                                  tween->velocity[c] * (terms.even - damping * terms.odd));
    }
}

void reel_tween_mix(const reel_tween *tween, bool is_rotation, float progress,
                    float value[REEL_TWEEN_FLOATS])
{
    if (is_rotation) {
        reel_rotation_slerp(tween->from, tween->to, progress, value);
        return;
    }
    float mixed[REEL_TWEEN_FLOATS];
    for (size_t c = 0; c < REEL_TWEEN_FLOATS; c++)
        mixed[c] = reel_lerp(tween->from[c], tween->to[c], progress);
    memcpy(value, mixed, sizeof mixed);
    if (isfinite((mixed[0] + mixed[1]) + (mixed[2] + mixed[3])))
        return;
    for (size_t c = 0; c < REEL_TWEEN_FLOATS; c++)
        value[c] = reel_lerp_finite(tween->from[c], tween->to[c], progress);
}

void reel_tween_sample(const reel_tween *tween, bool is_rotation, reel_ticks time,
                       float value[REEL_TWEEN_FLOATS])
{
    if (time >= tween->end) {
        memcpy(value, tween->to, sizeof tween->to);
    } else if (tween->frequency > 0) {
        sample_spring(tween, time, value, NULL);
        if (is_rotation)
            reel_rotation_normalise(value);
    } else {
        const reel_ticks elapsed = time - tween->start;
        reel_tween_mix(
            tween, is_rotation,
            elapsed > 0 ? reel_ease_segment(tween->ease, elapsed, tween->end - tween->start) : 0,
            value);
    }
}

/* An ease may be vertical, or have a corner, so this is no derivative. */
static void measure_speed(const reel_tween *tween, bool is_rotation, reel_ticks time,
                          float *velocity)
{
    const reel_ticks first =
        time - SPEED_WINDOW > tween->start ? time - SPEED_WINDOW : tween->start;
    const reel_ticks last = time + SPEED_WINDOW;
    float before[REEL_TWEEN_FLOATS];
    float after[REEL_TWEEN_FLOATS];
    reel_tween_sample(tween, is_rotation, first, before);
    reel_tween_sample(tween, is_rotation, last, after);
    for (size_t c = 0; c < REEL_TWEEN_FLOATS; c++)
        velocity[c] = reel_finite_float(((double)after[c] - before[c]) /
                                        ((double)(last - first) * SECONDS_A_TICK));
}

void reel_tween_hand_over(const reel_tween *tween, bool is_rotation, reel_tween *next)
{
    const bool is_moving = next->start < tween->end;
    const bool keeps_speed = is_moving && next->frequency > 0;
    if (keeps_speed && tween->frequency > 0) {
        sample_spring(tween, next->start, next->from, next->velocity);
        return;
    }
    reel_tween_sample(tween, is_rotation, next->start, next->from);
    if (keeps_speed)
        measure_speed(tween, is_rotation, next->start, next->velocity);
}
