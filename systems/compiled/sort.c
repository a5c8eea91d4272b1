#include "systems/compiled/sort.h"

#include <string.h>

static size_t end_of_run(const reel_keyed *items, size_t start, size_t count)
{
    size_t end = start < count ? start + 1 : count;
    while (end < count && items[end - 1].key <= items[end].key)
        end++;
    return end;
}

/* Merges each pair of runs. Returns how many pairs there were. */
static size_t merge_runs(const reel_keyed *from, reel_keyed *to, size_t count)
{
    size_t pairs = 0;
    for (size_t start = 0; start < count; pairs++) {
        const size_t middle = end_of_run(from, start, count);
        const size_t end = end_of_run(from, middle, count);
        for (size_t left = start, right = middle; start < end; start++) {
            const bool takes_left =
                right == end || (left < middle && from[left].key <= from[right].key);
            to[start] = from[takes_left ? left++ : right++];
        }
    }
    return pairs;
}

bool reel_keyed_sort(const reel_allocator *allocator, reel_keyed_list *list)
{
    if (end_of_run(list->items, 0, list->count) == list->count)
        return true;
    reel_keyed_list spare = {0};
    if (!REEL_ARRAY_RESERVE(allocator, &spare, list->count))
        return false;
    spare.count = list->count;
    size_t pairs;
    do {
        pairs = merge_runs(list->items, spare.items, list->count);
        const reel_keyed_list merged = spare;
        spare = *list;
        *list = merged;
    } while (pairs > 1);
    REEL_ARRAY_RELEASE(allocator, &spare);
    return true;
}
