#include "systems/rig/texts.h"

typedef struct reel_texts {
    REEL_ARRAY(char *) copies;
    reel_table by_hash;
    REEL_ARRAY(reel_source *) sources;
} reel_texts;

static reel_texts *need_texts(reel_animator *animator, reel_rig_data *rig)
{
    reel_rig_extras *extras = reel_rig_need_extras(animator, rig);
    if (extras && !extras->texts)
        extras->texts = reel_slabs_take_zeroed(&animator->slabs, sizeof *extras->texts);
    return extras ? extras->texts : NULL;
}

const char *reel_texts_copy(reel_animator *animator, reel_rig_data *rig, const char *text)
{
    reel_texts *texts = need_texts(animator, rig);
    if (!texts)
        return NULL;
    const uint64_t hash = reel_hash_string(0, text);
    uint32_t index = 0;
    for (size_t cursor = 0; reel_table_next(&texts->by_hash, hash, &cursor, &index);)
        if (strcmp(texts->copies.items[index], text) == 0)
            return texts->copies.items[index];

    const reel_allocator *allocator = &animator->allocator;
    const size_t count = texts->copies.count;
    if (!REEL_ARRAY_RESERVE(allocator, &texts->copies, count + 1) ||
        !reel_table_reserve(allocator, &texts->by_hash, count + 1))
        return NULL;
    char *copy = reel_string_copy(allocator, text);
    if (copy) {
        texts->copies.items[texts->copies.count++] = copy;
        reel_table_insert(allocator, &texts->by_hash, hash, (uint32_t)count);
    }
    return copy;
}

bool reel_texts_keep(reel_animator *animator, reel_rig_data *rig, reel_source *source)
{
    if (source == rig->edition->source)
        return true;
    reel_texts *texts = need_texts(animator, rig);
    if (!texts)
        return false;
    for (size_t at = 0; at < texts->sources.count; at++)
        if (texts->sources.items[at] == source)
            return true;
    return REEL_ARRAY_PUSH(&animator->allocator, &texts->sources, reel_source_retain(source));
}

void reel_texts_release(reel_animator *animator, reel_texts *texts)
{
    if (!texts)
        return;
    for (size_t at = 0; at < texts->copies.count; at++)
        reel_string_release(&animator->allocator, texts->copies.items[at]);
    for (size_t at = 0; at < texts->sources.count; at++)
        reel_source_release(animator, texts->sources.items[at]);
    REEL_ARRAY_RELEASE(&animator->allocator, &texts->copies);
    REEL_ARRAY_RELEASE(&animator->allocator, &texts->sources);
    reel_table_release(&animator->allocator, &texts->by_hash);
    reel_slabs_give(&animator->slabs, texts, sizeof *texts);
}
