#include "systems/authoring/edits/notices.h"

static const reel_item_kind item_kinds[] = {
    [REEL_OBJECT_TARGET] = REEL_ITEM_TARGET,     [REEL_OBJECT_SKIN] = REEL_ITEM_SKIN,
    [REEL_OBJECT_MASK] = REEL_ITEM_MASK,         [REEL_OBJECT_SEQUENCE] = REEL_ITEM_SEQUENCE,
    [REEL_OBJECT_PROPERTY] = REEL_ITEM_PROPERTY, [REEL_OBJECT_TRACK] = REEL_ITEM_TRACK,
    [REEL_OBJECT_SECTION] = REEL_ITEM_SECTION,   [REEL_OBJECT_IMPORT] = REEL_ITEM_IMPORT};

typedef struct gathering {
    const reel_document *document;
    reel_edit_notices *list;
    reel_table listed;
} gathering;

static bool add(gathering *all, reel_edit_action action, reel_item_kind kind, uint32_t id)
{
    const reel_allocator *heap = reel_heap(all->document);
    const uint64_t key = (uint64_t)id << 32 | (uint32_t)kind << 8 | action;
    const reel_edit_notice notice = {action, kind, {{id}}};
    return reel_table_find(&all->listed, key, &(uint32_t){0}) ||
           (reel_table_insert(heap, &all->listed, key, 0) &&
            REEL_ARRAY_PUSH(heap, all->list, notice));
}

static bool add_tree(gathering *all, const reel_object *object)
{
    if (object->alive == object->was_alive)
        return true;
    bool added = add(all, object->alive ? REEL_EDIT_ADDED : REEL_EDIT_REMOVED,
                     item_kinds[object->kind], object->id);
    for (size_t i = 0; added && i < object->children.count; i++)
        added = add_tree(all, object->children.items[i]);
    return added;
}

static bool add_change(gathering *all, const reel_journal_change *change)
{
    reel_object *object = change->object;
    if (!object)
        return add(all, REEL_EDIT_CHANGED, REEL_ITEM_DOCUMENT, 0);
    if (!object->alive || !object->was_alive)
        return change->kind != REEL_CHANGE_PLACE || add_tree(all, object);
    if (change->kind == REEL_CHANGE_KEY)
        return add(all, REEL_EDIT_CHANGED, REEL_ITEM_CHANNEL,
                   reel_channel_of(all->document, object, change->as.key.role).id);
    return add(all, change->kind == REEL_CHANGE_PLACE ? REEL_EDIT_MOVED : REEL_EDIT_CHANGED,
               item_kinds[object->kind], object->id);
}

bool reel_notices_gather(reel_document *document, const reel_step *step, reel_edit_notices *list)
{
    gathering all = {.document = document, .list = list};
    bool gathered = true;
    for (size_t i = 0; gathered && document->journal.listener && i < step->changes.count; i++)
        gathered = add_change(&all, &step->changes.items[i]);
    reel_table_release(reel_heap(document), &all.listed);
    return gathered;
}

static void commit_tree(reel_object *object)
{
    if (object->alive == object->was_alive)
        return;
    object->was_alive = object->alive;
    for (size_t i = 0; i < object->children.count; i++)
        commit_tree(object->children.items[i]);
}

void reel_notices_commit(const reel_step *step)
{
    for (size_t i = 0; i < step->changes.count; i++)
        if (step->changes.items[i].kind == REEL_CHANGE_PLACE)
            commit_tree(step->changes.items[i].object);
}

reel_status reel_notices_deliver(reel_document *document, reel_edit_notices *list,
                                 reel_status status)
{
    const reel_journal *journal = &document->journal;
    if (status == REEL_OK && list->count > 0)
        journal->listener(journal->listener_user, document, list->items, list->count);
    REEL_ARRAY_RELEASE(reel_heap(document), list);
    return status;
}

reel_status reel_document_listen(reel_document *document, reel_edit_handler *handler, void *context)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    document->journal.listener = handler;
    document->journal.listener_user = context;
    return REEL_OK;
}
