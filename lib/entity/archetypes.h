/* Finding and making archetypes. */
#ifndef REEL_LIB_ARCHETYPES_H
#define REEL_LIB_ARCHETYPES_H

#include "lib/storage/archetype.h"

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
bool reel_archetypes_start(reel_manager *manager);
void reel_archetype_free(reel_manager *manager, reel_archetype_data *archetype);
bool reel_archetypes_differ_only_in_tags(const reel_archetype_data *a,
                                         const reel_archetype_data *b);

#endif
