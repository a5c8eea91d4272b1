#include "systems/stages/root_edits.h"

#include "systems/stages/finder.h"
#include "systems/stages/systems.h"

void reel_root_edits_clear(const reel_scene *scene, reel_entity player)
{
    reel_root_edits *edits = REEL_GET(scene, root_edits, player);
    if (edits)
        edits->list.count = 0;
}

bool reel_root_edits_plan(reel_scene *scene, reel_plan *plan, uint32_t visit)
{
    const reel_entity player = plan->matching.player;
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
        reel_root_edits *edits = REEL_NEED(scene, root_edits, player);
        if (!edits || !REEL_ARRAY_PUSH(&scene->allocator, &edits->list, planned))
            return false;
    }
    return true;
}

void reel_root_edit_rows(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_root_edits *all = reel_view_read(view, 0);
    reel_finder sections =
        reel_finder_make(context->manager, scene->components.samples, sizeof(reel_samples));
    for (uint32_t row = 0; row < view->count; row++) {
        if (row + 2 < view->count)
            for (size_t at = 0; at < all[row + 2].list.count; at++)
                __builtin_prefetch(&all[row + 2].list.items[at].edit.rotation);
        for (size_t at = 0; at < all[row].list.count; at++) {
            const reel_planned_root_edit *planned = &all[row].list.items[at];
            const reel_samples *samples = reel_finder_get(&sections, planned->section);
            if (!reel_samples_are_fresh(samples, context->slice))
                continue;
            const reel_ticks time =
                planned->edit.stride ? REEL_PEEK(scene, instance, planned->holder)->time : 0;
            reel_root_edit_apply(&planned->edit, planned->rest_pose, time, samples->values);
        }
    }
}
