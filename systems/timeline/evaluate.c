#include "systems/timeline/evaluate.h"

#include "systems/clip/kernels.h"

enum {
    FLOATS_A_STEP = 16, /* of a pose, for counting work */
    WORK_FOR_A_WALK = 50,
    WORK_FOR_A_VISIT = 4
};

void reel_evaluator_clear(reel_evaluator *evaluator)
{
    reel_router_clear(&evaluator->router);
    evaluator->router.rules = (reel_route_rules){.root_motion = REEL_NO_INDEX};
    evaluator->reference = NULL;
    evaluator->rigs.count = evaluator->known.count = evaluator->overrides.count = 0;
    reel_table_recycle(evaluator->allocator, &evaluator->known_by_key);
    reel_arena_clear(evaluator->allocator, &evaluator->poses);
}

bool reel_evaluator_add_rig(reel_evaluator *evaluator, const reel_skeleton *skeleton,
                            const float *base, uint32_t floats)
{
    const size_t pose_bytes = floats * sizeof(float);
    reel_matrix *matrices = reel_arena_allocate(
        evaluator->allocator, &evaluator->poses,
        skeleton->node_count * sizeof(reel_matrix) + 2 * pose_bytes, REEL_CACHE_LINE);
    if (!matrices)
        return false;
    float *values = (float *)(matrices + skeleton->node_count);
    const reel_scratch_rig rig = {.floats = floats,
                                  .base = base ? memcpy(values + floats, base, pose_bytes)
                                               : memset(values + floats, 0, pose_bytes),
                                  .transform = REEL_IDENTITY,
                                  .pose = {skeleton, values, matrices}};
    return REEL_ARRAY_PUSH(evaluator->allocator, &evaluator->rigs, rig);
}

bool reel_evaluator_begin(reel_evaluator *evaluator, const reel_layout *layout)
{
    reel_evaluator_clear(evaluator);
    return REEL_ARRAY_PUSH(evaluator->allocator, &evaluator->router.destinations,
                           (reel_destination){.layout = layout}) &&
           reel_evaluator_add_rig(evaluator, &layout->skeleton, layout->base, layout->pose_floats);
}

static bool route_visit(reel_evaluator *evaluator, uint32_t visit)
{
    const reel_allocator *allocator = evaluator->allocator;
    const reel_walk *walk = &evaluator->walk;
    reel_router *router = &evaluator->router;
    const reel_entry_kind kind = walk->visits.items[visit].entry->kind;
    if (kind == REEL_ENTRY_CONSTRAINT && !evaluator->is_negative)
        return reel_constraints_add(allocator, &evaluator->constraints, router, walk, visit,
                                    REEL_NO_ENTITY);
    const size_t routed = router->routes.count;
    if (kind == REEL_ENTRY_VALUES &&
        !reel_router_add(allocator, router, walk, visit, REEL_NO_ENTITY, &(long){0}))
        return false;
    return router->routes.count == routed || !reel_walk_has_root_edits(walk, router->rules.held) ||
           reel_root_edits_find(allocator, walk, visit, router->rules.held, &evaluator->root_edits);
}

static void release_packed(reel_evaluator *evaluator)
{
    while (evaluator->packed.count > 0)
        reel_group_release(evaluator->packed.items[--evaluator->packed.count].group);
}

bool reel_evaluator_route(reel_evaluator *evaluator, reel_walk_start start)
{
    const reel_allocator *allocator = evaluator->allocator;
    reel_walk *walk = &evaluator->walk;
    reel_router *router = &evaluator->router;
    start.shows_hidden = router->rules.mask || reel_blend_adds(router->rules.blend);
    start.shares = router->rules.shares.weights[0] > 0 ? &router->rules.shares : NULL;
    release_packed(evaluator);
    evaluator->workspace = NULL;
    evaluator->is_negative = start.weight < 0;
    evaluator->constraints.all.count = evaluator->constraints.ordered.count = 0;
    evaluator->root_edits.count = 0;
    router->routes.count = router->moves.count = 0;
    router->sort = (reel_sort){0};
    if (!reel_walk_run(allocator, walk, &start) || !reel_router_begin(allocator, router, walk))
        return false;
    for (uint32_t visit = 0; visit < walk->visits.count; visit++)
        if (!route_visit(evaluator, visit))
            return false;
    evaluator->work += WORK_FOR_A_WALK + WORK_FOR_A_VISIT * (int64_t)walk->visits.count;
    return reel_router_sort(allocator, router, &(long){LONG_MAX}, &(bool){false});
}

void reel_evaluator_move(reel_evaluator *evaluator, reel_ticks time)
{
    const reel_route *routes = evaluator->router.routes.items;
    for (size_t at = 0; at < evaluator->router.routes.count; at++)
        if (at == 0 || routes[at].visit != routes[at - 1].visit)
            reel_walk_move(&evaluator->walk, routes[at].visit, time);
    for (size_t at = 0; at < evaluator->constraints.ordered.count; at++)
        reel_walk_move(&evaluator->walk,
                       reel_constraint_in_order(&evaluator->constraints, at)->visit, time);
}

/* What the sample, root and subtract systems do. False if the section then takes no part. */
static bool sample(const reel_evaluator *evaluator, uint32_t index, float *samples)
{
    const reel_walk *walk = &evaluator->walk;
    const reel_visit *visit = &walk->visits.items[index];
    const reel_sample_job job = {visit->entry->group, reel_entry_time(visit->entry, visit->time),
                                 samples};
    reel_sample_kernel_for(evaluator->kernels->isa)(&job, 1);
    for (size_t at = 0; at < evaluator->root_edits.count; at++) {
        const reel_root_edit *edit = &evaluator->root_edits.items[at];
        if (edit->visit == index)
            reel_root_edit_apply(edit, reel_root_edit_rest(edit, walk, evaluator->reference),
                                 edit->stride ? walk->visits.items[edit->loop_visit].time : 0,
                                 samples);
    }
    return reel_samples_subtract(evaluator->kernels, job.group, visit->blend, evaluator->reference,
                                 evaluator->is_negative, samples);
}

/* Room to blend any of the rigs, and then for the samples of every route. */
static bool make_workspace(reel_evaluator *evaluator)
{
    const reel_route_list *routes = &evaluator->router.routes;
    size_t floats = 0;
    for (size_t at = 0; at < evaluator->rigs.count; at++)
        if (evaluator->rigs.items[at].floats > floats)
            floats = evaluator->rigs.items[at].floats;
    size_t bytes = reel_blend_scratch(floats, routes->count);
    for (size_t at = 0; at < routes->count; at++) {
        const uint32_t visit = routes->items[at].visit;
        if (at == 0 || visit != routes->items[at - 1].visit)
            bytes +=
                evaluator->walk.visits.items[visit].entry->group->sample_floats * sizeof(float);
    }
    reel_arena_clear(evaluator->allocator, &evaluator->scratch);
    evaluator->workspace =
        reel_arena_allocate(evaluator->allocator, &evaluator->scratch, bytes, REEL_CACHE_LINE);
    return evaluator->workspace != NULL;
}

/* For the routes from `first` up to `end`. */
static void blend_rig(reel_evaluator *evaluator, const reel_scratch_rig *rig, size_t first,
                      size_t end)
{
    const reel_router *router = &evaluator->router;
    float *workspace = evaluator->workspace;
    reel_blend_input *inputs = reel_blend_inputs(workspace, rig->floats);
    float *room = workspace + reel_blend_scratch(rig->floats, end - first) / sizeof(float);
    const float *samples = NULL;
    size_t count = 0;
    bool opens_layer = true;
    for (size_t at = first; at < end; at++) {
        const reel_route *route = &router->routes.items[at];
        const reel_visit *visit = &evaluator->walk.visits.items[route->visit];
        opens_layer |= reel_router_opens_layer(router, at);
        if (!(visit->weight > 0))
            continue;
        if (at == first || route->visit != route[-1].visit) {
            samples = sample(evaluator, route->visit, room) ? room : NULL;
            room += visit->entry->group->sample_floats;
        }
        if (!samples)
            continue;
        inputs[count++] = (reel_blend_input){.samples = samples,
                                             .moves = reel_route_moves(router, route),
                                             .move_count = route->move_count,
                                             .weight = visit->weight * route->share,
                                             .blend = (reel_blend)route->blend,
                                             .opens_layer = opens_layer,
                                             .routed = route->is_routed};
        opens_layer = false;
    }
    const reel_blend_buffers buffers = {rig->pose.values, rig->base, workspace, rig->floats};
    evaluator->kernels->blend(&buffers, inputs, count);
    evaluator->work += rig->floats / FLOATS_A_STEP;
}

bool reel_evaluator_blend(reel_evaluator *evaluator, size_t routes)
{
    const reel_route_list *all = &evaluator->router.routes;
    if (!evaluator->workspace && !make_workspace(evaluator))
        return false;
    for (size_t at = 0, first = 0, end = 0; at < evaluator->rigs.count; at++, first = end) {
        while (end < routes && end < all->count && all->items[end].destination == at)
            end++;
        blend_rig(evaluator, &evaluator->rigs.items[at], first, end);
    }
    return true;
}

static const reel_matrix *matrix_of(const reel_evaluator *evaluator, reel_node_ref ref)
{
    return ref.destination != REEL_NO_INDEX
               ? &evaluator->rigs.items[ref.destination].pose.matrices[ref.node]
               : NULL;
}

/* Makes the matrices of every rig, or with `all` unset of those whose roots have moved. */
static void make_matrices(const reel_evaluator *evaluator, bool all)
{
    for (size_t at = 0; at < evaluator->rigs.count; at++) {
        const reel_destination *own = &evaluator->router.destinations.items[at];
        reel_scratch_rig *rig = &evaluator->rigs.items[at];
        const reel_matrix root =
            own->hangs ? reel_matrix_times(matrix_of(evaluator, own->parent), &rig->transform)
                       : rig->transform;
        if (!all && memcmp(&root, &rig->root, sizeof root) == 0) /* NOLINT: the same bits */
            continue;
        rig->root = root;
        float *matrices = (float *)rig->pose.matrices;
        const reel_world_buffers buffers = {rig->pose.values, root.m, matrices, matrices};
        evaluator->kernels->world(rig->pose.skeleton, &buffers, 0, rig->pose.skeleton->step_count);
    }
}

void reel_evaluator_place(const reel_evaluator *evaluator)
{
    make_matrices(evaluator, true);
    const reel_constraint_list *list = &evaluator->constraints;
    for (size_t at = 0; at < list->ordered.count; at++) {
        reel_routed_constraint *own = reel_constraint_in_order(list, at);
        if (reel_constraint_needs_local(own->entry->constraint))
            own->past[0] =
                reel_node_local(&evaluator->rigs.items[own->node.destination].pose, own->node.node);
    }
    reel_solver_batch batch;
    reel_solver_batch_begin(&batch, evaluator->kernels);
    for (size_t at = 0; at < list->ordered.count; at++) {
        const reel_routed_constraint *own = reel_constraint_in_order(list, at);
        const reel_visit *visit = &evaluator->walk.visits.items[own->visit];
        const reel_scratch_rig *rig = &evaluator->rigs.items[own->node.destination];
        const reel_matrix *to = matrix_of(evaluator, own->to);
        const reel_constraint_inputs inputs = {
            .pose = rig->pose,
            .node = own->node.node,
            .time = visit->time,
            .weight = visit->weight * own->share,
            .to = to ? to : &evaluator->rigs.items[own->destination].root,
            .pole = matrix_of(evaluator, own->pole),
            .root = &rig->root,
            .past = own->past};
        reel_solve(&batch, own->entry, &inputs);
        reel_solver_batch_flush(&batch);
        make_matrices(evaluator, false);
    }
}

void reel_evaluator_release(reel_evaluator *evaluator)
{
    const reel_allocator *allocator = evaluator->allocator;
    reel_router_release(allocator, &evaluator->router);
    REEL_ARRAY_RELEASE(allocator, &evaluator->rigs);
    reel_arena_release(allocator, &evaluator->poses);
    reel_walk_release(allocator, &evaluator->walk);
    REEL_ARRAY_RELEASE(allocator, &evaluator->root_edits);
    reel_constraints_release(allocator, &evaluator->constraints);
    release_packed(evaluator);
    REEL_ARRAY_RELEASE(allocator, &evaluator->packed);
    reel_arena_release(allocator, &evaluator->scratch);
    REEL_ARRAY_RELEASE(allocator, &evaluator->requests);
    REEL_ARRAY_RELEASE(allocator, &evaluator->known);
    reel_table_release(allocator, &evaluator->known_by_key);
    REEL_ARRAY_RELEASE(allocator, &evaluator->overrides);
    REEL_ARRAY_RELEASE(allocator, &evaluator->nested);
}
