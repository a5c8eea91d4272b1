#include "systems/playback/posing.h"

#include "systems/playback/targets.h"
#include "systems/scene/rig.h"

static bool add_rig(reel_scene *scene, reel_entity rig)
{
    reel_router *router = &scene->evaluator.router;
    scene->ancestors.count = 0;
    while (reel_rig_peek(scene, rig) && reel_destination_find(router, rig) == REEL_NO_INDEX) {
        if (!REEL_ARRAY_PUSH(&scene->allocator, &scene->ancestors, rig))
            return false;
        const reel_attachment *attachment = REEL_PEEK(scene, attachment, rig);
        rig = attachment ? attachment->parent : REEL_NO_ENTITY;
    }
    while (scene->ancestors.count > 0) {
        rig = scene->ancestors.items[--scene->ancestors.count];
        if (!reel_destination_add(scene, router, rig))
            return false;
        const reel_attachment *attachment = REEL_PEEK(scene, attachment, rig);
        reel_destination *added = &router->destinations.items[router->destinations.count - 1];
        added->parent.node = reel_attachment_node(scene, attachment);
        added->hangs = added->parent.node != REEL_NO_INDEX;
        if (added->hangs)
            added->parent.destination = reel_destination_find(router, attachment->parent);
    }
    return true;
}

bool reel_posing_route(reel_scene *scene, reel_entity player, const reel_asset_version *version)
{
    reel_evaluator_clear(&scene->evaluator);
    if (!add_rig(scene, reel_entity_parent(scene->manager, player)))
        return false;
    const reel_aliases *aliases = REEL_PEEK(scene, aliases, player);
    for (size_t at = 0; aliases && at < aliases->list.count; at++)
        if (!add_rig(scene, aliases->list.items[at].rig))
            return false;
    return reel_player_rules(scene, player, version, &scene->evaluator.router);
}

bool reel_posing_begin(reel_scene *scene, reel_entity player, const reel_asset_version *version,
                       bool is_placed)
{
    reel_evaluator *evaluator = &scene->evaluator;
    if (!reel_posing_route(scene, player, version))
        return false;
    for (size_t at = 0; at < evaluator->router.destinations.count; at++) {
        const reel_destination *own = &evaluator->router.destinations.items[at];
        const float *base =
            reel_base_values(reel_rig_peek(scene, own->rig), REEL_PEEK(scene, base, own->rig));
        if (!reel_evaluator_add_rig(evaluator, &own->layout->skeleton, base,
                                    own->layout->pose_floats))
            return false;
        const reel_transform *transform = REEL_PEEK(scene, transform, own->rig);
        if (is_placed && transform && transform->is_set)
            evaluator->rigs.items[at].transform = transform->matrix;
    }
    return true;
}
