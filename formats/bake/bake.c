/* The call that bakes a document. */
#include "formats/bake/bake.h"

#include "lib/support/error.h"

reel_sequence reel_bake_sequence_at(const reel_baker *baker, size_t index)
{
    const reel_bake_desc *desc = &baker->desc;
    if (index > 0 && (desc->sequence.id || desc->format == REEL_BAKE_BVH))
        return (reel_sequence){0};
    return desc->sequence.id ? desc->sequence : reel_sequence_at(baker->document, index);
}

typedef struct bake_job {
    reel_bake_desc desc;
    reel_writer writer;
} bake_job;

static void bake(reel_place *place, void *context)
{
    const bake_job *job = context;
    reel_baker baker = {.place = place,
                        .document = place->loader->document,
                        .allocator = &place->loader->allocator,
                        .desc = job->desc};
    reel_bake_list_nodes(&baker);
    for (size_t i = 0; reel_bake_sequence_at(&baker, i).id; i++)
        baker.frames_in_all +=
            (double)reel_bake_frame_count(&baker, reel_bake_sequence_at(&baker, i));
    if (reel_ok(place))
        (job->desc.format == REEL_BAKE_BVH ? reel_bake_bvh : reel_bake_glb)(&baker, job->writer);
    reel_animator_destroy(baker.animator);
    reel_bake_release_curves(&baker);
    reel_bake_release_surveys(&baker);
}

static reel_status check_desc(const reel_document *document, const reel_bake_desc *desc,
                              reel_error *error)
{
    reel_sequence_desc sequence = reel_sequence_defaults();
    if (desc->rate.numerator <= 0 || desc->rate.denominator <= 0)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the rate to bake at must be above zero");
    if ((unsigned)desc->format > REEL_BAKE_BVH)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "format is not a reel_bake_format");
    if (desc->from < 0 || desc->to < desc->from)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the range to bake needs 0 <= from <= to");
    if (desc->sequence.id && reel_sequence_get(document, desc->sequence, &sequence) != REEL_OK)
        return REEL_FAIL(error, REEL_ERROR_STALE, "the sequence to bake is not in the document");
    return REEL_OK;
}

/* Players see the last commit, which must then be all that there is. */
static reel_status require_no_transaction(reel_document *document, reel_error *error)
{
    const reel_status status = reel_document_begin(document, REEL_HISTORY_STEP);
    if (status != REEL_OK)
        return REEL_FAIL(error, status, "cannot bake: %s", reel_document_message(document));
    return reel_document_cancel(document);
}

reel_status reel_document_bake(reel_document *document, const reel_bake_desc *desc,
                               reel_writer writer, reel_error *error)
{
    if (!document || !writer.write)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "baking needs a document and a writer");
    bake_job job = {reel_bake_defaults(), writer};
    reel_loader loader = {.document = document, .is_export = true};
    REEL_TRY(reel_desc_read(&job.desc, desc, "reel_bake_desc", error));
    REEL_TRY(check_desc(document, &job.desc, error));
    REEL_TRY(reel_load_desc_read(&loader.desc, job.desc.load, error));
    REEL_TRY(require_no_transaction(document, error));
    loader.desc.warnings = (reel_log){0}; /* Those of the sources were given on loading. */
    return reel_loader_run(&loader, bake, &job, error);
}
