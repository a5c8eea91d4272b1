/* Rewriting rotation keys so that a curve goes the short way between them. */
#include "systems/authoring/verbs/retime.h"

#include <math.h>

static void negate(reel_key_desc *key, uint32_t component)
{
    reel_value *const values[] = {&key->value, &key->in, &key->out};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (values[i]->type != REEL_TYPE_NONE)
            values[i]->as.floats[component] = -values[i]->as.floats[component];
}

static void follow_quaternion(const float *previous, reel_key_desc *key)
{
    double dot = 0;
    for (int c = 0; c < 4; c++)
        dot += (double)previous[c] * key->value.as.floats[c];
    for (uint32_t c = 0; dot < 0 && c < 4; c++)
        negate(key, c);
}

/* Adds whole turns, and returns how far from `previous` that leaves the angles. */
static double unwind(const float *previous, reel_value *angles)
{
    double distance = 0;
    for (uint32_t c = 0; c < angles->count; c++) {
        const double turns = floor(((double)previous[c] - angles->as.floats[c]) / 360 + 0.5);
        angles->as.floats[c] = (float)(angles->as.floats[c] + 360 * turns);
        distance += fabs((double)previous[c] - angles->as.floats[c]);
    }
    return distance;
}

/* Half a turn more about each axis, with the middle angle negated, is the same rotation. */
static void follow_angles(const float *previous, reel_euler_order order, reel_key_desc *key)
{
    static const uint32_t middle_axes[] = {
        [REEL_EULER_XYZ] = 1, [REEL_EULER_XZY] = 2, [REEL_EULER_YXZ] = 0,
        [REEL_EULER_YZX] = 2, [REEL_EULER_ZXY] = 0, [REEL_EULER_ZYX] = 1};
    reel_key_desc other = *key;
    const double distance = unwind(previous, &key->value);
    if (key->value.count == 1)
        return;
    negate(&other, middle_axes[order]);
    for (int c = 0; c < 3; c++)
        other.value.as.floats[c] += 180;
    if (unwind(previous, &other.value) < distance)
        *key = other;
}

static reel_status make_continuous(reel_document *document, const reel_channel_view *view,
                                   reel_euler_order order)
{
    reel_value previous = {0};
    for (uint32_t i = 0; i < view->keys->count; i++) {
        const reel_key key = reel_key_handle(view, i);
        reel_key_desc desc = reel_key_defaults();
        REEL_TRY(reel_key_get(document, key, &desc));
        const reel_value old = desc.value;
        if (i > 0 && order == REEL_EULER_NONE)
            follow_quaternion(previous.as.floats, &desc);
        else if (i > 0)
            follow_angles(previous.as.floats, order, &desc);
        previous = desc.value;
        if (memcmp(old.as.floats, previous.as.floats, old.count * sizeof(float)) != 0)
            REEL_TRY(reel_key_set(document, key, &desc));
    }
    return REEL_OK;
}

reel_status reel_channel_make_continuous(reel_document *document, reel_channel channel)
{
    reel_channel_view view;
    REEL_TRY(reel_channel_require(document, channel, &view));
    reel_euler_order order = REEL_EULER_NONE;
    if (view.owner->kind == REEL_OBJECT_SECTION && view.role == REEL_CHANNEL_MAIN) {
        const reel_track_desc *track = REEL_DESC(track, view.owner->owner);
        order = track->euler;
        if (track->property.id != 0 && order == REEL_EULER_NONE)
            order = REEL_DESC(property, reel_object_of(document, track->property.id))->euler;
    }
    if (view.type != REEL_TYPE_QUAT && order == REEL_EULER_NONE)
        return REEL_REFUSE(document, view.owner, REEL_ERROR_TYPE,
                           "its keys are neither quaternions nor Euler angles");
    reel_journal_begin(document);
    return reel_journal_end(document, make_continuous(document, &view, order));
}
