/* Removing the keys that a curve can do without. From each key that stays, one segment is stretched
 * as far as it keeps within the tolerance, found by doubling and then halving the reach. */
#include "systems/authoring/verbs/curve_edit.h"

#include <math.h>

enum {
    CHECKS_A_BEND = 4
};

typedef struct reduction {
    reel_curve_edit edit;
    double tolerance; /* for a rotation, as the distance between unit quaternions */
    bool out_of_memory;
} reduction;

/* The curve of two keys alone, with the slopes that they have now. */
static const reel_curve *shortcut(const reduction *job, uint32_t from, uint32_t to)
{
    const reel_curve *curve = job->edit.curve;
    reel_curve_draft draft = {.type = curve->type,
                              .width = curve->width,
                              .key_count = 2,
                              .shaped = curve->shapes != NULL};
    if (!reel_curve_begin(reel_heap(job->edit.document), &draft))
        return NULL;
    const reel_columns keys = reel_columns_borrow(curve);
    reel_columns pair = reel_columns_of_draft(&draft);
    reel_columns_copy(&pair, 0, &keys, from, 1);
    reel_columns_copy(&pair, 1, &keys, to, 1);
    for (int i = 0; draft.shapes && i < 2; i++)
        draft.shapes[i].automatic_in = draft.shapes[i].automatic_out = false;
    return reel_curve_finish(&draft);
}

static bool is_near(const reduction *job, const reel_curve *other, reel_ticks time)
{
    const uint32_t width = job->edit.curve->width;
    if (width == 0)
        return reel_curve_sample_bits(job->edit.curve, time) == reel_curve_sample_bits(other, time);
    const float *a = job->edit.floats;
    const float *b = &job->edit.floats[width];
    reel_curve_sample(job->edit.curve, time, job->edit.floats);
    reel_curve_sample(other, time, &job->edit.floats[width]);
    double largest = 0;
    double squares[2] = {0, 0};
    for (uint32_t c = 0; c < width; c++) {
        largest = fmax(largest, fabs((double)a[c] - b[c]));
        squares[0] += ((double)a[c] - b[c]) * ((double)a[c] - b[c]);
        squares[1] += ((double)a[c] + b[c]) * ((double)a[c] + b[c]);
    }
    const bool is_rotation = job->edit.curve->type == REEL_TYPE_QUAT;
    return (is_rotation ? sqrt(fmin(squares[0], squares[1])) : largest) <= job->tolerance;
}

static bool bends(const reel_curve *curve, uint32_t key)
{
    return curve->type == REEL_TYPE_QUAT || curve->interps[key] == REEL_INTERP_CUBIC ||
           (curve->shapes && curve->shapes[key].eased);
}

/* Each old segment is checked at its start and just before its end, where it may jump. */
static bool can_skip(reduction *job, uint32_t from, uint32_t to)
{
    const reel_curve *curve = job->edit.curve;
    const reel_curve *direct = shortcut(job, from, to);
    bool is_within = direct != NULL;
    job->out_of_memory |= !direct;
    for (uint32_t key = from; is_within && key < to; key++) {
        const reel_ticks length = curve->times[key + 1] - curve->times[key];
        /* A bounce or an elastic ease turns too often for these checks, so its keys stay. */
        is_within = !curve->shapes || !curve->shapes[key].eased ||
                    reel_ease_is_bezier(curve->shapes[key].ease);
        const int checks = bends(curve, key) || bends(curve, from) ? CHECKS_A_BEND : 1;
        for (int i = 0; is_within && length > 0 && i <= checks; i++)
            is_within = is_near(job, direct, curve->times[key] + (length - 1) * i / checks);
    }
    reel_curve_release(direct);
    return is_within;
}

static uint32_t farthest(reduction *job, uint32_t from, uint32_t limit)
{
    uint32_t reached = from + 1;
    uint32_t step = 1;
    for (; step <= limit - reached && can_skip(job, from, reached + step); step *= 2)
        reached += step;
    while ((step /= 2) > 0)
        if (step <= limit - reached && can_skip(job, from, reached + step))
            reached += step;
    return reached;
}

/* A linear extrapolation follows the end segment, so that stays as it is. */
static bool must_stay(const reduction *job, uint32_t index, uint32_t removed)
{
    const reel_curve *curve = job->edit.curve;
    const reel_keys *keys = job->edit.view.keys;
    if (index + 1 == curve->key_count || (index == 1 && curve->before == REEL_EXTRAPOLATE_LINEAR) ||
        (index + 2 == curve->key_count && curve->after == REEL_EXTRAPOLATE_LINEAR))
        return true;
    if (!keys->columns.has_texts)
        return false;
    const reel_key_texts texts = keys->columns.texts[reel_keys_slot(keys, index - removed)];
    return texts.data || texts.extra;
}

static reel_status fix_slopes(const reduction *job, uint32_t index, uint32_t removed,
                              reel_interp arriving)
{
    const reel_curve *curve = job->edit.curve;
    const reel_key key = reel_key_handle(&job->edit.view, index - removed);
    reel_key_desc desc = reel_key_defaults();
    REEL_TRY(reel_key_get(job->edit.document, key, &desc));
    const bool arrives = curve->in_slopes && arriving == REEL_INTERP_CUBIC && !desc.in.count;
    if (arrives)
        desc.in = reel_value_floats(&curve->in_slopes[(size_t)index * curve->width], curve->width);
    return reel_fix_slopes(curve, index, &desc) || arrives
               ? reel_key_set(job->edit.document, key, &desc)
               : REEL_OK;
}

static reel_status reduce(reduction *job)
{
    if (!(job->tolerance >= 0))
        return REEL_REFUSE_ARGUMENT(job->edit.document, job->edit.view.owner,
                                    "the tolerance is NaN or negative");

    /* A turn by a moves a unit quaternion by 2 sin(a / 4). Two terms of its series are less. */
    const double quarter = fmin(job->tolerance, 180) * (M_PI / 720);
    if (job->edit.curve->type == REEL_TYPE_QUAT)
        job->tolerance = 2 * quarter * (1 - quarter * quarter / 6);

    uint32_t removed = 0;
    for (uint32_t from = 0, limit = 0, to; from + 1 < job->edit.curve->key_count; from = to) {
        while (limit <= from || !must_stay(job, limit, removed))
            limit++;
        to = farthest(job, from, limit);
        if (job->out_of_memory)
            return REEL_REFUSE_MEMORY(job->edit.document, job->edit.view.owner);
        if (to == from + 1)
            continue;
        REEL_TRY(fix_slopes(job, from, removed, REEL_INTERP_LINEAR));
        REEL_TRY(fix_slopes(job, to, removed, (reel_interp)job->edit.curve->interps[from]));
        for (uint32_t key = from + 1; key < to; key++)
            REEL_TRY(reel_key_remove(job->edit.document,
                                     reel_key_handle(&job->edit.view, key - removed++)));
    }
    return REEL_OK;
}

reel_status reel_channel_reduce(reel_document *document, reel_channel channel, double tolerance)
{
    reduction job = {.tolerance = tolerance};
    REEL_TRY(reel_curve_edit_begin(document, channel, &job.edit));
    return reel_curve_edit_end(&job.edit, reduce(&job));
}
