#include "systems/pose/euler.h"

#include "systems/pose/formulas.h"
#include "systems/pose/rotation.h"

static const float signs_by_order[][4] = {
    [REEL_EULER_XYZ] = {-1, 1, -1, 1}, [REEL_EULER_XZY] = {1, 1, -1, -1},
    [REEL_EULER_YXZ] = {-1, 1, 1, -1}, [REEL_EULER_YZX] = {-1, -1, 1, 1},
    [REEL_EULER_ZXY] = {1, -1, -1, 1}, [REEL_EULER_ZYX] = {1, -1, 1, -1}};

void reel_euler_to_rotation(const float degrees[3], reel_euler_order order, float rotation[4])
{
    reel_euler_product(degrees, signs_by_order[order], rotation);
    reel_rotation_normalise(rotation);
}

void reel_euler_lanes_add(reel_euler_lanes *lanes, uint32_t lane, reel_euler_order order)
{
    lanes->mask |= 1U << lane;
    for (size_t c = 0; c < 4; c++)
        lanes->signs[c * REEL_LANES + lane] = signs_by_order[order][c];
}
