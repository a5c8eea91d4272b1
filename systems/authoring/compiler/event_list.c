/* Merges a sequence's event tracks into one list and its cut tracks into another, and lists its
 * markers. */
#include "systems/authoring/compiler/compile.h"
#include "systems/authoring/model/value.h"
#include "systems/compiled/keyed.h"
#include "systems/compiled/stored_timeline.h"

typedef struct gathering {
    REEL_ARRAY(reel_timeline_event) events; /* track by track */
    reel_keyed_list by_time;
    size_t cut_count;
} gathering;

static bool gather_track(const reel_document *document, gathering *all, bool has_cuts,
                         const reel_keys *keys, uint32_t order)
{
    const reel_allocator *heap = reel_heap(document);
    all->cut_count += has_cuts ? keys->count : 0;
    for (uint32_t i = 0; i < keys->count; i++) {
        const reel_columns *columns = &keys->columns;
        const uint32_t slot = reel_keys_slot(keys, i);
        const char *data = columns->has_texts ? columns->texts[slot].data : NULL;
        const uint32_t camera =
            reel_placed_index(document, has_cuts ? (uint32_t)columns->bits[slot] : 0);
        const reel_timeline_event event = {
            .time = columns->times[slot],
            .order = order,
            .camera = camera,
            .name = has_cuts
                        ? document->compiler.layout->targets[camera].name
                        : reel_value_from_bits(REEL_TYPE_STRING, columns->bits[slot]).as.string,
            .data = data ? data : ""};
        if (!reel_keyed_push(heap, &all->by_time, event.time, all->events.count) ||
            !REEL_ARRAY_PUSH(heap, &all->events, event))
            return false;
    }
    return true;
}

reel_marker reel_marker_of(const reel_object *sequence, uint32_t index)
{
    const reel_keys *keys = sequence->channels[REEL_CHANNEL_MAIN];
    const uint64_t bits = keys->columns.bits[reel_keys_slot(keys, index)];
    return (reel_marker){reel_keys_time(keys, index),
                         reel_value_from_bits(REEL_TYPE_STRING, bits).as.string};
}

static bool refresh(const reel_document *document, const reel_object *sequence, gathering *all)
{
    const reel_allocator *heap = reel_heap(document);
    const bool has_solo = reel_sequence_has_solo(sequence);
    for (uint32_t i = 0; i < sequence->children.count; i++) {
        const reel_object *track = sequence->children.items[i];
        const reel_keys *keys = track->channels[REEL_CHANNEL_MAIN];
        if (keys && !reel_track_is_muted(REEL_DESC(track, track), has_solo) &&
            !gather_track(document, all, reel_rules_of(track)->contents == REEL_HOLDS_CUTS, keys,
                          i))
            return false;
    }
    reel_stored_timeline **timeline = &sequence->compiled.sequence->timeline;
    if (!reel_keyed_sort(heap, &all->by_time) || !reel_timeline_unshare(timeline))
        return false;

    const size_t count = all->events.count;
    const uint32_t marker_count = reel_keys_count(sequence->channels[REEL_CHANNEL_MAIN]);
    reel_stored_events *stored = reel_counted_create(
        heap,
        sizeof *stored + count * sizeof(reel_timeline_event) + marker_count * sizeof(reel_marker),
        _Alignof(reel_stored_events));
    if (!stored)
        return false;
    reel_marker *markers = (reel_marker *)&stored->events[count];
    for (uint32_t i = 0; i < marker_count; i++)
        markers[i] = reel_marker_of(sequence, i);
    (*timeline)->view.markers = markers;
    (*timeline)->view.marker_count = marker_count;
    reel_timeline_event *events = stored->events;
    reel_timeline_event *cuts = events + count - all->cut_count;
    (*timeline)->view.cuts = cuts;
    (*timeline)->view.cut_count = (uint32_t)all->cut_count;
    for (uint32_t i = 0; i < count; i++) {
        const reel_timeline_event *next = &all->events.items[all->by_time.items[i].value];
        *(next->camera != REEL_NO_INDEX ? cuts++ : events++) = *next;
    }
    reel_stored_events_release((*timeline)->events);
    (*timeline)->events = stored;
    (*timeline)->view.events = stored->events;
    (*timeline)->view.event_count = (uint32_t)(count - all->cut_count);
    return true;
}

bool reel_timeline_refresh_events(reel_document *document, reel_object *sequence)
{
    gathering all = {0};
    const bool refreshed = refresh(document, sequence, &all);
    REEL_ARRAY_RELEASE(reel_heap(document), &all.events);
    REEL_ARRAY_RELEASE(reel_heap(document), &all.by_time);
    return refreshed;
}
