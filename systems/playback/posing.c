#include "systems/playback/posing.h"

#include "systems/playback/targets.h"
#include "systems/scene/rig.h"

static bool add_rig(const reel_scene *scene, reel_player_poser *made, reel_entity rig)
{
    reel_router *router = &made->poser.evaluator.router;
    made->chain.count = 0;
    while (reel_rig_peek(scene, rig) &&
           reel_destination_find(router, &made->destinations, rig) == REEL_NO_INDEX) {
        if (!REEL_ARRAY_PUSH(&scene->allocator, &made->chain, rig))
            return false;
        const reel_attachment *attachment = REEL_PEEK(scene, attachment, rig);
        rig = attachment ? attachment->parent : REEL_NO_ENTITY;
    }
    while (made->chain.count > 0) {
        rig = made->chain.items[--made->chain.count];
        if (!reel_destination_add(scene, router, &made->destinations, rig))
            return false;
        const reel_attachment *attachment = REEL_PEEK(scene, attachment, rig);
        reel_destination *added = &router->destinations.items[router->destinations.count - 1];
        added->parent.node = reel_attachment_node(scene, attachment);
        added->hangs = added->parent.node != REEL_NO_INDEX;
        if (added->hangs)
            added->parent.destination =
                reel_destination_find(router, &made->destinations, attachment->parent);
    }
    return true;
}

bool reel_player_poser_route(const reel_scene *scene, reel_player_poser *made, reel_entity player,
                             const reel_asset_version *version)
{
    reel_router *router = &made->poser.evaluator.router;
    reel_router_clear(router);
    if (!add_rig(scene, made, reel_entity_parent(scene->manager, player)))
        return false;
    const reel_aliases *aliases = REEL_PEEK(scene, aliases, player);
    for (size_t at = 0; aliases && at < aliases->list.count; at++)
        if (!add_rig(scene, made, aliases->list.items[at].rig))
            return false;
    return reel_player_rules(scene, player, version, router, &made->destinations,
                             &made->poser.rules);
}

bool reel_player_poser_begin(const reel_scene *scene, reel_player_poser *made, reel_entity player,
                             const reel_asset_version *version, bool is_placed)
{
    reel_poser *poser = &made->poser;
    poser->kernels = scene->kernels;
    poser->reference = NULL;
    if (!reel_player_poser_route(scene, made, player, version) ||
        !reel_poser_begin(&scene->allocator, poser))
        return false;
    for (size_t at = 0; at < poser->rigs.count; at++) {
        const reel_destination *own = &poser->evaluator.router.destinations.items[at];
        const reel_base *base = REEL_PEEK(scene, base, own->rig);
        const reel_transform *transform = REEL_PEEK(scene, transform, own->rig);
        if (base && base->values)
            memcpy(poser->rigs.items[at].base, base->values, reel_pose_bytes(own->layout));
        if (is_placed && transform && transform->is_set)
            poser->rigs.items[at].transform = transform->matrix;
    }
    return true;
}

void reel_player_poser_release(const reel_allocator *allocator, reel_player_poser *made)
{
    reel_poser_release(allocator, &made->poser);
    reel_table_release(allocator, &made->destinations);
    REEL_ARRAY_RELEASE(allocator, &made->chain);
}
