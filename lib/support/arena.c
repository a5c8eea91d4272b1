#include "lib/support/arena.h"

#include <string.h>

enum {
    SMALLEST_BLOCK = 1024
};

struct reel_arena_block {
    reel_arena_block *older;
    size_t capacity;
    char bytes[];
};

bool reel_arena_reserve(const reel_allocator *allocator, reel_arena *arena, size_t bytes)
{
    const size_t capacity = arena->newest ? arena->newest->capacity : 0;
    if (bytes <= capacity - arena->used)
        return true;
    if (bytes > SIZE_MAX / 4)
        return false;
    const size_t doubled = capacity > 0 ? capacity * 2 : SMALLEST_BLOCK;
    const size_t grown = bytes > doubled ? bytes : doubled;
    reel_arena_block *block =
        reel_allocate(allocator, sizeof *block + grown, REEL_DEFAULT_ALIGNMENT);
    if (!block)
        return false;
    block->older = arena->newest;
    block->capacity = grown;
    arena->newest = block;
    arena->used = 0;
    return true;
}

void *reel_arena_take(reel_arena *arena, size_t size, size_t alignment)
{
    char *piece = reel_align_address(arena->newest->bytes + arena->used, alignment);
    arena->used = (size_t)(piece - arena->newest->bytes) + size;
    return piece;
}

void *reel_arena_allocate(const reel_allocator *allocator, reel_arena *arena, size_t size,
                          size_t alignment)
{
    if (!reel_arena_reserve(allocator, arena, size + alignment))
        return NULL;
    return reel_arena_take(arena, size, alignment);
}

void *reel_arena_copy(const reel_allocator *allocator, reel_arena *arena, const void *bytes,
                      size_t size)
{
    void *piece = reel_arena_allocate(allocator, arena, size, REEL_DEFAULT_ALIGNMENT);
    return piece && size > 0 ? memcpy(piece, bytes, size) : piece;
}

void reel_arena_add_cleanup(reel_arena *arena, reel_arena_cleanup cleanup)
{
    reel_arena_cleanup *kept = reel_arena_take(arena, sizeof *kept, _Alignof(reel_arena_cleanup));
    *kept = cleanup;
    if (arena->first_cleanup)
        arena->last_cleanup->next = kept;
    else
        arena->first_cleanup = kept;
    arena->last_cleanup = kept;
}

static void release_blocks(const reel_allocator *allocator, reel_arena_block *block)
{
    while (block) {
        reel_arena_block *older = block->older;
        reel_release(allocator, block, sizeof *block + block->capacity);
        block = older;
    }
}

void reel_arena_clear(const reel_allocator *allocator, reel_arena *arena)
{
    if (!arena->newest)
        return;
    for (const reel_arena_cleanup *cleanup; (cleanup = arena->first_cleanup) != NULL;) {
        arena->first_cleanup = cleanup->next;
        cleanup->destroy(cleanup->context, cleanup->piece);
    }
    release_blocks(allocator, arena->newest->older);
    arena->newest->older = NULL;
    arena->used = 0;
}

void reel_arena_release(const reel_allocator *allocator, reel_arena *arena)
{
    reel_arena_clear(allocator, arena);
    release_blocks(allocator, arena->newest);
    *arena = (reel_arena){0};
}
