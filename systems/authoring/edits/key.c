/* The public calls on keys. */
#include "systems/authoring/edits/key_edit.h"
#include "systems/authoring/model/value.h"
#include "systems/compiled/property.h"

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

static reel_status read_desc(reel_document *document, const reel_channel_view *view,
                             const reel_key_desc *given, reel_key_desc *key)
{
    reel_error *error = &document->error;
    *key = reel_key_defaults();
    if (!given)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the reel_key_desc is null");
    REEL_TRY(reel_desc_read(key, given, "reel_key_desc", error));
    REEL_TRY(reel_check_time(key->time, "its time", error));
    if (reel_channel_has_cuts(view)) {
        if (key->value.type != REEL_TYPE_NONE)
            return REEL_FAIL(error, REEL_ERROR_TYPE, "it has a camera, and no value");
        REEL_TRY(reel_object_require(document, NULL, REEL_OBJECT_TARGET, key->camera.id, NULL));
        key->value = reel_value_int((int32_t)key->camera.id);
    } else if (key->camera.id != 0) {
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "only a cut has a camera");
    }
    REEL_TRY(reel_check_value(&key->value, "its value", error));
    REEL_TRY(reel_check_type(&key->value, view->type, view->count, "its value", error));
    REEL_TRY(reel_check_choice(key->interp, REEL_INTERP_CUBIC, "its interp", error));
    REEL_TRY(reel_check_ease(key->ease, "its ease", error));
    if (view->role == REEL_CHANNEL_TIME_WARP && !reel_ease_is_bezier(key->ease))
        return REEL_FAIL(error, REEL_ERROR_UNSUPPORTED, "a time warp cannot have the ease %s",
                         reel_ease_name(key->ease));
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

/* One key in the form of columns. It points into itself. */
typedef struct single_key {
    reel_key_desc desc;
    reel_key_shape shape;
    reel_key_texts texts;
    uint64_t bits;
    reel_columns columns;
} single_key;

/* Fills in the rest from a checked `desc`. False if memory ran out. */
static bool make_columns(reel_document *document, single_key *single)
{
    reel_key_desc *key = &single->desc;
    single->texts = (reel_key_texts){key->data, key->extra};
    if (!reel_intern(document, &single->texts.data) ||
        !reel_intern(document, &single->texts.extra) ||
        (key->value.type == REEL_TYPE_STRING && !reel_intern(document, &key->value.as.string)))
        return false;

    const bool stepped = reel_type_is_stepped(key->value.type);
    const reel_key_shape *shape = &single->shape;
    single->shape = (reel_key_shape){.in_weight = key->in_weight,
                                     .out_weight = key->out_weight,
                                     .ease = key->ease,
                                     .eased = key->interp == REEL_INTERP_LINEAR &&
                                              !reel_ease_is_linear(key->ease),
                                     .automatic_in = key->in.type == REEL_TYPE_NONE,
                                     .automatic_out = key->out.type == REEL_TYPE_NONE};
    single->bits = stepped ? reel_stepped_bits(key->value.type, &key->value.as) : 0;
    single->columns = (reel_columns){
        .width = stepped ? 0 : key->value.count,
        .shaped = !is_default(shape),
        .has_texts = key->data || key->extra,
        .count = 1,
        .times = &key->time,
        .values = stepped ? (float *)&single->bits : (float *)reel_value_components(&key->value),
        .in_slopes = shape->automatic_in ? NULL : (float *)reel_value_components(&key->in),
        .out_slopes = shape->automatic_out ? NULL : (float *)reel_value_components(&key->out),
        .texts = &single->texts,
        .common_interp = (uint8_t)key->interp,
        .shapes = &single->shape};
    return true;
}

static reel_value floats_at(const reel_channel_view *view, const float *column, uint32_t slot)
{
    return reel_value_floats(&column[(size_t)slot * view->count], view->count);
}

static reel_key_desc describe(const reel_channel_view *view, uint32_t slot)
{
    const reel_columns *columns = &view->keys->columns;
    reel_key_desc key = reel_key_defaults();
    key.time = columns->times[slot];
    key.interp = (reel_interp)columns->interps[slot];
    key.value = reel_type_is_stepped(view->type)
                    ? reel_value_from_bits(view->type, columns->bits[slot])
                    : floats_at(view, columns->values, slot);
    key.value.type = view->type;
    if (reel_channel_has_cuts(view)) {
        key.camera.id = (uint32_t)key.value.as.integer;
        key.value = reel_value_none();
    }
    if (columns->shaped) {
        const reel_key_shape *shape = &columns->shapes[slot];
        key.ease = shape->ease;
        key.in_weight = shape->in_weight;
        key.out_weight = shape->out_weight;
        if (!shape->automatic_in)
            key.in = floats_at(view, columns->in_slopes, slot);
        if (!shape->automatic_out)
            key.out = floats_at(view, columns->out_slopes, slot);
    }
    if (columns->has_texts) {
        key.data = columns->texts[slot].data;
        key.extra = columns->texts[slot].extra;
    }
    return key;
}

reel_status reel_key_add(reel_document *document, reel_channel channel, const reel_key_desc *desc,
                         reel_key *out)
{
    reel_channel_view view;
    REEL_TRY(reel_channel_require(document, channel, &view));
    single_key key;
    if (read_desc(document, &view, desc, &key.desc) != REEL_OK)
        return reel_refuse_key(document, &view, "new ", view.keys->count);
    REEL_TRY(reel_keys_check_limit(document, view.owner, 1));
    if (!make_columns(document, &key))
        return REEL_REFUSE_MEMORY(document, view.owner);
    return reel_keys_add(document, &view, &key.columns, out);
}

reel_status reel_key_get(const reel_document *document, reel_key key, reel_key_desc *out)
{
    reel_channel_view view;
    uint32_t slot;
    if (!reel_key_open(document, key, &view, &slot))
        return document ? REEL_ERROR_STALE : REEL_ERROR_ARGUMENT;
    const reel_key_desc whole = describe(&view, slot);
    return reel_desc_write(out, &whole, "reel_key_desc", NULL);
}

reel_status reel_key_replace(reel_document *document, reel_key key, const reel_key_desc *desc,
                             bool goes_last)
{
    reel_channel_view view;
    uint32_t slot;
    REEL_TRY(reel_key_require(document, key, &view, &slot));
    single_key given;
    if (read_desc(document, &view, desc, &given.desc) != REEL_OK)
        return reel_refuse_key(document, &view, "", reel_keys_index(view.keys, slot));
    if (!make_columns(document, &given))
        return REEL_REFUSE_MEMORY(document, view.owner);
    return reel_keys_replace(document, &view, slot, &given.columns,
                             goes_last || given.desc.time != view.keys->columns.times[slot]);
}

reel_status reel_key_set(reel_document *document, reel_key key, const reel_key_desc *desc)
{
    return reel_key_replace(document, key, desc, false);
}

reel_status reel_key_move(reel_document *document, reel_key key, reel_ticks time)
{
    reel_channel_view view;
    uint32_t slot;
    REEL_TRY(reel_key_require(document, key, &view, &slot));
    reel_key_desc desc = describe(&view, slot);
    desc.time = time;
    return reel_key_replace(document, key, &desc, true);
}

reel_status reel_key_remove(reel_document *document, reel_key key)
{
    reel_channel_view view;
    uint32_t slot;
    REEL_TRY(reel_key_require(document, key, &view, &slot));
    return reel_keys_replace(document, &view, slot,
                             &(reel_columns){.width = view.keys->columns.width}, false);
}

size_t reel_key_count(const reel_document *document, reel_channel channel)
{
    reel_channel_view view;
    return reel_channel_open(document, channel, &view) ? view.keys->count : 0;
}

reel_key reel_key_at(const reel_document *document, reel_channel channel, size_t index)
{
    reel_channel_view view;
    if (!reel_channel_open(document, channel, &view) || index >= view.keys->count)
        return (reel_key){0};
    return reel_key_handle(&view, (uint32_t)index);
}

reel_key reel_key_find(const reel_document *document, reel_channel channel, reel_ticks time)
{
    reel_channel_view view;
    if (!reel_channel_open(document, channel, &view))
        return (reel_key){0};
    const uint32_t until = reel_keys_count_until(view.keys, time);
    return until > 0 ? reel_key_handle(&view, until - 1) : (reel_key){0};
}

reel_channel reel_key_channel(const reel_document *document, reel_key key)
{
    reel_channel_view view;
    uint32_t slot;
    if (!reel_key_open(document, key, &view, &slot))
        return (reel_channel){0};
    return reel_channel_of(document, view.owner, view.role);
}
