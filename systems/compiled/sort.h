/* A stable sort. The C library's is not stable, and takes memory behind the host's allocator. */
#ifndef REEL_COMPILED_SORT_H
#define REEL_COMPILED_SORT_H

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

/* By key, in linear time if it is made of a few sorted runs. False if memory ran out. */
bool reel_keyed_sort(const reel_allocator *allocator, reel_keyed_list *list);

#endif
