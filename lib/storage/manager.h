/* The manager's state, how an entity is located, and the lock. */
#ifndef REEL_LIB_MANAGER_H
#define REEL_LIB_MANAGER_H

#include "lib/storage/archetype.h"
#include "lib/support/atomic.h"
#include "lib/support/pool.h"
#include "lib/support/reporter.h"
#include "lib/support/table.h"

enum {
    REEL_PAGE_SIZE = 1024
};

/* Where an entity lives. The slot of a dead entity is in the allocation REEL_NOWHERE. */
typedef struct reel_location {
    uint32_t serial;
    uint32_t allocation;
    union {
        struct {
            uint16_t row;
            bool is_linked; /* Whether its links mean anything. */
            bool is_retained : 1;
            bool is_selected : 1; /* Only while a selection is being made. */
        };
        uint32_t next_free;
    };
} reel_location;

/* An entity's place in the hierarchy, as indexes. The first child's `previous` is the last. */
typedef struct reel_links {
    uint32_t parent, first_child, next, previous;
} reel_links;

typedef struct reel_retain {
    reel_entity entity;
    char *owner;
} reel_retain;

/* Edits of pinned entities, in the order that they were asked for. */
typedef struct reel_waiting {
    REEL_ARRAY(struct reel_waiting_edit {
        reel_entity entity;
        const struct reel_edit *edit;
        uint32_t previous; /* One more than the place of the entity's entry before, or zero. */
    })
    entries;
    size_t applied;    /* Applied entries stay in the list until the last is applied. */
    reel_table latest; /* For each entity, one more than the place of its last entry. */
    reel_arena arena;  /* The edits. */
    bool is_applying;
} reel_waiting;

struct reel_manager {
    /* Slots come in pages, so that growth neither copies them nor doubles their memory. */
    REEL_ARRAY(reel_location *) pages;
    REEL_ARRAY(reel_allocation *) allocations; /* By id; NULL where free. */
    uint64_t serial;                           /* Atomic: what a write is stamped with. */
    uint32_t slot_count;
    bool is_watched; /* Whether the change log is kept. */
    bool has_links;  /* Whether each page has a page of links; none has before the first parent. */
    REEL_ARRAY(reel_links *) link_pages;

    REEL_ARRAY(reel_archetype_data *) archetypes; /* By id; NULL where free. */
    REEL_ARRAY(reel_component_type *) types;      /* By id, less one. */
    uint32_t locks;                               /* Atomic. */
    uint32_t first_free_slot;
    size_t free_slot_count;
    REEL_ARRAY(uint32_t) free_allocations;
    size_t first_free_archetype; /* No lower id is free. */
    reel_pool pool;
    uint32_t sparse_count;          /* Of types. */
    reel_component_type variant_id; /* The type of the first side column. It has no handle. */
    reel_table types_by_name;
    reel_table archetypes_by_hash;
    REEL_ARRAY(reel_shared_value *) shared;
    reel_table shared_by_hash;
    uint32_t has_stale_hashes; /* Atomic: a shared value was written in place. */
    REEL_ARRAY(reel_query *) queries;
    REEL_ARRAY(struct reel_trait_data) traits;
    REEL_ARRAY(struct reel_template_data) templates;

    /* Scratch for the call in progress. */
    REEL_ARRAY(reel_entity) selection;
    REEL_ARRAY(reel_member) members;
    reel_arena staged;
    uint64_t reserving_call; /* Raising it forgets every archetype's reservation. */

    size_t pins;
    bool has_dead_rows;
    reel_waiting waiting;

    struct reel_changes *changes;
    REEL_ARRAY(uint32_t) written; /* The allocations with column writes. There is room for all. */
    uint32_t written_count;       /* Atomic: in place of the array's own. */
    uint32_t has_written_shared;  /* Atomic. */
    REEL_ARRAY(reel_retain) retains;
    reel_table retains_by_entity;

    reel_manager_desc desc;   /* With the host's allocator. */
    reel_allocator allocator; /* The host's, counted. */
    size_t total_bytes;
    reel_reporter reporter;
};

static inline uint64_t reel_entity_bits(reel_entity entity)
{
    uint64_t bits;
    memcpy(&bits, &entity, sizeof bits);
    return bits;
}

static inline reel_location *reel_location_at(const reel_manager *manager, uint32_t index)
{
    return &manager->pages.items[index / REEL_PAGE_SIZE][index % REEL_PAGE_SIZE];
}

/* NULL unless the entity is alive. */
static inline reel_location *reel_locate(const reel_manager *manager, reel_entity entity)
{
    if (entity.index >= manager->slot_count)
        return NULL;
    reel_location *location = reel_location_at(manager, entity.index);
    return location->serial == entity.serial && location->allocation != REEL_NOWHERE ? location
                                                                                     : NULL;
}

static inline reel_allocation *reel_allocation_at(const reel_manager *manager,
                                                  const reel_location *location)
{
    return manager->allocations.items[location->allocation];
}

static inline reel_archetype_data *
reel_row_archetype(const reel_manager *manager, const reel_allocation *allocation, uint32_t row)
{
    const uint32_t id = allocation->variants ? allocation->variants[row] : 0;
    return id != 0 ? manager->archetypes.items[id] : allocation->archetype;
}

/* For a dead entity it is that of REEL_NOWHERE, which has no components and matches no query. */
static inline reel_archetype_data *reel_archetype_of(const reel_manager *manager,
                                                     reel_entity entity)
{
    const reel_location *location = reel_locate(manager, entity);
    return location
               ? reel_row_archetype(manager, reel_allocation_at(manager, location), location->row)
               : manager->archetypes.items[REEL_NOWHERE];
}

/* NULL for a handle that this manager did not give out. */
static inline reel_component_type *reel_type_of(const reel_manager *manager,
                                                reel_component component)
{
    return component.id - 1 < manager->types.count ? manager->types.items[component.id - 1] : NULL;
}

/* The same for an archetype. */
static inline reel_archetype_data *reel_archetype_named(const reel_manager *manager,
                                                        reel_archetype archetype)
{
    reel_archetype_data *data =
        archetype.id < manager->archetypes.count ? manager->archetypes.items[archetype.id] : NULL;
    return data && data->is_registered ? data : NULL;
}

static inline uint64_t reel_write_serial(const reel_manager *manager)
{
    return ck_pr_load_64(&manager->serial);
}

/* Raises a write serial to the present. It is stored only if it is lower, which avoids
 * contention for its cache line and keeps a slow thread from lowering it. */
static inline void reel_mark_written(const reel_manager *manager, uint64_t *serial)
{
    const uint64_t now = reel_write_serial(manager);
    uint64_t seen = ck_pr_load_64(serial);
    while (seen < now && !ck_pr_cas_64_value(serial, seen, now, &seen))
        continue;
}

static inline bool reel_is_locked(const reel_manager *manager)
{
    return ck_pr_load_32(&manager->locks) != 0;
}

/* Whether a structural change is allowed, and need not be logged. */
static inline bool reel_is_unlocked_and_unwatched(const reel_manager *manager)
{
    return manager && !reel_is_locked(manager) && !manager->is_watched;
}

/* A nested lock round the host's callbacks. Unlike reel_manager_unlock(), leaving it does not
 * deliver changes. */
static inline void reel_lock_enter(reel_manager *manager)
{
    ck_pr_inc_32(&manager->locks);
}

static inline void reel_lock_leave(reel_manager *manager)
{
    ck_pr_dec_32(&manager->locks);
}

/* Clears an arena of values, with the structure locked for their destroy hooks. */
static inline void reel_values_clear(reel_manager *manager, reel_arena *arena)
{
    const bool has_hooks = arena->first_cleanup;
    if (has_hooks)
        reel_lock_enter(manager);
    reel_arena_clear(&manager->allocator, arena);
    if (has_hooks)
        reel_lock_leave(manager);
}

#endif
