#include "systems/authoring/edits/edit.h"

#include "systems/authoring/edits/checks.h"
#include "systems/authoring/edits/history.h"

static reel_any_desc defaults_of(reel_object_kind kind)
{
    switch (kind) {
    case REEL_OBJECT_TARGET:
        return (reel_any_desc){.target = reel_target_defaults()};
    case REEL_OBJECT_SKIN:
        return (reel_any_desc){.skin = reel_skin_defaults()};
    case REEL_OBJECT_MASK:
        return (reel_any_desc){.mask = reel_mask_defaults()};
    case REEL_OBJECT_IMPORT:
        return (reel_any_desc){.import = reel_import_defaults()};
    case REEL_OBJECT_SEQUENCE:
        return (reel_any_desc){.sequence = reel_sequence_defaults()};
    case REEL_OBJECT_PROPERTY:
        return (reel_any_desc){.property = reel_property_defaults()};
    case REEL_OBJECT_TRACK:
        return (reel_any_desc){.track = reel_track_defaults()};
    default:
        return (reel_any_desc){.section = reel_section_defaults()};
    }
}

static reel_object *find_owner(const reel_document *document, reel_object_kind kind, uint32_t id)
{
    if (document && reel_object_kinds[kind].owner == REEL_OBJECT_TOP_LIST)
        return (reel_object *)&document->top_lists[kind];
    return reel_object_find(document, reel_object_kinds[kind].owner, id);
}

static reel_status check(const reel_object_edit *edit)
{
    const reel_document *document = edit->document;
    REEL_TRY(reel_check_desc(edit));
    const reel_provenance *link = reel_link_in(edit->kind, edit->desc);
    if (link && (link->import.id != 0 || link->offline) && !document->is_linking) {
        if (edit->object || !link->offline)
            return REEL_REJECT(edit, "only an import can link it: zero its `link`");
        REEL_TRY(reel_check_refers(edit, REEL_OBJECT_IMPORT, link->import.id));
    }
    const char *name = reel_unique_name(edit->kind, edit->desc);
    const reel_object *same_name = reel_object_named(document, edit->owner, name);
    if (same_name && same_name != edit->object)
        return REEL_FAIL(edit->error, REEL_ERROR_DUPLICATE, "another %s is called \"%.60s\"",
                         reel_object_kinds[edit->kind].name, name);
    if (edit->object)
        return REEL_OK;
    if (document->object_count >= document->desc.max_objects)
        return REEL_FAIL(edit->error, REEL_ERROR_LIMIT,
                         "the document would have more than %zu objects (max_objects)",
                         document->desc.max_objects);
    if ((document->id_base + document->objects.count) >> REEL_OBJECT_ID_BITS)
        return REEL_FAIL(edit->error, REEL_ERROR_LIMIT, "the document has used up its ids");
    return REEL_OK;
}

/* Puts the place before the cause that is in the document's message. */
static reel_status name_the_place(const reel_object_edit *edit, reel_status status)
{
    const char *cause = edit->error->message;
    const char *noun = reel_object_kinds[edit->kind].name;
    const char *name = reel_unique_name(edit->kind, edit->desc);
    if (edit->object)
        return REEL_REFUSE(edit->document, edit->object, status, "%s", cause);
    if (name)
        return REEL_REFUSE(edit->document, edit->owner, status, "new %s \"%.60s\": %s", noun, name,
                           cause);
    return REEL_REFUSE(edit->document, edit->owner, status, "new %s %zu: %s", noun,
                       edit->owner->children.count, cause);
}

/* Checks the host's desc and copies it, and makes room for its name. `object` is NULL for a new
 * one. */
static reel_status make_record(reel_document *document, reel_object_kind kind,
                               const reel_object *owner, const reel_object *object,
                               const void *given, reel_record **record)
{
    const char *desc_name = reel_object_kinds[kind].desc_name;
    const reel_object *place = object ? object : owner;
    if (!given)
        return REEL_REFUSE_ARGUMENT(document, place, "the %s is null", desc_name);
    reel_any_desc desc = defaults_of(kind);
    reel_table listed = {0};
    const reel_object_edit edit = {document, &document->error, kind, owner, object, &desc, &listed};
    reel_status status = reel_desc_read(&desc, given, desc_name, edit.error);
    if (status == REEL_OK)
        status = check(&edit);
    reel_table_release(reel_heap(document), &listed);
    if (status != REEL_OK)
        return name_the_place(&edit, status);

    if (reel_table_reserve(reel_heap(document), &document->names, document->names.count + 1))
        *record = reel_record_create(document, kind, &desc);
    return *record ? REEL_OK : REEL_REFUSE_MEMORY(document, place);
}

static reel_status submit_move(reel_document *document, reel_object *object, reel_object_place to)
{
    reel_journal_change change = {.kind = REEL_CHANGE_PLACE, .object = object, .as.move.to = to};
    if (object->owner)
        change.as.move.from = (reel_object_place){object->owner, reel_object_index(object)};
    return reel_journal_submit(document, change);
}

reel_status reel_edit_move(reel_document *document, reel_object *object, reel_object_place to)
{
    if (object->owner)
        REEL_TRY(reel_require_own(document, object));
    if (object->kind != REEL_OBJECT_PROPERTY)
        REEL_TRY(reel_require_own(document, to.owner));
    reel_object_list *siblings = &to.owner->children;
    const size_t others = siblings->count - (object->owner == to.owner);
    if (!REEL_ARRAY_RESERVE(reel_heap(document), siblings, others + 1))
        return REEL_REFUSE_MEMORY(document, to.owner);
    if (to.index > others)
        to.index = others;
    return submit_move(document, object, to);
}

reel_status reel_edit_add(reel_document *document, reel_object_kind kind, uint32_t owner_id,
                          const void *desc, uint32_t *out)
{
    reel_object *owner = find_owner(document, kind, owner_id);
    if (!owner)
        REEL_TRY(
            reel_object_require(document, NULL, reel_object_kinds[kind].owner, owner_id, &owner));
    reel_record *record = NULL;
    REEL_TRY(make_record(document, kind, owner, NULL, desc, &record));
    reel_object *object = reel_object_create(document, kind, record);
    if (!object)
        return REEL_REFUSE_MEMORY(document, owner);
    const reel_status status =
        reel_edit_move(document, object, (reel_object_place){owner, SIZE_MAX});
    if (status == REEL_OK && out)
        *out = object->id;
    reel_object_release(document, object);
    return status;
}

reel_status reel_edit_get(const reel_document *document, reel_object_kind kind, uint32_t id,
                          void *out)
{
    const reel_object *object = reel_object_find(document, kind, id);
    if (!object)
        return document ? REEL_ERROR_STALE : REEL_ERROR_ARGUMENT;
    return reel_desc_write(out, object->record->desc, reel_object_kinds[kind].desc_name, NULL);
}

reel_status reel_edit_set(reel_document *document, reel_object_kind kind, uint32_t id,
                          const void *desc)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, kind, id, &object));
    REEL_TRY(reel_require_own(document, object));
    reel_journal_change change = {.kind = REEL_CHANGE_RECORD, .object = object};
    REEL_TRY(make_record(document, kind, object->owner, object, desc, &change.as.record));
    return reel_journal_submit(document, change);
}

reel_status reel_edit_reorder(reel_document *document, reel_object_kind kind, uint32_t id,
                              size_t index)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, kind, id, &object));
    return reel_edit_move(document, object, (reel_object_place){object->owner, index});
}

static bool refers_to(const reel_object *user, const reel_object *used)
{
    for (size_t i = 0; i < user->record->reference_count; i++)
        if (*reel_record_reference(user->record, i) == used->id)
            return true;
    return false;
}

static reel_status check_unused(reel_document *document, const reel_object *object)
{
    for (size_t id = 1; object->uses > 0 && id < document->objects.count; id++) {
        const reel_object *user = document->objects.items[id];
        if (user && user->alive && refers_to(user, object)) {
            reel_message message = {0};
            reel_message_add_place(&message, document, user);
            return REEL_REFUSE_ARGUMENT(document, object, "cannot be removed while %s refers to it",
                                        message.text);
        }
    }
    for (size_t i = 0; object->kind == REEL_OBJECT_TARGET && i < object->children.count; i++)
        REEL_TRY(check_unused(document, object->children.items[i]));
    return REEL_OK;
}

reel_status reel_edit_remove(reel_document *document, reel_object_kind kind, uint32_t id)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, kind, id, &object));
    const reel_provenance *link = reel_link_in(kind, object->record->desc);
    if (!link || !link->offline)
        REEL_TRY(reel_require_own(document, object));
    REEL_TRY(check_unused(document, object));
    return submit_move(document, object, (reel_object_place){0});
}

size_t reel_edit_count(const reel_document *document, reel_object_kind kind, uint32_t owner)
{
    const reel_object *found = find_owner(document, kind, owner);
    return found ? found->children.count : 0;
}

uint32_t reel_edit_at(const reel_document *document, reel_object_kind kind, uint32_t owner,
                      size_t index)
{
    const reel_object *found = find_owner(document, kind, owner);
    return found && index < found->children.count ? found->children.items[index]->id : 0;
}

uint32_t reel_edit_find(const reel_document *document, reel_object_kind kind, uint32_t owner,
                        const char *name)
{
    const reel_object *object =
        reel_object_named(document, find_owner(document, kind, owner), name);
    return object ? object->id : 0;
}

uint32_t reel_edit_owner(const reel_document *document, reel_object_kind kind, uint32_t id)
{
    const reel_object *object = reel_object_find(document, kind, id);
    return object ? object->owner->id : 0;
}
