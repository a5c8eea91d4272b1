/* Gives the channels that a small pose takes groups of their own, laid out as that pose is. */
#include "systems/timeline/evaluate.h"

enum {
    NANOSECONDS_TO_PACK_A_KEY = 10
};

/* What a group has in one row of the small pose. */
typedef struct row_use {
    uint8_t kind, lanes;
} row_use;

/* False if the group cannot take a route: no lane may repeat, and no block be of two kinds. */
static bool claim_rows(row_use *rows, const reel_router *router, const reel_route *route)
{
    for (uint32_t at = 0; at < route->move_count; at++) {
        const reel_move move = reel_route_moves(router, route)[at];
        row_use *row = &rows[move.destination / REEL_LANES];
        for (const row_use *end = row + move.kind; row < end; row++) {
            if (row->lanes != 0 && (row->kind != move.kind || (row->lanes & move.mask) != 0))
                return false;
            *row = (row_use){move.kind, row->lanes | move.mask};
        }
    }
    return true;
}

/* Makes one route, with a visit and a group of its own, out of some channels of one visit. */
static bool pack_group(reel_evaluator *evaluator, size_t first, size_t end, reel_route *made)
{
    const reel_router *router = &evaluator->router;
    reel_walk *walk = &evaluator->walk;
    *made = router->routes.items[first];
    reel_visit visit = walk->visits.items[made->visit];
    reel_group_channel channels[REEL_GROUP_LANES];
    for (size_t at = first; at < end; at++) {
        const reel_route *route = &router->routes.items[at];
        const reel_move *move = reel_route_moves(router, route);
        channels[at - first] = visit.entry->group->channels[route->channel];
        channels[at - first].destination = move->destination + (uint32_t)__builtin_ctz(move->mask);
    }
    const reel_group *group = reel_group_create(
        evaluator->allocator, visit.entry->group, channels, (uint32_t)(end - first),
        visit.entry->blend == REEL_BLEND_ADDITIVE_FROM_BASE);
    if (!group)
        return false;
    reel_entry *entry = &evaluator->packed.items[evaluator->packed.count++];
    *entry = *visit.entry;
    entry->group = group;
    visit.entry = entry;
    made->visit = (uint32_t)walk->visits.count;
    made->compiled_moves = group->moves;
    made->move_count = group->move_count;
    made->is_routed = false;
    return REEL_ARRAY_PUSH(evaluator->allocator, &walk->visits, visit);
}

/* Packing reads every key, which a few times on long curves do not repay. It also moves lanes
 * that root motion has to find. */
static bool is_worth_packing(const reel_evaluator *evaluator, size_t times)
{
    if (!evaluator->router.destinations.items->selection || evaluator->root_edits.count > 0)
        return false;
    uint64_t packing = 0;
    uint64_t sampling = 0;
    for (size_t at = 0; at < evaluator->router.routes.count; at++) {
        const reel_route *route = &evaluator->router.routes.items[at];
        const reel_group *group = evaluator->walk.visits.items[route->visit].entry->group;
        packing += (uint64_t)NANOSECONDS_TO_PACK_A_KEY * route->move_count *
                   group->channels[route->channel].curve->key_count;
        if (at == 0 || route->visit != route[-1].visit)
            sampling += group->cost;
    }
    return sampling > packing / times;
}

bool reel_evaluator_pack(reel_evaluator *evaluator, size_t times)
{
    if (!is_worth_packing(evaluator, times))
        return true;
    reel_router *router = &evaluator->router;
    const reel_route *routes = router->routes.items;
    const size_t bytes = evaluator->rigs.items->floats / REEL_LANES * sizeof(row_use);
    row_use *rows = reel_arena_allocate(evaluator->allocator, &evaluator->scratch, bytes, 1);
    if (!rows ||
        !REEL_ARRAY_RESERVE(evaluator->allocator, &evaluator->packed, router->routes.count))
        return false;
    for (size_t first = 0, end = 1; first < router->routes.count; first = end++) {
        claim_rows(memset(rows, 0, bytes), router, &routes[first]);
        while (end < router->routes.count && routes[end].visit == routes[first].visit &&
               !reel_router_opens_layer(router, end) && claim_rows(rows, router, &routes[end]))
            end++;
        reel_route route;
        if (!pack_group(evaluator, first, end, &route))
            return false;
        router->routes.items[evaluator->packed.count - 1] = route;
    }
    router->routes.count = evaluator->packed.count;
    return true;
}
