/* The calls that read a rig's results, and read and set its bases. */
#include "lib/support/float_mode.h"
#include "systems/api/checks.h"
#include "systems/compiled/property.h"
#include "systems/scene/skins.h"
#include "systems/scene/strings.h"
#include "systems/stages/updates.h"

static const reel_rig_data *find_rig(const reel_animator *animator, reel_rig rig)
{
    return animator ? reel_rig_peek(&animator->scene, reel_rig_entity(rig)) : NULL;
}

const reel_matrix *reel_rig_matrices(const reel_animator *animator, reel_rig rig, size_t *count)
{
    const reel_rig_data *data = find_rig(animator, rig);
    if (count)
        *count = data ? reel_rig_layout(data)->skeleton.node_count : 0;
    return data ? reel_rig_published(data).matrices : NULL;
}

const reel_matrix *reel_rig_matrix(const reel_animator *animator, reel_rig rig, const char *node)
{
    const reel_rig_data *data = find_rig(animator, rig);
    if (!data || !node)
        return NULL;
    const reel_layout *layout = reel_rig_layout(data);
    const uint32_t target = reel_layout_find_node_target(layout, node);
    if (target == REEL_NO_INDEX)
        return NULL;
    return &reel_rig_published(data).matrices[layout->targets[target].node];
}

reel_status reel_rig_get(reel_animator *animator, reel_rig rig, const char *target,
                         const char *property, void *value, size_t size)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &layout));
    REEL_TRY(reel_find_value(&animator->scene, layout, target, property, value, size, &index));
    reel_property_export(&layout->properties[index],
                         reel_rig_published(find_rig(animator, rig)).values, value);
    return REEL_OK;
}

reel_status reel_rig_get_base(reel_animator *animator, reel_rig rig, const char *target,
                              const char *property, void *value, size_t size)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &layout));
    REEL_TRY(reel_find_value(&animator->scene, layout, target, property, value, size, &index));
    const reel_bound_rig bound = reel_bound_rig_of(&animator->scene, reel_rig_entity(rig));
    const void *hosts = reel_binding_idle_value(&bound, index);
    if (hosts)
        memmove(value, hosts, size);
    else
        reel_property_export(&layout->properties[index], bound.base ? bound.base : layout->base,
                             value);
    return REEL_OK;
}

static bool is_base_already(const reel_bound_rig *rig, uint32_t index, const void *value)
{
    const reel_layout_property *property = &rig->layout->properties[index];
    const reel_binding *binding = reel_binding_of(rig, index);
    if (binding && binding->kind == REEL_BOUND_TO_MEMORY &&
        (!binding->has_hosts_base || (binding->state == REEL_BINDING_IDLE &&
                                      !reel_property_holds(property, rig->base, binding->address))))
        return false;
    return reel_property_holds(property, rig->base ? rig->base : rig->layout->base, value);
}

reel_status reel_rig_set_base(reel_animator *animator, reel_rig rig, const char *target,
                              const char *property, const void *value, size_t size)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    REEL_TRY(reel_find_value(scene, layout, target, property, value, size, &index));
    const reel_layout_property *found = &layout->properties[index];
    if (!reel_property_accepts(found, value))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "the base of \"%s/%s\" is %s", target,
                         property, found->type == REEL_TYPE_STRING ? "null" : "not finite");
    reel_bound_rig bound = reel_bound_rig_of(scene, entity);
    if (is_base_already(&bound, index, value))
        return REEL_OK;

    const char *text = NULL;
    if (found->type == REEL_TYPE_STRING) {
        memcpy(&text, value, sizeof text);
        text = reel_strings_copy(scene, entity, text);
        if (!text)
            return REEL_NO_MEMORY(scene);
        value = &text;
    }
    if (!reel_rig_own_base(scene, entity))
        return REEL_NO_MEMORY(scene);
    bound = reel_bound_rig_of(scene, entity);
    reel_property_import(found, bound.base, value);
    reel_binding_send_base(&bound, index);
    reel_rig_update(animator, entity, scene->clock.now, reel_binding_of(&bound, index));
    return REEL_OK;
}

reel_status reel_rig_skin(reel_animator *animator, reel_rig rig, size_t skin, reel_matrix *matrices,
                          size_t count)
{
    const reel_layout *layout = NULL;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &layout));
    reel_scene *scene = &animator->scene;
    REEL_EXPECT(scene, matrices, "the place for the matrices");
    if (skin >= layout->skin_count)
        return REEL_DENY(scene, REEL_ERROR_NOT_FOUND, "the rig has no skin %zu", skin);
    const reel_layout_skin *found = &layout->skins[skin];
    if (count != found->joint_count)
        return REEL_DENY(scene, REEL_ERROR_TYPE, "skin %zu has %lu joints, not %zu", skin,
                         (unsigned long)found->joint_count, count);

    const reel_skin_job job =
        reel_skin_job_for(find_rig(animator, rig), REEL_PEEK(scene, detail, reel_rig_entity(rig)),
                          found, (float *)matrices);
    const reel_float_mode mode = reel_float_mode_enter();
    scene->kernels->skin(&job);
    reel_float_mode_leave(mode);
    return REEL_OK;
}
