#include "systems/animator/state.h"
#include "systems/authoring/publish.h"
#include "systems/player/player.h"
#include "systems/rig/rig.h"

static uint64_t key_of(const reel_document *document)
{
    return (uintptr_t)document;
}

static reel_edition *make_edition(reel_animator *animator, reel_source *source)
{
    reel_edition *edition = reel_slabs_take(&animator->slabs, sizeof *edition);
    if (!edition)
        return NULL;
    const reel_revision *revision = reel_document_acquire_revision(source->document);
    *edition = (reel_edition){revision->layout, revision, source, 0};
    return edition;
}

static void free_edition(reel_animator *animator, reel_edition *edition)
{
    reel_revision_release(edition->revision);
    reel_slabs_give(&animator->slabs, edition, sizeof *edition);
}

static reel_edition *retain_latest(reel_source *source)
{
    reel_source_retain(source)->latest->users++;
    return source->latest;
}

static reel_source *add_source(reel_animator *animator, reel_document *document)
{
    reel_sources *sources = &animator->sources;
    const size_t index = sources->all.count;
    if (!REEL_ARRAY_RESERVE(&animator->allocator, &sources->all, index + 1) ||
        !reel_table_reserve(&animator->allocator, &sources->by_document, index + 1))
        return NULL;
    reel_source *source = reel_slabs_take(&animator->slabs, sizeof *source);
    if (!source)
        return NULL;
    *source = (reel_source){.document = document, .index = (uint32_t)index};
    source->latest = make_edition(animator, source);
    if (!source->latest) {
        reel_slabs_give(&animator->slabs, source, sizeof *source);
        return NULL;
    }
    reel_document_retain(document);
    sources->all.items[sources->all.count++] = source;
    reel_table_insert(&animator->allocator, &sources->by_document, key_of(document), source->index);
    return source;
}

static void remove_source(reel_animator *animator, reel_source *source)
{
    reel_sources *sources = &animator->sources;
    reel_table_remove(&sources->by_document, key_of(source->document), source->index);
    reel_source *last = sources->all.items[--sources->all.count];
    if (last != source) {
        reel_table_remove(&sources->by_document, key_of(last->document), last->index);
        last->index = source->index;
        sources->all.items[last->index] = last;
        reel_table_insert(&animator->allocator, &sources->by_document, key_of(last->document),
                          last->index);
    }
    free_edition(animator, source->latest);
    reel_document_destroy(source->document);
    reel_slabs_give(&animator->slabs, source, sizeof *source);
}

reel_edition *reel_edition_open(reel_animator *animator, reel_document *document)
{
    uint32_t index = 0;
    reel_source *source = reel_table_find(&animator->sources.by_document, key_of(document), &index)
                              ? animator->sources.all.items[index]
                              : add_source(animator, document);
    if (!source || (source->users > 0 && !reel_source_follow(animator, source)))
        return NULL;
    return retain_latest(source);
}

void reel_source_release(reel_animator *animator, reel_source *source)
{
    if (--source->users == 0)
        remove_source(animator, source);
}

void reel_edition_release(reel_animator *animator, reel_edition *edition)
{
    reel_source *source = edition->source;
    if (--edition->users == 0 && edition != source->latest)
        free_edition(animator, edition);
    reel_source_release(animator, source);
}

void reel_edition_renew(reel_animator *animator, reel_edition **edition)
{
    reel_edition *old = *edition;
    *edition = retain_latest(old->source);
    reel_edition_release(animator, old);
}

bool reel_source_follow(reel_animator *animator, reel_source *source)
{
    reel_edition *old = source->latest;
    if (reel_document_revision_number(source->document) == old->revision->number)
        return true;
    if (!reel_players_expect_edit(animator, source))
        return false;
    reel_edition *edition = make_edition(animator, source);
    if (!edition)
        return false;

    source->latest = edition;
    reel_players_follow_edit(animator, source);
    if (edition->layout != old->layout)
        reel_rigs_follow_edit(animator, source);
    if (old->users == 0)
        free_edition(animator, old);
    return true;
}

bool reel_sources_follow(reel_animator *animator)
{
    bool followed = true;
    for (size_t at = 0; at < animator->sources.all.count; at++)
        followed &= reel_source_follow(animator, animator->sources.all.items[at]);
    return followed;
}
