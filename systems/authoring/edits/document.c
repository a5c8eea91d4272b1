/* A document's lifetime. */
#include "systems/authoring/compiler/compile.h"
#include "systems/authoring/edits/history.h"
#include "systems/authoring/publish.h"

#include <time.h>

enum {
    DEEPEST_NESTING = 256,
    MOST_COMPONENTS = 1 << 22 /* an entry's id has room to number the chunks of this many */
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

/* A handle has no room for its document, and the library has no global counter. So each document
 * counts its ids from a place of its own in the lower half of their range. The clock tells apart
 * two that had one address. Only the order of ids ever decides anything. */
static void choose_first_ids(reel_document *document)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t seeds[] = {(uintptr_t)document, (uint64_t)now.tv_sec, (uint64_t)now.tv_nsec};
    const uint64_t hash = reel_hash_bytes(0, seeds, sizeof seeds);
    document->id_base = (uint32_t)hash % (1U << (REEL_OBJECT_ID_BITS - 1));
    document->last_key_id = (uint32_t)(hash >> 33);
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
    for (int kind = 0; kind < REEL_TOP_LISTS; kind++)
        document->top_lists[kind] =
            (reel_object){.kind = REEL_OBJECT_TOP_LIST, .alive = true, .references = 1};
    choose_first_ids(document);
    reel_compiler_init(document);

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
    for (int kind = 0; kind < REEL_TOP_LISTS; kind++)
        reel_object_release(document, &document->top_lists[kind]);
    REEL_ARRAY_RELEASE(&heap, &document->objects);
    REEL_ARRAY_RELEASE(&heap, &document->key_runs);
    reel_string_set_release(&heap, &document->strings);
    REEL_ARRAY_RELEASE(&heap, &document->warnings);
    REEL_ARRAY_RELEASE(&heap, &document->sources);
    REEL_ARRAY_RELEASE(&heap, &document->spare_floats);
    reel_table_release(&heap, &document->names);
    reel_release(&heap, document, sizeof *document);
}

reel_status reel_document_get(const reel_document *document, reel_document_desc *out)
{
    if (!document)
        return REEL_ERROR_ARGUMENT;
    return reel_desc_write(out, &document->desc, "reel_document_desc", NULL);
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
