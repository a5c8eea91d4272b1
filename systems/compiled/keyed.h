/* Lists of numbers that are sorted by a key. */
#ifndef REEL_COMPILED_KEYED_H
#define REEL_COMPILED_KEYED_H

#include "lib/support/memory.h"

typedef struct reel_keyed {
    int64_t key;
    uint32_t value;
} reel_keyed;

typedef REEL_ARRAY(reel_keyed) reel_keyed_list;

static inline bool reel_keyed_push(const reel_allocator *allocator, reel_keyed_list *list,
                                   int64_t key, size_t value)
{
    const reel_keyed item = {key, (uint32_t)value};
    return REEL_ARRAY_PUSH(allocator, list, item);
}

/* Stable. False if memory ran out. */
bool reel_keyed_sort(const reel_allocator *allocator, reel_keyed_list *list);

#endif
