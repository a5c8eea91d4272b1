/* The public calls on keys. */
#include "systems/authoring/document.h"
#include "systems/authoring/value.h"

static reel_status check_slope(const reel_channel_view *view, reel_value slope, float weight,
                               const char *what, reel_error *error)
{
    if (!(weight >= 0 && weight <= 1))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the weight of %s is NaN or outside [0, 1]",
                         what);
    if (slope.type == REEL_TYPE_NONE)
        return REEL_OK;
    if (reel_type_is_stepped(view->type))
        return REEL_FAIL(error, REEL_ERROR_TYPE, "%s is given, but %s has none", what,
                         reel_describe_type(view->type, 1).text);
    REEL_TRY(reel_check_value(&slope, what, error));
    if (slope.type == REEL_TYPE_QUAT)
        slope.type = REEL_TYPE_FLOAT;
    return reel_check_type(&slope, REEL_TYPE_FLOAT, view->count, what, error);
}

static reel_status read_desc(const reel_channel_view *view, const reel_key_desc *given,
                             reel_key_desc *key, reel_error *error)
{
    *key = reel_key_defaults();
    if (!given)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the reel_key_desc is null");
    REEL_TRY(reel_desc_read(key, given, "reel_key_desc", error));
    REEL_TRY(reel_check_time(key->time, "its time", error));
    REEL_TRY(reel_check_value(&key->value, "its value", error));
    REEL_TRY(reel_check_type(&key->value, view->type, view->count, "its value", error));
    REEL_TRY(reel_check_choice(key->interp, REEL_INTERP_CUBIC, "its interp", error));
    REEL_TRY(reel_check_ease(key->ease, "its ease", error));
    REEL_TRY(check_slope(view, key->in, key->in_weight, "its `in` slope", error));
    return check_slope(view, key->out, key->out_weight, "its `out` slope", error);
}

static bool is_default(const reel_key_shape *shape)
{
    const reel_key_shape plain = reel_default_shape();
    return shape->automatic_in && shape->automatic_out && shape->in_weight == plain.in_weight &&
           shape->out_weight == plain.out_weight &&
           memcmp(&shape->ease, &plain.ease, sizeof plain.ease) == 0;
}

/* Copies a checked desc into columns of its own. False if memory ran out. */
static bool store(reel_document *document, reel_key_desc key, reel_columns *out)
{
    reel_key_notes notes = {key.data, key.extra};
    if (!reel_intern(document, &notes.data) || !reel_intern(document, &notes.extra) ||
        (key.value.type == REEL_TYPE_STRING && !reel_intern(document, &key.value.as.string)))
        return false;

    const bool stepped = reel_type_is_stepped(key.value.type);
    reel_key_shape shape = {.in_weight = key.in_weight,
                            .out_weight = key.out_weight,
                            .ease = key.ease,
                            .eased =
                                key.interp == REEL_INTERP_LINEAR && !reel_ease_is_linear(key.ease),
                            .automatic_in = key.in.type == REEL_TYPE_NONE,
                            .automatic_out = key.out.type == REEL_TYPE_NONE};
    uint8_t interp = (uint8_t)key.interp;
    uint64_t bits = stepped ? reel_value_to_bits(&key.value) : 0;
    const reel_columns given = {
        .width = stepped ? 0 : key.value.count,
        .times = &key.time,
        .interps = &interp,
        .values = (float *)reel_value_components(&key.value),
        .bits = &bits,
        .in_slopes = shape.automatic_in ? NULL : (float *)reel_value_components(&key.in),
        .out_slopes = shape.automatic_out ? NULL : (float *)reel_value_components(&key.out),
        .shapes = &shape,
        .notes = &notes};
    *out = (reel_columns){.width = given.width,
                          .capacity = 1,
                          .shaped = !is_default(&shape),
                          .noted = notes.data || notes.extra,
                          .count = 1};
    if (!reel_columns_allocate(reel_heap(document), out))
        return false;
    reel_columns_copy(out, 0, &given, 0, 1);
    return true;
}

static reel_value floats_at(const reel_channel_view *view, const float *column, uint32_t index)
{
    return reel_value_floats(&column[(size_t)index * view->count], view->count);
}

static reel_key_desc describe(const reel_channel_view *view, uint32_t index)
{
    const reel_columns *columns = view->columns;
    reel_key_desc key = reel_key_defaults();
    key.time = columns->times[index];
    key.interp = (reel_interp)columns->interps[index];
    key.value = reel_type_is_stepped(view->type)
                    ? reel_value_from_bits(view->type, columns->bits[index])
                    : floats_at(view, columns->values, index);
    key.value.type = view->type;
    if (columns->shaped) {
        const reel_key_shape *shape = &columns->shapes[index];
        key.ease = shape->ease;
        key.in_weight = shape->in_weight;
        key.out_weight = shape->out_weight;
        if (!shape->automatic_in)
            key.in = floats_at(view, columns->in_slopes, index);
        if (!shape->automatic_out)
            key.out = floats_at(view, columns->out_slopes, index);
    }
    if (columns->noted) {
        key.data = columns->notes[index].data;
        key.extra = columns->notes[index].extra;
    }
    return key;
}

reel_status reel_key_add(reel_document *document, reel_channel channel, const reel_key_desc *desc,
                         reel_key *out)
{
    reel_channel_view view;
    REEL_TRY(reel_channel_require(document, channel, &view));
    reel_key_desc key;
    if (read_desc(&view, desc, &key, &document->error) != REEL_OK)
        return reel_refuse_key(document, &view, "new ", view.columns->count);
    REEL_TRY(reel_keys_check_limit(document, view.owner, 1));
    reel_columns added;
    if (!store(document, key, &added))
        return REEL_REFUSE_MEMORY(document, view.owner);
    const uint32_t index = reel_columns_count_until(view.columns, key.time);
    REEL_TRY(reel_keys_edit(document, &view, index, 0, index, added));
    if (out)
        out->id = document->last_key_id;
    return REEL_OK;
}

reel_status reel_key_get(const reel_document *document, reel_key key, reel_key_desc *out)
{
    reel_channel_view view;
    uint32_t index;
    if (!reel_key_open(document, key, &view, &index))
        return document ? REEL_ERROR_STALE : REEL_ERROR_ARGUMENT;
    const reel_key_desc whole = describe(&view, index);
    return reel_desc_write(out, &whole, "reel_key_desc", NULL);
}

static reel_status replace(reel_document *document, const reel_channel_view *view, uint32_t index,
                           const reel_key_desc *desc, bool moves)
{
    reel_key_desc key;
    if (read_desc(view, desc, &key, &document->error) != REEL_OK)
        return reel_refuse_key(document, view, "", index);
    reel_columns added;
    if (!store(document, key, &added))
        return REEL_REFUSE_MEMORY(document, view->owner);
    uint32_t new_index = index;
    if (moves || key.time != view->columns->times[index]) {
        new_index = reel_columns_count_until(view->columns, key.time);
        new_index -= new_index > index;
    }
    return reel_keys_edit(document, view, index, 1, new_index, added);
}

reel_status reel_key_set(reel_document *document, reel_key key, const reel_key_desc *desc)
{
    reel_channel_view view;
    uint32_t index;
    REEL_TRY(reel_key_require(document, key, &view, &index));
    return replace(document, &view, index, desc, false);
}

reel_status reel_key_move(reel_document *document, reel_key key, reel_ticks time)
{
    reel_channel_view view;
    uint32_t index;
    REEL_TRY(reel_key_require(document, key, &view, &index));
    reel_key_desc desc = describe(&view, index);
    desc.time = time;
    return replace(document, &view, index, &desc, true);
}

reel_status reel_key_remove(reel_document *document, reel_key key)
{
    reel_channel_view view;
    uint32_t index;
    REEL_TRY(reel_key_require(document, key, &view, &index));
    return reel_keys_edit(document, &view, index, 1, index, (reel_columns){0});
}

size_t reel_key_count(const reel_document *document, reel_channel channel)
{
    reel_channel_view view;
    return reel_channel_open(document, channel, &view) ? view.columns->count : 0;
}

reel_key reel_key_at(const reel_document *document, reel_channel channel, size_t index)
{
    reel_channel_view view;
    if (!reel_channel_open(document, channel, &view) || index >= view.columns->count)
        return (reel_key){0};
    return reel_key_handle(&view, (uint32_t)index);
}

reel_key reel_key_find(const reel_document *document, reel_channel channel, reel_ticks time)
{
    reel_channel_view view;
    if (!reel_channel_open(document, channel, &view))
        return (reel_key){0};
    const uint32_t until = reel_columns_count_until(view.columns, time);
    return until > 0 ? reel_key_handle(&view, until - 1) : (reel_key){0};
}

reel_channel reel_key_channel(const reel_document *document, reel_key key)
{
    reel_channel_view view;
    uint32_t index;
    if (!reel_key_open(document, key, &view, &index))
        return (reel_channel){0};
    return reel_channel_of(document, view.owner, view.role);
}
