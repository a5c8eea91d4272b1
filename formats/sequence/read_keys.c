/* Reads values, keys, events and markers. */
#include "formats/sequence/read.h"
#include "formats/sequence/times.h"

static reel_value read_floats(const reel_place *place, uint32_t count, reel_float_array *room)
{
    if (count <= 1 && !json_is_array(place->value))
        return reel_value_float(reel_json_float(place));
    if (count == 0)
        count = (uint32_t)json_array_size(place->value);
    if (count == 0)
        REEL_MALFORMED(place, "must have at least one number");
    if (!REEL_RESERVE(place, room, count))
        return reel_value_none();
    reel_json_floats(place, count, room->items);
    return reel_ok(place) ? reel_value_floats(room->items, count) : reel_value_none();
}

reel_value reel_read_value(const reel_place *place, reel_type type, uint32_t count,
                           reel_float_array *room)
{
    if (type == REEL_TYPE_INT)
        return reel_value_int((int32_t)reel_json_integer(place, INT32_MIN, INT32_MAX));
    if (type == REEL_TYPE_BOOL)
        return reel_value_bool(reel_json_bool(place));
    if (type == REEL_TYPE_STRING)
        return reel_value_string(reel_json_string(place));
    reel_value value = read_floats(place, count, room);
    value.type = type;
    return value;
}

reel_ease reel_read_ease(const reel_reader *reader, const reel_place *place)
{
    reel_ease ease = {0};
    const char *name = json_string_value(place->value);
    if (name && reel_ease_find(name, &ease) != REEL_OK)
        REEL_MALFORMED(place, "\"%.60s\" is not an ease, such as ease_in_out or ease_out_back",
                       name);
    if (name && !reel_ease_is_bezier(ease) && reader->version == 1)
        REEL_MALFORMED(place, "the ease %s needs \"reel\": 2", name);
    if (name || !place->value)
        return ease;
    float numbers[4] = {0};
    reel_json_floats(place, 4, numbers);
    if (numbers[0] < 0) /* it could pass for an ease that is no Bézier */
        REEL_MALFORMED(place, "has an x outside [0, 1]");
    return (reel_ease){numbers[0], numbers[1], numbers[2], numbers[3]};
}

static reel_value read_slope(const reel_place *place, reel_value like, reel_float_array *room)
{
    if (!place->value)
        return reel_value_none();
    if (like.type != REEL_TYPE_FLOAT && like.type != REEL_TYPE_QUAT)
        REEL_MALFORMED(place, "an int, a bool or a string steps, and has no slope");
    return read_floats(place, like.count, room);
}

/* The document would sort keys, and so hide a mistyped time. */
static void add_in_order(const reel_reader *reader, const reel_place *place, reel_key_desc *desc,
                         reel_channel channel, reel_ticks *previous)
{
    const reel_place time = reel_json_member(place, "time");
    desc->time = reel_read_time(&time, reader->rate);
    desc->data = reel_json_string_or(REEL_AT(place, "data"), NULL);
    if (desc->time < *previous)
        REEL_MALFORMED(&time, "is out of order: %.9g s comes after %.9g s",
                       reel_ticks_to_seconds(desc->time), reel_ticks_to_seconds(*previous));
    *previous = desc->time;
    if (reel_ok(place))
        reel_edited(place, reel_key_add(reader->document, channel, desc, NULL));
}

/* A spline keeps its keys' signs. With slopes of its own it is as its author made it. */
static bool turns_the_long_way(const reel_key_desc *from, const reel_key_desc *to)
{
    if (from->interp != REEL_INTERP_CUBIC || from->value.type != REEL_TYPE_QUAT ||
        to->time == from->time ||
        (from->out.type != REEL_TYPE_NONE && to->in.type != REEL_TYPE_NONE))
        return false;
    double dot = 0;
    for (int c = 0; c < 4; c++)
        dot += (double)from->value.as.floats[c] * to->value.as.floats[c];
    return dot < 0;
}

void reel_read_keys(reel_reader *reader, const reel_place *list, reel_value like,
                    reel_channel channel)
{
    reel_ticks previous = INT64_MIN;
    reel_key_desc before = reel_key_defaults();
    REEL_EACH_ITEM (key, list) {
        reel_key_desc desc = reel_key_defaults();
        desc.extra = reel_reader_extra(reader, &key, reel_key_fields);
        desc.value = reel_read_value(REEL_AT(&key, "value"), like.type, like.count, &reader->value);
        desc.interp = (reel_interp)reel_json_choice_or(REEL_AT(&key, "interp"), reel_interp_words,
                                                       (int)desc.interp);
        desc.ease = reel_read_ease(reader, REEL_AT(&key, "ease"));
        desc.in = read_slope(REEL_AT(&key, "in"), like, &reader->in);
        desc.out = read_slope(REEL_AT(&key, "out"), like, &reader->out);
        desc.in_weight = reel_json_float_or(REEL_AT(&key, "in_weight"), desc.in_weight);
        desc.out_weight = reel_json_float_or(REEL_AT(&key, "out_weight"), desc.out_weight);
        add_in_order(reader, &key, &desc, channel, &previous);
        if (reel_ok(&key) && turns_the_long_way(&before, &desc))
            reel_warn(&key, "has the opposite sign to the cubic key before it, so the rotation "
                            "goes the long way round; negate its four numbers for the short way");
        before = desc;
    }
}

void reel_read_events(reel_reader *reader, const reel_place *list, reel_channel channel)
{
    reel_ticks previous = INT64_MIN;
    REEL_EACH_ITEM (event, list) {
        reel_key_desc desc = reel_key_defaults();
        desc.extra = reel_reader_extra(reader, &event, reel_event_fields);
        desc.value = reel_value_string(reel_json_string(REEL_AT(&event, "name")));
        add_in_order(reader, &event, &desc, channel, &previous);
    }
}

void reel_read_cuts(reel_reader *reader, const reel_place *list, reel_channel channel)
{
    reel_ticks previous = INT64_MIN;
    REEL_EACH_ITEM (cut, list) {
        reel_key_desc desc = reel_key_defaults();
        desc.extra = reel_reader_extra(reader, &cut, reel_cut_fields);
        desc.camera = reel_read_target_name(REEL_AT(&cut, "camera"));
        add_in_order(reader, &cut, &desc, channel, &previous);
    }
}
