/* Where the host wants a rig's skinning matrices written. */
#ifndef REEL_SCENE_SKINS_H
#define REEL_SCENE_SKINS_H

#include "systems/scene/rig.h"

typedef struct reel_skin_output {
    reel_skin_buffer buffers[2];
    size_t capacity;
    size_t stride;  /* in floats */
    reel_skin skin; /* zero once it is unbound */
    uint8_t form;   /* a reel_matrix_form */
    uint8_t latest; /* the buffer that was written last */
    uint8_t back;   /* the one that updates write */
} reel_skin_output;

typedef struct reel_skin_outputs {
    reel_skin_output *items;
    size_t count;
} reel_skin_outputs;

/* NULL while an edit has removed it. */
static inline const reel_layout_skin *reel_layout_find_skin(const reel_layout *layout,
                                                            reel_skin skin)
{
    for (uint32_t at = 0; at < layout->skin_count; at++)
        if (layout->skins[at].id.id == skin.id)
            return &layout->skins[at];
    return NULL;
}

/* The kernel's job for a skin of what a rig has published, as packed 4x4 matrices. `detail` may be
 * NULL. */
static inline reel_skin_job reel_skin_job_for(const reel_rig_data *rig, const reel_detail *detail,
                                              const reel_layout_skin *skin, float *output)
{
    const reel_reduction *reduction = detail ? detail->reduction : NULL;
    return (reel_skin_job){.matrices = rig->storage,
                           .carriers = reduction ? reduction->carriers : NULL,
                           .offsets = reduction ? (const float *)reduction->offsets : NULL,
                           .joints = skin->joints,
                           .inverse_binds = skin->inverse_binds,
                           .joint_count = skin->joint_count,
                           .stride = sizeof(reel_matrix) / sizeof(float),
                           .output = output,
                           .upcoming = output};
}

/* Writes what a rig has published to the back buffer, unless the skin is gone or too large.
 * `upcoming` is an output that this thread is likely to write next, or NULL. */
void reel_skin_output_write(const reel_scene *scene, const reel_rig_data *rig,
                            const reel_detail *detail, reel_skin_output *output,
                            const reel_skin_output *upcoming);

/* A guess at the nanoseconds that writing a rig's outputs takes. */
size_t reel_skin_outputs_cost(const reel_scene *scene, reel_entity rig, const reel_layout *layout);

void reel_skin_outputs_release(reel_scene *scene, reel_entity rig);

#endif
