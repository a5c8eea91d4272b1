/* From sections, which have times and may overlap, to items that follow each other. An overlap
 * becomes a dissolve, and any other ramp a dissolve from or to a gap. */
#include "formats/otio/export.h"

static reel_ticks lesser(reel_ticks a, reel_ticks b)
{
    return a < b ? a : b;
}

size_t reel_otio_assign_lanes(reel_otio_item *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        items[i].lane = SIZE_MAX;
    size_t lane = 0;
    for (size_t placed = 0; placed < count || lane == 0; lane++) {
        /* A dissolve must lie within both of its items, and clear of the one before. */
        reel_ticks free_from = INT64_MIN, end = INT64_MIN;
        for (reel_otio_item *item = items; item < items + count; item++) {
            const reel_otio_shot *shot = &item->shot;
            if (item->lane != SIZE_MAX || shot->start < free_from || shot->end < end)
                continue;
            item->lane = lane;
            placed++;
            free_from = shot->start < end ? end : lesser(shot->start + 1, shot->end);
            end = shot->end;
        }
    }
    return lane;
}

/* The original's neighbour at a distance, if it has this schema. */
static json_t *neighbour(const reel_otio_item *item, int distance, const char *schema)
{
    json_t *found = json_array_get(item->siblings, item->shot.child + (size_t)distance);
    return reel_otio_is(found, schema) ? found : NULL;
}

static void write_gap(const reel_otio_writer *writer, json_t *original, reel_ticks duration)
{
    reel_otio_begin(writer, NULL, original, "Gap.1", (reel_words){"source_range", NULL});
    if (!original)
        reel_emit_string(writer->out, "name", "");
    reel_otio_write_range(writer, "source_range", (reel_otio_range){0, duration});
    reel_emit_object_end(writer->out);
}

static void write_transition(const reel_otio_writer *writer, json_t *original, reel_ticks before,
                             reel_ticks after)
{
    reel_otio_begin(writer, NULL, original, "Transition.1",
                    (reel_words){"in_offset", "out_offset", "enabled", NULL});
    if (!original) {
        reel_emit_string(writer->out, "name", "");
        reel_emit_string(writer->out, "transition_type", "SMPTE_Dissolve");
    }
    reel_otio_write_time(writer, "in_offset", before);
    reel_otio_write_time(writer, "out_offset", after);
    reel_emit_object_end(writer->out);
}

/* How much of a dissolve into `next` lies before the cut: as it was, or half, in whole frames. */
static reel_ticks before_cut(const reel_otio_writer *writer, const reel_otio_item *next,
                             reel_ticks overlap)
{
    const reel_place original = reel_otio_place_of(writer, neighbour(next, -1, "Transition"));
    if (original.value) {
        const reel_ticks before = reel_otio_time(REEL_AT(&original, "in_offset"));
        if (before + reel_otio_time(REEL_AT(&original, "out_offset")) == overlap)
            return before;
    }
    const reel_ticks frame = reel_ticks_from_frames(1, writer->rate);
    return frame > 0 ? overlap / 2 / frame * frame : 0;
}

/* What has been written of a lane. */
typedef struct cursor {
    reel_ticks cut;    /* Where the next item begins. */
    reel_ticks end;    /* Of the last item, through its dissolve. */
    bool has_fade_out; /* So a gap must follow, even an empty one. */
} cursor;

static void write_item(reel_otio_writer *writer, cursor *at, const reel_otio_item *item,
                       const reel_otio_item *next)
{
    const reel_otio_shot *shot = &item->shot;
    const reel_ticks overlap =
        next && next->shot.start < shot->end ? shot->end - next->shot.start : 0;
    reel_ticks clear_from = at->end;
    if (shot->start >= at->end) {
        const reel_ticks fade_in = lesser(shot->ease_in, shot->end - overlap - shot->start);
        json_t *transition = neighbour(item, -1, "Transition");
        if (shot->start > at->cut || fade_in > 0 || at->has_fade_out)
            write_gap(writer, neighbour(item, transition ? -2 : -1, "Gap"), shot->start - at->cut);
        if (fade_in > 0)
            write_transition(writer, transition, 0, fade_in);
        at->cut = shot->start;
        clear_from = shot->start + fade_in;
    }
    const reel_ticks before = overlap > 0 ? before_cut(writer, next, overlap) : 0;
    const reel_ticks next_cut = shot->end - overlap + before;
    const reel_otio_range shown = {
        shot->offset + reel_otio_scale(at->cut - shot->start, shot->speed), next_cut - at->cut};
    reel_otio_write_item(writer, item, &shown);

    const reel_ticks fade_out = overlap > 0 ? 0 : lesser(shot->ease_out, shot->end - clear_from);
    if (overlap > 0)
        write_transition(writer, neighbour(next, -1, "Transition"), before, overlap - before);
    else if (fade_out > 0)
        write_transition(writer, neighbour(item, 1, "Transition"), fade_out, 0);
    if (overlap > 0 && !item->cross_fades &&
        (shot->ease_out != overlap || next->shot.ease_in != overlap))
        writer->losses[REEL_OTIO_LOST_MIXES]++;
    *at = (cursor){next_cut, shot->end, fade_out > 0};
}

void reel_otio_write_lane(reel_otio_writer *writer, const reel_otio_item *items, size_t count,
                          size_t lane, reel_ticks end)
{
    cursor at = {0};
    const reel_otio_item *waiting = NULL;
    reel_emit_array(writer->out, "children", REEL_LINES);
    for (size_t i = 0; i < count; i++) {
        const reel_otio_item *item = &items[i];
        if (item->lane != lane)
            continue;
        if (waiting)
            write_item(writer, &at, waiting, item);
        waiting = item;
    }
    if (waiting)
        write_item(writer, &at, waiting, NULL);
    if (end > at.cut || at.has_fade_out)
        write_gap(writer, NULL, end > at.cut ? end - at.cut : 0);
    reel_emit_array_end(writer->out);
}
