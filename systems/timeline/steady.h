/* For how long a walk's answer lasts, through any depth of sub-sequences. */
#ifndef REEL_TIMELINE_STEADY_H
#define REEL_TIMELINE_STEADY_H

#include "systems/timeline/walk.h"

/* A span of the root sequence, round the time of a finished walk, over which the same entries
 * apply. It may be shorter than it could be. With `timelines_to_check`, by timeline, only what
 * applies in those counts. With `counts_hidden`, so does which kept sections are hidden at full
 * weight. */
reel_span reel_walk_steady(const reel_walk *walk, const bool *timelines_to_check,
                           bool counts_hidden);

/* Whether another weight at the root could change the answer: full weight hides kept sections. */
bool reel_walk_follows_weight(const reel_walk *walk);

#endif
