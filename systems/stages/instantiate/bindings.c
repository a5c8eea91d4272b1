/* The steps that say which bound properties an update writes. */
#include "systems/scene/constraints.h"
#include "systems/scene/tweens.h"
#include "systems/stages/instantiate/plan.h"

static reel_status go_to_next_rig(reel_plan *plan)
{
    plan->item++;
    return reel_plan_go_to(plan, REEL_PLAN_PICK_BOUND);
}

reel_status reel_plan_pick_bound(reel_scene *scene, reel_plan *plan)
{
    if (plan->item == plan->rigs.count)
        return reel_plan_go_to(plan, REEL_PLAN_DONE);
    plan->work--;
    reel_bindings *bindings = REEL_GET(scene, bindings, reel_plan_rig(plan, plan->item));
    if (!bindings || !bindings->items || !(plan->is_rebuilding || bindings->have_changed))
        return go_to_next_rig(plan);
    if (!reel_marks_clear(&scene->allocator, &plan->animated,
                          plan->rigs.items[plan->item].version->layout))
        return REEL_NO_MEMORY(scene);
    bindings->have_changed = false;
    return reel_plan_go_to(plan, REEL_PLAN_FIND_ANIMATED);
}

reel_status reel_plan_find_animated(reel_scene *scene, reel_plan *plan)
{
    const reel_entity rig = reel_plan_rig(plan, plan->item);
    if (!reel_rig_peek(scene, rig))
        return go_to_next_rig(plan);
    const reel_contributions *contributions = REEL_PEEK(scene, contributions, rig);
    for (; plan->cursor < contributions->count; plan->cursor++) {
        if (plan->work <= 0)
            return REEL_OK;
        const reel_contribution *contribution = &contributions->items[plan->cursor];
        if (reel_entity_is_alive(scene->manager, contribution->section))
            reel_marks_add(&plan->animated, contribution->moves, contribution->move_count);
        plan->work -= 1 + contribution->move_count / 8;
    }
    const reel_layout *layout = plan->rigs.items[plan->item].version->layout;
    const reel_tweens *tweens = REEL_PEEK(scene, tweens, rig);
    for (uint32_t at = 0; tweens && at < tweens->count; at++)
        reel_marks_add_property(&plan->animated, &layout->properties[tweens->items[at].property]);
    const reel_constraints *list = REEL_PEEK(scene, constraints, plan->leader);
    for (uint32_t at = 0; list && at < list->count; at++, plan->work--) {
        const reel_planned_constraint *own = &list->items[at];
        if (reel_entity_equal(own->node.rig, rig) &&
            reel_entity_is_alive(scene->manager, own->holder))
            reel_marks_add_node(&plan->animated, layout, own->node.node, own->entry->constraint);
    }
    return reel_plan_go_to(plan, REEL_PLAN_ACTIVATE);
}

reel_status reel_plan_activate(reel_scene *scene, reel_plan *plan)
{
    const reel_entity entity = reel_plan_rig(plan, plan->item);
    if (!reel_rig_peek(scene, entity))
        return go_to_next_rig(plan);
    const reel_bound_rig rig = reel_bound_rig_of(scene, entity);
    reel_interpolation *interpolation = REEL_GET(scene, interpolation, entity);
    for (; plan->cursor < rig.layout->property_count; plan->cursor++, plan->work--) {
        if (plan->work <= 0)
            return REEL_OK;
        const uint32_t property = (uint32_t)plan->cursor;
        const reel_binding *binding = reel_binding_of(&rig, property);
        if (!binding)
            continue;
        reel_binding_set_animated(
            &rig, property, reel_marks_touch(&plan->animated, &rig.layout->properties[property]));
        if (interpolation && binding->state == REEL_BINDING_RELEASING)
            interpolation->has_update = false; /* its last write has to be the base itself */
    }
    return go_to_next_rig(plan);
}
