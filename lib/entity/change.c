/* The public calls that change an entity's components. Each checks its arguments and describes an
 * edit; the commonest take a short cut along an edge that an earlier edit left. */
#include "lib/entity/pin.h"
#include "lib/entity/rows.h"

static const reel_component no_component = {0};

static reel_status edit_subtree(reel_manager *manager, reel_entity entity, const reel_edit *edit,
                                reel_recursion recursion)
{
    REEL_TRY(reel_check_recursion(manager, recursion));
    REEL_TRY(reel_check_mask(manager, edit->add));
    REEL_TRY(reel_check_mask(manager, edit->remove));
    REEL_TRY(reel_check_values(manager, edit->values, edit->value_count));
    REEL_TRY(reel_select(manager, &entity, 1, recursion));
    return reel_edit_selection(manager, edit, REEL_EDIT_ROWS);
}

static __attribute__((noinline)) void move_row(reel_manager *manager, reel_location *location,
                                               reel_archetype_data *target,
                                               reel_component_value add)
{
    reel_change_begin(manager);
    reel_row_move(manager, location, target, &add, 1);
    reel_change_end(manager);
}

/* Moves an entity along a known edge, if there is room and nothing to refuse, report or defer. */
__attribute__((always_inline)) static inline bool follow_edge(reel_manager *manager,
                                                              reel_entity entity,
                                                              reel_component_value add,
                                                              reel_component remove)
{
    reel_location *location =
        reel_is_unlocked_and_unwatched(manager) ? reel_locate(manager, entity) : NULL;
    if (!location || manager->waiting.entries.count > 0)
        return false;
    reel_allocation *allocation = reel_allocation_at(manager, location);
    const uint32_t row = location->row;
    reel_archetype_data *source = reel_row_archetype(manager, allocation, row);
    const reel_edge *edge = reel_archetype_edge(source, add.component, remove);
    reel_archetype_data *target = edge->target;
    if (!target || edge->add.id != add.component.id || edge->remove.id != remove.id)
        return false;
    if (target == source)
        return true;
    if (target->base == allocation->archetype) {
        /* Only sparse components change, and those have no hooks. */
        allocation->variants[row] = edge->variant;
        allocation->serial = reel_write_serial(manager);
        if (add.component.id != 0 && edge->new_slot >= 0)
            reel_cell_construct(allocation, (size_t)edge->new_slot, row, add.value);
        return true;
    }
    if (!target->base->open || reel_archetype_is_pinned(source) || (add.value && !target->is_plain))
        return false;
    move_row(manager, location, target, add);
    return true;
}

/* Apart from its callers, so that their short cuts save few registers. */
static __attribute__((noinline)) reel_status edit_one(reel_manager *manager, reel_entity entity,
                                                      reel_component component, bool adds,
                                                      reel_recursion recursion)
{
    const reel_component_mask mask = {&component, 1};
    REEL_TRY(reel_check_changeable(manager, entity, adds ? "add" : "remove", component));
    return edit_subtree(manager, entity,
                        adds ? &(reel_edit){.add = mask} : &(reel_edit){.remove = mask}, recursion);
}

reel_status reel_entity_add(reel_manager *manager, reel_entity entity, reel_component component,
                            reel_recursion recursion)
{
    if (recursion == REEL_THIS && component.id != 0 &&
        follow_edge(manager, entity, (reel_component_value){component, NULL}, no_component))
        return REEL_OK;
    return edit_one(manager, entity, component, true, recursion);
}

reel_status reel_entity_remove(reel_manager *manager, reel_entity entity, reel_component component,
                               reel_recursion recursion)
{
    if (recursion == REEL_THIS && component.id != 0 &&
        follow_edge(manager, entity, (reel_component_value){no_component, NULL}, component))
        return REEL_OK;
    return edit_one(manager, entity, component, false, recursion);
}

reel_status reel_entity_remove_all(reel_manager *manager, reel_entity entity,
                                   reel_recursion recursion)
{
    REEL_TRY(reel_check_changeable(manager, entity, "remove the components of", no_component));
    return edit_subtree(manager, entity, &(reel_edit){.removes_all = true}, recursion);
}

static bool is_one_component(reel_component_mask mask)
{
    return mask.count == 1 && mask.components && mask.components[0].id != 0;
}

reel_status reel_entity_change(reel_manager *manager, reel_entity entity, reel_component_mask add,
                               reel_component_mask remove, reel_recursion recursion)
{
    if (recursion == REEL_THIS && is_one_component(add) && is_one_component(remove) &&
        follow_edge(manager, entity, (reel_component_value){add.components[0], NULL},
                    remove.components[0]))
        return REEL_OK;
    REEL_TRY(reel_check_changeable(manager, entity, "change", no_component));
    return edit_subtree(manager, entity, &(reel_edit){.add = add, .remove = remove}, recursion);
}

reel_status reel_entities_change(reel_manager *manager, const reel_entity *entities, size_t count,
                                 reel_component_mask add, reel_component_mask remove)
{
    REEL_TRY(reel_check_unlocked(manager, "change entities"));
    REEL_TRY(reel_check_mask(manager, add));
    REEL_TRY(reel_check_mask(manager, remove));
    REEL_TRY(reel_check_entities(manager, entities, count, "change"));
    REEL_TRY(reel_select(manager, entities, count, REEL_THIS));
    return reel_edit_selection(manager, &(reel_edit){.add = add, .remove = remove},
                               REEL_EDIT_ALLOCATIONS);
}

/* Whether a value can be replaced where it lies, with no record of the old one. */
static bool can_overwrite(const reel_manager *manager, const reel_component_type *type)
{
    return !reel_type_is_shared(type) &&
           (reel_is_locked(manager) ||
            (!manager->is_watched && manager->waiting.entries.count == 0));
}

static reel_status overwrite(reel_manager *manager, const reel_location *location,
                             const reel_component_type *type, const void *value)
{
    reel_allocation *allocation = reel_allocation_at(manager, location);
    const int slot =
        reel_archetype_slot(reel_row_archetype(manager, allocation, location->row), type->handle);
    if (slot == REEL_SLOT_TAG)
        return REEL_OK;
    if (value && !type->desc.copy && !type->desc.destroy) {
        memmove(reel_column_write(manager, allocation, (size_t)slot, location->row, 1), value,
                type->desc.value_size);
        return REEL_OK;
    }
    if (value)
        REEL_TRY(reel_check_copyable(manager, type));
    void *cell = reel_column_write(manager, allocation, (size_t)slot, location->row, 1);
    reel_lock_enter(manager);
    const bool is_done = reel_type_assign(&manager->desc.allocator, type, cell, value);
    reel_lock_leave(manager);
    return is_done ? REEL_OK : REEL_OUT_OF_MEMORY(manager);
}

reel_status reel_entity_set(reel_manager *manager, reel_entity entity, reel_component component,
                            const void *value)
{
    const reel_component_value given = {component, value};
    const reel_location *location = manager ? reel_locate(manager, entity) : NULL;
    const reel_component_type *type = location ? reel_type_of(manager, component) : NULL;
    if (type && reel_archetype_has(reel_archetype_of(manager, entity), component)) {
        if (can_overwrite(manager, type))
            return overwrite(manager, location, type, value);
    } else if (type && follow_edge(manager, entity, given, no_component)) {
        return REEL_OK;
    }
    REEL_TRY(reel_check_changeable(manager, entity, "set", component));
    return edit_subtree(manager, entity, &(reel_edit){.values = &given, .value_count = 1},
                        REEL_THIS);
}

reel_status reel_entity_insert(reel_manager *manager, reel_entity entity, reel_component component,
                               const void *value)
{
    REEL_TRY(reel_check_changeable(manager, entity, "add", component));
    if (reel_waiting_will_have(manager, entity, component))
        return REEL_REFUSE(manager, REEL_ERROR_DUPLICATE, REEL_ENTITY_FORMAT " has \"%s\" already",
                           REEL_ENTITY_ARGUMENTS(entity),
                           reel_type_of(manager, component)->desc.name);
    return reel_entity_set(manager, entity, component, value);
}

reel_status reel_entity_set_values(reel_manager *manager, reel_entity entity,
                                   const reel_component_value *values, size_t count,
                                   reel_recursion recursion)
{
    REEL_TRY(reel_check_changeable(manager, entity, "set the values of", no_component));
    return edit_subtree(manager, entity, &(reel_edit){.values = values, .value_count = count},
                        recursion);
}

reel_status reel_entity_copy(reel_manager *manager, reel_entity entity, reel_entity source,
                             reel_component_mask mask, reel_recursion recursion)
{
    REEL_TRY(reel_check_changeable(manager, entity, "copy to", no_component));
    REEL_TRY(reel_check_entity(manager, source, "copy from"));
    REEL_TRY(reel_check_mask(manager, mask));
    for (size_t at = 0; at < mask.count; at++)
        if (!reel_entity_has(manager, source, mask.components[at]))
            return REEL_REFUSE(manager, REEL_ERROR_NOT_FOUND,
                               "cannot copy \"%s\": " REEL_ENTITY_FORMAT " lacks it",
                               reel_type_of(manager, mask.components[at])->desc.name,
                               REEL_ENTITY_ARGUMENTS(source));

    reel_component_value *values =
        reel_arena_allocate(&manager->allocator, &manager->staged, mask.count * sizeof *values,
                            _Alignof(reel_component_value));
    if (!values)
        return REEL_OUT_OF_MEMORY(manager);
    reel_edit edit = {.values = values};
    for (size_t at = 0; at < mask.count; at++) {
        const reel_component component = mask.components[at];
        if (!reel_mask_has((reel_component_mask){mask.components, at}, component))
            values[edit.value_count++] =
                (reel_component_value){component, reel_entity_get(manager, source, component)};
    }
    const reel_status status = edit_subtree(manager, entity, &edit, recursion);
    reel_arena_clear(&manager->allocator, &manager->staged);
    return status;
}
