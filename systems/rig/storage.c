#include "systems/rig/storage.h"

#include "lib/support/float_mode.h"
#include "systems/rig/bindings.h"
#include "systems/rig/values.h"

enum {
    HUGE_POSE_FLOATS = 32768
};

reel_nanoseconds reel_rig_cost(const reel_rig_data *rig)
{
    const reel_layout *layout = rig->edition->layout;
    return 15 + layout->pose_floats / 16 + 3 * (reel_nanoseconds)layout->skeleton.node_count +
           (rig->is_bound ? 2 * (reel_nanoseconds)layout->property_count : 0);
}

/* The matrix that the rig was last shown beneath, or NULL. It may be made in `product`. */
static const float *published_root(const reel_animator *animator, const reel_rig_extras *extras,
                                   reel_matrix *product)
{
    const reel_rig_data *parent = reel_rig_peek(animator, extras->attachment.parent);
    const uint32_t node = reel_attachment_node(animator, &extras->attachment);
    return reel_root_matrix(
        animator, node != REEL_NO_INDEX ? &reel_rig_published(parent).matrices[node] : NULL,
        extras->transform, product);
}

static void place_nodes(const reel_animator *animator, const reel_rig_data *rig)
{
    const reel_skeleton *skeleton = &rig->edition->layout->skeleton;
    if (skeleton->node_count == 0)
        return;
    const reel_float_mode mode = reel_float_mode_enter();
    reel_matrix product;
    const float *root = rig->extras ? published_root(animator, rig->extras, &product) : NULL;
    const reel_world_buffers placing = {reel_rig_published(rig).values, root, rig->storage,
                                        rig->storage};
    animator->kernels->world(skeleton, &placing, 0, skeleton->step_count);
    reel_float_mode_leave(mode);
}

static size_t staging_bytes(const reel_layout *layout)
{
    return reel_align_up(reel_storage_bytes(layout) + reel_pose_bytes(layout), REEL_CACHE_LINE);
}

static bool add_staging(reel_animator *animator, reel_rig_data *rig)
{
    const reel_layout *layout = rig->edition->layout;
    if (!reel_rig_need_extras(animator, rig))
        return false;
    reel_staging *staging = reel_slabs_take_zeroed(&animator->slabs, sizeof *staging);
    float *storage = staging ? reel_slabs_take(&animator->slabs, staging_bytes(layout)) : NULL;
    if (!storage) {
        reel_slabs_give(&animator->slabs, staging, sizeof *staging);
        return false;
    }
    staging->storage = memcpy(storage, rig->storage, reel_storage_bytes(layout));
    staging->base = memcpy(storage + reel_storage_bytes(layout) / sizeof(float), reel_rig_base(rig),
                           reel_pose_bytes(layout));
    rig->extras->staging = staging;
    return true;
}

static void release_staging(reel_animator *animator, reel_rig_data *rig)
{
    reel_staging *staging = rig->extras ? rig->extras->staging : NULL;
    if (!staging)
        return;
    reel_slabs_give(&animator->slabs, staging->storage, staging_bytes(rig->edition->layout));
    reel_slabs_give(&animator->slabs, staging, sizeof *staging);
    rig->extras->staging = NULL;
    rig->is_staged = false;
}

static bool show_base(reel_animator *animator, reel_rig_data *rig)
{
    const reel_layout *layout = rig->edition->layout;
    rig->storage = reel_slabs_take(&animator->slabs, reel_storage_bytes(layout));
    if (rig->storage && layout->pose_floats > 0)
        memcpy(reel_rig_published(rig).values, layout->base, reel_pose_bytes(layout));
    return rig->storage != NULL;
}

bool reel_storage_create(reel_animator *animator, reel_rig_data *rig)
{
    if (!show_base(animator, rig))
        return false;
    place_nodes(animator, rig);
    /* Touching fresh memory is slow, so a huge rig does it here and not under a budget. */
    return rig->edition->layout->pose_floats < HUGE_POSE_FLOATS || add_staging(animator, rig);
}

static void release_poses(reel_animator *animator, const reel_rig_data *rig)
{
    const reel_layout *layout = rig->edition->layout;
    reel_slabs_give(&animator->slabs, rig->storage, reel_storage_bytes(layout));
    if (rig->has_base)
        reel_slabs_give(&animator->slabs, rig->extras->base, reel_pose_bytes(layout));
}

void reel_storage_release(reel_animator *animator, reel_rig_data *rig)
{
    release_staging(animator, rig);
    release_poses(animator, rig);
}

static void point_systems(reel_animator *animator, reel_entity entity, const reel_rig_data *rig)
{
    reel_pose *pose = reel_entity_get_mut(animator->manager, entity, animator->components.pose);
    *pose = reel_storage_workplace(rig);
}

bool reel_storage_set_staged(reel_animator *animator, reel_entity entity, reel_rig_data *rig,
                             bool is_staged)
{
    if (is_staged == rig->is_staged)
        return true;
    if (is_staged && rig->extras && rig->extras->staging)
        memcpy(rig->extras->staging->storage, rig->storage,
               reel_storage_bytes(rig->edition->layout));
    else if (is_staged && !add_staging(animator, rig))
        return false;
    rig->is_staged = is_staged;
    point_systems(animator, entity, rig);
    return true;
}

void reel_storage_stage_transform(const reel_rig_data *rig)
{
    reel_staging *staging = rig->extras->staging;
    staging->has_transform = rig->extras->transform != NULL;
    if (staging->has_transform)
        staging->transform = *rig->extras->transform;
}

float *reel_storage_own_base(reel_animator *animator, reel_rig_data *rig)
{
    const reel_layout *layout = rig->edition->layout;
    if (rig->has_base)
        return rig->extras->base;
    if (!reel_rig_need_extras(animator, rig))
        return NULL;
    float *base = reel_slabs_take(&animator->slabs, reel_pose_bytes(layout));
    if (base && layout->pose_floats > 0)
        memcpy(base, layout->base, reel_pose_bytes(layout));
    rig->has_base = base != NULL;
    return rig->extras->base = base;
}

/* A declared property is known by its id, which survives renaming; an implied one by its names. */
static uint32_t find_counterpart(const reel_layout *from, const reel_layout_property *property,
                                 const reel_layout *to, const reel_table *by_id)
{
    uint32_t index = REEL_NO_INDEX;
    if (property->id.id == 0 || !reel_table_find(by_id, property->id.id, &index)) {
        const uint32_t target = reel_layout_find_target(to, from->targets[property->target].name);
        if (target != REEL_NO_INDEX)
            index = reel_layout_find_property(to, target, property->name);
    }
    return index != REEL_NO_INDEX && reel_properties_agree(property, &to->properties[index])
               ? index
               : REEL_NO_INDEX;
}

/* Memory that is being animated is owed what it held, even if that equals the authored base. */
static bool has_hosts_base(const reel_rig_data *rig, uint32_t index)
{
    const reel_layout *layout = rig->edition->layout;
    const reel_binding *binding = reel_binding_of(rig, index);
    if (binding && binding->kind == REEL_BOUND_TO_MEMORY && binding->state != REEL_BINDING_IDLE)
        return true;
    return rig->has_base &&
           !reel_property_is_equal(&layout->properties[index], rig->extras->base, layout->base);
}

/* A base that the host gave stays. One that was authored follows the edit. */
static void carry_over(const reel_rig_data *old, reel_rig_data *renewed, reel_binding *bindings,
                       const reel_table *by_id)
{
    const reel_layout *from = old->edition->layout;
    const reel_layout *to = renewed->edition->layout;
    for (uint32_t at = 0; at < from->property_count; at++) {
        const reel_layout_property *property = &from->properties[at];
        const uint32_t index = find_counterpart(from, property, to, by_id);
        if (index == REEL_NO_INDEX) {
            reel_binding_end(old, at);
            continue;
        }
        const reel_layout_property *counterpart = &to->properties[index];
        reel_property_copy(counterpart, reel_rig_published(renewed).values, property,
                           reel_rig_published(old).values);
        if (has_hosts_base(old, at))
            reel_property_copy(counterpart, renewed->extras->base, property, old->extras->base);
        if (!bindings)
            continue;
        bindings[index] = old->extras->bindings[at];
        bindings[index].offset = counterpart->offset;
        if (bindings[index].kind == REEL_BOUND_TO_HANDLER &&
            !reel_property_is_equal(counterpart, reel_rig_published(renewed).values,
                                    renewed->extras->base))
            bindings[index].state = REEL_BINDING_HELD; /* it has to hear of its new base */
    }
}

static bool index_by_id(const reel_allocator *allocator, const reel_layout *layout,
                        reel_table *by_id)
{
    if (!reel_table_reserve(allocator, by_id, layout->property_count))
        return false;
    for (uint32_t at = 0; at < layout->property_count; at++)
        if (layout->properties[at].id.id != 0)
            reel_table_insert(allocator, by_id, layout->properties[at].id.id, at);
    return true;
}

static bool change_layout(reel_animator *animator, reel_entity entity, reel_rig_data *rig)
{
    reel_rig_extras extras = {0};
    if (rig->extras) {
        extras.transform = rig->extras->transform;
        extras.attachment = rig->extras->attachment;
    }
    reel_rig_data renewed = {.edition = rig->edition->source->latest, .extras = &extras};
    const reel_layout *layout = renewed.edition->layout;
    const bool is_bound = rig->is_bound;
    reel_binding *bindings = is_bound ? reel_bindings_create(animator, layout) : NULL;
    reel_table by_id = {0};
    const bool is_ready = show_base(animator, &renewed) && (bindings || !is_bound) &&
                          (!rig->has_base || reel_storage_own_base(animator, &renewed)) &&
                          index_by_id(&animator->allocator, layout, &by_id);
    if (!is_ready) {
        reel_bindings_release(animator, layout, bindings);
        release_poses(animator, &renewed);
        return false;
    }
    carry_over(rig, &renewed, bindings, &by_id);
    reel_table_release(&animator->allocator, &by_id);
    place_nodes(animator, &renewed);

    reel_storage_release(animator, rig);
    if (is_bound) {
        reel_bindings_release(animator, rig->edition->layout, rig->extras->bindings);
        rig->extras->bindings = bindings;
    }
    rig->storage = renewed.storage;
    if (rig->has_base)
        rig->extras->base = extras.base;
    rig->needs_plan = true;
    point_systems(animator, entity, &renewed);
    return true;
}

bool reel_storage_renew(reel_animator *animator, reel_entity entity, reel_rig_data *rig)
{
    if (rig->edition == rig->edition->source->latest)
        return true;
    if (reel_storage_is_outdated(rig) && !change_layout(animator, entity, rig))
        return false;
    reel_edition_renew(animator, &rig->edition);
    return true;
}
