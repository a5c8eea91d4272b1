/* What follows the change log. A group is a query, and keeps no list. A collector lists the
 * entities whose changes mean something to some groups. An index is a collector of one component's
 * changes, with a table of keys. Observers hear of the changes themselves. */
#ifndef REEL_LIB_REACTIVE_H
#define REEL_LIB_REACTIVE_H

#include "lib/reactive/changes.h"

enum {
    REEL_MEMBERSHIP_KINDS = REEL_GROUP_ADDED | REEL_GROUP_REMOVED | REEL_GROUP_UPDATED
};

struct reel_entity_group {
    reel_query *query;
    size_t observers;
};

struct reel_collector {
    reel_manager *manager;
    reel_handle_set gathered;
    bool is_active;
    bool is_of_index; /* It gathers serials of zero, so a slot is there once however often it is
                         used. */
    size_t systems;   /* How many systems use it. It cannot be destroyed while any does. */
    size_t trigger_count;
    reel_trigger triggers[];
};

/* group.c */

/* What a record of a move, a replacement or a write means to a group: one kind, or zero. */
uint32_t reel_group_read(const reel_entity_group *group, const reel_change_record *record);

/* Whether a move replaces a member's shared value, and the group's `all` or `any` names it. */
bool reel_group_follows_reshare(const reel_entity_group *group, const reel_change_record *record,
                                const reel_member *member);
reel_status reel_check_group(reel_manager *manager, const reel_entity_group *group);

/* collector.c */

/* Makes room to add `count` more entities. */
bool reel_collector_reserve(reel_collector *collector, size_t count);
void reel_collector_add(reel_collector *collector, const reel_entity *entities, size_t count);

/* Gives live entities that the record is about to the collectors that want them. */
void reel_collectors_feed(reel_manager *manager, const reel_change_record *record,
                          const reel_entity *entities, size_t count);

/* Empties a collector into `list` in constant time, by trading memory with it. That memory is from
 * the manager's counted allocator. */
reel_status reel_collector_take(reel_collector *collector, reel_entity_list *list);
void reel_collector_free(reel_collector *collector);

/* index.c */

/* Refuses values that would give `count` entities a key that a primary index has for another.
 * `entities` is NULL if they are new. */
reel_status reel_indexes_check(reel_manager *manager, const reel_entity *entities, size_t count,
                               const reel_component_value *values, size_t value_count);

/* Does not free its collector or its query. */
void reel_index_free(reel_index *index);

/* observer.c */

/* Calls the observers that want a change and subscribed up to `last_order`; true if there was one.
 * A column write goes to the observers of `change.entity`, or else to those of all entities. */
bool reel_observers_notify(reel_manager *manager, reel_change change, uint64_t last_order);
void reel_observers_forget_entity(reel_manager *manager, reel_entity entity);

/* retain.c */

/* Tells the manager's log of each retain that is left, and frees them. */
void reel_retains_release(reel_manager *manager);

#endif
