/* Gives a sequence the cut of a timeline, in place of any that it had. */
#include "formats/otio/import.h"

enum {
    /* A higher row hides a lower one, even one whose shots nest nine levels deeper. */
    BIAS_OF_A_ROW = 10 * REEL_DEFAULT_BIAS
};

/* A section of the cut that is being replaced. A clip of the same name takes it over, so its binds,
 * blend and other settings last. */
typedef struct earlier_section {
    reel_section section;
    size_t row;
    size_t next; /* Of the same sequence: an index plus one, or zero. */
} earlier_section;

typedef struct cut {
    reel_otio_reader *reader;
    reel_sequence sequence;
    reel_otio_range window;
    int64_t bias; /* Of the row that is being added. */
    size_t rows;  /* Added so far. */
    size_t track_index;
    REEL_ARRAY(reel_track) earlier_tracks;
    REEL_ARRAY(earlier_section) earlier_sections;
    reel_table next_earlier; /* From a sequence's id to the index of its next section. */
} cut;

static void note_earlier_sections(cut *into, const reel_place *place, size_t row)
{
    const reel_document *document = into->reader->document;
    const reel_allocator *allocator = &place->loader->allocator;
    const reel_track track = into->earlier_tracks.items[row];
    for (size_t i = reel_section_count(document, track); i-- > 0 && reel_ok(place);) {
        earlier_section noted = {reel_section_at(document, track, i), row, 0};
        reel_section_desc desc = reel_section_defaults();
        (void)reel_section_get(document, noted.section, &desc);
        uint32_t next;
        if (reel_table_find(&into->next_earlier, desc.sequence.id, &next)) {
            reel_table_remove(&into->next_earlier, desc.sequence.id, next);
            noted.next = next + 1;
        }
        reel_allocated(place, reel_table_insert(allocator, &into->next_earlier, desc.sequence.id,
                                                (uint32_t)into->earlier_sections.count) &&
                                  REEL_ARRAY_PUSH(allocator, &into->earlier_sections, noted));
    }
}

static void note_earlier_cut(cut *into, const reel_place *place)
{
    const reel_document *document = into->reader->document;
    into->track_index = reel_track_count(document, into->sequence);
    for (size_t i = 0; i < reel_track_count(document, into->sequence); i++) {
        const reel_track track = reel_track_at(document, into->sequence, i);
        reel_track_desc desc = reel_track_defaults();
        (void)reel_track_get(document, track, &desc);
        if (desc.kind != REEL_TRACK_SEQUENCE)
            continue;
        into->track_index = i < into->track_index ? i : into->track_index;
        reel_allocated(place,
                       REEL_ARRAY_PUSH(&place->loader->allocator, &into->earlier_tracks, track));
    }
    for (size_t row = into->earlier_tracks.count; row-- > 0;)
        note_earlier_sections(into, place, row);
}

/* Fills `desc` from an earlier section that plays the same sequence, and yields that section unless
 * it has been taken: a clip that was split needs a second one with the same settings. */
static reel_section take_earlier(cut *into, const reel_place *place, reel_track track,
                                 reel_section_desc *desc)
{
    reel_document *document = into->reader->document;
    uint32_t index;
    if (!reel_table_find(&into->next_earlier, desc->sequence.id, &index))
        return (reel_section){0};
    earlier_section *earlier = &into->earlier_sections.items[index];
    const int32_t bias = desc->bias;
    (void)reel_section_get(document, earlier->section, desc);
    if (earlier->row != into->rows)
        desc->bias = bias;
    if (earlier->next == SIZE_MAX)
        return (reel_section){0};
    if (earlier->next > 0) {
        reel_table_remove(&into->next_earlier, desc->sequence.id, index);
        reel_allocated(place, reel_table_insert(&place->loader->allocator, &into->next_earlier,
                                                desc->sequence.id, (uint32_t)earlier->next - 1));
    }
    earlier->next = SIZE_MAX;
    if (reel_ok(place))
        reel_edited(place, reel_section_move(document, earlier->section, track, SIZE_MAX));
    return earlier->section;
}

/* A shot holds its first or last moment there, which an editor with longer media may not expect. */
static void warn_of_overrun(const reel_document *document, const reel_place *clip,
                            const reel_section_desc *desc)
{
    reel_sequence_desc shot = reel_sequence_defaults();
    (void)reel_sequence_get(document, desc->sequence, &shot);
    const reel_ticks first = desc->offset;
    const reel_ticks last = first + reel_otio_scale(desc->end - desc->start, desc->speed);
    const bool runs_over =
        first < -1 || last < -1 || first > shot.duration + 1 || last > shot.duration + 1;
    if (runs_over && desc->loop == REEL_LOOP_NONE && reel_otio_is(clip->value, "Clip") &&
        reel_track_count(document, desc->sequence) > 0)
        reel_warn(clip, "shows %.6g s to %.6g s of \"%.100s\", which lasts %.6g s",
                  reel_ticks_to_seconds(first), reel_ticks_to_seconds(last), shot.name,
                  reel_ticks_to_seconds(shot.duration));
}

static void add_section(cut *into, const reel_place *item, reel_track track, size_t row_index,
                        const reel_otio_shot *shot, reel_sequence played)
{
    reel_document *document = into->reader->document;
    reel_section_desc desc = reel_section_defaults();
    desc.sequence = played;
    desc.bias = (int32_t)(into->bias < REEL_BIAS_MAX ? into->bias : REEL_BIAS_MAX);
    const reel_section earlier = take_earlier(into, item, track, &desc);
    desc.start = shot->start;
    desc.end = shot->end;
    desc.head = desc.tail = 0;
    desc.offset = shot->offset;
    desc.speed = shot->speed;
    desc.ease_in.duration = shot->ease_in;
    desc.ease_out.duration = shot->ease_out;
    desc.weight = !shot->is_enabled ? 0 : desc.weight > 0 ? desc.weight : 1;
    desc.extra = reel_otio_keep(item, desc.extra,
                                json_pack("[II]", (json_int_t)row_index, (json_int_t)shot->child),
                                &into->reader->extra);
    warn_of_overrun(document, item, &desc);
    if (reel_claim_decoded(item, 1, REEL_OBJECT_BYTES))
        reel_edited(item, earlier.id ? reel_section_set(document, earlier, &desc)
                                     : reel_section_add(document, track, &desc, NULL));
}

static void warn_of_effects(const reel_place *item, bool applies_speed)
{
    const reel_place effects = reel_json_member(item, "effects");
    for (size_t i = 0; i < json_array_size(effects.value); i++) {
        const reel_place effect = reel_json_item(&effects, i);
        if (reel_otio_is_speed_change(effect.value) ? !applies_speed
                                                    : reel_otio_is(effect.value, "TimeEffect"))
            reel_warn(&effect, "this change of timing is kept, but does not play");
    }
}

static bool has_overlaps(const reel_document *document, reel_track track)
{
    reel_section_desc previous = {0};
    for (size_t i = 0; i < reel_section_count(document, track); i++) {
        reel_section_desc desc = reel_section_defaults();
        (void)reel_section_get(document, reel_section_at(document, track, i), &desc);
        if (i > 0 && desc.start < previous.end && previous.start < desc.end)
            return true;
        previous = desc;
    }
    return false;
}

/* The new track has the settings of the earlier one in its place, if there was one. */
static reel_track add_track(cut *into, const reel_place *row, size_t index, bool is_own_row,
                            reel_otio_shots shots)
{
    reel_document *document = into->reader->document;
    reel_track_desc desc = reel_track_defaults();
    const reel_track earlier = into->rows < into->earlier_tracks.count
                                   ? into->earlier_tracks.items[into->rows]
                                   : (reel_track){0};
    if (earlier.id)
        (void)reel_track_get(document, earlier, &desc);
    const bool is_track = !is_own_row && reel_otio_is(row->value, "Track");
    const char *name = is_track ? reel_otio_name(row->value) : "";
    desc.kind = REEL_TRACK_SEQUENCE;
    desc.name = name[0] ? name : NULL;
    /* Ramps alone would dip toward the base between shots that nest to different depths. A track
     * that had overlaps before goes on mixing them as it did. */
    const bool had_overlaps = has_overlaps(document, earlier);
    for (size_t i = 1; i < shots.count && !had_overlaps; i++)
        desc.cross_fade |= shots.items[i].start < shots.items[i - 1].end;
    desc.muted = is_track && !reel_otio_is_enabled(row->value);
    desc.extra =
        reel_otio_keep(row, desc.extra, json_integer((json_int_t)index), &into->reader->extra);
    reel_track track = {0};
    if (REEL_EDIT(row, reel_track_add(document, into->sequence, &desc, &track)))
        reel_edited(row, reel_track_move(document, track, into->sequence, into->track_index++));
    return track;
}

/* `is_own_row` for a Track that is the composition itself, whose trim is its parent's affair. */
/* NOLINTNEXTLINE(misc-no-recursion): the parser bounds a tree's depth. */
static void add_row(cut *into, const reel_place *row, size_t index, bool is_own_row)
{
    reel_otio_reader *reader = into->reader;
    const bool is_track = reel_otio_is(row->value, "Track");
    const reel_otio_range trim = is_own_row ? REEL_OTIO_UNTRIMMED : reel_otio_row_trim(row);
    const reel_otio_shots shots = reel_otio_lay_out(row, trim, into->window);
    const reel_track track = add_track(into, row, index, is_own_row, shots);
    if (is_track && !is_own_row) {
        warn_of_effects(row, false);
        reel_otio_add_markers(reader, row, into->sequence, trim.start + into->window.start, false);
    }
    const reel_place children = reel_json_member(row, "children");
    int64_t height = BIAS_OF_A_ROW;
    for (size_t i = 0; i < shots.count && reel_ok(row); i++) {
        const reel_otio_shot *shot = &shots.items[i];
        const reel_place item = is_track ? reel_json_item(&children, shot->child) : *row;
        const bool is_nested = reel_otio_is_composition(item.value);
        const reel_sequence played = is_nested ? reel_otio_nested_sequence(reader, &item)
                                               : reel_otio_clip_sequence(reader, &item, shot);
        const int64_t inner_height =
            is_nested ? reel_otio_set_cut(reader, &item, item.value, played) : 0;
        height = inner_height > height ? inner_height : height;
        warn_of_effects(&item, true);
        if (reel_ok(row))
            add_section(into, &item, track, index, shot, played);
    }
    into->bias += height;
    into->rows++;
}

static void remove_earlier_cut(cut *into, const reel_place *place)
{
    reel_document *document = into->reader->document;
    for (size_t i = 0; i < into->earlier_tracks.count && reel_ok(place); i++)
        reel_edited(place, reel_track_remove(document, into->earlier_tracks.items[i]));
    REEL_ARRAY_RELEASE(&place->loader->allocator, &into->earlier_tracks);
    REEL_ARRAY_RELEASE(&place->loader->allocator, &into->earlier_sections);
    reel_table_release(&place->loader->allocator, &into->next_earlier);
}

static void remove_markers(reel_document *document, const reel_place *place, reel_sequence sequence)
{
    const reel_channel markers = reel_sequence_markers(document, sequence);
    for (size_t i = reel_key_count(document, markers); i-- > 0 && reel_ok(place);)
        reel_edited(place, reel_key_remove(document, reel_key_at(document, markers, i)));
}

/* NOLINTNEXTLINE(misc-no-recursion) */
int64_t reel_otio_set_cut(reel_otio_reader *reader, const reel_place *composition, json_t *kept,
                          reel_sequence sequence)
{
    const bool is_root = kept != composition->value;
    cut into = {.reader = reader, .sequence = sequence, .window = REEL_OTIO_UNTRIMMED};
    if (is_root) {
        into.window = reel_otio_range_or(composition, "source_range", REEL_OTIO_UNTRIMMED);
        into.bias = REEL_DEFAULT_BIAS;
        warn_of_effects(composition, false);
    }
    reel_sequence_desc desc = reel_sequence_defaults();
    if (!REEL_EDIT(composition, reel_sequence_get(reader->document, sequence, &desc)))
        return 0;
    desc.duration = into.window.duration == REEL_SEQUENCE_END
                        ? reel_otio_content_duration(composition)
                        : into.window.duration;
    desc.extra = reel_otio_keep(composition, desc.extra, json_incref(kept), &reader->extra);
    if (!REEL_EDIT(composition, reel_sequence_set(reader->document, sequence, &desc)))
        return 0;

    note_earlier_cut(&into, composition);
    remove_markers(reader->document, composition, sequence);
    reel_otio_add_markers(reader, composition, sequence, into.window.start, true);
    const reel_place children = reel_json_member(composition, "children");
    if (reel_otio_is(composition->value, "Track"))
        add_row(&into, composition, 0, true);
    else
        REEL_EACH_ITEM (row, &children)
            if (reel_otio_is_video(row.value))
                add_row(&into, &row, row.index, false);
    remove_earlier_cut(&into, composition);
    return into.bias;
}
