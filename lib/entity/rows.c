#include "lib/entity/rows.h"

void reel_row_claim_unique(const reel_archetype_data *archetype, reel_entity entity)
{
    for (size_t at = 0; at < archetype->member_count; at++)
        if (archetype->members[at].type->desc.storage == REEL_STORAGE_UNIQUE)
            archetype->members[at].type->holder = entity;
}

void reel_row_destroy_values(const reel_allocation *allocation, uint32_t row,
                             const reel_archetype_data *target)
{
    const reel_archetype_data *archetype = allocation->archetype;
    for (size_t at = 0; at < archetype->column_count; at++) {
        const reel_component_type *type = archetype->columns[at].type;
        if (type->desc.destroy && reel_type_is_per_entity(type) &&
            !reel_archetype_has(target, type->handle))
            reel_type_destroy(type, reel_cell(allocation, at, row));
    }
}

static inline void move_cell(const reel_allocation *to, size_t column, uint32_t row, void *from)
{
    const reel_archetype_data *archetype = to->archetype;
    void *cell = reel_cell(to, column, row);
    if (archetype->is_plain || !archetype->columns[column].type->desc.move)
        reel_copy_value(cell, from, to->columns[column].stride);
    else
        reel_type_move(archetype->columns[column].type, cell, from);
}

static inline void move_cells(const reel_allocation *to, uint32_t to_row,
                              const reel_allocation *from, uint32_t from_row)
{
    const size_t column_count = to->archetype->column_count;
    for (size_t at = 0; at < column_count; at++)
        if (to->columns[at].stride > 0)
            move_cell(to, at, to_row, reel_cell(from, at, from_row));
}

/* Gives a live entity the next row of an allocation, with raw cells. */
static inline uint32_t append(reel_manager *manager, reel_allocation *allocation,
                              reel_entity entity, reel_location *location)
{
    const uint32_t row = allocation->size;
    allocation->entities[row] = entity;
    location->allocation = allocation->id;
    location->row = (uint16_t)row;
    reel_rows_grow(manager, allocation, 1);
    return row;
}

static inline void drop_last_row(const reel_manager *manager, reel_allocation *allocation)
{
    if (allocation->size-- == allocation->capacity)
        reel_allocation_list_open(allocation);
    allocation->serial = reel_write_serial(manager);
    allocation->archetype->entity_count--;
    allocation->archetype->room++;
}

void reel_row_remove(reel_manager *manager, reel_allocation *allocation, uint32_t row)
{
    const uint32_t last = allocation->size - 1;
    if (row != last) {
        const reel_entity moved = allocation->entities[last];
        move_cells(allocation, row, allocation, last);
        allocation->entities[row] = moved;
        reel_location_at(manager, moved.index)->row = (uint16_t)row;
    }
    drop_last_row(manager, allocation);
    if (last == 0)
        reel_allocation_emptied(manager, allocation);
}

static void change_sparse(reel_manager *manager, reel_allocation *allocation, uint32_t row,
                          const reel_archetype_data *target, const reel_component_value *values,
                          size_t value_count)
{
    const reel_archetype_data *source = reel_row_archetype(manager, allocation, row);
    for (size_t at = 0; at < target->member_count; at++) {
        const reel_component component = target->components[at];
        const int slot = reel_archetype_slot(target, component);
        if (slot >= 0 && !reel_archetype_has(source, component))
            reel_cell_construct(allocation, (size_t)slot, row,
                                reel_value_for(values, value_count, component));
    }
    reel_row_set_archetype(allocation, row, target);
    allocation->serial = reel_write_serial(manager);
}

void reel_row_move(reel_manager *manager, reel_location *location, reel_archetype_data *target,
                   const reel_component_value *values, size_t value_count)
{
    reel_allocation *from = reel_allocation_at(manager, location);
    const uint32_t from_row = location->row;
    const reel_archetype_data *source = reel_row_archetype(manager, from, from_row);
    const reel_archetype_data *base = target->base;
    reel_row_depart(manager, from, from_row, target);
    if (base == from->archetype) {
        change_sparse(manager, from, from_row, target, values, value_count);
        return;
    }

    reel_allocation *to = base->open;
    const uint32_t row = append(manager, to, from->entities[from_row], location);
    const size_t column_count = base->column_count;
    for (size_t at = 0; at < column_count; at++) {
        if (to->columns[at].stride == 0)
            continue;
        const reel_component component = base->columns[at].type->handle;
        const int slot = reel_archetype_slot(source, component);
        if (slot >= 0)
            move_cell(to, at, row, reel_cell(from, (size_t)slot, from_row));
        else
            reel_cell_construct(to, at, row, reel_value_for(values, value_count, component));
    }
    reel_row_set_archetype(to, row, target);
    reel_row_remove(manager, from, from_row);
}

void reel_row_pack(reel_manager *manager, reel_allocation *from, reel_allocation *to)
{
    const uint32_t last = from->size - 1;
    const reel_entity entity = from->entities[last];
    const uint32_t row = append(manager, to, entity, reel_location_at(manager, entity.index));
    move_cells(to, row, from, last);
    drop_last_row(manager, from);
}
