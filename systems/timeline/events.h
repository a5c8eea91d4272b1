/* The events that a move of a playhead fires, through sub-sequences, loops and time warps. */
#ifndef REEL_TIMELINE_EVENTS_H
#define REEL_TIMELINE_EVENTS_H

#include "systems/timeline/sweep.h"

/* Replaces the sweep's hits with the first `limit` events of the travel, and counts the rest in
 * its `dropped`. The cost does not grow with the passes that are only counted. False if memory ran
 * out. */
bool reel_events_collect(const reel_allocator *allocator, reel_event_sweep *sweep,
                         const reel_revision *revision, uint32_t timeline,
                         const reel_travel *travel, size_t limit);

/* The distance from the start of a travel to one of its hits. */
reel_wide reel_hit_distance(const reel_travel *travel, const reel_hit *hit);

/* The distance to a playhead's next event, or `most` if that is less. It may be less still, down to
 * zero, if memory ran out or the sweep gave up. It empties the sweep's hits. */
reel_wide reel_events_distance(const reel_allocator *allocator, reel_event_sweep *sweep,
                               const reel_revision *revision, uint32_t timeline,
                               const reel_playhead *playhead, reel_wide most);

#endif
