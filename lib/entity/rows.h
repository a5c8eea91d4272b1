/* Adding, moving and removing rows. None of this can fail: the caller has made room. */
#ifndef REEL_LIB_ROWS_H
#define REEL_LIB_ROWS_H

#include "lib/reactive/changes.h"

/* Copies the first and the last `piece` bytes, which between them cover the value. */
static inline void reel_copy_ends(char *to, const char *from, size_t size, size_t piece)
{
    memcpy(to, from, piece);
    memcpy(to + size - piece, from + size - piece, piece);
}

/* Most values are a few words, for which a call to memcpy() would cost more than the copy. */
static inline void reel_copy_value(void *to, const void *from, size_t size)
{
    if (size > 32 || size < 4)
        memcpy(to, from, size);
    else if (size > 16)
        reel_copy_ends(to, from, size, 16);
    else if (size >= 8)
        reel_copy_ends(to, from, size, 8);
    else
        reel_copy_ends(to, from, size, 4);
}

/* Makes a copy of `value`, or the default for NULL, in a raw cell. */
static inline void reel_cell_construct(const reel_allocation *allocation, size_t column,
                                       uint32_t row, const void *value)
{
    static const char zeroes[32];
    const size_t size = allocation->columns[column].stride;
    void *cell = reel_cell(allocation, column, row);
    if (allocation->archetype->is_plain && size <= sizeof zeroes)
        reel_copy_value(cell, value ? value : zeroes, size);
    else
        reel_type_construct(allocation->archetype->columns[column].type, cell, value);
}

static inline reel_reservation *reel_reservation_of(const reel_manager *manager,
                                                    reel_archetype_data *archetype)
{
    if (archetype->reserving.call != manager->reserving_call)
        archetype->reserving = (reel_reservation){.call = manager->reserving_call};
    return &archetype->reserving;
}

/* Makes the entity the holder of its archetype's unique components. */
void reel_row_claim_unique(const reel_archetype_data *archetype, reel_entity entity);

/* Counts in the rows after the last, whose entities have been written. */
static inline void reel_rows_grow(reel_manager *manager, reel_allocation *allocation,
                                  uint32_t count)
{
    reel_archetype_data *archetype = allocation->archetype;
    allocation->size += count;
    allocation->serial = reel_write_serial(manager);
    archetype->entity_count += count;
    archetype->room -= count;
    if (allocation->size == allocation->capacity)
        reel_allocation_unlist_open(allocation);
    if (archetype->has_unique)
        reel_row_claim_unique(archetype, allocation->entities[allocation->size - 1]);
}

/* Says which archetype a row is of, among those whose base it lives in. */
static inline void reel_row_set_archetype(reel_allocation *allocation, uint32_t row,
                                          const reel_archetype_data *archetype)
{
    if (allocation->variants)
        allocation->variants[row] = archetype->base != archetype ? archetype->id : 0;
}

/* Destroys the values of a row that the `target` archetype has no place for. */
void reel_row_destroy_values(const reel_allocation *allocation, uint32_t row,
                             const reel_archetype_data *target);

/* The same, unless the change log takes them over when it hears of the move. */
static inline void reel_row_depart(reel_manager *manager, const reel_allocation *allocation,
                                   uint32_t row, const reel_archetype_data *target)
{
    if (manager->is_watched && reel_changes_record_move(manager, allocation, row, target))
        return;
    if (!allocation->archetype->is_plain)
        reel_row_destroy_values(allocation, row, target);
}

/* Removes a row of raw cells by moving the last row there. This may close the allocation. */
void reel_row_remove(reel_manager *manager, reel_allocation *allocation, uint32_t row);

/* Takes an entity to another archetype, and to a new row if that has another base. Its new
 * components start from `values`, or the default. */
void reel_row_move(reel_manager *manager, reel_location *location, reel_archetype_data *target,
                   const reel_component_value *values, size_t value_count);

/* Moves the last row of one allocation to another of the same archetype, and closes neither. */
void reel_row_pack(reel_manager *manager, reel_allocation *from, reel_allocation *to);

#endif
