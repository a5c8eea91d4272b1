/* Finds a time in a sorted list, with no state and no unpredictable branch, so that seeking costs
 * what playing does. A table of equal buckets narrows the search to a window of a few entries. */
#ifndef REEL_CLIP_TIME_INDEX_H
#define REEL_CLIP_TIME_INDEX_H

#include <reel/time.h>

enum {
    REEL_MOST_INDEXED_TIMES = UINT16_MAX
};

typedef struct reel_time_index {
    const reel_ticks *times;
    const uint16_t *buckets; /* where each one's window starts */
    reel_ticks from, to;     /* the tick before the first time, and the last time */
    uint16_t count;
    uint16_t window;
    uint8_t shift; /* a bucket is 2^shift ticks wide */
} reel_time_index;

size_t reel_time_index_bucket_count(const reel_ticks *times, uint32_t count);

/* The index borrows `times`, and fills and borrows `buckets`. */
reel_time_index reel_time_index_build(const reel_ticks *times, uint32_t count, uint16_t *buckets);

static inline reel_ticks reel_time_index_clamp(const reel_time_index *index, reel_ticks time)
{
    time = time < index->from ? index->from : time;
    return time > index->to ? index->to : time;
}

/* The last entry at or before a clamped time, or the first if there is none. */
static inline size_t reel_time_index_find(const reel_time_index *index, reel_ticks time)
{
    size_t entry = index->buckets[(uint64_t)(time - index->from) >> index->shift];
    for (size_t left = index->window; left > 1; left -= left / 2) {
        const size_t probe = entry + left / 2;
        entry = index->times[probe] <= time ? probe : entry;
    }
    return entry;
}

#endif
