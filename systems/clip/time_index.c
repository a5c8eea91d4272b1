#include "systems/clip/time_index.h"

/* A short list can afford more buckets than entries. */
enum {
    FEWEST_BUCKETS = 64
};

static uint64_t span_of(const reel_ticks *times, uint32_t count)
{
    return (uint64_t)(times[count - 1] - times[0]) + 1;
}

static uint8_t shift_for(const reel_ticks *times, uint32_t count)
{
    const uint32_t most = count > FEWEST_BUCKETS ? count : count < 8 ? count : FEWEST_BUCKETS;
    uint8_t shift = 0;
    while (span_of(times, count) >> shift >= most)
        shift++;
    return shift;
}

size_t reel_time_index_bucket_count(const reel_ticks *times, uint32_t count)
{
    return (size_t)(span_of(times, count) >> shift_for(times, count)) + 1;
}

static uint32_t advance_to(const reel_time_index *index, uint32_t entry, reel_ticks time)
{
    while (entry + 1 < index->count && index->times[entry + 1] <= time)
        entry++;
    return entry;
}

reel_time_index reel_time_index_build(const reel_ticks *times, uint32_t count, uint16_t *buckets)
{
    reel_time_index index = {.times = times,
                             .buckets = buckets,
                             .from = times[0] - 1,
                             .to = times[count - 1],
                             .count = (uint16_t)count,
                             .window = 1,
                             .shift = shift_for(times, count)};
    const size_t bucket_count = reel_time_index_bucket_count(times, count);
    const reel_ticks width = INT64_C(1) << index.shift;
    uint32_t last = 0;
    for (size_t bucket = 0; bucket < bucket_count; bucket++) {
        const reel_ticks start = index.from + (reel_ticks)bucket * width;
        const uint32_t first = advance_to(&index, last, start);
        last = advance_to(&index, first, start + width - 1);
        buckets[bucket] = (uint16_t)first;
        if (last - first >= index.window)
            index.window = (uint16_t)(last - first + 1);
    }
    /* Every window is as long as the longest, so those near the end start earlier. */
    for (size_t bucket = 0; bucket < bucket_count; bucket++) {
        if (buckets[bucket] > count - index.window)
            buckets[bucket] = (uint16_t)(count - index.window);
    }
    return index;
}
