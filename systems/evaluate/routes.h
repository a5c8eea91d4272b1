/* Where each section's samples go: to which rigs, and to which lanes of their poses.
 *
 * A section on its own document's rig keeps the moves that were compiled with it. Any other is
 * routed by name, channel by channel, and gets moves of its own. */
#ifndef REEL_EVALUATE_ROUTES_H
#define REEL_EVALUATE_ROUTES_H

#include "systems/evaluate/pieces.h"
#include "systems/timeline/walk.h"

/* How one player's names are read. Empty when zeroed, and it keeps its memory. */
typedef struct reel_router {
    reel_entity player;
    reel_entity rig;
    const reel_layout *layout; /* of the player's document */
    const reel_layout_mask *mask;
    uint32_t root_motion; /* a target, or REEL_NO_INDEX */
    uint32_t rank;        /* the player's place in the order of blending */
    reel_table facts;     /* which targets are aliased, spawned or absent */
} reel_router;

/* Each of these returns false if memory ran out. */
bool reel_router_begin(reel_animator *animator, reel_router *router, reel_entity player,
                       const reel_layout *layout, uint32_t rank);

/* Shows it a visit. All must be shown before any is routed. */
bool reel_router_note(reel_animator *animator, reel_router *router, const reel_walk *walk,
                      uint32_t visit);

/* Adds the pieces of a VALUES visit, whose entity is `section`, and takes its cost off `*work`. */
bool reel_router_route(reel_animator *animator, const reel_router *router, const reel_walk *walk,
                       uint32_t visit, reel_entity section, reel_pieces *pieces, long *work);

void reel_router_release(const reel_allocator *allocator, reel_router *router);

#endif
