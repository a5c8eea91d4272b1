/* The strings that a document keeps, and its warnings. */
#include "systems/authoring/model/document.h"

bool reel_intern(reel_document *document, const char **text)
{
    if (!*text)
        return true;
    const char *kept = reel_string_set_add(reel_heap(document), &document->strings, *text);
    if (kept)
        *text = kept;
    return kept != NULL;
}

reel_status reel_warning_add(reel_document *document, const char *message)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if (!message)
        return REEL_REFUSE_ARGUMENT(document, NULL, "the warning is null");
    if (!reel_intern(document, &message) ||
        !REEL_ARRAY_PUSH(reel_heap(document), &document->warnings, message))
        return REEL_REFUSE_MEMORY(document, NULL);
    return REEL_OK;
}

size_t reel_warning_count(const reel_document *document)
{
    return document ? document->warnings.count : 0;
}

const char *reel_warning_at(const reel_document *document, size_t index)
{
    return index < reel_warning_count(document) ? document->warnings.items[index] : NULL;
}
