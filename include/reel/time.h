/** @file
 * Time as whole ticks, and rates as ratios. Every function here is safe from any thread.
 */
#ifndef REEL_TIME_H
#define REEL_TIME_H

#include <reel/base.h>

REEL_BEGIN_DECLS

/** A time or a duration. The usual frame and audio rates all divide a second's ticks. */
typedef int64_t reel_ticks;

#define REEL_TICKS_PER_SECOND INT64_C(705600000)

/** The largest magnitude that a time may have: over 147 days, and exact in a double. */
#define REEL_TICKS_MAX (INT64_C(1) << 53)

/** What a conversion gives for NaN or a time out of range. Every call that takes a time refuses it.
 */
#define REEL_TICKS_INVALID INT64_MIN

/** An exact rate or speed. The denominator is positive. */
typedef struct reel_ratio {
    int32_t numerator;
    int32_t denominator;
} reel_ratio;

/** The nearest tick, halves up. */
REEL_API reel_ticks reel_ticks_from_seconds(double seconds);

/** The nearest tick to a frame at `rate` frames a second, halves up. */
REEL_API reel_ticks reel_ticks_from_frames(int64_t frames, reel_ratio rate);

REEL_API double reel_ticks_to_seconds(reel_ticks ticks);

/** The simplest ratio that is closest to `value`: 0.3 gives 3/10. NaN or a value out of range gives
 * a denominator of zero, which every call refuses. */
REEL_API reel_ratio reel_ratio_from_double(double value);

/** "01:00:10:05", or with drop-frame "01:00:10;05". It never grows. */
typedef struct reel_timecode {
    char text[48];
} reel_timecode;

/** The SMPTE timecode of the frame that holds a time. Hours go on past 24, and a time before zero
 * has a minus sign. Drop-frame is for 30000/1001 and its multiples. */
REEL_API reel_status reel_timecode_from_ticks(reel_ticks time, reel_ratio rate, bool drop_frame,
                                              reel_timecode *out, reel_error *error);

/** The start of a timecode's frame. A semicolon anywhere in it makes it drop-frame. */
REEL_API reel_status reel_ticks_from_timecode(const char *text, reel_ratio rate, reel_ticks *out,
                                              reel_error *error);

REEL_END_DECLS

#endif
