#include "systems/time/exact.h"

#define MOST_PARTS (INT64_C(1) << 62)

reel_wide reel_common_divisor(reel_wide a, reel_wide b)
{
    while (b != 0) {
        const reel_wide rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Reducing is slow, so it waits until the terms no longer fit. */
static reel_exact fitted(reel_wide ticks, reel_wide part, reel_wide parts)
{
    if (part == 0)
        return reel_exact_ticks(ticks);
    if (parts >= MOST_PARTS) {
        const reel_wide divisor = reel_common_divisor(parts, part);
        part /= divisor;
        parts /= divisor;
    }
    while (parts >= MOST_PARTS) {
        parts /= 2;
        part = reel_wide_min(part / 2 + part % 2, parts - 1);
    }
    return (reel_exact){ticks, (int64_t)part, (int64_t)parts};
}

reel_exact reel_exact_scale(reel_exact time, int64_t numerator, int64_t denominator)
{
    if (numerator == denominator)
        return time;
    if (denominator < 0) {
        numerator = -numerator;
        denominator = -denominator;
    }
    const reel_wide product = time.ticks * numerator;
    const reel_wide ticks = reel_divide_down(product, denominator);
    const reel_wide parts = (reel_wide)time.parts * denominator;
    const reel_wide part =
        (product - ticks * denominator) * time.parts + (reel_wide)time.part * numerator;
    const reel_wide carry = reel_divide_down(part, parts);
    return fitted(ticks + carry, part - carry * parts, parts);
}
