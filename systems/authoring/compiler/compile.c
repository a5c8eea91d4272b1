#include "systems/authoring/compiler/compile.h"
#include "lib/support/float_mode.h"

void reel_compiler_init(reel_document *document)
{
    document->compiler = (reel_compiler){.stale_layout = true, .lock = PTHREAD_MUTEX_INITIALIZER};
    reel_scratch_heap_init(&document->compiler.scratch, reel_heap(document));
}

void reel_compiler_release(reel_document *document)
{
    reel_compiler *compiler = &document->compiler;
    reel_compiler_finish(document);
    reel_revision_release(compiler->latest);
    reel_refcounted_release(compiler->layout);
    pthread_mutex_destroy(&compiler->lock);
}

void reel_compiler_finish(reel_document *document)
{
    while (document->compiler.dirty_sections) {
        reel_object *section = document->compiler.dirty_sections;
        document->compiler.dirty_sections = section->next_dirty;
        section->dirty = false;
        for (int role = 0; role < REEL_CHANNEL_ROLES; role++)
            reel_keys_compact(reel_heap(document), section->channels[role]);
        reel_object_release(document, section);
    }
}

/* A blend space takes its clips' durations and markers. */
static bool has_stale_clip(const reel_object *sequence)
{
    const reel_sequence_cache *cache = sequence->compiled.sequence;
    for (size_t i = 0; REEL_DESC(sequence, sequence)->dimensions > 0 && i < cache->inners.count;
         i++) {
        const reel_sequence_cache *clip = cache->inners.items[i].sequence->compiled.sequence;
        if (clip->stale || clip->stale_events)
            return true;
    }
    return false;
}

/* Marks the sequences that a change outside them has made stale. */
static void spread_staleness(reel_document *document, bool new_layout)
{
    reel_compiler *compiler = &document->compiler;
    const reel_object_list *sequences = reel_top_list(document, REEL_OBJECT_SEQUENCE);
    bool renumbered = false;
    for (uint32_t i = 0; i < sequences->count; i++) {
        reel_sequence_cache *cache = sequences->items[i]->compiled.sequence;
        renumbered |= cache->index != i && cache->index != REEL_NO_INDEX;
        cache->index = i;
    }
    for (size_t i = 0; i < sequences->count; i++) {
        reel_sequence_cache *cache = sequences->items[i]->compiled.sequence;
        cache->stale |= compiler->stale_placements || (new_layout && cache->names_targets) ||
                        (renumbered && cache->inners.count > 0);
        cache->stale = cache->stale || has_stale_clip(sequences->items[i]);
        cache->rebuilt = false;
        compiler->stale_graph |= cache->stale;
    }
    compiler->stale_placements = false;
}

static reel_status update_layout(reel_document *document)
{
    reel_compiler *compiler = &document->compiler;
    const bool stale = compiler->stale_layout;
    if (stale) {
        const reel_layout *layout = NULL;
        REEL_TRY(reel_layout_compile(document, &layout));
        reel_refcounted_release(compiler->layout);
        compiler->layout = layout;
        compiler->stale_layout = false;
    }
    spread_staleness(document, stale);
    return REEL_OK;
}

static reel_status update_graph(reel_document *document)
{
    if (!document->compiler.stale_graph)
        return REEL_OK;
    REEL_TRY(reel_sequences_scan(document));
    REEL_TRY(reel_graph_check(document));
    document->compiler.stale_graph = false;
    return REEL_OK;
}

static reel_status update_timelines(reel_document *document)
{
    const reel_object_list *sequences = reel_top_list(document, REEL_OBJECT_SEQUENCE);
    for (size_t i = 0; i < sequences->count; i++) {
        reel_object *sequence = sequences->items[i];
        reel_sequence_cache *cache = sequence->compiled.sequence;
        if (cache->stale) {
            reel_scratch_heap_clear(&document->compiler.scratch);
            REEL_TRY(reel_timeline_rebuild(document, sequence));
            cache->stale = false;
            /* A new timeline has no events, cuts or markers yet. Cuts count among the spans. */
            cache->stale_events = cache->has_own_events || cache->has_own_spans ||
                                  reel_keys_count(sequence->channels[REEL_CHANNEL_MAIN]) > 0;
            cache->rebuilt = true;
        }
        if (cache->stale_events && !reel_timeline_refresh_events(document, sequence))
            return REEL_REFUSE_MEMORY(document, sequence);
        cache->stale_events = false;
    }
    for (reel_object *section = document->compiler.dirty_sections; section;
         section = section->next_dirty) {
        if (section->alive && !reel_object_sequence(section)->compiled.sequence->rebuilt &&
            !reel_timeline_patch(document, section))
            return REEL_REFUSE_MEMORY(document, section);
    }
    return REEL_OK;
}

static reel_status compile(reel_document *document)
{
    REEL_TRY(update_layout(document));
    REEL_TRY(update_graph(document));
    REEL_TRY(update_timelines(document));
    REEL_TRY(reel_warn_of_unused_eases(document));
    return reel_revision_publish(document);
}

reel_status reel_compile(reel_document *document)
{
    const size_t warnings = document->warnings.count;
    const reel_float_mode mode = reel_float_mode_enter();
    const reel_status status = compile(document);
    reel_float_mode_leave(mode);
    reel_scratch_heap_clear(&document->compiler.scratch);
    if (status != REEL_OK)
        document->warnings.count = warnings;
    else if (document->warnings.count > warnings)
        reel_mark_warned_channels(document);
    return status;
}
