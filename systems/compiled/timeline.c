/* The questions that players ask of a timeline. */
#include "systems/compiled/stored_timeline.h"

static uint32_t cuts_until(const reel_timeline *timeline, reel_ticks time)
{
    uint32_t low = 0;
    for (uint32_t high = timeline->cut_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (timeline->cuts[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const reel_timeline_event *reel_timeline_cut_at(const reel_timeline *timeline, reel_ticks time)
{
    const uint32_t count = cuts_until(timeline, time);
    return count > 0 ? &timeline->cuts[count - 1] : NULL;
}

/* `interval` is the one that holds `time`. */
static reel_span steady_span(const reel_timeline *timeline, uint32_t interval, reel_ticks time)
{
    const reel_span_index *index = &reel_stored_timeline_of(timeline)->index->applying;
    const bool last = interval + 1 == index->interval_count;
    const uint32_t cuts = cuts_until(timeline, time);
    const reel_ticks from = cuts > 0 ? timeline->cuts[cuts - 1].time : 0;
    return reel_spans_meet((reel_span){index->starts[interval],
                                       last ? timeline->duration : index->starts[interval + 1] - 1},
                           (reel_span){from > 0 ? from : 0, cuts < timeline->cut_count
                                                                ? timeline->cuts[cuts].time - 1
                                                                : REEL_TICKS_MAX});
}

reel_span reel_timeline_steady(const reel_timeline *timeline, reel_ticks time)
{
    const reel_span_index *index = &reel_stored_timeline_of(timeline)->index->applying;
    return steady_span(timeline, reel_span_index_interval(index, time), time);
}

/* The next entry of an answer, or NULL. `*position` runs over the kept entries, which are wanted
 * only `with_hidden`, and then over the window's listings. */
static const reel_entry *next_entry(const reel_stored_timeline *timeline, reel_ticks time,
                                    uint32_t interval, bool with_hidden, uint32_t *position)
{
    const reel_entry_index *lookup = timeline->index;
    if (*position < lookup->kept_count) {
        if (with_hidden) {
            const reel_entry *entry = &reel_timeline_entry(timeline, lookup->kept[*position])->view;
            if (entry->active_end <= time)
                return entry;
        }
        *position = lookup->kept_count;
    }

    const reel_span_index *index = &lookup->applying;
    const uint32_t *bounds = &index->list_starts[index->windows[interval]];
    for (uint32_t at = bounds[0] + *position - lookup->kept_count; at < bounds[1];
         at++, ++*position) {
        const reel_listing *listing = &index->listings[at];
        if (interval < listing->first || interval >= listing->past)
            continue;
        const reel_entry *entry = &reel_timeline_entry(timeline, listing->tag)->view;
        if (!with_hidden || !entry->kept)
            return entry;
    }
    return NULL;
}

bool reel_timeline_page(const reel_timeline *timeline, reel_ticks time, bool with_hidden,
                        uint32_t *cursor, size_t most, const reel_allocator *allocator,
                        reel_entry_list *entries, reel_span *steady)
{
    const reel_stored_timeline *stored = reel_stored_timeline_of(timeline);
    const uint32_t interval = reel_span_index_interval(&stored->index->applying, time);
    *steady = steady_span(timeline, interval, time);

    const size_t before = entries->count;
    for (uint32_t position = *cursor;; position++) {
        const reel_entry *entry = next_entry(stored, time, interval, with_hidden, &position);
        if (!entry || entries->count - before == most) {
            *cursor = entry ? position : REEL_NO_INDEX;
            return true;
        }
        if (!REEL_ARRAY_PUSH(allocator, entries, entry)) {
            entries->count = before;
            return false;
        }
    }
}

static uint32_t number_of(reel_nested nested)
{
    return ((const reel_stored_entry *)nested.entry)->number;
}

static void sift_down(reel_nested *heap, size_t count, size_t at)
{
    const reel_nested sinking = heap[at];
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && number_of(heap[child]) < number_of(heap[child + 1]);
        if (number_of(heap[child]) < number_of(sinking))
            break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

/* A heapsort, because a steady frame may not allocate. */
static void put_in_order(reel_nested *items, size_t count)
{
    for (size_t at = count / 2; at-- > 0;)
        sift_down(items, count, at);
    while (count-- > 1) {
        const reel_nested last = items[0];
        items[0] = items[count];
        items[count] = last;
        sift_down(items, count, 0);
    }
}

bool reel_timeline_nested(const reel_timeline *timeline, reel_span span,
                          const reel_allocator *allocator, reel_nested_list *nested)
{
    const reel_stored_timeline *stored = reel_stored_timeline_of(timeline);
    const reel_span_index *index = &stored->index->nested;
    const uint32_t first = reel_span_index_interval(index, span.from);
    const uint32_t last = reel_span_index_interval(index, span.to);
    const uint32_t first_window = index->windows[first];
    const size_t before = nested->count;
    for (uint32_t window = first_window; window <= index->windows[last]; window++) {
        for (uint32_t at = index->list_starts[window]; at < index->list_starts[window + 1]; at++) {
            const reel_listing *listing = &index->listings[at];
            const bool seen = window > first_window && index->windows[listing->first] < window;
            if (seen || listing->first > last || listing->past <= first)
                continue;
            const reel_stored_entry *entry = reel_timeline_entry(stored, listing->tag);
            const reel_nested found = {&entry->view, entry->track};
            if (!REEL_ARRAY_PUSH(allocator, nested, found)) {
                nested->count = before;
                return false;
            }
        }
    }
    if (index->windows[last] > first_window && nested->count > before)
        put_in_order(&nested->items[before], nested->count - before);
    return true;
}
