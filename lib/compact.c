/* Compaction, pools and statistics. */
#include "lib/entity/entity.h"
#include "lib/entity/rows.h"
#include "lib/query/query.h"

/* Fills the first allocations from the last. One that cannot be enlarged is filled as it is. */
static void pack_rows(reel_manager *manager, reel_archetype_data *archetype)
{
    reel_allocation **allocations = archetype->allocations.items;
    size_t unpacked = archetype->entity_count;
    size_t end = archetype->allocations.count;
    for (size_t at = 0; at < end && unpacked > 0; at++) {
        reel_allocation *to = allocations[at];
        uint32_t wanted = unpacked < archetype->max_rows ? (uint32_t)unpacked : archetype->max_rows;
        if (to->capacity < wanted || (wanted == unpacked && to->capacity / 4 > wanted))
            (void)reel_allocation_resize(manager, to, wanted);
        while (to->size < to->capacity && at + 1 < end) {
            if (allocations[end - 1]->size > 0)
                reel_row_pack(manager, allocations[end - 1], to);
            else
                end--;
        }
        unpacked -= to->size;
        archetype->growing = to;
    }
}

static void close_empty_allocations(reel_manager *manager, reel_archetype_data *archetype)
{
    archetype->reserved_rows = 0;
    for (size_t at = archetype->allocations.count; at-- > 0;)
        if (archetype->allocations.items[at]->size == 0)
            reel_allocation_close(manager, archetype->allocations.items[at]);
}

static void forget_unused_archetypes(reel_manager *manager)
{
    reel_queries_forget_unused(manager);
    /* A variant asks its base whether it is unused, so it goes first. */
    for (size_t id = REEL_EMPTY_ARCHETYPE; id < manager->archetypes.count; id++) {
        reel_archetype_data *archetype = manager->archetypes.items[id];
        if (archetype && archetype->base != archetype && reel_archetype_is_unused(archetype))
            reel_archetype_free(manager, archetype);
    }
    for (size_t id = REEL_EMPTY_ARCHETYPE; id < manager->archetypes.count; id++) {
        reel_archetype_data *archetype = manager->archetypes.items[id];
        if (archetype && reel_archetype_is_unused(archetype))
            reel_archetype_free(manager, archetype);
        else if (archetype)
            memset(archetype->edges, 0, sizeof archetype->edges);
    }
    reel_shared_collect(manager);
}

reel_status reel_manager_compact(reel_manager *manager)
{
    REEL_TRY(reel_check_unlocked(manager, "compact"));
    REEL_TRY(reel_changes_report(manager));
    REEL_TRY(reel_writes_record(manager));
    reel_change_begin(manager);
    for (size_t id = REEL_EMPTY_ARCHETYPE; id < manager->archetypes.count; id++) {
        reel_archetype_data *archetype = manager->archetypes.items[id];
        if (archetype && !reel_archetype_is_pinned(archetype)) {
            pack_rows(manager, archetype);
            close_empty_allocations(manager, archetype);
        }
    }
    /* Pins, and changes that observers have yet to hear of, point to archetypes. */
    if (manager->pins == 0 && manager->changes->records.count == 0)
        forget_unused_archetypes(manager);
    reel_change_end(manager);
    return REEL_OK;
}

reel_status reel_manager_clear_pools(reel_manager *manager)
{
    REEL_TRY(reel_check_unlocked(manager, "clear the pools"));
    const reel_allocator *allocator = &manager->allocator;
    reel_pool_clear(allocator, &manager->pool);
    REEL_ARRAY_RELEASE(allocator, &manager->selection);
    reel_arena_release(allocator, &manager->staged);
    if (manager->changes->records.count == 0 && manager->changes->delivering == 0) {
        REEL_ARRAY_RELEASE(allocator, &manager->changes->records);
        reel_arena_release(allocator, &manager->changes->saved);
    }
    return REEL_OK;
}

reel_status reel_manager_measure(reel_manager *manager, reel_manager_stats *stats)
{
    if (!manager)
        return REEL_ERROR_ARGUMENT;
    reel_manager_stats whole = {.size = sizeof whole,
                                .pooled_bytes = manager->pool.bytes,
                                .total_bytes = manager->total_bytes};
    for (size_t id = REEL_EMPTY_ARCHETYPE; id < manager->archetypes.count; id++) {
        const reel_archetype_data *archetype = manager->archetypes.items[id];
        if (!archetype)
            continue;
        whole.archetypes++;
        whole.entities += archetype->entity_count;
        whole.allocations += archetype->allocations.count;
        whole.rows += archetype->entity_count + archetype->room;
        whole.component_bytes += archetype->entity_count * archetype->row_bytes;
    }
    reel_error error;
    const reel_status status = reel_desc_write(stats, &whole, "reel_manager_stats", &error);
    return status == REEL_OK ? REEL_OK : REEL_REFUSE(manager, status, "%s", error.message);
}
