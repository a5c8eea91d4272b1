/* The questions that players ask of a timeline. */
#include "lib/support/sort.h"
#include "systems/compiled/span_index.h"

uint32_t reel_events_before(const reel_timeline_event *keys, uint32_t count, reel_wide time)
{
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = low + (count - low) / 2;
        if (keys[middle].time < time)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

const reel_timeline_event *reel_timeline_cut_at(const reel_timeline *timeline, reel_ticks time)
{
    const uint32_t count = reel_events_before(timeline->cuts, timeline->cut_count, time + 1);
    return count > 0 ? &timeline->cuts[count - 1] : NULL;
}

/* `interval` is the one that holds `time`. */
static reel_span steady_span(const reel_timeline *timeline, uint32_t interval, reel_ticks time)
{
    const reel_span_index *index = timeline->applying;
    const bool last = interval + 1 == index->interval_count;
    const uint32_t cuts = reel_events_before(timeline->cuts, timeline->cut_count, time + 1);
    const reel_ticks from = cuts > 0 ? timeline->cuts[cuts - 1].time : 0;
    return reel_spans_meet((reel_span){index->starts[interval],
                                       last ? timeline->duration : index->starts[interval + 1] - 1},
                           (reel_span){from > 0 ? from : 0, cuts < timeline->cut_count
                                                                ? timeline->cuts[cuts].time - 1
                                                                : REEL_TICKS_MAX});
}

reel_span reel_timeline_steady(const reel_timeline *timeline, reel_ticks time)
{
    return steady_span(timeline, reel_span_index_interval(timeline->applying, time), time);
}

/* The next entry of an answer, or NULL. `*position` runs over the kept entries, which are wanted
 * only `with_hidden`, and then over the window's listings. */
static const reel_entry *next_entry(const reel_timeline *timeline, reel_ticks time,
                                    uint32_t interval, bool with_hidden, uint32_t *position)
{
    if (*position < timeline->kept_count) {
        if (with_hidden) {
            const reel_entry *entry = reel_timeline_entry(timeline, timeline->kept[*position]);
            if (entry->active_end <= time)
                return entry;
        }
        *position = timeline->kept_count;
    }

    const reel_span_index *index = timeline->applying;
    const uint32_t *bounds = &index->list_starts[index->windows[interval]];
    for (uint32_t at = bounds[0] + *position - timeline->kept_count; at < bounds[1];
         at++, ++*position) {
        const reel_listing *listing = &index->listings[at];
        if (interval < listing->first || interval >= listing->past)
            continue;
        const reel_entry *entry = reel_timeline_entry(timeline, listing->tag);
        if (!with_hidden || !entry->kept)
            return entry;
    }
    return NULL;
}

bool reel_timeline_page(const reel_timeline *timeline, reel_ticks time, bool with_hidden,
                        uint32_t *cursor, size_t most, const reel_allocator *allocator,
                        reel_entry_list *entries, reel_span *steady)
{
    const uint32_t interval = reel_span_index_interval(timeline->applying, time);
    *steady = steady_span(timeline, interval, time);

    const size_t before = entries->count;
    for (uint32_t position = *cursor;; position++) {
        const reel_entry *entry = next_entry(timeline, time, interval, with_hidden, &position);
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

static bool has_lower_number(const void *a, const void *b, const void *context)
{
    (void)context;
    return (*(const reel_entry *const *)a)->number < (*(const reel_entry *const *)b)->number;
}

bool reel_timeline_nested(const reel_timeline *timeline, reel_span span,
                          const reel_allocator *allocator, reel_entry_list *nested)
{
    const reel_span_index *index = timeline->nested;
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
            const reel_entry *entry = reel_timeline_entry(timeline, listing->tag);
            if (!REEL_ARRAY_PUSH(allocator, nested, entry)) {
                nested->count = before;
                return false;
            }
        }
    }
    const size_t count = nested->count - before;
    if (index->windows[last] == first_window || count < 2)
        return true;

    /* Each window's list is in order, but not all of them together. */
    if (!REEL_ARRAY_RESERVE(allocator, nested, nested->count + count)) {
        nested->count = before;
        return false;
    }
    reel_sort_all(&nested->items[before], &nested->items[nested->count], count,
                  sizeof *nested->items, has_lower_number, NULL);
    return true;
}
