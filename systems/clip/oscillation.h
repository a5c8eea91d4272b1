/* Decay and waves without libm, whose last bits differ from one platform to the next. */
#ifndef REEL_CLIP_OSCILLATION_H
#define REEL_CLIP_OSCILLATION_H

#include "systems/pose/formulas.h"

#include <stdint.h>
#include <string.h>

#define REEL_TAU 6.283185307179586
#define REEL_LN_2 0.6931471805599453

/* To the nearest whole number, below 2^51. */
static inline double reel_round_double(double value)
{
    return (value + 0x1.8p52) - 0x1.8p52;
}

/* e to the power of minus `exponent`, which is zero or more, to a part in 10^11. */
static inline double reel_decay(double exponent)
{
    if (exponent > 700)
        return 0;
    const double halvings = reel_round_double(exponent * (1 / REEL_LN_2));
    const double x = halvings * REEL_LN_2 - exponent;
    const double x2 = x * x;
    const double x4 = x2 * x2;
    /* Taylor's series, in pairs of terms that need not wait for each other. */
    const double series =
        ((1 + x) + x2 * (1.0 / 2 + x * (1.0 / 6))) +
        x4 * (((1.0 / 24 + x * (1.0 / 120)) + x2 * (1.0 / 720 + x * (1.0 / 5040))) +
              x4 * (1.0 / 40320 + x * (1.0 / 362880)));
    const uint64_t bits = (uint64_t)(1023 - (int)halvings) << 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return series * power;
}

/* The sine and cosine of an angle of zero or more turns. */
static inline void reel_wave(double turns, float *sine, float *cosine)
{
    const double part = turns < 0x1p51 ? turns - reel_round_double(turns) : 0;
    reel_half_angle((float)(720 * part), sine, cosine);
}

#endif
