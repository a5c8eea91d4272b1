/* The planning of an island's constraints: their nodes, their order, and what they look back at. */
#include "systems/scene/constraints.h"
#include "lib/support/float_mode.h"
#include "systems/playback/posing.h"
#include "systems/scene/blend_space.h"
#include "systems/stages/instantiate/plan.h"

enum {
    COST_OF_A_CONSTRAINT = 100, /* in nanoseconds */
    WORK_FOR_A_CONSTRAINT = 20
};

static bool look_back(reel_scene *scene, reel_plan *plan, const reel_player_ref *player,
                      reel_routed_constraint *constraint)
{
    reel_evaluator *evaluator = &scene->evaluator;
    if (!plan->has_evaluator &&
        !reel_posing_begin(scene, player->entity, player->data->version, plan->rigs.count > 1))
        return false;
    plan->has_evaluator = true;
    evaluator->reference = plan->matching.reference;
    if (player->data->is_blend_space)
        evaluator->router.rules.shares = REEL_PEEK(scene, blend_point, player->entity)->shown;
    evaluator->work = 0;
    const reel_float_mode mode = reel_float_mode_enter();
    const bool has_looked = reel_evaluator_look_back(evaluator, &plan->walk, constraint);
    reel_float_mode_leave(mode);
    plan->work -= (long)evaluator->work;
    return has_looked;
}

bool reel_plan_add_constraint(reel_scene *scene, reel_plan *plan, uint32_t visit)
{
    reel_player_find(scene, &plan->player);
    const reel_player_ref player = plan->player;
    const reel_visit *visited = &plan->walk.visits.items[visit];
    const reel_entity holder = visited->parent != REEL_NO_INDEX
                                   ? plan->matching.entities.items[visited->parent]
                                   : player.entity;
    reel_constraint_list *list = &plan->constraints;
    const size_t count = list->all.count;
    player.data->has_constraints = scene->has_constraints = true;
    plan->cost += COST_OF_A_CONSTRAINT;
    plan->work -= WORK_FOR_A_CONSTRAINT;
    return reel_constraints_add(&scene->allocator, list, &plan->router, &plan->walk, visit,
                                holder) &&
           (list->all.count == count ||
            !reel_constraint_looks_back(visited->entry->constraint, visited->entry->kept) ||
            look_back(scene, plan, &player, &list->all.items[count]));
}

static reel_rig_node rig_node(const reel_plan *plan, reel_node_ref ref)
{
    return (reel_rig_node){ref.destination != REEL_NO_INDEX ? reel_plan_rig(plan, ref.destination)
                                                            : REEL_NO_ENTITY,
                           ref.node};
}

static bool is_attachment(const reel_routed_constraint *constraint)
{
    return constraint->entry->constraint->kind == REEL_CONSTRAINT_ATTACH;
}

static void fill(reel_constraints *made, const reel_plan *plan)
{
    const reel_constraint_list *list = &plan->constraints;
    reel_matrix *past = (reel_matrix *)(made->items + list->all.count);
    for (; made->count < list->all.count; made->count++) {
        const reel_routed_constraint *own = &list->all.items[list->ordered.items[made->count]];
        const bool has_to = own->to.destination != REEL_NO_INDEX;
        made->items[made->count] = (reel_planned_constraint){
            .entry = own->entry,
            .holder = own->holder,
            .node = rig_node(plan, own->node),
            .to =
                rig_node(plan, has_to ? own->to : (reel_node_ref){own->destination, REEL_NO_NODE}),
            .pole = rig_node(plan, own->pole),
            .share = own->share,
            .is_additive = own->is_additive,
            .waits = own->waits || made->has_many_rigs};
        if (!is_attachment(own))
            continue;
        made->items[made->count].past = memcpy(past, own->past, sizeof own->past);
        past += 2;
        made->has_attachments = true;
        made->looks_back |= reel_constraint_looks_back(own->entry->constraint, own->entry->kept);
    }
}

/* A rig that was destroyed while the plan was paused may have taken an entry with it. */
static void drop_orphans(const reel_scene *scene, reel_constraint_list *list)
{
    size_t kept = 0;
    for (size_t at = 0; at < list->all.count; at++)
        if (reel_entity_is_alive(scene->manager, list->all.items[at].holder))
            list->all.items[kept++] = list->all.items[at];
    list->all.count = kept;
}

reel_status reel_plan_constrain(reel_scene *scene, reel_plan *plan)
{
    reel_constraint_list *list = &plan->constraints;
    drop_orphans(scene, list);
    if (list->all.count == 0)
        return reel_plan_go_to(plan, REEL_PLAN_PICK_BOUND);
    reel_constraints made = {.has_many_rigs = plan->rigs.count > 1};
    for (size_t at = 0; at < list->all.count; at++)
        made.bytes += sizeof *made.items +
                      (is_attachment(&list->all.items[at]) ? sizeof list->all.items->past : 0);
    plan->work -= WORK_FOR_A_CONSTRAINT * (long)list->all.count;
    if (!reel_constraints_order(&scene->allocator, list, &plan->router, REEL_NO_NODE_REF) ||
        !REEL_NEED(scene, constraints, plan->leader) ||
        !(made.items = reel_slabs_take(&scene->slabs, made.bytes)))
        return REEL_NO_MEMORY(scene);
    fill(&made, plan);
    *REEL_GET(scene, constraints, plan->leader) = made;
    return reel_plan_go_to(plan, REEL_PLAN_PICK_BOUND);
}
