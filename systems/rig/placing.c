/* Where a rig stands: its transform, and the node of another rig that it hangs from. */
#include "systems/rig/island.h"
#include "systems/rig/storage.h"

#include <math.h>

reel_status reel_rig_set_transform(reel_animator *animator, reel_rig rig,
                                   const reel_matrix *transform)
{
    reel_rig_data *data = NULL;
    REEL_TRY(reel_rig_open(animator, rig, &data));
    for (size_t at = 0; transform && at < 16; at++)
        if (!isfinite(transform->m[at]))
            return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "the transform is not finite");

    reel_rig_extras *extras = reel_rig_need_extras(animator, data);
    if (extras && transform && !extras->transform)
        extras->transform = reel_slabs_take(&animator->slabs, sizeof *transform);
    if (!extras || (transform && !extras->transform))
        return REEL_NO_MEMORY(animator);
    if (transform) {
        *extras->transform = *transform;
    } else {
        reel_slabs_give(&animator->slabs, extras->transform, sizeof *transform);
        extras->transform = NULL;
    }
    reel_island_touch(animator, data);
    return REEL_OK;
}

uint32_t reel_attachment_node(const reel_animator *animator, const reel_attachment *attachment)
{
    const reel_rig_data *parent = reel_rig_peek(animator, attachment->parent);
    if (!parent)
        return REEL_NO_INDEX;
    const reel_layout *layout = parent->edition->layout;
    const uint32_t target = reel_layout_target_index(layout, attachment->target);
    return target != REEL_NO_INDEX ? layout->targets[target].node : REEL_NO_INDEX;
}

static bool hangs_from(const reel_animator *animator, reel_entity rig, reel_entity ancestor)
{
    while (!reel_entity_equal(rig, ancestor)) {
        const reel_rig_data *data = reel_rig_peek(animator, rig);
        if (!data || !data->extras)
            return false;
        rig = data->extras->attachment.parent;
    }
    return true;
}

reel_status reel_rig_attach(reel_animator *animator, reel_rig rig, reel_rig parent,
                            const char *node)
{
    reel_rig_data *above = NULL;
    reel_rig_data *data = NULL;
    REEL_TRY(reel_rig_open_latest(animator, parent, &above));
    REEL_TRY(reel_rig_open(animator, rig, &data));
    REEL_EXPECT(animator, node, "the node's name");
    const reel_layout *layout = above->edition->layout;
    const uint32_t target = reel_layout_find_node_target(layout, node);
    if (target == REEL_NO_INDEX)
        return REEL_DENY(animator, REEL_ERROR_NOT_FOUND, "the parent rig has no node \"%s\"", node);
    if (data->extras &&
        reel_entity_equal(data->extras->attachment.parent, reel_rig_entity(parent)) &&
        data->extras->attachment.target.id == layout->targets[target].id.id)
        return REEL_OK;
    if (hangs_from(animator, reel_rig_entity(parent), reel_rig_entity(rig)))
        return REEL_DENY(animator, REEL_ERROR_CYCLE,
                         "rig " REEL_HANDLE_FORMAT " would hang from itself",
                         REEL_HANDLE_ARGUMENTS(rig));
    if (!reel_island_join(animator, reel_rig_entity(rig), reel_rig_entity(parent)))
        return REEL_NO_MEMORY(animator);

    if (data->extras->attachment.parent.serial != 0)
        reel_island_loosen(data);
    data->extras->attachment =
        (reel_attachment){reel_rig_entity(parent), layout->targets[target].id, REEL_NO_INDEX};
    reel_island_restart(animator, data);
    return REEL_OK;
}

reel_status reel_rig_detach(reel_animator *animator, reel_rig rig)
{
    reel_rig_data *data = NULL;
    REEL_TRY(reel_rig_open(animator, rig, &data));
    if (!data->extras || data->extras->attachment.parent.serial == 0)
        return REEL_OK;
    data->extras->attachment = (reel_attachment){0};
    reel_island_loosen(data);
    reel_island_restart(animator, data);
    return REEL_OK;
}
