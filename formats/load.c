/* Loading: gives the host a whole document or none. */
#include "formats/import/import.h"
#include "formats/io/input.h"
#include "formats/sequence/read.h"
#include "lib/support/error.h"

static void read_by_content(reel_place *file, reel_bytes bytes)
{
    const reel_import_options whole = {.role = REEL_SOURCE_DOCUMENT, .prefix = ""};
    const reel_file_content content = reel_file_identify(file, bytes, &whole);
    if (reel_ok(file) && content.format == REEL_FORMAT_SEQUENCE)
        reel_read_sequence_file(file);
    else
        reel_file_import(file, content, &whole);
    json_decref(file->value);
    file->value = NULL;
}

/* Without `bytes`, the file at the loader's path is read. */
static void fill_document(reel_place *file, void *context)
{
    const reel_bytes *bytes = context;
    reel_loader *loader = file->loader;
    if (reel_edited(file, reel_document_begin(loader->document, REEL_HISTORY_CLEAR))) {
        if (!bytes)
            read_by_content(file, reel_input_read(file, loader->path));
        else if (reel_claim_file_bytes(file, bytes->size))
            read_by_content(file, *bytes);
    }
    reel_loader_release(loader); /* Compiling needs memory too. */
    if (reel_ok(file))
        reel_edited(file, reel_document_commit(loader->document));
}

static reel_status load(const char *path, reel_bytes *bytes, const reel_load_desc *given,
                        reel_document **document, reel_error *error)
{
    reel_loader loader = {.path = path};
    REEL_TRY(reel_load_desc_read(&loader.desc, given, error));
    REEL_TRY(reel_document_create(loader.desc.document, &loader.document, error));
    const reel_status status = reel_loader_run(&loader, fill_document, bytes, error);
    if (status != REEL_OK) {
        reel_document_destroy(loader.document);
        return status;
    }
    *document = loader.document;
    return REEL_OK;
}

reel_status reel_document_load(const char *path, const reel_load_desc *desc,
                               reel_document **document, reel_error *error)
{
    if (document)
        *document = NULL;
    if (!path || !document)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "loading needs a path and a place for the document");
    return load(path, NULL, desc, document, error);
}

reel_status reel_document_load_memory(const void *bytes, size_t size, const char *path,
                                      const reel_load_desc *desc, reel_document **document,
                                      reel_error *error)
{
    if (document)
        *document = NULL;
    if ((!bytes && size > 0) || !document)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "loading needs bytes and a place for the document");
    return load(path, &(reel_bytes){bytes, size}, desc, document, error);
}
