/* The compiler's side of a layout. */
#ifndef REEL_COMPILED_STORED_LAYOUT_H
#define REEL_COMPILED_STORED_LAYOUT_H

#include "lib/support/counted.h"
#include "lib/support/table.h"
#include "systems/compiled/layout.h"

/* The view's arrays follow it in one allocation. */
typedef struct reel_stored_layout {
    reel_counted counted;
    reel_layout view;
    reel_table targets_by_id, targets_by_name, properties_by_id, properties_by_name;
} reel_stored_layout;

/* Fills the tables from the view. False if memory ran out. */
bool reel_layout_index_names(reel_stored_layout *stored);

void reel_layout_retain(const reel_layout *layout);

/* Ignores NULL. */
void reel_layout_release(const reel_layout *layout);

#endif
