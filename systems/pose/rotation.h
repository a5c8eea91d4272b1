/* One rotation at a time, with the same bits as the vector kernels. */
#ifndef REEL_POSE_ROTATION_H
#define REEL_POSE_ROTATION_H

#include <stdbool.h>

/* Whether normalising would leave it as it is. */
bool reel_rotation_is_unit(const float rotation[4]);

/* In place. One of no length, or not finite, becomes the identity. */
void reel_rotation_normalise(float rotation[4]);

/* Along the short arc between two keys of any length. `progress` may overshoot, as eases do. */
void reel_rotation_slerp(const float from[4], const float to[4], float progress, float result[4]);

#endif
