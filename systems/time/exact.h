/* Times that lie between ticks, kept as fractions so that no mapping moves an event. */
#ifndef REEL_TIME_EXACT_H
#define REEL_TIME_EXACT_H

#include <reel/time.h>

/* Holds a time multiplied by a speed, before a loop wraps it. */
__extension__ typedef __int128 reel_wide;

static inline reel_wide reel_wide_min(reel_wide a, reel_wide b)
{
    return a < b ? a : b;
}

static inline reel_ticks reel_clamp_ticks(reel_wide ticks, reel_ticks low, reel_ticks high)
{
    if (ticks < low)
        return low;
    return ticks > high ? high : (reel_ticks)ticks;
}

/* Rounds down. The divisor is positive. */
static inline reel_wide reel_divide_down(reel_wide dividend, reel_wide divisor)
{
    if (divisor == 1)
        return dividend;
    if (dividend >= 0 && (dividend | divisor) >> 64 == 0) /* one instruction, and not a call */
        return (uint64_t)dividend / (uint64_t)divisor;
    return dividend >= 0 ? dividend / divisor : -((divisor - 1 - dividend) / divisor);
}

/* Rounds halves up. The divisor is positive. */
static inline reel_wide reel_divide_nearest(reel_wide dividend, reel_wide divisor)
{
    return reel_divide_down(dividend + divisor / 2, divisor);
}

/* Of two numbers that are not negative. */
reel_wide reel_common_divisor(reel_wide a, reel_wide b);

/* `ticks + part / parts`, where part < parts < 2^62. */
typedef struct reel_exact {
    reel_wide ticks;
    int64_t part, parts;
} reel_exact;

static inline reel_exact reel_exact_ticks(reel_wide ticks)
{
    return (reel_exact){ticks, 0, 1};
}

static inline reel_exact reel_exact_add(reel_exact time, reel_wide ticks)
{
    time.ticks += ticks;
    return time;
}

/* Times a sign, which is 1 or -1. */
static inline reel_exact reel_exact_signed(reel_exact time, int sign)
{
    if (sign > 0)
        return time;
    if (time.part == 0)
        return reel_exact_ticks(-time.ticks);
    return (reel_exact){-time.ticks - 1, time.parts - time.part, time.parts};
}

static inline reel_wide reel_exact_up(reel_exact time)
{
    return time.ticks + (time.part != 0);
}

static inline reel_wide reel_exact_nearest(reel_exact time)
{
    return time.ticks + (2 * time.part >= time.parts);
}

/* -1, 0 or 1, as `a` is before, at or after `b`. */
static inline int reel_exact_compare(reel_exact a, reel_exact b)
{
    if (a.ticks != b.ticks)
        return a.ticks < b.ticks ? -1 : 1;
    const reel_wide left = (reel_wide)a.part * b.parts;
    const reel_wide right = (reel_wide)b.part * a.parts;
    return (left > right) - (left < right);
}

/* Times `numerator / denominator`: either may be negative, and each is below 2^57 in magnitude.
 * A fraction whose lowest terms pass 62 bits is rounded, but never onto a whole tick. */
reel_exact reel_exact_scale(reel_exact time, int64_t numerator, int64_t denominator);

/* A straight map from an outer time to an inner one, through one point. `run` is positive. */
typedef struct reel_line {
    reel_wide inner;
    reel_ticks outer;
    int64_t rise, run;
} reel_line;

static inline reel_exact reel_line_inner(const reel_line *line, reel_exact outer)
{
    const reel_exact along = reel_exact_add(outer, -line->outer);
    return reel_exact_add(reel_exact_scale(along, line->rise, line->run), line->inner);
}

/* The line is not flat. */
static inline reel_exact reel_line_outer(const reel_line *line, reel_exact inner)
{
    const reel_exact along = reel_exact_add(inner, -line->inner);
    return reel_exact_add(reel_exact_scale(along, line->run, line->rise), line->outer);
}

#endif
