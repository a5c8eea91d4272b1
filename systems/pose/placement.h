/* Rigid moves, for root motion. They are in doubles, since one may hold a billion passes. */
#ifndef REEL_POSE_PLACEMENT_H
#define REEL_POSE_PLACEMENT_H

#include <reel/sequence.h>

/* A rotation of unit length, and then a translation. */
typedef struct reel_placement {
    double translation[3];
    double rotation[4];
} reel_placement;

#define REEL_NO_MOVE ((reel_placement){{0, 0, 0}, {0, 0, 0, 1}})

enum {
    REEL_MOTION_TURNS = REEL_MOTION_TURN_X | REEL_MOTION_TURN_Y | REEL_MOTION_TURN_Z
};

/* Whether these are reel_motion_axis flags with no turn, one, or all three. */
static inline bool reel_motion_axes_are_valid(uint32_t axes)
{
    const uint32_t turns = axes & REEL_MOTION_TURNS;
    return axes <= REEL_MOTION_ALL && (turns == REEL_MOTION_TURNS || (turns & (turns - 1)) == 0);
}

/* A result may be one of the arguments, in all of these. */

static inline reel_placement reel_placement_of(const float translation[3], const float rotation[4])
{
    return (reel_placement){{translation[0], translation[1], translation[2]},
                            {rotation[0], rotation[1], rotation[2], rotation[3]}};
}

/* What floats cannot hold becomes the largest that they can. */
void reel_placement_to_floats(const reel_placement *placement, float translation[3],
                              float rotation[4]);

/* `step`, taken from `start` and in its frame. */
void reel_placement_compose(const reel_placement *start, const reel_placement *step,
                            reel_placement *result);

/* The step that leads from one to the other. */
void reel_placement_between(const reel_placement *from, const reel_placement *to,
                            reel_placement *step);

/* Below zero it is taken back. It costs the logarithm of `times`. */
void reel_placement_repeat(const reel_placement *step, int64_t times, reel_placement *result);

/* Takes the rounding out of a rotation's length. One of no length becomes the identity. */
void reel_placement_normalise(reel_placement *placement);

/* Splits a node's pose by some axes of its parent's space. In `held` those axes are as in `rest`,
 * and `moved` carries that to the pose. Either may be NULL. */
void reel_placement_split(const reel_placement *pose, const reel_placement *rest, uint32_t axes,
                          reel_placement *moved, reel_placement *held);

/* The move of the parent's space that takes a node from one pose to another, by some axes. */
void reel_placement_stride(const reel_placement *from, const reel_placement *to, uint32_t axes,
                           reel_placement *stride);

/* A weighted sum, by the rules that blend a node's translation and rotation. Empty when zeroed. */
typedef struct reel_placement_mix {
    reel_placement sum;
    double weight;
} reel_placement_mix;

void reel_placement_mix_add(reel_placement_mix *mix, const reel_placement *term, double weight);

/* Weights under one in all are made up with `*value`, which becomes the result. */
void reel_placement_mix_finish(reel_placement_mix *mix, reel_placement *value);

#endif
