/* Writes tracks and their sections. */
#include "formats/sequence/extra.h"
#include "formats/sequence/times.h"
#include "formats/sequence/write.h"

static void write_time_unless_zero(const reel_saver *saver, const char *key, reel_ticks time)
{
    if (time != 0)
        reel_emit_time(saver->out, key, time, saver->rate);
}

/* The first word of each list is the default. */
static void write_word(reel_emitter *out, const char *key, reel_words words, unsigned index)
{
    if (index != 0)
        reel_emit_string(out, key, words[index]);
}

static void write_common_fields(const reel_saver *saver, const reel_section_desc *desc,
                                reel_channel weights)
{
    reel_emitter *out = saver->out;
    write_time_unless_zero(saver, "start", desc->start);
    if (desc->end != REEL_SEQUENCE_END)
        reel_emit_time(out, "end", desc->end, saver->rate);
    write_time_unless_zero(saver, "head", desc->head);
    write_time_unless_zero(saver, "tail", desc->tail);
    reel_write_keys(saver, "weight", weights);
    if (desc->weight != 1)
        reel_emit_float(out, reel_key_count(saver->document, weights) ? "unkeyed_weight" : "weight",
                        desc->weight);
    write_word(out, "blend", reel_blend_words, desc->blend);
    if (desc->layer != 0)
        reel_emit_integer(out, "layer", desc->layer);
    write_time_unless_zero(saver, "ease_in", desc->ease_in.duration);
    reel_write_ease(out, "ease_in_curve", desc->ease_in.ease);
    write_time_unless_zero(saver, "ease_out", desc->ease_out.duration);
    reel_write_ease(out, "ease_out_curve", desc->ease_out.ease);
    write_word(out, "before", reel_extrapolation_words, desc->before);
    write_word(out, "after", reel_extrapolation_words, desc->after);
    write_time_unless_zero(saver, "pre_roll", desc->pre_roll);
    write_time_unless_zero(saver, "post_roll", desc->post_roll);
    reel_emit_if_true(out, "announce", desc->announce);
    write_word(out, "when_finished", reel_ending_words, desc->keep);
    reel_emit_string_if_set(out, "data", desc->data);
}

static void write_sub_sequence_fields(const reel_saver *saver, const reel_section_desc *desc)
{
    reel_emitter *out = saver->out;
    reel_write_point(saver, "position", desc->position);
    write_time_unless_zero(saver, "offset", desc->offset);
    if (desc->speed.numerator != 1 || desc->speed.denominator != 1)
        reel_emit_ratio(out, "speed", desc->speed);
    write_word(out, "loop", reel_loop_words, desc->loop);
    if (desc->bias != REEL_DEFAULT_BIAS)
        reel_emit_integer(out, "bias", desc->bias);
    reel_mask_desc mask = reel_mask_defaults();
    if (desc->mask.id && reel_saver_got(saver, reel_mask_get(saver->document, desc->mask, &mask)))
        reel_emit_string(out, "mask", mask.name);
    if (desc->bind_count == 0)
        return;
    reel_emit_object(out, "bind", REEL_LINES);
    for (size_t i = 0; i < desc->bind_count; i++)
        reel_write_target_name(saver, reel_saver_target_name(saver, desc->binds[i].inner),
                               desc->binds[i].outer);
    reel_emit_object_end(out);
}

static void write_section(const reel_saver *saver, reel_section section,
                          const reel_track_desc *owner)
{
    const reel_document *document = saver->document;
    reel_section_desc desc = reel_section_defaults();
    reel_sequence_desc inner = reel_sequence_defaults();
    const bool plays_sequence = owner->kind == REEL_TRACK_SEQUENCE;
    if (!reel_saver_got(saver, reel_section_get(document, section, &desc)) ||
        (plays_sequence &&
         !reel_saver_got(saver, reel_sequence_get(document, desc.sequence, &inner))))
        return;
    reel_emit_object(saver->out, NULL, REEL_LINES);
    reel_emit_string_if_set(saver->out, "sequence", inner.name);
    write_common_fields(saver, &desc, reel_section_weights(document, section));
    if (plays_sequence)
        write_sub_sequence_fields(saver, &desc);
    reel_write_node_fields(saver, owner->constraint, &desc);
    reel_write_extra(saver, desc.extra, reel_section_fields(owner));
    if (plays_sequence)
        reel_write_keys(saver, "time_warp", reel_section_time_warp(document, section));
    reel_write_keys(saver, "keys", reel_section_values(document, section));
    reel_emit_object_end(saver->out);
}

/* Besides the track's own fields, its extra must not bring one that would make it another kind. */
static void write_track_extra(const reel_saver *saver, const reel_track_desc *desc)
{
    if (!desc->extra)
        return;
    const char *taken[REEL_KIND_FIELD_COUNT + REEL_MOST_TRACK_FIELDS] = {0};
    size_t count = 0;
    for (const reel_kind_field *field = reel_kind_fields; field->kind != desc->kind; field++)
        if (field->since <= saver->version)
            taken[count++] = field->name;
    const char *const *own = reel_fields_in_version(reel_track_fields(desc->kind), saver->version);
    while (*own)
        taken[count++] = *own++;
    reel_emit_extra(saver->out, desc->extra, taken);
}

void reel_write_track(const reel_saver *saver, reel_track track)
{
    const reel_document *document = saver->document;
    reel_emitter *out = saver->out;
    reel_track_desc desc = reel_track_defaults();
    if (!reel_saver_got(saver, reel_track_get(document, track, &desc)))
        return;
    reel_emit_object(out, NULL, REEL_LINES);
    reel_emit_string_if_set(out, "name", desc.name);
    if (desc.kind == REEL_TRACK_PROPERTY)
        reel_write_property_name(saver, "target", "property", desc.property);
    if (desc.kind == REEL_TRACK_SPAWN)
        reel_write_target_name(saver, "spawn", desc.target);
    if (desc.kind == REEL_TRACK_CUSTOM) {
        reel_emit_string(out, "type", desc.type);
        reel_write_target_name(saver, "target", desc.target);
    }
    if (desc.value_count > 1)
        reel_emit_integer(out, "value_count", desc.value_count);
    if (desc.kind == REEL_TRACK_CONSTRAINT) {
        reel_write_target_name(saver, "target", desc.target);
        reel_emit_string(out, "constraint",
                         reel_constraint_words[desc.constraint - REEL_CONSTRAINT_ATTACH]);
    }
    if (desc.has_component)
        reel_emit_integer(out, "component", desc.component);
    if (desc.euler != REEL_EULER_NONE)
        reel_emit_string(out, "euler", reel_euler_words[desc.euler - REEL_EULER_XYZ]);
    reel_emit_if_true(out, "cross_fade", desc.cross_fade);
    reel_emit_if_true(out, "muted", desc.muted);
    reel_emit_if_true(out, "solo", desc.solo);
    write_track_extra(saver, &desc);
    if (desc.kind == REEL_TRACK_EVENT) {
        reel_write_events(saver, "events", reel_track_events(document, track));
    } else if (desc.kind == REEL_TRACK_CUT) {
        reel_write_events(saver, "cuts", reel_track_cuts(document, track));
    } else {
        reel_emit_array(out, "sections", REEL_LINES);
        for (size_t i = 0; i < reel_section_count(document, track); i++)
            write_section(saver, reel_section_at(document, track, i), &desc);
        reel_emit_array_end(out);
    }
    reel_emit_object_end(out);
}
