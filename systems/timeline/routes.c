#include "systems/timeline/routes.h"

#include "systems/compiled/property.h"

/* What the router's table says of a target. */
typedef enum target_state {
    REDIRECTED,
    SPAWNED,
    ABSENT
} target_state;

enum {
    /* A node's translation, rotation and scale take turns, so their open moves lie this near. */
    MOVES_LOOKED_BACK = 8,
    /* In the steps of about ten nanoseconds that work is counted in. */
    WORK_FOR_A_ROUTE = 2,
    WORK_FOR_A_CHANNEL = 6
};

/* More than the biases down any tree of sequences can add up to. */
#define BIASES_A_LAYER ((int64_t)1 << 40)

static bool find_state(const reel_router *router, target_state state, uint32_t target,
                       uint32_t *value)
{
    return router->target_states.count > 0 &&
           reel_table_find(&router->target_states, (uint64_t)state << 32 | target, value);
}

static bool add_state(const reel_allocator *allocator, reel_router *router, target_state state,
                      uint32_t target, size_t value)
{
    return find_state(router, state, target, &(uint32_t){0}) ||
           reel_table_insert(allocator, &router->target_states, (uint64_t)state << 32 | target,
                             (uint32_t)value);
}

void reel_router_clear(reel_router *router)
{
    router->destinations.count = router->redirects.count = 0;
    router->routes.count = router->moves.count = 0;
    router->sort = (reel_sort){0};
}

bool reel_router_begin(const reel_allocator *allocator, reel_router *router, const reel_walk *walk)
{
    reel_table_recycle(allocator, &router->target_states);
    for (size_t at = 0; at < router->redirects.count; at++)
        if (!add_state(allocator, router, REDIRECTED, router->redirects.items[at].from, at))
            return false;
    for (uint32_t visit = 0; visit < walk->visits.count; visit++) {
        const reel_entry *entry = walk->visits.items[visit].entry;
        if ((entry->kind == REEL_ENTRY_SPAWNED || entry->kind == REEL_ENTRY_ABSENT) &&
            !add_state(allocator, router, entry->kind == REEL_ENTRY_SPAWNED ? SPAWNED : ABSENT,
                       reel_walk_rename(walk, visit, entry->target), 0))
            return false;
    }
    return true;
}

bool reel_router_is_absent(const reel_router *router, uint32_t target)
{
    uint32_t unused = 0;
    return find_state(router, ABSENT, target, &unused) &&
           !find_state(router, SPAWNED, target, &unused);
}

static bool is_root_motion(const reel_router *router, uint32_t target, const char *name)
{
    return target == router->rules.root_motion &&
           (strcmp(name, "translation") == 0 || strcmp(name, "rotation") == 0);
}

reel_redirect reel_router_find_target(const reel_router *router, const reel_walk *walk,
                                      uint32_t visit, uint32_t target)
{
    const reel_layout *source = walk->revision->layout;
    target = reel_walk_rename(walk, visit, target);
    reel_redirect found = {target, router->rules.destination, target};
    const reel_layout *own = router->destinations.items[found.destination].layout;
    uint32_t at = 0;
    if (find_state(router, REDIRECTED, target, &at))
        found = router->redirects.items[at];
    else if (own != source)
        found.to = reel_layout_find_target(own, source->targets[target].name);
    if (found.to == REEL_NO_INDEX)
        found.destination = REEL_NO_INDEX;
    return found;
}

/* The property of another target, or in another layout, that has the same name. */
static uint32_t counterpart(const reel_layout *source, uint32_t property, const reel_layout *layout,
                            uint32_t target)
{
    const reel_layout_property *own = &source->properties[property];
    return layout == source && target == own->target
               ? property
               : reel_layout_find_property(layout, target, own->name);
}

/* What the masks of the sub-sequences above a visit leave of its weight on a property. */
static float nested_share(const reel_walk *walk, uint32_t visit, uint32_t property)
{
    const reel_layout *layout = walk->revision->layout;
    uint32_t target = layout->properties[property].target;
    float share = 1;
    for (uint32_t at = walk->visits.items[visit].parent; at != REEL_NO_INDEX;
         at = walk->visits.items[at].parent) {
        const reel_nesting *nesting = walk->visits.items[at].entry->nesting;
        target = reel_nesting_rename(nesting, target);
        if (nesting->mask != REEL_NO_INDEX)
            share *= reel_mask_weight(&layout->masks[nesting->mask],
                                      counterpart(layout, property, layout, target));
    }
    return share;
}

/* How many of those masks there are. `*last` gets one, if there is any. */
static uint32_t count_nested_masks(const reel_walk *walk, uint32_t visit, uint32_t *last)
{
    uint32_t count = 0;
    for (uint32_t at = walk->visits.items[visit].parent; at != REEL_NO_INDEX;
         at = walk->visits.items[at].parent) {
        const uint32_t mask = walk->visits.items[at].entry->nesting->mask;
        if (mask != REEL_NO_INDEX) {
            *last = mask;
            count++;
        }
    }
    return count;
}

reel_resolved reel_router_resolve(const reel_router *router, const reel_walk *walk, uint32_t visit,
                                  uint32_t property)
{
    const reel_resolved nowhere = {.destination = REEL_NO_INDEX};
    const reel_route_rules *rules = &router->rules;
    const reel_layout *source = walk->revision->layout;
    const reel_layout_property *own = &source->properties[property];
    const reel_redirect target = reel_router_find_target(router, walk, visit, own->target);
    if (target.destination == REEL_NO_INDEX || reel_router_is_absent(router, target.from) ||
        is_root_motion(router, target.from, own->name))
        return nowhere;
    const reel_destination *to = &router->destinations.items[target.destination];
    reel_resolved found = {target.destination, counterpart(source, property, to->layout, target.to),
                           1};
    if (found.property == REEL_NO_INDEX ||
        (to->selection && to->selection[found.property] == REEL_NO_INDEX))
        return nowhere;

    found.share = nested_share(walk, visit, property);
    if (rules->mask && !rules->is_mask_the_rigs)
        found.share *=
            reel_mask_weight(rules->mask, counterpart(source, property, source, target.from));
    else if (rules->mask && to->layout == router->destinations.items[rules->destination].layout)
        found.share *= reel_mask_weight(rules->mask, found.property);
    else if (rules->mask)
        return nowhere;
    return found.share > 0 ? found : nowhere;
}

/* Where a channel's first lane goes, unless it is of another type than the property there. */
static reel_resolved resolve_channel(const reel_router *router, const reel_walk *walk,
                                     uint32_t visit, const reel_group_channel *channel,
                                     uint32_t *offset)
{
    const reel_layout *source = walk->revision->layout;
    const reel_resolved found = reel_router_resolve(router, walk, visit, channel->property);
    if (found.destination == REEL_NO_INDEX)
        return found;
    const reel_destination *to = &router->destinations.items[found.destination];
    const reel_layout_property *property = &to->layout->properties[found.property];
    if (!reel_properties_agree(&source->properties[channel->property], property))
        return (reel_resolved){.destination = REEL_NO_INDEX};
    *offset = (to->selection ? to->selection[found.property] : property->offset) +
              reel_channel_component(source, channel) * property->stride;
    return found;
}

/* Puts a lane in an open move of the last route if it can. Writes of one lane keep their order. */
static bool add_lane(const reel_allocator *allocator, reel_router *router, reel_block_kind kind,
                     uint32_t source, uint32_t destination)
{
    reel_route *route = &router->routes.items[router->routes.count - 1];
    const uint32_t lane = destination % REEL_LANES;
    const reel_move wanted = {.source = source - source % REEL_LANES,
                              .destination = destination - lane,
                              .source_lanes = REEL_SAME_LANES,
                              .kind = (uint8_t)kind};
    reel_move *open = NULL;
    for (uint32_t back = 1; !open && back <= route->move_count && back <= MOVES_LOOKED_BACK;
         back++) {
        reel_move *move = &router->moves.items[router->moves.count - back];
        if (move->destination != wanted.destination || move->kind != wanted.kind)
            continue;
        if (move->mask >> lane & 1)
            break;
        if (move->source == wanted.source)
            open = move;
    }
    if (!open) {
        if (!REEL_ARRAY_PUSH(allocator, &router->moves, wanted))
            return false;
        open = &router->moves.items[router->moves.count - 1];
        route->move_count++;
    }
    const uint32_t shift = 4 * lane;
    open->mask |= (uint8_t)(1U << lane);
    open->source_lanes = (open->source_lanes & ~(0xFU << shift)) | source % REEL_LANES << shift;
    return true;
}

/* With `is_by_channel`, each channel gets a route of its own. With `next_share`, only channels of
 * the route's share are taken, and it gets the greatest share below that. */
static bool route_by_name(const reel_allocator *allocator, reel_router *router,
                          const reel_walk *walk, reel_route route, bool is_by_channel,
                          float *next_share)
{
    const reel_group *group = walk->visits.items[route.visit].entry->group;
    route.destination = REEL_NO_INDEX;
    route.is_routed = true;
    for (route.channel = 0; route.channel < group->channel_count; route.channel++) {
        const reel_group_channel *channel = &group->channels[route.channel];
        uint32_t offset = 0;
        const reel_resolved found = resolve_channel(router, walk, route.visit, channel, &offset);
        if (next_share && found.share < route.share && found.share > *next_share)
            *next_share = found.share;
        if (found.destination == REEL_NO_INDEX || (next_share && found.share != route.share))
            continue;
        if (is_by_channel || found.destination != route.destination || found.share != route.share) {
            route.destination = found.destination;
            route.share = found.share;
            route.first_move = (uint32_t)router->moves.count;
            if (!REEL_ARRAY_PUSH(allocator, &router->routes, route))
                return false;
        }
        for (uint32_t lane = 0; lane < reel_channel_lanes(channel); lane++)
            if (!add_lane(allocator, router, channel->kind,
                          reel_group_source(group, route.channel, lane), offset + lane))
                return false;
    }
    return true;
}

static bool writes_earlier(const void *a, const void *b, const void *context)
{
    (void)context;
    return ((const reel_move *)a)->destination < ((const reel_move *)b)->destination;
}

/* For the last route, in which no lane repeats. If its lanes also stay put, as under a mask, its
 * moves are as good as a group's own once they are in order. */
static bool put_in_order(const reel_allocator *allocator, reel_router *router,
                         const reel_group *group)
{
    reel_route *route = &router->routes.items[router->routes.count - 1];
    reel_move *moves = router->moves.items + route->first_move;
    if (!REEL_ARRAY_RESERVE(allocator, &router->spare_moves, route->move_count))
        return false;
    reel_sort_all(moves, router->spare_moves.items, route->move_count, sizeof *moves,
                  writes_earlier, NULL);
    route->is_routed = false;
    for (uint32_t at = 0, end = 0; at < route->move_count; at++) {
        route->is_routed |=
            moves[at].source_lanes != REEL_SAME_LANES || moves[at].destination < end;
        end = moves[at].destination + moves[at].kind * (uint32_t)REEL_LANES;
    }
    if (route->move_count == group->move_count &&
        memcmp(moves, group->moves, group->move_count * sizeof *moves) == 0) {
        route->compiled_moves = group->moves;
        router->moves.count = route->first_move;
    }
    return true;
}

/* For a group whose channels all go to the player's own destination, each to a place of its own.
 * Those that a mask gives the same weight share a route. */
static bool route_by_share(const reel_allocator *allocator, reel_router *router,
                           const reel_walk *walk, reel_route route, long *work)
{
    const reel_group *group = walk->visits.items[route.visit].entry->group;
    while (route.share > 0) {
        const size_t first = router->routes.count;
        float next_share = 0;
        *work -= WORK_FOR_A_CHANNEL * (long)group->channel_count;
        if (!route_by_name(allocator, router, walk, route, false, &next_share) ||
            (router->routes.count > first && !put_in_order(allocator, router, group)))
            return false;
        route.share = next_share;
    }
    return true;
}

/* Appends a route to other lists than those that it came from, where it had the moves `from`. */
static bool copy_route(const reel_allocator *allocator, reel_route route,
                       const reel_move_list *from, reel_route_list *routes, reel_move_list *moves)
{
    if (!route.compiled_moves) {
        if (!REEL_ARRAY_RESERVE(allocator, moves, moves->count + route.move_count))
            return false;
        memcpy(moves->items + moves->count, from->items + route.first_move,
               route.move_count * sizeof(reel_move));
        route.first_move = (uint32_t)moves->count;
        moves->count += route.move_count;
    }
    return REEL_ARRAY_PUSH(allocator, routes, route);
}

/* As route_by_share(), where no target is absent and at most one sub-sequence has a mask. */
static bool route_by_cache(const reel_allocator *allocator, reel_router *router,
                           const reel_walk *walk, reel_route route, uint32_t nested_mask,
                           long *work)
{
    const reel_route_rules *rules = &router->rules;
    const struct reel_route_key key = {.group = walk->visits.items[route.visit].entry->group,
                                       .mask = rules->mask,
                                       .source = rules->serial,
                                       .destination =
                                           router->destinations.items[route.destination].serial,
                                       .root_motion = rules->root_motion,
                                       .nested_mask = nested_mask};
    struct reel_cached_route *cached =
        &router->cache->entries[reel_hash_bytes(0, &key, sizeof key) % REEL_CACHED_ROUTES];
    if (memcmp(&cached->key, &key, sizeof key) == 0) {
        for (size_t at = 0; at < cached->routes.count; at++) {
            const reel_route *known = &cached->routes.items[at];
            route.compiled_moves = known->compiled_moves;
            route.first_move = known->first_move;
            route.move_count = known->move_count;
            route.share = known->share;
            route.is_routed = known->is_routed;
            if (!copy_route(allocator, route, &cached->moves, &router->routes, &router->moves))
                return false;
        }
        return true;
    }

    const size_t first = router->routes.count;
    cached->key = (struct reel_route_key){0};
    cached->moves.count = cached->routes.count = 0;
    if (!route_by_share(allocator, router, walk, route, work))
        return false;
    for (size_t at = first; at < router->routes.count; at++)
        if (!copy_route(allocator, router->routes.items[at], &router->moves, &cached->routes,
                        &cached->moves))
            return false;
    cached->key = key;
    return true;
}

uint64_t reel_router_order(const reel_router *router, const reel_walk *walk, uint32_t visit)
{
    while (walk->visits.items[visit].kept_index == REEL_KEPT_WITH_HOLDER)
        visit = walk->visits.items[visit].parent;
    const uint32_t kept = walk->visits.items[visit].kept_index;
    return kept == REEL_NOT_KEPT ? UINT64_MAX : (uint64_t)router->rules.rank << 32 | kept;
}

bool reel_router_add(const reel_allocator *allocator, reel_router *router, const reel_walk *walk,
                     uint32_t visit, reel_entity section, long *work)
{
    const reel_route_rules *rules = &router->rules;
    const reel_destination *own = &router->destinations.items[rules->destination];
    const reel_visit *visited = &walk->visits.items[visit];
    const reel_group *group = visited->entry->group;
    reel_route route = {
        .destination = rules->destination,
        .visit = visit,
        .section = section,
        .order = reel_router_order(router, walk, visit),
        .bias = visited->bias + rules->layer * BIASES_A_LAYER,
        .share = 1,
        .blend = (uint8_t)(visited->blend != REEL_BLEND_ABSOLUTE ? visited->blend : rules->blend)};
    *work -= WORK_FOR_A_ROUTE;
    const bool may_meet = router->redirects.count > 0 || reel_walk_is_renamed(walk, visit);
    if (may_meet || own->selection) {
        /* Kept sections apply one by one, so two that were sent to one property must not mix. */
        route.stands_alone = may_meet && visited->entry->kept;
        *work -= WORK_FOR_A_CHANNEL * (long)group->channel_count;
        return route_by_name(allocator, router, walk, route, route.stands_alone || own->selection,
                             NULL);
    }
    uint32_t mask = REEL_NO_INDEX;
    if (count_nested_masks(walk, visit, &mask) > 1 || router->target_states.count > 0)
        return route_by_share(allocator, router, walk, route, work);
    if (rules->mask || mask != REEL_NO_INDEX || rules->root_motion != REEL_NO_INDEX ||
        own->layout != walk->revision->layout)
        return router->cache ? route_by_cache(allocator, router, walk, route, mask, work)
                             : route_by_share(allocator, router, walk, route, work);
    route.compiled_moves = group->moves;
    route.move_count = group->move_count;
    return REEL_ARRAY_PUSH(allocator, &router->routes, route);
}

static bool blends_earlier(const void *first, const void *second, const void *context)
{
    (void)context;
    const reel_route *a = first;
    const reel_route *b = second;
    if (a->destination != b->destination)
        return a->destination < b->destination;
    return a->order != b->order ? a->order < b->order : a->bias < b->bias;
}

bool reel_router_sort(const reel_allocator *allocator, reel_router *router, long *work,
                      bool *is_done)
{
    if (!REEL_ARRAY_RESERVE(allocator, &router->spare_routes, router->routes.count))
        return false;
    reel_sort sort = router->sort;
    sort.items = router->routes.items;
    sort.spare = router->spare_routes.items;
    sort.count = router->routes.count;
    sort.item_size = sizeof(reel_route);
    sort.precedes = blends_earlier;
    *is_done = reel_sort_continue(&sort, work);
    router->sort = sort;
    return true;
}

bool reel_router_opens_layer(const reel_router *router, size_t index)
{
    const reel_route *route = &router->routes.items[index];
    return index == 0 || route->stands_alone || blends_earlier(route - 1, route, NULL);
}

void reel_router_release(const reel_allocator *allocator, reel_router *router)
{
    REEL_ARRAY_RELEASE(allocator, &router->destinations);
    reel_table_release(allocator, &router->destinations_by_rig);
    REEL_ARRAY_RELEASE(allocator, &router->redirects);
    REEL_ARRAY_RELEASE(allocator, &router->routes);
    REEL_ARRAY_RELEASE(allocator, &router->spare_routes);
    REEL_ARRAY_RELEASE(allocator, &router->moves);
    REEL_ARRAY_RELEASE(allocator, &router->spare_moves);
    reel_table_release(allocator, &router->target_states);
}

void reel_route_cache_release(const reel_allocator *allocator, reel_route_cache *cache)
{
    for (size_t at = 0; at < REEL_CACHED_ROUTES; at++) {
        REEL_ARRAY_RELEASE(allocator, &cache->entries[at].moves);
        REEL_ARRAY_RELEASE(allocator, &cache->entries[at].routes);
    }
}
