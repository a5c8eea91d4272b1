/* The strings that a document keeps, and its warnings. */
#include "systems/authoring/model/document.h"

bool reel_intern(reel_document *document, const char **text)
{
    if (!*text)
        return true;
    const uint64_t hash = reel_hash_string(0, *text);
    uint32_t number;
    for (size_t cursor = 0; reel_table_next(&document->string_numbers, hash, &cursor, &number);) {
        if (strcmp(document->strings.items[number], *text) == 0) {
            *text = document->strings.items[number];
            return true;
        }
    }

    const reel_allocator *heap = reel_heap(document);
    const size_t count = document->strings.count;
    if (count == UINT32_MAX || !REEL_ARRAY_RESERVE(heap, &document->strings, count + 1))
        return false;
    char *copy = reel_string_copy(heap, *text);
    if (!copy || !reel_table_insert(heap, &document->string_numbers, hash, (uint32_t)count)) {
        reel_string_release(heap, copy);
        return false;
    }
    *text = document->strings.items[document->strings.count++] = copy;
    return true;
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
