/* The memory that holds a rig's results and its base. */
#include "systems/scene/rig.h"

#include "lib/support/float_mode.h"
#include "systems/scene/constraints.h"

uint32_t reel_attachment_node(const reel_scene *scene, const reel_attachment *attachment)
{
    const reel_rig_data *parent = attachment ? reel_rig_peek(scene, attachment->parent) : NULL;
    if (!parent)
        return REEL_NO_INDEX;
    const reel_layout *layout = reel_rig_layout(parent);
    const uint32_t target = reel_layout_target_index(layout, attachment->node);
    return target != REEL_NO_INDEX ? layout->targets[target].node : REEL_NO_INDEX;
}

const reel_matrix *reel_attachment_matrix(const reel_scene *scene,
                                          const reel_attachment *attachment, reel_matrix *product)
{
    const uint32_t node = reel_attachment_node(scene, attachment);
    if (node == REEL_NO_INDEX)
        return NULL;
    return reel_node_matrix(REEL_PEEK(scene, detail, attachment->parent),
                            reel_rig_published(reel_rig_peek(scene, attachment->parent)).matrices,
                            node, product);
}

float *reel_storage_create(reel_scene *scene, const reel_layout *layout)
{
    float *storage = reel_slabs_take(&scene->slabs, reel_storage_bytes(layout));
    if (storage && layout->pose_floats > 0)
        memcpy(reel_storage_pose(layout, storage).values, layout->base, reel_pose_bytes(layout));
    return storage;
}

void reel_storage_show(reel_scene *scene, reel_entity rig)
{
    const reel_rig_data *data = reel_rig_peek(scene, rig);
    const reel_pose pose = *REEL_GET(scene, pose, rig) = reel_rig_published(data);
    const reel_skeleton *skeleton = &reel_rig_layout(data)->skeleton;
    if (skeleton->node_count == 0)
        return;
    const reel_float_mode mode = reel_float_mode_enter();
    reel_matrix product;
    const float *root =
        reel_root_matrix(reel_attachment_matrix(scene, REEL_PEEK(scene, attachment, rig), &product),
                         REEL_PEEK(scene, transform, rig), &product);
    const reel_world_buffers buffers = {pose.values, root, data->storage, data->storage};
    scene->kernels->world(skeleton, &buffers, 0, skeleton->step_count);
    reel_float_mode_leave(mode);
}

static size_t staging_bytes(const reel_layout *layout)
{
    return reel_align_up(reel_storage_bytes(layout) + reel_pose_bytes(layout), REEL_CACHE_LINE);
}

void reel_storage_release(reel_scene *scene, reel_entity rig)
{
    const reel_rig_data *data = reel_rig_peek(scene, rig);
    const reel_layout *layout = reel_rig_layout(data);
    reel_slabs_give(&scene->slabs, data->storage, reel_storage_bytes(layout));
    *REEL_GET(scene, pose, rig) = (reel_pose){0};

    reel_base *base = REEL_GET(scene, base, rig);
    if (base) {
        reel_slabs_give(&scene->slabs, base->values, reel_pose_bytes(layout));
        base->values = NULL;
    }
    reel_staging *staging = REEL_GET(scene, staging, rig);
    if (staging) {
        reel_slabs_give(&scene->slabs, staging->storage, staging_bytes(layout));
        *staging = (reel_staging){0};
    }
    reel_interpolation_release(scene, rig);
    reel_constraints_clear(scene, rig);
    if (REEL_PEEK(scene, detail, rig))
        REEL_GET(scene, detail, rig)->reduction = NULL;
}

void reel_interpolation_release(reel_scene *scene, reel_entity rig)
{
    reel_interpolation *interpolation = REEL_GET(scene, interpolation, rig);
    if (interpolation) {
        reel_slabs_give(&scene->slabs, interpolation->poses, interpolation->bytes);
        *interpolation = (reel_interpolation){0};
    }
}

bool reel_storage_add_staging(reel_scene *scene, reel_entity rig)
{
    reel_staging *staging = REEL_NEED(scene, staging, rig);
    if (!staging || staging->storage)
        return staging != NULL;
    const reel_layout *layout = reel_rig_layout(reel_rig_peek(scene, rig));
    staging->storage = reel_slabs_take_zeroed(&scene->slabs, staging_bytes(layout));
    if (staging->storage)
        staging->base = staging->storage + reel_storage_bytes(layout) / sizeof(float);
    return staging->storage != NULL;
}

bool reel_storage_set_staged(reel_scene *scene, reel_entity rig, bool is_staged)
{
    if (is_staged && !reel_storage_add_staging(scene, rig))
        return false;
    reel_staging *staging = REEL_GET(scene, staging, rig);
    if (!staging || staging->is_used == is_staged)
        return true;
    const reel_rig_data *data = reel_rig_peek(scene, rig);
    if (is_staged)
        memcpy(staging->storage, data->storage, reel_storage_bytes(reel_rig_layout(data)));
    staging->is_used = is_staged;
    reel_storage_stage_transform(scene, rig);
    *REEL_GET(scene, pose, rig) =
        reel_storage_pose(reel_rig_layout(data), is_staged ? staging->storage : data->storage);
    return true;
}

void reel_storage_stage_transform(const reel_scene *scene, reel_entity rig)
{
    reel_staging *staging = REEL_GET(scene, staging, rig);
    const reel_transform *transform = staging ? REEL_PEEK(scene, transform, rig) : NULL;
    if (transform)
        staging->transform = *transform;
}

float *reel_base_create(reel_scene *scene, const reel_layout *layout)
{
    float *values = reel_slabs_take(&scene->slabs, reel_pose_bytes(layout));
    if (values && layout->pose_floats > 0)
        memcpy(values, layout->base, reel_pose_bytes(layout));
    return values;
}

float *reel_rig_own_base(reel_scene *scene, reel_entity rig)
{
    reel_base *base = REEL_NEED(scene, base, rig);
    if (base && !base->values)
        base->values = reel_base_create(scene, reel_rig_layout(reel_rig_peek(scene, rig)));
    return base ? base->values : NULL;
}
