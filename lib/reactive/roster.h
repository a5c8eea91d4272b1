/* A list of entities without repeats, in which adding and clearing take constant time. */
#ifndef REEL_LIB_ROSTER_H
#define REEL_LIB_ROSTER_H

#include "lib/support/memory.h"

#include <reel/entity.h>

typedef REEL_ARRAY(reel_entity) reel_roster_list;

/* Empty when zeroed. A position is believed only if the list agrees, so none is ever erased. */
typedef struct reel_roster {
    reel_roster_list entities;
    REEL_ARRAY(uint32_t) positions; /* By entity index. */
} reel_roster;

/* Makes room for `count` more entities, with indexes below `slot_count`. */
static inline bool reel_roster_reserve(const reel_allocator *allocator, reel_roster *roster,
                                       size_t count, size_t slot_count)
{
    if (!REEL_ARRAY_RESERVE(allocator, &roster->entities, roster->entities.count + count) ||
        !REEL_ARRAY_RESERVE(allocator, &roster->positions, slot_count))
        return false;
    while (roster->positions.count < slot_count)
        roster->positions.items[roster->positions.count++] = 0;
    return true;
}

/* False if it was there already. */
static inline bool reel_roster_add(reel_roster *roster, reel_entity entity)
{
    uint32_t *position = &roster->positions.items[entity.index];
    if (*position < roster->entities.count &&
        reel_entity_equal(roster->entities.items[*position], entity))
        return false;
    *position = (uint32_t)roster->entities.count;
    roster->entities.items[roster->entities.count++] = entity;
    return true;
}

static inline void reel_roster_release(const reel_allocator *allocator, reel_roster *roster)
{
    REEL_ARRAY_RELEASE(allocator, &roster->entities);
    REEL_ARRAY_RELEASE(allocator, &roster->positions);
}

#endif
