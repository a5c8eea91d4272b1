/* Reading and writing one entity's components in place. */
#include "lib/reactive/changes.h"
#include "lib/storage/checks.h"

#include <stdio.h>

enum {
    LONGEST_VALUE_TEXT = 256,
    LOOK_AHEAD = 16 /* entities, which covers the wait for memory */
};

/* A free slot points to REEL_NOWHERE, which has no columns, so only the serial needs a check. */
static inline int find_column(const reel_manager *manager, reel_entity entity,
                              reel_component component, reel_allocation **allocation, uint32_t *row)
{
    if (!manager || entity.index >= manager->slot_count)
        return REEL_SLOT_ABSENT;
    const reel_location *location = reel_location_at(manager, entity.index);
    if (location->serial != entity.serial)
        return REEL_SLOT_ABSENT;
    *allocation = reel_allocation_at(manager, location);
    *row = location->row;
    const int slot = reel_archetype_slot((*allocation)->archetype, component);
    if (__builtin_expect(slot != REEL_SLOT_ABSENT || !(*allocation)->variants, true))
        return slot;
    return reel_archetype_slot(reel_row_archetype(manager, *allocation, *row), component);
}

bool reel_entity_is_alive(const reel_manager *manager, reel_entity entity)
{
    return manager && reel_locate(manager, entity);
}

const void *reel_entity_get(const reel_manager *manager, reel_entity entity,
                            reel_component component)
{
    reel_allocation *allocation;
    uint32_t row;
    const int slot = find_column(manager, entity, component, &allocation, &row);
    return slot >= 0 ? reel_cell(allocation, (size_t)slot, row) : NULL;
}

void reel_entities_get(const reel_manager *manager, const reel_entity *entities, size_t count,
                       reel_component component, const void **values)
{
    if (!entities || !values)
        return;
    for (size_t at = 0, fetched = 0; at < count; at++) {
        for (; manager && fetched < count && fetched <= at + LOOK_AHEAD; fetched++)
            if (entities[fetched].index < manager->slot_count)
                __builtin_prefetch(reel_location_at(manager, entities[fetched].index));
        reel_allocation *allocation;
        uint32_t row;
        const int slot = find_column(manager, entities[at], component, &allocation, &row);
        values[at] = slot >= 0 ? reel_cell(allocation, (size_t)slot, row) : NULL;
        __builtin_prefetch(values[at]);
    }
}

const void *reel_entity_get_with_neighbours(const reel_manager *manager, reel_entity entity,
                                            reel_component component, reel_neighbours *after)
{
    reel_allocation *allocation;
    uint32_t row;
    const int slot = find_column(manager, entity, component, &allocation, &row);
    /* A dead row still has its handle, a shared value is not one of a row of them, and the next
     * entity may lack a sparse one. */
    const bool has_any = slot >= 0 && (uint32_t)slot < allocation->archetype->dense_count &&
                         !allocation->has_dead_rows && allocation->columns[slot].stride > 0;
    if (after)
        *after = has_any
                     ? (reel_neighbours){allocation->entities + row + 1, allocation->size - row - 1}
                     : (reel_neighbours){NULL, 0};
    return slot >= 0 ? reel_cell(allocation, (size_t)slot, row) : NULL;
}

void *reel_entity_get_mut(reel_manager *manager, reel_entity entity, reel_component component)
{
    reel_allocation *allocation;
    uint32_t row;
    const int slot = find_column(manager, entity, component, &allocation, &row);
    return slot >= 0 ? reel_column_write(manager, allocation, (size_t)slot, row, 1) : NULL;
}

bool reel_entity_has(const reel_manager *manager, reel_entity entity, reel_component component)
{
    reel_allocation *allocation;
    uint32_t row;
    return find_column(manager, entity, component, &allocation, &row) != REEL_SLOT_ABSENT;
}

static size_t count_present(const reel_manager *manager, reel_entity entity,
                            reel_component_mask mask)
{
    const reel_archetype_data *archetype = reel_archetype_of(manager, entity);
    size_t count = 0;
    for (size_t at = 0; mask.components && at < mask.count; at++)
        count += reel_archetype_has(archetype, mask.components[at]);
    return count;
}

bool reel_entity_has_all(const reel_manager *manager, reel_entity entity, reel_component_mask mask)
{
    return reel_entity_is_alive(manager, entity) &&
           count_present(manager, entity, mask) == mask.count;
}

bool reel_entity_has_any(const reel_manager *manager, reel_entity entity, reel_component_mask mask)
{
    return reel_entity_is_alive(manager, entity) && count_present(manager, entity, mask) > 0;
}

reel_component_mask reel_entity_components(const reel_manager *manager, reel_entity entity)
{
    if (!reel_entity_is_alive(manager, entity))
        return REEL_NO_COMPONENTS;
    const reel_archetype_data *archetype = reel_archetype_of(manager, entity);
    return (reel_component_mask){archetype->components, archetype->member_count};
}

static reel_status print(reel_manager *manager, reel_entity entity, reel_writer writer)
{
    char text[LONGEST_VALUE_TEXT];
    (void)snprintf(text, sizeof text, REEL_ENTITY_FORMAT " {", REEL_ENTITY_ARGUMENTS(entity));
    REEL_TRY(reel_manager_write(manager, writer, text));
    const reel_component_mask components = reel_entity_components(manager, entity);
    for (size_t at = 0; at < components.count; at++) {
        const reel_component_desc *desc = &reel_type_of(manager, components.components[at])->desc;
        const void *value = reel_entity_get(manager, entity, components.components[at]);
        if (at > 0)
            REEL_TRY(reel_manager_write(manager, writer, ", "));
        REEL_TRY(reel_manager_write(manager, writer, desc->name));
        if (!value || !desc->format)
            continue;
        text[0] = '\0';
        desc->format(desc->context, value, text, sizeof text);
        text[sizeof text - 1] = '\0';
        REEL_TRY(reel_manager_write(manager, writer, ": "));
        REEL_TRY(reel_manager_write(manager, writer, text));
    }
    return reel_manager_write(manager, writer, "}");
}

reel_status reel_entity_print(reel_manager *manager, reel_entity entity, reel_writer writer)
{
    if (!manager)
        return REEL_ERROR_ARGUMENT;
    REEL_REQUIRE(manager, writer.write, "the writer");
    REEL_TRY(reel_check_entity(manager, entity, "print"));
    reel_lock_enter(manager);
    const reel_status status = print(manager, entity, writer);
    reel_lock_leave(manager);
    return status;
}
