/* The compiler's side of a revision. */
#ifndef REEL_COMPILED_STORED_REVISION_H
#define REEL_COMPILED_STORED_REVISION_H

#include "systems/compiled/revision.h"
#include "systems/compiled/stored_layout.h"
#include "systems/compiled/stored_timeline.h"

/* The view's arrays follow it in one allocation. */
typedef struct reel_stored_revision {
    reel_counted counted;
    reel_revision view;
    reel_table indexes; /* by a sequence's id */
    REEL_ARRAY(reel_stride) strides;
} reel_stored_revision;

#endif
