#include "formats/import/link.h"

#include "formats/import/import.h"
#include "formats/import/scale.h"
#include "formats/retarget/derive.h"
#include "lib/support/error.h"
#include "lib/support/float_mode.h"

#include <reel/history.h>

static json_t *clips_as_json(const reel_place *place, const reel_import_desc *desc)
{
    json_t *clips = json_object();
    for (size_t i = 0; i < desc->clip_count && reel_ok(place); i++) {
        const reel_clip_choice *clip = &desc->clips[i];
        json_t *choice = clip->animation ? json_string_nocheck(clip->animation)
                                         : json_integer((json_int_t)clip->index);
        reel_allocated(place, json_object_set_new_nocheck(clips, clip->name, choice) == 0);
    }
    reel_allocated(place, clips != NULL);
    return clips;
}

static void rename_one(const reel_place *place, const reel_import_options *options,
                       reel_name_pair pair)
{
    reel_document *document = place->loader->document;
    const char *name = reel_import_name(place, options, pair.in_file);
    const reel_target target = reel_target_find(document, name);
    const reel_sequence sequence = reel_sequence_find(document, name);
    reel_target_desc node = reel_target_defaults();
    reel_sequence_desc clip = reel_sequence_defaults();
    if (reel_target_get(document, target, &node) == REEL_OK) {
        node.name = pair.in_document;
        (void)REEL_EDIT(place, reel_target_set(document, target, &node));
    }
    if (reel_sequence_get(document, sequence, &clip) == REEL_OK) {
        clip.name = pair.in_document;
        (void)REEL_EDIT(place, reel_sequence_set(document, sequence, &clip));
    }
    if (!target.id && !sequence.id)
        reel_warn(place, "the file has no node or clip \"%.100s\" to rename", pair.in_file);
}

/* Into the loader's document. That is left uncommitted. */
static void read_content(const reel_place *place, const reel_import_desc *desc,
                         reel_source_role role)
{
    reel_place clips = reel_json_member(place, "clips");
    clips.value = clips_as_json(place, desc);
    const reel_import_options options = {.role = role,
                                         .prefix =
                                             desc->prefix && !desc->retarget ? desc->prefix : "",
                                         .clips = desc->all_clips ? NULL : &clips};
    const reel_place uri = reel_json_member(place, "file");
    if (REEL_EDIT(place, reel_document_begin(place->loader->document, REEL_HISTORY_CLEAR)))
        reel_resource_import(&uri, reel_uri_read(&uri, desc->file), &options);
    json_decref(clips.value);
    for (size_t i = 0; i < desc->rename_count && reel_ok(place); i++)
        rename_one(place, &options, desc->renames[i]);
    if (desc->scale != 1)
        reel_scale_lengths(place, desc->scale);
}

static reel_document *make_empty(const reel_place *place, const reel_document *like)
{
    reel_document *document = NULL;
    reel_document_desc limits = reel_document_defaults();
    if (REEL_EDIT(place, reel_document_get(like, &limits)))
        reel_allocated(place, reel_document_create(&limits, &document, NULL) == REEL_OK);
    return document;
}

/* Makes a document of the file's clips as they move the model, for the caller to destroy. The
 * loader's document is the file's, and then the new one. */
static reel_document *retarget_content(const reel_place *place, const reel_import_desc *desc,
                                       reel_document *model)
{
    reel_document *source = place->loader->document;
    reel_document *clips =
        REEL_EDIT(place, reel_document_commit(source)) ? make_empty(place, model) : NULL;
    if (!clips)
        return NULL;
    place->loader->document = clips;
    (void)REEL_EDIT(place, reel_document_begin(clips, REEL_HISTORY_CLEAR));
    const reel_float_mode mode = reel_float_mode_enter();
    reel_bone_map map =
        reel_bone_map_make(place, source, model, desc->onto, desc->bones, desc->bone_count);
    const reel_fit fit = reel_retarget_prepare(place, &map, model);
    const char *prefix = desc->prefix && desc->all_clips ? desc->prefix : "";
    for (size_t i = 0; i < reel_sequence_count(source); i++) {
        reel_sequence_desc clip = reel_sequence_defaults();
        (void)reel_sequence_get(source, reel_sequence_at(source, i), &clip);
        reel_retarget_derive(place, &fit, reel_sequence_at(source, i),
                             reel_scratch_join(place, prefix, clip.name));
    }
    reel_bone_map_release(place, &map);
    reel_float_mode_leave(mode);
    return clips;
}

static bool same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* A reload names the same files again. */
static bool has_source(const reel_document *document, const reel_source_desc *wanted)
{
    reel_source_desc source = reel_source_defaults();
    for (size_t i = 0; reel_source_get(document, i, &source) == REEL_OK; i++)
        if (source.role == wanted->role && same_text(source.path, wanted->path) &&
            same_text(source.prefix, wanted->prefix) && same_text(source.uri, wanted->uri) &&
            source.scale == wanted->scale)
            return true;
    return false;
}

static void take_notes(const reel_place *place, const reel_document *content,
                       const reel_import_desc *desc)
{
    reel_document *document = place->loader->document;
    reel_source_desc source = reel_source_defaults();
    for (size_t i = 0; reel_source_get(content, i, &source) == REEL_OK; i++) {
        if (source.role != REEL_SOURCE_DATA) {
            source.uri = desc->file;
            source.scale = desc->scale;
            source.format = desc->retarget ? NULL : source.format; /* no bake wants its meshes */
        }
        if (!has_source(document, &source))
            (void)REEL_EDIT(place, reel_source_add(document, &source));
    }
    for (size_t i = 0; i < reel_warning_count(content); i++)
        (void)REEL_EDIT(place, reel_warning_add(document, reel_warning_at(content, i)));
}

/* The library checks a desc when it takes one, so it is tried on the empty document first. */
static void check_desc(const reel_place *place, reel_import_desc desc)
{
    reel_document *content = place->loader->document;
    reel_import trial = {0};
    desc.parent.id = desc.onto.id = 0;
    (void)REEL_EDIT(place, reel_import_update(content, &trial, &desc, NULL));
}

void reel_link_file(const reel_place *place, reel_import *import, const reel_import_desc *desc,
                    reel_source_role role, bool may_be_offline)
{
    reel_loader *loader = place->loader;
    reel_document *document = loader->document;
    reel_document *content = make_empty(place, document);
    if (!content)
        return;
    loader->document = content;
    check_desc(place, *desc);
    may_be_offline &= reel_ok(place);
    if (reel_ok(place))
        read_content(place, desc, role);
    reel_document *retargeted = desc->retarget ? retarget_content(place, desc, document) : NULL;
    loader->document = document;

    const reel_error failure = loader->error;
    const bool is_offline = may_be_offline && failure.status != REEL_OK &&
                            failure.status != REEL_ERROR_MEMORY &&
                            failure.status != REEL_ERROR_LIMIT;
    if (is_offline) {
        loader->error.status = REEL_OK;
        reel_warn(&(reel_place){.loader = loader, .file = ""}, "%s; the import is offline",
                  failure.message);
        reel_uri_note_source(place, desc->file);
    }
    take_notes(place, content, desc);
    if (retargeted)
        take_notes(place, retargeted, desc);
    const reel_document *taken = retargeted ? retargeted : content;
    (void)REEL_EDIT(place, reel_import_update(document, import, desc, is_offline ? NULL : taken));
    reel_document_destroy(retargeted);
    reel_document_destroy(content);
}

typedef struct request {
    reel_import *import;
    reel_import_desc desc;
} request;

static void warn_if_offline(const reel_place *file, reel_provenance link, reel_import import,
                            const char *noun, const char *name)
{
    if (link.offline && link.import.id == import.id)
        reel_warn(file, "%s \"%.100s\" is not in the import's file, and is offline", noun, name);
}

static void link_for_host(reel_place *file, void *context)
{
    const request *job = context;
    reel_document *document = file->loader->document;
    reel_import import = *job->import;
    /* Retargeting may edit the model too. */
    if (!reel_edited(file, reel_transaction_begin(document, NULL)))
        return;
    reel_link_file(file, &import, &job->desc, REEL_SOURCE_LINK, false);
    if (!reel_ok(file))
        (void)reel_document_cancel(document);
    if (!REEL_EDIT(file, reel_document_commit(document)))
        return;
    *job->import = import;

    /* The edit is made, so a warning that finds no memory must not fail it. */
    reel_target_desc target = reel_target_defaults();
    reel_sequence_desc clip = reel_sequence_defaults();
    for (size_t i = 0; reel_target_get(document, reel_target_at(document, i), &target) == REEL_OK;
         i++)
        warn_if_offline(file, target.link, *job->import, "node", target.name);
    for (size_t i = 0; reel_sequence_get(document, reel_sequence_at(document, i), &clip) == REEL_OK;
         i++)
        warn_if_offline(file, clip.link, *job->import, "clip", clip.name);
    file->loader->error.status = REEL_OK;
}

reel_status reel_document_link(reel_document *document, reel_import *import,
                               const reel_import_desc *desc, const char *path,
                               const reel_load_desc *load, reel_error *error)
{
    if (!document || !import || !path)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "linking needs a document, a place for the import's handle, and a path");
    request job = {import, reel_import_defaults()};
    if (!desc && reel_import_get(document, *import, &job.desc) != REEL_OK)
        return REEL_FAIL(error, REEL_ERROR_STALE, "the import to reload is not in this document");
    REEL_TRY(reel_desc_read(&job.desc, desc, "reel_import_desc", error));
    reel_loader loader = {.document = document, .path = path};
    REEL_TRY(reel_load_desc_read(&loader.desc, load, error));
    return reel_loader_run(&loader, link_for_host, &job, error);
}
