#include "systems/authoring/model/document.h"

const reel_object_rules reel_object_kinds[REEL_OBJECT_TOP_LIST] = {
    [REEL_OBJECT_TARGET] = {"target", "reel_target_desc", REEL_OBJECT_TOP_LIST,
                            offsetof(reel_target_desc, name), offsetof(reel_target_desc, link)},
    [REEL_OBJECT_SKIN] = {"skin", "reel_skin_desc", REEL_OBJECT_TOP_LIST,
                          offsetof(reel_skin_desc, name), offsetof(reel_skin_desc, link)},
    [REEL_OBJECT_MASK] = {"mask", "reel_mask_desc", REEL_OBJECT_TOP_LIST,
                          offsetof(reel_mask_desc, name), 0},
    [REEL_OBJECT_IMPORT] = {"import", "reel_import_desc", REEL_OBJECT_TOP_LIST, 0, 0},
    [REEL_OBJECT_SEQUENCE] = {"sequence", "reel_sequence_desc", REEL_OBJECT_TOP_LIST,
                              offsetof(reel_sequence_desc, name),
                              offsetof(reel_sequence_desc, link)},
    [REEL_OBJECT_PROPERTY] = {"property", "reel_property_desc", REEL_OBJECT_TARGET,
                              offsetof(reel_property_desc, name),
                              offsetof(reel_property_desc, link)},
    [REEL_OBJECT_TRACK] = {"track", "reel_track_desc", REEL_OBJECT_SEQUENCE, 0, 0},
    [REEL_OBJECT_SECTION] = {"section", "reel_section_desc", REEL_OBJECT_TRACK, 0, 0},
};

reel_object *reel_object_alive(const reel_document *document, uint32_t id)
{
    if (!document || id - document->id_base >= document->objects.count)
        return NULL;
    reel_object *object = reel_object_of(document, id);
    return object && object->alive ? object : NULL;
}

reel_object *reel_object_find(const reel_document *document, reel_object_kind kind, uint32_t id)
{
    reel_object *object = reel_object_alive(document, id);
    return object && object->kind == kind ? object : NULL;
}

reel_status reel_object_require(reel_document *document, const reel_object *place,
                                reel_object_kind kind, uint32_t id, reel_object **out)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    reel_object *object = reel_object_find(document, kind, id);
    if (!object) {
        reel_explain_stale(document, place, reel_object_kinds[kind].name, id);
        return REEL_ERROR_STALE;
    }
    if (out)
        *out = object;
    return REEL_OK;
}

static uint64_t hash_name(const reel_object *owner, const char *name)
{
    return reel_hash_string((uintptr_t)owner, name);
}

reel_object *reel_object_named(const reel_document *document, const reel_object *owner,
                               const char *name)
{
    if (!owner || !name)
        return NULL;
    const uint64_t hash = hash_name(owner, name);
    uint32_t id;
    for (size_t cursor = 0; reel_table_next(&document->names, hash, &cursor, &id);) {
        reel_object *object = reel_object_of(document, id);
        if (object->owner == owner &&
            strcmp(reel_unique_name(object->kind, object->record->desc), name) == 0)
            return object;
    }
    return NULL;
}

/* From both ends at once, since lists are mostly emptied from one of them. */
size_t reel_object_index(const reel_object *object)
{
    const reel_object_list *siblings = &object->owner->children;
    for (size_t front = 0, back = siblings->count - 1;; front++, back--) {
        if (siblings->items[front] == object)
            return front;
        if (siblings->items[back] == object)
            return back;
    }
}

reel_object *reel_object_sequence(reel_object *object)
{
    while (object && object->kind != REEL_OBJECT_SEQUENCE)
        object = object->owner;
    return object;
}

reel_object *reel_object_create(reel_document *document, reel_object_kind kind, reel_record *record)
{
    const reel_allocator *heap = reel_heap(document);
    reel_object *object = reel_allocate_zeroed(heap, 1, sizeof *object);
    if (!object || !REEL_ARRAY_PUSH(heap, &document->objects, object)) {
        reel_release(heap, object, sizeof *object);
        reel_record_release(document, record);
        return NULL;
    }
    object->id = document->id_base + (uint32_t)document->objects.count - 1;
    object->references = 1;
    object->kind = (uint8_t)kind;
    object->record = record;
    if (reel_cache_create(document, object))
        return object;
    reel_object_release(document, object);
    return NULL;
}

void reel_object_retain(reel_object *object)
{
    if (object)
        object->references++;
}

void reel_object_release(reel_document *document, reel_object *object)
{
    if (!object || --object->references > 0)
        return;
    for (size_t i = 0; i < object->children.count; i++) {
        object->children.items[i]->owner = NULL;
        reel_object_release(document, object->children.items[i]);
    }
    REEL_ARRAY_RELEASE(reel_heap(document), &object->children);
    if (object->kind == REEL_OBJECT_TOP_LIST)
        return;
    for (int role = 0; role < REEL_CHANNEL_ROLES; role++) {
        if (object->channels[role])
            reel_keys_release(reel_heap(document), object->channels[role]);
        reel_release(reel_heap(document), object->channels[role], sizeof(reel_keys));
    }
    reel_cache_release(document, object);
    reel_record_release(document, object->record);
    document->objects.items[object->id - document->id_base] = NULL;
    reel_release(reel_heap(document), object, sizeof *object);
}

/* Adds a record's name to the table of names and counts its references, or takes both back. */
static void index_record(reel_document *document, const reel_object *object, bool listed)
{
    for (size_t i = 0; i < object->record->reference_count; i++) {
        reel_object *used = reel_object_of(document, *reel_record_reference(object->record, i));
        used->uses = listed ? used->uses + 1 : used->uses - 1;
    }
    const char *name = reel_unique_name(object->kind, object->record->desc);
    if (name && listed)
        (void)reel_table_insert(reel_heap(document), &document->names,
                                hash_name(object->owner, name), object->id);
    else if (name)
        reel_table_remove(&document->names, hash_name(object->owner, name), object->id);
}

static void set_alive(reel_document *document, reel_object *object, bool alive)
{
    size_t keys = 0;
    for (int role = 0; role < REEL_CHANNEL_ROLES; role++)
        keys += reel_keys_count(object->channels[role]);
    document->key_count = alive ? document->key_count + keys : document->key_count - keys;
    document->object_count = alive ? document->object_count + 1 : document->object_count - 1;
    object->alive = alive;
    index_record(document, object, alive);
    for (size_t i = 0; i < object->children.count; i++)
        set_alive(document, object->children.items[i], alive);
}

void reel_object_relocate(reel_document *document, reel_object *object, reel_object_place from,
                          reel_object_place to)
{
    if (from.owner) {
        reel_dirty_place(document, object);
        if (!to.owner)
            set_alive(document, object, false);
        reel_object_list *list = &from.owner->children;
        memmove(&list->items[from.index], &list->items[from.index + 1],
                (--list->count - from.index) * sizeof *list->items);
        object->references--; /* the change that moves it holds it too */
    }
    object->owner = to.owner;
    if (to.owner) {
        reel_object_list *list = &to.owner->children;
        memmove(&list->items[to.index + 1], &list->items[to.index],
                (list->count++ - to.index) * sizeof *list->items);
        list->items[to.index] = object;
        object->references++;
        if (!from.owner)
            set_alive(document, object, true);
        reel_dirty_place(document, object);
    }
}

void reel_object_swap_record(reel_document *document, reel_object *object, reel_record **record)
{
    reel_record *old = object->record;
    index_record(document, object, false);
    object->record = *record;
    *record = old;
    index_record(document, object, true);
    reel_dirty_record(document, object, old);
}
