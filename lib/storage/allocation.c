/* Opening, growing and closing allocations. */
#include "lib/storage/manager.h"
#include "lib/storage/side_columns.h"

static size_t header_size(const reel_archetype_data *archetype)
{
    return sizeof(reel_allocation) + archetype->dense_count * sizeof(reel_column);
}

/* Where a column starts, if the one before it ends at `*end`, which is moved past this one. */
static size_t place_column(const reel_component_type *type, uint32_t capacity, size_t *end)
{
    const size_t alignment = type->desc.alignment;
    const size_t start =
        reel_align_up(*end, alignment > REEL_CACHE_LINE ? alignment : REEL_CACHE_LINE);
    *end = start + type->desc.value_size * (reel_type_is_per_entity(type) ? capacity : 1);
    return start;
}

static size_t entities_offset(const reel_archetype_data *archetype, uint32_t capacity)
{
    size_t end = 0;
    for (size_t at = 0; at < archetype->dense_count; at++)
        if (!archetype->columns[at].shared)
            (void)place_column(archetype->columns[at].type, capacity, &end);
    return reel_align_up(end, REEL_CACHE_LINE);
}

static size_t block_size(const reel_archetype_data *archetype, uint32_t capacity)
{
    return entities_offset(archetype, capacity) + capacity * sizeof(reel_entity);
}

uint32_t reel_allocation_fit_rows(const reel_archetype_data *archetype, uint32_t wanted)
{
    uint32_t fits = 1;
    uint32_t limit = wanted < REEL_MOST_ROWS ? wanted : REEL_MOST_ROWS;
    while (fits < limit) {
        const uint32_t middle = (fits + limit + 1) / 2;
        if (block_size(archetype, middle) <= REEL_LARGEST_BLOCK)
            fits = middle;
        else
            limit = middle - 1;
    }
    return fits;
}

void reel_allocation_list_open(reel_allocation *allocation)
{
    reel_allocation *first = allocation->archetype->open;
    if (!first) {
        allocation->archetype->open = allocation;
        allocation->next_open = allocation->previous_open = allocation;
        return;
    }
    allocation->next_open = first;
    allocation->previous_open = first->previous_open;
    first->previous_open->next_open = allocation;
    first->previous_open = allocation;
}

void reel_allocation_unlist_open(reel_allocation *allocation)
{
    reel_allocation *next = allocation->next_open;
    next->previous_open = allocation->previous_open;
    allocation->previous_open->next_open = next;
    if (allocation->archetype->open == allocation)
        allocation->archetype->open = next == allocation ? NULL : next;
}

static void set_capacity(reel_allocation *allocation, uint32_t capacity)
{
    const bool was_open = allocation->size < allocation->capacity;
    allocation->archetype->room += (size_t)capacity - allocation->capacity;
    allocation->capacity = capacity;
    if (!was_open && allocation->size < capacity)
        reel_allocation_list_open(allocation);
    else if (was_open && allocation->size == capacity)
        reel_allocation_unlist_open(allocation);
}

static void move_values(const reel_component_type *type, char *to, char *from, size_t count)
{
    const size_t size = type->desc.value_size;
    if (!type->desc.move) {
        memcpy(to, from, count * size);
        return;
    }
    for (size_t at = 0; at < count; at++)
        reel_type_move(type, to + at * size, from + at * size);
}

bool reel_allocation_resize(reel_manager *manager, reel_allocation *allocation, uint32_t capacity)
{
    const reel_archetype_data *archetype = allocation->archetype;
    char *block = reel_pool_take(&manager->allocator, &manager->pool,
                                 block_size(archetype, capacity), archetype->alignment);
    if (!block)
        return false;
    if (!reel_side_columns_resize(manager, allocation, capacity)) {
        reel_pool_give(&manager->allocator, &manager->pool, block, block_size(archetype, capacity));
        return false;
    }

    size_t end = 0;
    for (size_t at = 0; at < archetype->dense_count; at++) {
        const reel_component_type *type = archetype->columns[at].type;
        reel_column *column = &allocation->columns[at];
        if (reel_type_is_shared(type))
            continue;
        char *data = block + place_column(type, capacity, &end);
        if (allocation->block)
            move_values(type, data, column->data, column->stride > 0 ? allocation->size : 1);
        else if (column->stride == 0)
            reel_type_construct(type, data, NULL);
        column->data = data;
    }
    reel_entity *entities = (reel_entity *)(block + reel_align_up(end, REEL_CACHE_LINE));
    if (allocation->block) {
        memcpy(entities, allocation->entities, allocation->size * sizeof *entities);
        reel_pool_give(&manager->allocator, &manager->pool, allocation->block,
                       block_size(archetype, allocation->capacity));
    }
    allocation->entities = entities;
    allocation->block = block;
    set_capacity(allocation, capacity);
    return true;
}

static void join_list(reel_allocation *allocation)
{
    reel_archetype_data *archetype = allocation->archetype;
    allocation->position = (uint32_t)archetype->allocations.count;
    archetype->allocations.items[archetype->allocations.count++] = allocation;
}

static void leave_archetype(reel_allocation *allocation)
{
    reel_archetype_data *archetype = allocation->archetype;
    reel_allocation *last = archetype->allocations.items[--archetype->allocations.count];
    archetype->allocations.items[allocation->position] = last;
    last->position = allocation->position;
    if (allocation->size < allocation->capacity)
        reel_allocation_unlist_open(allocation);
    if (archetype->growing == allocation)
        archetype->growing = NULL;
    archetype->room -= allocation->capacity - allocation->size;
    archetype->entity_count -= allocation->size;
}

reel_allocation *reel_allocation_open(reel_manager *manager, reel_archetype_data *archetype,
                                      uint32_t capacity)
{
    const reel_allocator *allocator = &manager->allocator;
    const size_t ids = manager->allocations.count + (manager->free_allocations.count == 0);
    if (!REEL_ARRAY_RESERVE(allocator, &manager->allocations, ids) ||
        !REEL_ARRAY_RESERVE(allocator, &manager->free_allocations, ids) ||
        !REEL_ARRAY_RESERVE(allocator, &manager->written, ids) ||
        !REEL_ARRAY_RESERVE(allocator, &archetype->allocations, archetype->allocations.count + 1))
        return NULL;
    reel_allocation *allocation =
        reel_pool_take(allocator, &manager->pool, header_size(archetype), REEL_CACHE_LINE);
    if (!allocation)
        return NULL;

    *allocation = (reel_allocation){.archetype = archetype, .columns = allocation->own_columns};
    for (size_t at = 0; at < archetype->dense_count; at++) {
        const reel_member *member = &archetype->columns[at];
        const size_t size = member->type->desc.value_size;
        allocation->columns[at] =
            (reel_column){.data = member->shared ? member->shared->data : NULL,
                          .stride = reel_type_is_per_entity(member->type) ? (uint32_t)size : 0};
    }
    if (!reel_allocation_resize(manager, allocation, capacity)) {
        reel_side_columns_close(manager, allocation);
        reel_pool_give(allocator, &manager->pool, allocation, header_size(archetype));
        return NULL;
    }
    allocation->id = manager->free_allocations.count > 0
                         ? manager->free_allocations.items[--manager->free_allocations.count]
                         : (uint32_t)manager->allocations.count++;
    manager->allocations.items[allocation->id] = allocation;
    join_list(allocation);
    return allocation;
}

static uint32_t capacity_for(const reel_archetype_data *archetype, size_t rows)
{
    uint32_t capacity = REEL_SMALLEST_CAPACITY;
    while (capacity < rows && capacity < archetype->max_rows)
        capacity *= 2;
    return capacity < archetype->max_rows ? capacity : archetype->max_rows;
}

bool reel_allocations_reserve(reel_manager *manager, reel_archetype_data *archetype, size_t rows)
{
    while (archetype->room < rows) {
        const size_t missing = rows - archetype->room;
        reel_allocation *growing = archetype->growing;
        if (growing && growing->capacity < archetype->max_rows) {
            if (!reel_allocation_resize(manager, growing,
                                        capacity_for(archetype, growing->capacity + missing)))
                return false;
            continue;
        }
        /* An archetype that has filled one allocation is likely to fill the next. */
        archetype->growing = reel_allocation_open(
            manager, archetype, capacity_for(archetype, archetype->entity_count + rows));
        if (!archetype->growing)
            return false;
    }
    return true;
}

static void destroy_values(const reel_allocation *allocation)
{
    const reel_archetype_data *archetype = allocation->archetype;
    for (size_t at = 0; at < archetype->column_count; at++) {
        const reel_component_type *type = archetype->columns[at].type;
        if (!type->desc.destroy || reel_type_is_shared(type))
            continue;
        const uint32_t count = reel_type_is_per_entity(type) ? allocation->size : 1;
        for (uint32_t row = 0; row < count; row++)
            reel_type_destroy(type, reel_cell(allocation, at, row));
    }
}

void reel_allocation_forget_writes(reel_manager *manager, reel_allocation *allocation)
{
    uint32_t *ids = manager->written.items;
    uint32_t place = --manager->written_count;
    while (ids[place] != allocation->id)
        place--;
    ids[place] = ids[manager->written_count];
    allocation->is_written = false;
    for (size_t at = 0; at < allocation->archetype->column_count; at++)
        allocation->columns[at].written = 0;
}

void reel_allocation_close(reel_manager *manager, reel_allocation *allocation)
{
    const reel_archetype_data *archetype = allocation->archetype;
    destroy_values(allocation);
    if (allocation->is_written)
        reel_allocation_forget_writes(manager, allocation);
    leave_archetype(allocation);
    reel_side_columns_close(manager, allocation);
    manager->allocations.items[allocation->id] = NULL;
    manager->free_allocations.items[manager->free_allocations.count++] = allocation->id;
    reel_pool_give(&manager->allocator, &manager->pool, allocation->block,
                   block_size(archetype, allocation->capacity));
    reel_pool_give(&manager->allocator, &manager->pool, allocation, header_size(archetype));
}

void reel_allocation_emptied(reel_manager *manager, reel_allocation *allocation)
{
    const reel_archetype_data *archetype = allocation->archetype;
    const size_t other_room = archetype->room - allocation->capacity;
    if (other_room > 0 && archetype->entity_count + other_room >= archetype->reserved_rows) {
        reel_allocation_close(manager, allocation);
        return;
    }
    /* It stays open, so its chunk values go back to their defaults for the next entity. */
    for (size_t at = 0; archetype->has_chunk && at < archetype->column_count; at++) {
        const reel_component_type *type = archetype->columns[at].type;
        if (type->desc.storage == REEL_STORAGE_CHUNK) {
            reel_type_destroy(type, allocation->columns[at].data);
            reel_type_construct(type, allocation->columns[at].data, NULL);
        }
    }
}

void reel_allocation_transfer(reel_manager *manager, reel_allocation *allocation,
                              reel_archetype_data *target)
{
    leave_archetype(allocation);
    allocation->archetype = target;
    allocation->serial = reel_write_serial(manager);
    join_list(allocation);
    if (allocation->size < allocation->capacity)
        reel_allocation_list_open(allocation);
    if (!target->growing)
        target->growing = allocation;
    target->room += allocation->capacity - allocation->size;
    target->entity_count += allocation->size;
}
