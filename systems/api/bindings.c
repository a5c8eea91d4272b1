/* The calls that send a rig's properties to the host. */
#include "systems/scene/bindings.h"
#include "systems/api/checks.h"
#include "systems/playback/history.h"
#include "systems/scene/island.h"

static void unbind(reel_scene *scene, reel_entity entity, uint32_t index)
{
    const reel_bound_rig rig = reel_bound_rig_of(scene, entity);
    reel_binding *binding = reel_binding_of(&rig, index);
    if (!binding)
        return;
    /* An update under way may have blended the host's string already. */
    if (rig.layout->properties[index].type == REEL_TYPE_STRING) {
        reel_interpolation_release(scene, entity);
        reel_island_restart(scene, entity);
    }
    reel_binding_restore(&rig, index);
    rig.bindings->untouched -= binding->is_untouched;
    *binding = (reel_binding){0};
}

static reel_status bind(reel_animator *animator, reel_entity rig, const reel_layout *layout,
                        uint32_t index, reel_binding binding)
{
    reel_scene *scene = &animator->scene;
    reel_bindings *bindings =
        reel_rig_own_base(scene, rig) ? REEL_NEED(scene, bindings, rig) : NULL;
    if (bindings && !bindings->items) {
        bindings->items =
            reel_slabs_take_zeroed(&scene->slabs, layout->property_count * sizeof(reel_binding));
        REEL_GET(scene, rig_data, rig)->needs_plan = true; /* it costs more now */
    }
    if (!bindings || !bindings->items)
        return REEL_NO_MEMORY(scene);
    const bool is_memory = binding.kind == REEL_BOUND_TO_MEMORY;
    /* An update under way is of a time before this memory was bound, so must not take its base. */
    if (is_memory && bindings->items[index].address != binding.address)
        reel_island_restart(scene, rig);
    else
        reel_island_queue(scene, rig, true);
    if (bindings->items[index].kind != REEL_UNBOUND)
        unbind(scene, rig, index);
    const reel_layout_property *property = &layout->properties[index];
    binding.offset = property->offset;
    binding.is_float = is_memory && property->type == REEL_TYPE_FLOAT && property->count == 1;
    binding.is_untouched = is_memory;
    bindings->items[index] = binding;
    bindings->untouched += is_memory;
    bindings->has_memory |= is_memory;
    bindings->has_handlers |= !is_memory;
    bindings->have_changed = true;
    if (is_memory)
        reel_history_outdate_spans(animator, rig);
    else
        REEL_GET(scene, publication, rig)->needs_full_commit = true;
    return REEL_OK;
}

reel_status reel_rig_bind(reel_animator *animator, reel_rig rig, const char *target,
                          const char *property, void *memory, size_t size)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    REEL_TRY(reel_find_value(&animator->scene, layout, target, property, memory, size, &index));
    return bind(animator, reel_rig_entity(rig), layout, index,
                (reel_binding){.address = memory, .kind = REEL_BOUND_TO_MEMORY});
}

reel_status reel_rig_bind_handler(reel_animator *animator, reel_rig rig, const char *target,
                                  const char *property, void *user)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    REEL_EXPECT(&animator->scene, animator->desc.on_write, "the animator's on_write");
    REEL_TRY(reel_find_property(&animator->scene, layout, target, property, &index));
    return bind(animator, reel_rig_entity(rig), layout, index,
                (reel_binding){.address = user, .kind = REEL_BOUND_TO_HANDLER});
}

/* Whether a property that an edit has removed had a binding, which no undo now brings back. */
static bool unbind_orphans(reel_orphans *orphans, const char *target, const char *property)
{
    bool has_found = false;
    for (size_t at = 0; orphans && target && property && at < orphans->list.count; at++) {
        reel_orphan *orphan = &orphans->list.items[at];
        if (strcmp(orphan->target_name, target) == 0 &&
            strcmp(orphan->property.name, property) == 0) {
            has_found |= orphan->binding.kind != REEL_UNBOUND;
            orphan->binding = (reel_binding){0};
        }
    }
    return has_found;
}

reel_status reel_rig_unbind(reel_animator *animator, reel_rig rig, const char *target,
                            const char *property)
{
    const reel_layout *layout = NULL;
    uint32_t index = 0;
    REEL_TRY(reel_rig_open_latest(animator, rig, &layout));
    reel_scene *scene = &animator->scene;
    const reel_entity entity = reel_rig_entity(rig);
    const bool was_orphan = unbind_orphans(REEL_GET(scene, orphans, entity), target, property);
    const reel_status status = reel_find_property(scene, layout, target, property, &index);
    if (status == REEL_OK)
        unbind(scene, entity, index);
    return was_orphan ? REEL_OK : status;
}
