/** @file
 * Entities: their lives, their components and their hierarchy.
 *
 * Calls that return a status fail with REEL_ERROR_STALE for a dead entity, and with
 * REEL_ERROR_LOCKED for a structural change under the lock. One that touches many entities
 * changes all of them or none. The other calls leave no message, answer NULL, false or zero for
 * what is not there, and may be made from any thread while the structure is locked.
 */
#ifndef REEL_ENTITY_H
#define REEL_ENTITY_H

#include <reel/manager.h>

REEL_BEGIN_DECLS

/** Which part of an entity's subtree a call reaches. */
typedef enum reel_recursion {
    REEL_THIS = 1,     /**< The entity alone. */
    REEL_CHILDREN = 2, /**< Its descendants at every depth, without it. */
    REEL_BOTH = 3      /**< The entity and its descendants. */
} reel_recursion;

/** Whether two handles are the same. */
REEL_INLINE_API bool reel_entity_equal(reel_entity a, reel_entity b)
{
    return a.index == b.index && a.serial == b.serial;
}

/** Makes an entity with default values, as the last child of `parent` or with REEL_NO_ENTITY. */
REEL_API reel_status reel_entity_create(reel_manager *manager, reel_archetype archetype,
                                        reel_entity parent, reel_entity *entity);

/** Makes `count` entities at once. `entities` receives them, and may be NULL. */
REEL_API reel_status reel_entities_create(reel_manager *manager, reel_archetype archetype,
                                          reel_entity parent, size_t count, reel_entity *entities);

/** Copies an entity, with REEL_THIS, or its subtree, with REEL_BOTH, under the same parent. */
REEL_API reel_status reel_entity_duplicate(reel_manager *manager, reel_entity entity,
                                           reel_recursion recursion, reel_entity *duplicate);

/** Destroys entities, children first. With REEL_THIS the children become roots. It needs no
 * memory unless the manager is observed. */
REEL_API reel_status reel_entity_destroy(reel_manager *manager, reel_entity entity,
                                         reel_recursion recursion);

/** The same for a list, which may repeat an entity or name one inside another's subtree. */
REEL_API reel_status reel_entities_destroy(reel_manager *manager, const reel_entity *entities,
                                           size_t count, reel_recursion recursion);

/** Whether the handle names an entity of this manager now. */
REEL_API bool reel_entity_is_alive(const reel_manager *manager, reel_entity entity);

/** The entity's value, valid until the next structural change. NULL for a tag. */
REEL_API const void *reel_entity_get(const reel_manager *manager, reel_entity entity,
                                     reel_component component);

/** reel_entity_get() for each of a list. Where the entities lie scattered it is much faster, since
 * it fetches many from memory at once. It does nothing if either array is NULL. */
REEL_API void reel_entities_get(const reel_manager *manager, const reel_entity *entities,
                                size_t count, reel_component component, const void **values);

/** The entities whose values follow another's in memory, in order. It never grows. */
typedef struct reel_neighbours {
    const reel_entity *entities;
    size_t count;
} reel_neighbours;

/** As reel_entity_get(), and says whose values come next. A loop over entities that were made
 * together can then compare handles instead of looking each one up. */
REEL_API const void *reel_entity_get_with_neighbours(const reel_manager *manager,
                                                     reel_entity entity, reel_component component,
                                                     reel_neighbours *after);

/** As reel_entity_get() but for writing, which counts as a column write of one row. Where the
 * manager is observed and not locked, write before the next call on it. NULL for a constant shared
 * component. */
REEL_API void *reel_entity_get_mut(reel_manager *manager, reel_entity entity,
                                   reel_component component);

/** The value that an entity was given while an unfinished pass keeps it from moving, to read or
 * change until the pass ends and it arrives. Otherwise NULL. */
REEL_API void *reel_entity_get_waiting(reel_manager *manager, reel_entity entity,
                                       reel_component component);

/** Whether the entity has the component. */
REEL_API bool reel_entity_has(const reel_manager *manager, reel_entity entity,
                              reel_component component);

/** Whether the entity is alive and has every component of the mask. */
REEL_API bool reel_entity_has_all(const reel_manager *manager, reel_entity entity,
                                  reel_component_mask mask);

/** Whether the entity has some component of the mask. */
REEL_API bool reel_entity_has_any(const reel_manager *manager, reel_entity entity,
                                  reel_component_mask mask);

/** The entity's components in order of registration, valid until the next structural change. */
REEL_API reel_component_mask reel_entity_components(const reel_manager *manager,
                                                    reel_entity entity);

/** Adds a component with its default value, where it is missing. */
REEL_API reel_status reel_entity_add(reel_manager *manager, reel_entity entity,
                                     reel_component component, reel_recursion recursion);

/** Removes a component, where it is present. */
REEL_API reel_status reel_entity_remove(reel_manager *manager, reel_entity entity,
                                        reel_component component, reel_recursion recursion);

/** Removes every component. */
REEL_API reel_status reel_entity_remove_all(reel_manager *manager, reel_entity entity,
                                            reel_recursion recursion);

/** Adds and removes several components in one move. One that is in both masks stays. */
REEL_API reel_status reel_entity_change(reel_manager *manager, reel_entity entity,
                                        reel_component_mask add, reel_component_mask remove,
                                        reel_recursion recursion);

/** The same for a list. Where only tags change, an allocation that is listed whole and in order
 * keeps its columns. */
REEL_API reel_status reel_entities_change(reel_manager *manager, const reel_entity *entities,
                                          size_t count, reel_component_mask add,
                                          reel_component_mask remove);

/** Copies a value in, or the default for NULL, adding the component if it is missing. Replacing a
 * value that is not shared is not structural: under the lock it counts as a column write. */
REEL_API reel_status reel_entity_set(reel_manager *manager, reel_entity entity,
                                     reel_component component, const void *value);

/** The same for a component that must be new to the entity: REEL_ERROR_DUPLICATE if it is not. */
REEL_API reel_status reel_entity_insert(reel_manager *manager, reel_entity entity,
                                        reel_component component, const void *value);

/** Sets several different components in one move. Always structural. */
REEL_API reel_status reel_entity_set_values(reel_manager *manager, reel_entity entity,
                                            const reel_component_value *values, size_t count,
                                            reel_recursion recursion);

/** Sets the masked components to the values that `source` has: REEL_ERROR_NOT_FOUND if it lacks
 * one. `recursion` applies to `entity`. */
REEL_API reel_status reel_entity_copy(reel_manager *manager, reel_entity entity, reel_entity source,
                                      reel_component_mask mask, reel_recursion recursion);

/** Makes the entity the last child of `parent`, or a root with REEL_NO_ENTITY. No row moves.
 * REEL_ERROR_CYCLE if `parent` is in the entity's subtree. */
REEL_API reel_status reel_entity_set_parent(reel_manager *manager, reel_entity entity,
                                            reel_entity parent);

/** The entity's parent. */
REEL_API reel_entity reel_entity_parent(const reel_manager *manager, reel_entity entity);

/** The oldest of the entity's children. */
REEL_API reel_entity reel_entity_first_child(const reel_manager *manager, reel_entity entity);

/** The next child of the same parent. */
REEL_API reel_entity reel_entity_next_sibling(const reel_manager *manager, reel_entity entity);

/** The order of a walk. */
typedef enum reel_walk_order {
    REEL_PARENT_FIRST,
    REEL_CHILD_FIRST
} reel_walk_order;

/** Steps through the subtree of `root`, which is included, with no stack. Start with
 * REEL_NO_ENTITY as `previous`; a zeroed handle ends the walk. */
REEL_API reel_entity reel_entity_walk(const reel_manager *manager, reel_entity root,
                                      reel_entity previous, reel_walk_order order);

/** Writes one line of text without its end, as `entity 3.1 {position: 1 2 3, frozen}`. */
REEL_API reel_status reel_entity_print(reel_manager *manager, reel_entity entity,
                                       reel_writer writer);

REEL_END_DECLS

#endif
