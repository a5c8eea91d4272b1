/* Which nodes the constraints of a walk are about, and the order in which they run. */
#ifndef REEL_TIMELINE_CONSTRAINTS_H
#define REEL_TIMELINE_CONSTRAINTS_H

#include "systems/timeline/routes.h"

typedef struct reel_routed_constraint {
    const reel_entry *entry;
    uint32_t visit;
    uint32_t destination; /* its player's own */
    reel_entity holder;
    uint64_t order; /* as in reel_route */
    float share;    /* likewise */
    int32_t layer;  /* its player's */
    reel_node_ref node, to, pole;
    bool is_additive;    /* its player is */
    bool waits;          /* once ordered: it depends on one since the last that waits */
    reel_matrix past[2]; /* for the caller: where `to` was at its start and at its end */
} reel_routed_constraint;

/* Empty when zeroed, and it keeps its memory. */
typedef struct reel_constraint_list {
    REEL_ARRAY(reel_routed_constraint) all, spare;
    REEL_ARRAY(uint32_t) ordered; /* indexes into `all` */
    REEL_ARRAY(struct reel_constraint_search) searches;
    reel_table last_by_node;
    size_t last_to_wait; /* its index in `ordered` */
} reel_constraint_list;

static inline reel_routed_constraint *reel_constraint_in_order(const reel_constraint_list *list,
                                                               size_t place)
{
    return &list->all.items[list->ordered.items[place]];
}

bool reel_walk_has_constraints(const reel_walk *walk);

/* The node that a target of the sequence holding `visit` means, if any. Takes REEL_NO_INDEX. */
reel_node_ref reel_router_find_node(const reel_router *router, const reel_walk *walk,
                                    uint32_t visit, uint32_t target);

/* Whether a node exists and can be moved in that way. */
bool reel_node_takes(const reel_skeleton *skeleton, uint32_t node, reel_constraint_kind kind);

/* The highest node that a constraint moves. */
static inline uint32_t reel_constraint_top(const reel_skeleton *skeleton, uint32_t node,
                                           reel_constraint_kind kind)
{
    return kind == REEL_CONSTRAINT_REACH ? skeleton->links[skeleton->links[node].parent].parent
                                         : node;
}

enum {
    REEL_MOST_MOVED = 3
};

/* The properties that a constraint on a node writes, by index. Returns how many. */
size_t reel_constraint_writes(const reel_layout *layout, uint32_t node,
                              const reel_constraint *constraint, uint32_t moved[REEL_MOST_MOVED]);

/* Both give false if memory ran out. This one adds a CONSTRAINT visit of the router's player,
 * unless a node that it needs is missing or masked. */
bool reel_constraints_add(const reel_allocator *allocator, reel_constraint_list *list,
                          const reel_router *router, const reel_walk *walk, uint32_t visit,
                          reel_entity holder);

/* Fills `ordered`, each after those that it depends on: with all of them, or if there is a `wanted`
 * node only with those that it depends on. A circle is cut where it closes. */
bool reel_constraints_order(const reel_allocator *allocator, reel_constraint_list *list,
                            const reel_router *router, reel_node_ref wanted);

void reel_constraints_release(const reel_allocator *allocator, reel_constraint_list *list);

#endif
