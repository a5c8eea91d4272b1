/* The steps that each player goes through: what applies at its time, and where that goes. */
#include "systems/playback/references.h"
#include "systems/scene/saved.h"
#include "systems/scene/strings.h"
#include "systems/stages/instantiate/plan.h"
#include "systems/timeline/steady.h"

enum {
    WALK_STRIDE = 100,
    COST_OF_A_PART = 5 /* in nanoseconds, for one that has only a time to work out */
};

static reel_status go_to_next_player(reel_plan *plan)
{
    plan->item++;
    return reel_plan_go_to(plan, REEL_PLAN_PICK);
}

void reel_plan_resume(reel_scene *scene, reel_plan *plan)
{
    if (plan->step > REEL_PLAN_PICK && plan->step <= REEL_PLAN_ROUTE &&
        !reel_player_find(scene, &plan->player))
        go_to_next_player(plan);
}

static bool take_layer(reel_scene *scene, reel_plan *plan, const reel_player_data *player)
{
    reel_player_layer *layer =
        player->is_layered ? REEL_GET(scene, player_layer, plan->player.entity) : NULL;
    plan->matching.is_additive = layer && reel_blend_adds(layer->blend);
    plan->matching.reference = NULL;
    if (!layer || !layer->has_reference)
        return true;
    if (!reel_reference_find(scene, player->version, layer, &layer->planned))
        return false;
    plan->matching.reference = layer->planned->values;
    return true;
}

reel_status reel_plan_pick(reel_scene *scene, reel_plan *plan)
{
    if (plan->item == plan->players.count) {
        plan->item = 0;
        return reel_plan_go_to(plan, REEL_PLAN_SORT);
    }
    plan->work -= REEL_WORK_LOOKUP;
    const reel_planned_player *planned = &plan->players.items[plan->item];
    plan->player = reel_player_of(scene, planned->entity);
    const reel_player_data *player = plan->player.data;
    if (!player)
        return go_to_next_player(plan);
    reel_matching_begin(&scene->allocator, &plan->matching, planned->entity, planned->takes_cues);
    if (planned->timeline == REEL_NO_INDEX) {
        plan->walk.visits.count = 0;
        return reel_plan_go_to(plan, REEL_PLAN_MATCH);
    }
    reel_walk_start start = reel_walk_at(player->version->revision, planned->timeline,
                                         REEL_PEEK(scene, instance, planned->entity)->time);
    start.weight = planned->has_full_weight; /* what applies at none is right for every weight */
    if (!take_layer(scene, plan, player) ||
        !reel_walk_begin(&scene->allocator, &plan->walk, &start))
        return REEL_NO_MEMORY(scene);
    return reel_plan_go_to(plan, REEL_PLAN_WALK);
}

/* Leaves out the channels of dropped nodes, where a name means what it says. */
static bool reduce_visits(reel_scene *scene, reel_plan *plan)
{
    const reel_player_ref player = plan->player;
    const reel_detail *detail = REEL_PEEK(scene, detail, player.rig);
    if (!detail || !detail->reduction || REEL_PEEK(scene, aliases, player.entity))
        return true;
    for (uint32_t at = 0; at < plan->walk.visits.count; at++) {
        const reel_entry **entry = &plan->walk.visits.items[at].entry;
        if ((*entry)->kind == REEL_ENTRY_VALUES && !reel_walk_is_renamed(&plan->walk, at) &&
            !(*entry = reel_reduced_entry(&scene->assets, player.data->version, detail->reduction,
                                          *entry)))
            return false;
    }
    return true;
}

reel_status reel_plan_walk(reel_scene *scene, reel_plan *plan)
{
    const size_t before = plan->walk.visits.count;
    if (!reel_walk_continue(&scene->allocator, &plan->walk, WALK_STRIDE) ||
        (plan->walk.done && !reduce_visits(scene, plan)))
        return REEL_NO_MEMORY(scene);
    plan->work -= REEL_WORK_LOOKUP * (long)(1 + plan->walk.visits.count - before);
    return plan->walk.done ? reel_plan_go_to(plan, REEL_PLAN_MATCH) : REEL_OK;
}

reel_status reel_plan_match(reel_scene *scene, reel_plan *plan)
{
    const reel_planned_player *planned = &plan->players.items[plan->item];
    REEL_TRY(reel_matching_continue(scene, &plan->matching, &plan->walk, &plan->work));
    if (plan->matching.step != REEL_MATCH_DONE)
        return REEL_OK;
    if (planned->is_destroyed)
        REEL_TRY(reel_player_retire(scene, planned->entity));
    if (planned->timeline == REEL_NO_INDEX)
        return go_to_next_player(plan);

    reel_player_find(scene, &plan->player);
    reel_player_data *player = plan->player.data;
    player->steady = reel_walk_steady(&plan->walk, NULL, planned->has_full_weight);
    player->has_cues = plan->matching.has_cues;
    player->has_constraints = plan->has_evaluator = false;
    player->parts_follow_weight = planned->has_full_weight && reel_walk_follows_weight(&plan->walk);
    plan->version = player->version;
    plan->router.redirects.count = 0;
    if (!reel_player_withhold(scene, planned->entity, plan->walk.revision->layout, &plan->router) ||
        !reel_player_rules(scene, planned->entity, player->version, &plan->router))
        return REEL_NO_MEMORY(scene);
    plan->router.rules.rank = (uint32_t)plan->item;
    reel_root_edits *edits = REEL_GET(scene, root_edits, planned->entity);
    if (edits)
        edits->list.count = 0;
    plan->cost += COST_OF_A_PART;
    if (!reel_router_begin(&scene->allocator, &plan->router, &plan->walk) ||
        !REEL_ARRAY_PUSH(&scene->allocator, &plan->rows, planned->entity))
        return REEL_NO_MEMORY(scene);
    return reel_plan_go_to(plan, REEL_PLAN_ROUTE);
}

static void find_cue_target(const reel_plan *plan, uint32_t visit, reel_cue_data *cue)
{
    const reel_router *router = &plan->router;
    const uint32_t target = plan->walk.visits.items[visit].entry->target;
    const reel_redirect found = target != REEL_NO_INDEX
                                    ? reel_router_find_target(router, &plan->walk, visit, target)
                                    : (reel_redirect){target, router->rules.destination, target};
    *cue = (reel_cue_data){.cue = cue->cue, .node = REEL_NO_INDEX};
    if (found.destination == REEL_NO_INDEX)
        return;
    const reel_destination *to = &router->destinations.items[found.destination];
    cue->rig = to->rig;
    if (target != REEL_NO_INDEX) {
        cue->target = to->layout->targets[found.to].name;
        cue->node = to->layout->targets[found.to].node;
    }
}

/* A section that writes nowhere stays out of the unit's rows, and so is not sampled. */
static bool route_visit(reel_scene *scene, reel_plan *plan, uint32_t visit)
{
    const reel_entry *entry = plan->walk.visits.items[visit].entry;
    const reel_entity entity = plan->matching.entities.items[visit];
    reel_router *router = &plan->router;
    if (entry->kind == REEL_ENTRY_CONSTRAINT)
        return reel_plan_add_constraint(scene, plan, visit);
    if (entity.serial == 0)
        return true;
    if (entry->kind == REEL_ENTRY_CUSTOM)
        find_cue_target(plan, visit, REEL_GET(scene, cue_data, entity));
    if (entry->kind != REEL_ENTRY_VALUES) {
        plan->cost += COST_OF_A_PART;
        return REEL_ARRAY_PUSH(&scene->allocator, &plan->rows, entity);
    }
    const size_t first = router->routes.count;
    if (!reel_router_add(&scene->allocator, router, &plan->walk, visit, entity, &plan->work))
        return false;
    for (size_t at = first; at < router->routes.count; at++)
        if (!reel_strings_keep(scene, reel_plan_rig(plan, router->routes.items[at].destination),
                               plan->version))
            return false;
    if (router->routes.count == first)
        return true;
    plan->cost += entry->group->cost;
    plan->scratch += entry->group->sample_floats * sizeof(float);
    return reel_plan_add_root_edits(scene, plan, visit) &&
           REEL_ARRAY_PUSH(&scene->allocator, &plan->rows, entity);
}

reel_status reel_plan_route(reel_scene *scene, reel_plan *plan)
{
    for (; plan->cursor < plan->walk.visits.count; plan->cursor++, plan->work--) {
        if (plan->work <= 0)
            return REEL_OK;
        if (!route_visit(scene, plan, (uint32_t)plan->cursor))
            return REEL_NO_MEMORY(scene);
    }
    return go_to_next_player(plan);
}
