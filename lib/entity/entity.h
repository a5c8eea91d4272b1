/* What the calls that make and change entities are built from. */
#ifndef REEL_LIB_ENTITY_H
#define REEL_LIB_ENTITY_H

#include "lib/storage/checks.h"

/* archetypes.c */

/* A change to a set of components. What is added or given a value wins over what is removed. */
typedef struct reel_edit {
    reel_component_mask add;
    reel_component_mask remove;
    bool removes_all;
    const reel_component_value *values;
    size_t value_count;
} reel_edit;

/* Finds or makes the archetype that a valid edit leads to. NULL if memory runs out. */
reel_archetype_data *reel_archetype_after(reel_manager *manager, reel_archetype_data *source,
                                          const reel_edit *edit);

/* The same from the empty archetype, for one that lasts as long as the manager. */
reel_archetype_data *reel_archetype_keep(reel_manager *manager, const reel_edit *edit);
bool reel_archetypes_start(reel_manager *manager);
void reel_archetype_free(reel_manager *manager, reel_archetype_data *archetype);
bool reel_archetypes_differ_only_in_tags(const reel_archetype_data *a,
                                         const reel_archetype_data *b);

/* selection.c */

/* Lists the entities that a call reaches in the manager's `selection`: each once, children first.
 * Dead roots are skipped. */
reel_status reel_select(reel_manager *manager, const reel_entity *roots, size_t count,
                        reel_recursion recursion);

/* edit.c */

typedef enum reel_edit_mode {
    REEL_EDIT_ROWS,
    REEL_EDIT_ALLOCATIONS, /* One that is selected whole keeps its columns, if it can. */
    REEL_EDIT_WAITED       /* It has waited for a pin, and goes before the others that wait. */
} reel_edit_mode;

/* Applies a valid edit to all of the manager's selection, or to none. Call it unlocked. */
reel_status reel_edit_selection(reel_manager *manager, const reel_edit *edit, reel_edit_mode mode);

/* create.c */

/* What new entities are made from. The values must be valid and lie outside every allocation. */
typedef struct reel_prototype {
    reel_archetype_data *archetype;
    const reel_component_value *values;
    size_t value_count;
} reel_prototype;

/* reel_entities_create(), for an unlocked manager. */
reel_status reel_create_from(reel_manager *manager, const reel_prototype *prototype,
                             reel_entity parent, size_t count, reel_entity *entities);

/* template.c */

void reel_templates_release(reel_manager *manager);

/* commands.c */

/* How many commands have been recorded since the buffer was last empty. */
size_t reel_commands_count(const reel_commands *commands);

/* Applies the commands from `*next` up to `end`, as reel_commands_apply() does, and advances
 * `*next`. Ranges may be applied in any order; clear the buffer after the last. */
reel_status reel_commands_apply_range(reel_commands *commands, size_t *next, size_t end);

#endif
