/* Small blocks in size classes. Blocks of one size lie side by side, in the order that they were
 * first taken, so a crowd's poses stream through the cache. Freed blocks wait for the next taker.
 */
#ifndef REEL_SCENE_SLABS_H
#define REEL_SCENE_SLABS_H

#include "lib/support/memory.h"

enum {
    REEL_SLAB_FINE_STEP = 8,
    REEL_SLAB_FINE_LIMIT = 256,
    REEL_SLAB_LIMIT = 16384, /* larger blocks come straight from the allocator */
    REEL_SLAB_CLASSES =
        REEL_SLAB_FINE_LIMIT / REEL_SLAB_FINE_STEP + REEL_SLAB_LIMIT / REEL_CACHE_LINE
};

typedef struct reel_slab_class {
    struct reel_spare_block *free;
    size_t slab_bytes; /* of its latest slab */
} reel_slab_class;

/* Empty when zeroed but for its allocator. */
typedef struct reel_slabs {
    reel_allocator allocator;
    struct reel_slab *all;
    reel_slab_class classes[REEL_SLAB_CLASSES];
} reel_slabs;

/* An uninitialized block, or NULL. It is aligned as its size is, up to a cache line. */
void *reel_slabs_take(reel_slabs *slabs, size_t size);
void *reel_slabs_take_zeroed(reel_slabs *slabs, size_t size);

/* Moves a block, which may be NULL, to a larger one. NULL leaves it as it was. */
void *reel_slabs_grow(reel_slabs *slabs, void *block, size_t size, size_t larger);

/* Ignores NULL. */
void reel_slabs_give(reel_slabs *slabs, void *block, size_t size);

/* Has `count` blocks of this size ready, unless they are too large to pool. */
bool reel_slabs_reserve(reel_slabs *slabs, size_t size, size_t count);

/* Frees every slab. Blocks above the limit must have been given back. */
void reel_slabs_release(reel_slabs *slabs);

#endif
