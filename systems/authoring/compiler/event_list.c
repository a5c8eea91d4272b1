/* Merges a sequence's event tracks into one list and its cut tracks into another, and lists its
 * markers. */
#include "lib/support/sort.h"
#include "systems/authoring/compiler/compile.h"
#include "systems/authoring/compiler/pages.h"
#include "systems/authoring/model/value.h"

typedef REEL_ARRAY(reel_timeline_event) event_list;

static const char *string_in(const reel_keys *keys, uint32_t slot)
{
    return reel_value_from_bits(REEL_TYPE_STRING, keys->columns.bits[slot]).as.string;
}

reel_marker reel_marker_of(const reel_object *sequence, uint32_t index)
{
    const reel_keys *keys = sequence->channels[REEL_CHANNEL_MAIN];
    return (reel_marker){reel_keys_time(keys, index), string_in(keys, reel_keys_slot(keys, index))};
}

static reel_timeline_event event_of(const reel_document *document, const reel_object *track,
                                    uint32_t order, uint32_t index)
{
    const reel_keys *keys = track->channels[REEL_CHANNEL_MAIN];
    const uint32_t slot = reel_keys_slot(keys, index);
    const char *data = keys->columns.has_texts ? keys->columns.texts[slot].data : NULL;
    const bool is_cut = reel_track_rules_of(track)->contents == REEL_HOLDS_CUTS;
    const uint32_t camera = reel_placed_index(document, is_cut ? reel_cut_camera(keys, index) : 0);
    return (reel_timeline_event){.time = keys->columns.times[slot],
                                 .order = order,
                                 .camera = camera,
                                 .name = is_cut ? document->compiler.layout->targets[camera].name
                                                : string_in(keys, slot),
                                 .data = data ? data : ""};
}

static bool is_earlier(const void *a, const void *b, const void *context)
{
    (void)context;
    return ((const reel_timeline_event *)a)->time < ((const reel_timeline_event *)b)->time;
}

/* Lists the keys track by track. False if memory ran out. */
static bool gather(const reel_document *document, const reel_object *sequence, event_list *events,
                   event_list *cuts)
{
    for (uint32_t order = 0; order < sequence->children.count; order++) {
        const reel_object *track = sequence->children.items[order];
        const uint32_t count = reel_keys_count(track->channels[REEL_CHANNEL_MAIN]);
        if (count == 0 || reel_track_is_muted(track))
            continue;
        event_list *list = reel_track_rules_of(track)->contents == REEL_HOLDS_CUTS ? cuts : events;
        if (!REEL_ARRAY_RESERVE(reel_scratch_of(document), list, list->count + count))
            return false;
        for (uint32_t i = 0; i < count; i++)
            list->items[list->count++] = event_of(document, track, order, i);
    }
    return true;
}

/* The list itself then serves as the sort's spare room. */
static void copy_in_order(reel_timeline_event *to, const event_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        to[i] = list->items[i];
    reel_sort_all(to, list->items, list->count, sizeof *to, is_earlier, NULL);
}

bool reel_timeline_refresh_events(reel_document *document, reel_object *sequence)
{
    event_list events = {0};
    event_list cuts = {0};
    if (!gather(document, sequence, &events, &cuts) ||
        !reel_timeline_unshare(&sequence->compiled.sequence->timeline))
        return false;
    const size_t count = events.count + cuts.count;
    const uint32_t marker_count = reel_keys_count(sequence->channels[REEL_CHANNEL_MAIN]);
    reel_timeline_event *all = reel_refcounted_create(
        reel_heap(document), count * sizeof *all + marker_count * sizeof(reel_marker), NULL);
    if (!all)
        return false;
    copy_in_order(all, &events);
    copy_in_order(all + events.count, &cuts);
    reel_marker *markers = (reel_marker *)(all + count);
    for (uint32_t i = 0; i < marker_count; i++)
        markers[i] = reel_marker_of(sequence, i);

    reel_timeline *timeline = sequence->compiled.sequence->timeline;
    reel_refcounted_release(timeline->events);
    timeline->events = all;
    timeline->event_count = (uint32_t)events.count;
    timeline->cuts = all + events.count;
    timeline->cut_count = (uint32_t)cuts.count;
    timeline->markers = markers;
    timeline->marker_count = marker_count;
    return true;
}
