/* Reads tracks and their sections. */
#include "formats/sequence/read.h"
#include "formats/sequence/times.h"

static reel_ticks read_duration(const reel_reader *reader, const reel_place *place)
{
    const reel_ticks duration = reel_read_time_or(place, reader->rate, 0);
    if (duration < 0)
        REEL_MALFORMED(place, "must not be negative");
    return duration;
}

static reel_extrapolation read_extrapolation(const reel_place *place)
{
    return (reel_extrapolation)reel_json_choice_or(place, reel_extrapolation_words, 0);
}

static void read_common_fields(const reel_reader *reader, const reel_place *place,
                               reel_section_desc *desc)
{
    const bool is_keyed = json_is_array(json_object_get(place->value, "weight"));
    desc->start = reel_read_time_or(REEL_AT(place, "start"), reader->rate, desc->start);
    desc->end = reel_read_time_or(REEL_AT(place, "end"), reader->rate, desc->end);
    desc->weight = reel_json_float_or(REEL_AT(place, "unkeyed_weight"), desc->weight);
    if (!is_keyed)
        desc->weight = reel_json_float_or(REEL_AT(place, "weight"), desc->weight);
    desc->blend = (reel_blend)reel_json_choice_or(REEL_AT(place, "blend"), reel_blend_words, 0);
    desc->ease_in.duration = read_duration(reader, REEL_AT(place, "ease_in"));
    desc->ease_in.ease = reel_read_ease(reader, REEL_AT(place, "ease_in_curve"));
    desc->ease_out.duration = read_duration(reader, REEL_AT(place, "ease_out"));
    desc->ease_out.ease = reel_read_ease(reader, REEL_AT(place, "ease_out_curve"));
    desc->before = read_extrapolation(REEL_AT(place, "before"));
    desc->after = read_extrapolation(REEL_AT(place, "after"));
    desc->pre_roll = read_duration(reader, REEL_AT(place, "pre_roll"));
    desc->post_roll = read_duration(reader, REEL_AT(place, "post_roll"));
    desc->keep = reel_json_choice_or(REEL_AT(place, "when_finished"), reel_ending_words, 0) != 0;
    desc->announce = reel_json_bool_or(REEL_SINCE(reader, 2, place, "announce"), false);
    desc->head = read_duration(reader, REEL_SINCE(reader, 2, place, "head"));
    desc->tail = read_duration(reader, REEL_SINCE(reader, 2, place, "tail"));
    desc->layer = (int32_t)reel_json_integer_or(REEL_SINCE(reader, 2, place, "layer"),
                                                -REEL_BIAS_MAX, REEL_BIAS_MAX, 0);
    desc->data = reel_json_string_or(REEL_AT(place, "data"), NULL);
}

static void read_binds(const reel_place *binds, reel_section_desc *desc)
{
    reel_target_pair *pairs = reel_scratch(binds, json_object_size(binds->value), sizeof *pairs);
    desc->binds = pairs;
    REEL_EACH_MEMBER (bind, binds) {
        pairs[desc->bind_count].inner = reel_find_target(&bind, bind.key);
        pairs[desc->bind_count++].outer = reel_read_target_name(&bind);
    }
}

static void read_sub_sequence_fields(const reel_reader *reader, const reel_place *place,
                                     reel_section_desc *desc)
{
    const reel_place name = reel_json_member(place, "sequence");
    if (!name.value)
        REEL_MALFORMED(place, "needs a \"sequence\" to play, as its track has no \"property\", "
                              "\"spawn\" or \"type\"");
    desc->sequence = reel_sequence_find(reader->document, reel_json_string(&name));
    if (!desc->sequence.id)
        desc->sequence = reel_offline_sequence(&name, reel_json_string(&name));
    if (!desc->sequence.id)
        reel_refuse(&name, REEL_ERROR_NOT_FOUND, "there is no sequence \"%.100s\"",
                    reel_json_string(&name));
    desc->offset = reel_read_time_or(REEL_AT(place, "offset"), reader->rate, 0);
    desc->speed = reel_read_ratio_or(REEL_AT(place, "speed"), desc->speed);
    desc->loop = (reel_loop)reel_json_choice_or(REEL_AT(place, "loop"), reel_loop_words, 0);
    desc->bias = (int32_t)reel_json_integer_or(REEL_AT(place, "bias"), -REEL_BIAS_MAX,
                                               REEL_BIAS_MAX, desc->bias);
    if (reel_json_has(place, "bind"))
        read_binds(REEL_AT(place, "bind"), desc);
    const reel_place mask = reel_field_since(reader, 2, place, "mask");
    desc->mask = reel_mask_find(reader->document, reel_json_string_or(&mask, NULL));
    if (mask.value && !desc->mask.id)
        reel_refuse(&mask, REEL_ERROR_NOT_FOUND, "there is no mask \"%.100s\"",
                    reel_json_string(&mask));
    const reel_place position = reel_field_since(reader, 2, place, "position");
    if (reel_read_point(&position, desc->position) != reader->dimensions)
        REEL_MALFORMED(position.value ? &position : place, "%s",
                       (const char *const[]){
                           "is for the clips of a sequence with \"parameters\"",
                           "a clip of this blend space needs one number as its \"position\"",
                           "a clip of this blend space needs two numbers as its \"position\""}
                           [reader->dimensions]);
    reel_read_root_motion(reader, place, desc);
}

/* `key_type` has the type and count of the track's keys, if it has any. */
static void read_section(reel_reader *reader, const reel_place *place, reel_track track,
                         const reel_track_desc *owner, reel_value key_type)
{
    const reel_track_kind kind = owner->kind;
    reel_document *document = reader->document;
    reel_section_desc desc = reel_section_defaults();
    desc.extra = reel_reader_extra(reader, place, reel_section_fields(owner));
    read_common_fields(reader, place, &desc);
    if (kind == REEL_TRACK_SEQUENCE)
        read_sub_sequence_fields(reader, place, &desc);
    if (kind == REEL_TRACK_CONSTRAINT)
        reel_read_constraint(place, owner->constraint, &desc);
    reel_section section;
    if (!REEL_EDIT(place, reel_section_add(document, track, &desc, &section)))
        return;

    const reel_place weight = reel_json_member(place, "weight");
    if (json_is_array(weight.value))
        reel_read_keys(reader, &weight, reel_value_float(0),
                       reel_section_weights(document, section));
    if (kind == REEL_TRACK_SEQUENCE)
        reel_read_keys(reader, REEL_AT(place, "time_warp"), reel_value_float(0),
                       reel_section_time_warp(document, section));
    if (kind == REEL_TRACK_PROPERTY)
        reel_read_keys(reader, REEL_AT(place, "keys"), key_type,
                       reel_section_values(document, section));
    if (kind == REEL_TRACK_CUSTOM || owner->constraint == REEL_CONSTRAINT_PATH)
        reel_read_keys(reader, REEL_SINCE(reader, 2, place, "keys"),
                       (reel_value){.type = REEL_TYPE_FLOAT,
                                    .count = owner->value_count ? owner->value_count : 1},
                       reel_section_values(document, section));
}

/* Unless it is stated, that of the track's first key. */
static uint16_t read_value_count(const reel_reader *reader, const reel_place *track)
{
    const reel_place stated = reel_field_since(reader, 2, track, "value_count");
    const json_t *sections = json_object_get(track->value, "sections");
    size_t count = 0;
    for (size_t i = 0; reader->version > 1 && count == 0 && i < json_array_size(sections); i++) {
        const json_t *keys = json_object_get(json_array_get(sections, i), "keys");
        count = json_array_size(json_object_get(json_array_get(keys, 0), "value"));
    }
    return (uint16_t)reel_json_integer_or(&stated, 1, REEL_VALUE_FLOATS,
                                          count < UINT16_MAX ? (int64_t)count : UINT16_MAX);
}

static reel_track_kind kind_of(const reel_reader *reader, const reel_place *track)
{
    const reel_kind_field *field = reel_kind_fields;
    while (field->name && !reel_field_since(reader, field->since, track, field->name).value)
        field++;
    return field->kind;
}

void reel_read_track(reel_reader *reader, const reel_place *place, reel_sequence sequence)
{
    reel_document *document = reader->document;
    const reel_place target = reel_json_member(place, "target");
    reel_track_desc desc = reel_track_defaults();
    desc.kind = kind_of(reader, place);
    desc.extra = reel_reader_extra(reader, place, reel_track_fields(desc.kind));
    desc.name = reel_json_string_or(REEL_AT(place, "name"), NULL);
    desc.muted = reel_json_bool_or(REEL_AT(place, "muted"), false);
    desc.solo = reel_json_bool_or(REEL_AT(place, "solo"), false);
    if (reel_words_find(reel_track_fields(desc.kind), "cross_fade") >= 0)
        desc.cross_fade = reel_json_bool_or(REEL_SINCE(reader, 2, place, "cross_fade"), false);
    if (desc.kind == REEL_TRACK_PROPERTY) {
        desc.property = reel_read_property_name(&target, REEL_AT(place, "property"));
        const reel_place component = reel_field_since(reader, 2, place, "component");
        desc.has_component = component.value != NULL;
        desc.component = (uint32_t)reel_json_integer_or(&component, 0, INT32_MAX, 0);
        desc.euler = reel_read_euler_order(REEL_SINCE(reader, 2, place, "euler"));
    }
    if (desc.kind == REEL_TRACK_SPAWN)
        desc.target = reel_read_target_name(REEL_AT(place, "spawn"));
    if (desc.kind == REEL_TRACK_CUSTOM) {
        desc.type = reel_json_string(REEL_AT(place, "type"));
        desc.value_count = read_value_count(reader, place);
    }
    if (desc.kind == REEL_TRACK_CONSTRAINT)
        desc.constraint = (reel_constraint_kind)(REEL_CONSTRAINT_ATTACH +
                                                 reel_json_choice_or(REEL_AT(place, "constraint"),
                                                                     reel_constraint_words, 0));
    if (desc.kind == REEL_TRACK_CONSTRAINT || (desc.kind == REEL_TRACK_CUSTOM && target.value))
        desc.target = reel_read_target_name(&target);
    reel_track track;
    if (!REEL_EDIT(place, reel_track_add(document, sequence, &desc, &track)))
        return;

    if (desc.kind == REEL_TRACK_EVENT) {
        reel_read_events(reader, REEL_AT(place, "events"), reel_track_events(document, track));
        return;
    }
    if (desc.kind == REEL_TRACK_CUT) {
        reel_read_cuts(reader, REEL_AT(place, "cuts"), reel_track_cuts(document, track));
        return;
    }
    reel_property_desc property = reel_property_defaults();
    if (desc.kind == REEL_TRACK_PROPERTY)
        reel_edited(place, reel_property_get(document, desc.property, &property));
    if (desc.has_component || desc.euler != REEL_EULER_NONE)
        property.value = (reel_value){.type = REEL_TYPE_FLOAT, .count = desc.euler ? 3 : 1};
    const reel_place sections = reel_json_member(place, "sections");
    REEL_EACH_ITEM (section, &sections)
        read_section(reader, &section, track, &desc, property.value);
}
