/* The cue system: works out the time and the weight of each section of a host's track. */
#include "systems/scene/section.h"
#include "systems/stages/systems.h"

static void run_cue(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_part *parts = reel_view_read(view, 0);
    const reel_cue_data *types = reel_view_read(view, 1);
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_instance *outer = REEL_PEEK(scene, instance, parts[row].holder);
        reel_cue *cue = reel_entity_get_mut(scene->manager, view->entities[row], types[row].cue);
        cue->time = reel_entry_time(parts[row].entry, outer->time);
        cue->weight = reel_entry_weight(parts[row].entry, outer->time, outer->weight);
    }
}

const reel_builtin_system reel_cue_system = {
    .name = REEL_SYSTEM_CUE,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_cue,
    .queries = {{READS(part), READS(cue_data), MAY_READ(instance)}},
};
