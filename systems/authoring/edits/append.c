/* Adding many keys at once. */
#include "systems/authoring/edits/key_edit.h"
#include "systems/authoring/model/value.h"

static reel_status read_desc(const reel_channel_view *view, const reel_keys_desc *given,
                             reel_keys_desc *keys, reel_error *error)
{
    *keys = reel_keys_defaults();
    if (!given)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the reel_keys_desc is null");
    REEL_TRY(reel_desc_read(keys, given, "reel_keys_desc", error));
    if (reel_type_is_stepped(view->type) || keys->components != view->count)
        return REEL_FAIL(error, REEL_ERROR_TYPE, "it has the wrong type: it is %s, and must be %s",
                         reel_describe_type(REEL_TYPE_FLOAT, keys->components).text,
                         reel_describe_type(view->type, view->count).text);
    if (keys->count > 0 && (!keys->times || !keys->values))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the times or the values are null");
    return reel_check_choice(keys->interp, REEL_INTERP_CUBIC, "its interp", error);
}

static reel_status check_key(const reel_keys_desc *keys, size_t index, reel_ticks earlier,
                             reel_error *error)
{
    const size_t first = index * keys->components;
    REEL_TRY(reel_check_time(keys->times[index], "its time", error));
    if (keys->times[index] < earlier)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "the keys are unsorted: it is earlier than the one before it");
    if (keys->in)
        REEL_TRY(reel_check_floats(&keys->in[first], keys->components, "its `in` slope", error));
    if (keys->out)
        REEL_TRY(reel_check_floats(&keys->out[first], keys->components, "its `out` slope", error));
    return reel_check_floats(&keys->values[first], keys->components, "its value", error);
}

static reel_status append(reel_document *document, const reel_channel_view *view,
                          const reel_keys_desc *keys)
{
    reel_key_shape shape = reel_default_shape();
    shape.automatic_in = !keys->in;
    shape.automatic_out = !keys->out;
    const reel_columns given = {.width = keys->components,
                                .shaped = keys->in || keys->out,
                                .count = (uint32_t)keys->count,
                                .times = (reel_ticks *)keys->times,
                                .values = (float *)keys->values,
                                .in_slopes = (float *)keys->in,
                                .out_slopes = (float *)keys->out,
                                .common_interp = (uint8_t)keys->interp,
                                .has_common_shape = true,
                                .shapes = &shape};
    return reel_keys_add(document, view, &given, NULL);
}

reel_status reel_channel_append(reel_document *document, reel_channel channel,
                                const reel_keys_desc *desc)
{
    reel_channel_view view;
    REEL_TRY(reel_channel_require(document, channel, &view));
    const uint32_t present = view.keys->count;
    reel_keys_desc keys;
    if (read_desc(&view, desc, &keys, &document->error) != REEL_OK)
        return reel_refuse_key(document, &view, "new ", present);
    if (keys.count == 0)
        return REEL_OK;
    REEL_TRY(reel_keys_check_limit(document, view.owner, keys.count));

    reel_ticks earlier = present > 0 ? reel_keys_time(view.keys, present - 1) : INT64_MIN;
    for (size_t i = 0; i < keys.count; earlier = keys.times[i++])
        if (check_key(&keys, i, earlier, &document->error) != REEL_OK)
            return reel_refuse_key(document, &view, "new ", present + i);

    return append(document, &view, &keys);
}
