#include "systems/scene/skins.h"

void reel_skin_output_write(const reel_scene *scene, const reel_rig_data *rig,
                            const reel_detail *detail, reel_skin_output *output,
                            const reel_skin_output *upcoming)
{
    const reel_layout_skin *skin = reel_layout_find_skin(reel_rig_layout(rig), output->skin);
    if (!skin || skin->joint_count > output->capacity)
        return;
    const reel_skin_buffer *buffer = &output->buffers[output->back];
    reel_skin_job job = reel_skin_job_for(rig, detail, skin, buffer->matrices);
    job.form = (reel_matrix_form)output->form;
    job.stride = output->stride;
    job.bounds = buffer->bounds;
    if (upcoming && upcoming->stride == output->stride && upcoming->capacity >= skin->joint_count)
        job.upcoming = upcoming->buffers[upcoming->back].matrices;
    scene->kernels->skin(&job);
    output->latest = output->back;
}

size_t reel_skin_outputs_cost(const reel_scene *scene, reel_entity rig, const reel_layout *layout)
{
    const reel_skin_outputs *outputs = REEL_PEEK(scene, skin_outputs, rig);
    size_t joints = 0;
    for (size_t at = 0; outputs && at < outputs->count; at++) {
        const reel_layout_skin *skin = reel_layout_find_skin(layout, outputs->items[at].skin);
        joints += skin ? skin->joint_count : 0;
    }
    return 2 * joints;
}

void reel_skin_outputs_release(reel_scene *scene, reel_entity rig)
{
    reel_skin_outputs *outputs = REEL_GET(scene, skin_outputs, rig);
    if (outputs) {
        reel_slabs_give(&scene->slabs, outputs->items, outputs->count * sizeof *outputs->items);
        *outputs = (reel_skin_outputs){0};
    }
}
