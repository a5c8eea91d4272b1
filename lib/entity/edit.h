/* The one way in which entities gain, lose and replace components. */
#ifndef REEL_LIB_EDIT_H
#define REEL_LIB_EDIT_H

#include "lib/entity/archetypes.h"

typedef enum reel_edit_mode {
    REEL_EDIT_ROWS,
    REEL_EDIT_ALLOCATIONS, /* One that is selected whole keeps its columns, if it can. */
    REEL_EDIT_WAITED       /* It has waited for a pin, and goes before the others that wait. */
} reel_edit_mode;

/* Applies a valid edit to all of the manager's selection, or to none. Call it unlocked. */
reel_status reel_edit_selection(reel_manager *manager, const reel_edit *edit, reel_edit_mode mode);

#endif
