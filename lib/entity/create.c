/* Creating and duplicating entities. */
#include "lib/entity/pin.h"
#include "lib/entity/rows.h"
#include "lib/reactive/reactive.h"
#include "lib/storage/links.h"
#include "lib/storage/slots.h"

/* Makes an entity in the last row of `allocation`, with raw cells. */
static inline reel_entity add_entity(reel_manager *manager, reel_allocation *allocation,
                                     uint32_t parent)
{
    reel_entity entity;
    reel_slot_take(manager, &entity, allocation->id, allocation->size);
    allocation->entities[allocation->size] = entity;
    reel_rows_grow(manager, allocation, 1);
    if (parent != 0)
        reel_link(manager, entity.index, parent);
    return entity;
}

/* Gives the next `count` rows of a column their first values. */
static void fill_column(const reel_allocation *allocation, size_t column, uint32_t count,
                        const void *value)
{
    const reel_component_type *type = allocation->archetype->columns[column].type;
    const uint32_t first = allocation->size;
    if (reel_type_is_per_entity(type) && !value && !type->desc.construct) {
        memset(reel_cell(allocation, column, first), 0, count * type->desc.value_size);
    } else if (reel_type_is_per_entity(type)) {
        for (uint32_t row = first; row < first + count; row++)
            reel_cell_construct(allocation, column, row, value);
    } else if (type->desc.storage == REEL_STORAGE_CHUNK && value && first == 0) {
        reel_type_destroy(type, allocation->columns[column].data);
        reel_type_construct(type, allocation->columns[column].data, value);
    }
}

/* Makes up to `wanted` entities in one allocation, a column at a time, and returns how many. */
static uint32_t create_run(reel_manager *manager, const reel_prototype *prototype, uint32_t parent,
                           size_t wanted, reel_entity *entities)
{
    const reel_archetype_data *archetype = prototype->archetype->base;
    reel_allocation *allocation = archetype->open;
    const uint32_t first = allocation->size;
    const uint32_t room = allocation->capacity - first;
    const uint32_t count = wanted < room ? (uint32_t)wanted : room;
    for (size_t at = 0; at < archetype->column_count; at++)
        fill_column(allocation, at, count,
                    reel_value_for(prototype->values, prototype->value_count,
                                   archetype->columns[at].type->handle));
    for (uint32_t row = first; row < first + count; row++)
        reel_slot_take(manager, &allocation->entities[row], allocation->id, row);
    for (uint32_t row = first; prototype->archetype != archetype && row < first + count; row++)
        reel_row_set_archetype(allocation, row, prototype->archetype);
    reel_rows_grow(manager, allocation, count);

    const reel_entity *created = allocation->entities + first;
    for (uint32_t at = 0; parent != 0 && at < count; at++)
        reel_link(manager, created[at].index, parent);
    for (uint32_t at = 0; manager->is_watched && at < count; at++)
        reel_changes_record_creation(manager, created[at], prototype->archetype);
    if (entities)
        memcpy(entities, created, count * sizeof *entities);
    return count;
}

/* A new entity cannot wait, so a unique component must be free both now and once nothing waits. */
static reel_status check_unclaimed(reel_manager *manager, const reel_component_type *type,
                                   size_t count)
{
    if (type->desc.storage != REEL_STORAGE_UNIQUE)
        return REEL_OK;
    REEL_TRY(reel_check_unique(manager, type, reel_unique_entity(manager, type->handle), count));
    return reel_check_unique(manager, type, reel_waiting_holder(manager, type), count);
}

static reel_status prepare(reel_manager *manager, const reel_prototype *prototype,
                           reel_entity parent, size_t count)
{
    reel_archetype_data *archetype = prototype->archetype->base;
    for (size_t at = 0; archetype->has_unique && at < archetype->member_count; at++)
        REEL_TRY(check_unclaimed(manager, archetype->members[at].type, count));
    if (manager->is_watched) {
        REEL_TRY(reel_writes_record(manager));
        REEL_TRY(
            reel_indexes_check(manager, NULL, count, prototype->values, prototype->value_count));
    }
    REEL_TRY(reel_slots_reserve(manager, count));
    if (parent.index != 0)
        REEL_TRY(reel_slots_reserve_links(manager));
    if (!reel_allocations_reserve(manager, archetype, count))
        return REEL_OUT_OF_MEMORY(manager);
    return reel_changes_reserve(manager, (reel_change_cost){.entities = count, .records = count});
}

reel_status reel_create_from(reel_manager *manager, const reel_prototype *prototype,
                             reel_entity parent, size_t count, reel_entity *entities)
{
    REEL_TRY(reel_check_parent(manager, parent));
    reel_change_begin(manager);
    const reel_status status = prepare(manager, prototype, parent, count);
    for (size_t done = 0; status == REEL_OK && done < count;)
        done += create_run(manager, prototype, parent.index, count - done,
                           entities ? entities + done : NULL);
    reel_change_end(manager);
    return status;
}

reel_status reel_entities_create(reel_manager *manager, reel_archetype archetype,
                                 reel_entity parent, size_t count, reel_entity *entities)
{
    REEL_TRY(reel_check_unlocked(manager, "create an entity"));
    REEL_TRY(reel_check_archetype(manager, archetype));
    const reel_prototype prototype = {.archetype = manager->archetypes.items[archetype.id]};
    return reel_create_from(manager, &prototype, parent, count, entities);
}

reel_status reel_entity_create(reel_manager *manager, reel_archetype archetype, reel_entity parent,
                               reel_entity *entity)
{
    /* Nearly always there is room, and nothing to refuse or report. */
    reel_archetype_data *data =
        reel_is_unlocked_and_unwatched(manager) ? reel_archetype_named(manager, archetype) : NULL;
    if (!data || !data->open || data->has_unique || reel_slots_room(manager) == 0 ||
        (reel_entity_bits(parent) != 0 && !(manager->has_links && reel_locate(manager, parent))))
        return reel_entities_create(manager, archetype, parent, 1, entity);

    reel_change_begin(manager);
    reel_allocation *allocation = data->open;
    const uint32_t row = allocation->size;
    for (size_t at = 0, columns = data->column_count; at < columns; at++)
        if (allocation->columns[at].stride > 0)
            reel_cell_construct(allocation, at, row, NULL);
    const reel_entity created = add_entity(manager, allocation, parent.index);
    if (entity)
        *entity = created;
    reel_change_end(manager);
    return REEL_OK;
}

static reel_status check_duplicable(reel_manager *manager, reel_entity entity)
{
    const reel_archetype_data *archetype = reel_archetype_of(manager, entity);
    for (size_t at = 0; at < archetype->member_count; at++) {
        const reel_component_type *type = archetype->members[at].type;
        REEL_TRY(check_unclaimed(manager, type, 1));
        if (reel_type_is_per_entity(type))
            REEL_TRY(reel_check_copyable(manager, type));
        if (manager->is_watched) {
            const reel_component_value value = {type->handle,
                                                reel_entity_get(manager, entity, type->handle)};
            REEL_TRY(reel_indexes_check(manager, NULL, 1, &value, 1));
        }
    }
    return REEL_OK;
}

static reel_status prepare_duplicates(reel_manager *manager)
{
    const size_t count = manager->selection.count;
    REEL_TRY(reel_writes_record(manager));
    for (size_t at = 0; at < count; at++)
        REEL_TRY(check_duplicable(manager, manager->selection.items[at]));
    REEL_TRY(reel_slots_reserve(manager, count));
    manager->reserving_call++;
    for (size_t at = 0; at < count; at++) {
        reel_archetype_data *base = reel_archetype_of(manager, manager->selection.items[at])->base;
        if (!reel_allocations_reserve(manager, base, ++reel_reservation_of(manager, base)->rows))
            return REEL_OUT_OF_MEMORY(manager);
    }
    return reel_changes_reserve(manager, (reel_change_cost){.entities = count, .records = count});
}

static reel_entity duplicate_one(reel_manager *manager, uint32_t original, uint32_t parent)
{
    const reel_location *location = reel_location_at(manager, original);
    const reel_allocation *from = reel_allocation_at(manager, location);
    reel_allocation *to = from->archetype->open;
    const uint32_t row = to->size;
    const reel_entity entity = add_entity(manager, to, parent);
    for (size_t at = 0; at < to->archetype->column_count; at++)
        if (to->columns[at].stride > 0)
            reel_cell_construct(to, at, row, reel_cell(from, at, location->row));
    if (manager->is_watched)
        reel_changes_record_creation(manager, entity, reel_row_archetype(manager, to, row));
    return entity;
}

/* Walks both trees in step: climbing in the original shows how far to climb in the duplicate. */
static void duplicate_descendants(reel_manager *manager, uint32_t root, uint32_t duplicate)
{
    uint32_t original = root;
    for (;;) {
        const uint32_t next = reel_next_parent_first(manager, root, original);
        if (next == 0)
            return;
        while (original != reel_links_at(manager, next)->parent) {
            original = reel_links_at(manager, original)->parent;
            duplicate = reel_links_at(manager, duplicate)->parent;
        }
        duplicate = duplicate_one(manager, next, duplicate).index;
        original = next;
    }
}

reel_status reel_entity_duplicate(reel_manager *manager, reel_entity entity,
                                  reel_recursion recursion, reel_entity *duplicate)
{
    REEL_TRY(reel_check_changeable(manager, entity, "duplicate", (reel_component){0}));
    if (recursion != REEL_THIS && recursion != REEL_BOTH)
        return REEL_REFUSE(manager, REEL_ERROR_ARGUMENT,
                           "a duplicate needs REEL_THIS or REEL_BOTH");
    REEL_TRY(reel_select(manager, &entity, 1, recursion));

    reel_change_begin(manager);
    const reel_status status = prepare_duplicates(manager);
    if (status == REEL_OK) {
        const reel_entity root =
            duplicate_one(manager, entity.index, reel_links_of(manager, entity.index).parent);
        if (recursion == REEL_BOTH)
            duplicate_descendants(manager, entity.index, root.index);
        if (duplicate)
            *duplicate = root;
    }
    reel_change_end(manager);
    return status;
}
