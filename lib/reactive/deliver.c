/* Turning the change log's records into calls of observers. */
#include "lib/reactive/reactive.h"
#include "lib/storage/checks.h"

static void tell(reel_manager *manager, const reel_change_record *record, reel_change change)
{
    change.entity = record->entity;
    (void)reel_observers_notify(manager, change, record->last_order);
}

/* Tells of each row of a column write on its own. */
static void tell_rows(reel_manager *manager, const reel_change_record *record, reel_change change)
{
    for (size_t row = 0; row < record->count; row++) {
        change.entity = record->entities[row];
        (void)reel_observers_notify(manager, change, record->last_order);
    }
}

static void tell_group(reel_manager *manager, const reel_change_record *record,
                       reel_entity_group *group)
{
    reel_change change = {(reel_change_kind)reel_group_read(group, record), record->component,
                          .group = group};
    if (change.kind == 0)
        return;
    if (record->kind == REEL_RECORD_WRITE) {
        tell_rows(manager, record, change);
        return;
    }
    if (record->kind == REEL_RECORD_REPLACE)
        change.old_value = record->replaced;
    if (record->kind == REEL_RECORD_REPLACE || change.kind != REEL_GROUP_UPDATED) {
        tell(manager, record, change);
        return;
    }
    for (size_t at = 0; at < record->from->column_count; at++) {
        const reel_member *member = &record->from->columns[at];
        if (reel_group_follows_reshare(group, record, member)) {
            change.component = member->type->handle;
            change.old_value = member->shared->data;
            tell(manager, record, change);
        }
    }
}

static void tell_groups(reel_manager *manager, const reel_change_record *record)
{
    const reel_changes *changes = manager->changes;
    for (size_t at = 0; (changes->kinds & REEL_MEMBERSHIP_KINDS) && at < changes->groups.count;
         at++)
        if (changes->groups.items[at]->observers > 0)
            tell_group(manager, record, changes->groups.items[at]);
}

static void tell_losses(reel_manager *manager, const reel_change_record *record)
{
    for (size_t at = 0; at < record->from->member_count; at++) {
        const reel_member *member = &record->from->members[at];
        reel_change change = {.kind = REEL_COMPONENT_REMOVED, .component = member->type->handle};
        if (member->shared)
            change.old_value = member->shared->data;
        else if (record->lost)
            change.old_value = record->lost[at];

        if (reel_move_reshares(record->to, member))
            change.kind = REEL_COMPONENT_REPLACED;
        else if (reel_archetype_has(record->to, change.component))
            continue;
        tell(manager, record, change);
    }
}

static void tell_move(reel_manager *manager, const reel_change_record *record)
{
    if (record->from->id == REEL_NOWHERE)
        tell(manager, record, (reel_change){.kind = REEL_ENTITY_CREATED});
    tell_losses(manager, record);
    for (size_t at = 0; at < record->to->member_count; at++)
        if (!reel_archetype_has(record->from, record->to->components[at]))
            tell(manager, record,
                 (reel_change){REEL_COMPONENT_ADDED, .component = record->to->components[at]});
    tell_groups(manager, record);
    if (record->to->id == REEL_NOWHERE)
        tell(manager, record, (reel_change){.kind = REEL_ENTITY_DESTROYED});
}

static void tell_write(reel_manager *manager, const reel_change_record *record)
{
    reel_change change = {.kind = REEL_COLUMN_WRITTEN,
                          .component = record->component,
                          .entities = record->entities,
                          .count = record->count,
                          .allocation = record->allocation};
    tell(manager, record, change);
    if (manager->changes->by_entity.count > 0)
        tell_rows(manager, record, change);
    tell_groups(manager, record);
}

static void deliver_record(reel_manager *manager, const reel_change_record *record)
{
    switch (record->kind) {
    case REEL_RECORD_MOVE:
        tell_move(manager, record);
        break;
    case REEL_RECORD_REPLACE:
        tell(manager, record,
             (reel_change){REEL_COMPONENT_REPLACED, record->component,
                           .old_value = record->replaced});
        tell_groups(manager, record);
        break;
    case REEL_RECORD_WRITE:
        tell_write(manager, record);
        break;
    case REEL_RECORD_RELEASE:
        tell(manager, record, (reel_change){.kind = REEL_ENTITY_RELEASED});
        reel_observers_forget_entity(manager, record->entity);
        break;
    case REEL_RECORD_GROUP:
        tell(manager, record, (reel_change){REEL_GROUP_CREATED, .group = record->group});
        break;
    }
}

void reel_changes_deliver(reel_manager *manager)
{
    reel_changes *changes = manager->changes;
    if (changes->delivering > 0 || reel_is_locked(manager))
        return;
    changes->delivering++;
    /* What observers change joins the end of the list, which may move it. */
    for (size_t at = 0; at < changes->records.count; at++) {
        const reel_change_record record = changes->records.items[at];
        deliver_record(manager, &record);
    }
    changes->delivering--;
    changes->records.count = 0;
    changes->announced.entities.count = 0;
    reel_values_clear(manager, &changes->saved);
}

reel_status reel_changes_report(reel_manager *manager)
{
    if (reel_is_locked(manager))
        return REEL_OK;
    const reel_status status = reel_writes_record(manager);
    if (manager->changes->records.count > 0)
        reel_changes_deliver(manager);
    return status;
}

reel_status reel_changes_announce(reel_manager *manager, const reel_entity *entities, size_t count,
                                  bool *told)
{
    reel_changes *changes = manager->changes;
    bool has_room = reel_handle_set_reserve(&manager->allocator, &changes->announced, count,
                                            manager->slot_count);
    changes->delivering++;
    for (size_t at = 0; has_room && at < count; at++) {
        /* An observer that destroys other entities uses up some of the room. */
        has_room = reel_handle_set_reserve(&manager->allocator, &changes->announced, 1,
                                           manager->slot_count);
        const reel_change change = {REEL_ENTITY_DESTROYING, .entity = entities[at]};
        if (has_room && reel_locate(manager, entities[at]) &&
            reel_handle_set_add(&changes->announced, entities[at]))
            *told |= reel_observers_notify(manager, change, changes->last_order);
    }
    changes->delivering--;
    return has_room ? REEL_OK : REEL_OUT_OF_MEMORY(manager);
}
