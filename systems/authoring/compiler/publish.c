#include "systems/authoring/publish.h"

#include "systems/authoring/compiler/compile.h"

static void finalize(const reel_allocator *allocator, void *memory)
{
    reel_revision *revision = memory;
    for (uint32_t i = 0; i < revision->timeline_count; i++)
        reel_refcounted_release(revision->timelines[i]);
    reel_refcounted_release(revision->layout);
    reel_table_release(allocator, &revision->timelines_by_id);
    REEL_ARRAY_RELEASE(allocator, &revision->strides);
}

/* Fills a zeroed revision from the cached parts. */
static reel_status gather(reel_document *document, reel_revision *revision)
{
    const reel_compiler *compiler = &document->compiler;
    const reel_object_list *sequences = reel_top_list(document, REEL_OBJECT_SEQUENCE);
    const uint32_t count = (uint32_t)sequences->count;
    if (!reel_table_reserve(reel_heap(document), &revision->timelines_by_id, count))
        return REEL_REFUSE_MEMORY(document, NULL);

    const reel_timeline **timelines = (const reel_timeline **)(revision + 1);
    bool *has_events = (bool *)(timelines + count);
    bool *has_spans = has_events + count;
    for (uint32_t i = 0; i < count; i++) {
        const reel_sequence_cache *cache = sequences->items[i]->compiled.sequence;
        reel_refcounted_retain(cache->timeline);
        timelines[i] = cache->timeline;
        has_events[i] = cache->has_events;
        has_spans[i] = cache->has_spans;
        (void)reel_table_insert(reel_heap(document), &revision->timelines_by_id,
                                sequences->items[i]->id, i);
    }
    reel_refcounted_retain(compiler->layout);
    revision->number = compiler->latest ? compiler->latest->number + 1 : 1;
    revision->id_base = document->id_base;
    revision->layout = compiler->layout;
    revision->timeline_count = count;
    revision->timelines = timelines;
    revision->has_events = has_events;
    revision->has_spans = has_spans;
    return reel_strides_measure(document, revision);
}

reel_status reel_revision_publish(reel_document *document)
{
    reel_compiler *compiler = &document->compiler;
    const size_t count = reel_top_list(document, REEL_OBJECT_SEQUENCE)->count;
    reel_revision *revision = reel_refcounted_create(
        reel_heap(document),
        sizeof *revision + count * (sizeof(reel_timeline *) + 2 * sizeof(bool)), finalize);
    const reel_status status =
        revision ? gather(document, revision) : REEL_REFUSE_MEMORY(document, NULL);
    if (status != REEL_OK) {
        reel_revision_release(revision);
        return status;
    }
    const reel_revision *previous = compiler->latest;
    pthread_mutex_lock(&compiler->lock);
    compiler->latest = revision;
    reel_fence_release(&compiler->latest_number);
    ck_pr_store_64(&compiler->latest_number, revision->number);
    pthread_mutex_unlock(&compiler->lock);
    reel_revision_release(previous);
    return REEL_OK;
}

uint64_t reel_document_revision_number(const reel_document *document)
{
    const uint64_t number = ck_pr_load_64(&document->compiler.latest_number);
    reel_fence_acquire(&document->compiler.latest_number);
    return number;
}

const reel_revision *reel_document_acquire_revision(const reel_document *document)
{
    pthread_mutex_t *lock = (pthread_mutex_t *)&document->compiler.lock;
    pthread_mutex_lock(lock);
    const reel_revision *revision = document->compiler.latest;
    reel_revision_retain(revision);
    pthread_mutex_unlock(lock);
    return revision;
}
