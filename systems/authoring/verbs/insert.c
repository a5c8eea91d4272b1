/* Inserting a key that leaves its curve as it is. Eases and cubic segments are Bézier curves, and
 * are cut by de Casteljau's construction. */
#include "systems/authoring/model/value.h"
#include "systems/authoring/verbs/curve_edit.h"
#include "systems/clip/bezier.h"

#include <math.h>

/* One axis of a Bézier that has been cut: the left part's handles, the cut, the right part's. */
typedef struct cut_axis {
    double left[2], at, right[2];
} cut_axis;

typedef struct insertion {
    reel_curve_edit edit;
    uint32_t index; /* of the key before */
    reel_key_desc before, key, after;
} insertion;

static cut_axis cut(double p0, double p1, double p2, double p3, double s)
{
    const double a = p0 + (p1 - p0) * s;
    const double b = p1 + (p2 - p1) * s;
    const double c = p2 + (p3 - p2) * s;
    const double arriving = a + (b - a) * s;
    const double leaving = b + (c - b) * s;
    return (cut_axis){{a, arriving}, arriving + (leaving - arriving) * s, {leaving, c}};
}

/* False unless it lies in [0, 1], but for rounding. */
static bool set_share(float *share, double value)
{
    *share = (float)fmin(fmax(value, 0), 1);
    return value > -1e-7 && value < 1 + 1e-7;
}

static double progress_of(const insertion *job)
{
    return (double)(job->key.time - job->before.time) /
           (double)(job->after.time - job->before.time);
}

static bool cut_ease(insertion *job)
{
    const reel_ease ease = job->before.ease;
    const double s = reel_bezier_solve(ease.x1, ease.x2, progress_of(job));
    const cut_axis x = cut(0, ease.x1, ease.x2, 1, s);
    const cut_axis y = cut(0, ease.y1, ease.y2, 1, s);
    reel_ease *left = &job->before.ease;
    reel_ease *right = &job->key.ease;
    left->y1 = (float)(y.left[0] / y.at);
    left->y2 = (float)(y.left[1] / y.at);
    right->y1 = (float)((y.right[0] - y.at) / (1 - y.at));
    right->y2 = (float)((y.right[1] - y.at) / (1 - y.at));

    /* Where an overshoot passes a key's value, one part has no rise to scale its ease by. A linear
     * extrapolation follows the chord of the end segment, which the cut would change. */
    const reel_curve *curve = job->edit.curve;
    const float steepest =
        fmaxf(fmaxf(fabsf(left->y1), fabsf(left->y2)), fmaxf(fabsf(right->y1), fabsf(right->y2)));
    const bool keeps_ends =
        curve->type == REEL_TYPE_QUAT ||
        ((job->index > 0 || curve->before != REEL_EXTRAPOLATE_LINEAR) &&
         (job->index + 2 < curve->key_count || curve->after != REEL_EXTRAPOLATE_LINEAR));
    return steepest < 100 && keeps_ends && set_share(&left->x1, x.left[0] / x.at) &&
           set_share(&left->x2, x.left[1] / x.at) &&
           set_share(&right->x1, (x.right[0] - x.at) / (1 - x.at)) &&
           set_share(&right->x2, (x.right[1] - x.at) / (1 - x.at));
}

/* A rotation's key is not normalised, since its spline is only normalised afterwards. */
static bool cut_cubic(insertion *job)
{
    const uint32_t width = job->edit.curve->width;
    const double out_weight = job->before.out_weight;
    const double in_weight = job->after.in_weight;
    const double seconds = reel_ticks_to_seconds(job->after.time - job->before.time);
    const double s = reel_bezier_solve(out_weight, 1 - in_weight, progress_of(job));
    const cut_axis x = cut(0, out_weight, 1 - in_weight, 1, s);
    const double run = (x.right[0] - x.left[1]) * seconds;
    for (uint32_t c = 0; c < width; c++) {
        const double from = reel_value_components(&job->before.value)[c];
        const double to = reel_value_components(&job->after.value)[c];
        const cut_axis y =
            cut(from, from + reel_value_components(&job->before.out)[c] * out_weight * seconds,
                to - reel_value_components(&job->after.in)[c] * in_weight * seconds, to, s);
        job->edit.floats[c] = (float)y.at;
        job->edit.floats[width + c] = (float)((y.right[0] - y.left[1]) / run);
    }
    job->key.in = job->key.out = reel_value_floats(&job->edit.floats[width], width);
    if (job->before.out_weight == REEL_DEFAULT_HANDLE_WEIGHT &&
        job->after.in_weight == REEL_DEFAULT_HANDLE_WEIGHT)
        return true;
    return run > 0 && set_share(&job->before.out_weight, x.left[0] / x.at) &&
           set_share(&job->key.in_weight, 1 - x.left[1] / x.at) &&
           set_share(&job->key.out_weight, (x.right[0] - x.at) / (1 - x.at)) &&
           set_share(&job->after.in_weight, (1 - x.right[1]) / (1 - x.at));
}

static reel_value value_of(const insertion *job)
{
    reel_value value = reel_value_floats(job->edit.floats, job->edit.curve->width);
    value.type = job->edit.curve->type;
    return value;
}

static void read_key(const insertion *job, uint32_t index, reel_key_desc *key)
{
    *key = reel_key_defaults();
    (void)reel_key_get(job->edit.document, reel_key_handle(&job->edit.view, index), key);
    (void)reel_fix_slopes(job->edit.curve, index, key);
}

static reel_status insert_between(insertion *job)
{
    const reel_key before = reel_key_handle(&job->edit.view, job->index);
    const reel_key after = reel_key_handle(&job->edit.view, job->index + 1);
    read_key(job, job->index, &job->before);
    read_key(job, job->index + 1, &job->after);
    job->key.interp = job->before.interp;
    bool is_cut = true;
    if (job->before.interp == REEL_INTERP_CUBIC)
        is_cut = cut_cubic(job);
    else if (job->before.interp == REEL_INTERP_LINEAR && !reel_ease_is_linear(job->before.ease))
        is_cut = reel_ease_is_bezier(job->before.ease) && cut_ease(job);
    if (!is_cut)
        return REEL_REFUSE_ARGUMENT(
            job->edit.document, job->edit.view.owner,
            "%s %u: its ease or its handles cannot be cut at %.9g s without "
            "changing the curve",
            reel_key_noun(job->edit.view.owner, job->edit.view.role), job->index,
            reel_ticks_to_seconds(job->key.time));
    job->key.value = value_of(job);

    /* Long arrays in a desc last only until the next edit, so the second key is read again. */
    const float in_weight = job->after.in_weight;
    REEL_TRY(reel_key_set(job->edit.document, before, &job->before));
    read_key(job, job->index + 1, &job->after);
    job->after.in_weight = in_weight;
    return reel_key_set(job->edit.document, after, &job->after);
}

static reel_status insert(insertion *job, reel_channel channel, reel_key *out)
{
    const reel_curve *curve = job->edit.curve;
    const reel_ticks time = job->key.time;
    REEL_TRY(
        reel_require_time(job->edit.document, job->edit.view.owner, time, "the new key's time"));
    job->index = reel_curve_find_key(curve, time);
    if (curve->times[job->index] == time) {
        *out = reel_key_handle(&job->edit.view, job->index);
        return REEL_OK;
    }
    const uint32_t last = curve->key_count - 1;
    const bool is_inside = time > curve->times[0] && time < curve->times[last];
    if (!is_inside && last > 0 &&
        (curve->before != REEL_EXTRAPOLATE_HOLD || curve->after != REEL_EXTRAPOLATE_HOLD))
        return REEL_REFUSE_ARGUMENT(job->edit.document, job->edit.view.owner,
                                    "a key outside the others would change how `before` and "
                                    "`after` extend the curve");
    if (curve->width == 0) {
        job->key.value = reel_value_from_bits(curve->type, reel_curve_sample_bits(curve, time));
        return reel_key_add(job->edit.document, channel, &job->key, out);
    }

    /* Outside, the end key is repeated as authored, which keeps its automatic slopes flat. */
    memcpy(job->edit.floats, &curve->values[(size_t)job->index * curve->width],
           curve->width * sizeof(float));
    if (is_inside && curve->interps[job->index] == REEL_INTERP_LINEAR)
        reel_curve_sample(curve, time, job->edit.floats);
    job->key.value = value_of(job);
    if (is_inside) {
        REEL_TRY(insert_between(job));
    } else if (time > curve->times[last] && curve->interps[last] == REEL_INTERP_CUBIC) {
        read_key(job, last, &job->before);
        job->before.interp = REEL_INTERP_LINEAR;
        REEL_TRY(
            reel_key_set(job->edit.document, reel_key_handle(&job->edit.view, last), &job->before));
    }
    return reel_key_add(job->edit.document, channel, &job->key, out);
}

reel_status reel_channel_insert_key(reel_document *document, reel_channel channel, reel_ticks time,
                                    reel_key *out)
{
    insertion job = {.key = reel_key_defaults()};
    reel_key key = {0};
    job.key.time = time;
    REEL_TRY(reel_curve_edit_begin(document, channel, &job.edit));
    REEL_TRY(reel_curve_edit_end(&job.edit, insert(&job, channel, &key)));
    if (out)
        *out = key;
    return REEL_OK;
}
