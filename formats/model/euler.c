/* Euler angles to and from quaternions, for files. Playing does not come through here. */
#include "formats/model/transform.h"

#include <math.h>

#define DEGREE (M_PI / 180)

void reel_euler_axes(reel_euler_order order, int axes[3])
{
    static const int orders[][3] = {
        [REEL_EULER_XYZ] = {0, 1, 2}, [REEL_EULER_XZY] = {0, 2, 1}, [REEL_EULER_YXZ] = {1, 0, 2},
        [REEL_EULER_YZX] = {1, 2, 0}, [REEL_EULER_ZXY] = {2, 0, 1}, [REEL_EULER_ZYX] = {2, 1, 0}};
    memcpy(axes, orders[order], sizeof orders[order]);
}

void reel_rotation_from_euler(const float degrees[3], reel_euler_order order, float xyzw[4])
{
    int axes[3];
    reel_euler_axes(order, axes);
    double q[4] = {0, 0, 0, 1};
    for (size_t turn = 0; turn < 3; turn++) {
        const int i = axes[turn], j = (i + 1) % 3, k = (i + 2) % 3;
        const double s = sin(degrees[i] * DEGREE / 2), c = cos(degrees[i] * DEGREE / 2);
        const double was[4] = {q[0], q[1], q[2], q[3]};
        q[i] = c * was[i] + s * was[3];
        q[j] = c * was[j] - s * was[k];
        q[k] = c * was[k] + s * was[j];
        q[3] = c * was[3] - s * was[i];
    }
    for (size_t i = 0; i < 4; i++)
        xyzw[i] = (float)q[i];
}

void reel_rotation_to_euler(const float xyzw[4], reel_euler_order order, float degrees[3])
{
    int axes[3];
    double m[3][3];
    reel_euler_axes(order, axes);
    reel_rotation_axes(xyzw, m);
    const int i = axes[0], j = axes[1], k = axes[2];
    const double sign = j == (i + 1) % 3 ? 1 : -1;
    const double first = atan2(sign * m[j][k], m[k][k]);
    /* The last angle is found after undoing the first, so the pair stays right in gimbal lock. */
    const double s = sign * sin(first), c = cos(first);
    degrees[i] = (float)(first / DEGREE);
    degrees[j] = (float)(atan2(-sign * m[i][k], hypot(m[i][i], m[i][j])) / DEGREE);
    degrees[k] =
        (float)(atan2(sign * (s * m[k][i] - c * m[j][i]), c * m[j][j] - s * m[k][j]) / DEGREE);
}

/* Adds whole turns, and yields how far from `previous` that leaves the angles. */
static float unwrap(const float previous[3], float degrees[3])
{
    float distance = 0;
    for (size_t i = 0; i < 3; i++) {
        if (fabsf(previous[i] - degrees[i]) > 180)
            degrees[i] += 360 * roundf((previous[i] - degrees[i]) / 360);
        distance += fabsf(previous[i] - degrees[i]);
    }
    return distance;
}

void reel_euler_continue(const float previous[3], reel_euler_order order, float degrees[3])
{
    const float distance = unwrap(previous, degrees);
    if (distance < 90)
        return;
    /* Half a turn about the outer axes, with the middle angle mirrored, is the same rotation. */
    int axes[3];
    reel_euler_axes(order, axes);
    float other[3] = {degrees[0] + 180, degrees[1] + 180, degrees[2] + 180};
    other[axes[1]] = 180 - degrees[axes[1]];
    if (unwrap(previous, other) < distance)
        memcpy(degrees, other, sizeof other);
}
