/* Lays several arrays out in one allocation. Run the same carving twice: first with no memory, to
 * learn the size, and then with it. */
#ifndef REEL_DOCUMENT_CARVE_H
#define REEL_DOCUMENT_CARVE_H

#include "lib/support/memory.h"

typedef struct reel_carver {
    char *memory;
    size_t used;
} reel_carver;

static inline void *reel_carve(reel_carver *carver, size_t bytes, size_t alignment)
{
    const size_t start = reel_align_up(carver->used, alignment);
    carver->used = start + bytes;
    return carver->memory ? carver->memory + start : NULL;
}

#define REEL_CARVE(carver, type, count) \
    ((type *)reel_carve(carver, (size_t)(count) * sizeof(type), _Alignof(type)))

#endif
