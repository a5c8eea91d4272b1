/* The public calls of retargeting. */
#include "formats/retarget/derive.h"
#include "lib/support/error.h"
#include "lib/support/float_mode.h"

#include <reel/history.h>
#include <reel/retarget.h>

typedef struct request {
    reel_retarget_desc desc;
    reel_sequence made;
} request;

static void retarget(reel_place *place, void *context)
{
    request *job = context;
    const reel_retarget_desc *desc = &job->desc;
    reel_document *document = place->loader->document;
    reel_bone_map map =
        reel_bone_map_make(place, desc->from, document, desc->onto, desc->bones, desc->bone_count);
    if (REEL_EDIT(place, reel_transaction_begin(document, NULL))) {
        const reel_fit fit = reel_retarget_prepare(place, &map, document);
        job->made = reel_retarget_derive(place, &fit, desc->sequence, desc->name);
        if (reel_ok(place))
            reel_edited(place, reel_document_commit(document));
        else
            (void)reel_document_cancel(document);
    }
    reel_bone_map_release(place, &map);
}

/* Nothing is read from a file, so nothing limits what is decoded. */
static reel_status run(reel_document *document, reel_log warnings, reel_loader_job *job,
                       void *context, reel_error *error)
{
    reel_loader loader = {.desc = reel_load_defaults(), .document = document, .is_export = true};
    loader.desc.warnings = warnings;
    loader.desc.decoded_allowance = SIZE_MAX / 2;
    const reel_float_mode mode = reel_float_mode_enter();
    const reel_status status = reel_loader_run(&loader, job, context, error);
    reel_float_mode_leave(mode);
    return status;
}

reel_status reel_sequence_retarget(reel_document *document, const reel_retarget_desc *desc,
                                   reel_sequence *out, reel_error *error)
{
    request job = {.desc = reel_retarget_defaults()};
    REEL_TRY(reel_desc_read(&job.desc, desc, "reel_retarget_desc", error));
    if (!document || !job.desc.from)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "retargeting needs a document, and one to take the clip from");
    if (job.desc.bone_count > 0 && !job.desc.bones)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the bone map is null");
    if (reel_transaction_depth(job.desc.from) > 0)
        return REEL_FAIL(error, REEL_ERROR_PHASE,
                         "cannot retarget: the clip's document has a transaction open");
    reel_sequence_desc clip = reel_sequence_defaults();
    if (reel_sequence_get(job.desc.from, job.desc.sequence, &clip) != REEL_OK)
        return REEL_FAIL(error, REEL_ERROR_STALE, "the clip to retarget is not in `from`");
    job.desc.name = job.desc.name ? job.desc.name : clip.name;
    REEL_TRY(run(document, job.desc.warnings, retarget, &job, error));
    if (out)
        *out = job.made;
    return REEL_OK;
}

typedef struct suggestion {
    const reel_document *from;
    reel_target onto;
    reel_name_pair *bones;
    size_t capacity, count;
} suggestion;

static void suggest(reel_place *place, void *context)
{
    suggestion *job = context;
    reel_bone_map map =
        reel_bone_map_make(place, job->from, place->loader->document, job->onto, NULL, 0);
    for (uint32_t joint = 1; joint < map.target.joints.count && reel_ok(place); joint++) {
        const uint32_t partner = map.target.partners[joint];
        if (partner && job->count < job->capacity)
            job->bones[job->count] = (reel_name_pair){map.source.joints.items[partner].name,
                                                      map.target.joints.items[joint].name};
        job->count += partner != 0;
    }
    reel_bone_map_release(place, &map);
}

reel_status reel_bone_map_suggest(const reel_document *document, reel_target onto,
                                  const reel_document *from, reel_name_pair *bones, size_t capacity,
                                  size_t *count, reel_error *error)
{
    if (!document || !from || !count || (capacity > 0 && !bones))
        return REEL_FAIL(
            error, REEL_ERROR_ARGUMENT,
            "suggesting needs two documents, and places for the bones and their count");
    suggestion job = {.from = from, .onto = onto, .bones = bones, .capacity = capacity};
    /* The loader only takes its allocator from the document. */
    REEL_TRY(run((reel_document *)document, (reel_log){0}, suggest, &job, error));
    *count = job.count;
    return REEL_OK;
}
