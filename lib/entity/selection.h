/* Listing, in the manager's `selection`, the entities that a call reaches. */
#ifndef REEL_LIB_SELECTION_H
#define REEL_LIB_SELECTION_H

#include <reel/ecs.h>

/* Each entity once, children first. Dead roots are skipped. */
reel_status reel_select(reel_manager *manager, const reel_entity *roots, size_t count,
                        reel_recursion recursion);

/* reel_entities_destroy(), with the selection as its list. */
reel_status reel_destroy_selection(reel_manager *manager, reel_recursion recursion);

/* Refuses a list that is null or names a dead entity. */
reel_status reel_check_entities(reel_manager *manager, const reel_entity *entities, size_t count,
                                const char *action);

#endif
