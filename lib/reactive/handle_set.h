/* A list of entities without repeats, in which adding and clearing take constant time. */
#ifndef REEL_LIB_HANDLE_SET_H
#define REEL_LIB_HANDLE_SET_H

#include "lib/support/memory.h"

#include <reel/entity.h>

typedef REEL_ARRAY(reel_entity) reel_entity_list;

/* Empty when zeroed. A position counts only if the list has that entity there, so clearing the
 * list is enough. */
typedef struct reel_handle_set {
    reel_entity_list entities;
    REEL_ARRAY(uint32_t) positions; /* By entity index. */
} reel_handle_set;

/* Makes room for `count` more entities, with indexes below `slot_count`. */
static inline bool reel_handle_set_reserve(const reel_allocator *allocator, reel_handle_set *set,
                                           size_t count, size_t slot_count)
{
    if (!REEL_ARRAY_RESERVE(allocator, &set->entities, set->entities.count + count) ||
        !REEL_ARRAY_RESERVE(allocator, &set->positions, slot_count))
        return false;
    while (set->positions.count < slot_count)
        set->positions.items[set->positions.count++] = 0;
    return true;
}

/* False if it was there already. */
static inline bool reel_handle_set_add(reel_handle_set *set, reel_entity entity)
{
    uint32_t *position = &set->positions.items[entity.index];
    if (*position < set->entities.count &&
        reel_entity_equal(set->entities.items[*position], entity))
        return false;
    *position = (uint32_t)set->entities.count;
    set->entities.items[set->entities.count++] = entity;
    return true;
}

static inline void reel_handle_set_release(const reel_allocator *allocator, reel_handle_set *set)
{
    REEL_ARRAY_RELEASE(allocator, &set->entities);
    REEL_ARRAY_RELEASE(allocator, &set->positions);
}

#endif
