/* The call that bakes a document. */
#include "formats/bake/bake.h"

#include "lib/support/error.h"

#include <math.h>

enum {
    MAX_FRAMES = 1 << 22 /* Beyond about this many, glTF's float times run together. */
};

/* Whole frames from the start, and then the very end. */
static size_t count_frames(const reel_baker *baker, const reel_baked_clip *clip)
{
    const reel_ticks length = clip->to - clip->from;
    const reel_ratio rate = baker->desc.rate;
    const double frames = ceil(reel_ticks_to_seconds(length) * rate.numerator / rate.denominator);
    if (frames >= MAX_FRAMES || rate.numerator / rate.denominator >= REEL_TICKS_PER_SECOND) {
        reel_refuse(baker->place, REEL_ERROR_LIMIT,
                    "sequence \"%.100s\" has %.0f frames at this rate, and a file's times cannot "
                    "tell them apart",
                    clip->name, frames);
        return 1;
    }
    const bool ends_on_the_frame_before =
        frames > 0 && reel_float_seconds(reel_ticks_from_frames((int64_t)frames - 1, rate)) >=
                          reel_float_seconds(length);
    return (size_t)frames + !ends_on_the_frame_before;
}

static void list_clips(reel_baker *baker)
{
    const reel_bake_desc *desc = &baker->desc;
    size_t count = reel_sequence_count(baker->document);
    if (count > 1 && (desc->sequence.id || desc->format == REEL_BAKE_BVH))
        count = 1;
    baker->clips = reel_scratch(baker->place, count, sizeof *baker->clips);
    for (size_t i = 0; i < count && reel_ok(baker->place); i++) {
        reel_baked_clip *clip = &baker->clips[baker->clip_count++];
        reel_sequence_desc sequence = reel_sequence_defaults();
        clip->sequence = desc->sequence.id ? desc->sequence : reel_sequence_at(baker->document, i);
        (void)reel_sequence_get(baker->document, clip->sequence, &sequence);
        clip->name = sequence.name;
        clip->to = desc->to < sequence.duration ? desc->to : sequence.duration;
        clip->from = desc->from < clip->to ? desc->from : clip->to;
        clip->frame_count = count_frames(baker, clip);
    }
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
    list_clips(&baker);
    if (reel_ok(place))
        (job->desc.format == REEL_BAKE_BVH ? reel_bake_bvh : reel_bake_glb)(&baker, job->writer);
    for (size_t i = 0; i < baker.clip_count; i++)
        reel_bake_release_curves(&baker, &baker.clips[i]);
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
