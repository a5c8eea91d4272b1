/* The instantiate system: takes an island's plan through its steps, and hands it to the runner. */
#include "systems/scene/island.h"
#include "systems/stages/instantiate/plan.h"
#include "systems/stages/systems.h"

static reel_status (*const steps[REEL_PLAN_DONE])(reel_scene *, reel_plan *) = {
    [REEL_PLAN_PICK] = reel_plan_pick,
    [REEL_PLAN_WALK] = reel_plan_walk,
    [REEL_PLAN_MATCH] = reel_plan_match,
    [REEL_PLAN_ROUTE] = reel_plan_route,
    [REEL_PLAN_SORT] = reel_plan_sort,
    [REEL_PLAN_COUNT] = reel_plan_count,
    [REEL_PLAN_ALLOCATE] = reel_plan_allocate,
    [REEL_PLAN_FILL] = reel_plan_fill,
    [REEL_PLAN_CONSTRAIN] = reel_plan_constrain,
    [REEL_PLAN_PICK_BOUND] = reel_plan_pick_bound,
    [REEL_PLAN_FIND_ANIMATED] = reel_plan_find_animated,
    [REEL_PLAN_ACTIVATE] = reel_plan_activate,
};

static reel_plan *take_plan(reel_animator *animator, reel_entity leader)
{
    reel_plan *plan = animator->spare_plans;
    if (plan)
        animator->spare_plans = plan->next_spare;
    else
        plan = reel_allocate_zeroed(&animator->scene.allocator, 1, sizeof *plan);
    if (plan) {
        plan->leader = leader;
        plan->router.cache = &animator->routes;
    }
    return plan;
}

static void recycle_plan(reel_animator *animator, reel_plan *plan)
{
    while (plan->rigs.count > 0)
        reel_layout_version_release(&animator->scene.assets,
                                    plan->rigs.items[--plan->rigs.count].version);
    plan->next_spare = animator->spare_plans;
    animator->spare_plans = plan;
}

void reel_plan_abandon(reel_animator *animator, reel_entity rig)
{
    reel_long_update *long_update = REEL_GET(&animator->scene, long_update, rig);
    if (long_update && long_update->plan) {
        recycle_plan(animator, long_update->plan);
        long_update->plan = NULL;
    }
}

static reel_status run_steps(reel_scene *scene, reel_plan *plan)
{
    while (plan->step != REEL_PLAN_DONE && plan->work > 0)
        REEL_TRY(steps[plan->step](scene, plan));
    if (plan->step != REEL_PLAN_DONE || !plan->is_rebuilding)
        return REEL_OK;
    reel_work_desc work = reel_work_defaults();
    work.rows = plan->rows.items;
    work.row_count = plan->rows.count;
    work.cost = plan->cost;
    work.scratch = plan->scratch;
    work.staged = plan->is_staged;
    return reel_from_runner(
        scene, reel_unit_set_work(scene->runner, reel_rig_peek(scene, plan->leader)->unit, &work));
}

/* An update that may take several flushes shows the moment that it began at. */
static reel_status begin_plan(reel_animator *animator, reel_plan *plan)
{
    reel_scene *scene = &animator->scene;
    REEL_TRY(reel_plan_begin(animator, plan));
    REEL_TRY(run_steps(scene, plan));
    const bool is_fixed = plan->step != REEL_PLAN_DONE || plan->is_staged;
    reel_long_update *long_update = is_fixed ? REEL_NEED(scene, long_update, plan->leader)
                                             : REEL_GET(scene, long_update, plan->leader);
    if (long_update)
        *long_update = (reel_long_update){.time = scene->clock.now, .is_fixed = is_fixed};
    else if (is_fixed)
        return REEL_NO_MEMORY(scene);
    if (is_fixed)
        REEL_GET(scene, publication, plan->leader)->needs_full_commit = true;
    reel_plan_schedule(animator, plan->leader, !is_fixed && scene->waiting.count == 0);
    return REEL_OK;
}

static void run_instantiate(reel_context *context, const reel_view *view)
{
    reel_animator *animator = context->user;
    reel_scene *scene = &animator->scene;
    const reel_entity rig = view->entities[0];
    reel_long_update *long_update = REEL_GET(scene, long_update, rig);
    if (long_update && long_update->is_cancelled)
        reel_plan_abandon(animator, rig);
    if (!reel_entity_equal(reel_island_leader(scene, rig), rig))
        return;
    reel_plan *paused = long_update ? long_update->plan : NULL;
    reel_plan *plan = paused ? paused : take_plan(animator, rig);
    if (!plan) {
        reel_context_fail(context, REEL_ERROR_MEMORY, "out of memory");
        return;
    }
    plan->work = REEL_WORK_AT_ONCE;
    plan->has_evaluator = false;
    if (paused)
        reel_plan_resume(scene, plan);
    scene->is_read_only = true;
    const reel_status status = paused ? run_steps(scene, plan) : begin_plan(animator, plan);
    scene->is_read_only = false;

    const bool pauses = status == REEL_OK && plan->step != REEL_PLAN_DONE;
    if (paused || pauses)
        REEL_GET(scene, long_update, rig)->plan = pauses ? plan : NULL;
    if (pauses) {
        reel_context_yield(context);
        return;
    }
    recycle_plan(animator, plan);
    if (status != REEL_OK) {
        REEL_GET(scene, rig_data, rig)->needs_plan = true;
        reel_context_fail(context, status, scene->error.message);
    }
}

void reel_plans_release(reel_animator *animator)
{
    const reel_allocator *allocator = &animator->scene.allocator;
    while (animator->spare_plans) {
        reel_plan *plan = animator->spare_plans;
        animator->spare_plans = plan->next_spare;
        REEL_ARRAY_RELEASE(allocator, &plan->rigs);
        REEL_ARRAY_RELEASE(allocator, &plan->players);
        REEL_ARRAY_RELEASE(allocator, &plan->spare_players);
        REEL_ARRAY_RELEASE(allocator, &plan->animated);
        REEL_ARRAY_RELEASE(allocator, &plan->root_edits);
        REEL_ARRAY_RELEASE(allocator, &plan->rows);
        reel_walk_release(allocator, &plan->walk);
        reel_matching_release(allocator, &plan->matching);
        reel_router_release(allocator, &plan->router);
        reel_constraints_release(allocator, &plan->constraints);
        reel_release(allocator, plan, sizeof *plan);
    }
}

const reel_builtin_system reel_instantiate_system = {
    .name = REEL_SYSTEM_INSTANTIATE,
    .phase = REEL_PHASE_INSTANTIATE,
    .run = run_instantiate,
    .queries = {{WRITES(contributions), MAY_WRITE(rig_data), MAY_WRITE(player_data),
                 MAY_WRITE(instance), MAY_WRITE(part), MAY_WRITE(bindings), MAY_READ(player_mask),
                 MAY_READ(aliases), MAY_READ(attachment), MAY_WRITE(player_layer),
                 MAY_WRITE(constraints), MAY_WRITE(pose)}},
};
