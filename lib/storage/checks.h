/* Checking arguments, and explaining what was refused. */
#ifndef REEL_LIB_CHECKS_H
#define REEL_LIB_CHECKS_H

#include "lib/storage/manager.h"

/* How messages name an entity. */
#define REEL_ENTITY_FORMAT "entity %lu.%lu"
#define REEL_ENTITY_ARGUMENTS(entity) (unsigned long)(entity).index, (unsigned long)(entity).serial

/* Each of these refuses with a message. `action` completes "cannot ...". The first two also refuse
 * a null manager. `component` is for the message, and may be zero. */
reel_status reel_check_unlocked(reel_manager *manager, const char *action);
reel_status reel_check_changeable(reel_manager *manager, reel_entity entity, const char *action,
                                  reel_component component);
reel_status reel_check_entity(reel_manager *manager, reel_entity entity, const char *action);
reel_status reel_check_entities(reel_manager *manager, const reel_entity *entities, size_t count,
                                const char *action);
reel_status reel_check_parent(reel_manager *manager, reel_entity parent);
reel_status reel_check_name(reel_manager *manager, const char *name, const char *kind);
reel_status reel_check_recursion(reel_manager *manager, reel_recursion recursion);
reel_status reel_check_component(reel_manager *manager, reel_component component);
reel_status reel_check_archetype(reel_manager *manager, reel_archetype archetype);
reel_status reel_check_mask(reel_manager *manager, reel_component_mask mask);
reel_status reel_check_copyable(reel_manager *manager, const reel_component_type *type);
reel_status reel_check_values(reel_manager *manager, const reel_component_value *values,
                              size_t count);

/* Refuses to give a unique component to more than one entity: `holder`, which may be zero, has it,
 * and `gainers` would get it. */
reel_status reel_check_unique(reel_manager *manager, const reel_component_type *type,
                              reel_entity holder, size_t gainers);

/* Reads a host's description, as reel_desc_read() does. */
reel_status reel_manager_read_desc(reel_manager *manager, void *defaults, const void *given,
                                   const char *type_name);

/* Writes text, or fails with REEL_ERROR_IO. */
reel_status reel_manager_write(reel_manager *manager, reel_writer writer, const char *text);

#endif
