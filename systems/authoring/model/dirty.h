/* What the compiler keeps between commits, and how edits mark it.
 *
 * The compiler keeps what it last made of each part. Edits only mark parts as stale; a commit
 * remakes those, and gathers all the parts into a revision. A part stays marked until it has been
 * remade, so a commit can fail at any point and leave nothing to repair. */
#ifndef REEL_AUTHORING_MODEL_DIRTY_H
#define REEL_AUTHORING_MODEL_DIRTY_H

#include "systems/authoring/model/object.h"
#include "systems/authoring/model/scratch.h"
#include "systems/compiled/revision.h"

#include <pthread.h>

/* A sub-sequence section, as an edge of the graph of sequences. */
typedef struct reel_inner {
    const reel_object *section;
    reel_object *sequence;
    reel_blend blend;
    bool muted;
} reel_inner;

typedef struct reel_sequence_cache {
    reel_timeline *timeline;
    uint32_t index;    /* among the document's sequences, or REEL_NO_INDEX if it is new */
    bool stale;        /* what applies when may have changed */
    bool stale_events; /* only its events or markers have */
    bool rebuilt;      /* by the present commit, so that it needs no patch */

    /* From its own tracks. */
    REEL_ARRAY(reel_inner) inners;
    size_t section_count;
    bool names_targets; /* in binds, masks, constraints or cuts, which a new layout may affect */
    bool has_solo, has_own_events, has_own_spans, has_root_motion;

    /* From the graph. */
    uint8_t visit;
    bool has_events, has_spans;
    size_t depth, expansion;
    bool is_rebased; /* some section plays it as additive_from_base, directly or not */
    bool was_rebased;
} reel_sequence_cache;

typedef struct reel_compiler {
    const reel_layout *layout;
    bool stale_layout;
    bool stale_placements; /* something that timelines take from the layout has changed */
    bool stale_graph;
    reel_object *dirty_sections; /* a list of the sections whose entries need a patch */
    reel_scratch_heap scratch;   /* cleared before each sequence, and at the end */

    /* What other threads read. */
    pthread_mutex_t lock; /* makes reading `latest` and taking a reference to it one step */
    const reel_revision *latest;
    uint64_t latest_number; /* atomic */
} reel_compiler;

/* An object was made, or is about to be freed. False if memory ran out. */
bool reel_cache_create(const reel_document *document, reel_object *object);
void reel_cache_release(const reel_document *document, reel_object *object);

/* An object has just arrived in its place, or is about to leave it. */
void reel_dirty_place(reel_document *document, reel_object *object);
void reel_dirty_record(reel_document *document, reel_object *object, const reel_record *old);

/* A channel's keys have changed, and it had `count_before` of them. */
void reel_dirty_keys(reel_document *document, reel_object *owner, reel_channel_role role,
                     uint32_t count_before);

#endif
