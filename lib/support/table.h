/* A hash table from 64-bit keys to 32-bit values, usually indexes into the caller's array.
 * A key may repeat, so it can be the hash of something longer that the caller then compares.
 * Concurrency Kit's tables cannot be used: their callbacks cannot reach a per-object allocator. */
#ifndef REEL_SUPPORT_TABLE_H
#define REEL_SUPPORT_TABLE_H

#include <reel/base.h>

typedef struct reel_table_slot {
    uint64_t key;
    uint32_t value;
    bool used;
} reel_table_slot;

/* Empty when zeroed. */
typedef struct reel_table {
    reel_table_slot *slots;
    size_t count;
    size_t capacity;
} reel_table;

/* Makes room for `wanted` entries in all, so that inserting them cannot fail. */
bool reel_table_reserve(const reel_allocator *allocator, reel_table *table, size_t wanted);
bool reel_table_insert(const reel_allocator *allocator, reel_table *table, uint64_t key,
                       uint32_t value);

/* Yields each value under `key` in turn. Start `*cursor` at zero. */
bool reel_table_next(const reel_table *table, uint64_t key, size_t *cursor, uint32_t *value);

/* The first value under `key`. */
static inline bool reel_table_find(const reel_table *table, uint64_t key, uint32_t *value)
{
    size_t cursor = 0;
    return reel_table_next(table, key, &cursor, value);
}

/* Removes one entry with this key and value, if there is one. */
void reel_table_remove(reel_table *table, uint64_t key, uint32_t value);
void reel_table_clear(reel_table *table);
void reel_table_release(const reel_allocator *allocator, reel_table *table);

/* Empties a table for its next use, in time that does not grow with an earlier, far larger one. */
static inline void reel_table_recycle(const reel_allocator *allocator, reel_table *table)
{
    if (table->count == 0)
        return;
    if (table->capacity > 4096 && table->capacity > 16 * table->count)
        reel_table_release(allocator, table);
    else
        reel_table_clear(table);
}

/* Chain calls through `seed` to hash several pieces; start it at zero. */
uint64_t reel_hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t reel_hash_string(uint64_t seed, const char *text);

#endif
