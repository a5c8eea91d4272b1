#include "systems/scene/bindings.h"

#include "systems/compiled/property.h"

reel_bound_rig reel_bound_rig_of(const reel_scene *scene, reel_entity rig)
{
    const reel_rig_data *data = reel_rig_peek(scene, rig);
    reel_bindings *bindings = REEL_GET(scene, bindings, rig);
    const reel_base *base = REEL_PEEK(scene, base, rig);
    return (reel_bound_rig){reel_rig_layout(data), bindings && bindings->items ? bindings : NULL,
                            base ? base->values : NULL, reel_rig_published(data).values};
}

const void *reel_binding_idle_value(const reel_bound_rig *rig, uint32_t property)
{
    const reel_binding *binding = reel_binding_of(rig, property);
    const bool is_hosts =
        binding && binding->kind == REEL_BOUND_TO_MEMORY && binding->state == REEL_BINDING_IDLE &&
        reel_property_accepts(&rig->layout->properties[property], binding->address);
    return is_hosts ? binding->address : NULL;
}

static void activate(const reel_bound_rig *rig, reel_binding *binding)
{
    rig->bindings->untouched -= binding->is_untouched;
    binding->is_untouched = false;
    binding->state = REEL_BINDING_ACTIVE;
}

void reel_binding_set_animated(const reel_bound_rig *rig, uint32_t property, bool is_animated)
{
    reel_binding *binding = &rig->bindings->items[property];
    if (!is_animated) {
        if (binding->state == REEL_BINDING_ACTIVE)
            binding->state = REEL_BINDING_RELEASING;
        return;
    }
    const void *value = reel_binding_idle_value(rig, property);
    if (value) {
        const reel_layout_property *found = &rig->layout->properties[property];
        reel_property_import(found, rig->base, value);
        binding->borrows = found->type == REEL_TYPE_STRING;
        binding->has_hosts_base = !binding->borrows;
    }
    activate(rig, binding);
}

void reel_binding_send_base(const reel_bound_rig *rig, uint32_t property)
{
    reel_binding *binding = reel_binding_of(rig, property);
    if (!binding)
        return;
    binding->borrows = false;
    binding->has_hosts_base = binding->kind == REEL_BOUND_TO_MEMORY;
    /* An update that is under way has the old base, so it must not be the one to let go. */
    rig->bindings->have_changed |= binding->state != REEL_BINDING_ACTIVE;
    activate(rig, binding);
}

void reel_binding_return_string(const reel_bound_rig *rig, uint32_t property)
{
    const reel_layout_property *found = &rig->layout->properties[property];
    reel_binding *binding = &rig->bindings->items[property];
    if (binding->borrows)
        reel_property_copy(found, rig->base, found, rig->layout->base);
    reel_property_copy(found, rig->published, found, rig->base);
    binding->borrows = false;
}

void reel_binding_restore(const reel_bound_rig *rig, uint32_t property)
{
    reel_binding *binding = reel_binding_of(rig, property);
    if (!binding)
        return;
    const reel_layout_property *found = &rig->layout->properties[property];
    if (binding->kind == REEL_BOUND_TO_MEMORY && binding->state != REEL_BINDING_IDLE) {
        reel_property_export(found, rig->base, binding->address);
        if (found->type == REEL_TYPE_STRING)
            reel_binding_return_string(rig, property);
    }
    binding->state = REEL_BINDING_IDLE;
}

size_t reel_orphan_bytes(const reel_orphan *orphan)
{
    return reel_property_rows(&orphan->property) * sizeof(float);
}

void reel_orphan_remove(reel_scene *scene, reel_orphans *orphans, size_t index)
{
    reel_orphan *orphan = &orphans->list.items[index];
    reel_slabs_give(&scene->slabs, orphan->base, reel_orphan_bytes(orphan));
    *orphan = orphans->list.items[--orphans->list.count];
}

void reel_bindings_release(reel_scene *scene, reel_entity rig)
{
    const reel_bindings *bindings = REEL_PEEK(scene, bindings, rig);
    if (bindings)
        reel_slabs_give(&scene->slabs, bindings->items,
                        reel_rig_layout(reel_rig_peek(scene, rig))->property_count *
                            sizeof(reel_binding));
    reel_writers *writers = REEL_GET(scene, writers, rig);
    if (writers)
        REEL_ARRAY_RELEASE(&scene->allocator, &writers->rigs);
    reel_orphans *orphans = REEL_GET(scene, orphans, rig);
    if (!orphans)
        return;
    while (orphans->list.count > 0)
        reel_orphan_remove(scene, orphans, 0);
    REEL_ARRAY_RELEASE(&scene->allocator, &orphans->list);
}
