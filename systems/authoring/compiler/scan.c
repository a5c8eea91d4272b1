/* Goes over the tracks of each stale sequence: notes what it has and what it plays, and checks
 * what an edit could not, because it depends on other objects. */
#include "systems/authoring/compiler/compile.h"
#include "systems/authoring/model/value.h"

static reel_status check_pair(reel_document *document, const reel_object *section,
                              reel_target_pair pair)
{
    const reel_object *inner = reel_object_of(document, pair.inner.id);
    const reel_object *outer = reel_object_of(document, pair.outer.id);
    const bool inner_has_fewer = inner->children.count <= outer->children.count;
    const reel_object *fewer = inner_has_fewer ? inner : outer;
    const reel_object *more = inner_has_fewer ? outer : inner;
    for (size_t i = 0; i < fewer->children.count; i++) {
        const reel_property_desc *one = REEL_DESC(property, fewer->children.items[i]);
        const reel_object *same_name = reel_object_named(document, more, one->name);
        if (!same_name)
            continue;
        const reel_value *other = &REEL_DESC(property, same_name)->value;
        if (one->euler != REEL_DESC(property, same_name)->euler)
            return REEL_REFUSE(
                document, section, REEL_ERROR_TYPE,
                "a bind mismatches types: \"%.60s\" has one Euler order, or none, on "
                "\"%.60s\" and another on \"%.60s\"",
                one->name, REEL_DESC(target, fewer)->name, REEL_DESC(target, more)->name);
        if (one->value.type != other->type || one->value.count != other->count)
            return REEL_REFUSE(
                document, section, REEL_ERROR_TYPE,
                "a bind mismatches types: \"%.60s\" is %s on \"%.60s\" and %s on \"%.60s\"",
                one->name, reel_describe_type(one->value.type, one->value.count).text,
                REEL_DESC(target, fewer)->name, reel_describe_type(other->type, other->count).text,
                REEL_DESC(target, more)->name);
    }
    return REEL_OK;
}

/* Zero passes. So does an offline target, since what names one takes no part in playing. */
static inline reel_status require_node(reel_document *document, const reel_object *place,
                                       reel_target target, bool is_moved)
{
    if (target.id == 0 || reel_is_offline(document, target.id))
        return REEL_OK;
    const reel_target_desc *desc = REEL_DESC(target, reel_object_of(document, target.id));
    if (document->compiler.layout->targets[reel_placed_index(document, target.id)].node ==
        REEL_NO_INDEX)
        return REEL_REFUSE(document, place, REEL_ERROR_TYPE,
                           "\"%.60s\" is not a node: give it a transform, or set its `node`",
                           desc->name);
    if (is_moved && desc->matrix)
        return REEL_REFUSE(document, place, REEL_ERROR_TYPE,
                           "\"%.60s\" has a fixed matrix, and cannot be moved", desc->name);
    return REEL_OK;
}

static reel_status check_constrained_nodes(reel_document *document, const reel_object *track)
{
    const reel_track_desc *desc = REEL_DESC(track, track);
    reel_target moved = desc->target;
    REEL_TRY(require_node(document, track, moved, desc->constraint != REEL_CONSTRAINT_REACH));
    const bool has_limb =
        desc->constraint == REEL_CONSTRAINT_REACH && !reel_is_offline(document, moved.id);
    for (int joint = 0; has_limb && joint < 2; joint++) {
        moved = REEL_DESC(target, reel_object_of(document, moved.id))->parent;
        if (moved.id == 0)
            return REEL_REFUSE(document, track, REEL_ERROR_TYPE,
                               "\"%.60s\" needs a parent and a grandparent to reach with",
                               REEL_DESC(target, reel_object_of(document, desc->target.id))->name);
        REEL_TRY(require_node(document, track, moved, true));
    }
    return REEL_OK;
}

/* Cuts are keys, which hold no reference to their camera. */
static reel_status check_cuts(reel_document *document, const reel_object *track)
{
    const reel_keys *keys = track->channels[REEL_CHANNEL_MAIN];
    for (uint32_t i = 0; i < reel_keys_count(keys); i++)
        if (!reel_object_alive(document, reel_cut_camera(keys, i)))
            return REEL_REFUSE_ARGUMENT(document, track,
                                        "the camera of cut %u cannot be removed before the cut", i);
    return REEL_OK;
}

static reel_status scan_inner(reel_document *document, reel_sequence_cache *cache,
                              const reel_object *section, bool muted, reel_table *checked_pairs)
{
    const reel_section_desc *desc = REEL_DESC(section, section);
    const reel_inner inner = {section, reel_object_of(document, desc->sequence.id), desc->blend,
                              muted};
    if (!REEL_ARRAY_PUSH(reel_heap(document), &cache->inners, inner))
        return REEL_REFUSE_MEMORY(document, section);
    cache->names_targets |= desc->bind_count > 0 || desc->mask.id != 0 || desc->root_motion.id != 0;
    cache->has_root_motion |= desc->root_motion.id != 0;
    REEL_TRY(require_node(document, section, desc->root_motion, true));
    for (size_t i = 0; i < desc->bind_count; i++) {
        const uint64_t pair = (uint64_t)desc->binds[i].inner.id << 32 | desc->binds[i].outer.id;
        if (reel_table_find(checked_pairs, pair, &(uint32_t){0}))
            continue;
        REEL_TRY(check_pair(document, section, desc->binds[i]));
        if (!reel_table_insert(reel_scratch_of(document), checked_pairs, pair, 0))
            return REEL_REFUSE_MEMORY(document, section);
    }
    return REEL_OK;
}

static reel_status scan_section(reel_document *document, const reel_object *section, bool muted,
                                reel_table *checked_pairs)
{
    const reel_object *sequence = section->owner->owner;
    const reel_section_desc *desc = REEL_DESC(section, section);
    reel_sequence_cache *cache = sequence->compiled.sequence;
    const bool is_clip = desc->sequence.id != 0 && REEL_DESC(sequence, sequence)->dimensions > 0;
    if (!is_clip && (desc->position[0] != 0 || desc->position[1] != 0))
        return REEL_REFUSE_ARGUMENT(document, section,
                                    "only a clip of a blend space has a position");
    cache->has_own_spans |= !muted && (desc->announce || desc->pre_roll > 0 || desc->post_roll > 0);
    if (desc->sequence.id != 0)
        return scan_inner(document, cache, section, muted, checked_pairs);
    REEL_TRY(require_node(document, section, desc->to, false));
    return require_node(document, section, desc->pole, false);
}

/* Fills a sequence's cache from its own tracks. */
static reel_status scan(reel_document *document, reel_object *sequence, reel_table *checked_pairs)
{
    reel_sequence_cache *cache = sequence->compiled.sequence;
    cache->inners.count = cache->section_count = 0;
    cache->names_targets = cache->has_own_events = cache->has_own_spans = false;
    cache->has_solo = cache->has_root_motion = false;
    for (size_t t = 0; t < sequence->children.count; t++)
        cache->has_solo |= REEL_DESC(track, sequence->children.items[t])->solo;
    for (size_t t = 0; t < sequence->children.count; t++) {
        const reel_object *track = sequence->children.items[t];
        const bool muted = reel_track_is_muted(track);
        cache->section_count += track->children.count;
        const reel_track_rules *kind = reel_track_rules_of(track);
        cache->has_own_events |= !muted && kind->contents == REEL_HOLDS_EVENTS &&
                                 reel_keys_count(track->channels[REEL_CHANNEL_MAIN]) > 0;
        cache->has_own_spans |= !muted && kind->has_spans;
        cache->names_targets |= kind->names_targets;
        if (kind->has_constraint)
            REEL_TRY(check_constrained_nodes(document, track));
        if (kind->contents == REEL_HOLDS_CUTS)
            REEL_TRY(check_cuts(document, track));
        for (size_t s = 0; s < track->children.count; s++)
            REEL_TRY(scan_section(document, track->children.items[s], muted, checked_pairs));
    }
    return REEL_OK;
}

reel_status reel_sequences_scan(reel_document *document)
{
    const reel_object_list *sequences = reel_top_list(document, REEL_OBJECT_SEQUENCE);
    reel_table checked_pairs = {0}; /* many sections may bind the same two large targets */
    for (size_t i = 0; i < sequences->count; i++)
        if (sequences->items[i]->compiled.sequence->stale)
            REEL_TRY(scan(document, sequences->items[i], &checked_pairs));
    return REEL_OK;
}
