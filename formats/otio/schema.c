/* OpenTimelineIO's small objects: times, ranges, media references and effects. */
#include "formats/otio/schema.h"

#include "formats/json/tree.h"

enum {
    DEEPEST_EXTRA = 2048
};

bool reel_otio_is(const json_t *object, const char *schema)
{
    const char *label = json_string_value(json_object_get(object, "OTIO_SCHEMA"));
    /* Early files have other names for these two. */
    if (label && strcmp(label, "Sequence.1") == 0)
        label = "Track.1";
    else if (label && strcmp(label, "Filler.1") == 0)
        label = "Gap.1";
    const size_t length = strlen(schema);
    return label && strncmp(label, schema, length) == 0 && label[length] == '.';
}

bool reel_otio_is_composition(const json_t *object)
{
    return reel_otio_is(object, "Stack") || reel_otio_is(object, "Track");
}

bool reel_otio_is_enabled(const json_t *object)
{
    return !json_is_false(json_object_get(object, "enabled"));
}

bool reel_otio_is_video(const json_t *row)
{
    const char *kind = json_string_value(json_object_get(row, "kind"));
    return (!kind || strcmp(kind, "Video") == 0) &&
           (reel_otio_is(row, "Clip") || reel_otio_is_composition(row));
}

const char *reel_otio_name(const json_t *object)
{
    const char *name = json_string_value(json_object_get(object, "name"));
    return name ? name : "";
}

reel_ticks reel_otio_time(const reel_place *rational_time)
{
    if (!reel_json_is_object(rational_time))
        return 0;
    const double value = reel_json_double(REEL_AT(rational_time, "value"));
    const double rate = reel_json_double(REEL_AT(rational_time, "rate"));
    const reel_ticks time = rate > 0 ? reel_ticks_from_seconds(value / rate) : 0;
    if (rate <= 0 && value != 0)
        REEL_MALFORMED(rational_time, "its rate must be above zero");
    if (time == REEL_TICKS_INVALID)
        REEL_MALFORMED(rational_time, "is out of range: a time is at most 147 days");
    return reel_ok(rational_time) ? time : 0;
}

reel_otio_range reel_otio_range_or(const reel_place *object, const char *key,
                                   reel_otio_range fallback)
{
    const reel_place place = reel_json_member(object, key);
    if (!place.value || json_is_null(place.value) || !reel_json_is_object(&place))
        return fallback;
    const reel_otio_range range = {reel_otio_time(REEL_AT(&place, "start_time")),
                                   reel_otio_time(REEL_AT(&place, "duration"))};
    if (range.duration >= 0)
        return range;
    REEL_MALFORMED(&place, "its duration is negative");
    return fallback;
}

reel_otio_range reel_otio_media_range(const reel_place *clip)
{
    /* Version 1 of a clip has one reference, and version 2 several by name. */
    const reel_place references = reel_json_member(clip, "media_references");
    const char *active =
        json_string_value(json_object_get(clip->value, "active_media_reference_key"));
    const reel_place reference =
        references.value ? reel_json_member(&references, active ? active : "DEFAULT_MEDIA")
                         : reel_json_member(clip, "media_reference");
    return reel_otio_range_or(&reference, "available_range", (reel_otio_range){0});
}

bool reel_otio_is_speed_change(const json_t *effect)
{
    return reel_otio_is_enabled(effect) &&
           (reel_otio_is(effect, "LinearTimeWarp") || reel_otio_is(effect, "FreezeFrame"));
}

reel_ratio reel_otio_speed(const reel_place *item)
{
    const reel_place effects = reel_json_member(item, "effects");
    double product = 1;
    for (size_t i = 0; i < json_array_size(effects.value); i++) {
        const reel_place effect = reel_json_item(&effects, i);
        if (reel_otio_is_speed_change(effect.value))
            product *= reel_otio_is(effect.value, "FreezeFrame")
                           ? 0
                           : reel_json_double(REEL_AT(&effect, "time_scalar"));
    }
    const reel_ratio speed = reel_ratio_from_double(product);
    if (speed.denominator > 0)
        return speed;
    REEL_MALFORMED(&effects, "a speed of %g is out of range", product);
    return (reel_ratio){1, 1};
}

/* NULL for a string that is no JSON object, as a host's own may be. */
static json_t *parse_extra(const reel_place *place, const char *extra)
{
    json_t *fields = NULL;
    json_error_t error;
    if (extra && extra[0] == '{') {
        const reel_bytes text = {(const unsigned char *)extra, strlen(extra)};
        reel_allocated(place,
                       reel_json_tree(text, DEEPEST_EXTRA, &fields, &error) != REEL_ERROR_MEMORY);
    }
    return fields;
}

json_t *reel_otio_kept(const reel_place *place, const char *extra)
{
    json_t *fields = parse_extra(place, extra);
    json_t *kept = json_incref(json_object_get(fields, "otio"));
    json_decref(fields);
    return kept;
}

const char *reel_otio_keep(const reel_place *place, const char *extra, json_t *value,
                           reel_gatherer *room)
{
    json_t *fields = extra ? parse_extra(place, extra) : json_object();
    if (extra && !fields) {
        reel_warn(place, "its other fields are not kept, as the host has its own \"extra\" there");
        json_decref(value);
        return extra;
    }
    reel_emitter out = {.writer = {reel_gather, room}};
    room->bytes.count = 0;
    if (reel_allocated(place, json_object_set_new(fields, "otio", value) == 0))
        reel_emit_tree(&out, NULL, fields);
    json_decref(fields);
    if (!reel_allocated(place, reel_emit_finish(&out, NULL) == REEL_OK) ||
        !reel_claim_decoded(place, room->bytes.count, 1))
        return NULL;
    return (const char *)room->bytes.items;
}
