/* Pins keep rows in place while a pass is unfinished. Afterwards the rows of the dead are swept
 * away, and the edits that had to wait are applied. */
#include "lib/entity/pin.h"

#include "lib/entity/rows.h"
#include "lib/query/query.h"

static bool copy_mask(reel_manager *manager, reel_component_mask *mask)
{
    mask->components = reel_arena_copy(&manager->allocator, &manager->waiting.arena,
                                       mask->components, mask->count * sizeof(reel_component));
    return mask->components;
}

const reel_edit *reel_waiting_reserve(reel_manager *manager, reel_edit edit, size_t count)
{
    const reel_allocator *allocator = &manager->allocator;
    reel_waiting *waiting = &manager->waiting;
    reel_edit *kept = reel_arena_copy(allocator, &waiting->arena, &edit, sizeof edit);
    if (!kept || !copy_mask(manager, &kept->add) || !copy_mask(manager, &kept->remove) ||
        !REEL_ARRAY_RESERVE(allocator, &waiting->entries, waiting->entries.count + count) ||
        !reel_table_reserve(allocator, &waiting->latest, waiting->latest.count + count))
        return NULL;
    /* Last, so that a failure leaves no copy of a value behind. */
    kept->values = reel_values_copy(manager, &waiting->arena, edit.values, edit.value_count, false);
    return kept->values ? kept : NULL;
}

/* One more than the place of the entity's last entry, or zero. */
static uint32_t latest_of(const reel_waiting *waiting, reel_entity entity)
{
    uint32_t link;
    return reel_table_find(&waiting->latest, reel_entity_bits(entity), &link) ? link : 0;
}

bool reel_waiting_has(const reel_manager *manager, reel_entity entity)
{
    return latest_of(&manager->waiting, entity) > manager->waiting.applied;
}

void reel_waiting_add(reel_manager *manager, reel_entity entity, const reel_edit *kept)
{
    reel_waiting *waiting = &manager->waiting;
    const uint32_t previous = latest_of(waiting, entity);
    waiting->entries.items[waiting->entries.count++] =
        (struct reel_waiting_edit){entity, kept, previous};
    reel_table_remove(&waiting->latest, reel_entity_bits(entity), previous);
    (void)reel_table_insert(&manager->allocator, &waiting->latest, reel_entity_bits(entity),
                            (uint32_t)waiting->entries.count);
    for (size_t number = 0; number < kept->add.count; number++)
        reel_type_of(manager, kept->add.components[number])->next_holder = entity;
    for (size_t number = 0; number < kept->value_count; number++)
        reel_type_of(manager, kept->values[number].component)->next_holder = entity;
}

static bool gives(const reel_edit *edit, reel_component component)
{
    for (size_t at = 0; at < edit->value_count; at++)
        if (edit->values[at].component.id == component.id)
            return true;
    return reel_mask_has(edit->add, component);
}

const reel_edit *reel_waiting_last_edit(const reel_manager *manager, reel_entity entity,
                                        reel_component component)
{
    const reel_waiting *waiting = &manager->waiting;
    for (uint32_t link = latest_of(waiting, entity); link > waiting->applied;) {
        const struct reel_waiting_edit *entry = &waiting->entries.items[link - 1];
        if (gives(entry->edit, component) || entry->edit->removes_all ||
            reel_mask_has(entry->edit->remove, component))
            return entry->edit;
        link = entry->previous;
    }
    return NULL;
}

bool reel_waiting_will_have(const reel_manager *manager, reel_entity entity,
                            reel_component component)
{
    const reel_edit *edit = reel_waiting_last_edit(manager, entity, component);
    return edit ? gives(edit, component) : reel_entity_has(manager, entity, component);
}

reel_entity reel_waiting_holder(const reel_manager *manager, const reel_component_type *type)
{
    const reel_entity candidates[] = {type->next_holder, type->holder};
    for (size_t at = 0; at < sizeof candidates / sizeof *candidates; at++)
        if (reel_locate(manager, candidates[at]) &&
            reel_waiting_will_have(manager, candidates[at], type->handle))
            return candidates[at];
    return REEL_NO_ENTITY;
}

void reel_waiting_release(reel_manager *manager)
{
    const reel_allocator *allocator = &manager->allocator;
    REEL_ARRAY_RELEASE(allocator, &manager->waiting.entries);
    reel_table_release(allocator, &manager->waiting.latest);
    reel_arena_release(allocator, &manager->waiting.arena);
}

/* From the last row down, so that the row which fills a gap is always alive. */
static void sweep_allocation(reel_manager *manager, reel_allocation *allocation)
{
    allocation->has_dead_rows = false;
    for (uint32_t row = allocation->size; row-- > 0;) {
        if (reel_locate(manager, allocation->entities[row]))
            continue;
        reel_row_destroy_values(allocation, row, manager->archetypes.items[REEL_NOWHERE]);
        /* It was subtracted at death, and removal does so again. */
        allocation->archetype->entity_count++;
        reel_row_remove(manager, allocation, row);
    }
}

static reel_status sweep(reel_manager *manager)
{
    REEL_TRY(reel_writes_record(manager));
    reel_change_begin(manager);
    manager->has_dead_rows = false;
    for (size_t id = 0; id < manager->archetypes.count; id++) {
        reel_archetype_data *archetype = manager->archetypes.items[id];
        if (!archetype || !archetype->has_dead_rows)
            continue;
        if (archetype->pins > 0) {
            manager->has_dead_rows = true;
            continue;
        }
        archetype->has_dead_rows = false;
        for (size_t at = archetype->allocations.count; at-- > 0;)
            if (archetype->allocations.items[at]->has_dead_rows)
                sweep_allocation(manager, archetype->allocations.items[at]);
    }
    reel_change_end(manager);
    return REEL_OK;
}

/* Strictly in order, since an earlier entry may free a unique component that a later one takes.
 * Observers may add entries meanwhile. */
static reel_status apply_entries(reel_manager *manager)
{
    reel_waiting *waiting = &manager->waiting;
    reel_status first_refusal = REEL_OK;
    for (; waiting->applied < waiting->entries.count; waiting->applied++) {
        const struct reel_waiting_edit entry = waiting->entries.items[waiting->applied];
        if (reel_archetype_is_pinned(reel_archetype_of(manager, entry.entity)))
            return first_refusal;
        REEL_TRY(reel_select(manager, &entry.entity, 1, REEL_THIS));
        const reel_status status = reel_edit_selection(manager, entry.edit, REEL_EDIT_WAITED);
        if (status == REEL_ERROR_MEMORY)
            return status;
        if (first_refusal == REEL_OK)
            first_refusal = status;
    }
    waiting->entries.count = waiting->applied = 0;
    reel_table_recycle(&manager->allocator, &waiting->latest);
    reel_values_clear(manager, &waiting->arena);
    return first_refusal;
}

reel_status reel_waiting_apply(reel_manager *manager)
{
    reel_waiting *waiting = &manager->waiting;
    if ((!manager->has_dead_rows && waiting->entries.count == 0) || waiting->is_applying)
        return REEL_OK;
    REEL_TRY(reel_check_unlocked(manager, "apply the changes that waited"));
    if (manager->has_dead_rows)
        REEL_TRY(sweep(manager));
    waiting->is_applying = true;
    const reel_status status = apply_entries(manager);
    waiting->is_applying = false;
    return status;
}

reel_pin reel_pin_begin(reel_query *query)
{
    for (size_t at = 0; at < query->matches.count; at++)
        query->matches.items[at]->pins++;
    query->users++;
    query->manager->pins++;
    return (reel_pin){query, query->matches.count};
}

reel_status reel_pin_end(reel_pin pin)
{
    for (size_t at = 0; at < pin.archetype_count; at++)
        pin.query->matches.items[at]->pins--;
    pin.query->users--;
    pin.query->manager->pins--;
    return reel_waiting_apply(pin.query->manager);
}

void *reel_entity_get_waiting(reel_manager *manager, reel_entity entity, reel_component component)
{
    const reel_edit *edit = reel_entity_is_alive(manager, entity)
                                ? reel_waiting_last_edit(manager, entity, component)
                                : NULL;
    return edit ? (void *)reel_value_for(edit->values, edit->value_count, component) : NULL;
}
