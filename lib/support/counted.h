/* The head of an immutable allocation that any thread may hold a reference to. */
#ifndef REEL_SUPPORT_COUNTED_H
#define REEL_SUPPORT_COUNTED_H

#include "lib/support/atomic.h"
#include "lib/support/memory.h"

typedef struct reel_counted {
    reel_allocator allocator;
    size_t size;
    uint32_t references; /* atomic */
} reel_counted;

/* `size` bytes that begin with a head, which has one reference. NULL if memory ran out. */
static inline void *reel_counted_create(const reel_allocator *allocator, size_t size,
                                        size_t alignment)
{
    reel_counted *counted = reel_allocate(allocator, size, alignment);
    if (counted) {
        counted->allocator = *allocator;
        counted->size = size;
        counted->references = 1;
    }
    return counted;
}

static inline void reel_counted_retain(reel_counted *counted)
{
    reel_reference_take(&counted->references);
}

/* True for the last reference: let go of what it holds, then destroy it. */
static inline bool reel_counted_drop(reel_counted *counted)
{
    return reel_reference_drop(&counted->references);
}

static inline void reel_counted_destroy(reel_counted *counted)
{
    const reel_allocator allocator = counted->allocator;
    reel_release(&allocator, counted, counted->size);
}

/* Lays arrays out in one allocation: makes room at its end, and gives the room's offset. */
static inline size_t reel_make_room(size_t *size, size_t bytes, size_t alignment)
{
    const size_t offset = reel_align_up(*size, alignment);
    *size = offset + bytes;
    return offset;
}

#endif
