/* Pins, which keep rows in place, and the edits that wait for them to end. */
#ifndef REEL_LIB_PIN_H
#define REEL_LIB_PIN_H

#include "lib/entity/entity.h"

/* Keeps the rows of the archetypes that match a query now where they are, across unlocks. New rows
 * go after them. A destroyed entity dies at once but leaves its row, with the stale handle in it.
 * Calls that would move a row succeed, and take effect when its last pin ends. */
typedef struct reel_pin {
    reel_query *query;
    size_t archetype_count;
} reel_pin;

reel_pin reel_pin_begin(reel_query *query);

/* Call it unlocked. The pin always ends; after REEL_ERROR_MEMORY some changes are still waiting,
 * for reel_waiting_apply() or the end of another pin. */
reel_status reel_pin_end(reel_pin pin);
reel_status reel_waiting_apply(reel_manager *manager);

/* Whether an edit of the entity is waiting. Later moves must then wait behind it. */
bool reel_waiting_has(const reel_manager *manager, reel_entity entity);

/* The last of the entity's waiting edits that adds, sets or removes the component, or NULL. */
const reel_edit *reel_waiting_last_edit(const reel_manager *manager, reel_entity entity,
                                        reel_component component);

/* Whether the entity will have the component once nothing waits. */
bool reel_waiting_will_have(const reel_manager *manager, reel_entity entity,
                            reel_component component);

/* The entity that will have a unique component once nothing waits, or zero. */
reel_entity reel_waiting_holder(const reel_manager *manager, const reel_component_type *type);

/* Makes room for `count` entities to wait, and gives a copy of the edit for them to wait for. NULL
 * if memory runs out. */
const reel_edit *reel_waiting_reserve(reel_manager *manager, reel_edit edit, size_t count);
void reel_waiting_add(reel_manager *manager, reel_entity entity, const reel_edit *kept);
void reel_waiting_release(reel_manager *manager);

#endif
