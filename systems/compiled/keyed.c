#include "systems/compiled/keyed.h"

#include "lib/support/sort.h"

static bool has_lower_key(const void *a, const void *b, const void *context)
{
    (void)context;
    return ((const reel_keyed *)a)->key < ((const reel_keyed *)b)->key;
}

bool reel_keyed_sort(const reel_allocator *allocator, reel_keyed_list *list)
{
    size_t in_order = 1;
    while (in_order < list->count && list->items[in_order - 1].key <= list->items[in_order].key)
        in_order++;
    if (in_order >= list->count)
        return true;
    reel_keyed_list spare = {0};
    if (!REEL_ARRAY_RESERVE(allocator, &spare, list->count))
        return false;
    reel_sort_all(list->items, spare.items, list->count, sizeof(reel_keyed), has_lower_key, NULL);
    REEL_ARRAY_RELEASE(allocator, &spare);
    return true;
}
