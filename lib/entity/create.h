/* Making entities that start from given values. */
#ifndef REEL_LIB_CREATE_H
#define REEL_LIB_CREATE_H

#include "lib/storage/archetype.h"

/* What new entities are made from. The values must be valid and lie outside every allocation. */
typedef struct reel_prototype {
    reel_archetype_data *archetype;
    const reel_component_value *values;
    size_t value_count;
} reel_prototype;

/* reel_entities_create(), for an unlocked manager. */
reel_status reel_create_from(reel_manager *manager, const reel_prototype *prototype,
                             reel_entity parent, size_t count, reel_entity *entities);

#endif
