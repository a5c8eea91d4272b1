/* The two ways in which a player changes a base: by stopping with REEL_KEEP, and by being the first
 * to animate bound memory. Neither can wait for an update, so both evaluate it on the spot. */
#include "lib/support/float_mode.h"
#include "systems/compiled/property.h"
#include "systems/scene/strings.h"
#include "systems/stages/subtract.h"
#include "systems/stages/targets.h"
#include "systems/stages/tween.h"
#include "systems/timeline/steady.h"

static bool route(reel_animator *animator, const reel_player_ref *player,
                  const reel_walk_start *start)
{
    const reel_scene *scene = &animator->scene;
    reel_router *router = &animator->evaluator.router;
    reel_table *by_rig = &animator->destinations;
    reel_router_clear(router);
    if (!reel_destination_add(scene, router, by_rig, player->rig))
        return false;
    const reel_aliases *aliases = REEL_PEEK(scene, aliases, player->entity);
    for (size_t at = 0; aliases && at < aliases->list.count; at++) {
        const reel_entity rig = aliases->list.items[at].rig;
        if (reel_rig_peek(scene, rig) && !reel_entity_equal(rig, player->rig) &&
            !reel_table_find(by_rig, rig.index, &(uint32_t){0}) &&
            !reel_destination_add(scene, router, by_rig, rig))
            return false;
    }
    reel_route_rules rules;
    reel_walk *walk = &animator->evaluator.walk;
    if (!reel_walk_begin(&scene->allocator, walk, start))
        return false;
    if (player->data->is_layered)
        reel_walk_show_hidden(walk);
    return reel_walk_continue(&scene->allocator, walk, SIZE_MAX) &&
           reel_player_rules(scene, player->entity, player->data->version->asset->latest, router,
                             by_rig, &rules) &&
           reel_evaluator_route(&scene->allocator, &animator->evaluator, &rules);
}

/* The end of the routes that go where the one at `first` does. */
static size_t end_of_rig(const reel_router *router, size_t first)
{
    size_t end = first;
    while (end < router->routes.count &&
           router->routes.items[end].destination == router->routes.items[first].destination)
        end++;
    return end;
}

static const reel_destination *destination_of(const reel_router *router, size_t route)
{
    return &router->destinations.items[router->routes.items[route].destination];
}

static bool take_bases(reel_animator *animator, size_t first, size_t end)
{
    const reel_router *router = &animator->evaluator.router;
    const reel_bound_rig rig =
        reel_bound_rig_of(&animator->scene, destination_of(router, first)->rig);
    if (!rig.bindings || rig.bindings->untouched == 0)
        return true;
    if (!reel_marks_clear(&animator->scene.allocator, &animator->marks, rig.layout))
        return false;
    for (const reel_route *at = &router->routes.items[first]; at < router->routes.items + end; at++)
        reel_marks_add(&animator->marks, reel_route_moves(router, at), at->move_count);
    for (uint32_t at = 0; at < rig.layout->property_count; at++) {
        if (rig.bindings->items[at].is_untouched &&
            reel_marks_touch(&animator->marks, &rig.layout->properties[at])) {
            reel_binding_set_animated(&rig, at, true);
            rig.bindings->have_changed = true;
        }
    }
    return true;
}

bool reel_player_take_bases(reel_animator *animator, const reel_player_ref *player,
                            const reel_walk_start *start, reel_span *steady)
{
    const reel_router *router = &animator->evaluator.router;
    if (!route(animator, player, start))
        return false;
    *steady = reel_spans_meet(*steady, reel_walk_steady(&animator->evaluator.walk, NULL, false));
    for (size_t first = 0; first < router->routes.count; first = end_of_rig(router, first))
        if (!take_bases(animator, first, end_of_rig(router, first)))
            return false;
    return true;
}

static void replace_base(reel_animator *animator, size_t first, size_t end)
{
    reel_scene *scene = &animator->scene;
    reel_evaluator *evaluator = &animator->evaluator;
    const reel_entity entity = destination_of(&evaluator->router, first)->rig;
    const reel_bound_rig rig = reel_bound_rig_of(scene, entity);
    const reel_layout *layout = rig.layout;
    reel_evaluator_reserve(&scene->allocator, evaluator, layout->pose_floats);
    reel_tweens_show(scene, entity, scene->clock.now);
    memcpy(evaluator->base, rig.base, reel_pose_bytes(layout));
    for (uint32_t at = 0; at < layout->property_count; at++)
        if (reel_binding_idle_value(&rig, at))
            reel_property_import(&layout->properties[at], evaluator->base,
                                 reel_binding_idle_value(&rig, at));
    reel_evaluator_blend(evaluator, scene->kernels, first, end);
    for (uint32_t at = 0; at < layout->property_count; at++) {
        const reel_layout_property *property = &layout->properties[at];
        const bool is_new =
            !reel_property_is_equal(property, evaluator->base, evaluator->buffers.pose);
        if (is_new || property->type != REEL_TYPE_STRING) /* the host's own must not be kept */
            reel_property_copy(property, rig.base, property, evaluator->buffers.pose);
        if (is_new) {
            reel_tweens_remove(scene, entity, at);
            reel_binding_send_base(&rig, at);
        }
    }
    reel_island_restart(scene, entity); /* an update under way would lay the player over itself */
}

static bool keep(reel_animator *animator, const reel_player_ref *player,
                 reel_reference_pose *reference)
{
    reel_scene *scene = &animator->scene;
    const reel_router *router = &animator->evaluator.router;
    const reel_asset_version *version = player->data->version->asset->latest;
    const reel_playhead *playhead = &player->clock->playhead;
    const reel_walk_start start = {version->revision, player->data->timeline,
                                   reel_playhead_time(playhead), player->clock->weight,
                                   playhead->direction};
    const reel_player_layer *layer = REEL_PEEK(scene, player_layer, player->entity);
    if ((layer && layer->has_reference &&
         !reel_reference_evaluate(scene, &animator->evaluator, version, layer, reference)) ||
        !route(animator, player, &start))
        return false;
    animator->evaluator.reference = reference->values;
    animator->evaluator.is_negative = start.weight < 0;
    for (size_t first = 0; first < router->routes.count; first = end_of_rig(router, first)) {
        const reel_destination *to = destination_of(router, first);
        if (!reel_rig_own_base(scene, to->rig) || !reel_strings_keep(scene, to->rig, version) ||
            !reel_evaluator_reserve(&scene->allocator, &animator->evaluator,
                                    to->layout->pose_floats))
            return false;
    }
    for (size_t first = 0; first < router->routes.count; first = end_of_rig(router, first))
        replace_base(animator, first, end_of_rig(router, first));
    return true;
}

bool reel_player_keep(reel_animator *animator, const reel_player_ref *player)
{
    const reel_float_mode mode = reel_float_mode_enter();
    reel_reference_pose reference = {0};
    const bool is_kept = player->data->timeline == REEL_NO_INDEX || player->clock->weight == 0 ||
                         keep(animator, player, &reference);
    reel_slabs_give(&animator->scene.slabs, reference.values, reference.bytes);
    reel_float_mode_leave(mode);
    return is_kept;
}
