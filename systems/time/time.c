/* Conversions between seconds, frames, ticks and ratios. */
#include "systems/time/exact.h"

#include <math.h>

static reel_ticks in_range(reel_wide ticks)
{
    return ticks < -REEL_TICKS_MAX || ticks > REEL_TICKS_MAX ? REEL_TICKS_INVALID
                                                             : (reel_ticks)ticks;
}

/* A double below 2^32 in magnitude, as `numerator / 2^shift`. Whole numbers keep the conversions
 * exact, and free of the host's rounding mode. Anything under 2^-47 counts as zero. */
static reel_wide as_fraction(double value, int *shift)
{
    int exponent = 0;
    const int64_t numerator = (int64_t)ldexp(frexp(value, &exponent), 53);
    *shift = exponent < -47 ? 1 : 53 - exponent;
    return exponent < -47 ? 0 : numerator;
}

reel_ticks reel_ticks_from_seconds(double seconds)
{
    if (!(fabs(seconds) < 0x1p32))
        return REEL_TICKS_INVALID;
    int shift = 0;
    reel_wide scaled = as_fraction(seconds, &shift) * REEL_TICKS_PER_SECOND;
    /* The double nearest to a half tick may lie just below it. Where doubles are far finer than
     * ticks, half of the last bit makes that up. */
    if (shift > 40)
        scaled += REEL_TICKS_PER_SECOND / 2;
    return in_range(reel_divide_nearest(scaled, (reel_wide)1 << shift));
}

reel_ticks reel_ticks_from_frames(int64_t frames, reel_ratio rate)
{
    if (rate.numerator <= 0 || rate.denominator <= 0)
        return REEL_TICKS_INVALID;
    const reel_wide scaled = (reel_wide)frames * rate.denominator * REEL_TICKS_PER_SECOND;
    return in_range(reel_divide_nearest(scaled, rate.numerator));
}

double reel_ticks_to_seconds(reel_ticks ticks)
{
    if (ticks == REEL_TICKS_INVALID)
        return NAN;
    return (double)ticks / (double)REEL_TICKS_PER_SECOND;
}

typedef struct fraction {
    reel_wide numerator, denominator;
} fraction;

/* Whether a candidate rounds to the double `value`, whose numerator is its 53 significant bits. */
static bool rounds_to(fraction candidate, fraction value)
{
    if (candidate.denominator == 0)
        return false;
    const reel_wide gap =
        candidate.numerator * value.denominator - value.numerator * candidate.denominator;
    return 2 * (gap < 0 ? -gap : gap) <= candidate.denominator;
}

/* Follows the continued fraction of a double that is not negative, until a step gives that double
 * or no longer fits. */
static fraction closest_that_fits(fraction wanted)
{
    fraction value = wanted;
    fraction older = {0, 1};
    fraction newer = {1, 0};
    while (value.denominator != 0 && !rounds_to(newer, wanted)) {
        const reel_wide term = value.numerator / value.denominator;
        const reel_wide rest = value.numerator % value.denominator;
        reel_wide taken = term;
        if (newer.numerator != 0)
            taken = reel_wide_min(taken, (INT32_MAX - older.numerator) / newer.numerator);
        if (newer.denominator != 0)
            taken = reel_wide_min(taken, (INT32_MAX - older.denominator) / newer.denominator);
        /* Part of a term is an improvement only if it is more than half of it. */
        if (taken < term && 2 * taken <= term)
            break;
        const fraction next = {older.numerator + taken * newer.numerator,
                               older.denominator + taken * newer.denominator};
        older = newer;
        newer = next;
        if (taken < term)
            break;
        value = (fraction){value.denominator, rest};
    }
    return newer;
}

reel_ratio reel_ratio_from_double(double value)
{
    if (!(fabs(value) <= INT32_MAX))
        return (reel_ratio){0, 0};
    int shift = 0;
    const reel_wide numerator = as_fraction(fabs(value), &shift);
    const fraction ratio = closest_that_fits((fraction){numerator, (reel_wide)1 << shift});
    return (reel_ratio){(int32_t)(value < 0 ? -ratio.numerator : ratio.numerator),
                        (int32_t)ratio.denominator};
}
