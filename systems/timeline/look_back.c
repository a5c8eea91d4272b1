/* An attachment may look back at where a node was at another time, and that pose may look back in
 * turn. Each such matrix is worked out once, and remembered until the evaluator is cleared. */
#include "systems/timeline/evaluate.h"

#include "systems/timeline/nesting.h"

/* The time in its holder at which a sub-sequence shows `time`, in the pass that it is in now. One
 * that never does gives the nearest time that it has, or if it is warped its first. */
static bool time_above(reel_evaluator *evaluator, const reel_walk *walk, uint32_t index,
                       reel_ticks *time)
{
    const reel_visit *visit = &walk->visits.items[index];
    const reel_entry *entry = visit->entry;
    const reel_time_override override = {entry, *time};
    const reel_wide after_start =
        reel_nesting_time_of(entry, visit->time, reel_walk_timeline(walk, index)->duration, *time);
    *time = reel_clamp_ticks(entry->start + after_start, entry->start,
                             entry->end - (entry->end > entry->start));
    reel_entry_list *nested = &evaluator->nested;
    nested->count = 0;
    if (!reel_timeline_nested(reel_walk_timeline(walk, visit->parent), (reel_span){*time, *time},
                              evaluator->allocator, nested))
        return false;
    for (size_t at = 0; at < nested->count; at++)
        if (reel_time_override_applies(&override, nested->items[at]) &&
            *time < nested->items[at]->active_end)
            return true;
    *time = reel_clamp_ticks(*time, entry->active_start,
                             entry->active_end - (entry->active_end > entry->active_start));
    return true;
}

/* The request for where a constraint's `to` was at its start, or at its end. Its overrides are left
 * just past the evaluator's last. */
static bool make_request(reel_evaluator *evaluator, const reel_walk *walk, uint32_t visit,
                         bool is_end, reel_pose_request *made)
{
    const reel_visit *visits = walk->visits.items;
    const reel_entry *entry = visits[visit].entry;
    *made = (reel_pose_request){
        .start =
            reel_walk_at(walk->revision, walk->timeline, is_end ? entry->active_end : entry->start),
        .first_override = evaluator->overrides.count,
        .node = reel_router_find_node(&evaluator->router, walk, visit, entry->constraint->to)};
    reel_walk_start *start = &made->start;
    start->override_count = reel_walk_depth(walk, visit);
    size_t override = made->first_override + start->override_count;
    if (!REEL_ARRAY_RESERVE(evaluator->allocator, &evaluator->overrides, override))
        return false;
    for (uint32_t at = visits[visit].parent; at != REEL_NO_INDEX; at = visits[at].parent) {
        const reel_entry *section = visits[at].entry;
        start->time = reel_clamp_ticks(start->time, 0, reel_walk_timeline(walk, at)->duration);
        evaluator->overrides.items[--override] = (reel_time_override){section, start->time};
        const reel_ticks parts[] = {section->start, section->end, section->nesting->timeline,
                                    section->nesting->offset, start->time};
        made->key = reel_hash_bytes(made->key, parts, sizeof parts);
        if (!time_above(evaluator, walk, at, &start->time))
            return false;
    }
    const int64_t parts[] = {start->time, made->node.destination, made->node.node};
    made->key = reel_hash_bytes(made->key, parts, sizeof parts);
    return true;
}

static reel_past_matrix *find_known(const reel_evaluator *evaluator, uint64_t key)
{
    uint32_t index = 0;
    return reel_table_find(&evaluator->known_by_key, key, &index) ? &evaluator->known.items[index]
                                                                  : NULL;
}

/* Fills a constraint's `past` from what is known, and requests the rest. */
static bool recall(reel_evaluator *evaluator, const reel_walk *walk,
                   reel_routed_constraint *constraint)
{
    const reel_entry *entry = constraint->entry;
    if (!reel_constraint_looks_back(entry->constraint, entry->kept))
        return true;
    for (size_t is_end = !entry->constraint->keep_world; is_end <= entry->kept; is_end++) {
        reel_pose_request wanted;
        if (!make_request(evaluator, walk, constraint->visit, is_end, &wanted))
            return false;
        const reel_past_matrix *known = find_known(evaluator, wanted.key);
        if (known && known->is_done) {
            constraint->past[is_end] = known->matrix;
        } else if (known) {
            constraint->share = 0;
        } else {
            evaluator->overrides.count += wanted.start.override_count;
            if (!REEL_ARRAY_PUSH(evaluator->allocator, &evaluator->requests, wanted))
                return false;
        }
    }
    return true;
}

/* Works out the top request, unless it first needs others. */
static bool serve_next(reel_evaluator *evaluator)
{
    const reel_allocator *allocator = evaluator->allocator;
    const size_t count = evaluator->requests.count;
    reel_pose_request wanted = evaluator->requests.items[count - 1];
    const bool is_past = wanted.node.destination != REEL_NO_INDEX;
    const reel_past_matrix *known = is_past ? find_known(evaluator, wanted.key) : NULL;
    if (known && known->is_done) {
        evaluator->requests.count--;
        return true;
    }
    if (is_past && !known &&
        !(REEL_ARRAY_PUSH(allocator, &evaluator->known, (reel_past_matrix){.is_done = false}) &&
          reel_table_insert(allocator, &evaluator->known_by_key, wanted.key,
                            (uint32_t)evaluator->known.count - 1)))
        return false;

    reel_constraint_list *list = &evaluator->constraints;
    if (wanted.start.override_count > 0)
        wanted.start.overrides = evaluator->overrides.items + wanted.first_override;
    if (!reel_evaluator_route(evaluator, wanted.start) ||
        !reel_constraints_order(allocator, list, &evaluator->router, wanted.node))
        return false;
    for (size_t at = 0; at < list->ordered.count; at++)
        if (!recall(evaluator, &evaluator->walk, reel_constraint_in_order(list, at)))
            return false;
    if (evaluator->requests.count > count)
        return true;

    if (!reel_evaluator_blend(evaluator, REEL_ALL_ROUTES))
        return false;
    reel_evaluator_place(evaluator);
    if (is_past)
        *find_known(evaluator, wanted.key) = (reel_past_matrix){
            evaluator->rigs.items[wanted.node.destination].pose.matrices[wanted.node.node], true};
    evaluator->requests.count--;
    return true;
}

static bool serve(reel_evaluator *evaluator)
{
    while (evaluator->requests.count > 0)
        if (!serve_next(evaluator))
            return false;
    return true;
}

bool reel_evaluator_run(reel_evaluator *evaluator, reel_walk_start start)
{
    const reel_pose_request whole = {.start = start, .node = REEL_NO_NODE_REF};
    evaluator->requests.count = 0;
    return REEL_ARRAY_PUSH(evaluator->allocator, &evaluator->requests, whole) && serve(evaluator);
}

bool reel_evaluator_look_back(reel_evaluator *evaluator, const reel_walk *walk,
                              reel_routed_constraint *constraint)
{
    evaluator->requests.count = 0;
    return reel_router_begin(evaluator->allocator, &evaluator->router, walk) &&
           recall(evaluator, walk, constraint) && serve(evaluator) &&
           recall(evaluator, walk, constraint);
}
