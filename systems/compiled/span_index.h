/* Finds the spans that hold a time, in the order that they were given, without sorting.
 *
 * The times at which spans begin and end cut the line into intervals, and neighbouring intervals
 * form windows. Each window lists every span that meets it, and is closed before that list grows
 * past twice the answer of any of its intervals. So a query is one binary search and a scan that
 * wastes at most half of its steps, and the lists together are linear in the number of spans. This
 * is the window list of Chazelle's "filtering search". */
#ifndef REEL_COMPILED_SPAN_INDEX_H
#define REEL_COMPILED_SPAN_INDEX_H

#include "systems/compiled/timeline.h"

typedef struct reel_tagged_span {
    reel_span span; /* not empty */
    uint32_t tag;
} reel_tagged_span;

typedef REEL_ARRAY(reel_tagged_span) reel_span_list;

/* A span as the intervals that it covers. */
typedef struct reel_listing {
    uint32_t first, past;
    uint32_t tag;
} reel_listing;

/* Reference-counted, with its arrays after it. */
typedef struct reel_span_index {
    uint32_t interval_count;
    reel_ticks *starts;    /* of each interval; the first is INT64_MIN */
    uint32_t *windows;     /* of each interval */
    uint32_t *list_starts; /* of each window in `listings`, and one past the last */
    reel_listing *listings;
} reel_span_index;

/* NULL if memory ran out. It leaves what it takes from `scratch` for the caller to clear. */
const reel_span_index *reel_span_index_create(const reel_allocator *allocator,
                                              const reel_allocator *scratch,
                                              const reel_span_list *spans);

static inline uint32_t reel_span_index_interval(const reel_span_index *index, reel_ticks time)
{
    uint32_t interval = 0;
    for (uint32_t left = index->interval_count; left > 1;) {
        const uint32_t half = left / 2;
        interval += index->starts[interval + half] <= time ? half : 0;
        left -= half;
    }
    return interval;
}

#endif
