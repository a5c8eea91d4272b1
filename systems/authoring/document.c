/* A document's lifetime, its strings and its warnings. */
#include "systems/authoring/document.h"
#include "systems/authoring/publish.h"

#include "systems/compiled/revision.h"

enum {
    DEEPEST_NESTING = 256,
    MOST_COMPONENTS = 1 << 22 /* an entry's id has room to number the pieces of this many */
};

static reel_status check_desc(const reel_document_desc *desc, reel_error *error)
{
    if (!reel_allocator_is_valid(&desc->allocator))
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT,
                         "the document's allocator has only one of its two functions");
    if (desc->max_depth > DEEPEST_NESTING)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "max_depth is %zu, and may be at most %d",
                         desc->max_depth, DEEPEST_NESTING);
    if (desc->max_components > MOST_COMPONENTS)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "max_components is %zu, and may be at most %d",
                         desc->max_components, MOST_COMPONENTS);
    return REEL_OK;
}

reel_status reel_document_create(const reel_document_desc *desc, reel_document **out,
                                 reel_error *error)
{
    if (!out)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the place for the new document is null");
    *out = NULL;
    reel_document_desc whole = reel_document_defaults();
    REEL_TRY(reel_desc_read(&whole, desc, "reel_document_desc", error));
    REEL_TRY(check_desc(&whole, error));

    reel_document *document = reel_allocate_zeroed(&whole.allocator, 1, sizeof *document);
    if (!document)
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "out of memory for a document");
    document->desc = whole;
    document->references = 1;
    for (int kind = 0; kind < REEL_SHELF_COUNT; kind++)
        document->shelves[kind] =
            (reel_object){.kind = REEL_OBJECT_SHELF, .alive = true, .holders = 1};
    document->journal.first_new_id = 1;
    reel_compiler_init(&document->compiler);

    /* No object has the id zero. */
    if (!REEL_ARRAY_PUSH(reel_heap(document), &document->objects, NULL) ||
        reel_compile(document) != REEL_OK) {
        reel_document_destroy(document);
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "out of memory for a document");
    }
    *out = document;
    return REEL_OK;
}

void reel_document_retain(reel_document *document)
{
    reel_reference_take(&document->references);
}

void reel_document_destroy(reel_document *document)
{
    if (!document || !reel_reference_drop(&document->references))
        return;
    const reel_allocator heap = document->desc.allocator;
    reel_journal_release(document);
    reel_compiler_release(document);
    for (int kind = 0; kind < REEL_SHELF_COUNT; kind++)
        reel_object_release(document, &document->shelves[kind]);
    for (size_t i = 0; i < document->strings.count; i++)
        reel_string_release(&heap, document->strings.items[i]);
    REEL_ARRAY_RELEASE(&heap, &document->objects);
    REEL_ARRAY_RELEASE(&heap, &document->key_runs);
    REEL_ARRAY_RELEASE(&heap, &document->strings);
    REEL_ARRAY_RELEASE(&heap, &document->warnings);
    REEL_ARRAY_RELEASE(&heap, &document->sources);
    REEL_ARRAY_RELEASE(&heap, &document->answer);
    reel_table_release(&heap, &document->names);
    reel_table_release(&heap, &document->string_numbers);
    reel_release(&heap, document, sizeof *document);
}

reel_status reel_document_get(const reel_document *document, reel_document_desc *out)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    return reel_desc_write(out, &document->desc, "reel_document_desc", NULL);
}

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

const char *reel_document_extra(const reel_document *document)
{
    return document ? document->extra : NULL;
}

reel_status reel_document_set_extra(reel_document *document, const char *extra)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    if (!reel_intern(document, &extra))
        return REEL_REFUSE_MEMORY(document, NULL);
    return reel_journal_submit(document,
                               (reel_journal_change){.kind = REEL_CHANGE_EXTRA, .as.extra = extra});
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
