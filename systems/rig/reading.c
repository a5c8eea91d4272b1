/* The calls that read a rig's results, and read and set its bases. */
#include "lib/support/float_mode.h"
#include "systems/rig/bindings.h"
#include "systems/rig/island.h"
#include "systems/rig/storage.h"
#include "systems/rig/texts.h"
#include "systems/rig/values.h"

const reel_matrix *reel_rig_matrices(const reel_animator *animator, reel_rig rig, size_t *count)
{
    const reel_rig_data *data = reel_rig_find(animator, rig);
    if (count)
        *count = data ? data->edition->layout->skeleton.node_count : 0;
    return data ? reel_rig_published(data).matrices : NULL;
}

const reel_matrix *reel_rig_matrix(const reel_animator *animator, reel_rig rig, const char *node)
{
    const reel_rig_data *data = reel_rig_find(animator, rig);
    if (!data || !node)
        return NULL;
    const reel_layout *layout = data->edition->layout;
    const uint32_t target = reel_layout_find_node_target(layout, node);
    if (target == REEL_NO_INDEX)
        return NULL;
    return &reel_rig_published(data).matrices[layout->targets[target].node];
}

static reel_status find_value(reel_animator *animator, const reel_rig_data *rig, const char *target,
                              const char *property, const void *value, size_t size, uint32_t *index)
{
    REEL_TRY(reel_property_look_up(animator, rig->edition->layout, target, property, index));
    return reel_property_check_form(animator, rig->edition->layout, *index, value, size);
}

reel_status reel_rig_get(reel_animator *animator, reel_rig rig, const char *target,
                         const char *property, void *value, size_t size)
{
    reel_rig_data *data = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &data));
    REEL_TRY(find_value(animator, data, target, property, value, size, &index));
    reel_property_export(&data->edition->layout->properties[index], reel_rig_published(data).values,
                         value);
    return REEL_OK;
}

reel_status reel_rig_get_base(reel_animator *animator, reel_rig rig, const char *target,
                              const char *property, void *value, size_t size)
{
    reel_rig_data *data = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &data));
    REEL_TRY(find_value(animator, data, target, property, value, size, &index));
    const void *hosts = reel_binding_idle_value(data, index);
    if (hosts)
        memmove(value, hosts, size);
    else
        reel_property_export(&data->edition->layout->properties[index], reel_rig_base(data), value);
    return REEL_OK;
}

reel_status reel_rig_set_base(reel_animator *animator, reel_rig rig, const char *target,
                              const char *property, const void *value, size_t size)
{
    reel_rig_data *data = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_latest(animator, rig, &data));
    REEL_TRY(find_value(animator, data, target, property, value, size, &index));
    const reel_layout_property *found = &data->edition->layout->properties[index];
    if (!reel_property_accepts(found, value))
        return REEL_DENY(animator, REEL_ERROR_ARGUMENT, "the base of \"%s/%s\" is %s", target,
                         property, found->type == REEL_TYPE_STRING ? "null" : "not finite");

    const char *text = NULL;
    if (found->type == REEL_TYPE_STRING) {
        memcpy(&text, value, sizeof text);
        text = reel_texts_copy(animator, data, text);
        if (!text)
            return REEL_NO_MEMORY(animator);
        value = &text;
    }
    float *base = reel_storage_own_base(animator, data);
    if (!base)
        return REEL_NO_MEMORY(animator);
    reel_property_import(found, base, value);
    reel_binding_owe_base(data, index);
    reel_island_touch(animator, data);
    return REEL_OK;
}

reel_status reel_rig_skin(reel_animator *animator, reel_rig rig, size_t skin, reel_matrix *matrices,
                          size_t count)
{
    reel_rig_data *data = NULL;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &data));
    REEL_EXPECT(animator, matrices, "the place for the matrices");
    const reel_layout *layout = data->edition->layout;
    if (skin >= layout->skin_count)
        return REEL_DENY(animator, REEL_ERROR_NOT_FOUND, "the rig has no skin %zu", skin);
    const reel_layout_skin *found = &layout->skins[skin];
    if (count != found->joint_count)
        return REEL_DENY(animator, REEL_ERROR_TYPE, "skin %zu has %lu joints, not %zu", skin,
                         (unsigned long)found->joint_count, count);

    const reel_matrix *worlds = reel_rig_published(data).matrices;
    const reel_float_mode mode = reel_float_mode_enter();
    for (size_t joint = 0; joint < count; joint++)
        animator->kernels->multiply(worlds[found->joints[joint]].m,
                                    found->inverse_binds + 16 * joint, matrices[joint].m);
    reel_float_mode_leave(mode);
    return REEL_OK;
}

reel_status reel_rig_slot(reel_animator *animator, reel_rig rig, const char *target,
                          const char *property, reel_slot *slot)
{
    reel_rig_data *data = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &data));
    REEL_EXPECT(animator, slot, "the place for the slot");
    const reel_layout *layout = data->edition->layout;
    REEL_TRY(reel_property_look_up(animator, layout, target, property, &index));
    const reel_layout_property *found = &layout->properties[index];
    if (found->kind == REEL_BLOCK_STEPPED)
        return REEL_DENY(animator, REEL_ERROR_TYPE, "\"%s/%s\" is stepped, and has no floats",
                         target, property);
    *slot = (reel_slot){found->offset, found->stride, found->count,
                        layout->targets[found->target].node};
    return REEL_OK;
}
