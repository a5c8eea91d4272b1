/* Bakes a document to a .glb. */
#include "formats/bake/bake.h"

#include "formats/gltf/glb.h"
#include "formats/io/text.h"
#include "lib/support/error.h"

static reel_status write_glb(const reel_baker *baker, reel_writer writer)
{
    reel_gatherer json = {.allocator = &baker->allocator};
    reel_emitter out = {.writer = {reel_gather, &json}};
    reel_bake_describe(baker, &out);
    reel_status status = reel_emit_finish(&out, baker->error);
    if (status == REEL_ERROR_IO)
        status = REEL_FAIL(baker->error, REEL_ERROR_MEMORY, "out of memory");
    if (status == REEL_OK)
        status = reel_glb_write((reel_bytes){json.bytes.items, json.bytes.count},
                                (reel_bytes){baker->binary.items, baker->binary.count}, writer,
                                baker->error);
    REEL_ARRAY_RELEASE(&baker->allocator, &json.bytes);
    return status;
}

/* Players see the last commit, which must then be all that there is. */
static reel_status require_no_transaction(const reel_baker *baker)
{
    const reel_status status = reel_document_begin(baker->document, REEL_HISTORY_STEP);
    if (status != REEL_OK)
        return REEL_FAIL(baker->error, status, "cannot bake: %s",
                         reel_document_message(baker->document));
    return reel_document_cancel(baker->document);
}

static reel_status bake(reel_baker *baker, reel_writer writer)
{
    REEL_TRY(require_no_transaction(baker));
    REEL_TRY(reel_bake_find_nodes(baker));
    reel_bake_warn_of_losses(baker);
    REEL_TRY(reel_bake_frames(baker));
    return write_glb(baker, writer);
}

reel_status reel_document_bake(reel_document *document, const reel_bake_desc *desc,
                               reel_writer writer, reel_error *error)
{
    if (!document || !writer.write)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "baking needs a document and a writer");
    reel_baker baker = {.document = document,
                        .desc = reel_bake_defaults(),
                        .allocator = reel_allocator_of(document),
                        .error = error};
    REEL_TRY(reel_desc_read(&baker.desc, desc, "reel_bake_desc", error));
    if (baker.desc.rate.numerator <= 0 || baker.desc.rate.denominator <= 0)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the rate to bake at must be above zero");
    reel_plain_numbers plain;
    if (!reel_plain_numbers_enter(&plain))
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "out of memory");
    const reel_status status = bake(&baker, writer);
    reel_plain_numbers_leave(&plain);
    REEL_ARRAY_RELEASE(&baker.allocator, &baker.nodes);
    REEL_ARRAY_RELEASE(&baker.allocator, &baker.runs);
    REEL_ARRAY_RELEASE(&baker.allocator, &baker.clips);
    REEL_ARRAY_RELEASE(&baker.allocator, &baker.binary);
    return status;
}
