/* Loading: gives the host a whole document or none. */
#include "formats/import/import.h"
#include "formats/io/input.h"
#include "formats/io/text.h"
#include "formats/sequence/read.h"
#include "lib/support/error.h"

enum {
    JANSSON_MAX_DEPTH = 2048
};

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
static void fill_document(reel_loader *loader, const reel_bytes *bytes)
{
    reel_place file = {.loader = loader, .file = loader->path};
    reel_plain_numbers plain;
    if (!reel_allocated(&file, reel_plain_numbers_enter(&plain)))
        return;
    if (reel_edited(&file, reel_document_begin(loader->document, REEL_HISTORY_CLEAR))) {
        if (!bytes)
            read_by_content(&file, reel_input_read(&file, loader->path));
        else if (reel_claim_file_bytes(&file, bytes->size))
            read_by_content(&file, *bytes);
    }
    reel_loader_release(loader); /* Compiling needs memory too. */
    if (reel_ok(&file))
        reel_edited(&file, reel_document_commit(loader->document));
    reel_plain_numbers_leave(&plain);
}

static reel_status load(const char *path, const reel_bytes *bytes, const reel_load_desc *given,
                        reel_document **document, reel_error *error)
{
    reel_loader loader = {.desc = reel_load_defaults(), .path = path};
    REEL_TRY(reel_desc_read(&loader.desc, given, "reel_load_desc", error));
    if (loader.desc.max_json_depth > JANSSON_MAX_DEPTH)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "max_json_depth can be at most %d",
                         JANSSON_MAX_DEPTH);
    if ((unsigned)loader.desc.access > REEL_FILE_ACCESS_ANYWHERE)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "access is not a reel_file_access");
    for (size_t i = 0; i < loader.desc.folder_count; i++)
        if (!loader.desc.folders || !loader.desc.folders[i])
            return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "folder %zu is null", i);
    REEL_TRY(reel_document_create(loader.desc.document, &loader.document, error));
    loader.allocator = reel_allocator_of(loader.document);

    fill_document(&loader, bytes);
    if (loader.error.status != REEL_OK) {
        reel_document_destroy(loader.document);
        return REEL_FAIL(error, loader.error.status, "%s", loader.error.message);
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
