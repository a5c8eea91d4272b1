/* The steps that turn an island's routes into each rig's list of contributions. */
#include "systems/scene/constraints.h"
#include "systems/scene/skins.h"
#include "systems/scene/tweens.h"
#include "systems/stages/instantiate/plan.h"

/* A guess at the nanoseconds that a rig takes, apart from its sections. */
static reel_nanoseconds cost_of(const reel_scene *scene, reel_entity rig, const reel_layout *layout)
{
    const size_t writes = REEL_PEEK(scene, bindings, rig) ? layout->property_count : 0;
    const reel_tweens *tweens = REEL_PEEK(scene, tweens, rig);
    return (reel_nanoseconds)(15 + (tweens ? 10 * (size_t)tweens->capacity : 0) +
                              layout->pose_floats / 16 + 3 * (size_t)layout->skeleton.node_count +
                              2 * writes + reel_skin_outputs_cost(scene, rig, layout));
}

reel_status reel_plan_sort(reel_scene *scene, reel_plan *plan)
{
    for (; plan->cursor < plan->rigs.count; plan->cursor++, plan->work--) {
        if (plan->work <= 0)
            return REEL_OK;
        const reel_entity rig = reel_plan_rig(plan, plan->cursor);
        plan->cost += cost_of(scene, rig, plan->rigs.items[plan->cursor].version->layout);
        if (!REEL_ARRAY_PUSH(&scene->allocator, &plan->rows, rig))
            return REEL_NO_MEMORY(scene);
    }
    bool is_sorted = false;
    plan->is_staged = plan->cost > REEL_SLICE_COST;
    if (!reel_router_sort(&scene->allocator, &plan->router, &plan->work, &is_sorted))
        return REEL_NO_MEMORY(scene);
    return is_sorted ? reel_plan_go_to(plan, REEL_PLAN_COUNT) : REEL_OK;
}

reel_status reel_plan_count(reel_scene *scene, reel_plan *plan)
{
    (void)scene;
    for (; plan->cursor < plan->router.routes.count; plan->cursor++, plan->work--) {
        if (plan->work <= 0)
            return REEL_OK;
        const reel_route *route = &plan->router.routes.items[plan->cursor];
        reel_planned_rig *rig = &plan->rigs.items[route->destination];
        rig->contributions++;
        rig->moves += route->compiled_moves ? 0 : route->move_count;
    }
    return reel_plan_go_to(plan, REEL_PLAN_ALLOCATE);
}

static reel_status make_room(reel_scene *scene, reel_entity rig, const reel_planned_rig *planned)
{
    reel_contributions *contributions = REEL_GET(scene, contributions, rig);
    const size_t bytes =
        planned->contributions * sizeof(reel_contribution) + planned->moves * sizeof(reel_move);
    if (bytes > UINT32_MAX)
        return REEL_DENY(scene, REEL_ERROR_LIMIT,
                         "rig " REEL_HANDLE_FORMAT " has too many active sections",
                         REEL_HANDLE_ARGUMENTS(rig));
    if (bytes > contributions->bytes) {
        reel_contribution *items = reel_slabs_take(&scene->slabs, bytes);
        if (!items)
            return REEL_NO_MEMORY(scene);
        reel_slabs_give(&scene->slabs, contributions->items, contributions->bytes);
        contributions->items = items;
        contributions->bytes = (uint32_t)bytes;
    }
    contributions->count = 0;
    return REEL_OK;
}

reel_status reel_plan_allocate(reel_scene *scene, reel_plan *plan)
{
    for (; plan->cursor < plan->rigs.count; plan->cursor++, plan->work -= REEL_WORK_STRUCTURE) {
        if (plan->work <= 0)
            return REEL_OK;
        const reel_planned_rig *planned = &plan->rigs.items[plan->cursor];
        const reel_entity rig = reel_plan_rig(plan, plan->cursor);
        if (!reel_rig_peek(scene, rig))
            continue;
        REEL_TRY(make_room(scene, rig, planned));
        reel_constraints_clear(scene, rig);
        if (!reel_storage_set_staged(scene, rig, plan->is_staged))
            return REEL_NO_MEMORY(scene);
        const uint32_t floats = planned->version->layout->pose_floats;
        plan->scratch += reel_blend_scratch(floats, planned->contributions);
        plan->scratch += REEL_PEEK(scene, interpolation, rig) ? reel_blend_scratch(floats, 0) : 0;
    }
    return reel_plan_go_to(plan, REEL_PLAN_FILL);
}

reel_status reel_plan_fill(reel_scene *scene, reel_plan *plan)
{
    const reel_router *router = &plan->router;
    for (; plan->cursor < router->routes.count; plan->cursor++, plan->work -= REEL_WORK_LOOKUP) {
        if (plan->work <= 0)
            return REEL_OK;
        const reel_route *route = &router->routes.items[plan->cursor];
        reel_planned_rig *planned = &plan->rigs.items[route->destination];
        const reel_entity rig = reel_plan_rig(plan, route->destination);
        if (!reel_rig_peek(scene, rig))
            continue;
        reel_contributions *contributions = REEL_GET(scene, contributions, rig);
        const reel_move *moves = route->compiled_moves;
        if (!moves) {
            reel_move *own = (reel_move *)(contributions->items + planned->contributions);
            moves = memcpy(own + planned->filled_moves, reel_route_moves(router, route),
                           route->move_count * sizeof(reel_move));
            planned->filled_moves += route->move_count;
        }
        contributions->items[contributions->count++] =
            (reel_contribution){.section = route->section,
                                .moves = moves,
                                .share = route->share,
                                .move_count = (uint16_t)route->move_count,
                                .blend = route->blend,
                                .opens_layer = reel_router_opens_layer(router, plan->cursor),
                                .is_routed = route->is_routed};
    }
    return reel_plan_go_to(plan, REEL_PLAN_CONSTRAIN);
}
