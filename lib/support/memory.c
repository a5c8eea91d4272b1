#include "lib/support/memory.h"

#include "platform/process.h"

#include <string.h>

bool reel_allocator_is_valid(const reel_allocator *allocator)
{
    return (allocator->allocate == NULL) == (allocator->release == NULL);
}

/* Allocators disagree about empty blocks, so none is asked for one. */
static size_t at_least_one(size_t size)
{
    return size > 0 ? size : 1;
}

void *reel_allocate(const reel_allocator *allocator, size_t size, size_t alignment)
{
    if (size > PTRDIFF_MAX)
        return NULL;
    size = at_least_one(size);
    if (allocator->allocate)
        return allocator->allocate(allocator->context, size, alignment);
    return reel_os_allocate(size, alignment);
}

void *reel_allocate_zeroed(const reel_allocator *allocator, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        return NULL;
    void *memory = reel_allocate(allocator, size, REEL_DEFAULT_ALIGNMENT);
    return memory ? memset(memory, 0, size) : NULL;
}

void reel_release(const reel_allocator *allocator, void *memory, size_t size)
{
    if (!memory)
        return;
    if (allocator->release)
        allocator->release(allocator->context, memory, at_least_one(size));
    else
        reel_os_free(memory);
}

char *reel_string_copy(const reel_allocator *allocator, const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = reel_allocate(allocator, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void reel_string_release(const reel_allocator *allocator, char *text)
{
    if (text)
        reel_release(allocator, text, strlen(text) + 1);
}

bool reel_array_grow(const reel_allocator *allocator, void *items_address, size_t *capacity,
                     size_t wanted, size_t item_size)
{
    const size_t doubled = *capacity * 2;
    const size_t grown = wanted > doubled ? wanted : doubled;
    size_t size;
    if (__builtin_mul_overflow(grown, item_size, &size))
        return false;
    void *items = reel_allocate(allocator, size, REEL_DEFAULT_ALIGNMENT);
    if (!items)
        return false;

    void *old_items;
    memcpy(&old_items, items_address, sizeof old_items);
    if (old_items)
        memcpy(items, old_items, *capacity * item_size);
    reel_release(allocator, old_items, *capacity * item_size);
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}

size_t reel_array_find(const void *pointers, size_t count, const void *pointer)
{
    size_t at = 0;
    while (at < count && memcmp((void *const *)pointers + at, &pointer, sizeof pointer) != 0)
        at++;
    return at;
}

void reel_array_remove(void *pointers, size_t *count, const void *pointer)
{
    const size_t at = reel_array_find(pointers, *count, pointer);
    if (at < *count)
        memmove((void **)pointers + at, (void **)pointers + at + 1,
                (--*count - at) * sizeof pointer);
}
