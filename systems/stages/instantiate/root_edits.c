/* The planning of what the root system does to the samples. */
#include "systems/stages/instantiate/plan.h"

bool reel_plan_add_root_edits(reel_scene *scene, reel_plan *plan, uint32_t visit)
{
    const reel_entity player = plan->player.entity;
    const reel_entity *entities = plan->matching.entities.items;
    reel_root_edit_list *found = &plan->root_edits;
    if (!reel_walk_has_root_edits(&plan->walk, plan->router.rules.held))
        return true;
    found->count = 0;
    plan->work -= plan->walk.visits.items[visit].entry->group->channel_count / 2;
    if (!reel_root_edits_find(&scene->allocator, &plan->walk, visit, plan->router.rules.held,
                              found))
        return false;
    for (size_t at = 0; at < found->count; at++) {
        reel_planned_root_edit planned = {
            found->items[at],
            reel_root_edit_rest(&found->items[at], &plan->walk, plan->matching.reference),
            entities[visit], player};
        const uint32_t holder = planned.edit.stride
                                    ? plan->walk.visits.items[planned.edit.loop_visit].parent
                                    : REEL_NO_INDEX;
        if (holder != REEL_NO_INDEX)
            planned.holder = entities[holder];
        reel_root_edits *edits = REEL_PLAYER_NEED(scene, root_edits, &plan->player);
        if (!edits || !REEL_ARRAY_PUSH(&scene->allocator, &edits->list, planned))
            return false;
    }
    return true;
}
