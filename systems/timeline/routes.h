/* Where each section's samples go, to which poses and to which of their lanes, and in what order
 * they blend there.
 *
 * A section that is played on its own document's layout keeps the moves that were compiled with it.
 * Any other is routed by name, channel by channel, and gets moves of its own. */
#ifndef REEL_TIMELINE_ROUTES_H
#define REEL_TIMELINE_ROUTES_H

#include "lib/support/sort.h"
#include "systems/timeline/root_edits.h"

#include <reel/entity.h>

typedef struct reel_node_ref {
    uint32_t destination; /* REEL_NO_INDEX for no node */
    uint32_t node;
} reel_node_ref;

#define REEL_NO_NODE_REF ((reel_node_ref){REEL_NO_INDEX, REEL_NO_NODE})

/* A pose that sections write to. */
typedef struct reel_destination {
    reel_entity rig;
    const reel_layout *layout;
    uint64_t serial; /* names the layout for the cache */
    /* By property: where it lies in a smaller pose, or REEL_NO_INDEX if it is left out. Each
     * channel then has a route of its own. NULL for the layout's pose. */
    const uint32_t *selection;
    reel_node_ref parent; /* that it hangs from, if `hangs` */
    bool hangs;
} reel_destination;

/* Sends a target of a player's document elsewhere. */
typedef struct reel_redirect {
    uint32_t from;
    uint32_t destination; /* REEL_NO_INDEX for nowhere */
    uint32_t to;          /* a target of that destination */
} reel_redirect;

/* How one player's names are read. */
typedef struct reel_route_rules {
    uint32_t destination;
    uint32_t rank;   /* its place in the order of blending */
    uint64_t serial; /* names its revision for the cache */
    const reel_layout_mask *mask;
    bool is_mask_the_rigs; /* it is from the destination's layout, and not the player's */
    int32_t layer;
    reel_blend blend;      /* for its absolute sections */
    uint32_t root_motion;  /* a target whose translation and rotation it leaves, or REEL_NO_INDEX */
    reel_root_choice held; /* what it holds in place, as its rig takes the motion */
    reel_shares shares;    /* of its blend space; all zero for the authored ones */
} reel_route_rules;

/* What one section writes to one destination. */
typedef struct reel_route {
    uint32_t destination;
    uint32_t visit;
    reel_entity section;
    uint64_t order; /* kept sections by player and then in turn; the active ones last */
    int64_t bias;   /* with its player's layer in the high bits */
    const reel_move *compiled_moves; /* its group's, or NULL if it has its own */
    uint32_t first_move, move_count;
    uint32_t channel;  /* its first */
    float share;       /* of its section's weight */
    uint8_t blend;     /* a reel_blend */
    bool is_routed;    /* as in reel_blend_input */
    bool stands_alone; /* it is a layer by itself */
} reel_route;

typedef REEL_ARRAY(reel_route) reel_route_list;
typedef REEL_ARRAY(reel_move) reel_move_list;

enum {
    REEL_CACHED_ROUTES = 256
};

/* The moves that were last worked out for a group, so that a crowd does that once. */
typedef struct reel_route_cache {
    struct reel_cached_route {
        struct reel_route_key {
            const reel_group *group;
            const reel_layout_mask *mask;
            uint64_t source, destination;
            uint32_t root_motion, nested_mask;
        } key;
        reel_move_list moves;
        reel_route_list routes; /* one for each weight in a mask */
    } entries[REEL_CACHED_ROUTES];
} reel_route_cache;

/* Empty when zeroed, and it keeps its memory. The caller fills the first five. */
typedef struct reel_router {
    REEL_ARRAY(reel_destination) destinations;
    reel_table destinations_by_rig;
    reel_route_rules rules;              /* of the player that it is at */
    REEL_ARRAY(reel_redirect) redirects; /* likewise; the first for a target counts */
    reel_route_cache *cache;             /* optional */

    reel_route_list routes, spare_routes;
    reel_move_list moves, spare_moves;
    reel_sort sort;
    reel_table target_states; /* by target: a redirect, or whether it is spawned */
} reel_router;

/* Empties everything but the cache. */
void reel_router_clear(reel_router *router);

/* Each of these returns false if memory ran out. This one turns to a player's walk. */
bool reel_router_begin(const reel_allocator *allocator, reel_router *router, const reel_walk *walk);

/* Adds the routes of a VALUES visit, and takes the cost off `*work`. */
bool reel_router_add(const reel_allocator *allocator, reel_router *router, const reel_walk *walk,
                     uint32_t visit, reel_entity section, long *work);

/* Sorts by destination and then into the order of blending, until `*is_done` or out of `*work`. */
bool reel_router_sort(const reel_allocator *allocator, reel_router *router, long *work,
                      bool *is_done);

/* Where a property of the sequence that holds a visit is. */
typedef struct reel_resolved {
    uint32_t destination; /* REEL_NO_INDEX for nowhere */
    uint32_t property;    /* in that one's layout */
    float share;          /* that the masks leave of a weight; above zero */
} reel_resolved;

reel_resolved reel_router_resolve(const reel_router *router, const reel_walk *walk, uint32_t visit,
                                  uint32_t property);

/* Where a target of that sequence is, as a destination and a target of its layout. Masks and spawn
 * tracks have no say. The destination is REEL_NO_INDEX if it is nowhere. */
reel_redirect reel_router_find_target(const reel_router *router, const reel_walk *walk,
                                      uint32_t visit, uint32_t target);

/* Whether some spawn track says that a target does not exist, and none says that it does. */
bool reel_router_is_absent(const reel_router *router, uint32_t target);

/* As in reel_route. */
uint64_t reel_router_order(const reel_router *router, const reel_walk *walk, uint32_t visit);

static inline const reel_move *reel_route_moves(const reel_router *router, const reel_route *route)
{
    return route->compiled_moves ? route->compiled_moves : router->moves.items + route->first_move;
}

/* Whether a sorted route is the first of its layer. */
bool reel_router_opens_layer(const reel_router *router, size_t index);

void reel_router_release(const reel_allocator *allocator, reel_router *router);
void reel_route_cache_release(const reel_allocator *allocator, reel_route_cache *cache);

#endif
