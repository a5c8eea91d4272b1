#include "systems/pose/euler.h"

#include "systems/pose/formulas.h"
#include "systems/pose/matrix.h"
#include "systems/pose/rotation.h"

#include <math.h>

static const float signs_by_order[][4] = {
    [REEL_EULER_XYZ] = {-1, 1, -1, 1}, [REEL_EULER_XZY] = {1, 1, -1, -1},
    [REEL_EULER_YXZ] = {-1, 1, 1, -1}, [REEL_EULER_YZX] = {-1, -1, 1, 1},
    [REEL_EULER_ZXY] = {1, -1, -1, 1}, [REEL_EULER_ZYX] = {1, -1, 1, -1}};

void reel_euler_to_rotation(const float degrees[3], reel_euler_order order, float rotation[4])
{
    reel_euler_product(degrees, signs_by_order[order], rotation);
    reel_rotation_normalise(rotation);
}

/* atan2() in degrees, with the same bits everywhere: a series for a sixteenth of the angle. */
static double angle_of(double y, double x)
{
    const double sum = sqrt(x * x + y * y) + fabs(x);
    double t = sum > 0 ? y / sum : 0;
    for (int halving = 0; halving < 3; halving++)
        t /= 1 + sqrt(1 + t * t);
    const double u = t * t;
    const double angle =
        t * (1 - u * (1.0 / 3 - u * (1.0 / 5 - u * (1.0 / 7 - u / 9)))) * (16 * 57.29577951308232);
    return x >= 0 ? angle : copysign(180, y) - angle;
}

void reel_euler_from_rotation(const float rotation[4], reel_euler_order order, float degrees[3])
{
    static const uint8_t axes_by_order[][3] = {
        [REEL_EULER_XYZ] = {0, 1, 2}, [REEL_EULER_XZY] = {0, 2, 1}, [REEL_EULER_YXZ] = {1, 0, 2},
        [REEL_EULER_YZX] = {1, 2, 0}, [REEL_EULER_ZXY] = {2, 0, 1}, [REEL_EULER_ZYX] = {2, 1, 0}};
    const uint8_t *axes = axes_by_order[order];
    const size_t i = axes[0], j = axes[1], k = axes[2];
    reel_trs trs = {.scale = {1, 1, 1}};
    memcpy(trs.rotation, rotation, sizeof trs.rotation);
    const reel_matrix turned = reel_matrix_of(&trs);
    const float *m = turned.m;

    /* The last angle is what the first leaves, so the two agree even in gimbal lock. */
    const double y = m[4 * j + k], x = m[4 * k + k];
    const double length = sqrt(x * x + y * y);
    const double sine = length > 0 ? y / length : 0, cosine = length > 0 ? x / length : 1;
    const double angles[3] = {angle_of(sine, cosine), angle_of(-m[4 * i + k], length),
                              angle_of(sine * m[4 * k + i] - cosine * m[4 * j + i],
                                       cosine * m[4 * j + j] - sine * m[4 * k + j])};
    for (size_t at = 0; at < 3; at++) {
        const double angle = j == (i + 1) % 3 ? angles[at] : -angles[at];
        degrees[axes[at]] = (float)(angle + 360 * round((degrees[axes[at]] - angle) / 360));
    }
}

void reel_euler_lanes_add(reel_euler_lanes *lanes, uint32_t lane, reel_euler_order order)
{
    lanes->mask |= 1U << lane;
    for (size_t c = 0; c < 4; c++)
        lanes->signs[c * REEL_LANES + lane] = signs_by_order[order][c];
}
