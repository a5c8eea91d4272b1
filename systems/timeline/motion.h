/* How far a sequence carries one node over a move of a playhead. */
#ifndef REEL_TIMELINE_MOTION_H
#define REEL_TIMELINE_MOTION_H

#include "systems/time/playhead.h"

/* Where a node is, or a step in the node's own frame at the step's start. */
typedef struct reel_root_pose {
    float translation[3];
    float rotation[4];
} reel_root_pose;

#define REEL_NO_MOTION ((reel_root_pose){{0, 0, 0}, {0, 0, 0, 1}})

/* Gives the node's pose at a time of the sequence, or false. */
typedef bool reel_root_sampler(void *context, reel_ticks time, reel_root_pose *pose);

/* Each pass of a loop goes on from where the last one ended. False if the sampler gave that. The
 * caller sets the floating-point mode. */
bool reel_measure_motion(const reel_travel *travel, reel_root_sampler *sample, void *context,
                         reel_root_pose *motion);

#endif
