#include "systems/timeline/constraints.h"

enum {
    DEPENDENCIES = 3
};

/* A constraint's state in a depth-first search. */
typedef struct reel_constraint_search {
    uint32_t earlier; /* the one before it on the same node */
    uint32_t caller;
    uint32_t dependencies[DEPENDENCIES];
    uint32_t next;  /* of those */
    uint32_t place; /* in the order, counted from one; zero until it has one */
    bool is_reached;
} search;

static const reel_skeleton *skeleton_of(const reel_router *router, reel_node_ref ref)
{
    return &router->destinations.items[ref.destination].layout->skeleton;
}

bool reel_walk_has_constraints(const reel_walk *walk)
{
    for (size_t at = 0; at < walk->visits.count; at++)
        if (walk->visits.items[at].entry->kind == REEL_ENTRY_CONSTRAINT)
            return true;
    return false;
}

reel_node_ref reel_router_find_node(const reel_router *router, const reel_walk *walk,
                                    uint32_t visit, uint32_t target)
{
    if (target == REEL_NO_INDEX)
        return REEL_NO_NODE_REF;
    const reel_redirect found = reel_router_find_target(router, walk, visit, target);
    const uint32_t node =
        found.destination != REEL_NO_INDEX
            ? router->destinations.items[found.destination].layout->targets[found.to].node
            : REEL_NO_INDEX;
    return node != REEL_NO_INDEX ? (reel_node_ref){found.destination, node} : REEL_NO_NODE_REF;
}

bool reel_node_takes(const reel_skeleton *skeleton, uint32_t node, reel_constraint_kind kind)
{
    const reel_node_links *own = &skeleton->links[node];
    if (kind != REEL_CONSTRAINT_REACH)
        return own->count > 0 && !own->fixed;
    const reel_node_links *middle =
        own->count > 0 && own->parent != REEL_NO_NODE ? &skeleton->links[own->parent] : NULL;
    return middle && middle->parent != REEL_NO_NODE && !middle->fixed &&
           !skeleton->links[middle->parent].fixed;
}

size_t reel_constraint_writes(const reel_layout *layout, uint32_t node,
                              const reel_constraint *constraint, uint32_t moved[REEL_MOST_MOVED])
{
    static const char *const names[REEL_MOST_MOVED] = {"rotation", "translation", "scale"};
    const bool is_reach = constraint->kind == REEL_CONSTRAINT_REACH;
    const size_t most = is_reach ? 2 : constraint->kind == REEL_CONSTRAINT_AIM ? 1 : 3;
    size_t count = 0;
    for (size_t at = 0; at < most; at++) {
        if (is_reach) /* it turns the two joints above its node */
            node = layout->skeleton.links[node].parent;
        moved[count] =
            reel_layout_find_property(layout, layout->nodes[node], names[is_reach ? 0 : at]);
        count += moved[count] != REEL_NO_INDEX;
    }
    return count;
}

bool reel_constraints_add(const reel_allocator *allocator, reel_constraint_list *list,
                          const reel_router *router, const reel_walk *walk, uint32_t visit,
                          reel_entity holder)
{
    const reel_entry *entry = walk->visits.items[visit].entry;
    const reel_constraint *constraint = entry->constraint;
    const bool turns =
        constraint->kind == REEL_CONSTRAINT_AIM || constraint->kind == REEL_CONSTRAINT_REACH;
    const uint32_t property = reel_layout_find_property(walk->revision->layout, entry->target,
                                                        turns ? "rotation" : "translation");
    const reel_routed_constraint added = {
        .entry = entry,
        .visit = visit,
        .destination = router->rules.destination,
        .holder = holder,
        .order = reel_router_order(router, walk, visit),
        .share = property != REEL_NO_INDEX
                     ? reel_router_resolve(router, walk, visit, property).share
                     : 0,
        .layer = router->rules.layer,
        .is_additive = reel_blend_adds(router->rules.blend),
        .node = reel_router_find_node(router, walk, visit, entry->target),
        .to = reel_router_find_node(router, walk, visit, constraint->to),
        .pole = reel_router_find_node(router, walk, visit, constraint->pole)};
    if (added.share == 0 || added.node.destination == REEL_NO_INDEX ||
        (constraint->to != REEL_NO_INDEX && added.to.destination == REEL_NO_INDEX) ||
        !reel_node_takes(skeleton_of(router, added.node), added.node.node, constraint->kind))
        return true;
    return REEL_ARRAY_PUSH(allocator, &list->all, added);
}

static uint64_t key_of(reel_node_ref ref)
{
    return (uint64_t)ref.destination << 32 | ref.node;
}

static reel_node_ref top_of(const reel_router *router, const reel_routed_constraint *routed)
{
    return (reel_node_ref){routed->node.destination,
                           reel_constraint_top(skeleton_of(router, routed->node), routed->node.node,
                                               routed->entry->constraint->kind)};
}

static reel_node_ref parent_of(const reel_router *router, reel_node_ref ref)
{
    const reel_destination *own = &router->destinations.items[ref.destination];
    ref.node = own->layout->skeleton.links[ref.node].parent;
    if (ref.node != REEL_NO_NODE)
        return ref;
    return own->hangs ? own->parent : REEL_NO_NODE_REF;
}

/* The last constraint to move a node: its own, or its nearest ancestor's. */
static uint32_t last_to_move(const reel_constraint_list *list, const reel_router *router,
                             reel_node_ref ref)
{
    uint32_t found = REEL_NO_INDEX;
    while (ref.destination != REEL_NO_INDEX &&
           !reel_table_find(&list->last_by_node, key_of(ref), &found))
        ref = parent_of(router, ref);
    return found;
}

/* A kept attachment holds `to` where it was, and so no longer follows it. */
static uint32_t dependency(const reel_constraint_list *list, const reel_router *router,
                           uint32_t index, uint32_t which)
{
    const reel_routed_constraint *own = &list->all.items[index];
    const uint32_t earlier = list->searches.items[index].earlier;
    if (which == 0)
        return earlier != REEL_NO_INDEX
                   ? earlier
                   : last_to_move(list, router, parent_of(router, top_of(router, own)));
    if (own->entry->kept && own->entry->constraint->kind == REEL_CONSTRAINT_ATTACH)
        return REEL_NO_INDEX;
    return last_to_move(list, router, which == 1 ? own->to : own->pole);
}

static void put_next(reel_constraint_list *list, uint32_t index)
{
    search *own = &list->searches.items[index];
    bool *waits = &list->all.items[index].waits;
    *waits = false;
    for (size_t at = 0; at < DEPENDENCIES; at++)
        *waits |= own->dependencies[at] != REEL_NO_INDEX &&
                  list->searches.items[own->dependencies[at]].place > list->last_to_wait;
    list->last_to_wait = *waits ? list->ordered.count : list->last_to_wait;
    list->ordered.items[list->ordered.count++] = index;
    own->place = (uint32_t)list->ordered.count;
}

static void order_from(reel_constraint_list *list, const reel_router *router, uint32_t next)
{
    search *searches = list->searches.items;
    for (uint32_t at = REEL_NO_INDEX;;) {
        if (next != REEL_NO_INDEX && !searches[next].is_reached) {
            searches[next].is_reached = true;
            searches[next].caller = at;
            at = next;
        }
        for (; at != REEL_NO_INDEX && searches[at].next == DEPENDENCIES; at = searches[at].caller)
            put_next(list, at);
        if (at == REEL_NO_INDEX)
            return;
        next = dependency(list, router, at, searches[at].next);
        searches[at].dependencies[searches[at].next++] = next;
    }
}

static bool is_listed_earlier(const void *a, const void *b, const void *context)
{
    (void)context;
    const reel_routed_constraint *one = a, *other = b;
    return one->layer != other->layer ? one->layer < other->layer : one->order < other->order;
}

bool reel_constraints_order(const reel_allocator *allocator, reel_constraint_list *list,
                            const reel_router *router, reel_node_ref wanted)
{
    const size_t count = list->all.count;
    list->ordered.count = list->last_to_wait = 0;
    if (count == 0)
        return true;
    reel_table_recycle(allocator, &list->last_by_node);
    if (!REEL_ARRAY_RESERVE(allocator, &list->spare, count) ||
        !REEL_ARRAY_RESERVE(allocator, &list->ordered, count) ||
        !REEL_ARRAY_RESERVE(allocator, &list->searches, count) ||
        !reel_table_reserve(allocator, &list->last_by_node, count))
        return false;
    reel_sort_all(list->all.items, list->spare.items, count, sizeof *list->all.items,
                  is_listed_earlier, NULL);
    for (uint32_t at = 0; at < count; at++) {
        const uint64_t key = key_of(top_of(router, &list->all.items[at]));
        search *own = &list->searches.items[at];
        *own = (search){.earlier = REEL_NO_INDEX};
        if (reel_table_find(&list->last_by_node, key, &own->earlier))
            reel_table_remove(&list->last_by_node, key, own->earlier);
        reel_table_insert(allocator, &list->last_by_node, key, at);
    }
    order_from(list, router, last_to_move(list, router, wanted));
    for (uint32_t at = 0; wanted.destination == REEL_NO_INDEX && at < count; at++)
        order_from(list, router, at);
    return true;
}

void reel_constraints_release(const reel_allocator *allocator, reel_constraint_list *list)
{
    REEL_ARRAY_RELEASE(allocator, &list->all);
    REEL_ARRAY_RELEASE(allocator, &list->spare);
    REEL_ARRAY_RELEASE(allocator, &list->ordered);
    REEL_ARRAY_RELEASE(allocator, &list->searches);
    reel_table_release(allocator, &list->last_by_node);
}
