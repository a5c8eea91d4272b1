/* How far a sequence carries one node over a move of a playhead. */
#ifndef REEL_TIMELINE_ROOT_MOTION_H
#define REEL_TIMELINE_ROOT_MOTION_H

#include "systems/time/playhead.h"
#include "systems/timeline/probe.h"

/* In the node's own frame at the move's start. */
typedef struct reel_motion {
    float translation[3];
    float rotation[4];
} reel_motion;

/* `target` indexes the revision's layout; one that is no node does not move. Each pass of a loop
 * goes on from where the last one ended. It sets the floating-point mode itself. False if memory
 * ran out. */
bool reel_root_motion(const reel_allocator *allocator, reel_probe *probe,
                      const reel_revision *revision, uint32_t timeline, uint32_t target,
                      const reel_travel *travel, reel_motion *motion);

#endif
