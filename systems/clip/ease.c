/* Bounce and elastic are Robert Penner's, with his constants. */
#include "systems/clip/ease.h"

#include "systems/clip/bezier.h"
#include "systems/clip/oscillation.h"

#include <math.h>

float reel_lerp_finite(float from, float to, float progress)
{
    const float value = reel_lerp(from, to, progress);
    return isfinite(value) ? value : reel_finite_float(from + ((double)to - from) * progress);
}

/* A ball that falls for a unit of time, and then bounces three times, each for half as long as the
 * last. */
static double bounce_out(double progress)
{
    const double time = progress * 2.75;
    const double peak = time < 1 ? 0 : time < 2 ? 1.5 : time < 2.5 ? 2.25 : 2.625;
    const double half_flight = time < 1 ? 1 : time < 2 ? 0.5 : time < 2.5 ? 0.25 : 0.125;
    return 1 - (half_flight * half_flight - (time - peak) * (time - peak));
}

/* A wave about the end that halves in height ten times. */
static double elastic_out(double progress, double period)
{
    float sine = 0;
    float cosine = 0;
    reel_wave(progress / period, &sine, &cosine);
    return progress >= 1 ? 1 : 1 - reel_decay(10 * REEL_LN_2 * progress) * cosine;
}

static double formula_out(reel_ease ease, double progress)
{
    return ease.x1 == REEL_EASE_BOUNCE
               ? bounce_out(progress)
               : elastic_out(progress, ease.y1 == REEL_EASE_IN_OUT ? 0.45 : 0.3);
}

static double formula_at(reel_ease ease, double progress)
{
    if (ease.y1 == REEL_EASE_OUT)
        return formula_out(ease, progress);
    if (ease.y1 == REEL_EASE_IN)
        return 1 - formula_out(ease, 1 - progress);
    const double from_middle = 2 * progress - 1;
    return (1 + copysign(formula_out(ease, fabs(from_middle)), from_middle)) / 2;
}

static float ease_at(reel_ease ease, double progress)
{
    if (!reel_ease_is_bezier(ease))
        return (float)formula_at(ease, progress);
    return reel_finite_float(
        reel_bezier_at(0, ease.y1, ease.y2, 1, reel_bezier_solve(ease.x1, ease.x2, progress)));
}

float reel_ease_apply(reel_ease ease, float progress)
{
    return reel_ease_is_linear(ease) ? progress : ease_at(ease, progress);
}

float reel_ease_segment(reel_ease ease, reel_ticks elapsed, reel_ticks length)
{
    if (reel_ease_is_linear(ease))
        return (float)elapsed / (float)length;
    if (reel_ease_is_bezier(ease)) {
        const float progress = reel_ease_progress(
            ease.y1, ease.y2, reel_bezier_parameter(ease.x1, ease.x2, elapsed, length));
        if (isfinite(progress))
            return progress;
    }
    return ease_at(ease, (double)elapsed / (double)length);
}
