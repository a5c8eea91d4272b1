/* Runs of rows, and how a query sees them. */
#ifndef REEL_LIB_RUN_H
#define REEL_LIB_RUN_H

#include "lib/query/query.h"
#include "lib/storage/manager.h"

/* Rows of one allocation. Valid until a structural change, or for as long as they are pinned. */
typedef struct reel_run {
    reel_allocation *allocation;
    uint32_t first;
    uint32_t count;
} reel_run;

static inline bool reel_row_is_like_previous(const reel_allocation *allocation, uint32_t row)
{
    return reel_rows_alike(allocation, row - 1, 2) == 2;
}

/* Takes the longest run of one archetype off the front of a list that is not empty, and returns how
 * many entities it used. A dead entity is used up alone, and gives a run of no rows that no query
 * matches. */
static inline size_t reel_run_take(const reel_manager *manager, const reel_entity *entities,
                                   size_t count, reel_run *run)
{
    const reel_location *location = reel_locate(manager, entities[0]);
    if (!location) {
        *run = (reel_run){.allocation = manager->allocations.items[REEL_NOWHERE]};
        return 1;
    }
    reel_allocation *allocation = manager->allocations.items[location->allocation];
    const reel_entity *rows = allocation->entities + location->row;
    /* A dead row still has its handle, which would pass the comparison. */
    const size_t left = allocation->has_dead_rows ? 1 : allocation->size - location->row;
    const size_t most = count < left ? count : left;
    size_t length = 1;
    while (length < most && reel_entity_bits(rows[length]) == reel_entity_bits(entities[length]) &&
           reel_row_is_like_previous(allocation, location->row + (uint32_t)length))
        length++;
    *run = (reel_run){allocation, location->row, (uint32_t)length};
    return length;
}

/* Takes off the front of any run the next rows that a query can see as one: they are alive, and
 * agree in the sparse components that it asks about. There may be none left. */
static inline reel_run reel_run_split(reel_run *run, const reel_query *query)
{
    const reel_allocation *allocation = run->allocation;
    const uint32_t end = run->first + run->count;
    reel_run part = *run;
    if (allocation->has_dead_rows) {
        while (part.first < end && !reel_locate(query->manager, allocation->entities[part.first]))
            part.first++;
        part.count = 0;
        while (part.first + part.count < end &&
               reel_locate(query->manager, allocation->entities[part.first + part.count]) &&
               (!query->has_sparse || part.count == 0 ||
                reel_row_is_like_previous(allocation, part.first + part.count)))
            part.count++;
    } else if (query->has_sparse) {
        part.count = reel_rows_alike(allocation, part.first, part.count);
    }
    run->first = part.first + part.count;
    run->count = end - run->first;
    return part;
}

/* Shows a run of one archetype to a query. False if it does not match, or if the filter turns it
 * down. */
static inline bool reel_run_view(reel_run run, reel_query *query, reel_view *view)
{
    const int16_t *slots =
        reel_query_slots(query, reel_row_archetype(query->manager, run.allocation, run.first));
    if (!slots)
        return false;
    *view = (reel_view){.entities = run.allocation->entities + run.first,
                        .count = run.count,
                        .first = run.first,
                        .allocation = run.allocation->id,
                        .term_count = query->term_count,
                        .slots = slots,
                        .columns = run.allocation->columns,
                        .query = query};
    return !query->filter || query->filter(query->filter_context, view);
}

/* Starts loading the columns of the allocation after an archetype's `current` one, and the header
 * after that. The processor follows a column by itself, but cannot guess where one begins. A filter
 * is there to leave most allocations untouched, so then nothing is fetched. Unless this is inlined,
 * GCC drops it as having no effect. */
__attribute__((always_inline)) static inline void
reel_prefetch_after(const reel_query *query, const reel_archetype_data *archetype, size_t current)
{
    const size_t most_bytes = 1024;
    if (query->filter || current + 1 >= archetype->allocations.count)
        return;
    reel_allocation *const *next = archetype->allocations.items + current + 1;
    if (current + 2 < archetype->allocations.count) {
        __builtin_prefetch(next[1]);
        __builtin_prefetch(next[1]->own_columns);
    }
    const int16_t *slots = reel_query_slots(query, archetype);
    for (size_t term = 0; slots && term < query->term_count; term++) {
        if (slots[term] < 0)
            continue;
        const reel_column *column = &next[0]->columns[slots[term]];
        const size_t size = (size_t)column->stride * next[0]->size;
        for (size_t at = 0; at < size && at < most_bytes; at += REEL_CACHE_LINE)
            __builtin_prefetch(column->data + at);
    }
}

/* For a list of scattered entities: starts loading what the next few will need, a link of the chain
 * from a handle to its row at a time. */
__attribute__((always_inline)) static inline void
reel_list_prefetch(const reel_manager *manager, const reel_entity *entities, size_t count)
{
    const size_t step = 3;
    if (count > 3 * step && entities[3 * step].index < manager->slot_count)
        __builtin_prefetch(reel_location_at(manager, entities[3 * step].index));
    const reel_location *location =
        count > 2 * step ? reel_locate(manager, entities[2 * step]) : NULL;
    if (location) {
        __builtin_prefetch(reel_allocation_at(manager, location));
        __builtin_prefetch(reel_allocation_at(manager, location)->own_columns);
    }
    location = count > step ? reel_locate(manager, entities[step]) : NULL;
    if (location)
        __builtin_prefetch(reel_allocation_at(manager, location)->entities + location->row + 1);
}

/* REEL_ERROR_ACCESS, with a message in the manager, if a view of this query was refused a write
 * since the last call. */
reel_status reel_query_check_access(reel_query *query);

static inline reel_allocation *reel_view_allocation(const reel_view *view)
{
    return view->query->manager->allocations.items[view->allocation];
}

#endif
