/* The keys that a sweep has passed over, and their order. */
#ifndef REEL_TIMELINE_HITS_H
#define REEL_TIMELINE_HITS_H

#include "systems/compiled/timeline.h"
#include "systems/time/exact.h"

/* `time` and `order` are in terms of the sequence that the sweep has come back up to. */
typedef struct reel_hit {
    reel_exact time;
    reel_exact distance; /* once it is back at the top: from where the first pass began */
    const reel_timeline_event *event;
    uint32_t timeline; /* the one that has the key */
    uint32_t order;    /* the track that holds the key, or the section that leads to it */
    uint32_t clip;     /* of a blend space, that it is in; or REEL_NO_INDEX */
} reel_hit;

/* Empty when zeroed. */
typedef struct reel_hits {
    REEL_ARRAY(reel_hit) list;
    REEL_ARRAY(reel_hit) spare;
} reel_hits;

/* Sorts the list from `first` on: by time in `direction`, then by order, and otherwise as they
 * were. False if memory ran out. */
bool reel_hits_sort(const reel_allocator *allocator, reel_hits *hits, size_t first, int direction);

void reel_hits_release(const reel_allocator *allocator, reel_hits *hits);

#endif
