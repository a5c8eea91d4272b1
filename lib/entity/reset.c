/* Emptying a manager. */
#include "lib/entity/entity.h"
#include "lib/reactive/reactive.h"
#include "lib/storage/links.h"
#include "lib/storage/slots.h"

static reel_status check_unretained(reel_manager *manager)
{
    if (manager->retains.count == 0)
        return REEL_OK;
    const reel_retain *retain = &manager->retains.items[0];
    return REEL_REFUSE(manager, REEL_ERROR_PHASE,
                       "cannot reset: " REEL_ENTITY_FORMAT " is retained%s%s",
                       REEL_ENTITY_ARGUMENTS(retain->entity), retain->owner ? " by " : "",
                       retain->owner ? retain->owner : "");
}

static reel_status select_roots(reel_manager *manager)
{
    manager->selection.count = 0;
    for (uint32_t index = 1; index < manager->slot_count; index++) {
        const reel_entity entity = reel_entity_at(manager, index);
        if (reel_locate(manager, entity) && reel_links_of(manager, index).parent == 0 &&
            !REEL_ARRAY_PUSH(&manager->allocator, &manager->selection, entity))
            return REEL_OUT_OF_MEMORY(manager);
    }
    return REEL_OK;
}

static bool has_entities(const reel_manager *manager)
{
    for (size_t id = 0; id < manager->archetypes.count; id++)
        if (manager->archetypes.items[id] && manager->archetypes.items[id]->entity_count > 0)
            return true;
    return false;
}

reel_status reel_manager_reset(reel_manager *manager)
{
    REEL_TRY(reel_check_unlocked(manager, "reset"));
    if (manager->changes->delivering > 0)
        return REEL_REFUSE(manager, REEL_ERROR_PHASE, "cannot reset from inside an observer");
    REEL_TRY(check_unretained(manager));
    REEL_TRY(select_roots(manager));
    REEL_TRY(reel_entities_destroy(manager, manager->selection.items, manager->selection.count,
                                   REEL_BOTH));

    /* Entities that observers made or retained meanwhile stay, so their slots cannot be reused. */
    if (has_entities(manager))
        return REEL_OK;
    for (size_t at = 0; at < manager->changes->collectors.count; at++)
        if (!manager->changes->collectors.items[at]->is_of_index)
            manager->changes->collectors.items[at]->gathered.entities.count = 0;
    if (manager->retains.count == 0)
        reel_slots_restart(manager);
    return REEL_OK;
}
