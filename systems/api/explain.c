/* Explanations: the evaluator's layers for one property, applied one by one and written down. */
#include "lib/support/error.h"
#include "lib/support/float_mode.h"
#include "systems/authoring/publish.h"
#include "systems/compiled/property.h"
#include "systems/time/exact.h"
#include "systems/timeline/poser.h"

#include <reel/inspect.h>

#include <math.h>

/* What a host holds is the first field. */
typedef struct snapshot {
    reel_explanation explanation;
    reel_allocator allocator;
    reel_document *document; /* held for the sake of its strings */
    REEL_ARRAY(reel_contributor) contributors;
    REEL_ARRAY(reel_section) paths;
    REEL_ARRAY(float) floats;
} snapshot;

typedef struct probe {
    reel_evaluator evaluator;
    reel_layout_property property; /* as it lies in the evaluator's pose */
    reel_poser poser;              /* for a node's, which constraints may move */
    uint32_t index;
} probe;

/* Gives the next value its room, which was reserved. */
static float *take_floats(snapshot *made, const reel_layout_property *property)
{
    float *floats = made->floats.items + made->floats.count;
    made->floats.count += reel_property_rows(property);
    return floats;
}

static reel_value stepped_value(reel_type type, uint64_t bits)
{
    if (type == REEL_TYPE_STRING)
        return reel_value_string((const char *)(uintptr_t)bits);
    return type == REEL_TYPE_INT ? reel_value_int((int32_t)(int64_t)bits)
                                 : reel_value_bool(bits != 0);
}

static reel_value value_so_far(snapshot *made, const probe *asked)
{
    const reel_layout_property *property = &asked->property;
    float *floats = take_floats(made, property);
    reel_layout_property packed = *property;
    packed.stride = 1;
    reel_property_copy(&packed, floats, property, asked->evaluator.buffers.pose);
    if (property->kind != REEL_BLOCK_STEPPED)
        return property->type == REEL_TYPE_QUAT ? reel_value_quat(floats)
                                                : reel_value_floats(floats, property->count);
    uint32_t halves[2];
    memcpy(halves, floats, sizeof halves);
    return stepped_value(property->type, halves[0] | (uint64_t)halves[1] << 32);
}

static reel_value value_of_keys(snapshot *made, const reel_layout_property *property,
                                const reel_curve *curve, reel_ticks time)
{
    if (property->kind == REEL_BLOCK_STEPPED)
        return stepped_value(property->type, reel_curve_sample_bits(curve, time));
    float *floats = take_floats(made, property);
    reel_curve_sample(curve, time, floats);
    return curve->type == REEL_TYPE_QUAT ? reel_value_quat(floats)
                                         : reel_value_floats(floats, curve->width);
}

static size_t depth_of(const reel_walk *walk, const reel_visit *visit)
{
    size_t depth = 1;
    for (; visit->parent != REEL_NO_INDEX; visit = &walk->visits.items[visit->parent])
        depth++;
    return depth;
}

static const reel_group_channel *channel_of(const probe *asked, const reel_route *route)
{
    return &asked->evaluator.walk.visits.items[route->visit].entry->group->channels[route->channel];
}

/* All but the values. */
static reel_contributor describe(snapshot *made, const reel_walk *walk, uint32_t index,
                                 reel_section section, float share, reel_sequence root)
{
    const reel_visit *visit = &walk->visits.items[index];
    reel_section *path = made->paths.items + made->paths.count;
    reel_contributor contributor = {.path = path,
                                    .depth = depth_of(walk, visit),
                                    .sequence = root,
                                    .sequence_time = visit->time,
                                    .local_time = reel_entry_time(visit->entry, visit->time),
                                    .weight = visit->weight * share,
                                    .blend = visit->blend,
                                    .kept = visit->kept_index != REEL_NOT_KEPT,
                                    .bias = visit->bias};
    made->paths.count += contributor.depth;
    path[contributor.depth - 1] = section;
    for (size_t level = contributor.depth - 1; level > 0; level--) {
        visit = &walk->visits.items[visit->parent];
        path[level - 1] = visit->entry->section;
        if (level == contributor.depth - 1)
            contributor.sequence = walk->revision->timelines[visit->entry->nesting->timeline]->id;
    }
    return contributor;
}

static bool reserve(snapshot *made, const probe *asked, size_t extra_floats)
{
    const reel_walk *walk = &asked->evaluator.walk;
    size_t count = asked->evaluator.router.routes.count;
    size_t sections = 0;
    for (size_t i = 0; i < count; i++)
        sections +=
            depth_of(walk, &walk->visits.items[asked->evaluator.router.routes.items[i].visit]);
    for (size_t i = 0; i < walk->visits.count; i++) {
        if (walk->visits.items[i].entry->kind == REEL_ENTRY_CONSTRAINT) {
            sections += depth_of(walk, &walk->visits.items[i]);
            count++;
        }
    }
    /* The base, each contributor's value and each layer's result. */
    const size_t floats = (1 + 2 * count) * reel_property_rows(&asked->property);
    return REEL_ARRAY_RESERVE(&made->allocator, &made->contributors, count) &&
           REEL_ARRAY_RESERVE(&made->allocator, &made->paths, sections) &&
           REEL_ARRAY_RESERVE(&made->allocator, &made->floats, floats + extra_floats);
}

/* A string is copied, since the explanation outlives the call. */
static void set_base(snapshot *made, const probe *asked, const reel_value *base, size_t text_floats)
{
    const char *text = (const char *)made->floats.items;
    const void *value = base->type == REEL_TYPE_STRING ? (const void *)&text
                        : base->type == REEL_TYPE_INT  ? (const void *)&base->as.integer
                        : base->type == REEL_TYPE_BOOL ? (const void *)&base->as.boolean
                                                       : reel_value_components(base);
    if (base->type == REEL_TYPE_STRING)
        memcpy(made->floats.items, base->as.string, strlen(base->as.string) + 1);
    made->floats.count = text_floats;
    reel_property_import(&asked->property, asked->evaluator.base, value);
}

/* Blends up to the end of the layer that begins at a route, and returns that. */
static size_t apply_layer(const probe *asked, size_t first)
{
    const reel_evaluator *evaluator = &asked->evaluator;
    size_t end = first + 1;
    while (end < evaluator->router.routes.count &&
           !reel_router_opens_layer(&evaluator->router, end))
        end++;
    reel_evaluator_blend(evaluator, reel_pose_kernels_for(REEL_ISA_BEST), 0, end);
    return end;
}

static bool write_down(snapshot *made, const probe *asked, reel_sequence root,
                       const reel_value *base)
{
    const reel_router *router = &asked->evaluator.router;
    const bool has_text = base && base->type == REEL_TYPE_STRING;
    const size_t text_floats = has_text ? strlen(base->as.string) / sizeof(float) + 1 : 0;
    if (!reserve(made, asked, text_floats))
        return false;
    if (base)
        set_base(made, asked, base, text_floats);

    reel_explanation *explanation = &made->explanation;
    explanation->absent = reel_router_is_absent(router, asked->property.target);
    reel_evaluator_blend(&asked->evaluator, reel_pose_kernels_for(REEL_ISA_BEST), 0, 0);
    explanation->base = explanation->result = value_so_far(made, asked);
    for (size_t next = 0, layer = 0; next < router->routes.count;) {
        const size_t end = apply_layer(asked, next);
        const reel_value result = value_so_far(made, asked);
        const size_t listed = made->contributors.count;
        for (; next < end; next++) {
            /* A long array's first stretch speaks for the whole section. */
            if (channel_of(asked, &router->routes.items[next])->first_component != 0)
                continue;
            const reel_route *route = &router->routes.items[next];
            const reel_group_channel *channel = channel_of(asked, route);
            reel_contributor contributor = describe(made, &asked->evaluator.walk, route->visit,
                                                    channel->section, route->share, root);
            contributor.value =
                value_of_keys(made, &asked->property, channel->curve, contributor.local_time);
            contributor.layer = layer;
            contributor.beneath = explanation->result;
            contributor.result = result;
            made->contributors.items[made->contributors.count++] = contributor;
        }
        /* Each stretch of a kept array is a layer of its own, and the last one completes it. */
        if (made->contributors.count > listed)
            layer++;
        else if (listed > 0)
            made->contributors.items[listed - 1].result = result;
        explanation->result = result;
    }
    return true;
}

static bool writes(const probe *asked, const reel_routed_constraint *constraint)
{
    uint32_t moved[REEL_MOST_MOVED];
    size_t count =
        reel_constraint_writes(asked->evaluator.walk.revision->layout, constraint->node.node,
                               constraint->entry->constraint, moved);
    while (count > 0 && moved[count - 1] != asked->index)
        count--;
    return count > 0;
}

static bool add_constraints(snapshot *made, probe *asked, const reel_walk_start *start,
                            reel_sequence root)
{
    const reel_layout_property *whole = &start->revision->layout->properties[asked->index];
    reel_poser *poser = &asked->poser;
    if (!reel_walk_has_constraints(&asked->evaluator.walk))
        return true;
    poser->kernels = reel_pose_kernels_for(REEL_ISA_BEST);
    if (!reel_poser_begin_alone(&made->allocator, poser, start->revision->layout))
        return false;
    reel_property_copy(whole, poser->rigs.items->base, &asked->property, asked->evaluator.base);
    if (!reel_poser_run(&made->allocator, poser, start))
        return false;
    reel_property_copy(&asked->property, asked->evaluator.buffers.pose, whole,
                       poser->rigs.items->pose.values);

    const size_t first = made->contributors.count;
    const reel_value beneath = made->explanation.result;
    for (size_t at = 0; at < poser->constraints.ordered.count; at++) {
        const reel_routed_constraint *own =
            &poser->constraints.all.items[poser->constraints.ordered.items[at]];
        if (!writes(asked, own))
            continue;
        reel_contributor contributor = describe(made, &poser->evaluator.walk, own->visit,
                                                own->entry->section, own->share, root);
        contributor.constraint = own->entry->constraint->kind;
        contributor.blend = REEL_BLEND_OVERRIDE;
        contributor.layer = first > 0 ? made->contributors.items[first - 1].layer + 1 : 0;
        contributor.beneath = beneath;
        contributor.value = contributor.result = made->explanation.result =
            value_so_far(made, asked);
        made->contributors.items[made->contributors.count++] = contributor;
    }
    return true;
}

static bool route(const reel_allocator *allocator, probe *asked, const reel_walk_start *start,
                  uint32_t index)
{
    const reel_layout *layout = start->revision->layout;
    const reel_route_rules rules = {.root_motion = REEL_NO_INDEX};
    reel_evaluator *evaluator = &asked->evaluator;
    uint32_t floats = 0;
    if (!reel_walk_run(allocator, &evaluator->walk, start) ||
        !reel_evaluator_select(allocator, evaluator, layout, &index, &asked->property, 1,
                               &floats) ||
        !reel_evaluator_route(allocator, evaluator, &rules) ||
        !reel_evaluator_reserve(allocator, evaluator, floats))
        return false;
    reel_property_copy(&asked->property, evaluator->base, &layout->properties[index], layout->base);
    return true;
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
    bool usable = base->type != REEL_TYPE_STRING || base->as.string;
    for (uint32_t c = 0; !stepped && usable && c < base->count; c++)
        usable = reel_value_components(base) && isfinite(reel_value_components(base)[c]);
    if (!usable)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "the base for property \"%s\" is null or not finite", property->name);
    return REEL_OK;
}

static reel_status explain(snapshot *made, const reel_revision *revision, reel_sequence sequence,
                           reel_property property, const reel_value *base, reel_error *error)
{
    const uint32_t timeline = reel_revision_find(revision, sequence);
    const uint32_t index = reel_layout_property_index(revision->layout, property);
    if (timeline == REEL_NO_INDEX || index == REEL_NO_INDEX)
        return REEL_FAIL(error, REEL_ERROR_STALE, "the %s to explain is gone or not yet committed",
                         timeline == REEL_NO_INDEX ? "sequence" : "property");
    REEL_TRY(check_base(base, &revision->layout->properties[index], error));
    made->explanation.time =
        reel_clamp_ticks(made->explanation.time, 0, revision->timelines[timeline]->duration);

    probe asked = {.index = index};
    const reel_walk_start start = {revision, timeline, made->explanation.time, 1, 1};
    const reel_float_mode mode = reel_float_mode_enter();
    const bool written = route(&made->allocator, &asked, &start, index) &&
                         write_down(made, &asked, sequence, base) &&
                         add_constraints(made, &asked, &start, sequence);
    made->explanation.contributor_count = made->contributors.count;
    reel_poser_release(&made->allocator, &asked.poser);
    reel_float_mode_leave(mode);
    reel_evaluator_release(&made->allocator, &asked.evaluator);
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
    if (time < -REEL_TICKS_MAX || time > REEL_TICKS_MAX)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the time to explain is out of range");
    snapshot *made = reel_allocate_zeroed(&desc.allocator, 1, sizeof *made);
    if (!made)
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "an explanation ran out of memory");
    made->allocator = desc.allocator;
    made->explanation.time = time;

    const reel_revision *revision = reel_document_acquire_revision(document);
    const reel_status status = explain(made, revision, sequence, property, base, error);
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
    const snapshot *made = (const snapshot *)explanation;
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
    snapshot *made = (snapshot *)explanation;
    if (!made)
        return;
    const reel_allocator allocator = made->allocator;
    reel_document_destroy(made->document);
    REEL_ARRAY_RELEASE(&allocator, &made->contributors);
    REEL_ARRAY_RELEASE(&allocator, &made->paths);
    REEL_ARRAY_RELEASE(&allocator, &made->floats);
    reel_release(&allocator, made, sizeof *made);
}
