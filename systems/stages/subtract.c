/* The subtract system: takes an additive player's reference pose off its samples, and inverts them
 * while its weight is negative. */
#include "systems/stages/subtract.h"

#include "lib/support/float_mode.h"
#include "systems/stages/systems.h"

bool reel_reference_evaluate(reel_scene *scene, reel_evaluator *evaluator,
                             const reel_asset_version *version, const reel_player_layer *layer,
                             reel_reference_pose *pose)
{
    const reel_revision *revision = version->revision;
    const size_t bytes = reel_pose_bytes(revision->layout);
    if (pose->serial == version->serial || bytes == 0)
        return true;
    const reel_walk_start start = {.revision = revision,
                                   .timeline = reel_revision_find(revision, layer->reference),
                                   .time = layer->reference_time,
                                   .weight = 1,
                                   .direction = 1};
    const bool is_base = start.timeline == REEL_NO_INDEX;
    const reel_float_mode mode = reel_float_mode_enter();
    const bool has_run =
        is_base || reel_evaluator_run(&scene->allocator, evaluator, scene->kernels, &start);
    reel_float_mode_leave(mode);
    float *values = has_run ? reel_slabs_take(&scene->slabs, bytes) : NULL;
    if (!values)
        return false;
    memcpy(values, is_base ? revision->layout->base : evaluator->buffers.pose, bytes);
    reel_slabs_give(&scene->slabs, pose->values, pose->bytes);
    *pose = (reel_reference_pose){values, bytes, version->serial};
    return true;
}

void reel_subtract_rows(reel_context *context, const reel_view *view)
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
