/* What each edit makes stale. */
#include "systems/authoring/model/document.h"
#include "systems/authoring/model/record.h"

bool reel_cache_create(const reel_document *document, reel_object *object)
{
    if (object->kind == REEL_OBJECT_TARGET || object->kind == REEL_OBJECT_PROPERTY)
        object->compiled.placement.index = REEL_NO_INDEX;
    if (object->kind != REEL_OBJECT_SEQUENCE)
        return true;
    reel_sequence_cache *cache = reel_allocate_zeroed(reel_heap(document), 1, sizeof *cache);
    if (cache)
        cache->index = REEL_NO_INDEX;
    object->compiled.sequence = cache;
    return cache != NULL;
}

void reel_cache_release(const reel_document *document, reel_object *object)
{
    reel_sequence_cache *cache = object->compiled.sequence;
    if (object->kind != REEL_OBJECT_SEQUENCE || !cache)
        return;
    reel_refcounted_release(cache->timeline);
    REEL_ARRAY_RELEASE(reel_heap(document), &cache->inners);
    reel_release(reel_heap(document), cache, sizeof *cache);
}

void reel_dirty_place(reel_document *document, reel_object *object)
{
    reel_object *sequence = reel_object_sequence(object);
    if (sequence)
        sequence->compiled.sequence->stale = true;
    else
        document->compiler.stale_layout = true;
}

/* A blend space is compiled as a whole. */
static void mark_section(reel_document *document, reel_object *section)
{
    reel_object *sequence = reel_object_sequence(section);
    sequence->compiled.sequence->stale |= REEL_DESC(sequence, sequence)->dimensions > 0;
    if (section->dirty)
        return;
    section->dirty = true;
    section->next_dirty = document->compiler.dirty_sections;
    document->compiler.dirty_sections = section;
    reel_object_retain(section);
}

static bool same_ramp(const reel_ramp *a, const reel_ramp *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static bool same_floats(const float *a, const float *b, size_t count)
{
    return count == 0 || memcmp(a, b, count * sizeof *a) == 0;
}

static bool moves_nodes_alike(const reel_section_desc *was, const reel_section_desc *is)
{
    return was->mask.id == is->mask.id && was->root_motion.id == is->root_motion.id &&
           was->to.id == is->to.id && was->pole.id == is->pole.id && was->inherit == is->inherit &&
           same_floats(was->position, is->position, 2) && same_floats(was->axis, is->axis, 3) &&
           same_floats(was->up, is->up, 3) && was->keep_world == is->keep_world &&
           was->closed == is->closed && was->face == is->face &&
           was->point_count == is->point_count &&
           same_floats(was->points, is->points, 3 * (size_t)is->point_count);
}

/* Whether a section is packed, timed and nested as it was, so that a patch will do. */
static bool keeps_its_entries(const reel_section_desc *was, const reel_section_desc *is)
{
    const bool same_last_weight =
        !is->keep || (was->before == is->before && was->after == is->after);
    const bool same_binds =
        was->bind_count == is->bind_count &&
        (is->bind_count == 0 ||
         memcmp(was->binds, is->binds, is->bind_count * sizeof *is->binds) == 0);
    return was->start == is->start && was->end == is->end && was->keep == is->keep &&
           was->head == is->head && was->tail == is->tail && was->layer == is->layer &&
           memcmp(&was->weight, &is->weight, sizeof is->weight) == 0 && was->blend == is->blend &&
           same_ramp(&was->ease_in, &is->ease_in) && same_ramp(&was->ease_out, &is->ease_out) &&
           was->announce == is->announce && was->pre_roll == is->pre_roll &&
           was->post_roll == is->post_roll && was->sequence.id == is->sequence.id &&
           was->data == is->data && same_last_weight && same_binds && moves_nodes_alike(was, is);
}

static bool plays_the_same(const reel_track_desc *was, const reel_track_desc *is)
{
    return was->property.id == is->property.id && was->target.id == is->target.id &&
           was->muted == is->muted && was->solo == is->solo && was->type == is->type &&
           was->component == is->component && was->euler == is->euler &&
           was->cross_fade == is->cross_fade;
}

void reel_dirty_record(reel_document *document, reel_object *object, const reel_record *old)
{
    const void *was = old->desc;
    if (object->kind == REEL_OBJECT_SECTION && keeps_its_entries(was, REEL_DESC(section, object)))
        mark_section(document, object);
    else if (object->kind != REEL_OBJECT_TRACK || !plays_the_same(was, REEL_DESC(track, object)))
        reel_dirty_place(document, object);

    /* Which sections may share a group depends on their properties' names. */
    if (object->kind == REEL_OBJECT_PROPERTY &&
        ((const reel_property_desc *)was)->name != REEL_DESC(property, object)->name)
        document->compiler.stale_placements = true;

    /* What refers to something offline is left out. */
    const reel_object former = {.kind = object->kind, .record = (reel_record *)old};
    if (object->kind <= REEL_OBJECT_PROPERTY &&
        reel_link_of(&former).offline != reel_link_of(object).offline)
        document->compiler.stale_placements = true;
}

void reel_dirty_keys(reel_document *document, reel_object *owner, reel_channel_role role,
                     uint32_t count_before)
{
    reel_keys *keys = owner->channels[role];
    document->key_count = document->key_count - count_before + keys->count;
    reel_curve_release(keys->curve);
    keys->curve = NULL;
    reel_sequence_cache *cache = reel_object_sequence(owner)->compiled.sequence;
    cache->stale |= owner->kind != REEL_OBJECT_SEQUENCE && (count_before == 0 || keys->count == 0);
    if (owner->kind != REEL_OBJECT_SECTION) {
        cache->stale_events = true;
        return;
    }

    /* A kept section's last weight decides what it hides. */
    cache->stale |= role == REEL_CHANNEL_WEIGHTS && REEL_DESC(section, owner)->keep;
    mark_section(document, owner);
}
