/* What the change log and the runner need of collectors. */
#ifndef REEL_LIB_COLLECTOR_H
#define REEL_LIB_COLLECTOR_H

#include "lib/reactive/changes.h"

/* Makes room for `count` more entities, with indexes below `slot_count`. */
bool reel_collectors_reserve(reel_manager *manager, size_t count, size_t slot_count);

/* Takes note of live entities that the record is about. */
void reel_collectors_feed(reel_manager *manager, const reel_change_record *record,
                          const reel_entity *entities, size_t count);

bool reel_collectors_are_active(const reel_manager *manager);
void reel_collectors_clear(reel_manager *manager);
void reel_collectors_release(reel_manager *manager);

/* A collector cannot be destroyed while a system has it. False if it is another manager's. */
bool reel_collector_lend(reel_collector *collector, const reel_manager *manager);
void reel_collector_give_back(reel_collector *collector);

/* Empties a collector into `list` in constant time, by trading memory with it. That memory is from
 * the manager's counted allocator. */
reel_status reel_collector_take(reel_collector *collector, reel_entity_list *list);

#endif
