/* The one way in which entities gain, lose and replace components.
 *
 * An edit first does all that can fail: it copies its values, finds each entity's new archetype
 * and makes room there. Only then do rows move.
 *
 * Applying an edit twice changes nothing more, so an archetype that gains rows never loses any.
 * That is why the room stays reserved while emptied allocations close. */
#include "lib/entity/pin.h"
#include "lib/entity/rows.h"
#include "lib/query/run.h"
#include "lib/reactive/reactive.h"

typedef struct editing {
    reel_edit edit; /* With values that no move can disturb. */
    reel_edit_mode mode;
    bool has_waiting;   /* Whether earlier edits were waiting when this one began. */
    bool awaits_unique; /* Whether those have yet to free a unique component that it gives. */
    reel_change_cost cost;
    size_t waiting_count;
    const reel_edit *waiting_edit;
} editing;

/* An edit that comes after waiting ones is judged by the state that they will leave. */
static reel_status check_gain(reel_manager *manager, editing *job, reel_component component)
{
    const reel_component_type *type = reel_type_of(manager, component);
    if (type->desc.storage != REEL_STORAGE_UNIQUE)
        return REEL_OK;
    const reel_entity present = reel_unique_entity(manager, component);
    const reel_entity holder = job->has_waiting ? reel_waiting_holder(manager, type) : present;
    size_t gainers = 0;
    for (size_t at = 0; at < manager->selection.count; at++)
        gainers += !reel_entity_equal(manager->selection.items[at], holder);
    if (job->has_waiting && gainers > 0)
        job->awaits_unique |= present.index != 0 || reel_waiting_has(manager, type->next_holder);
    return reel_check_unique(manager, type, holder, gainers);
}

static reel_status check(reel_manager *manager, editing *job)
{
    const reel_edit *edit = &job->edit;
    for (size_t at = 0; at < edit->add.count; at++)
        REEL_TRY(check_gain(manager, job, edit->add.components[at]));
    for (size_t at = 0; at < edit->value_count; at++)
        REEL_TRY(check_gain(manager, job, edit->values[at].component));
    return reel_indexes_check(manager, manager->selection.items, manager->selection.count,
                              edit->values, edit->value_count);
}

/* A value may lie in a row that is about to move, or belong to one that is to be replaced. */
static reel_status stage_values(reel_manager *manager, reel_edit *edit)
{
    if (edit->value_count == 0)
        return REEL_OK;
    edit->values =
        reel_values_copy(manager, &manager->staged, edit->values, edit->value_count, true);
    return edit->values ? REEL_OK : REEL_OUT_OF_MEMORY(manager);
}

/* Whether the edit only replaces values that the entity's waiting edits leave alone, so that the
 * result is the same if it goes first. */
static bool can_overtake(const reel_manager *manager, const reel_edit *edit, reel_entity entity,
                         const reel_archetype_data *source)
{
    if (source->reserving.target != source || edit->add.count > 0 || edit->remove.count > 0 ||
        edit->removes_all)
        return false;
    for (size_t at = 0; at < edit->value_count; at++)
        if (reel_waiting_last_edit(manager, entity, edit->values[at].component))
            return false;
    return true;
}

static bool must_wait(const reel_manager *manager, const editing *job, reel_entity entity,
                      const reel_archetype_data *source)
{
    return job->awaits_unique ||
           (source->reserving.target->base != source->base && reel_archetype_is_pinned(source)) ||
           (job->has_waiting && reel_waiting_has(manager, entity) &&
            !can_overtake(manager, &job->edit, entity, source));
}

static bool keeps_columns(const editing *job, reel_run run)
{
    const reel_archetype_data *source = run.allocation->archetype;
    return job->mode == REEL_EDIT_ALLOCATIONS && !run.allocation->variants &&
           run.count == run.allocation->size && source->reserving.target != source &&
           !job->has_waiting && !reel_archetype_is_pinned(source) &&
           reel_archetypes_differ_only_in_tags(source, source->reserving.target->base);
}

static bool reserve_run(reel_manager *manager, editing *job, reel_run run)
{
    reel_archetype_data *source = reel_row_archetype(manager, run.allocation, run.first);
    if (!reel_reservation_of(manager, source)->target)
        source->reserving.target = reel_archetype_after(manager, source, &job->edit);
    if (!source->reserving.target)
        return false;
    reel_change_cost_add(&job->cost, source, run.count, job->edit.value_count);

    reel_archetype_data *target = source->reserving.target->base;
    reel_reservation *gains = reel_reservation_of(manager, target);
    if (keeps_columns(job, run)) {
        gains->allocations++;
    } else {
        for (uint32_t row = run.first; row < run.first + run.count; row++) {
            if (must_wait(manager, job, run.allocation->entities[row], source))
                job->waiting_count++;
            else if (target != source->base)
                gains->rows++;
        }
    }
    return reel_allocations_reserve(manager, target, gains->rows) &&
           REEL_ARRAY_RESERVE(&manager->allocator, &target->allocations,
                              target->allocations.count + gains->allocations);
}

static reel_run take_run(const reel_manager *manager, size_t *at)
{
    reel_run run;
    *at += reel_run_take(manager, manager->selection.items + *at, manager->selection.count - *at,
                         &run);
    return run;
}

static reel_status prepare(reel_manager *manager, editing *job)
{
    REEL_TRY(reel_writes_record(manager));
    REEL_TRY(check(manager, job));
    REEL_TRY(stage_values(manager, &job->edit));
    manager->reserving_call++;
    for (size_t at = 0; at < manager->selection.count;)
        if (!reserve_run(manager, job, take_run(manager, &at)))
            return REEL_OUT_OF_MEMORY(manager);
    REEL_TRY(reel_changes_reserve(manager, job->cost));
    if (job->waiting_count == 0)
        return REEL_OK;
    job->waiting_edit = reel_waiting_reserve(manager, job->edit, job->waiting_count);
    return job->waiting_edit ? REEL_OK : REEL_OUT_OF_MEMORY(manager);
}

static void transfer_allocations(reel_manager *manager, const editing *job)
{
    for (size_t at = 0; at < manager->selection.count;) {
        const reel_run run = take_run(manager, &at);
        if (!keeps_columns(job, run))
            continue;
        reel_archetype_data *target = run.allocation->archetype->reserving.target;
        for (uint32_t row = 0; manager->is_watched && row < run.count; row++)
            (void)reel_changes_record_move(manager, run.allocation, row, target);
        reel_allocation_transfer(manager, run.allocation, target);
        if (target->has_unique)
            reel_row_claim_unique(target, run.allocation->entities[0]);
        target->reserving.target = target;
    }
}

/* Writes a value that reel_row_move() did not construct: one that replaces another, or a chunk's.
 */
static void write_value(reel_manager *manager, const reel_location *location,
                        const reel_archetype_data *source, reel_component_value given)
{
    reel_allocation *allocation = reel_allocation_at(manager, location);
    const reel_component_type *type = reel_type_of(manager, given.component);
    const int slot = reel_archetype_slot(reel_row_archetype(manager, allocation, location->row),
                                         given.component);
    const bool replaces = reel_archetype_has(source, given.component);
    if (slot < 0 || reel_type_is_shared(type) || (!replaces && reel_type_is_per_entity(type)))
        return;
    void *cell = reel_cell(allocation, (size_t)slot, location->row);
    if (!replaces || !manager->is_watched ||
        !reel_changes_record_replace(manager, allocation, location->row, source, type))
        reel_type_destroy(type, cell);
    reel_type_construct(type, cell, given.value);
    reel_mark_written(manager, &allocation->columns[slot].serial);
}

static void edit_one(reel_manager *manager, const editing *job, reel_entity entity)
{
    reel_location *location = reel_location_at(manager, entity.index);
    const reel_archetype_data *source = reel_archetype_of(manager, entity);
    if (job->waiting_count > 0 && must_wait(manager, job, entity, source)) {
        reel_waiting_add(manager, entity, job->waiting_edit);
        return;
    }
    if (source->reserving.target != source)
        reel_row_move(manager, location, source->reserving.target, job->edit.values,
                      job->edit.value_count);
    for (size_t at = 0; at < job->edit.value_count; at++)
        write_value(manager, location, source, job->edit.values[at]);
}

reel_status reel_edit_selection(reel_manager *manager, const reel_edit *edit, reel_edit_mode mode)
{
    editing job = {.edit = *edit,
                   .mode = mode,
                   .has_waiting = mode != REEL_EDIT_WAITED && manager->waiting.entries.count > 0};
    reel_change_begin(manager);
    const reel_status status = prepare(manager, &job);
    if (status == REEL_OK && mode == REEL_EDIT_ALLOCATIONS)
        transfer_allocations(manager, &job);
    for (size_t at = 0; status == REEL_OK && at < manager->selection.count; at++)
        edit_one(manager, &job, manager->selection.items[at]);
    reel_arena_clear(&manager->allocator, &manager->staged);
    reel_change_end(manager);
    return status;
}
