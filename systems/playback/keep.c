/* The two ways in which a player changes a base: by stopping with REEL_KEEP, and by being the first
 * to animate bound memory. Neither can wait for an update, so both evaluate it on the spot. */
#include "lib/support/float_mode.h"
#include "systems/compiled/property.h"
#include "systems/playback/posing.h"
#include "systems/playback/references.h"
#include "systems/playback/targets.h"
#include "systems/scene/constraints.h"
#include "systems/scene/strings.h"
#include "systems/scene/tweens.h"
#include "systems/timeline/steady.h"

/* Marks what the player that was last routed writes to one destination. False if nothing. */
static bool mark(reel_animator *animator, uint32_t destination)
{
    const reel_evaluator *evaluator = &animator->scene.evaluator;
    const reel_router *router = &evaluator->router;
    bool has_any = false;
    for (size_t at = 0; at < router->routes.count; at++) {
        const reel_route *route = &router->routes.items[at];
        if (route->destination == destination)
            reel_marks_add(&animator->marks, reel_route_moves(router, route), route->move_count);
        has_any |= route->destination == destination;
    }
    for (size_t at = 0; at < evaluator->constraints.all.count; at++) {
        const reel_routed_constraint *own = &evaluator->constraints.all.items[at];
        if (own->node.destination == destination)
            reel_marks_add_node(&animator->marks, router->destinations.items[destination].layout,
                                own->node.node, own->entry->constraint);
        has_any |= own->node.destination == destination;
    }
    return has_any;
}

static reel_entity rig_of(const reel_animator *animator, uint32_t destination)
{
    return animator->scene.evaluator.router.destinations.items[destination].rig;
}

static bool take_bases(reel_animator *animator, uint32_t destination)
{
    const reel_bound_rig rig = reel_bound_rig_of(&animator->scene, rig_of(animator, destination));
    if (!rig.bindings || rig.bindings->untouched == 0)
        return true;
    if (!reel_marks_clear(&animator->scene.allocator, &animator->marks, rig.layout))
        return false;
    mark(animator, destination);
    for (uint32_t at = 0; at < rig.layout->property_count; at++) {
        if (rig.bindings->items[at].is_untouched &&
            reel_marks_touch(&animator->marks, &rig.layout->properties[at])) {
            reel_binding_set_animated(&rig, at, true);
            rig.bindings->have_changed = true;
            reel_constraints_outdate(&animator->scene, rig_of(animator, destination), false);
        }
    }
    return true;
}

bool reel_player_take_bases(reel_animator *animator, const reel_player_ref *player,
                            const reel_walk_start *start, reel_span *steady)
{
    reel_evaluator *evaluator = &animator->scene.evaluator;
    if (!reel_posing_route(&animator->scene, player->entity,
                           player->data->version->asset->latest) ||
        !reel_evaluator_route(evaluator, *start))
        return false;
    *steady = reel_spans_meet(*steady, reel_walk_steady(&evaluator->walk, NULL, false));
    for (uint32_t at = 0; at < evaluator->router.destinations.count; at++)
        if (!take_bases(animator, at))
            return false;
    return true;
}

/* Memory that is bound, and not being animated, holds the base. */
static void read_idle_values(const reel_scene *scene, reel_entity entity, float *base)
{
    const reel_bound_rig rig = reel_bound_rig_of(scene, entity);
    for (uint32_t at = 0; at < rig.layout->property_count; at++)
        if (reel_binding_idle_value(&rig, at))
            reel_property_import(&rig.layout->properties[at], base,
                                 reel_binding_idle_value(&rig, at));
}

static void replace_base(reel_scene *scene, reel_entity entity, const reel_scratch_rig *shown)
{
    const reel_bound_rig rig = reel_bound_rig_of(scene, entity);
    for (uint32_t at = 0; at < rig.layout->property_count; at++) {
        const reel_layout_property *property = &rig.layout->properties[at];
        const bool is_new = !reel_property_is_equal(property, shown->base, shown->pose.values);
        if (is_new || property->type != REEL_TYPE_STRING) /* the host's own must not be kept */
            reel_property_copy(property, rig.base, property, shown->pose.values);
        if (is_new) {
            reel_tweens_remove(scene, entity, at);
            reel_binding_send_base(&rig, at);
        }
    }
    reel_island_restart(scene, entity); /* an update under way would lay the player over itself */
}

static bool keep(reel_animator *animator, const reel_player_ref *player, reel_reference **reference)
{
    reel_scene *scene = &animator->scene;
    reel_evaluator *evaluator = &scene->evaluator;
    const reel_asset_version *version = player->data->version->asset->latest;
    reel_walk_start start = reel_walk_at(version->revision, player->data->timeline,
                                         reel_playhead_time(&player->clock->playhead));
    start.weight = player->clock->weight;
    const reel_player_layer *layer = REEL_PEEK(scene, player_layer, player->entity);
    if ((layer && layer->has_reference && !reel_reference_find(scene, version, layer, reference)) ||
        !reel_posing_begin(scene, player->entity, version, true))
        return false;
    evaluator->reference = *reference ? (*reference)->values : NULL;
    for (uint32_t at = 0; at < evaluator->rigs.count; at++) {
        reel_tweens_write(scene, rig_of(animator, at), scene->clock.now,
                          evaluator->rigs.items[at].base);
        read_idle_values(scene, rig_of(animator, at), evaluator->rigs.items[at].base);
    }
    if (!reel_evaluator_run(evaluator, start))
        return false;

    /* Nothing changes until nothing can fail. A rig that is not written is marked by no base. */
    for (uint32_t at = 0; at < evaluator->rigs.count; at++) {
        const reel_entity rig = rig_of(animator, at);
        if (!reel_marks_clear(&scene->allocator, &animator->marks,
                              reel_rig_layout(reel_rig_peek(scene, rig))))
            return false;
        if (!mark(animator, at))
            evaluator->rigs.items[at].base = NULL;
        else if (!reel_rig_own_base(scene, rig) || !reel_strings_keep(scene, rig, version))
            return false;
    }
    for (uint32_t at = 0; at < evaluator->rigs.count; at++)
        if (evaluator->rigs.items[at].base)
            replace_base(scene, rig_of(animator, at), &evaluator->rigs.items[at]);
    return true;
}

bool reel_player_keep(reel_animator *animator, const reel_player_ref *player)
{
    const reel_float_mode mode = reel_float_mode_enter();
    reel_reference *reference = NULL;
    const bool is_kept = player->data->timeline == REEL_NO_INDEX || player->clock->weight == 0 ||
                         keep(animator, player, &reference);
    reel_reference_release(&animator->scene, reference);
    reel_float_mode_leave(mode);
    return is_kept;
}
