#include "lib/storage/side_columns.h"

#include "lib/storage/manager.h"

/* How many columns an archetype or an allocation has room for, once it has side columns. */
static size_t most_columns(const reel_archetype_data *archetype)
{
    return archetype->dense_count + (size_t)1 + REEL_MOST_SPARSE_TYPES;
}

static char *take_block(reel_manager *manager, const reel_component_type *type, uint32_t capacity)
{
    const size_t size = capacity * type->desc.value_size;
    const size_t alignment = type->desc.alignment;
    char *block = reel_pool_take(&manager->allocator, &manager->pool, size,
                                 alignment > REEL_CACHE_LINE ? alignment : REEL_CACHE_LINE);
    return block ? memset(block, 0, size) : NULL;
}

static void give_block(reel_manager *manager, const reel_component_type *type, uint32_t capacity,
                       char *block)
{
    if (block)
        reel_pool_give(&manager->allocator, &manager->pool, block,
                       capacity * type->desc.value_size);
}

static bool make_room(reel_manager *manager, reel_allocation *allocation)
{
    if (allocation->columns != allocation->own_columns)
        return true;
    const size_t size = most_columns(allocation->archetype) * sizeof(reel_column);
    reel_column *columns =
        reel_pool_take(&manager->allocator, &manager->pool, size, REEL_CACHE_LINE);
    if (columns)
        allocation->columns = memcpy(memset(columns, 0, size), allocation->own_columns,
                                     allocation->archetype->dense_count * sizeof *columns);
    return columns;
}

static bool has_inline_columns(const reel_archetype_data *base)
{
    return base->columns == base->members + base->member_count;
}

bool reel_side_column_add(reel_manager *manager, reel_archetype_data *base,
                          reel_component_type *type)
{
    if (reel_archetype_column_of(base, type) >= 0)
        return true;
    if (has_inline_columns(base)) {
        reel_member *columns =
            reel_allocate_zeroed(&manager->allocator, most_columns(base), sizeof *columns);
        if (!columns)
            return false;
        base->columns = memcpy(columns, base->columns, base->dense_count * sizeof *columns);
    }
    reel_allocation *const *allocations = base->allocations.items;
    const uint32_t column = base->column_count;
    for (size_t at = 0; at < base->allocations.count; at++) {
        char *block = make_room(manager, allocations[at])
                          ? take_block(manager, type, allocations[at]->capacity)
                          : NULL;
        if (!block) {
            while (at-- > 0)
                give_block(manager, type, allocations[at]->capacity,
                           allocations[at]->columns[column].data);
            return false;
        }
        allocations[at]->columns[column] =
            (reel_column){.data = block, .stride = (uint32_t)type->desc.value_size};
    }
    for (size_t at = 0; at < base->allocations.count; at++)
        allocations[at]->variants = (uint32_t *)allocations[at]->columns[base->dense_count].data;
    base->columns[base->column_count++] = (reel_member){.type = type};
    return true;
}

bool reel_side_columns_resize(reel_manager *manager, reel_allocation *allocation, uint32_t capacity)
{
    const reel_archetype_data *archetype = allocation->archetype;
    const reel_member *sides = archetype->columns + archetype->dense_count;
    const size_t count = archetype->column_count - archetype->dense_count;
    if (count > 0 && !make_room(manager, allocation))
        return false;
    char *blocks[1 + REEL_MOST_SPARSE_TYPES];
    for (size_t at = 0; at < count; at++) {
        blocks[at] = take_block(manager, sides[at].type, capacity);
        if (!blocks[at]) {
            while (at-- > 0)
                give_block(manager, sides[at].type, capacity, blocks[at]);
            return false;
        }
    }
    for (size_t at = 0; at < count; at++) {
        reel_column *column = &allocation->columns[archetype->dense_count + at];
        if (column->data)
            memcpy(blocks[at], column->data, (size_t)allocation->size * column->stride);
        give_block(manager, sides[at].type, allocation->capacity, column->data);
        column->data = blocks[at];
        column->stride = (uint32_t)sides[at].type->desc.value_size;
    }
    allocation->variants = count > 0 ? (uint32_t *)blocks[0] : NULL;
    return true;
}

void reel_side_columns_close(reel_manager *manager, reel_allocation *allocation)
{
    const reel_archetype_data *archetype = allocation->archetype;
    if (allocation->columns == allocation->own_columns)
        return;
    for (size_t at = archetype->dense_count; at < archetype->column_count; at++)
        give_block(manager, archetype->columns[at].type, allocation->capacity,
                   allocation->columns[at].data);
    reel_pool_give(&manager->allocator, &manager->pool, allocation->columns,
                   most_columns(archetype) * sizeof(reel_column));
}

void reel_side_columns_release(reel_manager *manager, reel_archetype_data *base)
{
    if (!has_inline_columns(base))
        reel_release(&manager->allocator, base->columns, most_columns(base) * sizeof(reel_member));
}
