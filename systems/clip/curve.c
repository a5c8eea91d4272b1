/* Making a curve: its storage, its automatic slopes, and what its segments have in common. */
#include "systems/clip/curve.h"

#include "lib/support/counted.h"
#include "systems/pose/rotation.h"

#include <float.h>
#include <math.h>
#include <reel/key.h>

/* Below this, no difference of values and no slope times a segment's length overflows a float. */
#define LARGEST_SAFE_MAGNITUDE 1e30F
#define LARGEST_SAFE_EASE 1e6F

enum {
    OVERREAD_FLOATS = 3
};

typedef struct stored_curve {
    reel_counted counted;
    reel_curve curve;
} stored_curve;

static reel_counted *counted_of(const reel_curve *curve)
{
    return (reel_counted *)((char *)curve - offsetof(stored_curve, curve));
}

bool reel_curve_begin(const reel_allocator *allocator, reel_curve_draft *draft)
{
    const size_t keys = draft->key_count;
    const bool stepped = draft->width == 0;
    const bool shaped = draft->shaped && !stepped;
    if ((uint64_t)keys * draft->width > SIZE_MAX / 256)
        return false;
    const size_t value_bytes = stepped
                                   ? keys * sizeof(uint64_t)
                                   : ((keys + 1) * draft->width + OVERREAD_FLOATS) * sizeof(float);

    size_t size = sizeof(stored_curve);
    const size_t times = reel_make_room(&size, (keys + 1) * sizeof(reel_ticks), sizeof(reel_ticks));
    const size_t values = reel_make_room(&size, value_bytes, sizeof(uint64_t));
    const size_t slopes = reel_make_room(&size, shaped ? 2 * value_bytes : 0, sizeof(float));
    const size_t shapes =
        reel_make_room(&size, draft->shaped ? keys * sizeof(reel_key_shape) : 0, sizeof(float));
    const size_t interps = reel_make_room(&size, keys, 1);
    stored_curve *stored = reel_counted_create(allocator, size, _Alignof(stored_curve));
    if (!stored)
        return false;

    char *bytes = (char *)stored;
    draft->times = (reel_ticks *)(bytes + times);
    draft->interps = (uint8_t *)(bytes + interps);
    draft->values = stepped ? NULL : (float *)(bytes + values);
    draft->bits = stepped ? (uint64_t *)(bytes + values) : NULL;
    draft->in_slopes = shaped ? (float *)(bytes + slopes) : NULL;
    draft->out_slopes = shaped ? (float *)(bytes + slopes + value_bytes) : NULL;
    draft->shapes = draft->shaped ? (reel_key_shape *)(bytes + shapes) : NULL;
    draft->curve = &stored->curve;
    stored->curve = (reel_curve){.type = draft->type,
                                 .width = draft->width,
                                 .key_count = draft->key_count,
                                 .times = draft->times,
                                 .interps = draft->interps,
                                 .values = draft->values,
                                 .bits = draft->bits,
                                 .in_slopes = draft->in_slopes,
                                 .out_slopes = draft->out_slopes,
                                 .shapes = draft->shapes};
    return true;
}

/* Unlike fmin(), which must look for NaNs, this is one instruction. */
static double lesser(double a, double b)
{
    return a < b ? a : b;
}

/* Flat at the ends and at extremes; elsewhere limited so that the curve cannot overshoot. */
static float automatic_slope(const reel_curve *curve, uint32_t key, uint32_t component)
{
    if (key == 0 || key + 1 == curve->key_count)
        return 0;
    const float *value = curve->values + (size_t)key * curve->width + component;
    const double rise_before = (double)*value - *(value - curve->width);
    const double rise_after = (double)*(value + curve->width) - *value;
    const double before = (double)(curve->times[key] - curve->times[key - 1]);
    const double after = (double)(curve->times[key + 1] - curve->times[key]);
    if (rise_before * rise_after <= 0 || before + after == 0)
        return 0;

    double steepness = fabs(rise_before + rise_after) / (before + after);
    if (before > 0)
        steepness = lesser(steepness, 3 * fabs(rise_before) / before);
    if (after > 0)
        steepness = lesser(steepness, 3 * fabs(rise_after) / after);
    return (float)copysign(lesser(steepness * (double)REEL_TICKS_PER_SECOND, FLT_MAX), rise_after);
}

static void resolve_slopes(const reel_curve_draft *draft)
{
    for (uint32_t key = 0; key < draft->key_count; key++) {
        const reel_key_shape *shape = &draft->shapes[key];
        if (!shape->automatic_in && !shape->automatic_out)
            continue;
        for (uint32_t c = 0; c < draft->width; c++) {
            const float slope = automatic_slope(draft->curve, key, c);
            if (shape->automatic_in)
                draft->in_slopes[(size_t)key * draft->width + c] = slope;
            if (shape->automatic_out)
                draft->out_slopes[(size_t)key * draft->width + c] = slope;
        }
    }
}

static void add_spare_key(const reel_curve_draft *draft)
{
    const size_t width = draft->width;
    const size_t end = draft->key_count * width;
    draft->times[draft->key_count] = draft->times[draft->key_count - 1];
    if (draft->values) {
        memcpy(draft->values + end, draft->values + end - width, width * sizeof(float));
        memset(draft->values + end + width, 0, OVERREAD_FLOATS * sizeof(float));
    }
    if (draft->in_slopes) {
        memset(draft->in_slopes + end, 0, (width + OVERREAD_FLOATS) * sizeof(float));
        memset(draft->out_slopes + end, 0, (width + OVERREAD_FLOATS) * sizeof(float));
    }
}

static bool all_within(const float *floats, size_t count, float magnitude)
{
    /* In rows of a fixed length, so that the compiler uses vectors: an edit comes here. */
    enum {
        ROW = 16
    };
    int within = 1;
    size_t i = 0;
    for (; floats && i + ROW <= count; i += ROW) {
        for (size_t lane = 0; lane < ROW; lane++)
            within &= fabsf(floats[i + lane]) <= magnitude;
    }
    for (; floats && i < count; i++)
        within &= fabsf(floats[i]) <= magnitude;
    return within;
}

static bool curve_is_within(const reel_curve *curve, float values, float slopes)
{
    const size_t count = (size_t)curve->key_count * curve->width;
    return all_within(curve->values, count, values) &&
           all_within(curve->in_slopes, count, slopes) &&
           all_within(curve->out_slopes, count, slopes);
}

static bool is_still(const reel_curve *curve)
{
    const size_t later_keys = curve->key_count - 1;
    if (curve->bits)
        return memcmp(curve->bits, curve->bits + 1, later_keys * sizeof(uint64_t)) == 0;
    return later_keys == 0 || (memcmp(curve->values, curve->values + curve->width,
                                      later_keys * curve->width * sizeof(float)) == 0 &&
                               curve_is_within(curve, FLT_MAX, 0));
}

static inline reel_curve_style segment_style(const reel_curve *curve, uint32_t key)
{
    const reel_key_shape *shapes = curve->shapes;
    if (curve->interps[key] == REEL_INTERP_STEP)
        return REEL_CURVE_STEP;
    if (!shapes)
        return REEL_CURVE_LINEAR;
    if (curve->interps[key] == REEL_INTERP_LINEAR)
        return shapes[key].eased ? REEL_CURVE_EASED : REEL_CURVE_LINEAR;
    const bool weighted = shapes[key].out_weight != REEL_DEFAULT_HANDLE_WEIGHT ||
                          shapes[key + 1].in_weight != REEL_DEFAULT_HANDLE_WEIGHT;
    return weighted ? REEL_CURVE_WEIGHTED : REEL_CURVE_HERMITE;
}

reel_curve_style reel_curve_style_from(const reel_curve *curve, uint32_t key)
{
    if (curve->style < REEL_CURVE_MIXED)
        return curve->style;
    return key + 1 < curve->key_count ? segment_style(curve, key) : REEL_CURVE_STEP;
}

reel_segment_values reel_curve_spline(const reel_curve *curve, uint32_t key, uint32_t component)
{
    const size_t from = (size_t)key * curve->width + component;
    const size_t to = from + curve->width;
    reel_segment_values values = {curve->values[from], curve->values[to], curve->out_slopes[from],
                                  curve->in_slopes[to]};
    if (curve->style != REEL_CURVE_HERMITE) {
        values.out *= 3 * curve->shapes[key].out_weight;
        values.in *= 3 * curve->shapes[key + 1].in_weight;
    }
    return values;
}

static bool has_unpackable_ease(const reel_curve *curve)
{
    for (uint32_t key = 0; curve->shapes && key < curve->key_count; key++) {
        const reel_key_shape *shape = &curve->shapes[key];
        if (shape->eased &&
            (!reel_ease_is_bezier(shape->ease) || fabsf(shape->ease.y1) > LARGEST_SAFE_EASE ||
             fabsf(shape->ease.y2) > LARGEST_SAFE_EASE))
            return true;
    }
    return false;
}

static reel_curve_style style_of(const reel_curve *curve)
{
    if (is_still(curve))
        return REEL_CURVE_STILL;
    if (curve->bits || !curve_is_within(curve, LARGEST_SAFE_MAGNITUDE, LARGEST_SAFE_MAGNITUDE) ||
        curve->times[curve->key_count - 1] - curve->times[0] > REEL_TICKS_MAX)
        return REEL_CURVE_UNPACKED;
    const reel_curve_style style = segment_style(curve, 0);
    uint32_t alike = 1;
    while (alike + 1 < curve->key_count && segment_style(curve, alike) == style)
        alike++;
    if (alike + 1 == curve->key_count && style <= REEL_CURVE_HERMITE)
        return style;
    return has_unpackable_ease(curve) ? REEL_CURVE_UNPACKED : REEL_CURVE_MIXED;
}

static bool needs_normalising(const reel_curve *curve)
{
    for (size_t key = 0; curve->type == REEL_TYPE_QUAT && key < curve->key_count; key++) {
        if (!reel_rotation_is_unit(curve->values + 4 * key))
            return true;
    }
    return false;
}

const reel_curve *reel_curve_finish(reel_curve_draft *draft)
{
    reel_curve *curve = draft->curve;
    curve->before = draft->before;
    curve->after = draft->after;
    if (draft->in_slopes)
        resolve_slopes(draft);
    add_spare_key(draft);
    curve->style = (uint8_t)style_of(curve);
    curve->needs_normalising = needs_normalising(curve);
    return curve;
}

void reel_curve_retain(const reel_curve *curve)
{
    if (curve)
        reel_counted_retain(counted_of(curve));
}

void reel_curve_release(const reel_curve *curve)
{
    if (curve && reel_counted_drop(counted_of(curve)))
        reel_counted_destroy(counted_of(curve));
}
