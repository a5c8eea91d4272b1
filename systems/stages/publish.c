/* The publish system: hands a rig's results to the host's memory. An island that fits a slice is
 * evaluated in place, since no flush ends in the middle of it. */
#include "systems/compiled/property.h"
#include "systems/scene/bindings.h"
#include "systems/stages/systems.h"

static void write_memory(const reel_scene *scene, reel_entity entity, const reel_rig_data *rig,
                         reel_bindings *bindings)
{
    const reel_layout *layout = reel_rig_layout(rig);
    const float *values = reel_rig_published(rig).values;
    reel_binding *binding = bindings->items;
    for (uint32_t at = 0, count = layout->property_count; at < count; at++, binding++) {
        if (binding->is_float && binding->state == REEL_BINDING_ACTIVE) {
            memcpy(binding->address, values + binding->offset, sizeof(float));
        } else if (reel_binding_claim_write(binding, REEL_BOUND_TO_MEMORY)) {
            reel_property_export(&layout->properties[at], values, binding->address);
            if (binding->borrows && binding->state == REEL_BINDING_IDLE) {
                const reel_bound_rig bound = reel_bound_rig_of(scene, entity);
                reel_binding_return_string(&bound, at);
            }
        }
    }
}

static void run_publish(reel_context *context, const reel_view *view)
{
    const reel_scene *scene = reel_context_scene(context);
    const reel_rig_data *rigs = reel_view_read(view, 0);
    if (context->staged)
        memcpy(rigs->storage, REEL_PEEK(scene, staging, view->entities[0])->storage,
               reel_storage_bytes(reel_rig_layout(rigs)));
    reel_bindings *column = reel_view_has(view, 3) ? reel_view_write(view, 3) : NULL;
    for (uint32_t row = 0; (column || scene->waiting.count > 0) && row < view->count; row++) {
        reel_bindings *bindings = REEL_OPTIONAL_ROW(scene, bindings, column, view, row);
        if (!bindings || !bindings->items)
            continue;
        bindings->has_writes = bindings->has_handlers;
        if (bindings->has_memory)
            write_memory(scene, view->entities[row], &rigs[row], bindings);
    }
}

const reel_builtin_system reel_publish_system = {
    .name = REEL_SYSTEM_PUBLISH,
    .phase = REEL_PHASE_EVALUATE,
    .flags = REEL_SYSTEM_PUBLISHES,
    .run = run_publish,
    .queries = {{READS(rig_data), READS(pose), MAY_READ(staging), MAY_WRITE(bindings),
                 MAY_WRITE(base)}},
};
