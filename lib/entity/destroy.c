/* Destroying entities. */
#include "lib/entity/entity.h"
#include "lib/entity/rows.h"
#include "lib/storage/links.h"
#include "lib/storage/slots.h"

static void leave_hierarchy(reel_manager *manager, uint32_t index)
{
    const reel_links *links = reel_links_at(manager, index);
    while (links->first_child != 0)
        reel_unlink(manager, links->first_child);
    reel_unlink(manager, index);
}

/* A pinned row stays, values and all, until lib/entity/pin.c sweeps it away. */
static void leave_dead_row(reel_manager *manager, reel_allocation *allocation, uint32_t row)
{
    if (manager->is_watched)
        (void)reel_changes_record_move(manager, allocation, row,
                                       manager->archetypes.items[REEL_NOWHERE]);
    allocation->archetype->entity_count--;
    allocation->serial = reel_write_serial(manager);
    allocation->has_dead_rows = allocation->archetype->has_dead_rows = true;
    manager->has_dead_rows = true;
}

static void destroy_one(reel_manager *manager, uint32_t index)
{
    reel_location *location = reel_location_at(manager, index);
    reel_allocation *allocation = reel_allocation_at(manager, location);
    const reel_entity entity = {index, location->serial};
    const uint32_t row = location->row;
    const bool is_pinned = reel_archetype_is_pinned(allocation->archetype);
    if (is_pinned)
        leave_dead_row(manager, allocation, row);
    else
        reel_row_depart(manager, allocation, row, manager->archetypes.items[REEL_NOWHERE]);
    if (location->is_linked)
        leave_hierarchy(manager, index);

    location->serial++;
    location->allocation = REEL_NOWHERE;
    if (!location->is_retained) {
        reel_slot_free(manager, index, location);
        if (manager->is_watched)
            reel_changes_record_release(manager, entity);
    }
    if (!is_pinned)
        reel_row_remove(manager, allocation, row);
}

static void destroy_descendants(reel_manager *manager, uint32_t root)
{
    for (uint32_t index = reel_first_leaf(manager, root); index != root;) {
        const uint32_t next = reel_next_child_first(manager, index);
        destroy_one(manager, index);
        index = next;
    }
}

static inline void destroy_subtree(reel_manager *manager, reel_entity root,
                                   reel_recursion recursion)
{
    const reel_location *location = reel_locate(manager, root);
    if (!location)
        return;
    if (recursion != REEL_THIS && location->is_linked)
        destroy_descendants(manager, root.index);
    if (recursion != REEL_CHILDREN)
        destroy_one(manager, root.index);
}

static reel_status reserve_records(reel_manager *manager)
{
    REEL_TRY(reel_writes_record(manager));
    reel_change_cost cost = {0};
    for (size_t at = 0; at < manager->selection.count; at++)
        reel_change_cost_add(&cost, reel_archetype_of(manager, manager->selection.items[at]), 1, 1);
    return reel_changes_reserve(manager, cost);
}

/* Selects the entities and tells observers that they will be destroyed. An observer may change a
 * subtree, so it is selected again until every entity in it has been announced. */
static reel_status announce(reel_manager *manager, const reel_entity *roots, size_t count,
                            reel_recursion recursion)
{
    /* The roots may be the selection, which is about to be overwritten. */
    roots = reel_changes_keep_list(manager, roots, count);
    if (!roots)
        return REEL_OUT_OF_MEMORY(manager);
    for (bool told = true; told;) {
        REEL_TRY(reel_check_unlocked(manager, "destroy an entity"));
        REEL_TRY(reel_select(manager, roots, count, recursion));
        if (!(manager->changes->kinds & REEL_ENTITY_DESTROYING))
            return reserve_records(manager);
        const size_t dying_count = manager->selection.count;
        const reel_entity *dying =
            reel_changes_keep_list(manager, manager->selection.items, dying_count);
        if (!dying)
            return REEL_OUT_OF_MEMORY(manager);
        REEL_TRY(reserve_records(manager));
        told = false;
        REEL_TRY(reel_changes_announce(manager, dying, dying_count, &told));
    }
    return REEL_OK;
}

static reel_status destroy_watched(reel_manager *manager, const reel_entity *roots, size_t count,
                                   reel_recursion recursion)
{
    const reel_status status = announce(manager, roots, count, recursion);
    if (status == REEL_OK) {
        reel_change_begin(manager);
        for (size_t at = 0; at < manager->selection.count; at++)
            destroy_one(manager, manager->selection.items[at].index);
        reel_lock_leave(manager);
    }
    reel_changes_deliver(manager);
    return status;
}

reel_status reel_entities_destroy(reel_manager *manager, const reel_entity *entities, size_t count,
                                  reel_recursion recursion)
{
    REEL_TRY(reel_check_unlocked(manager, "destroy entities"));
    REEL_TRY(reel_check_recursion(manager, recursion));
    REEL_TRY(reel_check_entities(manager, entities, count, "destroy"));
    if (manager->is_watched)
        return destroy_watched(manager, entities, count, recursion);
    reel_change_begin(manager);
    for (size_t at = 0; at < count; at++)
        destroy_subtree(manager, entities[at], recursion);
    reel_change_end(manager);
    return REEL_OK;
}

reel_status reel_entity_destroy(reel_manager *manager, reel_entity entity, reel_recursion recursion)
{
    if (!reel_is_unlocked_and_unwatched(manager) || !reel_locate(manager, entity) ||
        recursion < REEL_THIS || recursion > REEL_BOTH) {
        REEL_TRY(reel_check_changeable(manager, entity, "destroy", (reel_component){0}));
        return reel_entities_destroy(manager, &entity, 1, recursion);
    }
    reel_change_begin(manager);
    destroy_subtree(manager, entity, recursion);
    reel_change_end(manager);
    return REEL_OK;
}
