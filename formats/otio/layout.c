/* Where the items of a track lie in time. They follow each other by their trimmed lengths. A
 * transition takes no time itself, and lengthens its neighbours over each other. */
#include "formats/otio/schema.h"

#include <math.h>

reel_ticks reel_otio_scale(reel_ticks time, reel_ratio speed)
{
    const double scaled = (double)time * speed.numerator / speed.denominator;
    /* Beyond this, the document refuses the time. */
    return llround(fmax(fmin(scaled, 4.0 * REEL_TICKS_MAX), -4.0 * REEL_TICKS_MAX));
}

static reel_ticks add_times(const reel_place *place, reel_ticks a, reel_ticks b)
{
    if (a + b <= REEL_TICKS_MAX)
        return a + b;
    REEL_MALFORMED(place, "ends out of range: a time is at most 147 days");
    return 0;
}

/* How far the child at `index` reaches before and after its cut; zeros if it is no transition. */
typedef struct reach {
    reel_ticks before, after;
} reach;

static reach transition_at(const reel_place *children, size_t index)
{
    const reel_place child = reel_json_item(children, index);
    if (!reel_otio_is(child.value, "Transition") || !reel_otio_is_enabled(child.value))
        return (reach){0};
    const reach found = {reel_otio_time(REEL_AT(&child, "in_offset")),
                         reel_otio_time(REEL_AT(&child, "out_offset"))};
    if (found.before >= 0 && found.after >= 0)
        return found;
    REEL_MALFORMED(&child, "a transition's offsets cannot be negative");
    return (reach){0};
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser bounds a tree's depth. */
static reel_otio_range trimmed_range(const reel_place *item)
{
    if (!reel_json_is_object(item) || reel_otio_is(item->value, "Transition"))
        return (reel_otio_range){0};
    const reel_otio_range stated = reel_otio_range_or(item, "source_range", REEL_OTIO_UNTRIMMED);
    if (stated.duration != REEL_SEQUENCE_END)
        return stated;
    if (reel_otio_is_composition(item->value))
        return (reel_otio_range){0, reel_otio_content_duration(item)};
    const reel_otio_range media = reel_otio_media_range(item);
    if (media.duration == 0 && reel_otio_is(item->value, "Clip"))
        REEL_MALFORMED(item, "the clip has no length: no source_range, and no available_range");
    return media;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
reel_ticks reel_otio_content_duration(const reel_place *composition)
{
    const reel_place children = reel_json_member(composition, "children");
    const bool is_track = reel_otio_is(composition->value, "Track");
    reel_ticks total = 0;
    REEL_EACH_ITEM (child, &children) {
        const reel_ticks duration = trimmed_range(&child).duration;
        total = is_track ? add_times(&child, total, duration) : duration > total ? duration : total;
    }
    if (!is_track)
        return total;
    /* OpenTimelineIO counts the transitions that hang over a track's ends. */
    total = add_times(composition, total, transition_at(&children, 0).before);
    return add_times(composition, total,
                     transition_at(&children, json_array_size(children.value) - 1).after);
}

reel_otio_range reel_otio_row_trim(const reel_place *row)
{
    reel_otio_range trim = reel_otio_range_or(row, "source_range", REEL_OTIO_UNTRIMMED);
    /* Files made from an EDL state its first timecode as a negative start, in a range that would
     * then end before the first item. */
    if (trim.start <= -trim.duration)
        trim.start = 0;
    return trim;
}

/* False if nothing of the shot is left. A ramp that is cut short keeps its inner end. */
static bool trim_shot(reel_otio_shot *shot, reel_otio_range range)
{
    if (range.duration == REEL_SEQUENCE_END)
        return true;
    shot->start -= range.start;
    shot->end -= range.start;
    const reel_ticks head = shot->start < 0 ? -shot->start : 0;
    const reel_ticks tail = shot->end > range.duration ? shot->end - range.duration : 0;
    shot->start += head;
    shot->offset += reel_otio_scale(head, shot->speed);
    shot->ease_in = shot->ease_in > head ? shot->ease_in - head : 0;
    shot->end -= tail;
    shot->ease_out = shot->ease_out > tail ? shot->ease_out - tail : 0;
    return shot->start < shot->end;
}

static reel_otio_shot place_item(const reel_place *item, reel_otio_range range, reel_ticks cut,
                                 reach in, reach out)
{
    const reel_ratio speed = reel_otio_speed(item);
    return (reel_otio_shot){.start = cut - in.before,
                            .end = cut + range.duration + out.after,
                            .offset = range.start - reel_otio_media_range(item).start -
                                      reel_otio_scale(in.before, speed),
                            .ease_in = in.before + in.after,
                            .ease_out = out.before + out.after,
                            .speed = speed,
                            .is_enabled = reel_otio_is_enabled(item->value)};
}

reel_otio_shots reel_otio_lay_out(const reel_place *row, reel_otio_range trim,
                                  reel_otio_range window)
{
    const bool is_track = reel_otio_is(row->value, "Track");
    const reel_place children = reel_json_member(row, "children");
    const size_t count = is_track ? reel_json_count(&children) : 1;
    reel_otio_shots shots = {reel_scratch(row, count, sizeof(reel_otio_shot)), 0};
    reel_ticks cut = 0;
    for (size_t i = 0; i < count && reel_ok(row); i++) {
        const reel_place item = is_track ? reel_json_item(&children, i) : *row;
        const reel_otio_range range = trimmed_range(&item);
        if (reel_otio_is(item.value, "Clip") || reel_otio_is_composition(item.value)) {
            reel_otio_shot shot =
                is_track ? place_item(&item, range, cut, transition_at(&children, i - 1),
                                      transition_at(&children, i + 1))
                         : place_item(&item, range, cut, (reach){0}, (reach){0});
            shot.child = i;
            if ((!is_track || trim_shot(&shot, trim)) && trim_shot(&shot, window))
                shots.items[shots.count++] = shot;
        }
        cut = add_times(&item, cut, range.duration);
    }
    return reel_ok(row) ? shots : (reel_otio_shots){0};
}
