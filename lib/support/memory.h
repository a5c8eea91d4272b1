/* Allocation through the host's allocator, and arrays that grow. */
#ifndef REEL_SUPPORT_MEMORY_H
#define REEL_SUPPORT_MEMORY_H

#include <reel/base.h>

enum {
    REEL_CACHE_LINE = 64,
    REEL_MEMORY_PAGE = 4096,
    REEL_DEFAULT_ALIGNMENT = 16
};

/* Whether the allocator is zeroed or has both of its functions. */
bool reel_allocator_is_valid(const reel_allocator *allocator);

void *reel_allocate(const reel_allocator *allocator, size_t size, size_t alignment);

/* Zeroed storage for `count` items; NULL also if the product overflows. */
void *reel_allocate_zeroed(const reel_allocator *allocator, size_t count, size_t item_size);

/* Ignores NULL. */
void reel_release(const reel_allocator *allocator, void *memory, size_t size);

char *reel_string_copy(const reel_allocator *allocator, const char *text);
void reel_string_release(const reel_allocator *allocator, char *text);

/* A growable array, empty when zeroed. */
#define REEL_ARRAY(type) \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Makes room for `wanted` items in all. False leaves the array as it was. */
#define REEL_ARRAY_RESERVE(allocator, array, wanted)                         \
    ((wanted) <= (array)->capacity ||                                        \
     reel_array_grow(allocator, &(array)->items, &(array)->capacity, wanted, \
                     sizeof(__typeof__(*(array)->items))))

#define REEL_ARRAY_PUSH(allocator, array, item)                  \
    (REEL_ARRAY_RESERVE(allocator, array, (array)->count + 1) && \
     ((array)->items[(array)->count++] = (item), true))

#define REEL_ARRAY_RELEASE(allocator, array)                                \
    (reel_release(allocator, (array)->items,                                \
                  (array)->capacity * sizeof(__typeof__(*(array)->items))), \
     (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* `items_address` is the address of the array's pointer, whatever it points to. */
bool reel_array_grow(const reel_allocator *allocator, void *items_address, size_t *capacity,
                     size_t wanted, size_t item_size);

/* For an array of pointers. Removing keeps the order, and ignores one that is not there. */
#define REEL_ARRAY_HAS(array, pointer) \
    (reel_array_find((array)->items, (array)->count, pointer) < (array)->count)
#define REEL_ARRAY_REMOVE(array, pointer) \
    reel_array_remove((array)->items, &(array)->count, pointer)

size_t reel_array_find(const void *pointers, size_t count, const void *pointer);
void reel_array_remove(void *pointers, size_t *count, const void *pointer);

static inline size_t reel_align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

/* Starts loading what lies `distance` bytes on. That may be outside the array, since it is never
 * read. */
static inline void reel_fetch(const void *item, size_t distance)
{
    __builtin_prefetch((const void *)((uintptr_t)item + distance), 1);
}

/* For a loop that goes up through memory: fetches what lies a page on, where the processor's own
 * prefetcher does not look. */
static inline void reel_fetch_ahead(const void *item)
{
    reel_fetch(item, REEL_MEMORY_PAGE);
}

/* How far to fetch in a loop that follows pointers, going by two that are `steps` apart. If they
 * are scattered it is zero, since each fetch would be a page walk for nothing. */
static inline size_t reel_fetch_distance(const void *first, const void *last, size_t steps)
{
    return (uintptr_t)last - (uintptr_t)first <= steps * REEL_MEMORY_PAGE / 4 ? REEL_MEMORY_PAGE
                                                                              : 0;
}

#endif
