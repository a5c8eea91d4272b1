/* Linear probing, at most half full, with backward shifts in place of tombstones. */
#include "lib/support/table.h"

#include "lib/support/memory.h"

#include <string.h>

enum {
    SMALLEST_CAPACITY = 8
};

static uint64_t scramble(uint64_t bits)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 32)) * golden_ratio;
    return bits ^ (bits >> 29);
}

static size_t home_of(const reel_table *table, uint64_t key)
{
    return (size_t)scramble(key) & (table->capacity - 1);
}

static void place(reel_table *table, reel_table_slot slot)
{
    size_t at = home_of(table, slot.key);
    while (table->slots[at].used)
        at = (at + 1) & (table->capacity - 1);
    table->slots[at] = slot;
    table->count++;
}

bool reel_table_reserve(const reel_allocator *allocator, reel_table *table, size_t wanted)
{
    if (wanted <= table->capacity / 2)
        return true;
    if (wanted > SIZE_MAX / 4)
        return false;
    reel_table grown = {.capacity = SMALLEST_CAPACITY};
    while (grown.capacity / 2 < wanted)
        grown.capacity *= 2;
    grown.slots = reel_allocate_zeroed(allocator, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t at = 0; at < table->capacity; at++)
        if (table->slots[at].used)
            place(&grown, table->slots[at]);
    reel_table_release(allocator, table);
    *table = grown;
    return true;
}

bool reel_table_insert(const reel_allocator *allocator, reel_table *table, uint64_t key,
                       uint32_t value)
{
    if (!reel_table_reserve(allocator, table, table->count + 1))
        return false;
    place(table, (reel_table_slot){.key = key, .value = value, .used = true});
    return true;
}

bool reel_table_next(const reel_table *table, uint64_t key, size_t *cursor, uint32_t *value)
{
    if (table->count == 0)
        return false;
    const size_t home = home_of(table, key);
    for (;;) {
        const reel_table_slot *slot = &table->slots[(home + *cursor) & (table->capacity - 1)];
        if (!slot->used)
            return false;
        ++*cursor;
        if (slot->key == key) {
            *value = slot->value;
            return true;
        }
    }
}

void reel_table_remove(reel_table *table, uint64_t key, uint32_t value)
{
    size_t cursor = 0;
    uint32_t found;
    do {
        if (!reel_table_next(table, key, &cursor, &found))
            return;
    } while (found != value);

    const size_t wrap = table->capacity - 1;
    size_t hole = (home_of(table, key) + cursor - 1) & wrap;
    for (size_t at = (hole + 1) & wrap; table->slots[at].used; at = (at + 1) & wrap) {
        const size_t from_home = (at - home_of(table, table->slots[at].key)) & wrap;
        if (from_home >= ((at - hole) & wrap)) {
            table->slots[hole] = table->slots[at];
            hole = at;
        }
    }
    table->slots[hole].used = false;
    table->count--;
}

void reel_table_clear(reel_table *table)
{
    if (table->count > 0)
        memset(table->slots, 0, table->capacity * sizeof *table->slots);
    table->count = 0;
}

void reel_table_release(const reel_allocator *allocator, reel_table *table)
{
    reel_release(allocator, table->slots, table->capacity * sizeof *table->slots);
    *table = (reel_table){0};
}

uint64_t reel_hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    uint64_t hash = scramble(seed + size + 1);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = scramble(hash ^ word);
    }
    return hash;
}

uint64_t reel_hash_string(uint64_t seed, const char *text)
{
    return reel_hash_bytes(seed, text, strlen(text));
}
