#include "tests/semantics/reference.h"

#include <math.h>

static const quad zero = {{0, 0, 0, 0}};

double quad_dot(quad a, quad b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2] + a.at[3] * b.at[3];
}

quad quad_sum(quad a, double scale, quad b)
{
    for (int c = 0; c < 4; c++)
        a.at[c] += scale * b.at[c];
    return a;
}

quad quad_unit(quad rotation)
{
    const double length = sqrt(quad_dot(rotation, rotation));
    return length > 0 ? quad_sum(zero, 1 / length, rotation) : (quad){{0, 0, 0, 1}};
}

quad quad_of(const float floats[4])
{
    return (quad){{floats[0], floats[1], floats[2], floats[3]}};
}

static double bezier(double a, double b, double c, double d, double s)
{
    const double r = 1 - s;
    return r * r * r * a + 3 * r * r * s * b + 3 * r * s * s * c + s * s * s * d;
}

static double parameter_at(double x1, double x2, double x)
{
    double low = 0;
    double high = 1;
    for (int i = 0; i < 60 && x > 0; i++) {
        const double middle = (low + high) / 2;
        *(bezier(0, x1, x2, 1, middle) < x ? &low : &high) = middle;
    }
    return low;
}

double reference_ease(reel_ease ease, double progress)
{
    if (ease.x1 == ease.y1 && ease.x2 == ease.y2)
        return progress;
    return bezier(0, ease.y1, ease.y2, 1, parameter_at(ease.x1, ease.x2, progress));
}

static double chord(const model_key *from, const model_key *to, int c)
{
    return ((double)to->value[c] - from->value[c]) / (to->time - from->time);
}

static double slope_of(const model_curve *curve, int index, bool leaving, int c)
{
    const model_key *key = &curve->keys[index];
    if (leaving ? key->has_out : key->has_in)
        return leaving ? key->out[c] : key->in[c];
    if (index == 0 || index == curve->count - 1 ||
        !((key->value[c] - key[-1].value[c]) * (key[1].value[c] - key->value[c]) > 0))
        return 0;
    const double most = 3 * fmin(fabs(chord(key - 1, key, c)), fabs(chord(key, key + 1, c)));
    return fmax(-most, fmin(most, chord(key - 1, key + 1, c)));
}

static quad slerp(quad from, quad to, double progress)
{
    const double sign = quad_dot(from, to) < 0 ? -1 : 1;
    const double angle = acos(fmin(1, sign * quad_dot(from, to)));
    if (angle < 1e-9)
        return from;
    const quad start = quad_sum(zero, sin((1 - progress) * angle), from);
    return quad_sum(start, sign * sin(progress * angle), to);
}

static double share(float weight)
{
    return weight == REEL_DEFAULT_HANDLE_WEIGHT ? 1.0 / 3 : weight;
}

static quad held(const model_curve *curve, model_property property, reel_ticks time)
{
    int index = 0;
    while (index + 1 < curve->count && ticks(curve->keys[index + 1].time) <= time)
        index++;
    const model_key *key = &curve->keys[index];
    const quad from = quad_of(key->value);
    if (index + 1 == curve->count || time < ticks(key->time) || property == MODE ||
        key->interp == REEL_INTERP_STEP)
        return from;

    const quad to = quad_of(key[1].value);
    const double length = key[1].time - key->time;
    const double progress = (double)(time - ticks(key->time)) / (double)ticks(length);
    if (key->interp == REEL_INTERP_LINEAR) {
        const double eased = reference_ease(key->ease, progress);
        return property == ROTATION ? slerp(quad_unit(from), quad_unit(to), eased)
                                    : quad_sum(from, eased, quad_sum(to, -1, from));
    }
    const double out = share(key->out_weight);
    const double in = share(key[1].in_weight);
    const double s = parameter_at(out, 1 - in, progress);
    quad value;
    for (int c = 0; c < 4; c++)
        value.at[c] =
            bezier(from.at[c], from.at[c] + slope_of(curve, index, true, c) * out * length,
                   to.at[c] - slope_of(curve, index + 1, false, c) * in * length, to.at[c], s);
    return value;
}

static quad end_slope(const model_curve *curve, bool after)
{
    const model_key *from = &curve->keys[after ? curve->count - 2 : 0];
    quad slope = zero;
    for (int c = 0; c < 4; c++) {
        if (from->interp == REEL_INTERP_CUBIC)
            slope.at[c] = slope_of(curve, after ? curve->count - 1 : 0, !after, c);
        else if (from->interp == REEL_INTERP_LINEAR && from[1].time > from->time)
            slope.at[c] = chord(from, from + 1, c);
    }
    return slope;
}

static quad extrapolated(const model_section *section, const model_curve *curve,
                         model_property property, reel_ticks time)
{
    const model_key *last_key = &curve->keys[curve->count - 1];
    const reel_ticks first = ticks(curve->keys[0].time);
    const reel_ticks last = ticks(last_key->time);
    const reel_extrapolation mode = time < first ? section->desc.before : section->desc.after;
    const bool is_number = property != ROTATION && property != MODE;
    if ((time >= first && time <= last) || first == last || mode == REEL_EXTRAPOLATE_HOLD ||
        (mode == REEL_EXTRAPOLATE_LINEAR && !is_number))
        return held(curve, property, time);
    if (mode == REEL_EXTRAPOLATE_LINEAR) {
        const double beyond = (double)(time - (time > last ? last : first)) / (double)ticks(1);
        return quad_sum(held(curve, property, time), beyond, end_slope(curve, time > last));
    }
    const double passes = floor((double)(time - first) / (double)(last - first));
    const reel_ticks along = time - first - (reel_ticks)passes * (last - first);
    if (mode == REEL_EXTRAPOLATE_OSCILLATE && fmod(passes, 2) != 0)
        return held(curve, property, last - along);
    const quad rise = quad_sum(quad_of(last_key->value), -1, quad_of(curve->keys[0].value));
    const bool offsets = mode == REEL_EXTRAPOLATE_CYCLE_OFFSET && is_number;
    return quad_sum(held(curve, property, first + along), offsets ? passes : 0, rise);
}

quad reference_sample(const model_section *section, const model_curve *curve,
                      model_property property, reel_ticks time)
{
    const quad value = extrapolated(section, curve, property, time);
    return property == ROTATION ? quad_unit(value) : value;
}
