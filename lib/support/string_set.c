#include "lib/support/string_set.h"

#include <string.h>

const char *reel_string_set_add(const reel_allocator *allocator, reel_string_set *strings,
                                const char *text)
{
    const uint64_t hash = reel_hash_string(0, text);
    uint32_t index = 0;
    for (size_t cursor = 0; reel_table_next(&strings->by_hash, hash, &cursor, &index);)
        if (strcmp(strings->copies.items[index], text) == 0)
            return strings->copies.items[index];

    const size_t count = strings->copies.count;
    if (count == UINT32_MAX || !REEL_ARRAY_RESERVE(allocator, &strings->copies, count + 1) ||
        !reel_table_reserve(allocator, &strings->by_hash, count + 1))
        return NULL;
    char *copy = reel_string_copy(allocator, text);
    if (copy) {
        strings->copies.items[strings->copies.count++] = copy;
        reel_table_insert(allocator, &strings->by_hash, hash, (uint32_t)count);
    }
    return copy;
}

void reel_string_set_release(const reel_allocator *allocator, reel_string_set *strings)
{
    for (size_t at = 0; at < strings->copies.count; at++)
        reel_string_release(allocator, strings->copies.items[at]);
    REEL_ARRAY_RELEASE(allocator, &strings->copies);
    reel_table_release(allocator, &strings->by_hash);
}
