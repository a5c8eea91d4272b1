/* A whole document, compiled as it stood at one commit. Immutable and counted; it shares what an
 * edit did not touch with the revision before. Everything here is safe from any thread.
 * Its strings belong to the document, so whoever holds a revision must hold the document too. */
#ifndef REEL_COMPILED_REVISION_H
#define REEL_COMPILED_REVISION_H

#include "systems/compiled/timeline.h"
#include "systems/pose/placement.h"

/* What one pass of a sequence does to a node, for the looping sections with that root motion. */
typedef struct reel_stride {
    uint32_t timeline, target, axes;
    reel_ticks duration;
    reel_placement start; /* the node's pose at time zero */
    reel_placement move;  /* of its parent's space */
} reel_stride;

/* Reference-counted, with its arrays after it. */
typedef struct reel_revision {
    uint64_t number;
    uint32_t id_base; /* its document's: an id less this is the same in each load */
    const reel_layout *layout;
    uint32_t timeline_count;
    const reel_timeline *const *timelines;
    const bool *has_events; /* by timeline: whether it or anything beneath it has an event */
    const bool *has_spans;  /* likewise: a spawn or cut track, a roll or an announced section */
    reel_table timelines_by_id;
    REEL_ARRAY(reel_stride) strides;
} reel_revision;

/* NULL if the section has no root motion. */
const reel_stride *reel_revision_stride(const reel_revision *revision, const reel_nesting *nesting);

/* The index of a sequence's timeline, in constant time, or REEL_NO_INDEX. */
uint32_t reel_revision_find(const reel_revision *revision, reel_sequence sequence);

/* Both ignore NULL. */
void reel_revision_retain(const reel_revision *revision);
void reel_revision_release(const reel_revision *revision);

#endif
