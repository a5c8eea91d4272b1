/* Recording changes. */
#include "lib/reactive/changes.h"

#include "lib/reactive/reactive.h"
#include "lib/storage/checks.h"

reel_status reel_changes_reserve(reel_manager *manager, reel_change_cost cost)
{
    if (!manager->is_watched)
        return REEL_OK;
    const reel_allocator *allocator = &manager->allocator;
    reel_changes *changes = manager->changes;
    for (size_t at = 0; at < changes->collectors.count; at++)
        if (!reel_collector_reserve(changes->collectors.items[at], cost.entities))
            return REEL_OUT_OF_MEMORY(manager);
    const size_t records = changes->records.count + cost.records;
    if (changes->kinds == 0 || (REEL_ARRAY_RESERVE(allocator, &changes->records, records) &&
                                reel_arena_reserve(allocator, &changes->saved, cost.bytes)))
        return REEL_OK;
    return REEL_OUT_OF_MEMORY(manager);
}

void reel_changes_record(reel_manager *manager, reel_change_record record)
{
    reel_changes *changes = manager->changes;
    record.last_order = changes->last_order;
    if (changes->kinds != 0)
        changes->records.items[changes->records.count++] = record;
}

/* The values that a row loses, by member. A pinned row goes on owning its own. */
static void **save_lost_values(reel_manager *manager, const reel_change_record *record,
                               const reel_allocation *from, uint32_t row)
{
    const reel_archetype_data *source = record->from;
    reel_arena *arena = &manager->changes->saved;
    void **lost = reel_arena_take(arena, source->member_count * sizeof *lost, sizeof *lost);
    for (size_t at = 0; at < source->member_count; at++) {
        const reel_component_type *type = source->members[at].type;
        const int slot = reel_archetype_slot(source, type->handle);
        lost[at] = NULL;
        if (slot < 0 || !reel_type_is_per_entity(type) ||
            reel_archetype_has(record->to, type->handle))
            continue;
        void *cell = reel_cell(from, (size_t)slot, row);
        if (reel_archetype_is_pinned(source)) {
            lost[at] = reel_arena_take(arena, type->desc.value_size, type->desc.alignment);
            memcpy(lost[at], cell, type->desc.value_size);
        } else {
            lost[at] = reel_type_take(type, arena);
            reel_type_move(type, lost[at], cell);
        }
    }
    return lost;
}

bool reel_changes_record_move(reel_manager *manager, const reel_allocation *from, uint32_t row,
                              const reel_archetype_data *to)
{
    reel_change_record record = {.kind = REEL_RECORD_MOVE,
                                 .entity = from->entities[row],
                                 .from = reel_row_archetype(manager, from, row),
                                 .to = to};
    reel_collectors_feed(manager, &record, &record.entity, 1);
    if (manager->changes->kinds & REEL_COMPONENT_REMOVED)
        record.lost = save_lost_values(manager, &record, from, row);
    reel_changes_record(manager, record);
    return record.lost && !reel_archetype_is_pinned(record.from);
}

bool reel_changes_record_replace(reel_manager *manager, const reel_allocation *allocation,
                                 uint32_t row, const reel_archetype_data *source,
                                 const reel_component_type *type)
{
    reel_change_record record = {.kind = REEL_RECORD_REPLACE,
                                 .component = type->handle,
                                 .entity = allocation->entities[row],
                                 .from = source,
                                 .to = reel_row_archetype(manager, allocation, row)};
    reel_collectors_feed(manager, &record, &record.entity, 1);
    if ((manager->changes->kinds & (REEL_COMPONENT_REPLACED | REEL_GROUP_UPDATED)) &&
        reel_type_is_per_entity(type)) {
        const int slot = reel_archetype_slot(record.to, type->handle);
        record.replaced = reel_type_take(type, &manager->changes->saved);
        reel_type_move(type, record.replaced, reel_cell(allocation, (size_t)slot, row));
    }
    reel_changes_record(manager, record);
    return record.replaced;
}

void reel_changes_record_creation(reel_manager *manager, reel_entity entity,
                                  const reel_archetype_data *archetype)
{
    const reel_change_record record = {.kind = REEL_RECORD_MOVE,
                                       .entity = entity,
                                       .from = manager->archetypes.items[REEL_NOWHERE],
                                       .to = archetype};
    reel_collectors_feed(manager, &record, &entity, 1);
    reel_changes_record(manager, record);
}

void reel_changes_record_release(reel_manager *manager, reel_entity entity)
{
    reel_changes_record(manager,
                        (reel_change_record){.kind = REEL_RECORD_RELEASE, .entity = entity});
}

void reel_changes_record_write(reel_manager *manager, const reel_allocation *allocation,
                               size_t column, uint32_t first, uint32_t end)
{
    const reel_archetype_data *archetype = reel_row_archetype(manager, allocation, first);
    reel_change_record record = {.kind = REEL_RECORD_WRITE,
                                 .component = allocation->archetype->columns[column].type->handle,
                                 .from = archetype,
                                 .to = archetype};
    if (!reel_archetype_has(archetype, record.component))
        return;
    /* Observers may move the rows, so they hear of a copy. */
    reel_entity *kept = NULL;
    if (manager->changes->kinds & (REEL_COLUMN_WRITTEN | REEL_GROUP_UPDATED))
        kept = reel_arena_take(&manager->changes->saved, (end - first) * sizeof *kept,
                               _Alignof(reel_entity));

    uint32_t count = 0;
    for (uint32_t row = first; row < end;) {
        const reel_entity *rows = allocation->entities + row;
        const uint32_t length = allocation->has_dead_rows ? 1 : end - row;
        row += length;
        if (allocation->has_dead_rows && !reel_locate(manager, rows[0]))
            continue;
        reel_collectors_feed(manager, &record, rows, length);
        if (kept)
            memcpy(kept + count, rows, length * sizeof *kept);
        count += length;
    }
    record.entities = kept;
    record.count = count;
    record.allocation = allocation->id;
    if (kept && count > 0)
        reel_changes_record(manager, record);
}

void reel_changes_rewatch(reel_manager *manager)
{
    const reel_changes *changes = manager->changes;
    manager->is_watched = changes->kinds != 0;
    for (size_t at = 0; at < changes->collectors.count; at++)
        manager->is_watched |= changes->collectors.items[at]->is_active;
    if (!manager->is_watched)
        reel_writes_forget_all(manager);
}

void reel_changes_release(reel_manager *manager)
{
    const reel_allocator *allocator = &manager->allocator;
    reel_changes *changes = manager->changes;
    manager->is_watched = false;
    reel_writes_forget_all(manager);
    for (size_t at = 0; at < changes->indexes.count; at++)
        reel_index_free(changes->indexes.items[at]);
    for (size_t at = 0; at < changes->collectors.count; at++)
        reel_collector_free(changes->collectors.items[at]);
    for (size_t at = 0; at < changes->groups.count; at++)
        reel_release(allocator, changes->groups.items[at], sizeof(reel_entity_group));
    REEL_ARRAY_RELEASE(allocator, &changes->indexes);
    REEL_ARRAY_RELEASE(allocator, &changes->collectors);
    REEL_ARRAY_RELEASE(allocator, &changes->groups);
    REEL_ARRAY_RELEASE(allocator, &changes->records);
    REEL_ARRAY_RELEASE(allocator, &changes->subscriptions);
    REEL_ARRAY_RELEASE(allocator, &changes->general);
    reel_table_release(allocator, &changes->by_entity);
    reel_handle_set_release(allocator, &changes->announced);
    reel_arena_release(allocator, &changes->saved);
}
