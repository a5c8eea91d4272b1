#include "systems/timeline/poser.h"

#include "systems/timeline/nesting.h"

enum {
    FLOATS_A_STEP = 16, /* of a pose, for counting work */
    WORK_FOR_A_POSE = 50
};

/* A pose to work out: the caller's, or one from which only a node's matrix is wanted. */
typedef struct reel_pose_request {
    reel_ticks time;
    float weight;
    size_t first_pin, pin_count;
    reel_node_ref node;
    uint64_t key;
} request;

typedef struct reel_past_matrix {
    reel_matrix matrix;
    bool is_done; /* until then, a constraint that needs it is in a circle and is left out */
} past_matrix;

static size_t bytes_of_rig(const reel_layout *layout)
{
    return reel_align_up(layout->skeleton.node_count * sizeof(reel_matrix) +
                             2 * sizeof(float) * layout->pose_floats + 1,
                         REEL_CACHE_LINE);
}

bool reel_poser_begin(const reel_allocator *allocator, reel_poser *poser)
{
    const reel_router *router = &poser->evaluator.router;
    size_t bytes = 0;
    for (size_t at = 0; at < router->destinations.count; at++)
        bytes += bytes_of_rig(router->destinations.items[at].layout);
    if (!REEL_ARRAY_RESERVE(allocator, &poser->rigs, router->destinations.count))
        return false;
    if (bytes > poser->bytes) {
        float *memory = reel_allocate(allocator, bytes, REEL_CACHE_LINE);
        if (!memory)
            return false;
        reel_release(allocator, poser->memory, poser->bytes);
        poser->memory = memory;
        poser->bytes = bytes;
    }
    poser->rigs.count = poser->known.count = poser->pins.count = 0;
    reel_table_recycle(allocator, &poser->known_by_key);
    for (float *next = poser->memory; poser->rigs.count < router->destinations.count;) {
        const reel_layout *layout = router->destinations.items[poser->rigs.count].layout;
        reel_matrix *matrices = (reel_matrix *)next;
        float *values = (float *)(matrices + layout->skeleton.node_count);
        poser->rigs.items[poser->rigs.count++] =
            (reel_scratch_rig){.base = values + layout->pose_floats,
                               .transform = REEL_IDENTITY,
                               .pose = {&layout->skeleton, values, matrices}};
        if (layout->pose_floats > 0)
            memcpy(values + layout->pose_floats, layout->base, layout->pose_floats * sizeof(float));
        next += bytes_of_rig(layout) / sizeof(float);
    }
    return true;
}

bool reel_poser_begin_alone(const reel_allocator *allocator, reel_poser *poser,
                            const reel_layout *layout)
{
    reel_router *router = &poser->evaluator.router;
    reel_router_clear(router);
    poser->rules = (reel_route_rules){.root_motion = REEL_NO_INDEX};
    poser->reference = NULL;
    return REEL_ARRAY_PUSH(allocator, &router->destinations,
                           (reel_destination){.layout = layout}) &&
           reel_poser_begin(allocator, poser);
}

/* The time in its holder at which a sub-sequence shows `time`, in the pass that it is in now. One
 * that never does gives the nearest time that it has, or if it is warped its first. */
static bool time_above(const reel_allocator *allocator, reel_poser *poser,
                       const reel_timeline *holder, const reel_visit *visit, reel_ticks duration,
                       reel_ticks *time)
{
    const reel_entry *entry = visit->entry;
    const reel_pin pin = {entry, *time};
    *time =
        reel_clamp_ticks(entry->start + reel_nesting_time_of(entry, visit->time, duration, *time),
                         entry->start, entry->end - (entry->end > entry->start));
    poser->nested.count = 0;
    if (!reel_timeline_nested(holder, (reel_span){*time, *time}, allocator, &poser->nested))
        return false;
    for (size_t at = 0; at < poser->nested.count; at++)
        if (reel_pin_matches(&pin, poser->nested.items[at].entry) &&
            *time < poser->nested.items[at].entry->active_end)
            return true;
    *time = reel_clamp_ticks(*time, entry->active_start,
                             entry->active_end - (entry->active_end > entry->active_start));
    return true;
}

/* The request for where a constraint's `to` was at its start, or at its end. */
static bool make_request(const reel_allocator *allocator, reel_poser *poser,
                         const reel_walk_start *start, const reel_walk *walk, uint32_t visit,
                         bool is_end, request *made)
{
    const reel_visit *visits = walk->visits.items;
    const reel_timeline *const *timelines = start->revision->timelines;
    const reel_entry *entry = visits[visit].entry;
    *made = (request){.time = is_end ? entry->active_end : entry->start,
                      .weight = 1,
                      .first_pin = poser->pins.count,
                      .node = reel_router_find_node(&poser->evaluator.router, walk, visit,
                                                    entry->constraint->to)};
    for (uint32_t at = visits[visit].parent; at != REEL_NO_INDEX; at = visits[at].parent)
        made->pin_count++;
    if (!REEL_ARRAY_RESERVE(allocator, &poser->pins, made->first_pin + made->pin_count))
        return false;
    size_t level = made->pin_count;
    for (uint32_t at = visits[visit].parent; at != REEL_NO_INDEX; at = visits[at].parent) {
        const reel_entry *section = visits[at].entry;
        const reel_ticks duration = timelines[section->nesting->timeline]->duration;
        const uint32_t above = visits[at].parent;
        made->time = reel_clamp_ticks(made->time, 0, duration);
        poser->pins.items[made->first_pin + --level] = (reel_pin){section, made->time};
        const reel_ticks parts[] = {section->start, section->end, section->nesting->timeline,
                                    section->nesting->offset, made->time};
        made->key = reel_hash_bytes(made->key, parts, sizeof parts);
        if (!time_above(allocator, poser,
                        timelines[above != REEL_NO_INDEX ? visits[above].entry->nesting->timeline
                                                         : start->timeline],
                        &visits[at], duration, &made->time))
            return false;
    }
    const int64_t parts[] = {made->time, made->node.destination, made->node.node};
    made->key = reel_hash_bytes(made->key, parts, sizeof parts);
    return true;
}

static past_matrix *find_known(const reel_poser *poser, uint64_t key)
{
    uint32_t index = 0;
    return reel_table_find(&poser->known_by_key, key, &index) ? &poser->known.items[index] : NULL;
}

/* Fills a constraint's `past` from what is known, and requests the rest. */
static bool recall(const reel_allocator *allocator, reel_poser *poser, const reel_walk_start *start,
                   const reel_walk *walk, reel_routed_constraint *constraint)
{
    const reel_entry *entry = constraint->entry;
    if (!reel_constraint_looks_back(entry->constraint, entry->kept))
        return true;
    for (size_t is_end = !entry->constraint->keep_world; is_end <= entry->kept; is_end++) {
        request wanted;
        if (!make_request(allocator, poser, start, walk, constraint->visit, is_end, &wanted))
            return false;
        const past_matrix *known = find_known(poser, wanted.key);
        if (known && known->is_done) {
            constraint->past[is_end] = known->matrix;
        } else if (known) {
            constraint->share = 0;
        } else {
            poser->pins.count += wanted.pin_count;
            if (!REEL_ARRAY_PUSH(allocator, &poser->requests, wanted))
                return false;
        }
    }
    return true;
}

static bool route(const reel_allocator *allocator, reel_poser *poser, const reel_walk_start *start,
                  const request *wanted)
{
    reel_evaluator *evaluator = &poser->evaluator;
    reel_walk *walk = &evaluator->walk;
    const reel_route_rules *rules = &poser->rules;
    const reel_walk_start own = {start->revision, start->timeline, wanted->time, wanted->weight, 1};
    if (!reel_walk_begin(allocator, walk, &own))
        return false;
    if (rules->mask || reel_blend_adds(rules->blend))
        reel_walk_show_hidden(walk);
    if (rules->shares.weights[0] > 0)
        walk->shares = &rules->shares;
    if (wanted->pin_count > 0)
        reel_walk_pin(walk, poser->pins.items + wanted->first_pin, wanted->pin_count);
    if (!reel_walk_continue(allocator, walk, SIZE_MAX) ||
        !reel_evaluator_route(allocator, evaluator, rules))
        return false;
    evaluator->reference = poser->reference;
    evaluator->is_negative = wanted->weight < 0;

    reel_constraint_list *list = &poser->constraints;
    list->all.count = 0;
    for (uint32_t visit = 0; !evaluator->is_negative && visit < walk->visits.count; visit++)
        if (walk->visits.items[visit].entry->kind == REEL_ENTRY_CONSTRAINT &&
            !reel_constraints_add(allocator, list, &evaluator->router, walk, visit, REEL_NO_ENTITY))
            return false;
    poser->work += WORK_FOR_A_POSE + 4 * (long)walk->visits.count;
    return reel_constraints_order(allocator, list, &evaluator->router, wanted->node);
}

bool reel_poser_route(const reel_allocator *allocator, reel_poser *poser,
                      const reel_walk_start *start)
{
    return route(allocator, poser, start,
                 &(request){.time = start->time, .weight = start->weight, .node = REEL_NOWHERE});
}

static bool blend(const reel_allocator *allocator, reel_poser *poser)
{
    reel_evaluator *evaluator = &poser->evaluator;
    const reel_router *router = &evaluator->router;
    for (size_t at = 0, first = 0, end = 0; at < poser->rigs.count; at++, first = end) {
        const uint32_t floats = router->destinations.items[at].layout->pose_floats;
        while (end < router->routes.count && router->routes.items[end].destination == at)
            end++;
        if (!reel_evaluator_reserve(allocator, evaluator, floats))
            return false;
        evaluator->buffers.base = poser->rigs.items[at].base;
        evaluator->buffers.pose = poser->rigs.items[at].pose.values;
        reel_evaluator_blend(evaluator, poser->kernels, first, end);
        poser->work += floats / FLOATS_A_STEP;
    }
    return true;
}

static const reel_matrix *matrix_of(const reel_poser *poser, reel_node_ref ref)
{
    return ref.destination != REEL_NO_INDEX
               ? &poser->rigs.items[ref.destination].pose.matrices[ref.node]
               : NULL;
}

/* Makes the matrices of every rig, or with `all` unset of those whose roots have moved. */
static void place(const reel_poser *poser, bool all)
{
    for (size_t at = 0; at < poser->rigs.count; at++) {
        const reel_destination *own = &poser->evaluator.router.destinations.items[at];
        reel_scratch_rig *rig = &poser->rigs.items[at];
        const reel_matrix root =
            own->hangs ? reel_matrix_times(matrix_of(poser, own->parent), &rig->transform)
                       : rig->transform;
        if (!all && memcmp(&root, &rig->root, sizeof root) == 0) /* NOLINT: the same bits */
            continue;
        rig->root = root;
        float *matrices = (float *)rig->pose.matrices;
        const reel_world_buffers buffers = {rig->pose.values, root.m, matrices, matrices};
        poser->kernels->world(rig->pose.skeleton, &buffers, 0, rig->pose.skeleton->step_count);
    }
}

static void constrain(const reel_poser *poser)
{
    const reel_constraint_list *list = &poser->constraints;
    for (reel_routed_constraint *own = list->all.items; own < list->all.items + list->all.count;
         own++)
        if (reel_constraint_needs_local(own->entry->constraint))
            own->past[0] =
                reel_node_local(&poser->rigs.items[own->node.destination].pose, own->node.node);
    reel_solver_batch batch;
    reel_solver_batch_begin(&batch, poser->kernels);
    for (size_t at = 0; at < list->ordered.count; at++) {
        const reel_routed_constraint *own = &list->all.items[list->ordered.items[at]];
        const reel_visit *visit = &poser->evaluator.walk.visits.items[own->visit];
        const reel_scratch_rig *rig = &poser->rigs.items[own->node.destination];
        const reel_matrix *to = matrix_of(poser, own->to);
        const reel_constraint_inputs inputs = {.pose = rig->pose,
                                               .node = own->node.node,
                                               .time = visit->time,
                                               .weight = visit->weight * own->share,
                                               .to = to ? to
                                                        : &poser->rigs.items[own->destination].root,
                                               .pole = matrix_of(poser, own->pole),
                                               .root = &rig->root,
                                               .past = own->past};
        reel_solve(&batch, own->entry, &inputs);
        reel_solver_batch_flush(&batch);
        place(poser, false);
    }
}

/* Works out the top request, unless it first needs others. */
static bool serve_next(const reel_allocator *allocator, reel_poser *poser,
                       const reel_walk_start *start)
{
    const size_t count = poser->requests.count;
    const request wanted = poser->requests.items[count - 1];
    const bool is_past = wanted.node.destination != REEL_NO_INDEX;
    const past_matrix *known = is_past ? find_known(poser, wanted.key) : NULL;
    if (known && known->is_done) {
        poser->requests.count--;
        return true;
    }
    if (is_past && !known &&
        !(REEL_ARRAY_PUSH(allocator, &poser->known, (past_matrix){.is_done = false}) &&
          reel_table_insert(allocator, &poser->known_by_key, wanted.key,
                            (uint32_t)poser->known.count - 1)))
        return false;
    const reel_constraint_list *list = &poser->constraints;
    if (!route(allocator, poser, start, &wanted))
        return false;
    for (size_t at = 0; at < list->ordered.count; at++)
        if (!recall(allocator, poser, start, &poser->evaluator.walk,
                    &list->all.items[list->ordered.items[at]]))
            return false;
    if (poser->requests.count > count)
        return true;

    if (!blend(allocator, poser))
        return false;
    place(poser, true);
    if (list->ordered.count > 0)
        constrain(poser);
    if (is_past)
        *find_known(poser, wanted.key) = (past_matrix){*matrix_of(poser, wanted.node), true};
    poser->requests.count--;
    return true;
}

static bool serve(const reel_allocator *allocator, reel_poser *poser, const reel_walk_start *start)
{
    while (poser->requests.count > 0)
        if (!serve_next(allocator, poser, start))
            return false;
    return true;
}

bool reel_poser_run(const reel_allocator *allocator, reel_poser *poser,
                    const reel_walk_start *start)
{
    const request whole = {.time = start->time, .weight = start->weight, .node = REEL_NOWHERE};
    poser->requests.count = 0;
    return REEL_ARRAY_PUSH(allocator, &poser->requests, whole) && serve(allocator, poser, start);
}

bool reel_poser_look_back(const reel_allocator *allocator, reel_poser *poser,
                          const reel_walk_start *start, const reel_walk *walk,
                          reel_routed_constraint *constraint)
{
    poser->requests.count = 0;
    return reel_router_begin(allocator, &poser->evaluator.router, walk, &poser->rules) &&
           recall(allocator, poser, start, walk, constraint) && serve(allocator, poser, start) &&
           recall(allocator, poser, start, walk, constraint);
}

void reel_poser_release(const reel_allocator *allocator, reel_poser *poser)
{
    reel_evaluator_release(allocator, &poser->evaluator);
    reel_constraints_release(allocator, &poser->constraints);
    REEL_ARRAY_RELEASE(allocator, &poser->rigs);
    REEL_ARRAY_RELEASE(allocator, &poser->requests);
    REEL_ARRAY_RELEASE(allocator, &poser->known);
    REEL_ARRAY_RELEASE(allocator, &poser->pins);
    REEL_ARRAY_RELEASE(allocator, &poser->nested);
    reel_table_release(allocator, &poser->known_by_key);
    reel_release(allocator, poser->memory, poser->bytes);
}
