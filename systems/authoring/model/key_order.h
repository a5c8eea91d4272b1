/* The order of a channel's keys: a list of their slots, cut into blocks so that inserting or
 * removing one anywhere moves only part of a block. */
#ifndef REEL_AUTHORING_MODEL_KEY_ORDER_H
#define REEL_AUTHORING_MODEL_KEY_ORDER_H

#include "systems/authoring/model/columns.h"

/* Empty when zeroed. */
typedef struct reel_key_order {
    uint32_t block_size, block_count;
    uint32_t *pool;   /* one allocation holds the three arrays */
    uint32_t *blocks; /* numbers of the pool's blocks: those in use, in order, then the free ones */
    uint32_t *starts; /* the index of each block's first key, and then the number of keys */
} reel_key_order;

/* Makes room for `capacity` keys, so that no insertion allocates. False if memory ran out. */
bool reel_key_order_reserve(const reel_allocator *allocator, reel_key_order *order,
                            uint32_t capacity);
void reel_key_order_release(const reel_allocator *allocator, reel_key_order *order);

/* The slots from `index` to the end of its block, and in `*count` how many those are. */
const uint32_t *reel_key_order_from(const reel_key_order *order, uint32_t index, uint32_t *count);

/* How many keys come before one with this time and rank. */
uint32_t reel_key_order_search(const reel_key_order *order, const reel_columns *columns,
                               reel_ticks time, uint64_t rank);

/* Each finds the slot's place from its time and rank. */
void reel_key_order_insert(reel_key_order *order, const reel_columns *columns, uint32_t slot);
void reel_key_order_remove(reel_key_order *order, const reel_columns *columns, uint32_t slot);

#endif
