/* Euler angles, in degrees, as quaternions. */
#ifndef REEL_POSE_EULER_H
#define REEL_POSE_EULER_H

#include "systems/pose/lanes.h"

#include <reel/value.h>

/* One rotation from its x, y and z, normalised. The kernels give the same bits. */
void reel_euler_to_rotation(const float degrees[3], reel_euler_order order, float rotation[4]);

/* The other way. Each angle comes within half a turn of what `degrees` had. */
void reel_euler_from_rotation(const float rotation[4], reel_euler_order order, float degrees[3]);

/* The lanes of a block that hold angles. The six orders differ only in four signs. */
typedef struct reel_euler_lanes {
    float signs[4 * REEL_LANES];
    uint32_t mask;
} reel_euler_lanes;

void reel_euler_lanes_add(reel_euler_lanes *lanes, uint32_t lane, reel_euler_order order);

#endif
