#include "systems/authoring/edits/edit.h"

#include "systems/authoring/edits/history.h"
#include "systems/authoring/model/record.h"

static const reel_object *find_owner(const reel_document *document, const reel_edit_rules *rules,
                                     uint32_t id)
{
    if (document && rules->owner_kind == REEL_OBJECT_TOP_LIST)
        return &document->top_lists[rules->kind];
    return reel_object_find(document, rules->owner_kind, id);
}

static reel_status check(const reel_object_edit *edit, const reel_edit_rules *rules)
{
    REEL_TRY(rules->check(edit));
    reel_any_desc desc = *edit->desc;
    const reel_provenance *link = reel_link_in(rules->kind, &desc);
    if (link && (link->import.id != 0 || link->offline) && !edit->document->is_linking) {
        if (edit->object || !link->offline)
            return REEL_REJECT_ARGUMENT(edit, "only an import can link it: zero its `link`");
        REEL_TRY(reel_edit_refers(edit, REEL_OBJECT_IMPORT, link->import.id));
    }
    const char *name = reel_unique_name(rules->kind, edit->desc);
    const reel_object *same_name = reel_object_named(edit->document, edit->owner, name);
    if (same_name && same_name != edit->object)
        return REEL_REJECT(edit, REEL_ERROR_DUPLICATE, "another %s is called \"%.60s\"",
                           reel_kind_name(rules->kind), name);
    if (edit->object)
        return REEL_OK;
    if (edit->document->object_count >= edit->document->desc.max_objects)
        return REEL_REJECT(edit, REEL_ERROR_LIMIT,
                           "the document would have more than %zu objects (max_objects)",
                           edit->document->desc.max_objects);
    if ((edit->document->id_base + edit->document->objects.count) >> REEL_OBJECT_ID_BITS)
        return REEL_REJECT(edit, REEL_ERROR_LIMIT, "the document has used up its ids");
    return REEL_OK;
}

/* Puts the place before the cause that is in the document's message. */
static reel_status name_the_place(const reel_object_edit *edit, reel_object_kind kind,
                                  reel_status status)
{
    reel_document *document = edit->document;
    const char *cause = document->error.message;
    const char *name = reel_unique_name(kind, edit->desc);
    if (edit->object)
        return REEL_REFUSE(document, edit->object, status, "%s", cause);
    if (name)
        return REEL_REFUSE(document, edit->owner, status, "new %s \"%.60s\": %s",
                           reel_kind_name(kind), name, cause);
    return REEL_REFUSE(document, edit->owner, status, "new %s %zu: %s", reel_kind_name(kind),
                       edit->owner->children.count, cause);
}

/* Checks the host's desc and copies it, and makes room for its name. */
static reel_status make_record(reel_object_edit edit, const reel_edit_rules *rules,
                               const void *given, reel_record **record)
{
    reel_document *document = edit.document;
    const reel_object *place = edit.object ? edit.object : edit.owner;
    reel_any_desc desc = rules->defaults();
    edit.desc = &desc;
    if (!given)
        return REEL_REFUSE_ARGUMENT(document, place, "the %s is null", rules->desc_name);
    reel_status status = reel_desc_read(&desc, given, rules->desc_name, &document->error);
    if (status == REEL_OK)
        status = check(&edit, rules);
    if (status != REEL_OK)
        return name_the_place(&edit, rules->kind, status);

    if (reel_table_reserve(reel_heap(document), &document->names, document->names.count + 1))
        *record = reel_record_create(document, rules->kind, &desc);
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

reel_status reel_edit_add(reel_document *document, const reel_edit_rules *rules, uint32_t owner_id,
                          const void *desc, uint32_t *out)
{
    reel_object *owner = NULL;
    if (document && rules->owner_kind == REEL_OBJECT_TOP_LIST)
        owner = &document->top_lists[rules->kind];
    else
        REEL_TRY(reel_object_require(document, NULL, rules->owner_kind, owner_id, &owner));

    reel_record *record = NULL;
    REEL_TRY(make_record((reel_object_edit){.document = document, .owner = owner}, rules, desc,
                         &record));
    reel_object *object = reel_object_create(document, rules->kind, record);
    if (!object)
        return REEL_REFUSE_MEMORY(document, owner);
    const reel_status status =
        reel_edit_move(document, object, (reel_object_place){owner, SIZE_MAX});
    if (status == REEL_OK && out)
        *out = object->id;
    reel_object_release(document, object);
    return status;
}

reel_status reel_edit_get(const reel_document *document, const reel_edit_rules *rules, uint32_t id,
                          void *out)
{
    const reel_object *object = reel_object_find(document, rules->kind, id);
    if (!object)
        return document ? REEL_ERROR_STALE : REEL_ERROR_ARGUMENT;
    return reel_desc_write(out, object->record->desc, rules->desc_name, NULL);
}

reel_status reel_edit_set(reel_document *document, const reel_edit_rules *rules, uint32_t id,
                          const void *desc)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, rules->kind, id, &object));
    REEL_TRY(reel_require_own(document, object));
    reel_journal_change change = {.kind = REEL_CHANGE_RECORD, .object = object};
    const reel_object_edit edit = {.document = document, .owner = object->owner, .object = object};
    REEL_TRY(make_record(edit, rules, desc, &change.as.record));
    return reel_journal_submit(document, change);
}

reel_status reel_edit_reorder(reel_document *document, const reel_edit_rules *rules, uint32_t id,
                              size_t index)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, rules->kind, id, &object));
    return reel_edit_move(document, object, (reel_object_place){object->owner, index});
}

typedef struct user_search {
    const reel_object *used;
    bool found;
} user_search;

static void match(uint32_t *id, void *context)
{
    user_search *search = context;
    search->found |= *id == search->used->id;
}

static reel_status check_unused(reel_document *document, const reel_object *object)
{
    user_search search = {.used = object};
    for (size_t id = 1; object->uses > 0 && id < document->objects.count; id++) {
        const reel_object *user = document->objects.items[id];
        if (user && user->alive)
            reel_each_reference(user, match, &search);
        if (search.found) {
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

reel_status reel_edit_remove(reel_document *document, const reel_edit_rules *rules, uint32_t id)
{
    reel_object *object = NULL;
    REEL_TRY(reel_object_require(document, NULL, rules->kind, id, &object));
    if (object->kind > REEL_OBJECT_PROPERTY || !reel_link_of(object).offline)
        REEL_TRY(reel_require_own(document, object));
    REEL_TRY(check_unused(document, object));
    return submit_move(document, object, (reel_object_place){0});
}

size_t reel_edit_count(const reel_document *document, const reel_edit_rules *rules, uint32_t owner)
{
    const reel_object *found = find_owner(document, rules, owner);
    return found ? found->children.count : 0;
}

uint32_t reel_edit_at(const reel_document *document, const reel_edit_rules *rules, uint32_t owner,
                      size_t index)
{
    const reel_object *found = find_owner(document, rules, owner);
    return found && index < found->children.count ? found->children.items[index]->id : 0;
}

uint32_t reel_edit_find(const reel_document *document, const reel_edit_rules *rules, uint32_t owner,
                        const char *name)
{
    const reel_object *object =
        reel_object_named(document, find_owner(document, rules, owner), name);
    return object ? object->id : 0;
}

uint32_t reel_edit_owner(const reel_document *document, const reel_edit_rules *rules, uint32_t id)
{
    const reel_object *object = reel_object_find(document, rules->kind, id);
    return object ? object->owner->id : 0;
}
