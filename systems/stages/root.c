/* The root system: carries a root node on in the samples of a looping section, or holds it. */
#include "systems/scene/player.h"
#include "systems/scene/section.h"
#include "systems/stages/finder.h"
#include "systems/stages/systems.h"

static void run_root(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_root_edits *all = reel_view_read(view, 0);
    reel_finder sections = REEL_FINDER(scene, samples);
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

const reel_builtin_system reel_root_system = {
    .name = REEL_SYSTEM_ROOT,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_root,
    .queries = {{READS(root_edits), MAY_WRITE(samples), MAY_READ(instance)}},
};
