/* Sweeps a stretch of time down a tree of sequences, and finds the keys that it passes over.
 *
 * An *interval* is a straight move within one sequence. It meets that sequence's keys and
 * sub-sequence sections. A section maps its share of the interval to a *traversal*, which wraps or
 * turns at the inner sequence's ends, and so comes apart into intervals again, one a pass.
 *
 * The ends of an interval map down exactly and depend on nothing else, so where one step stops the
 * next begins at every level. That is why cutting an interval into steps changes no event. */
#ifndef REEL_TIMELINE_SWEEP_H
#define REEL_TIMELINE_SWEEP_H

#include "lib/support/table.h"
#include "systems/compiled/revision.h"
#include "systems/timeline/traversal.h"

/* A key that was passed over. `time` and `order` are in terms of the sequence that the sweep has
 * come back up to. */
typedef struct reel_hit {
    reel_exact time;
    reel_exact distance; /* once it is back at the top: from where the first pass began */
    const reel_timeline_event *event;
    uint32_t timeline; /* the one that has the key */
    uint32_t order;    /* the track that holds the key, or the section that leads to it */
    uint32_t clip;     /* of a blend space, that it is in; or REEL_NO_INDEX */
} reel_hit;

/* Of an interval that was only counted, which nested loops repeat. */
typedef struct reel_interval_count {
    reel_interval interval;
    uint32_t timeline;
    uint64_t count;
} reel_interval_count;

typedef struct reel_event_sweep_request {
    const reel_revision *revision;
    uint32_t timeline;
    const reel_travel *travel;
    size_t limit;
    bool skips_count; /* the caller wants the hits, and not how many more there are */

    /* If there is a mark, it is the only key, and lies in the sequence that this path plays. */
    const reel_timeline_event *mark;
    const reel_section *path;
    size_t depth;
} reel_event_sweep_request;

/* Empty when zeroed. It keeps its memory. */
typedef struct reel_event_sweep {
    REEL_ARRAY(reel_hit) hits, spare_hits;
    uint64_t dropped; /* hits beyond the limit; it stops at UINT64_MAX */
    /* It met millions of intervals that neither repeat nor gave a hit to keep, as a cycling time
     * warp can make. Some hits may be missing, and `dropped` is a lower bound of at least one. */
    bool gave_up;

    /* While it runs. */
    const reel_allocator *allocator;
    const reel_event_sweep_request *request;
    size_t depth;
    uint64_t effort_to_collect, effort_to_count;
    bool out_of_memory;
    reel_entry_list nested; /* a stack: the sections that each open interval meets */
    REEL_ARRAY(reel_interval_count) counts;
    reel_table counts_by_interval;
} reel_event_sweep;

/* Replaces `hits` with the first `limit` of the travel, in order. False if memory ran out. */
bool reel_event_sweep_run(const reel_allocator *allocator, reel_event_sweep *sweep,
                          const reel_event_sweep_request *request);

void reel_event_sweep_release(const reel_allocator *allocator, reel_event_sweep *sweep);

#endif
