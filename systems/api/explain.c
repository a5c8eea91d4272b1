/* Explanations: the evaluator's layers for one property, applied one by one and written down. */
#include "lib/support/error.h"
#include "lib/support/float_mode.h"
#include "systems/authoring/model/value.h"
#include "systems/authoring/publish.h"
#include "systems/compiled/property.h"
#include "systems/timeline/evaluate.h"

#include <reel/inspect.h>

/* What a host holds is the first field. */
typedef struct explanation_data {
    reel_explanation explanation;
    reel_allocator allocator;
    reel_document *document; /* held for the sake of its strings */
    REEL_ARRAY(reel_contributor) contributors;
    reel_arena memory; /* for paths, long values and the base's text */
} explanation_data;

typedef struct explainer {
    explanation_data *made;
    reel_evaluator evaluator;
    uint32_t index;
    reel_layout_property property; /* as it lies in the evaluator's pose */
    reel_value base;               /* the host's, or none */
} explainer;

static void *take(explanation_data *made, size_t bytes)
{
    return reel_arena_allocate(&made->allocator, &made->memory, bytes, REEL_DEFAULT_ALIGNMENT);
}

/* A value in the form that reel_rig_get() gives. */
static const void *contents_of(const reel_value *value)
{
    return value->type == REEL_TYPE_FLOAT ? (const void *)reel_value_components(value) : &value->as;
}

/* Gives the place for the contents of a new value, or NULL if memory ran out. */
static void *begin_value(explanation_data *made, reel_type type, uint32_t count, reel_value *value)
{
    *value = reel_value_none();
    value->type = type;
    value->count = count;
    if (count <= REEL_VALUE_FLOATS)
        return &value->as;
    float *floats = take(made, count * sizeof *floats);
    value->as.array = floats;
    return floats;
}

static bool read_pose(explainer *e, reel_value *value)
{
    void *contents = begin_value(e->made, e->property.type, e->property.count, value);
    if (contents)
        reel_property_export(&e->property, e->evaluator.rigs.items->pose.values, contents);
    return contents != NULL;
}

static bool read_keys(explanation_data *made, const reel_curve *curve, reel_ticks time,
                      reel_value *value)
{
    if (curve->bits) {
        const uint64_t bits = reel_curve_sample_bits(curve, time);
        *value = curve->type == REEL_TYPE_STRING ? reel_value_string((const char *)(uintptr_t)bits)
                 : curve->type == REEL_TYPE_INT  ? reel_value_int((int32_t)(int64_t)bits)
                                                 : reel_value_bool(bits != 0);
        return true;
    }
    float *floats = begin_value(made, curve->type, curve->width, value);
    if (floats)
        reel_curve_sample(curve, time, floats);
    return floats != NULL;
}

/* Adds a visit to the contributors, in a layer that takes the result so far to `result`. The caller
 * gives it its own value. NULL if memory ran out. */
static reel_contributor *add_contributor(explainer *e, uint32_t index, reel_section section,
                                         float share, size_t layer, reel_value result)
{
    explanation_data *made = e->made;
    const reel_walk *walk = &e->evaluator.walk;
    const reel_visit *visit = &walk->visits.items[index];
    size_t depth = reel_walk_depth(walk, index);
    reel_section *path = take(made, (depth + 1) * sizeof *path);
    const reel_contributor added = {.path = path,
                                    .depth = depth + 1,
                                    .sequence = reel_walk_timeline(walk, visit->parent)->id,
                                    .sequence_time = visit->time,
                                    .local_time = reel_entry_time(visit->entry, visit->time),
                                    .weight = visit->weight * share,
                                    .blend = visit->blend,
                                    .kept = visit->kept_index != REEL_NOT_KEPT,
                                    .bias = visit->bias,
                                    .layer = layer,
                                    .beneath = made->explanation.result,
                                    .result = result};
    if (!path || !REEL_ARRAY_PUSH(&made->allocator, &made->contributors, added))
        return NULL;
    for (path[depth] = section; depth > 0; path[--depth] = visit->entry->section)
        visit = &walk->visits.items[visit->parent];
    return &made->contributors.items[made->explanation.contributor_count++];
}

static size_t next_layer(const explanation_data *made)
{
    const size_t count = made->contributors.count;
    return count > 0 ? made->contributors.items[count - 1].layer + 1 : 0;
}

/* For the layer of the routes from `first` up to `end`. */
static bool add_layer(explainer *e, size_t first, size_t end)
{
    explanation_data *made = e->made;
    const size_t layer = next_layer(made);
    reel_value result;
    if (!reel_evaluator_blend(&e->evaluator, end) || !read_pose(e, &result))
        return false;
    for (size_t at = first; at < end; at++) {
        const reel_route *route = &e->evaluator.router.routes.items[at];
        const reel_group_channel *channel =
            &e->evaluator.walk.visits.items[route->visit].entry->group->channels[route->channel];
        if (channel->first_component != 0) /* a long array's first stretch speaks for its section */
            continue;
        reel_contributor *added =
            add_contributor(e, route->visit, channel->section, route->share, layer, result);
        if (!added || !read_keys(made, channel->curve, added->local_time, &added->value))
            return false;
    }
    /* Each stretch of a kept array is a layer of its own, and the last one completes it. */
    if (made->contributors.count > 0)
        made->contributors.items[made->contributors.count - 1].result = result;
    made->explanation.result = result;
    return true;
}

static void set_base(const explainer *e)
{
    if (e->base.type != REEL_TYPE_NONE)
        reel_property_import(&e->property, e->evaluator.rigs.items->base, contents_of(&e->base));
}

static bool add_sections(explainer *e, reel_walk_start start)
{
    reel_explanation *explanation = &e->made->explanation;
    const reel_router *router = &e->evaluator.router;
    if (!reel_evaluator_select(&e->evaluator, start.revision->layout, &e->index, &e->property, 1))
        return false;
    set_base(e);
    if (!reel_evaluator_route(&e->evaluator, start) || !reel_evaluator_blend(&e->evaluator, 0) ||
        !read_pose(e, &explanation->base))
        return false;
    explanation->time = e->evaluator.walk.time;
    explanation->result = explanation->base;
    explanation->absent = reel_router_is_absent(router, e->property.target);
    for (size_t first = 0, end = 1; first < router->routes.count; first = end++) {
        while (end < router->routes.count && !reel_router_opens_layer(router, end))
            end++;
        if (!add_layer(e, first, end))
            return false;
    }
    return true;
}

static bool writes(const explainer *e, const reel_routed_constraint *constraint)
{
    uint32_t moved[REEL_MOST_MOVED];
    size_t count = reel_constraint_writes(e->evaluator.walk.revision->layout, constraint->node.node,
                                          constraint->entry->constraint, moved);
    while (count > 0 && moved[count - 1] != e->index)
        count--;
    return count > 0;
}

/* A constraint can reach any node, so these take the whole pose. */
static bool add_constraints(explainer *e, reel_walk_start start)
{
    if (!reel_evaluator_begin(&e->evaluator, start.revision->layout))
        return false;
    e->property = start.revision->layout->properties[e->index];
    set_base(e);
    reel_value result;
    if (!reel_evaluator_run(&e->evaluator, start) || !read_pose(e, &result))
        return false;
    const reel_constraint_list *list = &e->evaluator.constraints;
    const size_t layer = next_layer(e->made);
    for (size_t at = 0; at < list->ordered.count; at++) {
        const reel_routed_constraint *own = reel_constraint_in_order(list, at);
        if (!writes(e, own))
            continue;
        reel_contributor *added =
            add_contributor(e, own->visit, own->entry->section, own->share, layer, result);
        if (!added)
            return false;
        added->constraint = own->entry->constraint->kind;
        added->blend = REEL_BLEND_OVERRIDE;
        added->value = result;
    }
    if (next_layer(e->made) > layer)
        e->made->explanation.result = result;
    return true;
}

/* The explanation outlives the call, and so may the host's string. */
static bool copy_text(explanation_data *made, reel_value *base)
{
    if (base->type != REEL_TYPE_STRING)
        return true;
    const size_t size = strlen(base->as.string) + 1;
    char *copy = take(made, size);
    base->as.string = copy ? memcpy(copy, base->as.string, size) : NULL;
    return copy != NULL;
}

static reel_status check_base(const reel_value *base, const reel_layout_property *property,
                              reel_error *error)
{
    if (!base)
        return REEL_OK;
    const bool stepped = property->kind == REEL_BLOCK_STEPPED;
    if (base->type != property->type || (!stepped && base->count != property->count))
        return REEL_FAIL(error, REEL_ERROR_TYPE, "the base is not of the type of property \"%s\"",
                         property->name);
    if (!contents_of(base) || !reel_property_accepts(property, contents_of(base)))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "the base for property \"%s\" is null or not finite", property->name);
    return REEL_OK;
}

static reel_status explain(explanation_data *made, const reel_revision *revision,
                           reel_sequence sequence, reel_property property, reel_ticks time,
                           const reel_value *base, reel_error *error)
{
    const uint32_t timeline = reel_revision_find(revision, sequence);
    const uint32_t index = reel_layout_property_index(revision->layout, property);
    if (timeline == REEL_NO_INDEX || index == REEL_NO_INDEX)
        return REEL_FAIL(error, REEL_ERROR_STALE, "the %s to explain is gone or not yet committed",
                         timeline == REEL_NO_INDEX ? "sequence" : "property");
    REEL_TRY(check_base(base, &revision->layout->properties[index], error));

    explainer e = {.made = made,
                   .evaluator = {.allocator = &made->allocator,
                                 .kernels = reel_pose_kernels_for(REEL_ISA_BEST)},
                   .index = index,
                   .base = base ? *base : reel_value_none()};
    const reel_walk_start start = reel_walk_at(revision, timeline, time);
    const reel_float_mode mode = reel_float_mode_enter();
    const bool written =
        copy_text(made, &e.base) && add_sections(&e, start) &&
        (!reel_walk_has_constraints(&e.evaluator.walk) || add_constraints(&e, start));
    reel_float_mode_leave(mode);
    reel_evaluator_release(&e.evaluator);
    if (!written)
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "explaining property \"%s\" ran out of memory",
                         revision->layout->properties[index].name);
    return REEL_OK;
}

reel_status reel_explain(const reel_document *document, reel_sequence sequence,
                         reel_property property, reel_ticks time, const reel_value *base,
                         reel_explanation **out, reel_error *error)
{
    reel_document_desc desc = reel_document_defaults();
    if (!out || reel_document_get(document, &desc) != REEL_OK)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "reel_explain needs a document, and somewhere to answer");
    REEL_TRY(reel_check_time(time, "the time to explain", error));
    explanation_data *made = reel_allocate_zeroed(&desc.allocator, 1, sizeof *made);
    if (!made)
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "an explanation ran out of memory");
    made->allocator = desc.allocator;

    const reel_revision *revision = reel_document_acquire_revision(document);
    const reel_status status = explain(made, revision, sequence, property, time, base, error);
    reel_revision_release(revision);
    if (status != REEL_OK) {
        reel_explanation_destroy(&made->explanation);
        return status;
    }
    if (made->explanation.base.type == REEL_TYPE_STRING) {
        made->document = (reel_document *)document; /* only its count of references changes */
        reel_document_retain(made->document);
    }
    *out = &made->explanation;
    return REEL_OK;
}

const reel_contributor *reel_explanation_at(const reel_explanation *explanation, size_t index)
{
    const explanation_data *made = (const explanation_data *)explanation;
    return made && index < made->contributors.count ? &made->contributors.items[index] : NULL;
}

reel_value reel_explanation_beneath(const reel_explanation *explanation, int64_t bias)
{
    if (!explanation)
        return reel_value_none();
    for (size_t i = 0; i < explanation->contributor_count; i++) {
        const reel_contributor *contributor = reel_explanation_at(explanation, i);
        if (contributor->constraint || (!contributor->kept && contributor->bias >= bias))
            return contributor->beneath;
    }
    return explanation->result;
}

void reel_explanation_destroy(reel_explanation *explanation)
{
    explanation_data *made = (explanation_data *)explanation;
    if (!made)
        return;
    const reel_allocator allocator = made->allocator;
    reel_document_destroy(made->document);
    REEL_ARRAY_RELEASE(&allocator, &made->contributors);
    reel_arena_release(&allocator, &made->memory);
    reel_release(&allocator, made, sizeof *made);
}
