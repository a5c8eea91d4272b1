/* Sampling without a player: the evaluator at many times, on a pose of only what was asked for. */
#include "lib/support/error.h"
#include "lib/support/float_mode.h"
#include "systems/authoring/publish.h"
#include "systems/compiled/property.h"
#include "systems/time/exact.h"
#include "systems/timeline/evaluate.h"
#include "systems/timeline/steady.h"

#include <reel/inspect.h>

/* Where a result lies in an evaluator's rig: a property, or without one matrices from `node` on. */
typedef struct result {
    const reel_layout_property *property;
    uint32_t node;
} result;

typedef struct sampler {
    reel_allocator allocator;
    const reel_revision *revision;
    uint32_t timeline;
    size_t size; /* of a result */

    reel_evaluator part;
    result in_part;
    reel_layout_property selected;
    reel_skeleton chain;
    reel_posed second; /* another pose of the chain */

    /* A constraint can reach any node, so where one applies the whole pose is made. */
    reel_evaluator whole;
    result in_whole; /* its node is REEL_NO_INDEX if no constraint can change the result */
} sampler;

static reel_ticks clamped(const sampler *s, reel_ticks time)
{
    return reel_clamp_ticks(time, 0, s->revision->timelines[s->timeline]->duration);
}

static void write_result(const reel_posed *pose, result from, char *to, size_t size)
{
    if (from.property)
        reel_property_export(from.property, pose->values, to);
    else
        memcpy(to, &pose->matrices[from.node], size);
}

static bool blend_at(const sampler *s, reel_evaluator *evaluator, reel_ticks time)
{
    reel_evaluator_move(evaluator, clamped(s, time));
    return reel_evaluator_blend(evaluator, REEL_ALL_ROUTES);
}

/* Down a chain each product waits for the last, so two times go through it together. */
static bool sample_pair(sampler *s, const reel_ticks times[2], char *results)
{
    reel_posed *pose = &s->part.rigs.items->pose;
    const reel_posed poses[2] = {s->second, *pose};
    reel_world_buffers pair[2];
    for (size_t at = 0; at < 2; at++) {
        *pose = poses[at];
        pair[at] = (reel_world_buffers){pose->values, NULL, pose->matrices->m, pose->matrices->m};
        if (!blend_at(s, &s->part, times[at]))
            return false;
    }
    s->part.kernels->world_pair(&s->chain, pair);
    for (size_t at = 0; at < 2; at++)
        write_result(&poses[at], s->in_part, results + at * s->size, s->size);
    return true;
}

static bool sample_each(const sampler *s, reel_evaluator *evaluator, result from,
                        const reel_ticks *times, size_t count, char *results)
{
    for (size_t at = 0; at < count; at++) {
        if (!blend_at(s, evaluator, times[at]))
            return false;
        if (evaluator->rigs.items->pose.skeleton->node_count > 0)
            reel_evaluator_place(evaluator);
        write_result(&evaluator->rigs.items->pose, from, results + at * s->size, s->size);
    }
    return true;
}

/* The same sections apply at all of these times, and `part` has routed the first. */
static bool sample_steady(sampler *s, const reel_ticks *times, size_t count, char *results)
{
    if (s->in_whole.node != REEL_NO_INDEX && reel_walk_has_constraints(&s->part.walk)) {
        if ((s->whole.rigs.count == 0 && !reel_evaluator_begin(&s->whole, s->revision->layout)) ||
            !reel_evaluator_run(&s->whole, reel_walk_at(s->revision, s->timeline, times[0])))
            return false;
        write_result(&s->whole.rigs.items->pose, s->in_whole, results, s->size);
        return sample_each(s, &s->whole, s->in_whole, times + 1, count - 1, results + s->size);
    }
    if (!reel_evaluator_pack(&s->part, count))
        return false;
    size_t at = 0;
    for (; s->second.values && reel_skeleton_is_small(&s->chain) && at + 1 < count; at += 2)
        if (!sample_pair(s, times + at, results + at * s->size))
            return false;
    return sample_each(s, &s->part, s->in_part, times + at, count - at, results + at * s->size);
}

/* Routes the first time. Returns how many times in a row that serves, or zero if memory ran out. */
static size_t route(sampler *s, const reel_ticks *times, size_t count)
{
    if (!reel_evaluator_route(&s->part, reel_walk_at(s->revision, s->timeline, times[0])))
        return 0;
    const reel_span steady = reel_walk_steady(&s->part.walk, NULL, true);
    size_t served = 1;
    while (served < count && reel_span_holds(steady, clamped(s, times[served])))
        served++;
    return served;
}

static bool sample(sampler *s, const reel_ticks *times, size_t count, char *results)
{
    const reel_float_mode mode = reel_float_mode_enter();
    size_t done = 0;
    while (done < count) {
        const size_t served = route(s, times + done, count - done);
        if (served == 0 || !sample_steady(s, times + done, served, results + done * s->size))
            break;
        done += served;
    }
    reel_float_mode_leave(mode);
    return done == count;
}

/* Writes the host's results only once nothing can fail. */
static bool sample_all_or_none(sampler *s, const reel_ticks *times, size_t count, void *results)
{
    if (count == 0)
        return true;
    char *made = reel_allocate_zeroed(&s->allocator, count, s->size);
    const bool is_made = made && sample(s, times, count, made);
    if (is_made)
        memcpy(results, made, count * s->size);
    reel_release(&s->allocator, made, count * s->size);
    return is_made;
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
    s->allocator = desc.allocator;
    s->revision = reel_document_acquire_revision(document);
    s->part = s->whole = (reel_evaluator){.allocator = &s->allocator,
                                          .kernels = reel_pose_kernels_for(REEL_ISA_BEST)};
    s->timeline = reel_revision_find(s->revision, sequence);
    if (s->timeline != REEL_NO_INDEX)
        return REEL_OK;
    reel_revision_release(s->revision);
    return REEL_FAIL(error, REEL_ERROR_STALE,
                     "the sequence to sample is gone or not yet committed");
}

static void close_sampler(sampler *s)
{
    reel_skeleton_release(&s->allocator, &s->chain);
    reel_evaluator_release(&s->part);
    reel_evaluator_release(&s->whole);
    reel_revision_release(s->revision);
}

static bool select_property(sampler *s, uint32_t index)
{
    const reel_layout *layout = s->revision->layout;
    const reel_layout_property *own = &layout->properties[index];
    s->in_part = (result){.property = &s->selected};
    s->in_whole = (result){own, layout->targets[own->target].node};
    return reel_evaluator_select(&s->part, layout, &index, &s->selected, 1);
}

static bool select_node(sampler *s, uint32_t target)
{
    const reel_layout *layout = s->revision->layout;
    if (!reel_evaluator_select_chain(&s->part, layout, target, &s->chain) ||
        !reel_evaluator_add_rig(&s->part, &s->chain, NULL, s->part.rigs.items->floats))
        return false;
    s->second = s->part.rigs.items[--s->part.rigs.count].pose;
    s->in_part = (result){.node = s->chain.node_count - 1};
    s->in_whole = (result){.node = layout->targets[target].node};
    return true;
}

reel_status reel_sample_property(const reel_document *document, reel_sequence sequence,
                                 reel_property property, const reel_ticks *times, size_t count,
                                 void *values, size_t size, reel_error *error)
{
    sampler s = {.size = size};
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
    else if (!select_property(&s, index) || !sample_all_or_none(&s, times, count, values))
        status = REEL_FAIL(error, REEL_ERROR_MEMORY, "sampling property \"%s\" ran out of memory",
                           layout->properties[index].name);
    close_sampler(&s);
    return status;
}

reel_status reel_sample_node(const reel_document *document, reel_sequence sequence,
                             reel_target node, const reel_ticks *times, size_t count,
                             reel_matrix *matrices, reel_error *error)
{
    sampler s = {.size = sizeof *matrices};
    REEL_TRY(open_sampler(&s, document, sequence, times, count, matrices, error));
    const reel_layout *layout = s.revision->layout;
    const uint32_t target = reel_layout_target_index(layout, node);
    reel_status status = REEL_OK;
    if (target == REEL_NO_INDEX)
        status =
            REEL_FAIL(error, REEL_ERROR_STALE, "the node to sample is gone or not yet committed");
    else if (layout->targets[target].node == REEL_NO_INDEX)
        status = REEL_FAIL(error, REEL_ERROR_TYPE, "target \"%s\" is not a node",
                           layout->targets[target].name);
    else if (!select_node(&s, target) || !sample_all_or_none(&s, times, count, matrices))
        status = REEL_FAIL(error, REEL_ERROR_MEMORY, "sampling node \"%s\" ran out of memory",
                           layout->targets[target].name);
    close_sampler(&s);
    return status;
}

reel_status reel_sample_nodes(reel_document *document, reel_sequence sequence,
                              const reel_ticks *times, size_t count, reel_matrix *matrices,
                              size_t node_count, reel_error *error)
{
    sampler s = {.size = node_count * sizeof *matrices};
    REEL_TRY(open_sampler(&s, document, sequence, times, count, matrices, error));
    const reel_layout *layout = s.revision->layout;
    reel_status status = REEL_OK;
    if (node_count != layout->skeleton.node_count)
        status = REEL_FAIL(error, REEL_ERROR_TYPE, "the document has %zu nodes, not %zu",
                           (size_t)layout->skeleton.node_count, node_count);
    else if (!reel_evaluator_begin(&s.part, layout) || !sample(&s, times, count, (char *)matrices))
        status = REEL_FAIL(error, REEL_ERROR_MEMORY, "sampling the nodes ran out of memory");
    close_sampler(&s);
    return status;
}
