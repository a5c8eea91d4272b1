/* The subtract system: takes an additive player's reference pose off its samples, and inverts them
 * while its weight is negative. */
#include "systems/scene/section.h"
#include "systems/stages/systems.h"

static void run_subtract(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_part *parts = reel_view_read(view, 0);
    const reel_difference *differences = reel_view_read(view, 1);
    reel_samples *samples = reel_view_write(view, 2);
    for (uint32_t row = 0; row < view->count; row++) {
        const reel_difference *own = &differences[row];
        if (reel_samples_are_fresh(&samples[row], context->slice) &&
            !reel_samples_subtract(
                scene->kernels, parts[row].entry->group, own->blend, own->reference,
                REEL_PEEK(scene, instance, own->player)->weight < 0, samples[row].values))
            samples[row].weight = 0;
    }
}

const reel_builtin_system reel_subtract_system = {
    .name = REEL_SYSTEM_SUBTRACT,
    .phase = REEL_PHASE_EVALUATE,
    .run = run_subtract,
    .queries = {{READS(part), READS(difference), WRITES(samples), MAY_READ(instance)}},
};
