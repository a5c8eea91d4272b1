#include "tests/kernels/reference.h"

#include <math.h>

double reference_dot(const double a[4], const double b[4])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

double reference_normalise(double q[4])
{
    const double length = sqrt(reference_dot(q, q));
    for (int c = 0; c < 4; c++)
        q[c] = length > 0 ? q[c] / length : c == 3;
    return length;
}

void reference_multiply(const double a[4], const double b[4], double product[4])
{
    double result[4] = {0, 0, 0, 2 * a[3] * b[3] - reference_dot(a, b)};
    for (int c = 0; c < 3; c++) {
        const double cross = a[(c + 1) % 3] * b[(c + 2) % 3] - a[(c + 2) % 3] * b[(c + 1) % 3];
        result[c] = a[3] * b[c] + b[3] * a[c] + cross;
    }
    memcpy(product, result, sizeof result);
}

void reference_slerp(const float from[4], const float to[4], double progress, double result[4])
{
    double a[4] = {from[0], from[1], from[2], from[3]};
    double b[4] = {to[0], to[1], to[2], to[3]};
    reference_normalise(a);
    reference_normalise(b);
    const double side = reference_dot(a, b) < 0 ? -1 : 1;
    const double angle = fmax(acos(fmin(side * reference_dot(a, b), 1)), 1e-12);
    for (int c = 0; c < 4; c++)
        result[c] = sin((1 - progress) * angle) * a[c] + sin(progress * angle) * side * b[c];
    reference_normalise(result);
}

void reference_euler(const double degrees[3], reel_euler_order order, double rotation[4])
{
    static const char *const names[] = {
        [REEL_EULER_XYZ] = "xyz", [REEL_EULER_XZY] = "xzy", [REEL_EULER_YXZ] = "yxz",
        [REEL_EULER_YZX] = "yzx", [REEL_EULER_ZXY] = "zxy", [REEL_EULER_ZYX] = "zyx"};
    double product[4] = {0, 0, 0, 1};
    for (const char *axis = names[order]; *axis; axis++) {
        const double half = degrees[*axis - 'x'] * M_PI / 360;
        double turn[4] = {0, 0, 0, cos(half)};
        turn[*axis - 'x'] = sin(half);
        reference_multiply(turn, product, product);
    }
    memcpy(rotation, product, sizeof product);
}

static double seconds(reel_ticks ticks)
{
    return (double)ticks / 705600000;
}

static double value_of(const reel_curve *curve, uint32_t key, uint32_t c)
{
    return curve->values[key * curve->width + c];
}

static double chord(const reel_curve *curve, uint32_t from, uint32_t to, uint32_t c)
{
    return (value_of(curve, to, c) - value_of(curve, from, c)) /
           seconds(curve->times[to] - curve->times[from]);
}

static double slope_of(const reel_curve *curve, uint32_t key, uint32_t c, bool out)
{
    if (!(out ? curve->shapes[key].automatic_out : curve->shapes[key].automatic_in))
        return (out ? curve->out_slopes : curve->in_slopes)[key * curve->width + c];
    if (key == 0 || key == curve->key_count - 1)
        return 0;
    const double before = value_of(curve, key - 1, c);
    const double here = value_of(curve, key, c);
    const double after = value_of(curve, key + 1, c);
    if (!(here > fmin(before, after) && here < fmax(before, after)))
        return 0;
    const double limit =
        3 * fmin(fabs(chord(curve, key - 1, key, c)), fabs(chord(curve, key, key + 1, c)));
    return fmax(-limit, fmin(limit, chord(curve, key - 1, key + 1, c)));
}

static double de_casteljau(double a, double b, double c, double d, double s)
{
    double points[4] = {a, b, c, d};
    for (int left = 3; left > 0; left--) {
        for (int i = 0; i < left; i++)
            points[i] += (points[i + 1] - points[i]) * s;
    }
    return points[0];
}

static double bisect(double x1, double x2, double x)
{
    double s = 0.5;
    for (int bit = 2; bit < 55; bit++)
        s += ldexp(de_casteljau(0, x1, x2, 1, s) < x ? 1 : -1, -bit);
    return s;
}

/* Moves the time among the keys if the curve repeats, and says what else is to be done. */
static reel_extrapolation fold(const reel_curve *curve, reel_ticks *time, double *passes)
{
    const reel_ticks first = curve->times[0];
    const reel_ticks period = curve->times[curve->key_count - 1] - first;
    if (period == 0 || (*time >= first && *time <= first + period))
        return REEL_EXTRAPOLATE_HOLD;
    const reel_extrapolation mode = *time < first ? curve->before : curve->after;
    if (mode >= REEL_EXTRAPOLATE_CYCLE) {
        const reel_ticks loop = mode == REEL_EXTRAPOLATE_OSCILLATE ? 2 * period : period;
        const reel_ticks within = ((*time - first) % loop + loop) % loop;
        *passes = (double)(*time - first - within) / (double)loop;
        *time = first + (within > period ? loop - within : within);
    }
    return curve->type == REEL_TYPE_FLOAT ? mode : REEL_EXTRAPOLATE_HOLD;
}

static uint32_t key_at(const reel_curve *curve, reel_ticks time)
{
    uint32_t key = 0;
    while (key + 1 < curve->key_count && curve->times[key + 1] <= time)
        key++;
    return key;
}

uint32_t reference_key(const reel_curve *curve, reel_ticks time)
{
    double passes = 0;
    fold(curve, &time, &passes);
    return key_at(curve, time);
}

static double sample_cubic(const reel_curve *curve, uint32_t key, double progress, double *value)
{
    const double length = seconds(curve->times[key + 1] - curve->times[key]);
    const double out = curve->shapes[key].out_weight;
    const double in = curve->shapes[key + 1].in_weight;
    const double s = bisect(out, 1 - in, progress);
    for (uint32_t c = 0; c < curve->width; c++) {
        const double a = value_of(curve, key, c);
        const double d = value_of(curve, key + 1, c);
        value[c] = de_casteljau(a, a + slope_of(curve, key, c, true) * out * length,
                                d - slope_of(curve, key + 1, c, false) * in * length, d, s);
    }
    if (curve->type == REEL_TYPE_QUAT)
        return (2 + length) / fmin(1, reference_normalise(value));
    return 20 + length;
}

static double sample_among_keys(const reel_curve *curve, reel_ticks time, double *value)
{
    const uint32_t key = key_at(curve, time);
    const bool held = time <= curve->times[key] || key == curve->key_count - 1 ||
                      curve->interps[key] == REEL_INTERP_STEP;
    const uint32_t next = held ? key : key + 1;
    double progress =
        held ? 0
             : seconds(time - curve->times[key]) / seconds(curve->times[next] - curve->times[key]);
    if (!held && curve->interps[key] == REEL_INTERP_CUBIC)
        return sample_cubic(curve, key, progress, value);

    const bool eased = !held && curve->shapes && curve->shapes[key].eased;
    if (eased) {
        const reel_ease ease = curve->shapes[key].ease;
        progress = de_casteljau(0, ease.y1, ease.y2, 1, bisect(ease.x1, ease.x2, progress));
    }
    if (curve->type == REEL_TYPE_QUAT) {
        reference_slerp(curve->values + 4 * key, curve->values + 4 * next, progress, value);
        return eased ? 4 : 1;
    }
    for (uint32_t c = 0; c < curve->width; c++)
        value[c] = (1 - progress) * value_of(curve, key, c) + progress * value_of(curve, next, c);
    return 20;
}

double reference_sample(const reel_curve *curve, reel_ticks time, double *value)
{
    double passes = 0;
    const reel_extrapolation mode = fold(curve, &time, &passes);
    double scale = sample_among_keys(curve, time, value);

    const uint32_t last = curve->key_count - 1;
    const bool early = time < curve->times[0];
    const uint32_t segment = early ? 0 : last - 1;
    const uint32_t end = early ? 0 : last;
    for (uint32_t c = 0; c < curve->width; c++) {
        if (mode == REEL_EXTRAPOLATE_CYCLE_OFFSET) {
            value[c] += passes * (value_of(curve, last, c) - value_of(curve, 0, c));
        } else if (mode == REEL_EXTRAPOLATE_LINEAR) {
            double slope = 0;
            if (curve->interps[segment] == REEL_INTERP_CUBIC)
                slope = slope_of(curve, end, c, early);
            else if (curve->interps[segment] == REEL_INTERP_LINEAR &&
                     curve->times[segment] < curve->times[segment + 1])
                slope = chord(curve, segment, segment + 1, c);
            value[c] += slope * seconds(time - curve->times[end]);
        }
        scale = fmax(scale, fabs(value[c]));
    }
    return scale;
}
