/* The stages that say which bound properties an update writes. Spawns are announced first, since
 * that is when a host makes an object and binds its memory. */
#include "systems/evaluate/plan.h"
#include "systems/rig/bindings.h"

reel_status reel_plan_announce(reel_animator *animator, reel_plan *plan)
{
    if (animator->outbox.delivered >= animator->outbox.urgent)
        return reel_plan_go_to(plan, REEL_PLAN_PICK_BOUND);
    plan->work = 0; /* the host is called only while the plan is paused */
    return REEL_OK;
}

static const reel_rig_data *present_rig(const reel_animator *animator, const reel_plan *plan)
{
    return reel_rig_peek(animator, plan->rigs.items[plan->item].entity);
}

reel_status reel_plan_pick_bound(reel_animator *animator, reel_plan *plan)
{
    if (plan->item == plan->rigs.count)
        return reel_plan_go_to(plan, REEL_PLAN_HAND_OVER);
    plan->work--;
    reel_rig_data *rig = reel_rig_at(animator, plan->rigs.items[plan->item].entity);
    reel_rig_extras *extras = rig->extras;
    rig->has_errands = extras != NULL; /* the commit sees whether it has to go on looking */
    if (!rig->is_bound || !(plan->is_rebuilding || extras->bindings_changed)) {
        plan->item++;
        return REEL_OK;
    }
    const size_t rows = rig->edition->layout->pose_floats / REEL_LANES;
    if (!REEL_ARRAY_RESERVE(&animator->allocator, &plan->animated, rows + 1))
        return REEL_NO_MEMORY(animator);
    memset(plan->animated.items, 0, rows);
    extras->bindings_changed = false;
    return reel_plan_go_to(plan, REEL_PLAN_FIND_ANIMATED);
}

reel_status reel_plan_find_animated(reel_animator *animator, reel_plan *plan)
{
    const reel_rig_data *rig = present_rig(animator, plan);
    for (; plan->cursor < rig->contribution_count; plan->cursor++) {
        if (plan->work <= 0)
            return REEL_OK;
        const reel_contribution *contribution = &rig->contributions[plan->cursor];
        const reel_part *part =
            reel_entity_get(animator->manager, contribution->section, animator->components.part);
        const reel_move *moves = reel_rig_moves(rig, contribution, part->entry->group);
        for (uint32_t at = 0; at < contribution->move_count; at++)
            plan->animated.items[moves[at].destination / REEL_LANES] |= moves[at].mask;
        plan->work -= 1 + contribution->move_count / 8;
    }
    return reel_plan_go_to(plan, REEL_PLAN_HOLD);
}

reel_status reel_plan_hold(reel_animator *animator, reel_plan *plan)
{
    const reel_rig_data *rig = present_rig(animator, plan);
    const reel_layout *layout = rig->edition->layout;
    for (; plan->cursor < layout->property_count; plan->cursor++, plan->work--) {
        if (plan->work <= 0)
            return REEL_OK;
        const uint32_t property = (uint32_t)plan->cursor;
        if (!reel_binding_of(rig, property))
            continue;
        const reel_layout_property *bound = &layout->properties[property];
        bool is_animated = false;
        for (uint32_t c = 0, at = bound->offset; c < bound->count; c++, at += bound->stride)
            is_animated |= plan->animated.items[at / REEL_LANES] >> at % REEL_LANES & 1;
        reel_binding_set_animated(rig, property, is_animated);
    }
    plan->item++;
    return reel_plan_go_to(plan, REEL_PLAN_PICK_BOUND);
}
