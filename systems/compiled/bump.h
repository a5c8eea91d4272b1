/* A bump allocator that lays several arrays out in one allocation. Make the same requests twice:
 * first with no memory, to learn the size, and then with it. */
#ifndef REEL_COMPILED_BUMP_H
#define REEL_COMPILED_BUMP_H

#include "lib/support/memory.h"

typedef struct reel_bump {
    char *memory;
    size_t used;
} reel_bump;

static inline void *reel_bump_take(reel_bump *bump, size_t bytes, size_t alignment)
{
    const size_t start = reel_align_up(bump->used, alignment);
    bump->used = start + bytes;
    return bump->memory ? bump->memory + start : NULL;
}

#define REEL_BUMP_ARRAY(bump, type, count) \
    ((type *)reel_bump_take(bump, (size_t)(count) * sizeof(type), _Alignof(type)))

#endif
