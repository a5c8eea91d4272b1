/* What the change log needs of indexes. */
#ifndef REEL_LIB_INDEX_H
#define REEL_LIB_INDEX_H

#include "lib/reactive/changes.h"

/* Makes room for `count` more entities, with indexes below `slot_count`. */
bool reel_indexes_reserve(reel_manager *manager, size_t count, size_t slot_count);

/* Takes note of live entities that the record is about. */
void reel_indexes_feed(reel_manager *manager, const reel_change_record *record,
                       const reel_entity *entities, size_t count);

/* Refuses values that would give `count` entities a key that a primary index has for another.
 * `entities` is NULL if they are new. */
reel_status reel_indexes_check(reel_manager *manager, const reel_entity *entities, size_t count,
                               const reel_component_value *values, size_t value_count);
void reel_indexes_release(reel_manager *manager);

#endif
