/* The columns that a base archetype gains for its variants; see archetype.h. */
#ifndef REEL_LIB_SIDE_COLUMNS_H
#define REEL_LIB_SIDE_COLUMNS_H

#include "lib/storage/archetype.h"

/* Gives a base, and each of its allocations, a column of zeroes for a type that has none. */
bool reel_side_column_add(reel_manager *manager, reel_archetype_data *base,
                          reel_component_type *type);

/* Moves all of an allocation's to blocks of another capacity, or none. A new one gets its first. */
bool reel_side_columns_resize(reel_manager *manager, reel_allocation *allocation,
                              uint32_t capacity);

void reel_side_columns_close(reel_manager *manager, reel_allocation *allocation);
void reel_side_columns_release(reel_manager *manager, reel_archetype_data *base);

#endif
