/** @file
 * Command buffers: structural changes, recorded under the lock and applied after it.
 *
 * Each task records into a buffer of its own, on any thread. Applying the buffers in the order of
 * their tasks then gives a result that does not depend on threads. A buffer keeps its memory, so
 * recording stops allocating once it has seen its largest load.
 */
#ifndef REEL_COMMANDS_H
#define REEL_COMMANDS_H

#include <reel/entity.h>

REEL_BEGIN_DECLS

/** A list of changes to one manager. */
typedef struct reel_commands reel_commands;

/** Makes an empty buffer, to be destroyed before its manager. Any thread, under the lock. */
REEL_API reel_status reel_commands_create(reel_manager *manager, reel_commands **commands);

/** Frees the buffer with whatever it has not applied. Ignores NULL. */
REEL_API void reel_commands_destroy(reel_commands *commands);

/** Why the last failed call on the buffer failed. */
REEL_API const char *reel_commands_message(const reel_commands *commands);

/** Records reel_entity_create(). `entity`, which may be NULL, receives a stand-in that means
 * something only as an entity or a parent in this buffer, until it is applied or cleared. */
REEL_API reel_status reel_commands_create_entity(reel_commands *commands, reel_archetype archetype,
                                                 reel_entity parent, reel_entity *entity);

/** Records reel_entity_destroy(). */
REEL_API reel_status reel_commands_destroy_entity(reel_commands *commands, reel_entity entity,
                                                  reel_recursion recursion);

/** Records reel_entity_add(). */
REEL_API reel_status reel_commands_add(reel_commands *commands, reel_entity entity,
                                       reel_component component, reel_recursion recursion);

/** Records reel_entity_remove(). */
REEL_API reel_status reel_commands_remove(reel_commands *commands, reel_entity entity,
                                          reel_component component, reel_recursion recursion);

/** Records the exchange of one tag, or other component, for another in a single move. */
REEL_API reel_status reel_commands_swap(reel_commands *commands, reel_entity entity,
                                        reel_component remove, reel_component add);

/** Records reel_entity_set(), with a copy of the value. */
REEL_API reel_status reel_commands_set(reel_commands *commands, reel_entity entity,
                                       reel_component component, const void *value);

/** Records reel_entity_set_parent(). */
REEL_API reel_status reel_commands_set_parent(reel_commands *commands, reel_entity entity,
                                              reel_entity parent);

/** Applies the commands in order and empties the buffer. One whose entity or parent has died is
 * dropped. One that is refused is dropped too, and the first refusal is returned at the end.
 * REEL_ERROR_MEMORY stops at the command that failed, and the next call goes on from there. */
REEL_API reel_status reel_commands_apply(reel_commands *commands);

/** Forgets what has not been applied. */
REEL_API void reel_commands_clear(reel_commands *commands);

REEL_END_DECLS

#endif
