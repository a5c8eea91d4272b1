/* How far one pass carries the root of each looping section that has root motion. That depends on
 * all that the section plays, so it is measured in the revision that is about to be published. */
#include "systems/authoring/compiler/compile.h"
#include "systems/timeline/motion.h"

#include <string.h>

typedef struct measuring {
    reel_document *document;
    reel_revision *revision;
    reel_evaluator evaluator;
} measuring;

/* Each section's samples are turned by themselves, so they must hold all that a turn changes. */
static reel_status check_turn(const measuring *all, const reel_object *section,
                              const reel_stride *stride, bool is_in_parts)
{
    const reel_layout *layout = all->revision->layout;
    const double *q = stride->move.rotation;
    const double least_turn = 1e-12; /* the rounding of keys that are meant to be equal is less */
    if (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] < least_turn ||
        !(is_in_parts || reel_has_euler_rotation(layout, stride->target)))
        return REEL_OK;
    return REEL_REFUSE(all->document, section, REEL_ERROR_TYPE,
                       "its root motion turns \"%.60s\", which takes a quaternion and all three "
                       "components of a translation: key those, or leave the turns out of "
                       "root_motion_axes",
                       layout->targets[stride->target].name);
}

/* Not refused, since the node's keys may come later. Every commit measures again, so the warning
 * may be there already. */
static reel_status warn_of_no_keys(reel_document *document, const reel_object *section,
                                   const char *node)
{
    reel_message message = {0};
    reel_message_add_place(&message, document, section);
    reel_message_add(&message,
                     ": its root motion has no effect: \"%.60s\" has no keys at the start or the "
                     "end of the sequence that it plays",
                     node);
    for (size_t i = 0; i < document->warnings.count; i++)
        if (strcmp(document->warnings.items[i], message.text) == 0)
            return REEL_OK;
    return reel_warning_add(document, message.text);
}

static reel_status measure(measuring *all, const reel_object *section, const reel_nesting *nesting)
{
    reel_revision *revision = all->revision;
    reel_stride stride = {.timeline = nesting->timeline,
                          .target = nesting->root_motion,
                          .axes = nesting->root_motion_axes,
                          .duration = revision->timelines[nesting->timeline]->duration};
    reel_root_cache cache = {0};
    const reel_root_reader reader = {.evaluator = &all->evaluator,
                                     .revision = revision,
                                     .timeline = stride.timeline,
                                     .node = revision->layout->targets[stride.target].name,
                                     .cache = &cache};
    reel_placement end;
    if (!reel_root_read(&reader, stride.duration, &end))
        return REEL_REFUSE_MEMORY(all->document, section);
    const bool is_animated_at_end = cache.is_animated;
    if (!reel_root_read(&reader, 0, &stride.start))
        return REEL_REFUSE_MEMORY(all->document, section);
    if (!is_animated_at_end && !cache.is_animated)
        REEL_TRY(warn_of_no_keys(all->document, section, reader.node));
    reel_placement_stride(&stride.start, &end, stride.axes, &stride.move);
    REEL_TRY(check_turn(all, section, &stride, cache.is_in_parts));
    if (!REEL_ARRAY_PUSH(reel_heap(all->document), &revision->strides, stride))
        return REEL_REFUSE_MEMORY(all->document, section);
    return REEL_OK;
}

static reel_status measure_sections(measuring *all, const reel_sequence_cache *cache)
{
    for (size_t i = 0; i < cache->inners.count; i++) {
        const reel_inner inner = cache->inners.items[i];
        const reel_section_desc *desc = REEL_DESC(section, inner.section);
        const reel_nesting nesting = {.timeline = inner.sequence->compiled.sequence->index,
                                      .root_motion =
                                          reel_placed_root(all->document, desc->root_motion),
                                      .root_motion_axes = desc->root_motion_axes};
        if (nesting.root_motion != REEL_NO_INDEX && !inner.muted &&
            !reel_revision_stride(all->revision, &nesting))
            REEL_TRY(measure(all, inner.section, &nesting));
    }
    return REEL_OK;
}

/* A sequence's strides take in those of the sequences that it plays, so the shallowest go first. */
reel_status reel_strides_measure(reel_document *document, reel_revision *revision)
{
    const reel_object_list *sequences = reel_top_list(document, REEL_OBJECT_SEQUENCE);
    measuring all = {
        document,
        revision,
        {.allocator = reel_heap(document), .kernels = reel_pose_kernels_for(REEL_ISA_BEST)}};
    reel_status status = REEL_OK;
    for (size_t depth = 1, deepest = 1; depth <= deepest; depth++) {
        for (size_t i = 0; status == REEL_OK && i < sequences->count; i++) {
            const reel_sequence_cache *cache = sequences->items[i]->compiled.sequence;
            if (cache->has_root_motion && cache->depth > deepest)
                deepest = cache->depth;
            if (cache->has_root_motion && cache->depth == depth)
                status = measure_sections(&all, cache);
        }
    }
    reel_evaluator_release(&all.evaluator);
    return status;
}
