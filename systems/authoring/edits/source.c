/* The list of the files that a document came from. */
#include "systems/authoring/model/document.h"

reel_status reel_source_add(reel_document *document, const reel_source_desc *desc)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    reel_source_desc source = reel_source_defaults();
    REEL_TRY(reel_desc_read(&source, desc, "reel_source_desc", &document->error));
    if (!desc || (unsigned)source.role > REEL_SOURCE_DATA)
        return REEL_REFUSE_ARGUMENT(document, NULL, "a source needs a desc with a role");
    if (!reel_intern(document, &source.path) || !reel_intern(document, &source.format) ||
        !reel_intern(document, &source.prefix) || !reel_intern(document, &source.uri) ||
        !REEL_ARRAY_PUSH(reel_heap(document), &document->sources, source))
        return REEL_REFUSE_MEMORY(document, NULL);
    return REEL_OK;
}

size_t reel_source_count(const reel_document *document)
{
    return document ? document->sources.count : 0;
}

reel_status reel_source_get(const reel_document *document, size_t index, reel_source_desc *out)
{
    if (index >= reel_source_count(document))
        return REEL_ERROR_NOT_FOUND;
    return reel_desc_write(out, &document->sources.items[index], "reel_source_desc", NULL);
}
