/* Linked imports: making a document's things those of a file, and keeping their handles. */
#include "systems/authoring/edits/edit.h"
#include "systems/authoring/verbs/copy.h"

typedef struct update {
    reel_document *document;
    const reel_document *content; /* or NULL */
    reel_import import;
} update;

static bool is_linked(const update *job, const reel_object *object)
{
    return reel_link_of(object).import.id == job->import.id;
}

static reel_status remove_object(reel_document *document, const reel_object *object)
{
    return reel_edit_remove(document, object->kind, object->id);
}

static reel_status clear_sequence(const update *job, reel_object *sequence)
{
    const reel_channel markers = reel_channel_of(job->document, sequence, REEL_CHANNEL_MAIN);
    for (size_t left = reel_key_count(job->document, markers); left > 0; left--)
        REEL_TRY(reel_key_remove(job->document, reel_key_at(job->document, markers, left - 1)));
    while (sequence->children.count > 0)
        REEL_TRY(
            remove_object(job->document, sequence->children.items[sequence->children.count - 1]));
    return REEL_OK;
}

/* Takes away all that refers from one of the import's things to another. */
static reel_status clear(const update *job, reel_object *object)
{
    if (object->kind == REEL_OBJECT_SKIN)
        return remove_object(job->document, object);
    if (object->kind == REEL_OBJECT_SEQUENCE)
        return clear_sequence(job, object);
    if (object->kind != REEL_OBJECT_TARGET)
        return REEL_OK;
    reel_target_desc desc = *REEL_DESC(target, object);
    desc.parent.id = 0;
    desc.matrix = NULL;
    return reel_target_set(job->document, (reel_target){object->id}, &desc);
}

static reel_status set_link(const update *job, const reel_object *object, reel_provenance link)
{
    reel_any_desc desc = reel_desc_of(object);
    *reel_link_in(object->kind, &desc) = link;
    return reel_edit_set(job->document, object->kind, object->id, &desc);
}

static bool fits(const reel_object *own, const reel_object *original)
{
    if (own->kind != REEL_OBJECT_PROPERTY)
        return true;
    const reel_value *a = &REEL_DESC(property, own)->value;
    const reel_value *b = &REEL_DESC(property, original)->value;
    return a->type == b->type && a->count == b->count;
}

/* What the file lacks, or has with another type, goes if nothing refers to it. */
static reel_status retire(const update *job, reel_object *object)
{
    const reel_object *original = job->content ? reel_counterpart(job->content, object) : NULL;
    if (original && fits(object, original))
        return REEL_OK;
    if (object->uses == 0 && object->children.count == 0)
        return remove_object(job->document, object);
    return set_link(job, object, (reel_provenance){job->import, true});
}

static reel_status disown(const update *job, reel_object *object)
{
    return set_link(job, object, (reel_provenance){0});
}

/* Backwards and properties first, so that `visit` may remove what it is given. */
static reel_status each_linked(const update *job, const reel_object *owner,
                               reel_status (*visit)(const update *, reel_object *))
{
    for (size_t i = owner->children.count; i-- > 0;) {
        reel_object *object = owner->children.items[i];
        if (object->kind == REEL_OBJECT_TARGET)
            REEL_TRY(each_linked(job, object, visit));
        if (is_linked(job, object))
            REEL_TRY(visit(job, object));
    }
    return REEL_OK;
}

static reel_status each_in_document(const update *job,
                                    reel_status (*visit)(const update *, reel_object *))
{
    REEL_TRY(each_linked(job, &job->document->top_lists[REEL_OBJECT_SKIN], visit));
    REEL_TRY(each_linked(job, &job->document->top_lists[REEL_OBJECT_SEQUENCE], visit));
    return each_linked(job, &job->document->top_lists[REEL_OBJECT_TARGET], visit);
}

/* A target of the document's own that has no place in the hierarchy only adds properties. An
 * import that retargets only uses the targets that it names. */
static bool can_take(const update *job, const reel_object *own)
{
    const reel_provenance link = reel_link_of(own);
    if (own->kind != REEL_OBJECT_SEQUENCE && link.import.id != job->import.id &&
        REEL_DESC(import, reel_object_of(job->document, job->import.id))->retarget)
        return false;
    if (link.import.id != 0 || own->kind != REEL_OBJECT_TARGET)
        return link.offline || link.import.id == job->import.id;
    const reel_target_desc *desc = REEL_DESC(target, own);
    return !desc->node && !desc->matrix && desc->parent.id == 0;
}

/* Adds or sets a target, a property or a sequence, as yet without a parent or tracks. */
static reel_status take(const update *job, const reel_object *original)
{
    reel_document *document = job->document;
    const reel_object *own = reel_counterpart(document, original);
    reel_any_desc desc = reel_desc_of(original);
    *reel_link_in(original->kind, &desc) = (reel_provenance){job->import, false};
    if (original->kind == REEL_OBJECT_TARGET) {
        desc.target.parent.id = 0;
        desc.target.extra = own ? REEL_DESC(target, own)->extra : NULL;
    }
    if (!own) {
        const bool has_owner = original->kind == REEL_OBJECT_PROPERTY;
        return reel_edit_add(document, original->kind,
                             has_owner ? reel_counterpart(document, original->owner)->id : 0, &desc,
                             NULL);
    }
    if (can_take(job, own))
        return fits(own, original) ? reel_edit_set(document, own->kind, own->id, &desc) : REEL_OK;
    if (own->kind == REEL_OBJECT_SEQUENCE)
        return REEL_REFUSE(document, own, REEL_ERROR_DUPLICATE,
                           "the import has a clip of the same name");
    return REEL_OK;
}

static reel_status set_parent(const update *job, const reel_object *original, reel_target root)
{
    const reel_object *own = reel_counterpart(job->document, original);
    if (!is_linked(job, own))
        return REEL_OK;
    const reel_target parent = REEL_DESC(target, original)->parent;
    reel_target_desc desc = *REEL_DESC(target, own);
    desc.parent = root;
    if (parent.id != 0)
        desc.parent.id =
            reel_counterpart(job->document, reel_object_of(job->content, parent.id))->id;
    return reel_target_set(job->document, (reel_target){own->id}, &desc);
}

static reel_status take_all(const update *job)
{
    const reel_object_list *targets = &job->content->top_lists[REEL_OBJECT_TARGET].children;
    const reel_object_list *sequences = &job->content->top_lists[REEL_OBJECT_SEQUENCE].children;
    const reel_object_list *skins = &job->content->top_lists[REEL_OBJECT_SKIN].children;
    const reel_target root =
        REEL_DESC(import, reel_object_of(job->document, job->import.id))->parent;
    reel_copier copier = {.to = job->document, .from = job->content, .import = job->import};
    for (size_t t = 0; t < targets->count; t++) {
        REEL_TRY(take(job, targets->items[t]));
        for (size_t i = 0; i < targets->items[t]->children.count; i++)
            REEL_TRY(take(job, targets->items[t]->children.items[i]));
    }
    for (size_t i = 0; i < targets->count; i++)
        REEL_TRY(set_parent(job, targets->items[i], root));
    for (size_t i = 0; i < sequences->count; i++)
        REEL_TRY(take(job, sequences->items[i]));
    for (size_t i = 0; i < sequences->count; i++)
        REEL_TRY(reel_copy_contents(&copier, sequences->items[i],
                                    reel_counterpart(job->document, sequences->items[i])));

    /* Files of clips for one skeleton each have its skin. */
    for (size_t i = 0; i < skins->count; i++)
        if (!reel_counterpart(job->document, skins->items[i]))
            REEL_TRY(reel_copy_object(&copier, skins->items[i], NULL, 0, &(uint32_t){0}));
    return REEL_OK;
}

/* Cuts are keys, which do not count as uses of their cameras, unless this adds them. */
static void count_cameras(reel_document *document, int step)
{
    for (size_t id = 1; id < document->objects.count; id++) {
        const reel_object *track = document->objects.items[id];
        if (!track || !track->alive || track->kind != REEL_OBJECT_TRACK ||
            reel_track_rules_of(track)->contents != REEL_HOLDS_CUTS)
            continue;
        const reel_keys *cuts = track->channels[REEL_CHANNEL_MAIN];
        for (uint32_t i = 0; i < reel_keys_count(cuts); i++) {
            reel_object *camera = reel_object_alive(document, reel_cut_camera(cuts, i));
            if (camera)
                camera->uses += (uint32_t)step;
        }
    }
}

static reel_status replace_content(const update *job)
{
    REEL_TRY(each_in_document(job, clear));
    count_cameras(job->document, 1);
    const reel_status status = each_in_document(job, retire);
    count_cameras(job->document, -1);
    return status == REEL_OK && job->content ? take_all(job) : status;
}

static void begin(reel_document *document)
{
    reel_journal_begin(document);
    document->is_linking = true;
}

static reel_status end(reel_document *document, reel_status status)
{
    document->is_linking = false;
    return reel_journal_end(document, status);
}

reel_status reel_import_update(reel_document *document, reel_import *import,
                               const reel_import_desc *desc, const reel_document *content)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if (!import || content == document)
        return REEL_REFUSE_ARGUMENT(document, NULL,
                                    "an import needs a place for its handle, and another document");
    update job = {document, content, *import};
    begin(document);
    const reel_status status =
        import->id ? reel_edit_set(document, REEL_OBJECT_IMPORT, import->id, desc)
                   : reel_edit_add(document, REEL_OBJECT_IMPORT, 0, desc, &job.import.id);
    REEL_TRY(end(document, status == REEL_OK ? replace_content(&job) : status));
    *import = job.import;
    return REEL_OK;
}

/* A target that has properties of the document's own stays for their sake. */
static reel_status discard(const update *job, reel_object *object)
{
    return object->children.count > 0 ? disown(job, object) : remove_object(job->document, object);
}

static reel_status remove_import(reel_document *document, reel_import import, bool embeds)
{
    const update job = {document, NULL, import};
    REEL_TRY(reel_object_require(document, NULL, REEL_OBJECT_IMPORT, import.id, NULL));
    begin(document);
    reel_status status = each_in_document(&job, embeds ? disown : clear);
    if (status == REEL_OK)
        status = each_in_document(&job, discard);
    return end(document, status == REEL_OK
                             ? reel_edit_remove(document, REEL_OBJECT_IMPORT, import.id)
                             : status);
}

reel_status reel_import_remove(reel_document *document, reel_import import)
{
    return remove_import(document, import, false);
}

reel_status reel_import_embed(reel_document *document, reel_import import)
{
    return remove_import(document, import, true);
}
