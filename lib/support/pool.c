#include "lib/support/pool.h"

static size_t lines_of(size_t size)
{
    return size > REEL_CACHE_LINE ? (size + REEL_CACHE_LINE - 1) / REEL_CACHE_LINE : 1;
}

void *reel_pool_take(const reel_allocator *allocator, reel_pool *pool, size_t size,
                     size_t alignment)
{
    const size_t lines = lines_of(size);
    if (size <= REEL_LARGEST_BLOCK) {
        /* The list is made now, so that giving the block back cannot fail. */
        if (!REEL_ARRAY_RESERVE(allocator, &pool->by_lines, lines + 1))
            return NULL;
        while (pool->by_lines.count <= lines)
            pool->by_lines.items[pool->by_lines.count++] = NULL;

        for (reel_free_block **link = &pool->by_lines.items[lines]; *link; link = &(*link)->next) {
            reel_free_block *block = *link;
            if (((uintptr_t)block & (alignment - 1)) == 0) {
                *link = block->next;
                pool->bytes -= lines * REEL_CACHE_LINE;
                return block;
            }
        }
    }
    return reel_allocate(allocator, lines * REEL_CACHE_LINE, alignment);
}

void reel_pool_give(const reel_allocator *allocator, reel_pool *pool, void *block, size_t size)
{
    const size_t lines = lines_of(size);
    if (size > REEL_LARGEST_BLOCK) {
        reel_release(allocator, block, lines * REEL_CACHE_LINE);
        return;
    }
    reel_free_block *freed = block;
    freed->next = pool->by_lines.items[lines];
    pool->by_lines.items[lines] = freed;
    pool->bytes += lines * REEL_CACHE_LINE;
}

void reel_pool_clear(const reel_allocator *allocator, reel_pool *pool)
{
    for (size_t lines = 0; lines < pool->by_lines.count; lines++) {
        while (pool->by_lines.items[lines]) {
            reel_free_block *block = pool->by_lines.items[lines];
            pool->by_lines.items[lines] = block->next;
            reel_release(allocator, block, lines * REEL_CACHE_LINE);
        }
    }
    pool->bytes = 0;
}
