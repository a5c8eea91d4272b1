/* Which sequences play which, and what the document allows of that. */
#include "systems/authoring/compiler/compile.h"

enum {
    UNVISITED,
    ON_PATH,
    VISITED
};

/* The sequences that the search is inside, from the innermost out. */
typedef struct path {
    const reel_object *sequence;
    const struct path *outer;
    size_t depth;
} path;

static void add_path(reel_message *message, const path *step, const reel_object *from)
{
    if (step->sequence != from)
        add_path(message, step->outer, from);
    reel_message_add(message, "\"%.40s\" -> ", REEL_DESC(sequence, step->sequence)->name);
}

static reel_status refuse_cycle(reel_document *document, const path *step, const reel_object *again)
{
    reel_message message = {0};
    add_path(&message, step, again);
    return REEL_REFUSE(document, again, REEL_ERROR_CYCLE,
                       "it would play itself, in the cycle %s\"%.40s\"", message.text,
                       REEL_DESC(sequence, again)->name);
}

static reel_status refuse_depth(reel_document *document, const path *step)
{
    while (step->outer)
        step = step->outer;
    return REEL_REFUSE(document, step->sequence, REEL_ERROR_LIMIT,
                       "its sub-sequences are nested more than %zu deep (max_depth)",
                       document->desc.max_depth);
}

/* The recursion is no deeper than max_depth. */
static reel_status visit(reel_document *document, const path *step)
{
    reel_sequence_cache *cache = step->sequence->compiled.sequence;
    cache->visit = ON_PATH;
    cache->depth = cache->expansion = 0;
    cache->has_events = cache->has_own_events;
    cache->has_spans = cache->has_own_spans;
    for (size_t i = 0; i < cache->inners.count; i++) {
        const reel_inner inner = cache->inners.items[i];
        const reel_sequence_cache *below = inner.sequence->compiled.sequence;
        if (below->visit == ON_PATH)
            return refuse_cycle(document, step, inner.sequence);
        if (below->visit == UNVISITED && step->depth < document->desc.max_depth)
            REEL_TRY(visit(document, &(path){inner.sequence, step, step->depth + 1}));
        if (below->visit == UNVISITED || step->depth + below->depth >= document->desc.max_depth)
            return refuse_depth(document, step);

        const size_t room = document->desc.max_expansion - cache->expansion;
        if (below->expansion > room || below->section_count > room - below->expansion)
            return REEL_REFUSE(document, step->sequence, REEL_ERROR_LIMIT,
                               "its sub-sequences expand to more than %zu sections (max_expansion)",
                               document->desc.max_expansion);
        cache->expansion += below->expansion + below->section_count;
        if (cache->depth <= below->depth)
            cache->depth = below->depth + 1;
        cache->has_events |= below->has_events && !inner.muted;
        cache->has_spans |= below->has_spans && !inner.muted;
    }
    cache->visit = VISITED;
    return REEL_OK;
}

/* Marks the sequences that this one plays with `blend`, and those that inherit it from them. */
static void mark_rebased(const reel_sequence_cache *cache, reel_blend blend)
{
    for (size_t i = 0; i < cache->inners.count; i++) {
        reel_sequence_cache *inner = cache->inners.items[i].sequence->compiled.sequence;
        if (cache->inners.items[i].blend == blend && !inner->is_rebased) {
            inner->is_rebased = true;
            mark_rebased(inner, REEL_BLEND_ABSOLUTE);
        }
    }
}

static void find_rebased(const reel_object_list *sequences)
{
    for (size_t i = 0; i < sequences->count; i++)
        sequences->items[i]->compiled.sequence->is_rebased = false;
    for (size_t i = 0; i < sequences->count; i++)
        mark_rebased(sequences->items[i]->compiled.sequence, REEL_BLEND_ADDITIVE_FROM_BASE);
    for (size_t i = 0; i < sequences->count; i++) {
        reel_sequence_cache *cache = sequences->items[i]->compiled.sequence;
        cache->stale |= cache->is_rebased != cache->was_rebased;
        cache->was_rebased = cache->is_rebased;
    }
}

reel_status reel_graph_check(reel_document *document)
{
    const reel_object_list *sequences = reel_top_list(document, REEL_OBJECT_SEQUENCE);
    for (size_t i = 0; i < sequences->count; i++)
        sequences->items[i]->compiled.sequence->visit = UNVISITED;
    for (size_t i = 0; i < sequences->count; i++)
        if (sequences->items[i]->compiled.sequence->visit == UNVISITED)
            REEL_TRY(visit(document, &(path){.sequence = sequences->items[i]}));
    find_rebased(sequences);
    return REEL_OK;
}
