/* Handing out entity indexes, and taking them back. Index zero and serial zero are never used. */
#ifndef REEL_LIB_SLOTS_H
#define REEL_LIB_SLOTS_H

#include "lib/storage/manager.h"

bool reel_slots_start(reel_manager *manager);
void reel_slots_release(reel_manager *manager);

/* Makes room for `count` more entities. */
reel_status reel_slots_reserve(reel_manager *manager, size_t count);

/* Gives every slot, present and future, room for its links. */
reel_status reel_slots_reserve_links(reel_manager *manager);

/* Orders the free list by index. No slot may be in use or retained. */
void reel_slots_restart(reel_manager *manager);

static inline size_t reel_slots_room(const reel_manager *manager)
{
    return manager->free_slot_count + manager->pages.count * REEL_PAGE_SIZE - manager->slot_count;
}

/* Makes an entity from a reserved slot, to live in a given row. */
static inline void reel_slot_take(reel_manager *manager, reel_entity *entity, uint32_t allocation,
                                  uint32_t row)
{
    const bool is_new = manager->free_slot_count == 0;
    const uint32_t index = is_new ? manager->slot_count++ : manager->first_free_slot;
    reel_location *location = reel_location_at(manager, index);
    const uint32_t serial = is_new ? 1 : location->serial;
    if (!is_new) {
        manager->first_free_slot = location->next_free;
        manager->free_slot_count--;
    }
    *location = (reel_location){serial, allocation, .row = (uint16_t)row};
    *entity = (reel_entity){index, serial};
}

/* Frees a dead entity's slot. One whose serials have run out is retired instead. */
static inline void reel_slot_free(reel_manager *manager, uint32_t index, reel_location *location)
{
    if (location->serial == 0)
        return;
    location->next_free = manager->first_free_slot;
    manager->first_free_slot = index;
    manager->free_slot_count++;
}

#endif
