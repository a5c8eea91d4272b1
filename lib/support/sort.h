/* A stable merge sort that can pause. The C library's is not stable, and takes memory behind the
 * host's allocator. It is inline so that each caller's comparison and item size are compiled in. */
#ifndef REEL_SUPPORT_SORT_H
#define REEL_SUPPORT_SORT_H

#include "lib/support/memory.h"

#include <limits.h>
#include <string.h>

/* Whether `a` must come before `b`. */
typedef bool reel_precedes(const void *a, const void *b, const void *context);

/* Fill in the first six fields, and zero the rest. */
typedef struct reel_sort {
    void *items;
    void *spare; /* room for as many items */
    size_t count, item_size;
    reel_precedes *precedes;
    const void *context;

    size_t width;       /* of the sorted runs, less one */
    size_t start;       /* of the two runs that are being merged */
    size_t left, right; /* how many items of each have been taken */
} reel_sort;

/* Goes on until the items are sorted, which gives true, or until `*work` comparisons are used up.
 * Items that are in order already cost one comparison each. */
__attribute__((always_inline)) static inline bool reel_sort_continue(reel_sort *sort, long *work)
{
    const size_t size = sort->item_size;
    char *spare = sort->spare;
    for (; sort->width + 1 < sort->count; sort->width = 2 * sort->width + 1, sort->start = 0) {
        const size_t width = sort->width + 1;
        for (; sort->start + width < sort->count; sort->start += 2 * width) {
            char *first = (char *)sort->items + sort->start * size;
            const char *second = first + width * size;
            const size_t rest = sort->count - sort->start - width;
            if (sort->left + sort->right == 0) {
                if ((*work)-- <= 0)
                    return false;
                if (!sort->precedes(second, second - size, sort->context))
                    continue;
                memcpy(spare, first, width * size);
                ++*work; /* so that the merge begins */
            }
            while (sort->left < width) {
                if ((*work)-- <= 0)
                    return false;
                char *out = first + (sort->left + sort->right) * size;
                const bool takes_right = sort->right < width && sort->right < rest &&
                                         sort->precedes(second + sort->right * size,
                                                        spare + sort->left * size, sort->context);
                memcpy(out,
                       takes_right ? second + sort->right++ * size : spare + sort->left++ * size,
                       size);
            }
            sort->left = sort->right = 0;
        }
    }
    return true;
}

/* A whole sort. `spare` has room for `count` items. */
__attribute__((always_inline)) static inline void reel_sort_all(void *items, void *spare,
                                                                size_t count, size_t item_size,
                                                                reel_precedes *precedes,
                                                                const void *context)
{
    reel_sort sort = {items, spare, count, item_size, precedes, context, 0, 0, 0, 0};
    long work = LONG_MAX;
    reel_sort_continue(&sort, &work);
}

#endif
