/* Finding or adding the sequence for each item, and its markers. */
#include "formats/otio/import.h"

#include <stdio.h>

static reel_otio_use use_of(const reel_otio_reader *reader, reel_sequence sequence)
{
    uint32_t use = REEL_OTIO_UNTOUCHED;
    return reel_table_find(&reader->uses, sequence.id, &use) ? use : REEL_OTIO_UNTOUCHED;
}

void reel_otio_note_use(reel_otio_reader *reader, const reel_place *place, reel_sequence sequence,
                        reel_otio_use use)
{
    reel_allocated(place,
                   reel_table_insert(&place->loader->allocator, &reader->uses, sequence.id, use));
}

reel_sequence reel_otio_add_sequence(reel_otio_reader *reader, const reel_place *place,
                                     const char *name, const char *own_name, reel_otio_use use)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    desc.name = name;
    desc.rate = reader->rate;
    desc.extra = reader->options->extra;
    if (strcmp(name, own_name) != 0)
        desc.origin = reel_scratch_join(place, REEL_OTIO_ORIGIN, own_name);
    reel_sequence sequence = {0};
    if (reel_claim_decoded(place, 1, REEL_OBJECT_BYTES + (desc.extra ? strlen(desc.extra) : 0)) &&
        reel_edited(place, reel_sequence_add(reader->document, &desc, &sequence)))
        reel_otio_note_use(reader, place, sequence, use);
    return sequence;
}

static const char *numbered(reel_otio_reader *reader, const reel_place *place, const char *name)
{
    char suffix[32];
    (void)snprintf(suffix, sizeof suffix, "#%zu", ++reader->renamed);
    return reel_scratch_join(place, name, suffix);
}

static reel_sequence_desc desc_of(const reel_otio_reader *reader, reel_sequence sequence)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    (void)reel_sequence_get(reader->document, sequence, &desc);
    return desc;
}

/* An empty sequence that stands for a clip's media grows to hold all that is shown of it. */
static void fit_to_shot(reel_otio_reader *reader, const reel_place *clip, reel_sequence sequence,
                        const reel_otio_shot *shot)
{
    reel_sequence_desc desc = desc_of(reader, sequence);
    const reel_ticks last = shot->offset + reel_otio_scale(shot->end - shot->start, shot->speed);
    const reel_ticks most = last > shot->offset ? last : shot->offset;
    const reel_otio_range media = reel_otio_media_range(clip);
    desc.duration = most > desc.duration ? most : desc.duration;
    desc.duration = media.duration > desc.duration ? media.duration : desc.duration;
    if (REEL_EDIT(clip, reel_sequence_set(reader->document, sequence, &desc)))
        reel_otio_add_markers(reader, clip, sequence, media.start, false);
}

reel_sequence reel_otio_clip_sequence(reel_otio_reader *reader, const reel_place *clip,
                                      const reel_otio_shot *shot)
{
    const char *own = reel_otio_name(clip->value);
    const char *stem = reel_import_name(clip, reader->options, own[0] ? own : "clip");
    const char *name = own[0] ? stem : numbered(reader, clip, stem);
    while (reel_ok(clip) &&
           use_of(reader, reel_sequence_find(reader->document, name)) == REEL_OTIO_COMPOSITION)
        name = numbered(reader, clip, stem);
    reel_sequence sequence = reel_sequence_find(reader->document, name);
    if (!sequence.id && reader->conforms)
        reel_warn(clip, "there is no sequence \"%.100s\", so an empty one stands in", name);
    if (!sequence.id)
        sequence = reel_otio_add_sequence(reader, clip, name, own, REEL_OTIO_PLACEHOLDER);
    if (reel_ok(clip) && use_of(reader, sequence) == REEL_OTIO_PLACEHOLDER)
        fit_to_shot(reader, clip, sequence, shot);
    return sequence;
}

/* Conforming again finds the sequences that were nested compositions the last time. */
static bool can_take_cut(const reel_otio_reader *reader, const reel_place *place,
                         reel_sequence sequence)
{
    if (!reader->conforms || use_of(reader, sequence) != REEL_OTIO_UNTOUCHED)
        return false;
    json_t *kept = reel_otio_kept(place, desc_of(reader, sequence).extra);
    const bool was_nested = reel_otio_is_composition(kept);
    json_decref(kept);
    return was_nested;
}

reel_sequence reel_otio_nested_sequence(reel_otio_reader *reader, const reel_place *composition)
{
    const char *own = reel_otio_name(composition->value);
    const char *stem = reel_import_name(composition, reader->options, own[0] ? own : "nested");
    for (const char *name = stem; reel_ok(composition);
         name = numbered(reader, composition, stem)) {
        const reel_sequence holder = reel_sequence_find(reader->document, name);
        if (!holder.id)
            return reel_otio_add_sequence(reader, composition, name, own, REEL_OTIO_COMPOSITION);
        if (can_take_cut(reader, composition, holder)) {
            reel_otio_note_use(reader, composition, holder, REEL_OTIO_COMPOSITION);
            return holder;
        }
    }
    return (reel_sequence){0};
}

static bool is_last_marker_at(const reel_document *document, reel_channel markers,
                              const reel_key_desc *marker)
{
    reel_key_desc last = reel_key_defaults();
    return reel_key_get(document, reel_key_find(document, markers, marker->time), &last) ==
               REEL_OK &&
           last.time == marker->time && strcmp(last.value.as.string, marker->value.as.string) == 0;
}

void reel_otio_add_markers(reel_otio_reader *reader, const reel_place *object,
                           reel_sequence sequence, reel_ticks shift, bool are_own)
{
    const reel_channel channel = reel_sequence_markers(reader->document, sequence);
    const reel_place markers = reel_json_member(object, "markers");
    if (json_is_null(markers.value))
        return;
    REEL_EACH_ITEM (marker, &markers) {
        /* Version 1 of a marker says "range". */
        const reel_otio_range range = reel_otio_range_or(
            &marker, "marked_range", reel_otio_range_or(&marker, "range", (reel_otio_range){0}));
        const char *comment = json_string_value(json_object_get(marker.value, "comment"));
        reel_key_desc key = reel_key_defaults();
        key.time = range.start - shift;
        key.value = reel_value_string(reel_otio_name(marker.value));
        key.data = comment && comment[0] ? comment : NULL;
        key.extra = reel_otio_keep(&marker, NULL,
                                   are_own ? json_integer((json_int_t)marker.index) : json_null(),
                                   &reader->extra);
        /* A clip that is used twice brings its markers twice. */
        if (reel_ok(&marker) && (are_own || !is_last_marker_at(reader->document, channel, &key)))
            reel_edited(&marker, reel_key_add(reader->document, channel, &key, NULL));
    }
}
