/* An allocator that remembers what it has given out, so that a step of the compiler can stop at
 * any point without releasing its arrays. An arena would do that too, but never reuses memory, and
 * so compiles a long sequence about a sixth slower. */
#ifndef REEL_AUTHORING_MODEL_SCRATCH_H
#define REEL_AUTHORING_MODEL_SCRATCH_H

#include "lib/support/memory.h"

typedef struct reel_scratch_heap {
    reel_allocator allocator; /* it gives the default alignment, and no more */
    const reel_allocator *source;
    struct reel_scratch_piece *newest;
} reel_scratch_heap;

/* It must not move afterwards. */
void reel_scratch_heap_init(reel_scratch_heap *scratch, const reel_allocator *source);

/* Releases all that is left. */
void reel_scratch_heap_clear(reel_scratch_heap *scratch);

#endif
