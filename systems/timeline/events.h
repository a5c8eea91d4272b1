/* The events that a move of a playhead fires, through sub-sequences, loops and time warps. */
#ifndef REEL_TIMELINE_EVENTS_H
#define REEL_TIMELINE_EVENTS_H

#include "systems/timeline/sweep/sweep.h"

typedef struct reel_firing {
    const reel_timeline_event *event; /* lives as long as the revision */
    uint32_t timeline;                /* the one that has the key */
    reel_ticks time;                  /* in the player's sequence, to the nearest tick */
} reel_firing;

/* Empty when zeroed. It keeps its memory, so a steady search allocates nothing; one serves any
 * number of players in turn. */
typedef struct reel_event_search {
    REEL_ARRAY(reel_firing) firings; /* in the order of delivery */
    uint64_t dropped;                /* how many more there were; see reel_event_sweep_run */
    reel_event_sweep sweep;
} reel_event_search;

/* Replaces `firings` with the first `limit` events of the travel, and counts the rest. The cost
 * does not grow with the number of passes that are only counted. False if memory ran out. */
bool reel_events_collect(const reel_allocator *allocator, reel_event_search *search,
                         const reel_revision *revision, uint32_t timeline,
                         const reel_travel *travel, size_t limit);

/* The shortest step of the playhead that fires an event, or REEL_NEVER. It may be less, down to
 * zero, if memory ran out or the sweep gave up. It empties `firings`. */
reel_ticks reel_events_wait(const reel_allocator *allocator, reel_event_search *search,
                            const reel_revision *revision, uint32_t timeline,
                            const reel_playhead *playhead);

void reel_event_search_release(const reel_allocator *allocator, reel_event_search *search);

#endif
