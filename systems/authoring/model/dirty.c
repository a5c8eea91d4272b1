/* What each edit makes stale. */
#include "systems/authoring/model/document.h"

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

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return size == 0 || memcmp(a, b, size) == 0;
}

/* Whether a section differs only in fields that a patch of its entries takes up. Any other
 * difference, even in padding, makes its whole sequence stale, which is slower but always right. */
static bool keeps_its_entries(const reel_section_desc *was, const reel_section_desc *is)
{
    reel_section_desc patched;
    memcpy(&patched, was, sizeof patched);
    patched.offset = is->offset;
    patched.speed = is->speed;
    patched.loop = is->loop;
    patched.bias = is->bias;
    patched.root_motion_axes = is->root_motion_axes;
    patched.extra = is->extra;
    if (!is->keep) { /* these decide a kept section's last weight, and so what it hides */
        patched.before = is->before;
        patched.after = is->after;
    }
    patched.binds = is->binds;
    patched.points = is->points;
    return same_bytes(&patched, is, sizeof patched) &&
           same_bytes(was->binds, is->binds, is->bind_count * sizeof *is->binds) &&
           same_bytes(was->points, is->points, is->point_count * sizeof(float[3]));
}

/* Likewise, whether a track differs only in its label and its `extra`. */
static bool plays_the_same(const reel_track_desc *was, const reel_track_desc *is)
{
    reel_track_desc labelled;
    memcpy(&labelled, was, sizeof labelled);
    labelled.name = is->name;
    labelled.extra = is->extra;
    return same_bytes(&labelled, is, sizeof labelled);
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
    const reel_provenance *link = reel_link_in(object->kind, was);
    if (link && link->offline != reel_link_of(object).offline)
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
