/* Column writes. Threads note them without a lock: each column keeps the span of rows that was
 * open to writing, and allocations with such spans are listed. They are recorded in order of
 * allocation, so what observers hear does not depend on threads. */
#include "lib/query/run.h"
#include "lib/reactive/reactive.h"
#include "lib/storage/checks.h"
#include "lib/support/sort.h"

enum {
    SPAN_SHIFT = 16,
    MOST_EARLY_RECORDS = 4096
};

typedef struct span {
    uint32_t first, end;
} span;

/* Zero is no rows. */
static span unpack(uint32_t bits)
{
    return (span){bits >> SPAN_SHIFT, bits & UINT16_MAX};
}

static void widen(reel_column *column, span rows)
{
    uint32_t seen = ck_pr_load_32(&column->written);
    for (;;) {
        const span old = seen != 0 ? unpack(seen) : rows;
        const uint32_t wider = (old.first < rows.first ? old.first : rows.first) << SPAN_SHIFT |
                               (old.end > rows.end ? old.end : rows.end);
        if (wider == seen || ck_pr_cas_32_value(&column->written, seen, wider, &seen))
            return;
    }
}

static void list_as_written(reel_manager *manager, reel_allocation *allocation)
{
    if (!ck_pr_load_32(&allocation->is_written) && !ck_pr_fas_32(&allocation->is_written, true))
        manager->written.items[ck_pr_faa_32(&manager->written_count, 1)] = allocation->id;
}

static reel_allocation *written_at(const reel_manager *manager, size_t at)
{
    return manager->allocations.items[manager->written.items[at]];
}

/* Outside the lock there is one thread, so a span can be recorded rather than stretched over rows
 * that nobody wrote. */
static void avoid_gap(reel_manager *manager, const reel_column *column, span rows)
{
    const span old = unpack(column->written);
    if (column->written != 0 && (rows.first > old.end || rows.end < old.first) &&
        manager->changes->records.count < MOST_EARLY_RECORDS)
        (void)reel_writes_record(manager);
}

static void note_write(reel_manager *manager, reel_allocation *allocation, size_t column,
                       uint32_t first, uint32_t count)
{
    const reel_member *member = &allocation->archetype->columns[column];
    if (member->shared) {
        ck_pr_store_32(&member->shared->is_written, true);
        ck_pr_store_32(&manager->has_written_shared, true);
        return;
    }
    const span rows = reel_type_is_per_entity(member->type) ? (span){first, first + count}
                                                            : (span){0, allocation->size};
    if (!reel_is_locked(manager))
        avoid_gap(manager, &allocation->columns[column], rows);
    reel_mark_written(manager, &member->type->serial);
    widen(&allocation->columns[column], rows);
    list_as_written(manager, allocation);
}

void *reel_column_write_noted(reel_manager *manager, reel_allocation *allocation, size_t column,
                              uint32_t first, uint32_t count)
{
    reel_shared_value *shared = allocation->columns[column].stride == 0
                                    ? allocation->archetype->columns[column].shared
                                    : NULL;
    if (shared) {
        if (shared->type->desc.storage == REEL_STORAGE_SHARED_CONST)
            return NULL;
        reel_mark_written(manager, &shared->serial);
        ck_pr_store_32(&manager->has_stale_hashes, true);
    }
    reel_mark_written(manager, &allocation->columns[column].serial);
    if (manager->is_watched && count > 0)
        note_write(manager, allocation, column, first, count);
    return reel_cell(allocation, column, first);
}

void *reel_view_write(const reel_view *view, size_t term)
{
    if (!view || !view->query)
        return NULL;
    reel_query *query = view->query;
    if (term >= view->term_count || query->terms[term].access != REEL_WRITE) {
        const uint32_t denied = term < view->term_count ? (uint32_t)term : view->term_count;
        ck_pr_store_32(&query->denied, denied + 1);
        return NULL;
    }
    if (view->slots[term] < 0)
        return NULL;
    return reel_column_write(query->manager, reel_view_allocation(view), (size_t)view->slots[term],
                             view->first, view->count);
}

static void note_whole_column(reel_manager *manager, const reel_archetype_data *archetype,
                              size_t column)
{
    for (size_t at = 0; at < archetype->allocations.count; at++) {
        reel_allocation *allocation = archetype->allocations.items[at];
        widen(&allocation->columns[column], (span){0, allocation->size});
        list_as_written(manager, allocation);
    }
}

static void forget_shared_writes(reel_manager *manager)
{
    for (size_t at = 0; manager->has_written_shared && at < manager->shared.count; at++)
        manager->shared.items[at]->is_written = false;
    manager->has_written_shared = false;
}

/* A write to a shared value is one to every row that has it. */
static void spread_shared_writes(reel_manager *manager)
{
    for (size_t id = 0; id < manager->archetypes.count; id++) {
        const reel_archetype_data *archetype = manager->archetypes.items[id];
        for (size_t at = 0; archetype && at < archetype->column_count; at++)
            if (archetype->columns[at].shared && archetype->columns[at].shared->is_written)
                note_whole_column(manager, archetype, at);
    }
    forget_shared_writes(manager);
}

/* A hook that writes in the middle of a change may have noted rows that have gone since. */
static span written_rows(const reel_allocation *allocation, size_t column)
{
    const span rows = unpack(allocation->columns[column].written);
    const uint32_t end = rows.end < allocation->size ? rows.end : allocation->size;
    return (span){rows.first < end ? rows.first : end, end};
}

static bool is_lower_id(const void *a, const void *b, const void *context)
{
    (void)context;
    return *(const uint32_t *)a < *(const uint32_t *)b;
}

static reel_status reserve_records(reel_manager *manager)
{
    reel_change_cost cost = {0};
    for (size_t number = 0; number < manager->written_count; number++) {
        const reel_allocation *allocation = written_at(manager, number);
        for (size_t at = 0; at < allocation->archetype->column_count; at++) {
            const span rows = written_rows(allocation, at);
            cost.entities += rows.end - rows.first;
            cost.records += allocation->variants ? rows.end - rows.first : rows.first < rows.end;
        }
    }
    cost.bytes = (cost.entities + 1) * sizeof(reel_entity);
    return reel_changes_reserve(manager, cost);
}

reel_status reel_writes_record(reel_manager *manager)
{
    if (manager->has_written_shared)
        spread_shared_writes(manager);
    const size_t count = manager->written_count;
    if (count == 0)
        return REEL_OK;
    REEL_TRY(reserve_records(manager));
    if (!REEL_ARRAY_RESERVE(&manager->allocator, &manager->written, 2 * count))
        return REEL_OUT_OF_MEMORY(manager);
    uint32_t *ids = manager->written.items;
    reel_sort_all(ids, ids + count, count, sizeof *ids, is_lower_id, NULL);
    for (size_t number = 0; number < count; number++) {
        const reel_allocation *allocation = written_at(manager, number);
        for (size_t at = 0; at < allocation->archetype->column_count; at++) {
            const span rows = written_rows(allocation, at);
            for (uint32_t first = rows.first, end = 0; first < rows.end; first = end) {
                end = first + reel_rows_alike(allocation, first, rows.end - first);
                reel_changes_record_write(manager, allocation, at, first, end);
            }
        }
    }
    reel_writes_forget_all(manager);
    return REEL_OK;
}

void reel_writes_peek(reel_collector *collector, const reel_component_type *type, uint64_t since)
{
    for (size_t at = 0; at < collector->manager->written_count; at++) {
        const reel_allocation *allocation = written_at(collector->manager, at);
        const int slot = reel_archetype_column_of(allocation->archetype, type);
        if (slot < 0 || allocation->columns[slot].serial <= since)
            continue;
        const span rows = written_rows(allocation, (size_t)slot);
        reel_collector_add(collector, allocation->entities + rows.first, rows.end - rows.first);
    }
}

void reel_writes_forget_all(reel_manager *manager)
{
    while (manager->written_count > 0)
        reel_allocation_forget_writes(manager, written_at(manager, manager->written_count - 1));
    forget_shared_writes(manager);
}
