/* Unique components. */
#include "lib/entity/pin.h"

#include <reel/reactive.h>

reel_entity reel_unique_entity(const reel_manager *manager, reel_component component)
{
    const reel_component_type *type = manager ? reel_type_of(manager, component) : NULL;
    return type && reel_entity_has(manager, type->holder, component) ? type->holder
                                                                     : REEL_NO_ENTITY;
}

/* The value may lie in an allocation, but not in the one that grows: that has no entities. */
static reel_status create_holder(reel_manager *manager, const reel_component_value *value)
{
    REEL_TRY(reel_check_unlocked(manager, "create an entity"));
    const reel_edit edit = {.values = value, .value_count = 1};
    const reel_prototype prototype = {
        reel_archetype_after(manager, manager->archetypes.items[REEL_EMPTY_ARCHETYPE], &edit),
        value, 1};
    if (!prototype.archetype)
        return REEL_OUT_OF_MEMORY(manager);
    return reel_create_from(manager, &prototype, REEL_NO_ENTITY, 1, NULL);
}

reel_status reel_unique_set(reel_manager *manager, reel_component component, const void *value)
{
    if (!manager)
        return REEL_ERROR_ARGUMENT;
    const reel_component_value given = {component, value};
    REEL_TRY(reel_check_values(manager, &given, 1));
    const reel_component_desc *desc = &reel_type_of(manager, component)->desc;
    if (desc->storage != REEL_STORAGE_UNIQUE)
        return REEL_REFUSE(manager, REEL_ERROR_TYPE, "\"%s\" is not a unique component",
                           desc->name);
    /* The lock lets only the present holder's value be replaced. */
    reel_entity holder = reel_waiting_holder(manager, reel_type_of(manager, component));
    if (holder.index == 0 || reel_is_locked(manager))
        holder = reel_unique_entity(manager, component);
    return holder.index != 0 ? reel_entity_set(manager, holder, component, value)
                             : create_holder(manager, &given);
}
