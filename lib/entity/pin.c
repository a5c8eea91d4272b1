/* Pins keep rows in place while a pass is unfinished. Afterwards the rows of the dead are swept
 * away, and the edits that had to wait are applied. */
#include "lib/entity/pin.h"

#include "lib/entity/edit.h"
#include "lib/entity/rows.h"
#include "lib/entity/selection.h"
#include "lib/query/query.h"
#include "lib/reactive/writes.h"
#include "lib/storage/checks.h"
#include "lib/support/error.h"

static void *keep_bytes(reel_arena *arena, const void *bytes, size_t size)
{
    void *kept = reel_arena_take(arena, size, REEL_DEFAULT_ALIGNMENT);
    return size > 0 ? memcpy(kept, bytes, size) : kept;
}

static size_t bytes_to_keep(const reel_manager *manager, const reel_edit *edit)
{
    const size_t arrays = 4;
    size_t bytes = arrays * REEL_DEFAULT_ALIGNMENT + sizeof *edit +
                   (edit->add.count + edit->remove.count) * sizeof(reel_component) +
                   edit->value_count * sizeof(reel_component_value);
    for (size_t at = 0; at < edit->value_count; at++) {
        const reel_component_type *type = reel_type_of(manager, edit->values[at].component);
        bytes += type->desc.value_size + type->desc.alignment;
    }
    return bytes;
}

static const reel_edit *keep_edit(reel_manager *manager, const reel_edit *edit)
{
    reel_arena *arena = &manager->waiting.arena;
    reel_edit *kept = keep_bytes(arena, edit, sizeof *edit);
    kept->add.components =
        keep_bytes(arena, edit->add.components, edit->add.count * sizeof(reel_component));
    kept->remove.components =
        keep_bytes(arena, edit->remove.components, edit->remove.count * sizeof(reel_component));
    reel_component_value *values =
        keep_bytes(arena, edit->values, edit->value_count * sizeof *values);
    for (size_t at = 0; at < edit->value_count; at++) {
        if (!values[at].value)
            continue;
        const reel_component_type *type = reel_type_of(manager, values[at].component);
        void *copy = reel_arena_take(arena, type->desc.value_size, type->desc.alignment);
        reel_type_construct(type, copy, values[at].value);
        values[at].value = copy;
    }
    kept->values = values;
    return kept;
}

reel_status reel_waiting_reserve(reel_manager *manager, const reel_edit *edit, size_t count,
                                 const reel_edit **kept)
{
    const reel_allocator *allocator = &manager->allocator;
    reel_waiting *waiting = &manager->waiting;
    if (!REEL_ARRAY_RESERVE(allocator, &waiting->entries, waiting->entries.count + count) ||
        !REEL_ARRAY_RESERVE(allocator, &waiting->edits, waiting->edits.count + 1) ||
        !reel_table_reserve(allocator, &waiting->latest, waiting->latest.count + count) ||
        !reel_arena_reserve(allocator, &waiting->arena, bytes_to_keep(manager, edit)))
        return REEL_OUT_OF_MEMORY(manager);
    *kept = waiting->edits.items[waiting->edits.count++] = keep_edit(manager, edit);
    return REEL_OK;
}

/* Makes an entry its entity's last. The table has room. */
static void link_entry(reel_manager *manager, uint32_t at)
{
    reel_waiting *waiting = &manager->waiting;
    struct reel_waiting_edit *entry = &waiting->entries.items[at];
    const uint64_t key = reel_entity_bits(entry->entity);
    uint32_t last;
    entry->previous = 0;
    if (reel_table_find(&waiting->latest, key, &last)) {
        reel_table_remove(&waiting->latest, key, last);
        entry->previous = last + 1;
    }
    (void)reel_table_insert(&manager->allocator, &waiting->latest, key, at);
}

void reel_waiting_add(reel_manager *manager, reel_entity entity, const reel_edit *kept)
{
    const uint32_t at = (uint32_t)manager->waiting.entries.count++;
    manager->waiting.entries.items[at] = (struct reel_waiting_edit){.entity = entity, .edit = kept};
    link_entry(manager, at);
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

/* The last of the entity's waiting edits that touches the component, or NULL. */
static const reel_edit *last_edit_of(const reel_manager *manager, reel_entity entity,
                                     reel_component component)
{
    const reel_waiting *waiting = &manager->waiting;
    uint32_t last;
    if (waiting->latest.count == 0 ||
        !reel_table_find(&waiting->latest, reel_entity_bits(entity), &last))
        return NULL;
    for (uint32_t next = last + 1; next != 0;) {
        const struct reel_waiting_edit *entry = &waiting->entries.items[next - 1];
        if (entry->entity.index == 0)
            break;
        if (gives(entry->edit, component) || entry->edit->removes_all ||
            reel_mask_has(entry->edit->remove, component))
            return entry->edit;
        next = entry->previous;
    }
    return NULL;
}

bool reel_waiting_touches(const reel_manager *manager, reel_entity entity, reel_component component)
{
    return last_edit_of(manager, entity, component);
}

bool reel_waiting_will_have(const reel_manager *manager, reel_entity entity,
                            reel_component component)
{
    const reel_edit *edit = last_edit_of(manager, entity, component);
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

static void drop_edits(reel_manager *manager)
{
    reel_waiting *waiting = &manager->waiting;
    for (size_t at = 0; at < waiting->edits.count; at++) {
        const reel_edit *edit = waiting->edits.items[at];
        for (size_t value = 0; value < edit->value_count; value++)
            if (edit->values[value].value)
                reel_type_destroy(reel_type_of(manager, edit->values[value].component),
                                  (void *)edit->values[value].value);
    }
    waiting->edits.count = 0;
    reel_arena_clear(&manager->allocator, &waiting->arena);
}

void reel_waiting_release(reel_manager *manager)
{
    const reel_allocator *allocator = &manager->allocator;
    drop_edits(manager);
    REEL_ARRAY_RELEASE(allocator, &manager->waiting.entries);
    REEL_ARRAY_RELEASE(allocator, &manager->waiting.edits);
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
        allocation->archetype
            ->entity_count++; /* It was subtracted at death, and removal does so again. */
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
 * Observers may add entries meanwhile. A finished entry has its entity zeroed. */
static reel_status apply_entries(reel_manager *manager)
{
    reel_waiting *waiting = &manager->waiting;
    reel_status first_refusal = REEL_OK;
    for (size_t at = 0; at < waiting->entries.count; at++) {
        const struct reel_waiting_edit entry = waiting->entries.items[at];
        if (reel_archetype_is_pinned(reel_archetype_of(manager, entry.entity)))
            break;
        REEL_TRY(reel_select(manager, &entry.entity, 1, REEL_THIS));
        const reel_status status = reel_edit_selection(manager, entry.edit, REEL_EDIT_WAITED);
        if (status == REEL_ERROR_MEMORY)
            return status;
        if (first_refusal == REEL_OK)
            first_refusal = status;
        uint32_t last;
        if (reel_table_find(&waiting->latest, reel_entity_bits(entry.entity), &last) && last == at)
            reel_table_remove(&waiting->latest, reel_entity_bits(entry.entity), last);
        waiting->entries.items[at].entity = REEL_NO_ENTITY;
    }
    return first_refusal;
}

static void drop_done_entries(reel_manager *manager)
{
    reel_waiting *waiting = &manager->waiting;
    size_t kept = 0;
    for (size_t at = 0; at < waiting->entries.count; at++)
        if (waiting->entries.items[at].entity.index != 0)
            waiting->entries.items[kept++] = waiting->entries.items[at];
    if (kept > 0 && kept < waiting->entries.count) {
        reel_table_clear(&waiting->latest);
        for (uint32_t at = 0; at < kept; at++)
            link_entry(manager, at);
    }
    waiting->entries.count = kept;
    if (kept == 0) {
        reel_lock_enter(manager);
        drop_edits(manager);
        reel_lock_leave(manager);
    }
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
    drop_done_entries(manager);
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
    const reel_edit *edit =
        reel_entity_is_alive(manager, entity) ? last_edit_of(manager, entity, component) : NULL;
    for (size_t at = 0; edit && at < edit->value_count; at++)
        if (edit->values[at].component.id == component.id)
            return (void *)edit->values[at].value;
    return NULL;
}
