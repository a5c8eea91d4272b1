/* Free lists of cache-aligned blocks, one for each size, so that no block is larger than asked. */
#ifndef REEL_SUPPORT_POOL_H
#define REEL_SUPPORT_POOL_H

#include "lib/support/memory.h"

enum {
    REEL_LARGEST_BLOCK = 1024 * 1024
};

typedef struct reel_free_block {
    struct reel_free_block *next;
} reel_free_block;

/* Empty when zeroed. */
typedef struct reel_pool {
    REEL_ARRAY(reel_free_block *) by_lines;
    size_t bytes;
} reel_pool;

void *reel_pool_take(const reel_allocator *allocator, reel_pool *pool, size_t size,
                     size_t alignment);
void reel_pool_give(const reel_allocator *allocator, reel_pool *pool, void *block, size_t size);
void reel_pool_clear(const reel_allocator *allocator, reel_pool *pool);

#endif
