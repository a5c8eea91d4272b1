#include "systems/authoring/publish.h"

#include "systems/authoring/compiler/compile.h"
#include "systems/compiled/bump.h"
#include "systems/compiled/stored_revision.h"

static reel_stored_revision *gather(const reel_document *document, uint64_t number)
{
    const reel_allocator *heap = reel_heap(document);
    const reel_object_list *sequences = reel_top_list(document, REEL_OBJECT_SEQUENCE);
    const uint32_t count = (uint32_t)sequences->count;
    reel_table indexes = {0};
    if (!reel_table_reserve(heap, &indexes, count))
        return NULL;
    reel_stored_revision *stored = reel_counted_create(
        heap, sizeof *stored + count * (sizeof(reel_timeline *) + 2 * sizeof(bool)),
        _Alignof(reel_stored_revision));
    if (!stored) {
        reel_table_release(heap, &indexes);
        return NULL;
    }

    reel_bump bump = {(char *)stored, sizeof *stored};
    const reel_timeline **timelines = REEL_BUMP_ARRAY(&bump, const reel_timeline *, count);
    bool *has_events = REEL_BUMP_ARRAY(&bump, bool, count);
    bool *has_spans = REEL_BUMP_ARRAY(&bump, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        const reel_sequence_cache *cache = sequences->items[i]->compiled.sequence;
        reel_counted_retain(&cache->timeline->counted);
        timelines[i] = &cache->timeline->view;
        has_events[i] = cache->has_events;
        has_spans[i] = cache->has_spans;
        (void)reel_table_insert(heap, &indexes, sequences->items[i]->id, i);
    }
    reel_layout_retain(document->compiler.layout);
    stored->indexes = indexes;
    memset(&stored->strides, 0, sizeof stored->strides);
    stored->view = (reel_revision){.number = number,
                                   .id_base = document->id_base,
                                   .layout = document->compiler.layout,
                                   .timeline_count = count,
                                   .timelines = timelines,
                                   .has_events = has_events,
                                   .has_spans = has_spans};
    return stored;
}

reel_status reel_revision_publish(reel_document *document)
{
    reel_compiler *compiler = &document->compiler;
    const reel_revision *previous = compiler->latest;
    reel_stored_revision *stored = gather(document, previous ? previous->number + 1 : 1);
    if (!stored)
        return REEL_REFUSE_MEMORY(document, NULL);
    const reel_revision *revision = &stored->view;
    const reel_status status = reel_strides_measure(document, stored);
    if (status != REEL_OK) {
        reel_revision_release(revision);
        return status;
    }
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
