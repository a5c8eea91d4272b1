/* Looks up one component of many entities. Those that were made one after another mostly lie one
 * after another, and then each is found with one comparison. */
#ifndef REEL_STAGES_FINDER_H
#define REEL_STAGES_FINDER_H

#include "systems/scene/scene.h"

/* Good until the next structural change. */
typedef struct reel_finder {
    const reel_manager *manager;
    reel_component component;
    size_t value_size;
    const char *value;             /* of the last entity that was found */
    const reel_entity *next, *end; /* those whose values follow it */
} reel_finder;

#define REEL_FINDER(scene, name)                                     \
    ((reel_finder){.manager = (scene)->manager,                      \
                   .component = (scene)->components[REEL_ID_##name], \
                   .value_size = sizeof(reel_##name)})

/* As reel_entity_get(). */
static inline const void *reel_finder_get(reel_finder *finder, reel_entity entity)
{
    if (finder->next != finder->end && memcmp(finder->next, &entity, sizeof entity) == 0) {
        finder->next++;
        return finder->value += finder->value_size;
    }
    reel_neighbours after;
    finder->value =
        reel_entity_get_with_neighbours(finder->manager, entity, finder->component, &after);
    finder->next = after.entities;
    finder->end = after.count > 0 ? after.entities + after.count : after.entities;
    return finder->value;
}

#endif
