/* A merge sort, because qsort is not stable and may allocate behind the host's back. */
#include "systems/timeline/sweep/hits.h"

#include <string.h>

static bool precedes(const reel_hit *a, const reel_hit *b, int direction)
{
    const int side = reel_exact_compare(a->time, b->time) * direction;
    return side != 0 ? side < 0 : a->order < b->order;
}

static void merge_sort(reel_hit *items, size_t count, reel_hit *spare, int direction)
{
    if (count < 2)
        return;
    const size_t half = count / 2;
    merge_sort(items, half, spare, direction);
    merge_sort(items + half, count - half, spare, direction);
    if (!precedes(&items[half], &items[half - 1], direction))
        return;

    memcpy(spare, items, half * sizeof *items);
    size_t right = half;
    for (size_t left = 0, out = 0; left < half; out++) {
        const bool take_right = right < count && precedes(&items[right], &spare[left], direction);
        items[out] = take_right ? items[right++] : spare[left++];
    }
}

bool reel_hits_sort(const reel_allocator *allocator, reel_hits *hits, size_t first, int direction)
{
    const size_t count = hits->list.count - first;
    if (count < 2)
        return true;
    if (!REEL_ARRAY_RESERVE(allocator, &hits->spare, count / 2))
        return false;
    merge_sort(hits->list.items + first, count, hits->spare.items, direction);
    return true;
}

void reel_hits_release(const reel_allocator *allocator, reel_hits *hits)
{
    REEL_ARRAY_RELEASE(allocator, &hits->list);
    REEL_ARRAY_RELEASE(allocator, &hits->spare);
}
