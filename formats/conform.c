/* Brings an edit in over an open document. */
#include "formats/import/import.h"
#include "formats/io/input.h"
#include "formats/otio/otio.h"
#include "lib/support/error.h"

static void conform(reel_place *file, void *film)
{
    reel_document *document = file->loader->document;
    if (!reel_edited(file, reel_document_begin(document, REEL_HISTORY_STEP)))
        return;
    const reel_import_options options = {.role = REEL_SOURCE_DATA, .prefix = ""};
    const reel_file_content content =
        reel_file_identify(file, reel_input_read(file, file->loader->path), &options);
    if (content.format != REEL_FORMAT_OTIO)
        REEL_MALFORMED(file, "only an OpenTimelineIO file can be conformed");
    if (reel_ok(file))
        reel_otio_conform(file, *(const reel_sequence *)film);
    json_decref(file->value);
    if (reel_ok(file))
        reel_edited(file, reel_document_commit(document));
    else
        (void)reel_document_cancel(document);
}

reel_status reel_document_conform(reel_document *document, reel_sequence film, const char *path,
                                  const reel_load_desc *desc, reel_error *error)
{
    if (!document || !path)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "conforming needs a document and a path");
    reel_loader loader = {.document = document, .path = path};
    REEL_TRY(reel_load_desc_read(&loader.desc, desc, error));
    return reel_loader_run(&loader, conform, &film, error);
}
