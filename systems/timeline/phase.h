/* Where a cycle stands among its markers and its events. */
#ifndef REEL_TIMELINE_PHASE_H
#define REEL_TIMELINE_PHASE_H

#include "systems/compiled/revision.h"

/* Whether a blend space that is arriving at `time` lies between an event of one clip and the
 * nearest of that name in another. Going over to the other's events there would fire one twice, or
 * not at all. */
bool reel_is_between_events(const reel_revision *revision, const reel_blend_space *space,
                            uint32_t clip, uint32_t other, reel_ticks time, int direction);

bool reel_has_markers(const reel_timeline *timeline);

/* The time at which `to` is as far from one marker to the next as `from` is at `time`. Only names
 * that both have count. False if there are none. */
bool reel_match_markers(const reel_timeline *from, reel_ticks time, const reel_timeline *to,
                        reel_ticks *matched);

#endif
