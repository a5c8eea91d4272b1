/* The change log. A call that changes entities reserves room here, does its work while recording
 * it, and then delivers. Collectors are fed as it records; observers hear at delivery. */
#ifndef REEL_LIB_CHANGES_H
#define REEL_LIB_CHANGES_H

#include "lib/storage/archetype.h"
#include "lib/storage/arena.h"
#include "lib/support/table.h"

#include <reel/reactive.h>

/* One change that observers have yet to hear of. A `kind` of REEL_GROUP_ADDED stands for a move
 * between archetypes, which each group reads in its own way. */
typedef struct reel_record {
    reel_change change;
    const reel_archetype_data *from, *to;
    void *saved; /* The old value, if the log must destroy it. */
} reel_record;

typedef struct reel_subscription {
    reel_observer_desc desc;
    uint32_t serial;
    uint32_t next_free;
    uint64_t order;        /* Rises with each subscription. */
    uint64_t first_record; /* It hears nothing that was recorded earlier. */
} reel_subscription;

typedef struct reel_changes {
    uint32_t written;    /* Atomic: the first allocation with column writes, or zero. */
    uint32_t delivering; /* How many observers are being called. */
    REEL_ARRAY(uint32_t) written_order;
    REEL_ARRAY(reel_record) records;
    uint64_t records_before; /* How many were delivered and dropped. */
    reel_arena saved;
    reel_table announced; /* Entities whose destruction has been announced but not yet done. */

    REEL_ARRAY(reel_subscription) subscriptions;
    REEL_ARRAY(reel_observer) general; /* Those for all entities, in order. */
    reel_table by_entity;              /* The others. */
    size_t observer_count;
    uint64_t last_order;
    uint32_t first_free; /* One more than a subscription's index, or zero. */

    REEL_ARRAY(reel_entity_group *) groups;
    REEL_ARRAY(reel_collector *) collectors;
    REEL_ARRAY(reel_index *) indexes;
} reel_changes;

/* What a call may add to the log. */
typedef struct reel_change_cost {
    size_t entities;
    size_t records;
    size_t bytes;
} reel_change_cost;

/* Adds the cost of `count` entities that move between archetypes and have any value replaced. */
static inline void reel_change_cost_add(reel_change_cost *cost, const reel_archetype_data *from,
                                        const reel_archetype_data *to, size_t count)
{
    cost->entities += count;
    cost->records += count * (from->member_count + to->member_count + 3);
    cost->bytes += count * from->saved_bytes;
}

reel_status reel_changes_reserve(reel_manager *manager, reel_change_cost cost);

/* Records a move before it is made; creation is one from nowhere, destruction one to nowhere. The
 * log takes over the values that the entity loses, leaving raw memory in their cells. */
void reel_changes_record_move(reel_manager *manager, reel_entity entity,
                              const reel_allocation *from, uint32_t row,
                              const reel_archetype_data *to);

/* Records that a value is about to be replaced, and takes it over in the same way. */
void reel_changes_record_replace(reel_manager *manager, reel_entity entity,
                                 const reel_archetype_data *archetype, const reel_member *member,
                                 void *value);
void reel_changes_record(reel_manager *manager, reel_record record);
void reel_changes_deliver(reel_manager *manager);

/* Notes that rows of a column are open to writing. Any thread, under the lock. */
void reel_changes_note_write(reel_manager *manager, reel_allocation *allocation, size_t column,
                             uint32_t first, uint32_t count);

/* Records the column writes noted so far, as must be done before a row moves. */
reel_status reel_changes_settle(reel_manager *manager);

/* Tells observers of the entities that are about to be destroyed. They may change anything, so
 * `*told` says whether any was called. */
reel_status reel_changes_announce(reel_manager *manager, const reel_entity *entities, size_t count,
                                  bool *told);

/* Refuses values that would give `count` entities a key that a primary index has for another. */
reel_status reel_indexes_check(reel_manager *manager, const reel_entity *entities, size_t count,
                               const reel_component_value *values, size_t value_count);
void reel_changes_release(reel_manager *manager);

#endif
