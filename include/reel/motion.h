/** @file
 * A rig's root motion: its clips play in place, and the host moves the rig by as much as they would
 * have. Threads and phases are as in reel/animator.h.
 */
#ifndef REEL_MOTION_H
#define REEL_MOTION_H

#include <reel/rig.h>

REEL_BEGIN_DECLS

/** The axes of a character that walks on the ground, where Y is up. */
#define REEL_MOTION_GROUND (REEL_MOTION_X | REEL_MOTION_Z | REEL_MOTION_TURN_Y)

/** A move, relative to the rig's transform before it. It never grows. */
typedef struct reel_motion {
    float translation[3];
    float rotation[4];
} reel_motion;

/** Has every player of the rig hold a node at its base along `axes`, which are reel_motion_axis
 * flags in the space of the node's parent. What they would have moved it by along those adds up for
 * reel_rig_take_motion(). A NULL `node` with no axes turns it off. */
REEL_API reel_status reel_rig_set_root_motion(reel_animator *animator, reel_rig rig,
                                              const char *node, uint32_t axes);

/** Gives the motion since it was last taken, blended over the rig's players as their poses are.
 * It is up to date straight after an advance, whatever the flushes have reached. */
REEL_API reel_status reel_rig_take_motion(reel_animator *animator, reel_rig rig,
                                          reel_motion *motion);

/** Moves a rig's transform, which becomes itself times the motion. Any thread. */
REEL_API void reel_motion_apply(const reel_motion *motion, reel_matrix *transform);

REEL_END_DECLS

#endif
