#include "systems/timeline/evaluate.h"

#include "systems/clip/kernels.h"
#include "systems/compiled/property.h"

bool reel_evaluator_select(const reel_allocator *allocator, reel_evaluator *evaluator,
                           const reel_layout *layout, const uint32_t *indexes,
                           reel_layout_property *properties, size_t count, uint32_t *pose_floats)
{
    if (!REEL_ARRAY_RESERVE(allocator, &evaluator->selection, layout->property_count))
        return false;
    memset(evaluator->selection.items, UINT8_MAX, layout->property_count * sizeof(uint32_t));
    *pose_floats = 0;
    for (size_t at = 0; at < count; at++) {
        properties[at] = layout->properties[indexes[at]];
        properties[at].offset = evaluator->selection.items[indexes[at]] = *pose_floats;
        *pose_floats += (uint32_t)reel_align_up(
            (size_t)reel_property_rows(&properties[at]) * properties[at].stride, REEL_LANES);
    }
    reel_router_clear(&evaluator->router);
    const reel_destination only = {.layout = layout, .selection = evaluator->selection.items};
    return REEL_ARRAY_PUSH(allocator, &evaluator->router.destinations, only);
}

bool reel_evaluator_route(const reel_allocator *allocator, reel_evaluator *evaluator,
                          const reel_route_rules *rules)
{
    const reel_walk *walk = &evaluator->walk;
    long work = LONG_MAX;
    evaluator->router.routes.count = evaluator->router.moves.count = 0;
    evaluator->root_edits.count = 0;
    evaluator->router.sort = (reel_sort){0};
    evaluator->reference = NULL;
    evaluator->is_negative = false;
    if (!reel_router_begin(allocator, &evaluator->router, walk, rules))
        return false;
    for (uint32_t visit = 0; visit < walk->visits.count; visit++) {
        const size_t routed = evaluator->router.routes.count;
        if (walk->visits.items[visit].entry->kind == REEL_ENTRY_VALUES &&
            !reel_router_add(allocator, &evaluator->router, walk, visit, REEL_NO_ENTITY, &work))
            return false;
        if (evaluator->router.routes.count > routed &&
            reel_walk_has_root_edits(walk, rules->held) &&
            !reel_root_edits_find(allocator, walk, visit, rules->held, &evaluator->root_edits))
            return false;
    }
    return reel_router_sort(allocator, &evaluator->router, &work, &(bool){false});
}

static const reel_visit *visit_of(const reel_evaluator *evaluator, size_t route)
{
    return &evaluator->walk.visits.items[evaluator->router.routes.items[route].visit];
}

bool reel_evaluator_reserve(const reel_allocator *allocator, reel_evaluator *evaluator,
                            uint32_t pose_floats)
{
    const size_t routes = evaluator->router.routes.count;
    size_t bytes = 2 * sizeof(float) * pose_floats + reel_blend_scratch(pose_floats, routes);
    for (size_t at = 0; at < routes; at++)
        if (at == 0 || visit_of(evaluator, at) != visit_of(evaluator, at - 1))
            bytes += visit_of(evaluator, at)->entry->group->sample_floats * sizeof(float);
    if (bytes > evaluator->bytes) {
        float *memory = reel_allocate(allocator, bytes, REEL_CACHE_LINE);
        if (!memory)
            return false;
        reel_release(allocator, evaluator->memory, evaluator->bytes);
        evaluator->memory = memset(memory, 0, bytes);
        evaluator->bytes = bytes;
    }
    evaluator->base = evaluator->memory + pose_floats;
    evaluator->buffers = (reel_blend_buffers){evaluator->memory, evaluator->base,
                                              evaluator->base + pose_floats, pose_floats};
    return true;
}

static void edit_root(const reel_evaluator *evaluator, uint32_t visit, float *samples)
{
    for (size_t at = 0; at < evaluator->root_edits.count; at++) {
        const reel_root_edit *edit = &evaluator->root_edits.items[at];
        const reel_walk *walk = &evaluator->walk;
        if (edit->visit == visit)
            reel_root_edit_apply(edit, reel_root_edit_rest(edit, walk, evaluator->reference),
                                 edit->stride ? walk->visits.items[edit->loop_visit].time : 0,
                                 samples);
    }
}

void reel_evaluator_blend(const reel_evaluator *evaluator, const reel_pose_kernels *kernels,
                          size_t first, size_t end)
{
    const reel_blend_buffers *buffers = &evaluator->buffers;
    const reel_router *router = &evaluator->router;
    reel_blend_input *inputs = reel_blend_inputs(buffers->workspace, buffers->pose_floats);
    float *room =
        buffers->workspace + reel_blend_scratch(buffers->pose_floats, end - first) / sizeof(float);
    const float *samples = NULL;
    size_t count = 0;
    bool opens_layer = true;
    for (size_t at = first; at < end; at++) {
        const reel_visit *visit = visit_of(evaluator, at);
        opens_layer |= reel_router_opens_layer(router, at);
        if (!(visit->weight > 0))
            continue;
        if (at == first || visit != visit_of(evaluator, at - 1)) {
            const reel_group *group = visit->entry->group;
            reel_sample_kernel_for(kernels->isa)(group, reel_entry_time(visit->entry, visit->time),
                                                 room);
            edit_root(evaluator, router->routes.items[at].visit, room);
            samples = reel_samples_subtract(kernels, group, visit->blend, evaluator->reference,
                                            evaluator->is_negative, room)
                          ? room
                          : NULL;
            room += group->sample_floats;
        }
        if (!samples)
            continue;
        const reel_route *route = &router->routes.items[at];
        inputs[count++] = (reel_blend_input){.samples = samples,
                                             .moves = reel_route_moves(router, route),
                                             .move_count = route->move_count,
                                             .weight = visit->weight * route->share,
                                             .blend = (reel_blend)route->blend,
                                             .opens_layer = opens_layer,
                                             .routed = route->is_routed};
        opens_layer = false;
    }
    kernels->blend(buffers, inputs, count);
}

bool reel_evaluator_run(const reel_allocator *allocator, reel_evaluator *evaluator,
                        const reel_pose_kernels *kernels, const reel_walk_start *start)
{
    const reel_layout *layout = start->revision->layout;
    const reel_route_rules rules = {.root_motion = REEL_NO_INDEX};
    reel_router_clear(&evaluator->router);
    if (!REEL_ARRAY_PUSH(allocator, &evaluator->router.destinations,
                         (reel_destination){.layout = layout}) ||
        !reel_walk_run(allocator, &evaluator->walk, start) ||
        !reel_evaluator_route(allocator, evaluator, &rules) ||
        !reel_evaluator_reserve(allocator, evaluator, layout->pose_floats))
        return false;
    memcpy(evaluator->base, layout->base, layout->pose_floats * sizeof(float));
    reel_evaluator_blend(evaluator, kernels, 0, evaluator->router.routes.count);
    return true;
}

void reel_evaluator_release(const reel_allocator *allocator, reel_evaluator *evaluator)
{
    reel_walk_release(allocator, &evaluator->walk);
    reel_router_release(allocator, &evaluator->router);
    REEL_ARRAY_RELEASE(allocator, &evaluator->root_edits);
    REEL_ARRAY_RELEASE(allocator, &evaluator->selection);
    reel_release(allocator, evaluator->memory, evaluator->bytes);
}
