/* Writes values, keys, events and markers. */
#include "formats/sequence/times.h"
#include "formats/sequence/write.h"

void reel_write_value(reel_emitter *out, const char *key, reel_value value)
{
    if (value.type == REEL_TYPE_NONE)
        return;
    if (value.type == REEL_TYPE_INT)
        reel_emit_integer(out, key, value.as.integer);
    else if (value.type == REEL_TYPE_BOOL)
        reel_emit_bool(out, key, value.as.boolean);
    else if (value.type == REEL_TYPE_STRING)
        reel_emit_string(out, key, value.as.string);
    else if (value.count == 1)
        reel_emit_float(out, key, value.as.floats[0]);
    else
        reel_emit_floats(out, key, reel_value_components(&value), value.count);
}

void reel_write_ease(reel_emitter *out, const char *key, reel_ease ease)
{
    if (ease.x1 == 0 && ease.y1 == 0 && ease.x2 == 0 && ease.y2 == 0)
        return;
    const char *name = reel_ease_name(ease);
    reel_ease named;
    if (name && reel_ease_find(name, &named) == REEL_OK &&
        (memcmp(&named, &ease, sizeof ease) == 0 || !reel_ease_is_bezier(ease)))
        reel_emit_string(out, key, name);
    else
        reel_emit_floats(out, key, (const float[]){ease.x1, ease.y1, ease.x2, ease.y2}, 4);
}

static void write_shape(reel_emitter *out, const reel_key_desc *desc)
{
    if (desc->interp != REEL_INTERP_LINEAR)
        reel_emit_string(out, "interp", reel_interp_words[desc->interp]);
    reel_write_ease(out, "ease", desc->ease);
    reel_write_value(out, "in", desc->in);
    reel_write_value(out, "out", desc->out);
    if (desc->in_weight != REEL_DEFAULT_HANDLE_WEIGHT)
        reel_emit_float(out, "in_weight", desc->in_weight);
    if (desc->out_weight != REEL_DEFAULT_HANDLE_WEIGHT)
        reel_emit_float(out, "out_weight", desc->out_weight);
}

static void write_channel(const reel_saver *saver, const char *key, reel_channel channel,
                          bool has_events)
{
    const reel_document *document = saver->document;
    reel_emitter *out = saver->out;
    const size_t count = reel_key_count(document, channel);
    reel_emit_array(out, key, REEL_LINES);
    for (size_t i = 0; i < count; i++) {
        reel_key_desc desc = reel_key_defaults();
        if (!reel_saver_got(saver,
                            reel_key_get(document, reel_key_at(document, channel, i), &desc)))
            break;
        reel_emit_object(out, NULL, REEL_ONE_LINE);
        reel_emit_time(out, "time", desc.time, saver->rate);
        reel_write_value(out, has_events ? "name" : "value", desc.value);
        reel_write_target_name(saver, "camera", desc.camera);
        if (!has_events)
            write_shape(out, &desc);
        reel_emit_string_if_set(out, "data", desc.data);
        const char *const *fields = has_events ? reel_event_fields : reel_key_fields;
        reel_write_extra(saver, desc.extra, desc.camera.id ? reel_cut_fields : fields);
        reel_emit_object_end(out);
    }
    reel_emit_array_end(out);
}

void reel_write_keys(const reel_saver *saver, const char *key, reel_channel channel)
{
    if (reel_key_count(saver->document, channel) > 0)
        write_channel(saver, key, channel, false);
}

void reel_write_events(const reel_saver *saver, const char *key, reel_channel channel)
{
    write_channel(saver, key, channel, true);
}
