/* The calls that read a rig's results, and read and set its bases. */
#include "lib/support/float_mode.h"
#include "systems/api/checks.h"
#include "systems/compiled/property.h"
#include "systems/playback/updates.h"
#include "systems/scene/constraints.h"
#include "systems/scene/skins.h"
#include "systems/scene/strings.h"
#include "systems/scene/tweens.h"

const reel_matrix *reel_rig_matrices(const reel_animator *animator, reel_rig rig, size_t *count)
{
    const reel_rig_data *data = reel_rig_find(animator, rig);
    if (count)
        *count = data ? reel_rig_layout(data)->skeleton.node_count : 0;
    return data ? reel_rig_published(data).matrices : NULL;
}

/* NULL for no target, and for one that is no node. */
static const reel_matrix *matrix_of(const reel_rig_data *data, uint32_t target)
{
    const uint32_t node =
        target != REEL_NO_INDEX ? reel_rig_layout(data)->targets[target].node : REEL_NO_INDEX;
    return node != REEL_NO_INDEX ? &reel_rig_published(data).matrices[node] : NULL;
}

const reel_matrix *reel_rig_matrix(const reel_animator *animator, reel_rig rig, const char *node)
{
    const reel_rig_data *data = reel_rig_find(animator, rig);
    return data && node ? matrix_of(data, reel_layout_find_target(reel_rig_layout(data), node))
                        : NULL;
}

const reel_matrix *reel_rig_node_matrix(const reel_animator *animator, reel_rig rig,
                                        reel_target node)
{
    const reel_rig_data *data = reel_rig_find(animator, rig);
    return data ? matrix_of(data, reel_layout_target_index(reel_rig_layout(data), node)) : NULL;
}

size_t reel_rig_parents(const reel_animator *animator, reel_rig rig, int32_t *parents,
                        size_t capacity)
{
    const reel_rig_data *data = reel_rig_find(animator, rig);
    if (!data)
        return 0;
    const reel_layout *layout = reel_rig_layout(data);
    for (size_t node = 0; parents && node < capacity && node < layout->skeleton.node_count;
         node++) {
        const uint32_t parent = layout->targets[layout->nodes[node]].parent;
        parents[node] = parent != REEL_NO_INDEX ? (int32_t)layout->targets[parent].node : -1;
    }
    return layout->skeleton.node_count;
}

static void get_value(const reel_animator *animator, reel_rig rig, uint32_t index, void *value)
{
    const reel_rig_data *data = reel_rig_find(animator, rig);
    reel_property_export(&reel_rig_layout(data)->properties[index], reel_rig_published(data).values,
                         value);
}

reel_status reel_rig_get(reel_animator *animator, reel_rig rig, const char *target,
                         const char *property, void *value, size_t size)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &layout));
    REEL_TRY(reel_find_value(&animator->scene, layout, target, property, value, size, &index));
    get_value(animator, rig, index, value);
    return REEL_OK;
}

reel_status reel_rig_get_property(reel_animator *animator, reel_rig rig, reel_property property,
                                  void *value, size_t size)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &layout));
    REEL_TRY(reel_find_value_by_handle(&animator->scene, layout, property, value, size, &index));
    get_value(animator, rig, index, value);
    return REEL_OK;
}

static void get_base(reel_scene *scene, reel_rig rig, uint32_t index, void *value)
{
    if (reel_tweens_export(scene, reel_rig_entity(rig), index, value))
        return;
    const reel_bound_rig bound = reel_bound_rig_of(scene, reel_rig_entity(rig));
    const reel_layout_property *property = &bound.layout->properties[index];
    const void *hosts = reel_binding_idle_value(&bound, index);
    if (hosts)
        memmove(value, hosts, reel_property_size(property));
    else
        reel_property_export(property, bound.base ? bound.base : bound.layout->base, value);
}

reel_status reel_rig_get_base(reel_animator *animator, reel_rig rig, const char *target,
                              const char *property, void *value, size_t size)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &layout));
    REEL_TRY(reel_find_value(&animator->scene, layout, target, property, value, size, &index));
    get_base(&animator->scene, rig, index, value);
    return REEL_OK;
}

reel_status reel_rig_get_property_base(reel_animator *animator, reel_rig rig,
                                       reel_property property, void *value, size_t size)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_to_read(animator, rig, &layout));
    REEL_TRY(reel_find_value_by_handle(&animator->scene, layout, property, value, size, &index));
    get_base(&animator->scene, rig, index, value);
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

static reel_status set_base(reel_animator *animator, reel_rig rig, uint32_t index,
                            const void *value)
{
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    reel_bound_rig bound = reel_bound_rig_of(scene, entity);
    const reel_layout_property *found = &bound.layout->properties[index];
    if (!reel_property_accepts(found, value))
        return REEL_DENY(scene, REEL_ERROR_ARGUMENT, "the base of \"%s/%s\" is %s",
                         bound.layout->targets[found->target].name, found->name,
                         found->type == REEL_TYPE_STRING ? "null" : "not finite");
    const bool was_tweened = reel_tweens_remove(scene, entity, index);
    if (!was_tweened && is_base_already(&bound, index, value))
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
    reel_constraints_outdate(scene, entity, false);
    reel_rig_update(animator, entity, scene->clock.now,
                    was_tweened || reel_binding_of(&bound, index));
    return REEL_OK;
}

reel_status reel_rig_set_base(reel_animator *animator, reel_rig rig, const char *target,
                              const char *property, const void *value, size_t size)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    REEL_TRY(reel_find_value(&animator->scene, layout, target, property, value, size, &index));
    return set_base(animator, rig, index, value);
}

reel_status reel_rig_set_property_base(reel_animator *animator, reel_rig rig,
                                       reel_property property, const void *value, size_t size)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    REEL_TRY(reel_find_value_by_handle(&animator->scene, layout, property, value, size, &index));
    return set_base(animator, rig, index, value);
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
        reel_skin_job_for(reel_rig_find(animator, rig),
                          REEL_PEEK(scene, detail, reel_rig_entity(rig)), found, (float *)matrices);
    const reel_float_mode mode = reel_float_mode_enter();
    scene->kernels->skin(&job);
    reel_float_mode_leave(mode);
    return REEL_OK;
}
