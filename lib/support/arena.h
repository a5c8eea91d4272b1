/* Memory that is handed out in order, never moves, and is taken back all at once. */
#ifndef REEL_SUPPORT_ARENA_H
#define REEL_SUPPORT_ARENA_H

#include "lib/support/memory.h"

typedef struct reel_arena_block reel_arena_block;

/* A piece that owns something. */
typedef struct reel_arena_cleanup {
    void (*destroy)(void *context, void *piece);
    void *context, *piece;
    struct reel_arena_cleanup *next;
} reel_arena_cleanup;

/* Empty when zeroed. */
typedef struct reel_arena {
    reel_arena_block *newest;
    size_t used;
    reel_arena_cleanup *first_cleanup, *last_cleanup;
} reel_arena;

static inline char *reel_align_address(char *address, size_t alignment)
{
    return address + (reel_align_up((uintptr_t)address, alignment) - (uintptr_t)address);
}

/* Makes room for pieces whose sizes and alignments add up to `bytes`. */
bool reel_arena_reserve(const reel_allocator *allocator, reel_arena *arena, size_t bytes);

/* A piece of the reserved room. */
void *reel_arena_take(reel_arena *arena, size_t size, size_t alignment);

/* Each reserves and takes. NULL if memory runs out. */
void *reel_arena_allocate(const reel_allocator *allocator, reel_arena *arena, size_t size,
                          size_t alignment);
void *reel_arena_copy(const reel_allocator *allocator, reel_arena *arena, const void *bytes,
                      size_t size);

/* Takes the record of a cleanup from the reserved room. */
void reel_arena_add_cleanup(reel_arena *arena, reel_arena_cleanup cleanup);

/* Runs the cleanups in the order of adding, takes every piece back, and keeps the largest block. */
void reel_arena_clear(const reel_allocator *allocator, reel_arena *arena);
void reel_arena_release(const reel_allocator *allocator, reel_arena *arena);

#endif
