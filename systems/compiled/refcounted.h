/* A revision is made of reference-counted allocations. They do not change once it is published, so
 * the next revision shares all those that an edit left alone. Any thread may retain or release. */
#ifndef REEL_COMPILED_REFCOUNTED_H
#define REEL_COMPILED_REFCOUNTED_H

#include "lib/support/counted.h"

#include <string.h>

/* Lets go of what an allocation holds, just before it is freed. */
typedef void reel_finalizer(const reel_allocator *allocator, void *memory);

typedef struct reel_refcounted {
    reel_counted counted;
    reel_finalizer *finalizer; /* or NULL */
    _Alignas(REEL_DEFAULT_ALIGNMENT) char memory[];
} reel_refcounted;

static inline reel_refcounted *reel_refcounted_of(const void *memory)
{
    return (reel_refcounted *)((char *)memory - offsetof(reel_refcounted, memory));
}

/* Zeroed, and with one reference. NULL if memory ran out. */
static inline void *reel_refcounted_create(const reel_allocator *allocator, size_t size,
                                           reel_finalizer *finalizer)
{
    reel_refcounted *made =
        reel_counted_create(allocator, sizeof *made + size, _Alignof(reel_refcounted));
    if (!made)
        return NULL;
    made->finalizer = finalizer;
    return memset(made->memory, 0, size);
}

/* Likewise, but with the bytes of another. The caller retains what those hold. */
static inline void *reel_refcounted_copy(const void *memory)
{
    const reel_refcounted *own = reel_refcounted_of(memory);
    reel_refcounted *made =
        reel_counted_create(&own->counted.allocator, own->counted.size, _Alignof(reel_refcounted));
    if (!made)
        return NULL;
    made->finalizer = own->finalizer;
    return memcpy(made->memory, memory, own->counted.size - sizeof *own);
}

static inline bool reel_refcounted_is_shared(const void *memory)
{
    return reel_load_acquire(&reel_refcounted_of(memory)->counted.references) > 1;
}

/* Both ignore NULL. */
static inline void reel_refcounted_retain(const void *memory)
{
    if (memory)
        reel_counted_retain(&reel_refcounted_of(memory)->counted);
}

static inline void reel_refcounted_release(const void *memory)
{
    if (!memory || !reel_counted_drop(&reel_refcounted_of(memory)->counted))
        return;
    reel_refcounted *own = reel_refcounted_of(memory);
    if (own->finalizer)
        own->finalizer(&own->counted.allocator, own->memory);
    reel_counted_destroy(&own->counted);
}

#endif
