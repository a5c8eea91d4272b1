#include "systems/compiled/span_index.h"

#include "systems/compiled/bump.h"
#include "systems/compiled/keyed.h"

enum {
    WINDOW_SLACK = 4 /* so that a sparse timeline does not need a window for each span */
};

/* Edge 2i is where span i begins, and edge 2i + 1 is the tick after its last. */
static bool sort_edges(const reel_allocator *allocator, const reel_span_list *spans,
                       reel_keyed_list *edges)
{
    if (!REEL_ARRAY_RESERVE(allocator, edges, 2 * spans->count))
        return false;
    for (uint32_t i = 0; i < spans->count; i++)
        edges->items[edges->count++] = (reel_keyed){spans->items[i].span.from, 2 * i};
    for (uint32_t i = 0; i < spans->count; i++)
        edges->items[edges->count++] = (reel_keyed){spans->items[i].span.to + 1, 2 * i + 1};
    return reel_keyed_sort(allocator, edges);
}

typedef struct extent {
    uint32_t intervals, windows;
    size_t listings;
} extent;

/* Cuts the line into intervals and windows. While the index has no arrays it only counts them. */
static extent find_windows(const reel_keyed_list *edges, reel_span_index *index,
                           uint32_t *edge_intervals)
{
    extent so_far = {.intervals = 1, .windows = 1};
    size_t active = 0;
    size_t listed = 0; /* in the open window */
    size_t fewest = 0; /* active in any of its intervals */
    for (size_t at = 0; at < edges->count; so_far.intervals++) {
        const reel_ticks time = edges->items[at].key;
        size_t begun = 0;
        for (; at < edges->count && edges->items[at].key == time; at++) {
            const uint32_t edge = edges->items[at].value;
            edge_intervals[edge] = so_far.intervals;
            begun += edge % 2 == 0;
            active = edge % 2 == 0 ? active + 1 : active - 1;
        }
        fewest = active < fewest ? active : fewest;
        if (listed + begun <= 2 * fewest + WINDOW_SLACK) {
            listed += begun;
        } else {
            so_far.listings += listed;
            if (index->starts)
                index->list_starts[so_far.windows - 1] = (uint32_t)so_far.listings;
            so_far.windows++;
            listed = fewest = active;
        }
        if (index->starts) {
            index->starts[so_far.intervals] = time;
            index->windows[so_far.intervals] = so_far.windows - 1;
        }
    }
    so_far.listings += listed;
    return so_far;
}

static size_t place_arrays(reel_span_index *index, extent size, void *memory)
{
    reel_bump bump = {memory, sizeof *index};
    index->starts = REEL_BUMP_ARRAY(&bump, reel_ticks, size.intervals);
    index->windows = REEL_BUMP_ARRAY(&bump, uint32_t, size.intervals);
    index->list_starts = REEL_BUMP_ARRAY(&bump, uint32_t, size.windows + 1);
    index->listings = REEL_BUMP_ARRAY(&bump, reel_listing, size.listings);
    return bump.used;
}

const reel_span_index *reel_span_index_create(const reel_allocator *allocator,
                                              const reel_allocator *scratch,
                                              const reel_span_list *spans)
{
    reel_keyed_list edges = {0};
    uint32_t *edge_intervals =
        reel_allocate_zeroed(scratch, 2 * spans->count, sizeof *edge_intervals);
    if (!edge_intervals || !sort_edges(scratch, spans, &edges))
        return NULL;
    reel_span_index empty = {0};
    const extent size = find_windows(&edges, &empty, edge_intervals);
    if (size.listings >= INT32_MAX)
        return NULL;
    reel_span_index *index =
        reel_refcounted_create(allocator, place_arrays(&empty, size, NULL), NULL);
    if (!index)
        return NULL;
    place_arrays(index, size, index);
    index->interval_count = size.intervals;
    index->starts[0] = INT64_MIN;
    find_windows(&edges, index, edge_intervals);
    index->list_starts[size.windows - 1] = index->list_starts[size.windows] =
        (uint32_t)size.listings;

    /* `list_starts` holds where each list ends. Filling from the back brings it to the start. */
    for (size_t i = spans->count; i-- > 0;) {
        const reel_listing listing = {edge_intervals[2 * i], edge_intervals[2 * i + 1],
                                      spans->items[i].tag};
        for (uint32_t window = index->windows[listing.first];
             window <= index->windows[listing.past - 1]; window++)
            index->listings[--index->list_starts[window]] = listing;
    }
    return index;
}
