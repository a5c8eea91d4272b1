/* Writes a sequence's cut as an OpenTimelineIO timeline. A track that still lies as its original
 * did is written as that was, and any other is laid out anew. */
#include "formats/otio/export.h"

#include "lib/support/error.h"

#include <stdlib.h>

/* A sequence that is being written as a Stack or a Track. */
typedef struct composition {
    reel_sequence sequence;
    reel_ticks duration;
    json_t *original;
    reel_otio_range window; /* The trim of a timeline's own Stack. */
    bool has_same_duration;
} composition;

/* A sub-sequence track. */
typedef struct row {
    reel_track_desc desc;
    json_t *original;
    reel_otio_item *items; /* By start. */
    size_t count, lanes;
    bool is_unchanged;
} row;

static reel_sequence_desc sequence_of(const reel_otio_writer *writer, reel_sequence sequence)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    (void)reel_sequence_get(writer->document, sequence, &desc);
    return desc;
}

static const char *own_name(const reel_sequence_desc *desc)
{
    const size_t length = strlen(REEL_OTIO_ORIGIN);
    const bool was_renamed = desc->origin && strncmp(desc->origin, REEL_OTIO_ORIGIN, length) == 0;
    return was_renamed ? desc->origin + length : desc->name;
}

static size_t index_or_none(const json_t *index)
{
    return json_is_integer(index) ? (size_t)json_integer_value(index) : SIZE_MAX;
}

static json_t *original_row(const composition *whole, size_t index)
{
    if (reel_otio_is(whole->original, "Track"))
        return index == 0 ? whole->original : NULL;
    json_t *found = json_array_get(json_object_get(whole->original, "children"), index);
    return reel_otio_is_video(found) ? found : NULL;
}

static void find_original(const reel_otio_writer *writer, const composition *whole,
                          const char *extra, reel_otio_item *item)
{
    json_t *indexes = reel_otio_kept(writer->place, extra);
    item->row = index_or_none(json_array_get(indexes, 0));
    item->shot.child = index_or_none(json_array_get(indexes, 1));
    json_decref(indexes);
    json_t *row = original_row(whole, item->row);
    json_t *siblings = reel_otio_is(row, "Track") ? json_object_get(row, "children") : NULL;
    json_t *found = siblings ? json_array_get(siblings, item->shot.child) : row;
    if ((reel_otio_is(found, "Clip") || reel_otio_is_composition(found)) &&
        strcmp(reel_otio_name(found), item->name) == 0) {
        item->original = found;
        item->siblings = siblings;
    }
}

/* What a split has left of a ramp. */
static reel_ticks ramp_left(reel_ramp ramp, reel_ticks cut_off)
{
    return ramp.duration > cut_off ? ramp.duration - cut_off : 0;
}

static reel_otio_item describe_section(reel_otio_writer *writer, const composition *whole,
                                       reel_section section)
{
    const reel_document *document = writer->document;
    reel_section_desc desc = reel_section_defaults();
    (void)reel_section_get(document, section, &desc);
    const reel_sequence_desc played = sequence_of(writer, desc.sequence);
    reel_otio_item item = {
        .shot = {.start = desc.start,
                 .end = desc.end == REEL_SEQUENCE_END ? whole->duration : desc.end,
                 .offset = desc.offset + reel_otio_scale(desc.head, desc.speed),
                 .ease_in = ramp_left(desc.ease_in, desc.head),
                 .ease_out = ramp_left(desc.ease_out, desc.tail),
                 .speed = desc.speed,
                 .is_enabled = desc.weight > 0},
        .sequence = desc.sequence,
        .name = own_name(&played)};
    find_original(writer, whole, desc.extra, &item);
    writer->losses[REEL_OTIO_LOST_LOOPS] +=
        desc.loop != REEL_LOOP_NONE ||
        reel_key_count(document, reel_section_time_warp(document, section)) > 0;
    writer->losses[REEL_OTIO_LOST_SETTINGS] +=
        (desc.weight > 0 && desc.weight != 1) || desc.blend != REEL_BLEND_ABSOLUTE || desc.keep ||
        desc.bind_count > 0 || desc.layer != 0 || !reel_ease_is_linear(desc.ease_in.ease) ||
        !reel_ease_is_linear(desc.ease_out.ease) ||
        reel_key_count(document, reel_section_weights(document, section)) > 0;
    return item;
}

/* `lane` holds the order of listing until lanes are assigned. */
static int compare_starts(const void *left, const void *right)
{
    const reel_otio_item *a = left, *b = right;
    if (a->shot.start != b->shot.start)
        return a->shot.start < b->shot.start ? -1 : 1;
    return (a->lane > b->lane) - (a->lane < b->lane);
}

static bool is_as_it_was(const reel_otio_writer *writer, const reel_otio_item *item,
                         const reel_otio_shot *was)
{
    const reel_otio_shot *now = &item->shot;
    const reel_place original = reel_otio_place_of(writer, item->original);
    return item->original && now->child == was->child && now->start == was->start &&
           now->end == was->end && now->offset == was->offset && now->ease_in == was->ease_in &&
           now->ease_out == was->ease_out &&
           (!reel_otio_is_composition(item->original) ||
            reel_otio_content_duration(&original) == sequence_of(writer, item->sequence).duration);
}

static bool lies_as_it_did(const reel_otio_writer *writer, const composition *whole,
                           const row *track, size_t index, bool is_own_row)
{
    if (!track->original || !whole->has_same_duration ||
        (track->desc.muted && !reel_otio_is(track->original, "Track")))
        return false;
    const reel_place original = reel_otio_place_of(writer, track->original);
    const reel_otio_range trim = is_own_row ? REEL_OTIO_UNTRIMMED : reel_otio_row_trim(&original);
    const reel_otio_shots shots = reel_otio_lay_out(&original, trim, whole->window);
    bool is_same = shots.count == track->count;
    for (size_t i = 0; i < shots.count && is_same; i++)
        is_same =
            track->items[i].row == index && is_as_it_was(writer, &track->items[i], &shots.items[i]);
    return is_same;
}

/* Moves items into their Track's own time, where nothing starts before zero. */
static void shift_items(row *track, reel_ticks shift)
{
    size_t kept = 0;
    for (size_t i = 0; i < track->count; i++) {
        reel_otio_item item = track->items[i];
        const reel_ticks head = item.shot.start < 0 ? -item.shot.start : 0;
        item.shot.offset += reel_otio_scale(head, item.shot.speed);
        item.shot.ease_in = item.shot.ease_in > head ? item.shot.ease_in - head : 0;
        item.shot.start += head + shift;
        item.shot.end += shift;
        if (item.shot.start >= 0 && item.shot.start <= item.shot.end)
            track->items[kept++] = item;
    }
    track->count = kept;
}

static row describe_track(reel_otio_writer *writer, const composition *whole, reel_track handle,
                          bool is_own_row)
{
    const reel_document *document = writer->document;
    row track = {.desc = reel_track_defaults(), .lanes = 1};
    (void)reel_track_get(document, handle, &track.desc);
    json_t *kept = reel_otio_kept(writer->place, track.desc.extra);
    const size_t index = index_or_none(kept);
    json_decref(kept);
    track.original = original_row(whole, index);
    track.items =
        reel_scratch(writer->place, reel_section_count(document, handle), sizeof *track.items);
    if (!track.items)
        return track;
    for (; track.count < reel_section_count(document, handle); track.count++) {
        track.items[track.count] =
            describe_section(writer, whole, reel_section_at(document, handle, track.count));
        track.items[track.count].lane = track.count;
        track.items[track.count].cross_fades = track.desc.cross_fade;
    }
    track.is_unchanged = lies_as_it_did(writer, whole, &track, index, is_own_row);
    if (track.is_unchanged)
        return track;
    qsort(track.items, track.count, sizeof *track.items, compare_starts);
    shift_items(&track, whole->window.start);
    track.lanes = reel_otio_assign_lanes(track.items, track.count);
    writer->losses[REEL_OTIO_LOST_MIXES] += track.lanes - 1;
    return track;
}

/* NOLINTBEGIN(misc-no-recursion): a document bounds how deeply its sequences nest. */

static void write_children(reel_otio_writer *writer, const row *track, size_t lane, reel_ticks end)
{
    if (!track->is_unchanged) {
        reel_otio_write_lane(writer, track->items, track->count, lane, end);
        return;
    }
    json_t *children = json_object_get(track->original, "children");
    reel_emit_array(writer->out, "children", REEL_LINES);
    for (size_t i = 0, next = 0; i < json_array_size(children); i++) {
        if (next < track->count && track->items[next].shot.child == i)
            reel_otio_write_item(writer, &track->items[next++], NULL);
        else
            reel_emit_tree(writer->out, NULL, json_array_get(children, i));
    }
    reel_emit_array_end(writer->out);
}

static void write_row(reel_otio_writer *writer, const row *track, reel_ticks end)
{
    const bool was_track = reel_otio_is(track->original, "Track");
    if (track->is_unchanged && !was_track) {
        if (track->count > 0)
            reel_otio_write_item(writer, track->items, NULL);
        else
            reel_emit_tree(writer->out, NULL, track->original);
        return;
    }
    for (size_t lane = 0; lane < track->lanes; lane++) {
        reel_otio_begin(writer, NULL, was_track && lane == 0 ? track->original : NULL, "Track.1",
                        (reel_words){"name", "enabled", "kind", "children",
                                     track->is_unchanged ? NULL : "source_range", NULL});
        reel_emit_string(writer->out, "name", track->desc.name ? track->desc.name : "");
        reel_emit_bool(writer->out, "enabled", !track->desc.muted);
        reel_emit_string(writer->out, "kind", "Video");
        write_children(writer, track, lane, lane == 0 ? end : 0);
        reel_emit_object_end(writer->out);
    }
}

/* The first sub-sequence track from `*index` on, which moves past it; zero if there is none. */
static reel_track next_track(const reel_otio_writer *writer, reel_sequence sequence, size_t *index)
{
    while (*index < reel_track_count(writer->document, sequence)) {
        const reel_track track = reel_track_at(writer->document, sequence, (*index)++);
        reel_track_desc desc = reel_track_defaults();
        (void)reel_track_get(writer->document, track, &desc);
        if (desc.kind == REEL_TRACK_SEQUENCE)
            return track;
    }
    return (reel_track){0};
}

static size_t count_rows(const reel_otio_writer *writer, reel_sequence sequence)
{
    size_t count = 0;
    for (size_t index = 0; next_track(writer, sequence, &index).id;)
        count++;
    return count;
}

/* Our tracks take the places of the original's video tracks, and the others stay among them. */
static void write_rows(reel_otio_writer *writer, const composition *whole)
{
    json_t *originals = reel_otio_is(whole->original, "Stack")
                            ? json_object_get(whole->original, "children")
                            : NULL;
    reel_ticks end = whole->has_same_duration ? 0 : whole->window.start + whole->duration;
    reel_emit_array(writer->out, "children", REEL_LINES);
    for (size_t slot = 0, index = 0; reel_ok(writer->place); slot++) {
        json_t *original = json_array_get(originals, slot);
        if (original && !reel_otio_is_video(original)) {
            reel_emit_tree(writer->out, NULL, original);
            continue;
        }
        const reel_track handle = next_track(writer, whole->sequence, &index);
        if (handle.id) {
            const row track = describe_track(writer, whole, handle, false);
            write_row(writer, &track, end);
            end = 0;
        } else if (!original) {
            break;
        }
    }
    reel_emit_array_end(writer->out);
}

static composition describe_sequence(reel_otio_writer *writer, reel_sequence sequence,
                                     json_t *original, reel_otio_range window)
{
    const reel_place place = reel_otio_place_of(writer, original);
    const reel_ticks duration = sequence_of(writer, sequence).duration;
    const reel_ticks earlier =
        window.duration == REEL_SEQUENCE_END ? reel_otio_content_duration(&place) : window.duration;
    writer->losses[REEL_OTIO_LOST_TRACKS] +=
        reel_track_count(writer->document, sequence) - count_rows(writer, sequence);
    return (composition){sequence, duration, original, window, original && earlier == duration};
}

static void write_nested(reel_otio_writer *writer, const reel_otio_item *item,
                         const reel_otio_range *shown, json_t *original)
{
    const composition whole =
        describe_sequence(writer, item->sequence, original, REEL_OTIO_UNTRIMMED);
    const bool was_track = reel_otio_is(original, "Track");
    row only = {0};
    if (was_track && count_rows(writer, item->sequence) == 1)
        only =
            describe_track(writer, &whole, next_track(writer, item->sequence, &(size_t){0}), true);
    const bool is_track = only.lanes == 1;
    reel_otio_begin(writer, NULL, is_track == was_track ? original : NULL, "Stack.1",
                    (reel_words){REEL_OTIO_PLACEMENT_FIELDS, "markers", "children", NULL});
    reel_otio_write_placement(writer, item, shown);
    reel_otio_write_markers(writer, item->sequence, original, 0);
    if (is_track)
        write_children(writer, &only, 0, whole.has_same_duration ? 0 : whole.duration);
    else
        write_rows(writer, &whole);
    reel_emit_object_end(writer->out);
}

void reel_otio_write_item(reel_otio_writer *writer, const reel_otio_item *item,
                          const reel_otio_range *shown)
{
    json_t *kept = reel_otio_kept(writer->place, sequence_of(writer, item->sequence).extra);
    if (reel_otio_is_composition(kept))
        write_nested(writer, item, shown, kept);
    else
        reel_otio_write_clip(writer, item, shown);
    json_decref(kept);
}

/* NOLINTEND(misc-no-recursion) */

static void write_timeline(reel_otio_writer *writer, reel_sequence sequence)
{
    const reel_sequence_desc desc = sequence_of(writer, sequence);
    json_t *kept = reel_otio_kept(writer->place, desc.extra);
    json_t *timeline = reel_otio_is(kept, "Timeline") ? kept : NULL;
    const reel_place stack = reel_otio_place_of(writer, json_object_get(timeline, "tracks"));
    const composition whole =
        describe_sequence(writer, sequence, timeline ? stack.value : kept,
                          reel_otio_range_or(&stack, "source_range", REEL_OTIO_UNTRIMMED));
    writer->rate = desc.rate;
    reel_otio_begin(writer, NULL, timeline, "Timeline.1", (reel_words){"name", "tracks", NULL});
    reel_emit_string(writer->out, "name", own_name(&desc));
    if (!timeline)
        reel_otio_write_time(writer, "global_start_time", 0);
    const bool is_retrimmed =
        whole.window.duration != REEL_SEQUENCE_END && !whole.has_same_duration;
    reel_otio_begin(
        writer, "tracks", stack.value, "Stack.1",
        (reel_words){"markers", "children", is_retrimmed ? "source_range" : NULL, NULL});
    if (!timeline)
        reel_emit_string(writer->out, "name", "tracks");
    if (is_retrimmed)
        reel_otio_write_range(writer, "source_range",
                              (reel_otio_range){whole.window.start, whole.duration});
    reel_otio_write_markers(writer, sequence, whole.original, whole.window.start);
    write_rows(writer, &whole);
    reel_emit_object_end(writer->out);
    reel_emit_object_end(writer->out);
    json_decref(kept);
}

typedef struct export_job {
    reel_sequence sequence;
    reel_writer writer;
} export_job;

static void export_edit(reel_place *place, void *context)
{
    static const char *const losses[REEL_OTIO_LOSSES] = {
        [REEL_OTIO_LOST_TRACKS] = "tracks that play no sequences",
        [REEL_OTIO_LOST_LOOPS] = "the loops and time warps of sections",
        [REEL_OTIO_LOST_SETTINGS] =
            "the weights, blends, layers, binds, eases and keeping of sections",
        [REEL_OTIO_LOST_MIXES] = "the mix in overlaps that are not plain dissolves"};
    const export_job *job = context;
    reel_emitter out = {.writer = job->writer};
    reel_otio_writer writer = {.place = place, .document = place->loader->document, .out = &out};
    write_timeline(&writer, job->sequence);
    reel_error error;
    if (reel_emit_finish(&out, &error) != REEL_OK)
        reel_refuse(place, error.status, "%s", error.message);
    for (size_t i = 0; i < REEL_OTIO_LOSSES; i++)
        if (writer.losses[i] > 0)
            reel_warn(place, "not carried over: %s (%zu)", losses[i], writer.losses[i]);
}

reel_status reel_document_write_otio(reel_document *document, reel_sequence sequence,
                                     reel_log warnings, reel_writer writer, reel_error *error)
{
    reel_sequence_desc desc = reel_sequence_defaults();
    if (!document || !writer.write)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "writing needs a document and a writer");
    const reel_status status = reel_sequence_get(document, sequence, &desc);
    if (status != REEL_OK)
        return REEL_FAIL(error, status, "the sequence to write is not in the document");
    reel_loader loader = {.desc = reel_load_defaults(), .document = document, .is_export = true};
    loader.desc.warnings = warnings;
    return reel_loader_run(&loader, export_edit, &(export_job){sequence, writer}, error);
}
