/* The edits that wait for a hold to end. Holds themselves are in lib/internal.h. */
#ifndef REEL_LIB_HOLD_H
#define REEL_LIB_HOLD_H

#include "lib/manager.h"

/* Whether an edit of the entity is waiting. Later moves must then wait behind it. */
static inline bool reel_waiting_has(const reel_manager *manager, reel_entity entity)
{
    uint32_t at;
    return reel_table_find(&manager->waiting.latest, reel_entity_bits(entity), &at);
}

/* Whether a waiting edit of the entity adds, sets or removes the component. */
bool reel_waiting_touches(const reel_manager *manager, reel_entity entity,
                          reel_component component);

/* Whether the entity will have the component once nothing waits. */
bool reel_waiting_will_have(const reel_manager *manager, reel_entity entity,
                            reel_component component);

/* The entity that will have a unique component once nothing waits, or zero. */
reel_entity reel_waiting_holder(const reel_manager *manager, const reel_component_type *type);

/* Keeps a copy of an edit, and makes room for `count` entities to wait for it. */
reel_status reel_waiting_reserve(reel_manager *manager, const reel_edit *edit, size_t count,
                                 const reel_edit **kept);
void reel_waiting_add(reel_manager *manager, reel_entity entity, const reel_edit *kept);
void reel_waiting_release(reel_manager *manager);

#endif
