#include "systems/authoring/verbs/copy.h"

#include "systems/authoring/edits/edit.h"

enum {
    DEEPEST_COPY = 1024 /* of parents and sub-sequences that are missing, to bound the stack */
};

reel_object *reel_counterpart(const reel_document *other, const reel_object *object)
{
    const reel_object *owner = object->kind == REEL_OBJECT_PROPERTY
                                   ? reel_counterpart(other, object->owner)
                                   : &other->top_lists[object->kind];
    return reel_object_named(other, owner, reel_unique_name(object->kind, object->record->desc));
}

/* Changes an id in `from` to that of its counterpart in `to`, which is copied there if it is
 * missing. */
static reel_status map_reference(reel_copier *copier, uint32_t *id)
{
    if (copier->from == copier->to)
        return REEL_OK;
    const reel_object *original = reel_object_of(copier->from, *id);
    uint32_t owner = original->kind == REEL_OBJECT_PROPERTY ? original->owner->id : 0;
    if (owner != 0)
        REEL_TRY(map_reference(copier, &owner));
    const reel_object *found = reel_counterpart(copier->to, original);
    if (!found)
        return reel_copy_object(copier, original, NULL, owner, id);
    *id = found->id;
    return REEL_OK;
}

/* The references are changed in a record of their own, since the desc's arrays are the original's.
 */
static reel_status add_mapped(reel_copier *copier, reel_object_kind kind, reel_any_desc *desc,
                              uint32_t owner, uint32_t *out)
{
    reel_provenance *link = reel_link_in(kind, desc);
    if (link)
        *link = (reel_provenance){.import = copier->import};
    reel_record *draft = reel_record_create(copier->to, kind, desc);
    if (!draft)
        return REEL_REFUSE_MEMORY(copier->to, NULL);
    reel_status status = REEL_OK;
    for (size_t i = 0; status == REEL_OK && i < draft->reference_count; i++)
        status = map_reference(copier, reel_record_reference(draft, i));
    if (status == REEL_OK)
        status = reel_edit_add(copier->to, kind, owner, draft->desc, out);
    reel_record_release(copier->to, draft);
    return status;
}

reel_status reel_copy_key(reel_copier *copier, reel_key original, reel_channel channel,
                          reel_ticks shift)
{
    reel_key_desc key = reel_key_defaults();
    REEL_TRY(reel_key_get(copier->from, original, &key));
    key.time += shift;
    if (reel_object_alive(copier->from, key.camera.id))
        REEL_TRY(map_reference(copier, &key.camera.id));
    return reel_key_add(copier->to, channel, &key, NULL);
}

reel_status reel_copy_contents(reel_copier *copier, const reel_object *original, reel_object *copy)
{
    for (int i = 0; i < REEL_CHANNEL_ROLES; i++) {
        const reel_channel_role role = (reel_channel_role)i;
        const reel_channel source = reel_channel_of(copier->from, (reel_object *)original, role);
        const reel_channel channel = reel_channel_of(copier->to, copy, role);
        for (uint32_t key = 0; key < reel_keys_count(original->channels[role]); key++)
            REEL_TRY(reel_copy_key(copier, reel_key_at(copier->from, source, key), channel, 0));
    }
    for (size_t i = 0; i < original->children.count; i++)
        REEL_TRY(
            reel_copy_object(copier, original->children.items[i], NULL, copy->id, &(uint32_t){0}));
    return REEL_OK;
}

reel_status reel_copy_object(reel_copier *copier, const reel_object *original,
                             const reel_any_desc *desc, uint32_t owner, uint32_t *out)
{
    if (++copier->depth > DEEPEST_COPY)
        return REEL_REFUSE(copier->to, NULL, REEL_ERROR_LIMIT,
                           "the copy would need a chain of more than %d missing things",
                           DEEPEST_COPY);
    reel_any_desc own = desc ? *desc : reel_desc_of(original);
    REEL_TRY(add_mapped(copier, original->kind, &own, owner, out));
    REEL_TRY(reel_copy_contents(copier, original, reel_object_of(copier->to, *out)));
    copier->depth--;
    return REEL_OK;
}

static reel_status require_original(reel_document *document, const reel_document *from,
                                    reel_object_kind kind, uint32_t id, const reel_object **out)
{
    *out = reel_object_find(from, kind, id);
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if (!*out)
        return REEL_REFUSE(document, NULL, from ? REEL_ERROR_STALE : REEL_ERROR_ARGUMENT,
                           "the %s to copy is not in the document to copy from",
                           reel_object_kinds[kind].name);
    return REEL_OK;
}

static reel_status copy_as_step(reel_document *document, const reel_document *from,
                                const reel_object *original, const reel_any_desc *desc,
                                uint32_t owner, uint32_t *out)
{
    uint32_t id = 0;
    reel_journal_begin(document);
    REEL_TRY(
        reel_journal_end(document, reel_copy_object(&(reel_copier){.to = document, .from = from},
                                                    original, desc, owner, &id)));
    if (out)
        *out = id;
    return REEL_OK;
}

reel_status reel_section_copy(reel_document *document, reel_track track, reel_ticks start,
                              const reel_document *from, reel_section section, reel_section *out)
{
    const reel_object *original = NULL;
    reel_object *owner = NULL;
    REEL_TRY(require_original(document, from, REEL_OBJECT_SECTION, section.id, &original));
    REEL_TRY(reel_object_require(document, NULL, REEL_OBJECT_TRACK, track.id, &owner));
    REEL_TRY(reel_require_time(document, owner, start, "the copy's start"));
    if (REEL_DESC(track, owner)->kind != REEL_DESC(track, original->owner)->kind)
        return REEL_REFUSE(document, owner, REEL_ERROR_TYPE,
                           "the section to copy is from a track of another kind");
    reel_section_desc desc = *REEL_DESC(section, original);
    const reel_ticks length = reel_section_end(original) - desc.start;
    desc.start = start;
    desc.end = start + (length > 0 ? length : 0);
    return copy_as_step(document, from, original, &(reel_any_desc){.section = desc}, track.id,
                        out ? &out->id : NULL);
}

reel_status reel_sequence_copy(reel_document *document, const char *name, const reel_document *from,
                               reel_sequence sequence, reel_sequence *out)
{
    const reel_object *original = NULL;
    REEL_TRY(require_original(document, from, REEL_OBJECT_SEQUENCE, sequence.id, &original));
    reel_sequence_desc desc = *REEL_DESC(sequence, original);
    desc.name = name ? name : desc.name;
    return copy_as_step(document, from, original, &(reel_any_desc){.sequence = desc}, 0,
                        out ? &out->id : NULL);
}
