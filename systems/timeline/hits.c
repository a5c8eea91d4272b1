#include "systems/timeline/hits.h"

#include "lib/support/sort.h"

static bool precedes(const void *first, const void *second, const void *direction)
{
    const reel_hit *a = first;
    const reel_hit *b = second;
    const int side = reel_exact_compare(a->time, b->time) * *(const int *)direction;
    return side != 0 ? side < 0 : a->order < b->order;
}

bool reel_hits_sort(const reel_allocator *allocator, reel_hits *hits, size_t first, int direction)
{
    const size_t count = hits->list.count - first;
    if (count < 2)
        return true;
    if (!REEL_ARRAY_RESERVE(allocator, &hits->spare, count))
        return false;
    reel_sort_all(hits->list.items + first, hits->spare.items, count, sizeof(reel_hit), precedes,
                  &direction);
    return true;
}

void reel_hits_release(const reel_allocator *allocator, reel_hits *hits)
{
    REEL_ARRAY_RELEASE(allocator, &hits->list);
    REEL_ARRAY_RELEASE(allocator, &hits->spare);
}
