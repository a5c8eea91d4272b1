/* How a sub-sequence section turns its sequence's time into that of the sequence that it plays. */
#ifndef REEL_TIMELINE_NESTING_H
#define REEL_TIMELINE_NESTING_H

#include "systems/compiled/timeline.h"
#include "systems/timeline/warp.h"

/* The piece of a section's time map that holds the stretch from `tick`, counted from the
 * section's start, to the next. An offset and a speed make one straight piece. */
reel_warp_piece reel_nesting_piece(const reel_nesting *nesting, reel_ticks tick);

typedef struct reel_inner_time {
    reel_ticks time;
    int direction; /* -1 if it runs against the outer time, otherwise 1 */
} reel_inner_time;

/* Clamps, wraps or mirrors a time into [0, duration]. */
reel_inner_time reel_fold_time(reel_wide time, reel_ticks duration, reel_loop loop);

/* The inner tick at `time` after the section's start, before it is clamped or wrapped. */
reel_wide reel_nesting_unfolded(const reel_nesting *nesting, reel_ticks time);

/* The inner tick that a section shows at its holder's `now`. `duration` is the inner one. */
reel_inner_time reel_nesting_time(const reel_entry *entry, reel_ticks now, reel_ticks duration);

/* Which pass of a repeating section that is in, from zero where the inner time is not wrapped. */
reel_wide reel_nesting_pass(const reel_entry *entry, reel_ticks now, reel_ticks duration);

/* The other way: how long after its start a section would show `inner`, in the pass that it is in
 * at its holder's `now`. Zero if it is warped or stands still. */
reel_wide reel_nesting_time_of(const reel_entry *entry, reel_ticks now, reel_ticks duration,
                               reel_ticks inner);

#endif
