/* Turns a document into revisions.
 *
 * The compiler keeps what it last made of each part. Edits only mark parts as stale; a commit
 * remakes those, and gathers all the parts into a revision. A part stays marked until it has been
 * remade, so a commit can fail at any point and leave nothing to repair. */
#ifndef REEL_AUTHORING_COMPILE_H
#define REEL_AUTHORING_COMPILE_H

#include "systems/authoring/object.h"
#include "systems/compiled/revision.h"

#include "lib/support/atomic.h"
#include <pthread.h>

/* A sub-sequence section, as an edge of the graph of sequences. */
typedef struct reel_inner {
    reel_object *sequence;
    bool muted;
} reel_inner;

typedef struct reel_sequence_cache {
    struct reel_stored_timeline *timeline;
    uint32_t index;    /* among the document's sequences, or REEL_NO_INDEX if it is new */
    bool stale;        /* what applies when may have changed */
    bool stale_events; /* only its events have */
    bool rebuilt;      /* by the present commit, so that it needs no patch */

    /* From its own tracks. */
    REEL_ARRAY(reel_inner) inners;
    size_t section_count;
    bool has_binds, has_own_events;

    /* From the graph. */
    uint8_t visit;
    bool has_events;
    size_t depth, expansion;
} reel_sequence_cache;

typedef struct reel_compiler {
    const reel_layout *layout;
    bool stale_layout;
    bool stale_placements; /* something that timelines take from the layout has changed */
    bool stale_graph;
    reel_object *touched; /* a list of the sections whose entries need a patch */

    /* What other threads read. */
    pthread_mutex_t lock; /* makes reading `latest` and taking a reference to it one step */
    const reel_revision *latest;
    uint64_t latest_number; /* atomic */
} reel_compiler;

void reel_compiler_init(reel_compiler *compiler);
void reel_compiler_release(reel_document *document);

/* An object was made, or is about to be freed. False if memory ran out. */
bool reel_compiler_adopt(const reel_document *document, reel_object *object);
void reel_compiler_forget(const reel_document *document, reel_object *object);

/* An object has just arrived in its place, or is about to leave it. */
void reel_compiler_note_place(reel_document *document, reel_object *object);
void reel_compiler_note_record(reel_document *document, reel_object *object,
                               const reel_record *old);

/* `first_or_last`: the channel had no key before, or has none now. */
void reel_compiler_note_keys(reel_document *document, reel_object *owner, reel_channel_role role,
                             bool first_or_last);

/* Checks the document as a whole, and publishes it as the next revision. */
reel_status reel_compile(reel_document *document);

/* After a revision is published: empties the list of touched sections, and settles their keys. */
void reel_compiler_settle(reel_document *document);

#endif
