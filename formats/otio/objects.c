/* Writing OpenTimelineIO's small objects: times, markers, effects and clips. */
#include "formats/otio/export.h"

#include "formats/model/model.h"

void reel_otio_begin(const reel_otio_writer *writer, const char *key, json_t *original,
                     const char *schema, reel_words replaced)
{
    reel_emitter *out = writer->out;
    reel_emit_object(out, key, REEL_LINES);
    if (!original) {
        reel_emit_string(out, "OTIO_SCHEMA", schema);
        reel_emit_literal(out, "metadata", "{}");
    }
    for (void *at = json_object_iter(original); at; at = json_object_iter_next(original, at))
        if (reel_words_find(replaced, json_object_iter_key(at)) < 0)
            reel_emit_tree(out, json_object_iter_key(at), json_object_iter_value(at));
}

void reel_otio_write_time(const reel_otio_writer *writer, const char *key, reel_ticks time)
{
    const double rate = (double)writer->rate.numerator / writer->rate.denominator;
    const double seconds = reel_ticks_to_seconds(time);
    reel_emit_object(writer->out, key, REEL_ONE_LINE);
    reel_emit_string(writer->out, "OTIO_SCHEMA", "RationalTime.1");
    reel_emit_double(writer->out, "rate", rate);
    reel_emit_double(writer->out, "value",
                     reel_is_on_frame(time, writer->rate)
                         ? (double)reel_nearest_frame(seconds, writer->rate)
                         : seconds * rate);
    reel_emit_object_end(writer->out);
}

void reel_otio_write_range(const reel_otio_writer *writer, const char *key, reel_otio_range range)
{
    reel_emit_object(writer->out, key, REEL_LINES);
    reel_emit_string(writer->out, "OTIO_SCHEMA", "TimeRange.1");
    reel_otio_write_time(writer, "duration", range.duration);
    reel_otio_write_time(writer, "start_time", range.start);
    reel_emit_object_end(writer->out);
}

static void write_marker(const reel_otio_writer *writer, const reel_key_desc *key, json_t *original,
                         reel_ticks time)
{
    const char *field = json_object_get(original, "range") ? "range" : "marked_range";
    const reel_place place = reel_otio_place_of(writer, original);
    const reel_otio_range earlier = reel_otio_range_or(&place, field, (reel_otio_range){0});
    const bool stays = original && earlier.start == time;
    reel_otio_begin(writer, NULL, original, "Marker.2",
                    (reel_words){"name", "comment", stays ? NULL : field, NULL});
    reel_emit_string(writer->out, "name", key->value.as.string);
    if (key->data || json_object_get(original, "comment"))
        reel_emit_string(writer->out, "comment", key->data ? key->data : "");
    if (!original)
        reel_emit_string(writer->out, "color", "GREEN");
    if (!stays)
        reel_otio_write_range(writer, field, (reel_otio_range){time, earlier.duration});
    reel_emit_object_end(writer->out);
}

static void write_marker_at(const reel_otio_writer *writer, reel_key handle, json_t *original,
                            reel_ticks shift)
{
    reel_key_desc key = reel_key_defaults();
    if (reel_key_get(writer->document, handle, &key) == REEL_OK)
        write_marker(writer, &key, original, key.time + shift);
}

/* New markers go first, and the others in their originals' order. */
void reel_otio_write_markers(const reel_otio_writer *writer, reel_sequence sequence,
                             json_t *composition, reel_ticks shift)
{
    json_t *originals = json_object_get(composition, "markers");
    const reel_document *document = writer->document;
    const reel_channel markers = reel_sequence_markers(document, sequence);
    const size_t count = json_array_size(originals);
    reel_key *by_original = reel_scratch(writer->place, count, sizeof *by_original);
    reel_emit_array(writer->out, "markers", REEL_LINES);
    for (size_t i = 0; i < reel_key_count(document, markers) && reel_ok(writer->place); i++) {
        const reel_key handle = reel_key_at(document, markers, i);
        reel_key_desc key = reel_key_defaults();
        (void)reel_key_get(document, handle, &key);
        json_t *kept = reel_otio_kept(writer->place, key.extra);
        const size_t index = json_is_integer(kept) ? (size_t)json_integer_value(kept) : SIZE_MAX;
        if (index < count && !by_original[index].id)
            by_original[index] = handle;
        else if (!json_is_null(kept) || !composition) /* A row's go out with its other fields. */
            write_marker_at(writer, handle, NULL, shift);
        json_decref(kept);
    }
    for (size_t i = 0; i < count && reel_ok(writer->place); i++)
        write_marker_at(writer, by_original[i], json_array_get(originals, i), shift);
    reel_emit_array_end(writer->out);
}

static void write_effects(const reel_otio_writer *writer, json_t *original, reel_ratio speed)
{
    reel_emitter *out = writer->out;
    const reel_place place = reel_otio_place_of(writer, original);
    const reel_ratio earlier = reel_otio_speed(&place);
    const bool is_changed = (int64_t)earlier.numerator * speed.denominator !=
                            (int64_t)speed.numerator * earlier.denominator;
    json_t *effects = json_object_get(original, "effects");
    reel_emit_array(out, "effects", REEL_LINES);
    for (size_t i = 0; i < json_array_size(effects); i++)
        if (!is_changed || !reel_otio_is_speed_change(json_array_get(effects, i)))
            reel_emit_tree(out, NULL, json_array_get(effects, i));
    if (is_changed && speed.numerator != speed.denominator) {
        const bool freezes = speed.numerator == 0;
        reel_otio_begin(writer, NULL, NULL, freezes ? "FreezeFrame.1" : "LinearTimeWarp.1", NULL);
        reel_emit_string(out, "name", "");
        reel_emit_string(out, "effect_name", freezes ? "FreezeFrame" : "LinearTimeWarp");
        reel_emit_double(out, "time_scalar", (double)speed.numerator / speed.denominator);
        reel_emit_object_end(out);
    }
    reel_emit_array_end(out);
}

void reel_otio_write_placement(const reel_otio_writer *writer, const reel_otio_item *item,
                               const reel_otio_range *shown)
{
    const reel_place original = reel_otio_place_of(writer, item->original);
    reel_emit_string(writer->out, "name", item->name);
    if (shown)
        reel_otio_write_range(
            writer, "source_range",
            (reel_otio_range){reel_otio_media_range(&original).start + shown->start,
                              shown->duration});
    else
        reel_emit_tree(writer->out, "source_range",
                       json_object_get(item->original, "source_range"));
    write_effects(writer, item->original, item->shot.speed);
    reel_emit_bool(writer->out, "enabled", item->shot.is_enabled);
}

void reel_otio_write_clip(const reel_otio_writer *writer, const reel_otio_item *item,
                          const reel_otio_range *shown)
{
    /* Every release of OpenTimelineIO reads version 1 of a clip. */
    reel_otio_begin(writer, NULL, item->original, "Clip.1",
                    (reel_words){REEL_OTIO_PLACEMENT_FIELDS, NULL});
    reel_otio_write_placement(writer, item, shown);
    if (!item->original) {
        reel_sequence_desc desc = reel_sequence_defaults();
        (void)reel_sequence_get(writer->document, item->sequence, &desc);
        reel_otio_write_markers(writer, item->sequence, NULL, 0);
        reel_otio_begin(writer, "media_reference", NULL, "MissingReference.1", NULL);
        reel_emit_string(writer->out, "name", item->name);
        reel_otio_write_range(writer, "available_range", (reel_otio_range){0, desc.duration});
        reel_emit_object_end(writer->out);
    }
    reel_emit_object_end(writer->out);
}
