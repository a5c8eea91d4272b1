/* A player's clock: an exact position that moves through a range at a rate, pass after pass.
 *
 * A seam is where one pass ends and the next begins: a loop's wrap, or a ping-pong's turn. A
 * playhead that reaches a seam has crossed it. Nothing here allocates or fails; callers check
 * arguments. */
#ifndef REEL_TIME_PLAYHEAD_H
#define REEL_TIME_PLAYHEAD_H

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

/* The tick that it shows: the nearest, halves up. A loop shows its seam as `from`. */
static inline reel_ticks reel_playhead_time(const reel_playhead *playhead)
{
    const reel_ticks nearest =
        playhead->ticks + (2 * playhead->remainder >= (uint32_t)playhead->rate.denominator);
    if (nearest == playhead->to && playhead->loop == REEL_LOOP_REPEAT && !playhead->finished &&
        !(playhead->direction > 0 && playhead->passes_left == 1))
        return playhead->from;
    return nearest;
}

/* The rate in lowest terms. */
reel_ratio reel_playhead_rate(const reel_playhead *playhead);

/* The usual step, for a caller that needs no reel_travel. If it would touch either end of the
 * range, this changes nothing and returns false: call reel_playhead_advance then. */
static inline bool reel_playhead_try_step(reel_playhead *playhead, reel_ticks step)
{
    if (step > INT32_MAX)
        return false;
    const int64_t numerator = playhead->rate.numerator;
    const int64_t denominator = playhead->rate.denominator;
    int64_t moved = step * (numerator < 0 ? -numerator : numerator) * playhead->direction;
    int64_t remainder = 0;
    if (denominator != 1) {
        const int64_t parts = moved + playhead->remainder;
        const bool borrows = parts % denominator < 0;
        moved = parts / denominator - borrows;
        remainder = parts - moved * denominator;
    }
    const reel_ticks ticks = playhead->ticks + moved;
    if (ticks <= playhead->from || ticks >= playhead->to || playhead->finished)
        return false;
    playhead->ticks = ticks;
    playhead->remainder = (uint32_t)remainder;
    playhead->includes_start = false;
    return true;
}

/* Moves it by `step`, zero or more of the host's ticks, times its rate, in constant time.
 * A finished playhead stays where it is, and its travel is empty. */
reel_travel reel_playhead_advance(reel_playhead *playhead, reel_ticks step);

/* Moves it straight to `time`, clamped to its range, whichever way that is. Reaching the end of a
 * pass crosses the seam, or finishes, as a step would. */
reel_travel reel_playhead_play_to(reel_playhead *playhead, reel_ticks time);

/* Jumps to `time`, clamped to its range. It is no longer finished, and includes its start. */
void reel_playhead_seek(reel_playhead *playhead, reel_ticks time);

/* Seeks to the start of its first pass, which is `to` for a rate below zero. */
void reel_playhead_rewind(reel_playhead *playhead);

/* The numerator is above INT32_MIN. A finished playhead stays finished. */
void reel_playhead_set_rate(reel_playhead *playhead, reel_ratio rate);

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

/* The shortest step that finishes it, or REEL_TICKS_MAX if that is longer, or REEL_NEVER. */
reel_ticks reel_playhead_wait_for_finish(const reel_playhead *playhead);

#endif
