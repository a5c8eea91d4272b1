/* Numbers and rates from the command line. */
#include "tools/support/parse.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool is_number(const char *string, double *number)
{
    char *end;
    *number = strtod(string, &end);
    return end != string && *end == '\0' && isfinite(*number);
}

bool is_integer(const char *string, int64_t *integer)
{
    char *end;
    errno = 0;
    *integer = strtoll(string, &end, 10);
    return end != string && *end == '\0' && errno == 0;
}

outcome parse_integer(const char *option, const char *string, int64_t least, int64_t most,
                      int64_t *integer)
{
    if (!is_integer(string, integer) || *integer < least || *integer > most)
        return FAIL(BAD_CALL, "%s needs a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                    option, least, most, string);
    return SUCCESS;
}

outcome parse_rate(const char *option, const char *string, reel_ratio *rate)
{
    char *end;
    double denominator = 1;
    const double numerator = strtod(string, &end);
    const bool is_whole = *end == '\0' || (*end == '/' && is_number(end + 1, &denominator));
    *rate = reel_ratio_from_double(numerator / denominator);
    if (!is_whole || rate->numerator <= 0 || rate->denominator <= 0)
        return FAIL(BAD_CALL, "%s needs a rate above zero, such as 24 or 30000/1001, not \"%s\"",
                    option, string);
    return SUCCESS;
}

outcome parse_time(const char *option, const char *string, reel_ratio rate, double *seconds)
{
    if (strpbrk(string, ":;")) {
        reel_ticks time;
        reel_error error;
        if (reel_ticks_from_timecode(string, rate, &time, &error) != REEL_OK)
            return FAIL(BAD_CALL, "%s: %s", option, error.message);
        *seconds = reel_ticks_to_seconds(time);
        return SUCCESS;
    }
    char *unit;
    *seconds = strtod(string, &unit);
    const bool is_frames = strcmp(unit, "f") == 0 || strcmp(unit, "F") == 0;
    if (is_frames)
        *seconds = *seconds * rate.denominator / rate.numerator;
    if (unit == string || (*unit && !is_frames) || !isfinite(*seconds))
        return FAIL(BAD_CALL,
                    "%s needs a number of seconds, frames as 12f, or timecode as 00:00:01:12, not "
                    "\"%s\"",
                    option, string);
    return SUCCESS;
}

reel_ticks clamped_ticks(double seconds, reel_ticks duration)
{
    if (seconds >= reel_ticks_to_seconds(duration))
        return duration;
    return seconds > 0 ? reel_ticks_from_seconds(seconds) : 0;
}
