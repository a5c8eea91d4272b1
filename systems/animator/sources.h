/* The documents that an animator plays, and the revisions of them that it still uses.
 * These counts belong to one thread, so taking a reference costs no atomic operation. */
#ifndef REEL_ANIMATOR_SOURCES_H
#define REEL_ANIMATOR_SOURCES_H

#include "lib/support/table.h"
#include "systems/compiled/revision.h"

#include <reel/animator.h>

/* A reference to it keeps its document alive, and with that every string in the document. */
typedef struct reel_source {
    reel_document *document;
    struct reel_edition *latest; /* what clocks follow; work under way may use an older one */
    size_t users;                /* its editions' too */
    uint32_t index;
} reel_source;

/* One revision of a source. */
typedef struct reel_edition {
    const reel_layout *layout;
    const reel_revision *revision;
    reel_source *source;
    size_t users;
} reel_edition;

typedef struct reel_sources {
    REEL_ARRAY(reel_source *) all;
    reel_table by_document;
} reel_sources;

/* A reference to the document's latest edition, with its edits followed. NULL if memory ran out. */
reel_edition *reel_edition_open(reel_animator *animator, reel_document *document);
void reel_edition_release(reel_animator *animator, reel_edition *edition);

static inline reel_source *reel_source_retain(reel_source *source)
{
    source->users++;
    return source;
}

void reel_source_release(reel_animator *animator, reel_source *source);

/* Moves a reference on to the latest edition of its source. */
void reel_edition_renew(reel_animator *animator, reel_edition **edition);

/* Takes up the edits that were committed since the last call. False if memory ran out, and then
 * everything goes on with the edition before. */
bool reel_source_follow(reel_animator *animator, reel_source *source);
bool reel_sources_follow(reel_animator *animator);

#endif
