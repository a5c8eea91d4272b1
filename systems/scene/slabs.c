#include "systems/scene/slabs.h"

#include <string.h>

/* The address sanitizer cannot see into a slab unless it is told which blocks are free. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TELLS_SANITIZER
#endif
#endif
#if defined(TELLS_SANITIZER) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#endif

enum {
    SMALLEST_SLAB = 512,
    LARGEST_SLAB = 16384
};

typedef struct reel_spare_block {
    struct reel_spare_block *next;
} free_block;

/* It takes a whole cache line, and its blocks follow. */
typedef struct reel_slab {
    struct reel_slab *next;
    size_t bytes;
} slab;

static size_t block_bytes(size_t size)
{
    const size_t step = size <= REEL_SLAB_FINE_LIMIT ? REEL_SLAB_FINE_STEP : REEL_CACHE_LINE;
    return reel_align_up(size > 0 ? size : 1, step);
}

static reel_slab_class *class_of(reel_slabs *slabs, size_t bytes)
{
    const size_t fine_classes = REEL_SLAB_FINE_LIMIT / REEL_SLAB_FINE_STEP;
    const size_t rank = bytes <= REEL_SLAB_FINE_LIMIT ? bytes / REEL_SLAB_FINE_STEP
                                                      : fine_classes + bytes / REEL_CACHE_LINE;
    return &slabs->classes[rank - 1];
}

static void push_free(reel_slab_class *size_class, void *block, size_t bytes)
{
    free_block *freed = block;
    freed->next = size_class->free;
    size_class->free = freed;
    ASAN_POISON_MEMORY_REGION(freed + 1, bytes - sizeof *freed);
}

static bool add_slab(reel_slabs *slabs, size_t bytes, size_t count)
{
    if (count > (SIZE_MAX - REEL_CACHE_LINE) / bytes)
        return false;
    const size_t total = REEL_CACHE_LINE + count * bytes;
    slab *added = reel_allocate(&slabs->allocator, total, REEL_CACHE_LINE);
    if (!added)
        return false;
    *added = (slab){slabs->all, total};
    slabs->all = added;

    char *blocks = (char *)added + REEL_CACHE_LINE;
    for (size_t at = count; at-- > 0;)
        push_free(class_of(slabs, bytes), blocks + at * bytes, bytes);
    return true;
}

static bool refill(reel_slabs *slabs, reel_slab_class *size_class, size_t bytes)
{
    size_t wanted = size_class->slab_bytes > 0 ? 2 * size_class->slab_bytes : SMALLEST_SLAB;
    if (wanted > LARGEST_SLAB)
        wanted = LARGEST_SLAB;
    if (!add_slab(slabs, bytes, wanted > bytes ? wanted / bytes : 1))
        return false;
    size_class->slab_bytes = wanted;
    return true;
}

void *reel_slabs_take(reel_slabs *slabs, size_t size)
{
    if (size > REEL_SLAB_LIMIT)
        return reel_allocate(&slabs->allocator, size, REEL_CACHE_LINE);
    const size_t bytes = block_bytes(size);
    reel_slab_class *size_class = class_of(slabs, bytes);
    if (!size_class->free && !refill(slabs, size_class, bytes))
        return NULL;
    free_block *block = size_class->free;
    size_class->free = block->next;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void *reel_slabs_take_zeroed(reel_slabs *slabs, size_t size)
{
    void *block = reel_slabs_take(slabs, size);
    return block ? memset(block, 0, size) : NULL;
}

void reel_slabs_give(reel_slabs *slabs, void *block, size_t size)
{
    if (!block)
        return;
    if (size > REEL_SLAB_LIMIT)
        reel_release(&slabs->allocator, block, size);
    else
        push_free(class_of(slabs, block_bytes(size)), block, block_bytes(size));
}

void *reel_slabs_grow(reel_slabs *slabs, void *block, size_t size, size_t larger)
{
    void *grown = reel_slabs_take(slabs, larger);
    if (grown && block) {
        memcpy(grown, block, size);
        reel_slabs_give(slabs, block, size);
    }
    return grown;
}

bool reel_slabs_reserve(reel_slabs *slabs, size_t size, size_t count)
{
    if (size > REEL_SLAB_LIMIT)
        return true;
    const size_t bytes = block_bytes(size);
    for (const free_block *block = class_of(slabs, bytes)->free; block && count > 0;
         block = block->next)
        count--;
    return count == 0 || add_slab(slabs, bytes, count);
}

void reel_slabs_release(reel_slabs *slabs)
{
    while (slabs->all) {
        slab *first = slabs->all;
        slabs->all = first->next;
        ASAN_UNPOISON_MEMORY_REGION(first, first->bytes);
        reel_release(&slabs->allocator, first, first->bytes);
    }
    memset(slabs->classes, 0, sizeof slabs->classes);
}
