#include "systems/authoring/model/scratch.h"

typedef struct reel_scratch_piece {
    struct reel_scratch_piece *older, **link; /* `link` is what points to this one */
    size_t size;
    _Alignas(REEL_DEFAULT_ALIGNMENT) char memory[];
} piece;

static void *allocate(void *context, size_t size, size_t alignment)
{
    (void)alignment;
    reel_scratch_heap *scratch = context;
    piece *made = reel_allocate(scratch->source, sizeof *made + size, _Alignof(piece));
    if (!made)
        return NULL;
    *made = (piece){.older = scratch->newest, .link = &scratch->newest, .size = size};
    if (made->older)
        made->older->link = &made->older;
    scratch->newest = made;
    return made->memory;
}

static void release(void *context, void *memory, size_t size)
{
    piece *own = (piece *)((char *)memory - offsetof(piece, memory));
    *own->link = own->older;
    if (own->older)
        own->older->link = own->link;
    reel_release(((reel_scratch_heap *)context)->source, own, sizeof *own + size);
}

void reel_scratch_heap_init(reel_scratch_heap *scratch, const reel_allocator *source)
{
    *scratch = (reel_scratch_heap){
        {.allocate = allocate, .release = release, .context = scratch}, source, NULL};
}

void reel_scratch_heap_clear(reel_scratch_heap *scratch)
{
    while (scratch->newest)
        release(scratch, scratch->newest->memory, scratch->newest->size);
}
