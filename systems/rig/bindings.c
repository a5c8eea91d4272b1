#include "systems/rig/bindings.h"

#include "systems/rig/island.h"
#include "systems/rig/storage.h"
#include "systems/rig/values.h"

reel_binding *reel_bindings_create(reel_animator *animator, const reel_layout *layout)
{
    return reel_slabs_take_zeroed(&animator->slabs, layout->property_count * sizeof(reel_binding));
}

void reel_bindings_release(reel_animator *animator, const reel_layout *layout,
                           reel_binding *bindings)
{
    reel_slabs_give(&animator->slabs, bindings, layout->property_count * sizeof *bindings);
}

const void *reel_binding_idle_value(const reel_rig_data *rig, uint32_t property)
{
    const reel_binding *binding = reel_binding_of(rig, property);
    const bool is_hosts =
        binding && binding->kind == REEL_BOUND_TO_MEMORY && binding->state == REEL_BINDING_IDLE &&
        reel_property_accepts(&rig->edition->layout->properties[property], binding->address);
    return is_hosts ? binding->address : NULL;
}

void reel_binding_set_animated(const reel_rig_data *rig, uint32_t property, bool is_animated)
{
    reel_binding *binding = &rig->extras->bindings[property];
    if (is_animated) {
        const void *value = reel_binding_idle_value(rig, property);
        if (value) {
            const reel_layout_property *found = &rig->edition->layout->properties[property];
            reel_property_import(found, rig->extras->base, value);
            binding->borrows = found->type == REEL_TYPE_STRING;
        }
        binding->state = REEL_BINDING_HELD;
    } else if (binding->state == REEL_BINDING_HELD) {
        binding->state = REEL_BINDING_RELEASING;
    }
}

void reel_binding_owe_base(const reel_rig_data *rig, uint32_t property)
{
    reel_binding *binding = reel_binding_of(rig, property);
    if (!binding)
        return;
    binding->borrows = false;
    if (binding->state == REEL_BINDING_HELD)
        return;
    /* An update that is under way has the old base, so it must not be the one to let go. */
    binding->state = REEL_BINDING_HELD;
    rig->extras->bindings_changed = true;
}

/* Whether this update writes the binding. */
static bool take_turn(reel_binding *binding, reel_binding_kind kind)
{
    if (binding->kind != kind || binding->state == REEL_BINDING_IDLE)
        return false;
    if (binding->state == REEL_BINDING_RELEASING)
        binding->state = REEL_BINDING_IDLE;
    return true;
}

/* The host is free to change its string from now on, so the rig must neither show nor keep it. */
static void return_string(const reel_rig_data *rig, uint32_t index)
{
    const reel_layout *layout = rig->edition->layout;
    const reel_layout_property *property = &layout->properties[index];
    reel_binding *binding = &rig->extras->bindings[index];
    if (binding->borrows)
        reel_property_copy(property, rig->extras->base, property, layout->base);
    reel_property_copy(property, reel_rig_published(rig).values, property, rig->extras->base);
    binding->borrows = false;
}

void reel_bindings_write_memory(const reel_rig_data *rig)
{
    const reel_layout *layout = rig->edition->layout;
    const float *values = reel_rig_published(rig).values;
    reel_binding *bindings = rig->extras->bindings;
    for (uint32_t at = 0, count = layout->property_count; at < count; at++) {
        reel_binding *binding = &bindings[at];
        if (binding->is_float && binding->state == REEL_BINDING_HELD) {
            memcpy(binding->address, values + binding->offset, sizeof(float));
        } else if (take_turn(binding, REEL_BOUND_TO_MEMORY)) {
            reel_property_export(&layout->properties[at], values, binding->address);
            if (binding->borrows && binding->state == REEL_BINDING_IDLE)
                return_string(rig, at);
        }
    }
    if (rig->has_errands)
        rig->extras->owes_writes = rig->extras->has_handlers;
}

void reel_write_batch_send(reel_animator *animator, reel_write_batch *batch)
{
    if (batch->count == 0)
        return;
    animator->is_sealed = true;
    animator->on_write(animator->context, batch->writes, batch->count);
    animator->is_sealed = false;
    batch->count = 0;
}

void reel_bindings_write_batch(reel_animator *animator, reel_entity entity,
                               const reel_rig_data *rig, reel_write_batch *batch)
{
    const reel_layout *layout = rig->edition->layout;
    const float *values = reel_rig_published(rig).values;
    reel_binding *bindings = rig->extras->bindings;
    rig->extras->owes_writes = false;
    for (uint32_t at = 0; at < layout->property_count; at++) {
        if (!take_turn(&bindings[at], REEL_BOUND_TO_HANDLER))
            continue;
        const reel_layout_property *property = &layout->properties[at];
        const float *value = values + property->offset;
        if (property->kind != REEL_BLOCK_SCALAR) {
            reel_property_export(property, values, batch->values[batch->count]);
            value = batch->values[batch->count];
        }
        batch->writes[batch->count++] =
            (reel_write){reel_rig_handle(entity), bindings[at].address, value};
        if (batch->count == REEL_WRITE_BATCH)
            reel_write_batch_send(animator, batch);
    }
}

void reel_binding_end(const reel_rig_data *rig, uint32_t property)
{
    reel_binding *binding = reel_binding_of(rig, property);
    if (!binding)
        return;
    const reel_layout_property *found = &rig->edition->layout->properties[property];
    if (binding->kind == REEL_BOUND_TO_MEMORY && binding->state != REEL_BINDING_IDLE) {
        reel_property_export(found, rig->extras->base, binding->address);
        if (found->type == REEL_TYPE_STRING)
            return_string(rig, property);
    }
    *binding = (reel_binding){0};
}

static void unbind(reel_animator *animator, reel_rig_data *rig, uint32_t index)
{
    /* An update under way may have blended the host's string already. */
    if (reel_binding_of(rig, index) &&
        rig->edition->layout->properties[index].type == REEL_TYPE_STRING)
        reel_island_restart(animator, rig);
    reel_binding_end(rig, index);
}

static reel_status bind(reel_animator *animator, reel_rig_data *rig, uint32_t index,
                        reel_binding_kind kind, void *address)
{
    reel_rig_extras *extras = reel_rig_need_extras(animator, rig);
    if (!extras || !reel_storage_own_base(animator, rig))
        return REEL_NO_MEMORY(animator);
    if (!extras->bindings) {
        extras->bindings = reel_bindings_create(animator, rig->edition->layout);
        if (!extras->bindings)
            return REEL_NO_MEMORY(animator);
        rig->is_bound = true;
        rig->needs_plan = true; /* it costs more now */
    }
    unbind(animator, rig, index);
    const reel_layout_property *property = &rig->edition->layout->properties[index];
    extras->bindings[index] =
        (reel_binding){.address = address,
                       .offset = property->offset,
                       .kind = (uint8_t)kind,
                       .is_float = kind == REEL_BOUND_TO_MEMORY &&
                                   property->type == REEL_TYPE_FLOAT && property->count == 1};
    extras->has_handlers |= kind == REEL_BOUND_TO_HANDLER;
    extras->bindings_changed = true;
    reel_island_touch(animator, rig);
    return REEL_OK;
}

reel_status reel_rig_bind(reel_animator *animator, reel_rig rig, const char *target,
                          const char *property, void *memory, size_t size)
{
    reel_rig_data *data = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_latest(animator, rig, &data));
    REEL_TRY(reel_property_look_up(animator, data->edition->layout, target, property, &index));
    REEL_TRY(reel_property_check_form(animator, data->edition->layout, index, memory, size));
    return bind(animator, data, index, REEL_BOUND_TO_MEMORY, memory);
}

reel_status reel_rig_bind_handler(reel_animator *animator, reel_rig rig, const char *target,
                                  const char *property, void *user)
{
    reel_rig_data *data = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_latest(animator, rig, &data));
    REEL_EXPECT(animator, animator->on_write, "the animator's on_write");
    REEL_TRY(reel_property_look_up(animator, data->edition->layout, target, property, &index));
    return bind(animator, data, index, REEL_BOUND_TO_HANDLER, user);
}

reel_status reel_rig_unbind(reel_animator *animator, reel_rig rig, const char *target,
                            const char *property)
{
    reel_rig_data *data = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_latest(animator, rig, &data));
    REEL_TRY(reel_property_look_up(animator, data->edition->layout, target, property, &index));
    unbind(animator, data, index);
    return REEL_OK;
}
