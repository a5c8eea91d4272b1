/* Vectors and rotations in double. Only square roots are taken, so the bits are the same on every
 * platform. */
#ifndef REEL_FORMATS_RETARGET_GEOMETRY_H
#define REEL_FORMATS_RETARGET_GEOMETRY_H

#include <math.h>

typedef struct vec3 {
    double x, y, z;
} vec3;

/* Of unit length. */
typedef struct quat {
    vec3 v;
    double w;
} quat;

#define NO_TURN ((quat){{0, 0, 0}, 1})

static inline vec3 vec3_of(const float xyz[3])
{
    return (vec3){xyz[0], xyz[1], xyz[2]};
}

static inline vec3 plus(vec3 a, vec3 b)
{
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 minus(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 scaled(vec3 a, double factor)
{
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length_of(vec3 a)
{
    return sqrt(dot(a, a));
}

/* Zero stays zero. */
static inline vec3 unit(vec3 a)
{
    const double length = length_of(a);
    return length > 0 ? scaled(a, 1 / length) : a;
}

/* The signed coordinate axis that lies nearest. */
static inline vec3 nearest_axis(vec3 a)
{
    if (fabs(a.y) >= fabs(a.x) && fabs(a.y) >= fabs(a.z))
        return (vec3){0, a.y < 0 ? -1 : 1, 0};
    return fabs(a.z) >= fabs(a.x) ? (vec3){0, 0, a.z < 0 ? -1 : 1} : (vec3){a.x < 0 ? -1 : 1, 0, 0};
}

/* From any length. None gives NO_TURN. */
static inline quat unit_quat(vec3 v, double w)
{
    const double length = sqrt(dot(v, v) + w * w);
    return length > 0 ? (quat){scaled(v, 1 / length), w / length} : NO_TURN;
}

static inline quat quat_of(const float xyzw[4])
{
    return unit_quat(vec3_of(xyzw), xyzw[3]);
}

static inline quat inverse(quat q)
{
    return (quat){scaled(q.v, -1), q.w};
}

/* The rotation `a` after `b`. */
static inline quat compose(quat a, quat b)
{
    return (quat){plus(plus(scaled(b.v, a.w), scaled(a.v, b.w)), cross(a.v, b.v)),
                  a.w * b.w - dot(a.v, b.v)};
}

static inline vec3 rotate(quat q, vec3 a)
{
    const vec3 twice = scaled(cross(q.v, a), 2);
    return plus(a, plus(scaled(twice, q.w), cross(q.v, twice)));
}

/* The same turn as `q`, about its axis as `by` rotates that. */
static inline quat rotate_turn(quat by, quat q)
{
    return (quat){rotate(by, q.v), q.w};
}

/* The shortest turn from one direction to another; none if either is zero. */
static inline quat arc(vec3 from, vec3 to)
{
    from = unit(from);
    to = unit(to);
    if (dot(from, to) > -1 + 1e-12)
        return unit_quat(cross(from, to), 1 + dot(from, to));
    return unit_quat(cross(from, fabs(from.y) < 0.9 ? (vec3){0, 1, 0} : (vec3){1, 0, 0}), 0);
}

#endif
