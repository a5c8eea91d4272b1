/* What the runner needs of the entity manager beyond its public interface. */
#ifndef REEL_LIB_INTERNAL_H
#define REEL_LIB_INTERNAL_H

#include "lib/query/query.h"
#include "lib/reactive/roster.h"

/* Rows of one allocation. Valid until a structural change, or for as long as they are held. */
typedef struct reel_run {
    reel_allocation *allocation;
    uint32_t first;
    uint32_t count;
} reel_run;

/* Takes the longest run off the front of a list that is not empty, and returns how many entities
 * it used. A dead entity is used up alone, and gives a run of no rows that no query matches. */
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
    while (length < most && reel_entity_bits(rows[length]) == reel_entity_bits(entities[length]))
        length++;
    *run = (reel_run){allocation, location->row, (uint32_t)length};
    return length;
}

/* Shows a run to a query. False if it does not match, or if the filter turns it down. */
static inline bool reel_run_view(reel_run run, reel_query *query, reel_view *view)
{
    const int16_t *slots = reel_query_slots(query, run.allocation->archetype);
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

/* Starts loading the columns of the run that comes next. The processor follows a column by itself,
 * but cannot guess where one begins. Unless it is inlined, GCC drops it as having no effect. */
__attribute__((always_inline)) static inline void reel_run_prefetch(reel_run run,
                                                                    const reel_query *query)
{
    const size_t most_bytes = 1024;
    const int16_t *slots = reel_query_slots(query, run.allocation->archetype);
    for (size_t term = 0; slots && term < query->term_count; term++) {
        if (slots[term] < 0)
            continue;
        const char *first = reel_cell(run.allocation, (size_t)slots[term], run.first);
        const size_t size = (size_t)run.allocation->columns[slots[term]].stride * run.count;
        for (size_t at = 0; at < size && at < most_bytes; at += REEL_CACHE_LINE)
            __builtin_prefetch(first + at);
    }
}

/* Whether any entity matches the terms; the filter is not asked. */
static inline bool reel_query_has_entities(const reel_query *query)
{
    for (size_t at = 0; at < query->matches.count; at++)
        if (query->matches.items[at]->entity_count > 0)
            return true;
    return false;
}

/* At least as many as reel_query_runs() would write. */
size_t reel_query_run_limit(const reel_query *query);

/* Writes one run for each matching allocation that has rows, and returns how many. */
size_t reel_query_runs(const reel_query *query, reel_run *runs);

/* REEL_ERROR_ACCESS, with a message in the manager, if a view of this query was refused a write
 * since the last call. */
reel_status reel_query_check_access(reel_query *query);

/* Keeps the rows of the archetypes that match a query now where they are, across unlocks. New rows
 * go after them. A destroyed entity dies at once but leaves its row, with the stale handle in it.
 * Calls that would move a row succeed, and take effect when its last hold ends. */
typedef struct reel_hold {
    reel_query *query;
    size_t archetype_count;
} reel_hold;

reel_hold reel_hold_begin(reel_query *query);

/* Call it unlocked. The hold always ends; after REEL_ERROR_MEMORY some changes are still waiting,
 * for reel_hold_apply_waiting() or the end of another hold. */
reel_status reel_hold_end(reel_hold hold);
reel_status reel_hold_apply_waiting(reel_manager *manager);

/* A collector cannot be destroyed while a system has it. False if it is another manager's. */
bool reel_collector_lend(reel_collector *collector, const reel_manager *manager);
void reel_collector_give_back(reel_collector *collector);

/* Empties a collector into `list` in constant time, by trading memory with it. That memory is from
 * the manager's counted allocator. */
reel_status reel_collector_take(reel_collector *collector, reel_roster_list *list);

/* How many commands have been recorded since the buffer was last empty. */
size_t reel_commands_count(const reel_commands *commands);

/* Applies the commands from `*next` up to `end`, as reel_commands_apply() does, and advances
 * `*next`. Ranges may be applied in any order; clear the buffer after the last. */
reel_status reel_commands_apply_range(reel_commands *commands, size_t *next, size_t end);

#endif
