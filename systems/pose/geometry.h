/* Directions and rotations, one in each lane. A direction that has no length is zero, and turns
 * nothing, so no input gives a NaN. */
#ifndef REEL_POSE_GEOMETRY_H
#define REEL_POSE_GEOMETRY_H

#include "systems/pose/vector.h"

typedef struct vec3 {
    vector x, y, z;
} vec3;

typedef struct quat {
    vec3 axis; /* times the sine of half the angle */
    vector w;
} quat;

REEL_INLINE vec3 plus(vec3 a, vec3 b)
{
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

REEL_INLINE vec3 minus(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

REEL_INLINE vec3 scaled(vec3 a, vector factor)
{
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

REEL_INLINE vector dot(vec3 a, vec3 b)
{
    return (a.x * b.x + a.y * b.y) + a.z * b.z;
}

REEL_INLINE vec3 cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

REEL_INLINE vec3 choose3(int_vector mask, vec3 where_set, vec3 elsewhere)
{
    return (vec3){choose(mask, where_set.x, elsewhere.x), choose(mask, where_set.y, elsewhere.y),
                  choose(mask, where_set.z, elsewhere.z)};
}

/* Zero unless its squared length is above `least`. */
REEL_INLINE vec3 unit_above(vec3 a, vector least)
{
    const vector squared = dot(a, a);
    const int_vector usable = (squared > least) & (squared < REEL_MOST_SQUARED_LENGTH);
    const vec3 made = scaled(a, 1.0F / square_root(choose(usable, squared, splat(1))));
    return (vec3){keep(usable, made.x), keep(usable, made.y), keep(usable, made.z)};
}

REEL_INLINE vec3 unit(vec3 a)
{
    return unit_above(a, splat(REEL_LEAST_SQUARED_LENGTH));
}

/* The direction of a's part at right angles to a direction. Zero if that is only rounding. */
REEL_INLINE vec3 across(vec3 a, vec3 direction)
{
    return unit_above(cross(cross(direction, a), direction),
                      dot(a, a) * 1e-10F + REEL_LEAST_SQUARED_LENGTH);
}

REEL_INLINE int_vector is_zero(vec3 direction)
{
    return dot(direction, direction) < 0.5F;
}

/* The direction itself, or where it is zero another. */
REEL_INLINE vec3 either(vec3 direction, vec3 other)
{
    return choose3(is_zero(direction), other, direction);
}

static inline __attribute__((cold)) vec3 any_across(vec3 direction)
{
    const vector zero = splat(0), one = splat(1);
    return either(across((vec3){zero, one, zero}, direction), (vec3){one, zero, zero});
}

REEL_INLINE quat normalised(quat q)
{
    const vector scale = 1.0F / square_root(dot(q.axis, q.axis) + q.w * q.w);
    return (quat){scaled(q.axis, scale), q.w * scale};
}

/* The shortest turn between two directions. Between opposite ones it is about `axis`, or if that is
 * zero about any that will do. */
REEL_INLINE quat arc(vec3 from, vec3 to, vec3 axis)
{
    const vec3 sum = plus(from, to);
    quat q = {cross(from, sum), dot(sum, sum) * 0.5F}; /* this w keeps its digits near zero */
    const int_vector is_plain = q.w > 1e-10F;
    if (__builtin_expect(!all_of(is_plain), false)) {
        const int_vector has_none = is_zero(from);
        const vec3 half_turn = choose3(has_none, from, either(axis, any_across(from)));
        q = (quat){choose3(is_plain, q.axis, half_turn),
                   choose(is_plain, q.w, keep(has_none, splat(1)))};
    }
    return normalised(q);
}

REEL_INLINE quat after(quat a, quat b)
{
    return (quat){plus(plus(scaled(b.axis, a.w), scaled(a.axis, b.w)), cross(a.axis, b.axis)),
                  a.w * b.w - dot(a.axis, b.axis)};
}

REEL_INLINE quat inverse(quat q)
{
    return (quat){q.axis, -q.w};
}

REEL_INLINE vec3 rotated(quat q, vec3 a)
{
    const vec3 twice = scaled(cross(q.axis, a), splat(2));
    return plus(plus(a, scaled(twice, q.w)), cross(q.axis, twice));
}

/* The normalised mix of the identity and a rotation. */
REEL_INLINE quat share_of(quat q, vector weight)
{
    const vector side = negate_where(q.w < 0, weight);
    return normalised((quat){scaled(q.axis, side), q.w * side + (1.0F - weight)});
}

#endif
