/* The change log. A call that changes entities reserves room here, does its work while recording
 * it, and then delivers. Collectors are fed as it records; observers hear at delivery.
 * Nothing here is reached while the manager is not watched. */
#ifndef REEL_LIB_CHANGES_H
#define REEL_LIB_CHANGES_H

#include "lib/reactive/handle_set.h"
#include "lib/storage/manager.h"

#include <reel/reactive.h>

typedef enum reel_record_kind {
    REEL_RECORD_MOVE, /* Creation is a move from nowhere, and destruction one to nowhere. */
    REEL_RECORD_REPLACE,
    REEL_RECORD_WRITE,
    REEL_RECORD_RELEASE,
    REEL_RECORD_GROUP
} reel_record_kind;

/* An entry of the log that has not been delivered. Observers get it as one or more changes. */
typedef struct reel_change_record {
    reel_record_kind kind;
    reel_component component;
    reel_entity entity;
    const reel_archetype_data *from, *to;
    uint64_t last_order; /* Later subscriptions do not hear of it. */
    union {
        void **lost;    /* A move's old values, by member of `from`; or NULL. */
        void *replaced; /* The old value, or NULL. */
        struct {
            const reel_entity *entities;
            uint32_t count, allocation;
        };
        reel_entity_group *group;
    };
} reel_change_record;

typedef struct reel_subscription {
    reel_observer_desc desc;
    uint32_t serial;
    uint32_t next_free;
    uint64_t order; /* Rises with each subscription; zero while this one is free. */
} reel_subscription;

enum {
    REEL_CHANGE_KINDS = 12
};

typedef struct reel_changes {
    REEL_ARRAY(reel_change_record) records;
    reel_arena saved;
    uint32_t delivering;       /* How many deliveries and announcements are under way. */
    reel_handle_set announced; /* Entities whose destruction has been announced but not yet done. */

    REEL_ARRAY(reel_subscription) subscriptions;
    REEL_ARRAY(uint32_t) general; /* Those for all entities, in order. */
    reel_table by_entity;         /* The others. */
    uint64_t last_order;
    uint32_t first_free; /* One more than a subscription's index, or zero. */
    uint32_t kinds;      /* What some observer wants; zero if there is none. */
    size_t observers_of_kind[REEL_CHANGE_KINDS];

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

/* Adds the cost of `count` entities that leave an archetype, with `extra` more records each. */
static inline void reel_change_cost_add(reel_change_cost *cost, const reel_archetype_data *from,
                                        size_t count, size_t extra)
{
    cost->entities += count;
    cost->records += count * (1 + extra);
    cost->bytes += count * from->saved_bytes;
}

/* changes.c */

reel_status reel_changes_reserve(reel_manager *manager, reel_change_cost cost);

/* A copy of a list that lasts until the next delivery ends. NULL if memory runs out. */
static inline const reel_entity *reel_changes_keep_list(reel_manager *manager,
                                                        const reel_entity *entities, size_t count)
{
    return reel_arena_copy(&manager->allocator, &manager->changes->saved, entities,
                           count * sizeof *entities);
}

/* Records a move before it is made. True if the log took over the values that the entity loses,
 * leaving raw memory in their cells; it never takes those of a pinned row. */
bool reel_changes_record_move(reel_manager *manager, const reel_allocation *from, uint32_t row,
                              const reel_archetype_data *to);

/* Records that a value is about to be replaced, and may take it over in the same way. `source` is
 * the archetype that the entity had before the call. */
bool reel_changes_record_replace(reel_manager *manager, const reel_allocation *allocation,
                                 uint32_t row, const reel_archetype_data *source,
                                 const reel_component_type *type);
void reel_changes_record_creation(reel_manager *manager, reel_entity entity,
                                  const reel_archetype_data *archetype);
void reel_changes_record_release(reel_manager *manager, reel_entity entity);

/* For rows of one archetype, which may lack the column's component if that is sparse. */
void reel_changes_record_write(reel_manager *manager, const reel_allocation *allocation,
                               size_t column, uint32_t first, uint32_t end);
void reel_changes_record(reel_manager *manager, reel_change_record record);

/* Whether a move swaps a member's shared value for another. */
static inline bool reel_move_reshares(const reel_archetype_data *to, const reel_member *member)
{
    const int slot = reel_archetype_slot(to, member->type->handle);
    return member->shared && slot >= 0 && to->columns[slot].shared != member->shared;
}

/* Works out again whether the manager is watched. */
void reel_changes_rewatch(reel_manager *manager);

void reel_changes_release(reel_manager *manager);

/* deliver.c */

/* Tells the observers of every record, unless the manager is locked or a caller is doing so. */
void reel_changes_deliver(reel_manager *manager);

/* Tells observers of a kept list of entities that are about to be destroyed, each once. They may
 * change anything, so this sets `*told` if any was called. */
reel_status reel_changes_announce(reel_manager *manager, const reel_entity *entities, size_t count,
                                  bool *told);

/* Records the column writes and delivers, unless the manager is locked. */
reel_status reel_changes_report(reel_manager *manager);

/* writes.c */

/* Marks rows of a column as written, and gives the first one's value; NULL if it is constant.
 * Any thread, under the lock. */
void *reel_column_write_noted(reel_manager *manager, reel_allocation *allocation, size_t column,
                              uint32_t first, uint32_t count);

/* The same. Most writes are to a column that is not shared, and nothing is watching. */
static inline void *reel_column_write(reel_manager *manager, reel_allocation *allocation,
                                      size_t column, uint32_t first, uint32_t count)
{
    if (manager->is_watched || allocation->columns[column].stride == 0)
        return reel_column_write_noted(manager, allocation, column, first, count);
    reel_mark_written(manager, &allocation->columns[column].serial);
    return reel_cell(allocation, column, first);
}

/* Records the column writes noted so far, as must be done before a row moves. */
reel_status reel_writes_record(reel_manager *manager);

/* Adds the rows of a type that were written since a checkpoint, and leaves the writes noted. */
void reel_writes_peek(reel_collector *collector, const reel_component_type *type, uint64_t since);
void reel_writes_forget_all(reel_manager *manager);

/* Locks an unlocked manager while a change runs the host's hooks, which must not start another. */
static inline void reel_change_begin(reel_manager *manager)
{
    ck_pr_store_32(&manager->locks, 1);
}

/* Unlocks it again, and tells the observers. */
static inline void reel_change_end(reel_manager *manager)
{
    ck_pr_store_32(&manager->locks, 0);
    if (manager->changes->records.count > 0)
        reel_changes_deliver(manager);
}

#endif
