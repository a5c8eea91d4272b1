/* Checking arguments, and explaining what was refused. */
#include "lib/storage/checks.h"

reel_status reel_check_unlocked(reel_manager *manager, const char *action)
{
    if (!manager)
        return REEL_ERROR_ARGUMENT;
    if (reel_is_locked(manager))
        return REEL_REFUSE(manager, REEL_ERROR_LOCKED, "cannot %s: the structure is locked",
                           action);
    return REEL_OK;
}

reel_status reel_check_changeable(reel_manager *manager, reel_entity entity, const char *action,
                                  reel_component component)
{
    if (!manager)
        return REEL_ERROR_ARGUMENT;
    const bool is_alive = reel_locate(manager, entity);
    if (is_alive && !reel_is_locked(manager))
        return REEL_OK;

    const reel_status status = is_alive ? REEL_ERROR_LOCKED : REEL_ERROR_STALE;
    const char *cause =
        is_alive ? "the structure is locked; use a command buffer" : "it is not alive";
    const reel_component_type *type = reel_type_of(manager, component);
    if (type)
        return REEL_REFUSE(manager, status, "cannot %s \"%s\" on " REEL_ENTITY_FORMAT ": %s",
                           action, type->desc.name, REEL_ENTITY_ARGUMENTS(entity), cause);
    return REEL_REFUSE(manager, status, "cannot %s " REEL_ENTITY_FORMAT ": %s", action,
                       REEL_ENTITY_ARGUMENTS(entity), cause);
}

reel_status reel_check_entity(reel_manager *manager, reel_entity entity, const char *action)
{
    if (reel_locate(manager, entity))
        return REEL_OK;
    return REEL_REFUSE(manager, REEL_ERROR_STALE,
                       "cannot %s " REEL_ENTITY_FORMAT ": it is not alive", action,
                       REEL_ENTITY_ARGUMENTS(entity));
}

reel_status reel_check_entities(reel_manager *manager, const reel_entity *entities, size_t count,
                                const char *action)
{
    REEL_REQUIRE(manager, entities || count == 0, "the list of entities");
    for (size_t at = 0; at < count; at++)
        if (!reel_locate(manager, entities[at]))
            return reel_check_entity(manager, entities[at], action);
    return REEL_OK;
}

reel_status reel_check_parent(reel_manager *manager, reel_entity parent)
{
    if (reel_entity_equal(parent, REEL_NO_ENTITY))
        return REEL_OK;
    return reel_check_entity(manager, parent, "give a child to");
}

reel_status reel_check_name(reel_manager *manager, const char *name, const char *kind)
{
    if (name && name[0] != '\0')
        return REEL_OK;
    return REEL_REFUSE(manager, REEL_ERROR_ARGUMENT, "the %s has no name", kind);
}

reel_status reel_check_recursion(reel_manager *manager, reel_recursion recursion)
{
    if (recursion == REEL_THIS || recursion == REEL_CHILDREN || recursion == REEL_BOTH)
        return REEL_OK;
    return REEL_REFUSE(manager, REEL_ERROR_ARGUMENT, "%d is not a reel_recursion", (int)recursion);
}

reel_status reel_check_component(reel_manager *manager, reel_component component)
{
    if (reel_type_of(manager, component))
        return REEL_OK;
    return REEL_REFUSE(manager, REEL_ERROR_STALE, "component %lu is not registered",
                       (unsigned long)component.id);
}

reel_status reel_check_mask(reel_manager *manager, reel_component_mask mask)
{
    REEL_REQUIRE(manager, mask.components || mask.count == 0, "the mask's array");
    for (size_t at = 0; at < mask.count; at++)
        REEL_TRY(reel_check_component(manager, mask.components[at]));
    return REEL_OK;
}

reel_status reel_check_copyable(reel_manager *manager, const reel_component_type *type)
{
    if (reel_type_can_copy(type))
        return REEL_OK;
    return REEL_REFUSE(manager, REEL_ERROR_TYPE,
                       "cannot copy \"%s\": it has a destroy hook but no copy hook",
                       type->desc.name);
}

reel_status reel_check_values(reel_manager *manager, const reel_component_value *values,
                              size_t count)
{
    REEL_REQUIRE(manager, values || count == 0, "the array of values");
    for (size_t at = 0; at < count; at++) {
        REEL_TRY(reel_check_component(manager, values[at].component));
        const reel_component_type *type = reel_type_of(manager, values[at].component);
        if (values[at].value)
            REEL_TRY(reel_check_copyable(manager, type));
        for (size_t earlier = 0; earlier < at; earlier++)
            if (values[earlier].component.id == type->handle.id)
                return REEL_REFUSE(manager, REEL_ERROR_DUPLICATE, "\"%s\" is given two values",
                                   type->desc.name);
    }
    return REEL_OK;
}

reel_status reel_check_unique(reel_manager *manager, const reel_component_type *type,
                              reel_entity holder, size_t gainers)
{
    if (gainers == 0)
        return REEL_OK;
    if (holder.index != 0)
        return REEL_REFUSE(manager, REEL_ERROR_DUPLICATE,
                           "\"%s\" is unique, and " REEL_ENTITY_FORMAT " has it", type->desc.name,
                           REEL_ENTITY_ARGUMENTS(holder));
    if (gainers > 1)
        return REEL_REFUSE(manager, REEL_ERROR_DUPLICATE,
                           "\"%s\" is unique, so %zu entities cannot have it", type->desc.name,
                           gainers);
    return REEL_OK;
}

reel_status reel_manager_read_desc(reel_manager *manager, void *defaults, const void *given,
                                   const char *type_name)
{
    reel_error error;
    const reel_status status = reel_desc_read(defaults, given, type_name, &error);
    return status == REEL_OK ? REEL_OK : REEL_REFUSE(manager, status, "%s", error.message);
}

reel_status reel_manager_write(reel_manager *manager, reel_writer writer, const char *text)
{
    if (writer.write(writer.context, text, strlen(text)))
        return REEL_OK;
    return REEL_REFUSE(manager, REEL_ERROR_IO, "the writer failed");
}

reel_status reel_check_archetype(reel_manager *manager, reel_archetype archetype)
{
    if (reel_archetype_named(manager, archetype))
        return REEL_OK;
    return REEL_REFUSE(manager, REEL_ERROR_STALE, "archetype %lu is not registered",
                       (unsigned long)archetype.id);
}
