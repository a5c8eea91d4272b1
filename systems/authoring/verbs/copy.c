#include "systems/authoring/verbs/copy.h"

#include "systems/authoring/model/record.h"

enum {
    DEEPEST_COPY = 1024 /* of parents and sub-sequences that are missing, to bound the stack */
};

/* The thing of the same name in `to`, copied there if there is none. */
static reel_status find_or_copy(reel_copier *copier, const reel_object *original, uint32_t *id)
{
    reel_document *to = copier->to;
    uint32_t owner = 0;
    if (original->kind == REEL_OBJECT_PROPERTY)
        REEL_TRY(find_or_copy(copier, original->owner, &owner));
    const reel_object *found =
        reel_object_named(to, owner ? reel_object_of(to, owner) : &to->top_lists[original->kind],
                          reel_unique_name(original->kind, original->record->desc));
    if (!found)
        return reel_copy_object(copier, original, NULL, owner, id);
    *id = found->id;
    return REEL_OK;
}

static void map_reference(uint32_t *id, void *context)
{
    reel_copier *copier = context;
    if (copier->status == REEL_OK && copier->from != copier->to)
        copier->status = find_or_copy(copier, reel_object_of(copier->from, *id), id);
}

reel_status reel_add_any(reel_document *document, reel_object_kind kind, uint32_t owner,
                         const void *desc, uint32_t *id)
{
    union {
        reel_target target;
        reel_property property;
        reel_skin skin;
        reel_mask mask;
        reel_sequence sequence;
        reel_track track;
        reel_section section;
    } made = {{0}};
    reel_status status;
    if (kind == REEL_OBJECT_TARGET)
        status = reel_target_add(document, desc, &made.target);
    else if (kind == REEL_OBJECT_PROPERTY)
        status = reel_property_add(document, (reel_target){owner}, desc, &made.property);
    else if (kind == REEL_OBJECT_SKIN)
        status = reel_skin_add(document, desc, &made.skin);
    else if (kind == REEL_OBJECT_MASK)
        status = reel_mask_add(document, desc, &made.mask);
    else if (kind == REEL_OBJECT_SEQUENCE)
        status = reel_sequence_add(document, desc, &made.sequence);
    else if (kind == REEL_OBJECT_TRACK)
        status = reel_track_add(document, (reel_sequence){owner}, desc, &made.track);
    else
        status = reel_section_add(document, (reel_track){owner}, desc, &made.section);
    *id = made.target.id;
    return status;
}

reel_status reel_set_any(reel_document *document, const reel_object *object, const void *desc)
{
    if (object->kind == REEL_OBJECT_TARGET)
        return reel_target_set(document, (reel_target){object->id}, desc);
    if (object->kind == REEL_OBJECT_PROPERTY)
        return reel_property_set(document, (reel_property){object->id}, desc);
    if (object->kind == REEL_OBJECT_SKIN)
        return reel_skin_set(document, (reel_skin){object->id}, desc);
    return reel_sequence_set(document, (reel_sequence){object->id}, desc);
}

static reel_status add_mapped(reel_copier *copier, reel_object_kind kind, const void *desc,
                              uint32_t owner, uint32_t *out)
{
    reel_any_desc whole = {0};
    memcpy(&whole, desc, *(const size_t *)desc);
    reel_provenance *link = reel_link_in(kind, &whole);
    if (link)
        *link = (reel_provenance){.import = copier->import};
    const reel_object draft = {.kind = (uint8_t)kind,
                               .record = reel_record_create(copier->to, kind, &whole)};
    if (!draft.record)
        return REEL_REFUSE_MEMORY(copier->to, NULL);
    reel_each_reference(&draft, map_reference, copier);
    const reel_status status = copier->status != REEL_OK
                                   ? copier->status
                                   : reel_add_any(copier->to, kind, owner, draft.record->desc, out);
    reel_record_release(copier->to, draft.record);
    return status;
}

reel_status reel_copy_key(reel_copier *copier, reel_key original, reel_channel channel,
                          reel_ticks shift)
{
    reel_key_desc key = reel_key_defaults();
    REEL_TRY(reel_key_get(copier->from, original, &key));
    key.time += shift;
    if (reel_object_alive(copier->from, key.camera.id))
        map_reference(&key.camera.id, copier);
    REEL_TRY(copier->status);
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

reel_status reel_copy_object(reel_copier *copier, const reel_object *original, const void *desc,
                             uint32_t owner, uint32_t *out)
{
    if (++copier->depth > DEEPEST_COPY)
        return REEL_REFUSE(copier->to, NULL, REEL_ERROR_LIMIT,
                           "the copy would need a chain of more than %d missing things",
                           DEEPEST_COPY);
    REEL_TRY(add_mapped(copier, original->kind, desc ? desc : original->record->desc, owner, out));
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
                           reel_kind_name(kind));
    return REEL_OK;
}

static reel_status copy_as_step(reel_document *document, const reel_document *from,
                                const reel_object *original, const void *desc, uint32_t owner,
                                uint32_t *out)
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
    return copy_as_step(document, from, original, &desc, track.id, out ? &out->id : NULL);
}

reel_status reel_sequence_copy(reel_document *document, const char *name, const reel_document *from,
                               reel_sequence sequence, reel_sequence *out)
{
    const reel_object *original = NULL;
    REEL_TRY(require_original(document, from, REEL_OBJECT_SEQUENCE, sequence.id, &original));
    reel_sequence_desc desc = *REEL_DESC(sequence, original);
    desc.name = name ? name : desc.name;
    return copy_as_step(document, from, original, &desc, 0, out ? &out->id : NULL);
}
