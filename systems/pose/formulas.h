/* The arithmetic of interpolation, written once for one float and for a vector of them. That is
 * why both give the same bits. The kernels define REEL_REAL as their vector type. */
#ifndef REEL_POSE_FORMULAS_H
#define REEL_POSE_FORMULAS_H

#ifndef REEL_REAL
#define REEL_REAL float
#endif
typedef REEL_REAL reel_real;

#define REEL_INLINE static inline __attribute__((always_inline))

/* A rotation whose squared length is this close to one is left as it is. Normalising twice then
 * changes nothing, and a key that was authored as a unit is played back exactly. */
#define REEL_UNIT_TOLERANCE 0x1p-20F

/* Outside these, a rotation's squared length has lost digits or overflowed. */
#define REEL_LEAST_SQUARED_LENGTH 0x1p-100F
#define REEL_MOST_SQUARED_LENGTH 0x1p100F

/* Equal ends give that very value, so a hold never flickers. */
REEL_INLINE reel_real reel_lerp(reel_real from, reel_real to, reel_real progress)
{
    return from + (to - from) * progress;
}

REEL_INLINE reel_real reel_dot(const reel_real a[4], const reel_real b[4])
{
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

/* The rotation `a` after `b`. The product may not overlap either. */
REEL_INLINE void reel_quat_multiply(const reel_real a[4], const reel_real b[4],
                                    reel_real product[4])
{
    product[0] = (a[3] * b[0] + a[0] * b[3]) + (a[1] * b[2] - a[2] * b[1]);
    product[1] = (a[3] * b[1] + a[1] * b[3]) + (a[2] * b[0] - a[0] * b[2]);
    product[2] = (a[3] * b[2] + a[2] * b[3]) + (a[0] * b[1] - a[1] * b[0]);
    product[3] = (a[3] * b[3] - a[0] * b[0]) - (a[1] * b[1] + a[2] * b[2]);
}

/* A normalised lerp follows a slerp's arc, only at the wrong pace. This gives the progress along
 * the chord that lands at `progress` along the arc, for a cosine in [0, 1]:
 *
 *     sin(t a) / (sin(t a) + sin((1 - t) a))
 *
 * as a minimax rational fit that is within 2e-7 radians, and exact at 0, 1/2 and 1. */
REEL_INLINE reel_real reel_chord_progress(reel_real progress, reel_real cosine)
{
    const reel_real bulge = progress * (1.0F - progress);
    const reel_real skew = bulge * (1.0F - (progress + progress));
    const reel_real gap = 1.0F - cosine;
    const reel_real above = 0.333295791F + gap * (bulge * 0.00221749176F - 0.102910649F);
    const reel_real below =
        (bulge * 0.804844605F - 0.709061326F) + gap * (0.112684027F - bulge * 0.267086232F);
    return progress + (skew * gap) * above / (1.0F + gap * below);
}

/* To the nearest whole number, below 2^22: the sum has no room for a fraction. */
REEL_INLINE reel_real reel_round(reel_real value)
{
    return (value + 0x1.8p23F) - 0x1.8p23F;
}

/* The sine and cosine of half an angle: least-squares fits to within 4e-9, and exact at multiples
 * of 180 degrees. */
REEL_INLINE void reel_half_angle(reel_real degrees, reel_real *sine, reel_real *cosine)
{
    const reel_real turns = reel_round(degrees * (1.0F / 360));
    const reel_real odd = turns - 2.0F * reel_round(turns * 0.5F);
    const reel_real sign = 1.0F - 2.0F * (odd * odd);
    const reel_real x = (degrees - turns * 360.0F) / 180.0F;
    const reel_real u = x * x;
    const reel_real rest = (1.0F - x) * (1.0F + x);
    const reel_real s =
        0.570796287F + u * (-0.0751670185F + u * (0.00452123288F - u * 0.000150646933F));
    const reel_real c =
        -0.233700538F + u * (0.0199687995F + u * (-0.000893910768F + u * 2.38246625e-05F));
    *sine = sign * (x + x * (rest * s));
    *cosine = sign * (rest + rest * (u * c));
}

/* Euler angles as a quaternion. The caller normalises it, which also catches angles too large to
 * have a meaning. */
REEL_INLINE void reel_euler_product(const reel_real degrees[3], const reel_real signs[4],
                                    reel_real rotation[4])
{
    reel_real s[3];
    reel_real c[3];
    reel_half_angle(degrees[0], &s[0], &c[0]);
    reel_half_angle(degrees[1], &s[1], &c[1]);
    reel_half_angle(degrees[2], &s[2], &c[2]);
    rotation[0] = s[0] * (c[1] * c[2]) + signs[0] * (c[0] * (s[1] * s[2]));
    rotation[1] = c[0] * (s[1] * c[2]) + signs[1] * (s[0] * (c[1] * s[2]));
    rotation[2] = c[0] * (c[1] * s[2]) + signs[2] * (s[0] * (s[1] * c[2]));
    rotation[3] = c[0] * (c[1] * c[2]) + signs[3] * (s[0] * (s[1] * s[2]));
}

/* An ease's progress at a parameter of its Bézier. */
REEL_INLINE reel_real reel_ease_progress(reel_real y1, reel_real y2, reel_real s)
{
    const reel_real rest = 1.0F - s;
    return s * ((3.0F * rest) * (rest * y1 + s * y2) + s * s);
}

/* What a Hermite segment takes of its rise and of its two slopes. With weighted handles, the
 * progress is the Bézier's parameter, and each slope is scaled by three times its weight. */
typedef struct reel_hermite {
    reel_real rise, out, in;
} reel_hermite;

REEL_INLINE reel_hermite reel_hermite_at(reel_real progress, reel_real length_in_ticks)
{
    const reel_real rest = 1.0F - progress;
    const reel_real bulge = (progress * rest) * (length_in_ticks * (1.0F / 705600000.0F));
    return (reel_hermite){.rise = (progress * progress) * (3.0F - (progress + progress)),
                          .out = bulge * rest,
                          .in = bulge * progress};
}

REEL_INLINE reel_real reel_hermite_value(reel_hermite basis, reel_real from, reel_real to,
                                         reel_real out_slope, reel_real in_slope)
{
    return from + ((to - from) * basis.rise + (out_slope * basis.out - in_slope * basis.in));
}

#endif
