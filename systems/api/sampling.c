/* Sampling without a player: the evaluator at many times, on a pose of only what was asked for. */
#include "lib/support/error.h"
#include "lib/support/float_mode.h"
#include "systems/authoring/publish.h"
#include "systems/compiled/property.h"
#include "systems/time/exact.h"
#include "systems/timeline/nesting.h"
#include "systems/timeline/poser.h"
#include "systems/timeline/steady.h"

#include <reel/inspect.h>

enum {
    NANOSECONDS_TO_PACK_A_KEY = 10,
    EULER_FLOATS = 3
};

typedef struct sampler {
    reel_allocator allocator;
    const reel_revision *revision;
    uint32_t timeline;
    const reel_pose_kernels *kernels;
    reel_evaluator evaluator;
    REEL_ARRAY(float) base;
    REEL_ARRAY(reel_entry) packed; /* copies of entries, whose smaller groups it owns */

    /* What is asked for: the last node of a chain, or without one a property of the small pose. */
    reel_skeleton chain;
    reel_matrix *matrices; /* the chain's at two times, and then room for the second pose */
    reel_layout_property property;

    /* A constraint can reach any node, so where one applies the whole pose is made. */
    reel_poser poser;
    uint32_t node;                     /* that is asked for, or whose property is */
    const reel_layout_property *whole; /* that property, as the layout has it */
} sampler;

static void release_packed(sampler *s)
{
    while (s->packed.count > 0)
        reel_group_release(s->packed.items[--s->packed.count].group);
}

/* Whether moves may be one group's: no lane repeats, and no block is of two kinds. */
static bool fit_together(const reel_router *router, const reel_route *a, const reel_route *b)
{
    for (uint32_t i = 0; i < a->move_count; i++) {
        for (uint32_t j = 0; j < b->move_count; j++) {
            const reel_move x = reel_route_moves(router, a)[i];
            const reel_move y = reel_route_moves(router, b)[j];
            if (x.destination < y.destination + y.kind * (uint32_t)REEL_LANES &&
                y.destination < x.destination + x.kind * (uint32_t)REEL_LANES &&
                (x.kind != y.kind || (x.mask & y.mask) != 0))
                return false;
        }
    }
    return true;
}

static size_t end_of_group(const reel_router *router, size_t first)
{
    const reel_route *routes = router->routes.items;
    size_t end = first + 1;
    for (; end < router->routes.count; end++) {
        if (routes[end].visit != routes[first].visit || reel_router_opens_layer(router, end))
            return end;
        for (size_t at = first; at < end; at++)
            if (!fit_together(router, &routes[at], &routes[end]))
                return end;
    }
    return end;
}

/* Makes one route, with a visit and a group of its own, out of some channels of one visit. */
static bool pack_group(sampler *s, size_t first, size_t end, reel_route *made)
{
    const reel_router *router = &s->evaluator.router;
    reel_walk *walk = &s->evaluator.walk;
    *made = router->routes.items[first];
    reel_visit visit = walk->visits.items[made->visit];
    reel_group_channel channels[REEL_GROUP_LANES];
    for (size_t at = first; at < end; at++) {
        const reel_route *route = &router->routes.items[at];
        const reel_move *move = reel_route_moves(router, route);
        channels[at - first] = visit.entry->group->channels[route->channel];
        channels[at - first].destination = move->destination + (uint32_t)__builtin_ctz(move->mask);
    }
    const reel_group *group =
        reel_group_update(&s->allocator, visit.entry->group, channels, (uint32_t)(end - first),
                          visit.entry->blend == REEL_BLEND_ADDITIVE_FROM_BASE);
    if (!group)
        return false;
    reel_entry *entry = &s->packed.items[s->packed.count++];
    *entry = *visit.entry;
    entry->group = group;
    visit.entry = entry;
    made->visit = (uint32_t)walk->visits.count;
    made->compiled_moves = group->moves;
    made->move_count = group->move_count;
    made->is_routed = false;
    return REEL_ARRAY_PUSH(&s->allocator, &walk->visits, visit);
}

/* Packs the routed channels as they lie in the small pose, so that no others are sampled. */
static bool pack(sampler *s)
{
    reel_router *router = &s->evaluator.router;
    if (!REEL_ARRAY_RESERVE(&s->allocator, &s->packed, router->routes.count))
        return false;
    for (size_t first = 0, end = 0; first < router->routes.count; first = end) {
        end = end_of_group(router, first);
        reel_route route;
        if (!pack_group(s, first, end, &route))
            return false;
        router->routes.items[s->packed.count - 1] = route;
    }
    router->routes.count = s->packed.count;
    return true;
}

/* Packing reads every key, which a few times on long curves do not repay. It also moves lanes
 * that root motion has to find. */
static bool is_worth_packing(const reel_evaluator *evaluator, size_t times)
{
    uint64_t packing = 0;
    uint64_t sampling = 0;
    for (size_t at = 0; at < evaluator->router.routes.count; at++) {
        const reel_route *route = &evaluator->router.routes.items[at];
        const reel_group *group = evaluator->walk.visits.items[route->visit].entry->group;
        packing += (uint64_t)NANOSECONDS_TO_PACK_A_KEY * route->move_count *
                   group->channels[route->channel].curve->key_count;
        if (at == 0 || route->visit != route[-1].visit)
            sampling += group->cost;
    }
    return sampling > packing / times && evaluator->root_edits.count == 0;
}

static reel_ticks clamped(const sampler *s, reel_ticks time)
{
    return reel_clamp_ticks(time, 0, s->revision->timelines[s->timeline]->duration);
}

/* Routes what applies at the first time. Returns how many times in a row that serves, or zero if
 * memory ran out. */
static size_t prepare(sampler *s, const reel_ticks *times, size_t count)
{
    reel_evaluator *evaluator = &s->evaluator;
    const reel_walk_start start = {s->revision, s->timeline, times[0], 1, 1};
    const reel_route_rules rules = {.root_motion = REEL_NO_INDEX};
    release_packed(s);
    if (!reel_walk_run(&s->allocator, &evaluator->walk, &start) ||
        !reel_evaluator_route(&s->allocator, evaluator, &rules))
        return 0;
    const reel_span steady = reel_walk_steady(&evaluator->walk, NULL, true);
    size_t served = 1;
    while (served < count && reel_span_holds(steady, clamped(s, times[served])))
        served++;
    if ((is_worth_packing(evaluator, served) && !pack(s)) ||
        !reel_evaluator_reserve(&s->allocator, evaluator, (uint32_t)s->base.count))
        return 0;
    memcpy(evaluator->base, s->base.items, s->base.count * sizeof(float));
    return served;
}

static void follow_holder(const reel_walk *walk, reel_visit *visit, reel_ticks root_time)
{
    const reel_visit *holder =
        visit->parent != REEL_NO_INDEX ? &walk->visits.items[visit->parent] : NULL;
    visit->time = holder ? holder->inner_time : root_time;
    visit->weight = reel_entry_weight(visit->entry, visit->time, holder ? holder->weight : 1);
}

/* Moves the visits that matter to another time at which the same ones apply. */
static void move_to(const sampler *s, reel_ticks time)
{
    const reel_walk *walk = &s->evaluator.walk;
    const reel_router *router = &s->evaluator.router;
    const reel_timeline *const *timelines = s->revision->timelines;
    for (size_t at = 0; timelines[s->timeline]->has_sub_sequences && at < walk->visits.count;
         at++) {
        reel_visit *visit = &walk->visits.items[at];
        const reel_entry *entry = visit->entry;
        if (entry->kind != REEL_ENTRY_SEQUENCE)
            continue;
        follow_holder(walk, visit, time);
        const reel_inner_time inner =
            reel_nesting_time(entry, reel_entry_time(entry, visit->time),
                              timelines[entry->nesting->timeline]->duration);
        visit->inner_time = inner.time;
    }
    for (size_t at = 0; at < router->routes.count; at++)
        follow_holder(walk, &walk->visits.items[router->routes.items[at].visit], time);
}

static void blend_at(const sampler *s, reel_ticks time)
{
    move_to(s, clamped(s, time));
    reel_evaluator_blend(&s->evaluator, s->kernels, 0, s->evaluator.router.routes.count);
}

static void write_values(const sampler *s, const reel_ticks *times, size_t count, char *values)
{
    for (size_t at = 0; at < count; at++, values += reel_property_size(&s->property)) {
        blend_at(s, times[at]);
        reel_property_export(&s->property, s->evaluator.buffers.pose, values);
    }
}

/* Down a chain each product waits for the last, so two times go through it together. */
static void write_matrices(sampler *s, const reel_ticks *times, size_t count, char *matrices)
{
    const size_t length = s->chain.node_count;
    float *const poses[2] = {s->evaluator.buffers.pose, s->matrices[2 * length].m};
    const reel_world_buffers pair[2] = {{poses[0], NULL, s->matrices->m, s->matrices->m},
                                        {poses[1], NULL, s->matrices[length].m, s->matrices->m}};
    for (size_t at = 0; at < count;) {
        const size_t together = at + 1 < count && reel_skeleton_is_small(&s->chain) ? 2 : 1;
        for (size_t i = 0; i < together; i++) {
            s->evaluator.buffers.pose = poses[i];
            blend_at(s, times[at + i]);
        }
        if (together == 2)
            s->kernels->world_pair(&s->chain, pair);
        else
            s->kernels->world(&s->chain, pair, 0, s->chain.step_count);
        for (size_t i = 1; i <= together; i++, at++)
            memcpy(matrices + at * sizeof(reel_matrix), &s->matrices[i * length - 1],
                   sizeof(reel_matrix));
    }
}

static size_t bytes_of_matrices(const sampler *s)
{
    return 2 * sizeof(reel_matrix) * s->chain.node_count + s->base.count * sizeof(float);
}

static bool write_constrained(sampler *s, const reel_ticks *times, size_t count, char *results,
                              size_t size)
{
    s->poser.kernels = s->kernels;
    if (s->poser.rigs.count == 0 &&
        !reel_poser_begin_alone(&s->allocator, &s->poser, s->revision->layout))
        return false;
    const reel_posed *pose = &s->poser.rigs.items->pose;
    for (size_t at = 0; at < count; at++, results += size) {
        const reel_walk_start start = {s->revision, s->timeline, times[at], 1, 1};
        if (!reel_poser_run(&s->allocator, &s->poser, &start))
            return false;
        if (s->whole)
            reel_property_export(s->whole, pose->values, results);
        else
            memcpy(results, &pose->matrices[s->node], size);
    }
    return true;
}

/* The host's results are written only once nothing can fail. */
static bool sample(sampler *s, const reel_ticks *times, size_t count, void *results, size_t size)
{
    if (count == 0)
        return true;
    char *made = reel_allocate_zeroed(&s->allocator, count, size);
    if (!made)
        return false;
    s->kernels = reel_pose_kernels_for(REEL_ISA_BEST);
    const reel_float_mode mode = reel_float_mode_enter();
    size_t done = 0;
    for (size_t served = 1; done < count && served > 0; done += served) {
        served = prepare(s, times + done, count - done);
        if (served > 0 && s->node != REEL_NO_INDEX && reel_walk_has_constraints(&s->evaluator.walk))
            served *= write_constrained(s, times + done, served, made + done * size, size);
        else if (s->matrices)
            write_matrices(s, times + done, served, made + done * size);
        else
            write_values(s, times + done, served, made + done * size);
    }
    reel_float_mode_leave(mode);
    if (done == count)
        memcpy(results, made, count * size);
    reel_release(&s->allocator, made, count * size);
    return done == count;
}

static bool make_base(sampler *s, size_t floats)
{
    if (!REEL_ARRAY_RESERVE(&s->allocator, &s->base, floats))
        return false;
    memset(s->base.items, 0, floats * sizeof(float));
    s->base.count = floats;
    return true;
}

static bool select_property(sampler *s, uint32_t index)
{
    const reel_layout *layout = s->revision->layout;
    uint32_t floats = 0;
    s->whole = &layout->properties[index];
    s->node = layout->targets[s->whole->target].node;
    if (!reel_evaluator_select(&s->allocator, &s->evaluator, layout, &index, &s->property, 1,
                               &floats) ||
        !make_base(s, floats))
        return false;
    reel_property_copy(&s->property, s->base.items, &layout->properties[index], layout->base);
    return true;
}

static size_t floats_of_runs(uint32_t nodes)
{
    return reel_align_up(nodes, REEL_LANES) / REEL_LANES * REEL_NODE_RUN_FLOATS;
}

/* Puts a target in the lanes of the chain's `node`, and its Euler angles at the pose's `end`. */
static reel_euler_node place_node(sampler *s, uint32_t target, uint32_t node, uint32_t *end)
{
    static const char *const names[] = {"translation", "rotation", "scale"};
    const reel_layout *layout = s->revision->layout;
    const uint32_t from = reel_node_lane(layout->targets[target].node);
    for (uint32_t row = 0; row < REEL_NODE_RUN_FLOATS; row += REEL_LANES)
        s->base.items[reel_node_lane(node) + row] = layout->base[from + row];
    reel_euler_node euler = {0, REEL_EULER_NONE};
    for (size_t at = 0; at < sizeof names / sizeof *names; at++) {
        const uint32_t index = reel_layout_find_property(layout, target, names[at]);
        if (index == REEL_NO_INDEX)
            continue;
        const reel_layout_property *property = &layout->properties[index];
        if (property->offset < floats_of_runs(layout->skeleton.node_count)) {
            s->evaluator.selection.items[index] = reel_node_lane(node) + property->offset - from;
        } else if (property->euler != REEL_EULER_NONE && strcmp(names[at], "rotation") == 0) {
            euler = (reel_euler_node){*end, property->euler};
            s->evaluator.selection.items[index] = *end;
            reel_property_export(property, layout->base, s->base.items + *end);
            *end += EULER_FLOATS;
        }
    }
    return euler;
}

static bool is_node(const reel_layout *layout, uint32_t target)
{
    return target != REEL_NO_INDEX && layout->targets[target].node != REEL_NO_INDEX;
}

/* Makes the small pose that of a skeleton of the target and its ancestors, root first. */
static bool select_chain(sampler *s, uint32_t target)
{
    const reel_allocator *allocator = &s->allocator;
    const reel_layout *layout = s->revision->layout;
    uint32_t length = 0;
    s->node = layout->targets[target].node;
    for (uint32_t at = target; is_node(layout, at); at = layout->targets[at].parent)
        length++;
    uint32_t end = (uint32_t)floats_of_runs(length);
    if (!reel_evaluator_select(allocator, &s->evaluator, layout, NULL, NULL, 0, &(uint32_t){0}) ||
        !make_base(s, end + reel_align_up((size_t)length * EULER_FLOATS, REEL_LANES)))
        return false;
    /* Spare lanes need unit rotations to stay on the kernel's quick path, and any node's will do.
     */
    for (size_t run = 0; run < end; run += REEL_NODE_RUN_FLOATS)
        memcpy(s->base.items + run, layout->base, REEL_NODE_RUN_FLOATS * sizeof(float));

    const float **locals = (const float **)reel_allocate_zeroed(allocator, length, sizeof *locals);
    uint32_t *parents = reel_allocate_zeroed(allocator, length, sizeof *parents);
    reel_euler_node *eulers = reel_allocate_zeroed(allocator, length, sizeof *eulers);
    if (locals && parents && eulers) {
        for (uint32_t node = length; node-- > 0; target = layout->targets[target].parent) {
            parents[node] = node > 0 ? node - 1 : REEL_NO_NODE;
            locals[node] = layout->skeleton.links[layout->targets[target].node].fixed;
            eulers[node] = place_node(s, target, node, &end);
        }
        s->base.count = reel_align_up(end, REEL_LANES);
        if (reel_skeleton_build(allocator, &s->chain, length, parents, locals,
                                end > floats_of_runs(length) ? eulers : NULL))
            s->matrices = reel_allocate(allocator, bytes_of_matrices(s), REEL_CACHE_LINE);
    }
    reel_release(allocator, (void *)locals, length * sizeof *locals);
    reel_release(allocator, parents, length * sizeof *parents);
    reel_release(allocator, eulers, length * sizeof *eulers);
    return s->matrices != NULL;
}

/* A document's description never changes, so any thread may read it. */
static reel_status open_sampler(sampler *s, const reel_document *document, reel_sequence sequence,
                                const reel_ticks *times, size_t count, const void *results,
                                reel_error *error)
{
    reel_document_desc desc = reel_document_defaults();
    if ((count > 0 && (!times || !results)) || reel_document_get(document, &desc) != REEL_OK)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "sampling needs a document, times, and somewhere to answer");
    for (size_t at = 0; at < count; at++)
        if (times[at] < -REEL_TICKS_MAX || times[at] > REEL_TICKS_MAX)
            return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "time %zu to sample is out of range", at);
    *s = (sampler){.allocator = desc.allocator,
                   .revision = reel_document_acquire_revision(document)};
    s->timeline = reel_revision_find(s->revision, sequence);
    if (s->timeline != REEL_NO_INDEX)
        return REEL_OK;
    reel_revision_release(s->revision);
    return REEL_FAIL(error, REEL_ERROR_STALE,
                     "the sequence to sample is gone or not yet committed");
}

static void close_sampler(sampler *s)
{
    release_packed(s);
    REEL_ARRAY_RELEASE(&s->allocator, &s->packed);
    reel_release(&s->allocator, s->matrices, bytes_of_matrices(s));
    REEL_ARRAY_RELEASE(&s->allocator, &s->base);
    reel_skeleton_release(&s->allocator, &s->chain);
    reel_evaluator_release(&s->allocator, &s->evaluator);
    reel_poser_release(&s->allocator, &s->poser);
    reel_revision_release(s->revision);
}

reel_status reel_sample_property(const reel_document *document, reel_sequence sequence,
                                 reel_property property, const reel_ticks *times, size_t count,
                                 void *values, size_t size, reel_error *error)
{
    sampler s = {0};
    REEL_TRY(open_sampler(&s, document, sequence, times, count, values, error));
    const reel_layout *layout = s.revision->layout;
    const uint32_t index = reel_layout_property_index(layout, property);
    reel_status status = REEL_OK;
    if (index == REEL_NO_INDEX)
        status = REEL_FAIL(error, REEL_ERROR_STALE,
                           "the property to sample is gone or not yet committed");
    else if (size != reel_property_size(&layout->properties[index]))
        status = REEL_FAIL(error, REEL_ERROR_TYPE, "a value of property \"%s\" takes %zu bytes",
                           layout->properties[index].name,
                           reel_property_size(&layout->properties[index]));
    else if (!select_property(&s, index) || !sample(&s, times, count, values, size))
        status = REEL_FAIL(error, REEL_ERROR_MEMORY, "sampling property \"%s\" ran out of memory",
                           layout->properties[index].name);
    close_sampler(&s);
    return status;
}

reel_status reel_sample_node(const reel_document *document, reel_sequence sequence,
                             reel_target node, const reel_ticks *times, size_t count,
                             reel_matrix *matrices, reel_error *error)
{
    sampler s = {0};
    REEL_TRY(open_sampler(&s, document, sequence, times, count, matrices, error));
    const reel_layout *layout = s.revision->layout;
    const uint32_t target = reel_layout_target_index(layout, node);
    reel_status status = REEL_OK;
    if (target == REEL_NO_INDEX)
        status =
            REEL_FAIL(error, REEL_ERROR_STALE, "the node to sample is gone or not yet committed");
    else if (!is_node(layout, target))
        status = REEL_FAIL(error, REEL_ERROR_TYPE, "target \"%s\" is not a node",
                           layout->targets[target].name);
    else if (!select_chain(&s, target) || !sample(&s, times, count, matrices, sizeof *matrices))
        status = REEL_FAIL(error, REEL_ERROR_MEMORY, "sampling node \"%s\" ran out of memory",
                           layout->targets[target].name);
    close_sampler(&s);
    return status;
}
