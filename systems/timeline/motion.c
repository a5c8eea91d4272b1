#include "systems/timeline/motion.h"

#include "systems/compiled/property.h"
#include "systems/pose/euler.h"
#include "systems/pose/rotation.h"

enum {
    TRANSLATION,
    ROTATION,
    PARTS
};

/* Whether the target has both properties, in the shapes that a node's have. */
static bool find_properties(const reel_layout *layout, uint32_t target, uint32_t indexes[PARTS])
{
    indexes[TRANSLATION] = reel_layout_find_property(layout, target, "translation");
    indexes[ROTATION] = reel_layout_find_property(layout, target, "rotation");
    return indexes[TRANSLATION] != REEL_NO_INDEX && indexes[ROTATION] != REEL_NO_INDEX &&
           layout->properties[indexes[TRANSLATION]].kind == REEL_BLOCK_VECTOR &&
           (layout->properties[indexes[ROTATION]].kind == REEL_BLOCK_ROTATION ||
            layout->properties[indexes[ROTATION]].euler != REEL_EULER_NONE);
}

bool reel_has_euler_rotation(const reel_layout *layout, uint32_t target)
{
    const uint32_t rotation = reel_layout_find_property(layout, target, "rotation");
    return rotation != REEL_NO_INDEX && layout->properties[rotation].euler != REEL_EULER_NONE;
}

/* Where one plain section gives each property, its keys are the answer while it applies. */
static bool find_sources(reel_root_cache *cache, const reel_evaluator *evaluator,
                         const reel_layout_property properties[PARTS])
{
    const reel_walk *walk = &evaluator->walk;
    cache->sources[TRANSLATION].curve = cache->sources[ROTATION].curve = NULL;
    cache->steady = walk->steady;
    for (size_t at = 0; at < walk->visits.count; at++)
        if (walk->visits.items[at].entry->kind == REEL_ENTRY_SEQUENCE)
            return false;
    for (size_t at = 0; at < evaluator->router.routes.count; at++) {
        const reel_route *route = &evaluator->router.routes.items[at];
        const reel_visit *visit = &walk->visits.items[route->visit];
        const reel_group_channel *channel = &visit->entry->group->channels[route->channel];
        const bool turns =
            reel_route_moves(&evaluator->router, route)->destination >= properties[ROTATION].offset;
        if (cache->sources[turns].curve || !visit->entry->plain_weight || visit->entry->kept ||
            visit->weight * route->share != 1 || visit->blend != REEL_BLEND_ABSOLUTE ||
            channel->kind == REEL_BLOCK_SCALAR || channel->euler != REEL_EULER_NONE)
            return false;
        cache->sources[turns] = (struct reel_root_source){channel->curve, visit->entry->start};
    }
    return properties[ROTATION].euler == REEL_EULER_NONE;
}

static bool is_keyed_in_parts(const reel_evaluator *evaluator, uint32_t translation)
{
    const reel_router *router = &evaluator->router;
    unsigned keyed = 0;
    for (size_t at = 0; at < router->routes.count; at++) {
        const reel_route *route = &router->routes.items[at];
        const reel_move *move = reel_route_moves(router, route);
        if (at > 0 && route->visit != route[-1].visit && keyed % 3 != 0)
            break;
        keyed +=
            move->kind == REEL_BLOCK_SCALAR && move->destination - translation < 3 * REEL_LANES;
    }
    return keyed % 3 != 0;
}

static bool evaluate(const reel_root_reader *reader, reel_ticks time, reel_placement *pose)
{
    reel_evaluator *evaluator = reader->evaluator;
    reel_root_cache *cache = reader->cache;
    const reel_layout *layout = reader->revision->layout;
    const uint32_t target = reel_layout_find_node_target(layout, reader->node);
    uint32_t indexes[PARTS];
    reel_layout_property properties[PARTS];
    *pose = REEL_NO_MOVE;
    *cache = (reel_root_cache){0};
    if (reader->timeline == REEL_NO_INDEX || target == REEL_NO_INDEX ||
        !find_properties(layout, target, indexes))
        return true;
    if (!reel_evaluator_select(evaluator, layout, indexes, properties, PARTS))
        return false;
    evaluator->router.rules.mask = reader->mask;
    if (!reel_evaluator_route(evaluator, reel_walk_at(reader->revision, reader->timeline, time)) ||
        !reel_evaluator_blend(evaluator, REEL_ALL_ROUTES))
        return false;
    float translation[3];
    float rotation[4];
    reel_property_export(&properties[TRANSLATION], evaluator->rigs.items->pose.values, translation);
    reel_property_export(&properties[ROTATION], evaluator->rigs.items->pose.values, rotation);
    if (properties[ROTATION].euler != REEL_EULER_NONE)
        reel_euler_to_rotation((float[]){rotation[0], rotation[1], rotation[2]},
                               properties[ROTATION].euler, rotation);
    reel_rotation_normalise(rotation);
    *pose = reel_placement_of(translation, rotation);
    cache->base = layout->base + reel_node_lane(layout->targets[target].node);
    cache->axes = reel_has_euler_rotation(layout, target)
                      ? reader->axes & ~(uint32_t)REEL_MOTION_TURNS
                      : reader->axes;
    cache->is_animated = evaluator->router.routes.count > 0;
    cache->is_in_parts = is_keyed_in_parts(evaluator, properties[TRANSLATION].offset);
    cache->has_sources = find_sources(cache, evaluator, properties);
    return true;
}

static void sample_sources(const reel_root_cache *cache, reel_ticks time, reel_placement *pose)
{
    double *const parts[PARTS] = {pose->translation, pose->rotation};
    if (!cache->sources[TRANSLATION].curve || !cache->sources[ROTATION].curve)
        reel_root_rest(cache->base, pose);
    for (size_t at = 0; at < PARTS; at++) {
        const struct reel_root_source *source = &cache->sources[at];
        float value[4];
        if (!source->curve)
            continue;
        reel_curve_sample(source->curve, time - source->start, value);
        for (size_t c = 0; c < 3 + at; c++)
            parts[at][c] = value[c];
    }
}

bool reel_root_read(const reel_root_reader *reader, reel_ticks time, reel_placement *pose)
{
    reel_root_cache *cache = reader->cache;
    if (cache->has_last && cache->time == time) {
        *pose = cache->last;
        return true;
    }
    if (cache->has_sources && reel_span_holds(cache->steady, time))
        sample_sources(cache, time, pose);
    else if (!evaluate(reader, time, pose))
        return false;
    if (reader->axes != 0 && cache->base) {
        reel_placement rest;
        reel_root_rest(cache->base, &rest);
        reel_placement_split(pose, &rest, cache->axes, pose, NULL);
    }
    cache->last = *pose;
    cache->time = time;
    cache->has_last = true;
    return true;
}

reel_root_path reel_root_path_of(const reel_travel *travel)
{
    /* A ping-pong comes back the way it went, so only its ends matter. */
    const uint64_t seams = travel->loop == REEL_LOOP_REPEAT ? travel->seams : 0;
    return (reel_root_path){
        .start = travel->start + (2 * travel->start_remainder >= travel->denominator),
        .end = travel->end + (2 * travel->end_remainder >= travel->denominator),
        .from = travel->from,
        .to = travel->to,
        .seams = travel->direction * (seams < INT64_MAX ? (int64_t)seams : INT64_MAX)};
}

static bool measure_straight(const reel_root_reader *reader, reel_ticks start, reel_ticks end,
                             reel_placement *step)
{
    reel_placement from;
    if (!reel_root_read(reader, start, &from) || !reel_root_read(reader, end, step))
        return false;
    reel_placement_between(&from, step, step);
    return true;
}

/* The cache that has a clip already, or one that no other clip of the mix needs. */
static reel_root_cache *cache_of_clip(const reel_root_reader *reader, const reel_shares *shares,
                                      uint8_t clip)
{
    reel_clip_cache *spare = NULL;
    for (size_t at = 0; at < REEL_MIXED_CLIPS; at++) {
        reel_clip_cache *own = &reader->clip_caches[at];
        const bool is_readers = own->node == reader->node && own->axes == reader->axes;
        if (is_readers && own->clip == clip)
            return &own->cache;
        if (!spare && !(is_readers && reel_share_of(shares, own->clip) > 0))
            spare = own;
    }
    spare = spare ? spare : reader->clip_caches;
    *spare = (reel_clip_cache){.node = reader->node, .clip = clip, .axes = (uint8_t)reader->axes};
    return &spare->cache;
}

/* What a clip calls the node, or NULL if its binds take that name elsewhere. */
static const char *name_in_clip(const reel_layout *layout, const reel_nesting *nesting,
                                const char *node)
{
    const char *name = node;
    for (uint32_t at = 0; at < nesting->rename_count; at++) {
        if (strcmp(layout->targets[nesting->renames[at].outer].name, node) == 0)
            return layout->targets[nesting->renames[at].inner].name;
        if (strcmp(layout->targets[nesting->renames[at].inner].name, node) == 0)
            name = NULL;
    }
    return name;
}

/* A clip's way between two times of its space. */
static reel_root_path path_in_clip(const reel_blend_space *space, uint32_t clip, reel_ticks start,
                                   reel_ticks end)
{
    const reel_ticks *times = space->clips[clip].times;
    reel_root_path path = {.to = times[space->segment_count] - times[0]};
    if (path.to == 0)
        return path;
    path.start = reel_blend_clip_time(space, clip, start);
    path.end = reel_blend_clip_time(space, clip, end);
    if (path.start >= 0 && path.start <= path.to && path.end >= 0 && path.end <= path.to)
        return path;
    const int64_t first = (int64_t)reel_divide_down(path.start, path.to);
    const int64_t last = (int64_t)reel_divide_down(path.end, path.to);
    path.start -= first * path.to;
    path.end -= last * path.to;
    path.seams = last - first;
    return path;
}

/* NOLINTBEGIN(misc-no-recursion): a clip's reader has no clips. */

static bool measure_mix(const reel_root_reader *reader, const reel_shares *shares, reel_ticks start,
                        reel_ticks end, reel_placement *step)
{
    const reel_blend_space *space = reader->revision->timelines[reader->timeline]->blend_space;
    reel_placement_mix mix = {0};
    reel_root_reader inner = *reader;
    inner.clip_caches = NULL;
    reader->cache->is_animated = false;
    for (size_t at = 0; at < REEL_MIXED_CLIPS && shares->weights[at] > 0; at++) {
        const uint8_t clip = shares->clips[at];
        if (clip >= space->clip_count) /* an edit has come since the path was noted */
            continue;
        const reel_root_path path = path_in_clip(space, clip, start, end);
        inner.timeline = space->clips[clip].nesting->timeline;
        inner.node =
            name_in_clip(reader->revision->layout, space->clips[clip].nesting, reader->node);
        inner.cache = cache_of_clip(reader, shares, clip);
        if (!inner.node)
            continue;
        if (!reel_root_measure(&inner, &path, step))
            return false;
        reader->cache->is_animated |= inner.cache->is_animated;
        reel_placement_mix_add(&mix, step, shares->weights[at]);
    }
    *step = REEL_NO_MOVE;
    reel_placement_mix_finish(&mix, step);
    return true;
}

static bool measure_pass(const reel_root_reader *reader, const reel_root_path *path,
                         reel_ticks start, reel_ticks end, reel_placement *step)
{
    return reader->clip_caches ? measure_mix(reader, &path->shares, start, end, step)
                               : measure_straight(reader, start, end, step);
}

bool reel_root_measure(const reel_root_reader *reader, const reel_root_path *path,
                       reel_placement *step)
{
    if (path->seams == 0)
        return measure_pass(reader, path, path->start, path->end, step);
    const bool is_forward = path->seams > 0;
    const reel_ticks opening = is_forward ? path->from : path->to;
    const reel_ticks closing = is_forward ? path->to : path->from;
    const int64_t passes = (is_forward ? path->seams : -path->seams) - 1;
    reel_placement whole = REEL_NO_MOVE;
    reel_placement last;
    if (!measure_pass(reader, path, path->start, closing, step) ||
        (passes > 0 && !measure_pass(reader, path, opening, closing, &whole)) ||
        !measure_pass(reader, path, opening, path->end, &last))
        return false;
    reel_placement_repeat(&whole, passes, &whole);
    reel_placement_compose(step, &whole, step);
    reel_placement_compose(step, &last, step);
    return true;
}

/* NOLINTEND(misc-no-recursion) */
