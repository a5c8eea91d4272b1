/* Asking a channel about its curve, without playing it. */
#include "lib/support/float_mode.h"
#include "systems/authoring/model/document.h"
#include "systems/authoring/model/value.h"

/* False if memory ran out. */
static bool sample(reel_document *document, const reel_channel_view *view, reel_ticks time,
                   reel_value *out)
{
    if (view->owner->kind != REEL_OBJECT_SECTION) {
        /* Events and markers have no curve. The last one holds, and so does the first before it. */
        const uint32_t until = reel_keys_count_until(view->keys, time);
        const uint32_t slot = reel_keys_slot(view->keys, until > 0 ? until - 1 : 0);
        *out = reel_value_from_bits(view->type, view->keys->columns.bits[slot]);
        return true;
    }
    const reel_curve *curve;
    if (!reel_channel_curve(document, view->owner, view->role, &curve))
        return false;
    if (reel_type_is_stepped(view->type)) {
        *out = reel_value_from_bits(view->type, reel_curve_sample_bits(curve, time));
        return true;
    }
    float *floats = reel_spare_floats(document, view);
    if (!floats)
        return false;
    reel_curve_sample(curve, time, floats);
    *out = reel_value_floats(floats, view->count);
    out->type = view->type;
    return true;
}

reel_status reel_channel_sample(reel_document *document, reel_channel channel, reel_ticks time,
                                reel_value *out)
{
    reel_channel_view view;
    REEL_TRY(reel_channel_require(document, channel, &view));
    if (!out)
        return REEL_REFUSE_ARGUMENT(document, view.owner, "the place for the sample is null");
    if (reel_check_time(time, "the time to sample", &document->error) != REEL_OK)
        return REEL_REFUSE_ARGUMENT(document, view.owner, "%s", document->error.message);
    if (reel_channel_has_cuts(&view))
        return REEL_REFUSE(document, view.owner, REEL_ERROR_TYPE, "cuts have cameras, not values");
    if (view.keys->count == 0)
        return REEL_REFUSE(document, view.owner, REEL_ERROR_NOT_FOUND,
                           "the channel has no key to sample");

    const reel_float_mode mode = reel_float_mode_enter();
    const bool sampled = sample(document, &view, time, out);
    reel_float_mode_leave(mode);
    return sampled ? REEL_OK : REEL_REFUSE_MEMORY(document, view.owner);
}

reel_status reel_key_slopes(reel_document *document, reel_key key, reel_value *in, reel_value *out)
{
    reel_channel_view view;
    uint32_t slot;
    REEL_TRY(reel_key_require(document, key, &view, &slot));
    if (!in || !out)
        return REEL_REFUSE_ARGUMENT(document, view.owner, "the place for a slope is null");
    if (reel_type_is_stepped(view.type))
        return REEL_REFUSE(document, view.owner, REEL_ERROR_TYPE, "%s has no slopes",
                           reel_describe_type(view.type, 1).text);
    const size_t width = view.count;
    float *answer = reel_spare_floats(document, &view);
    if (!answer)
        return REEL_REFUSE_MEMORY(document, view.owner);

    /* A slope depends only on the key's neighbours, and the channel's curve may have no slopes. */
    const uint32_t index = reel_keys_index(view.keys, slot);
    const uint32_t first = index - (index > 0);
    const uint32_t last = index + (index + 1 < view.keys->count);
    const reel_float_mode mode = reel_float_mode_enter();
    const reel_curve *curve =
        reel_keys_to_curve(reel_heap(document), view.keys, first, last - first + 1,
                           (reel_curve_draft){.type = view.type, .shaped = true});
    reel_float_mode_leave(mode);
    if (!curve)
        return REEL_REFUSE_MEMORY(document, view.owner);

    memcpy(answer, &curve->in_slopes[(index - first) * width], width * sizeof *answer);
    memcpy(answer + width, &curve->out_slopes[(index - first) * width], width * sizeof *answer);
    reel_curve_release(curve);
    *in = reel_value_floats(answer, view.count);
    *out = reel_value_floats(answer + width, view.count);
    return REEL_OK;
}
