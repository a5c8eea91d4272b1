/* Retained entities. */
#include "lib/reactive/reactive.h"
#include "lib/storage/checks.h"
#include "lib/storage/slots.h"

#include <stdio.h>

/* Finds the owner's retain of an entity, or anybody's for NULL. */
static bool find(const reel_manager *manager, reel_entity entity, const char *owner, uint32_t *at)
{
    size_t cursor = 0;
    while (reel_table_next(&manager->retains_by_entity, reel_entity_bits(entity), &cursor, at))
        if (!owner || strcmp(manager->retains.items[*at].owner, owner) == 0)
            return true;
    return false;
}

static reel_status check_owner(reel_manager *manager, const char **owner)
{
    if (manager->desc.check_retains)
        return reel_check_name(manager, *owner, "owner");
    *owner = NULL;
    return REEL_OK;
}

reel_status reel_entity_retain(reel_manager *manager, reel_entity entity, const char *owner)
{
    REEL_TRY(reel_check_changeable(manager, entity, "retain", (reel_component){0}));
    REEL_TRY(check_owner(manager, &owner));
    uint32_t at;
    if (owner && find(manager, entity, owner, &at))
        return REEL_REFUSE(manager, REEL_ERROR_DUPLICATE,
                           "\"%s\" retains " REEL_ENTITY_FORMAT " already", owner,
                           REEL_ENTITY_ARGUMENTS(entity));

    const reel_allocator *allocator = &manager->allocator;
    const size_t count = manager->retains.count;
    const reel_retain retain = {entity, owner ? reel_string_copy(allocator, owner) : NULL};
    if ((owner && !retain.owner) || !REEL_ARRAY_RESERVE(allocator, &manager->retains, count + 1) ||
        !reel_table_insert(allocator, &manager->retains_by_entity, reel_entity_bits(entity),
                           (uint32_t)count)) {
        reel_string_release(allocator, retain.owner);
        return REEL_OUT_OF_MEMORY(manager);
    }
    manager->retains.items[manager->retains.count++] = retain;
    reel_location_at(manager, entity.index)->is_retained = true;
    return REEL_OK;
}

static void remove_retain(reel_manager *manager, uint32_t at)
{
    reel_table *table = &manager->retains_by_entity;
    reel_retain *retains = manager->retains.items;
    const uint32_t last = (uint32_t)--manager->retains.count;
    reel_string_release(&manager->allocator, retains[at].owner);
    reel_table_remove(table, reel_entity_bits(retains[at].entity), at);
    if (at == last)
        return;
    retains[at] = retains[last];
    reel_table_remove(table, reel_entity_bits(retains[at].entity), last);
    (void)reel_table_insert(&manager->allocator, table, reel_entity_bits(retains[at].entity), at);
}

reel_status reel_entity_release(reel_manager *manager, reel_entity entity, const char *owner)
{
    REEL_TRY(reel_check_unlocked(manager, "release an entity"));
    REEL_TRY(check_owner(manager, &owner));
    uint32_t at;
    if (!find(manager, entity, owner, &at))
        return REEL_REFUSE(manager, REEL_ERROR_NOT_FOUND,
                           REEL_ENTITY_FORMAT " is not retained by %s",
                           REEL_ENTITY_ARGUMENTS(entity), owner ? owner : "anything");
    REEL_TRY(reel_changes_reserve(manager, (reel_change_cost){.records = 1}));
    remove_retain(manager, at);
    if (find(manager, entity, NULL, &at))
        return REEL_OK;

    reel_location *location = reel_location_at(manager, entity.index);
    location->is_retained = false;
    if (location->allocation == REEL_NOWHERE) {
        reel_slot_free(manager, entity.index, location);
        reel_changes_record_release(manager, entity);
        reel_changes_deliver(manager);
    }
    return REEL_OK;
}

static void describe(const reel_manager *manager, const reel_retain *retain, const char *ending,
                     char line[REEL_MESSAGE_SIZE])
{
    (void)snprintf(line, REEL_MESSAGE_SIZE,
                   "%.200s: " REEL_ENTITY_FORMAT " (%s) is retained%s%.200s%s", manager->desc.name,
                   REEL_ENTITY_ARGUMENTS(retain->entity),
                   reel_locate(manager, retain->entity) ? "alive" : "destroyed",
                   retain->owner ? " by " : "", retain->owner ? retain->owner : "", ending);
}

reel_status reel_manager_print_retained(reel_manager *manager, reel_writer writer)
{
    if (!manager)
        return REEL_ERROR_ARGUMENT;
    REEL_REQUIRE(manager, writer.write, "the writer");
    for (size_t at = 0; at < manager->retains.count; at++) {
        char line[REEL_MESSAGE_SIZE];
        describe(manager, &manager->retains.items[at], "\n", line);
        REEL_TRY(reel_manager_write(manager, writer, line));
    }
    return REEL_OK;
}

void reel_retains_release(reel_manager *manager)
{
    const reel_log log = manager->desc.log;
    for (size_t at = 0; at < manager->retains.count; at++) {
        char line[REEL_MESSAGE_SIZE];
        describe(manager, &manager->retains.items[at], "", line);
        if (log.write)
            log.write(log.context, line);
        reel_string_release(&manager->allocator, manager->retains.items[at].owner);
    }
    REEL_ARRAY_RELEASE(&manager->allocator, &manager->retains);
    reel_table_release(&manager->allocator, &manager->retains_by_entity);
}
