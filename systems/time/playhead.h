/* A player's clock: an exact position that moves through a range at a rate, pass after pass.
 *
 * A seam is where one pass ends and the next begins: a loop's wrap, or a ping-pong's turn. A
 * playhead that reaches a seam has crossed it. Nothing here allocates or fails; callers check
 * arguments. */
#ifndef REEL_TIME_PLAYHEAD_H
#define REEL_TIME_PLAYHEAD_H

#include "systems/time/exact.h"

#include <reel/sequence.h>

/* A wait that has no end. Every other wait is at most REEL_TICKS_MAX. */
#define REEL_NEVER INT64_MAX

/* The exact position is `ticks + remainder / rate.denominator`, from `from` to `to`. */
typedef struct reel_playhead {
    reel_ticks ticks;
    reel_ticks from, to;
    reel_ratio rate; /* not in lowest terms, if the remainder needs finer ones */
    uint32_t remainder;
    uint32_t passes;      /* zero for ever */
    uint32_t passes_left; /* the present one included; zero for ever */
    uint8_t loop;         /* a reel_loop */
    int8_t direction;     /* 1 or -1: the rate's sign, flipped by each ping-pong turn */
    bool finished;
    bool includes_start : 1; /* whether the next step fires what lies at its starting point */
    bool open_ended : 1;     /* `to` follows the sequence's duration */
} reel_playhead;

_Static_assert(sizeof(reel_playhead) <= 48, "every player holds a playhead");

/* One move of a playhead: from the start to the first seam, whole passes, and on to the end. */
typedef struct reel_travel {
    reel_ticks start, end; /* rounded down */
    uint32_t start_remainder, end_remainder;
    uint32_t denominator;
    reel_loop loop;
    reel_ticks from, to;
    uint64_t seams; /* past 2^63 only its parity is right */
    int direction;  /* at the start */
    bool includes_start;
    bool finished; /* the last pass ended on this move */
} reel_travel;

/* A playhead over a whole sequence. `time` is wrapped if it loops, and otherwise clamped. */
reel_playhead reel_playhead_make(reel_ticks duration, reel_ticks time, reel_ratio rate,
                                 reel_loop loop, uint32_t passes);

/* The nearest tick, halves up. */
static inline reel_ticks reel_playhead_nearest(const reel_playhead *playhead)
{
    return playhead->ticks + (2 * playhead->remainder >= (uint32_t)playhead->rate.denominator);
}

/* The tick that it shows: the nearest, but a loop shows its seam as `from`. */
static inline reel_ticks reel_playhead_time(const reel_playhead *playhead)
{
    const reel_ticks nearest = reel_playhead_nearest(playhead);
    if (nearest == playhead->to && playhead->loop == REEL_LOOP_REPEAT && !playhead->finished &&
        !(playhead->direction > 0 && playhead->passes_left == 1))
        return playhead->from;
    return nearest;
}

bool reel_playheads_are_equal(const reel_playhead *a, const reel_playhead *b);

/* The rate in lowest terms. */
reel_ratio reel_playhead_rate(const reel_playhead *playhead);

/* Distances count parts of a tick, as many as the rate's denominator, in the direction of play. */
#define REEL_ENDLESS ((reel_wide)1 << 120)

static inline reel_wide reel_playhead_distance(const reel_playhead *playhead, reel_ticks step)
{
    const int64_t numerator = playhead->rate.numerator;
    return (reel_wide)step * (numerator < 0 ? -numerator : numerator);
}

/* Straight to `time`, clamped to its range. */
reel_wide reel_playhead_distance_to(const reel_playhead *playhead, reel_ticks time);

/* Until it shows a time outside `from` to `to`, or its pass ends: above zero, and REEL_ENDLESS if
 * they hold its whole range. With a `sign` of -1, that is going against the direction of play. */
reel_wide reel_playhead_distance_out(const reel_playhead *playhead, reel_ticks from, reel_ticks to,
                                     int sign);

/* Until its pass ends, and until its last pass does. Either may be REEL_ENDLESS. */
reel_wide reel_playhead_distance_to_seam(const reel_playhead *playhead);
reel_wide reel_playhead_distance_to_finish(const reel_playhead *playhead);

/* The shortest step that covers a distance, or REEL_TICKS_MAX if that is longer, or REEL_NEVER. */
reel_ticks reel_playhead_wait(const reel_playhead *playhead, reel_wide distance);

/* Moves it on in constant time, or with a distance below zero straight back within its pass. A
 * finished playhead goes no further, and its travel is empty. */
reel_travel reel_playhead_move(reel_playhead *playhead, reel_wide distance);

/* Moves it by `step`, zero or more of the host's ticks, times its rate. */
static inline reel_travel reel_playhead_advance(reel_playhead *playhead, reel_ticks step)
{
    return reel_playhead_move(playhead, reel_playhead_distance(playhead, step));
}

/* Most steps touch neither end of the range, and those need no wide arithmetic. This takes such a
 * step, and is false for any other. */
static inline bool reel_playhead_step_inside(reel_playhead *playhead, reel_ticks step)
{
    const int64_t denominator = playhead->rate.denominator;
    const int64_t speed = __builtin_abs(playhead->rate.numerator);
    int64_t moved = (step & INT32_MAX) * speed * playhead->direction;
    int64_t remainder = 0;
    if (denominator != 1) {
        const int64_t parts = moved + playhead->remainder;
        moved = parts / denominator - (parts % denominator < 0);
        remainder = parts - moved * denominator;
    }
    const reel_ticks ticks = playhead->ticks + moved;
    if (step > INT32_MAX || ticks <= playhead->from || ticks >= playhead->to || playhead->finished)
        return false;
    playhead->ticks = ticks;
    playhead->remainder = (uint32_t)remainder;
    playhead->includes_start = false;
    return true;
}

/* As reel_playhead_advance(), for a caller that needs no reel_travel. */
static inline void reel_playhead_step(reel_playhead *playhead, reel_ticks step)
{
    if (!reel_playhead_step_inside(playhead, step))
        reel_playhead_advance(playhead, step);
}

/* Jumps to `time`, clamped to its range. It is no longer finished, and includes its start. */
void reel_playhead_seek(reel_playhead *playhead, reel_ticks time);

/* Seeks to the start of its first pass, which is `to` for a rate below zero. */
void reel_playhead_rewind(reel_playhead *playhead);

/* The numerator is above INT32_MIN. A finished playhead stays finished. */
void reel_playhead_set_rate(reel_playhead *playhead, reel_ratio rate);

/* The same for a rate of the sign that it has, taken in the terms that it is given in. The
 * remainder is rounded to those backwards, so that no event is passed over. */
void reel_playhead_set_pace(reel_playhead *playhead, reel_ratio rate);

/* Negates the rate. A finished playhead goes again, with all of its passes. */
void reel_playhead_reverse(reel_playhead *playhead);

/* `from` is at most `to`, which may be REEL_SEQUENCE_END. Both are clamped to [0, duration], and a
 * position outside them seeks to the nearer. */
void reel_playhead_set_range(reel_playhead *playhead, reel_ticks from, reel_ticks to,
                             reel_ticks duration);

/* Follows an edit of the sequence's duration, moving the position only if it lies beyond. */
void reel_playhead_set_duration(reel_playhead *playhead, reel_ticks duration);

/* `passes` counts from the present one. A finished playhead stays finished. */
void reel_playhead_set_loop(reel_playhead *playhead, reel_loop loop, uint32_t passes);

#endif
