#include "systems/playback/targets.h"

#include "systems/playback/rig_motion.h"
#include "systems/scene/blend_space.h"
#include "systems/scene/rig.h"

bool reel_destination_add(const reel_scene *scene, reel_router *router, reel_entity rig)
{
    const reel_layout_version *version = reel_rig_peek(scene, rig)->version;
    const reel_destination added = {
        .rig = rig, .layout = version->layout, .serial = version->serial};
    const uint32_t index = (uint32_t)router->destinations.count;
    if (index == 0)
        reel_table_recycle(&scene->allocator, &router->destinations_by_rig);
    return REEL_ARRAY_PUSH(&scene->allocator, &router->destinations, added) &&
           (index == 0 ||
            reel_table_insert(&scene->allocator, &router->destinations_by_rig, rig.index, index));
}

uint32_t reel_destination_find(const reel_router *router, reel_entity rig)
{
    uint32_t index = 0;
    if (router->destinations.count == 0)
        return REEL_NO_INDEX;
    reel_table_find(&router->destinations_by_rig, rig.index, &index);
    return reel_entity_equal(router->destinations.items[index].rig, rig) ? index : REEL_NO_INDEX;
}

static bool add_redirect(const reel_scene *scene, reel_router *router, const reel_layout *layout,
                         const reel_alias *alias, uint32_t destination)
{
    reel_redirect redirect = {reel_layout_find_target(layout, alias->name), REEL_NO_INDEX, 0};
    if (destination != REEL_NO_INDEX && reel_rig_peek(scene, alias->rig)) {
        redirect.destination = destination;
        redirect.to =
            reel_layout_find_target(router->destinations.items[destination].layout, alias->target);
    }
    return redirect.from == REEL_NO_INDEX ||
           REEL_ARRAY_PUSH(&scene->allocator, &router->redirects, redirect);
}

bool reel_player_withhold(const reel_scene *scene, reel_entity player, const reel_layout *layout,
                          reel_router *router)
{
    const reel_entity rig = reel_entity_parent(scene->manager, player);
    const reel_open_spans *spans = REEL_PEEK(scene, open_spans, player);
    const uint32_t heard = spans ? REEL_PEEK(scene, rig_notices, rig)->spawns_heard : 0;
    for (size_t at = 0; spans && at < spans->list.count; at++) {
        const reel_open_span *span = &spans->list.items[at];
        if (span->spawn > heard &&
            !add_redirect(scene, router, layout, &(reel_alias){.name = span->name}, REEL_NO_INDEX))
            return false;
    }
    return true;
}

bool reel_player_rules(const reel_scene *scene, reel_entity player,
                       const reel_asset_version *version, reel_router *router)
{
    const reel_layout *layout = version->revision->layout;
    const reel_entity rig = reel_entity_parent(scene->manager, player);
    const reel_root_motion *root = REEL_PEEK(scene, root_motion, player);
    const reel_aliases *aliases = REEL_PEEK(scene, aliases, player);
    for (size_t at = 0; aliases && at < aliases->list.count; at++) {
        const reel_alias *alias = &aliases->list.items[at];
        if (!add_redirect(scene, router, layout, alias, reel_destination_find(router, alias->rig)))
            return false;
    }
    reel_route_rules *rules = &router->rules;
    *rules = (reel_route_rules){.destination = reel_destination_find(router, rig),
                                .serial = version->serial,
                                .mask = reel_player_mask_in(scene, player, layout),
                                .held = reel_rig_motion_held(scene, rig, layout),
                                .root_motion = root && root->node
                                                   ? reel_layout_find_target(layout, root->node)
                                                   : REEL_NO_INDEX};
    const reel_blend_point *point = REEL_PEEK(scene, blend_point, player);
    if (point)
        rules->shares = point->shares;
    const reel_player_layer *layer = REEL_PEEK(scene, player_layer, player);
    if (layer) {
        rules->layer = layer->layer;
        rules->blend = layer->blend;
        rules->held.is_offset = layer->blend != REEL_BLEND_ABSOLUTE &&
                                layer->blend != REEL_BLEND_OVERRIDE && !layer->has_reference;
    }
    if (!rules->mask) {
        rules->mask = reel_player_mask_in(scene, player,
                                          router->destinations.items[rules->destination].layout);
        rules->is_mask_the_rigs = rules->mask != NULL;
    }
    return true;
}

bool reel_marks_clear(const reel_allocator *allocator, reel_lane_marks *marks,
                      const reel_layout *layout)
{
    const size_t rows = layout->pose_floats / REEL_LANES;
    if (!REEL_ARRAY_RESERVE(allocator, marks, rows + 1))
        return false;
    memset(marks->items, 0, rows);
    return true;
}

void reel_marks_add(reel_lane_marks *marks, const reel_move *moves, size_t count)
{
    for (size_t at = 0; at < count; at++)
        marks->items[moves[at].destination / REEL_LANES] |= moves[at].mask;
}

void reel_marks_add_property(reel_lane_marks *marks, const reel_layout_property *property)
{
    marks->items[property->offset / REEL_LANES] |= (uint8_t)(1U << property->offset % REEL_LANES);
}

void reel_marks_add_node(reel_lane_marks *marks, const reel_layout *layout, uint32_t node,
                         const reel_constraint *constraint)
{
    uint32_t moved[REEL_MOST_MOVED];
    for (size_t at = reel_constraint_writes(layout, node, constraint, moved); at-- > 0;)
        reel_marks_add_property(marks, &layout->properties[moved[at]]);
}

bool reel_marks_touch(const reel_lane_marks *marks, const reel_layout_property *property)
{
    for (uint32_t c = 0, at = property->offset; c < property->count; c++, at += property->stride)
        if (marks->items[at / REEL_LANES] >> at % REEL_LANES & 1)
            return true;
    return false;
}
