/* Sampling one curve: every interpolation and extrapolation. The kernels do the common cases eight
 * at a time, and come here for the rest. */
#include "systems/clip/bezier.h"
#include "systems/clip/curve.h"
#include "systems/pose/formulas.h"
#include "systems/pose/rotation.h"

#include <math.h>

/* Some of a curve's components, and where their values go. */
typedef struct stretch {
    uint32_t first, count;
    float *values;
} stretch;

uint32_t reel_curve_find_key(const reel_curve *curve, reel_ticks time)
{
    uint32_t key = 0;
    for (uint32_t count = curve->key_count; count > 1; count -= count / 2)
        key += curve->times[key + count / 2] <= time ? count / 2 : 0;
    return key;
}

static double seconds_between(const reel_curve *curve, uint32_t key)
{
    return (double)(curve->times[key + 1] - curve->times[key]) / (double)REEL_TICKS_PER_SECOND;
}

static void sample_line(const reel_curve *curve, uint32_t key, float progress, stretch out)
{
    const float *from = curve->values + (size_t)key * curve->width + out.first;
    const float *to = from + curve->width;
    if (curve->type == REEL_TYPE_QUAT) {
        reel_rotation_slerp(from, to, progress, out.values);
        return;
    }
    for (uint32_t c = 0; c < out.count; c++)
        out.values[c] = reel_lerp_finite(from[c], to[c], progress);
}

/* For values that overflow floats. */
static void sample_bezier(const reel_curve *curve, uint32_t key, double progress, stretch out)
{
    const double out_weight = curve->shapes[key].out_weight;
    const double in_weight = curve->shapes[key + 1].in_weight;
    const double s = reel_bezier_solve(out_weight, 1 - in_weight, progress);
    const double seconds = seconds_between(curve, key);
    for (uint32_t c = 0; c < out.count; c++) {
        const size_t from = (size_t)key * curve->width + out.first + c;
        const size_t to = from + curve->width;
        const double start = curve->values[from];
        const double end = curve->values[to];
        out.values[c] = reel_finite_float(
            reel_bezier_at(start, start + curve->out_slopes[from] * out_weight * seconds,
                           end - curve->in_slopes[to] * in_weight * seconds, end, s));
    }
}

/* False if floats overflowed. */
static bool sample_hermite(const reel_curve *curve, uint32_t key, float progress, stretch out)
{
    const reel_hermite basis =
        reel_hermite_at(progress, (float)(curve->times[key + 1] - curve->times[key]));
    bool finite = true;
    for (uint32_t c = 0; c < out.count; c++) {
        const reel_segment_values values = reel_curve_spline(curve, key, out.first + c);
        out.values[c] = reel_hermite_value(basis, values.from, values.to, values.out, values.in);
        finite = finite && isfinite(out.values[c]);
    }
    return finite;
}

/* The value at a time, held beyond the ends. */
static void sample_held(const reel_curve *curve, reel_ticks time, stretch out)
{
    const uint32_t key = curve->style == REEL_CURVE_STILL ? 0 : reel_curve_find_key(curve, time);
    const reel_curve_style style = reel_curve_style_from(curve, key);
    const reel_ticks elapsed = time - curve->times[key];
    const reel_ticks length = curve->times[key + 1] - curve->times[key];
    const bool moving = style > REEL_CURVE_STEP && elapsed > 0 && length > 0;
    float progress = moving ? (float)elapsed / (float)length : 0;

    if (style == REEL_CURVE_EASED && moving) {
        progress = reel_ease_segment(curve->shapes[key].ease, elapsed, length);
    } else if (style == REEL_CURVE_WEIGHTED && moving) {
        const reel_key_shape *shapes = &curve->shapes[key];
        progress =
            reel_bezier_parameter(shapes[0].out_weight, 1.0 - shapes[1].in_weight, elapsed, length);
    }
    if (!reel_style_is_cubic(style)) {
        sample_line(curve, key, progress, out);
        return;
    }
    if (!sample_hermite(curve, key, progress, out))
        sample_bezier(curve, key, moving ? (double)elapsed / (double)length : 0, out);
    if (curve->type == REEL_TYPE_QUAT)
        reel_rotation_normalise(out.values);
}

/* What the curve does at a time: hold, if that is among its keys. */
static reel_extrapolation extrapolation_at(const reel_curve *curve, reel_ticks time)
{
    const reel_ticks first = curve->times[0];
    const reel_ticks last = curve->times[curve->key_count - 1];
    if ((time >= first && time <= last) || first == last || curve->style == REEL_CURVE_STILL)
        return REEL_EXTRAPOLATE_HOLD;
    const reel_extrapolation extrapolation = time < first ? curve->before : curve->after;
    if (curve->type == REEL_TYPE_FLOAT)
        return extrapolation;
    if (extrapolation == REEL_EXTRAPOLATE_LINEAR)
        return REEL_EXTRAPOLATE_HOLD;
    return extrapolation == REEL_EXTRAPOLATE_CYCLE_OFFSET ? REEL_EXTRAPOLATE_CYCLE : extrapolation;
}

/* Brings a time back among the keys, if the curve repeats, and counts the passes that took. */
static reel_ticks wrap(const reel_curve *curve, reel_extrapolation extrapolation, reel_ticks time,
                       int64_t *passes)
{
    *passes = 0;
    if (extrapolation == REEL_EXTRAPOLATE_HOLD || extrapolation == REEL_EXTRAPOLATE_LINEAR)
        return time;
    const reel_ticks first = curve->times[0];
    const reel_ticks period = curve->times[curve->key_count - 1] - first;
    *passes = (time - first) / period - ((time - first) % period < 0);
    const reel_ticks within = time - first - *passes * period;
    const bool mirrored = extrapolation == REEL_EXTRAPOLATE_OSCILLATE && *passes % 2 != 0;
    return first + (mirrored ? period - within : within);
}

/* In units a second, for the segment at one end. */
static double end_slope(const reel_curve *curve, bool after, uint32_t component)
{
    const uint32_t key = after ? curve->key_count - 2 : 0;
    const size_t from = (size_t)key * curve->width + component;
    const size_t to = from + curve->width;
    const double seconds = seconds_between(curve, key);
    if (curve->interps[key] == REEL_INTERP_CUBIC && curve->shapes)
        return after ? curve->in_slopes[to] : curve->out_slopes[from];
    if (curve->interps[key] == REEL_INTERP_STEP || seconds == 0)
        return 0;
    return ((double)curve->values[to] - curve->values[from]) / seconds;
}

void reel_curve_sample_stretch(const reel_curve *curve, reel_ticks time, uint32_t first,
                               uint32_t count, float *values)
{
    const reel_extrapolation extrapolation = extrapolation_at(curve, time);
    int64_t passes = 0;
    sample_held(curve, wrap(curve, extrapolation, time, &passes), (stretch){first, count, values});

    const size_t last_key = curve->key_count - 1;
    if (extrapolation == REEL_EXTRAPOLATE_LINEAR) {
        const bool after = time > curve->times[0];
        const double seconds =
            (double)(time - curve->times[after ? last_key : 0]) / (double)REEL_TICKS_PER_SECOND;
        for (uint32_t c = 0; c < count; c++)
            values[c] = reel_finite_float(values[c] + end_slope(curve, after, first + c) * seconds);
    } else if (extrapolation == REEL_EXTRAPOLATE_CYCLE_OFFSET) {
        const float *start = curve->values + first;
        const float *end = start + last_key * curve->width;
        for (uint32_t c = 0; c < count; c++)
            values[c] = reel_finite_float(values[c] + ((double)end[c] - start[c]) * (double)passes);
    }
}

void reel_curve_sample(const reel_curve *curve, reel_ticks time, float *value)
{
    reel_curve_sample_stretch(curve, time, 0, curve->width, value);
}

uint64_t reel_curve_sample_bits(const reel_curve *curve, reel_ticks time)
{
    int64_t passes = 0;
    const reel_ticks within = wrap(curve, extrapolation_at(curve, time), time, &passes);
    return curve->bits[reel_curve_find_key(curve, within)];
}
