/* Reading the values of options. A bad one is a bad call, and its message names the option. */
#ifndef TOOLS_SUPPORT_PARSE_H
#define TOOLS_SUPPORT_PARSE_H

#include "tools/support/outcome.h"

#include <reel/time.h>

/* Whether the whole string is one finite number. */
bool is_number(const char *string, double *number);

/* Whether the whole string is one decimal integer. */
bool is_integer(const char *string, int64_t *integer);

outcome parse_integer(const char *option, const char *string, int64_t least, int64_t most,
                      int64_t *integer);

/* Frames a second: 24, 23.976 or 30000/1001. */
outcome parse_rate(const char *option, const char *string, reel_ratio *rate);

/* Seconds as 1.5, or at `rate` frames as 36f or timecode as 00:00:01:12. */
outcome parse_time(const char *option, const char *string, reel_ratio rate, double *seconds);

/* The nearest tick to `seconds`, within [0, duration]. */
reel_ticks clamped_ticks(double seconds, reel_ticks duration);

#endif
