/* Archetypes, and the allocations that hold their rows.
 *
 * An archetype with sparse components is a *variant* of its base, the same without them, and has no
 * allocations: its entities live in the base's. When a base gets its first variant it gains a
 * column of variant ids, and later one for each sparse component with values. These side columns
 * have blocks of their own, so that gaining one moves no row. */
#ifndef REEL_LIB_ARCHETYPE_H
#define REEL_LIB_ARCHETYPE_H

#include "lib/storage/component.h"

/* A slot says where an archetype keeps a component: a column's number, or one of these. */
enum {
    REEL_SLOT_TAG = -1,
    REEL_SLOT_ABSENT = -2
};

enum {
    REEL_NOWHERE = 0,         /* The allocation and the archetype of dead entities. */
    REEL_EMPTY_ARCHETYPE = 1, /* The one with no components. */
    REEL_EDGE_CACHE = 8,
    REEL_SMALLEST_CAPACITY = 4,
    REEL_MOST_ROWS = 32768 /* A row, and the end of a span of rows, each fit in 16 bits. */
};

typedef struct reel_archetype_data reel_archetype_data;

/* One component of an archetype. */
typedef struct reel_member {
    reel_component_type *type;
    reel_shared_value *shared;
} reel_member;

/* This header stays where it is when its block grows or its tags change. The block holds the
 * columns in order of registration, then the entities. */
typedef struct reel_allocation {
    reel_archetype_data *archetype;
    reel_column *columns; /* Its own, unless it has side columns. */
    uint32_t *variants;   /* The first of those: each row's archetype, or zero for the base. */
    reel_entity *entities;
    uint32_t id;
    uint32_t size;
    uint32_t capacity;
    uint32_t position; /* In the archetype's list. */
    uint64_t serial;   /* When its rows last changed. */
    char *block;
    struct reel_allocation *next_open, *previous_open;
    uint32_t is_written; /* Atomic: it is on the manager's list of written allocations. */
    bool has_dead_rows;  /* Of entities destroyed during a pin. */
    reel_column own_columns[];
} reel_allocation;

/* Where adding one component and removing another leads. Either may be zero. */
typedef struct reel_edge {
    reel_component add, remove;
    reel_archetype_data *target;
    uint32_t variant; /* What the target is called in an allocation's `variants`. */
    int32_t new_slot; /* Where it has the added value, if that is new; else negative. */
} reel_edge;

/* What one call has worked out for an archetype. */
typedef struct reel_reservation {
    uint64_t call;
    reel_archetype_data *target; /* Where its entities go. */
    size_t rows, allocations;    /* That it will gain. */
} reel_reservation;

struct reel_archetype_data {
    int16_t *slots; /* By component id. */
    uint32_t slot_count;
    uint32_t id;
    uint64_t query_bits;       /* No query whose bit is clear matches it, or any variant of it. */
    reel_archetype_data *base; /* Itself, unless it is a variant. */
    reel_allocation *open;     /* The ring of allocations with a free row. */
    size_t entity_count;
    size_t room; /* Free rows. */
    uint32_t column_count;
    uint32_t dense_count; /* The columns before the side ones. */
    uint32_t pins;
    bool is_plain; /* No column has hooks. */
    bool has_unique;
    bool has_chunk;
    bool has_dead_rows;
    bool is_registered; /* The host has its handle. */
    uint32_t max_rows;
    reel_allocation *growing; /* The one to enlarge before another opens, or NULL. */
    size_t reserved_rows;     /* The capacity that the host asked to keep. */
    size_t alignment;
    size_t row_bytes;   /* The values of one entity. */
    size_t saved_bytes; /* What the change log needs to keep and list them. */
    uint64_t hash;

    size_t member_count;
    reel_member *members;       /* In order of registration. */
    reel_component *components; /* The same, as a mask. */
    reel_member *columns;       /* The same without tags and sparse ones; then the side columns. */
    REEL_ARRAY(reel_allocation *) allocations;
    reel_edge edges[REEL_EDGE_CACHE];

    reel_reservation reserving;
};

static inline int reel_archetype_slot(const reel_archetype_data *archetype,
                                      reel_component component)
{
    return component.id < archetype->slot_count ? archetype->slots[component.id] : REEL_SLOT_ABSENT;
}

static inline bool reel_archetype_has(const reel_archetype_data *archetype,
                                      reel_component component)
{
    return reel_archetype_slot(archetype, component) != REEL_SLOT_ABSENT;
}

/* Whether its rows must stay where they are. */
static inline bool reel_archetype_is_pinned(const reel_archetype_data *archetype)
{
    return archetype->base->pins > 0 || archetype->base->has_dead_rows;
}

/* Whether compaction may forget it. */
static inline bool reel_archetype_is_unused(const reel_archetype_data *archetype)
{
    return !archetype->base->is_registered && archetype->base->allocations.count == 0;
}

static inline reel_edge *reel_archetype_edge(reel_archetype_data *archetype, reel_component add,
                                             reel_component remove)
{
    return &archetype->edges[(add.id + 3 * remove.id) % REEL_EDGE_CACHE];
}

static inline void *reel_cell(const reel_allocation *allocation, size_t column, uint32_t row)
{
    return allocation->columns[column].data + (size_t)row * allocation->columns[column].stride;
}

/* How many of `most` rows, from `first` on, are of one archetype. */
static inline uint32_t reel_rows_alike(const reel_allocation *allocation, uint32_t first,
                                       uint32_t most)
{
    if (!allocation->variants)
        return most;
    const uint32_t *ids = allocation->variants + first;
    uint32_t count = 0;
    while (count < most && ids[count] == ids[0])
        count++;
    return count;
}

/* The column of a base that has a type's values, side columns included, or REEL_SLOT_ABSENT. */
static inline int reel_archetype_column_of(const reel_archetype_data *base,
                                           const reel_component_type *type)
{
    for (uint32_t at = 0; at < base->column_count; at++)
        if (base->columns[at].type == type)
            return (int)at;
    return REEL_SLOT_ABSENT;
}

static inline bool reel_mask_has(reel_component_mask mask, reel_component component)
{
    for (size_t at = 0; at < mask.count; at++)
        if (mask.components[at].id == component.id)
            return true;
    return false;
}

/* The value that a list gives a component, or NULL for the default. */
static inline const void *reel_value_for(const reel_component_value *values, size_t count,
                                         reel_component component)
{
    for (size_t at = 0; at < count; at++)
        if (values[at].component.id == component.id)
            return values[at].value;
    return NULL;
}

/* The most rows, up to `wanted`, that fit in the largest block; at least one. */
uint32_t reel_allocation_fit_rows(const reel_archetype_data *archetype, uint32_t wanted);

/* Grows or opens allocations until the archetype has this many free rows. */
bool reel_allocations_reserve(reel_manager *manager, reel_archetype_data *archetype, size_t rows);

/* Moves an allocation's rows to a block of another capacity. */
bool reel_allocation_resize(reel_manager *manager, reel_allocation *allocation, uint32_t capacity);

/* Makes an empty allocation. */
reel_allocation *reel_allocation_open(reel_manager *manager, reel_archetype_data *archetype,
                                      uint32_t capacity);

/* Frees an allocation, with the values in any rows that it still has. */
void reel_allocation_close(reel_manager *manager, reel_allocation *allocation);

/* Closes an allocation that has lost its last row, unless its room is wanted. */
void reel_allocation_emptied(reel_manager *manager, reel_allocation *allocation);

/* Hands an allocation to an archetype with the same columns and room in its list. */
void reel_allocation_transfer(reel_manager *manager, reel_allocation *allocation,
                              reel_archetype_data *target);

/* Takes an allocation off the manager's list of written ones, and forgets what was written. */
void reel_allocation_forget_writes(reel_manager *manager, reel_allocation *allocation);
void reel_allocation_list_open(reel_allocation *allocation);
void reel_allocation_unlist_open(reel_allocation *allocation);

#endif
