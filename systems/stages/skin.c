/* The skin system: writes skinning matrices to the host's buffers. It follows the publish system,
 * so no flush ends between the two, and a small rig's matrices are still in the cache. */
#include "systems/scene/skins.h"
#include "systems/stages/systems.h"

static void run_skin(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_rig_data *rigs = reel_view_read(view, 0);
    const reel_skin_outputs *lists = reel_view_write(view, 1);
    const reel_detail *details = reel_view_read(view, 3);
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_skin_output *upcoming = row + 1 < view->count ? lists[row + 1].items : NULL;
        for (size_t at = 0; at < lists[row].count; at++)
            reel_skin_output_write(scene, &rigs[row], details ? &details[row] : NULL,
                                   &lists[row].items[at], upcoming);
    }
}

const reel_builtin_system reel_skin_system = {
    .name = REEL_SYSTEM_SKIN,
    .phase = REEL_PHASE_EVALUATE,
    .flags = REEL_SYSTEM_PUBLISHES,
    .run = run_skin,
    .queries = {{READS(rig_data), WRITES(skin_outputs), READS(pose), MAY_READ(detail)}},
};
