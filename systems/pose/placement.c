#include "systems/pose/placement.h"

#include <float.h>
#include <math.h>

#define REEL_REAL double
#include "systems/pose/formulas.h"

void reel_placement_to_floats(const reel_placement *placement, float translation[3],
                              float rotation[4])
{
    for (int c = 0; c < 3; c++) {
        const double value = placement->translation[c];
        translation[c] = (float)(value < FLT_MAX ? value > -FLT_MAX ? value : -FLT_MAX : FLT_MAX);
    }
    for (int c = 0; c < 4; c++)
        rotation[c] = (float)placement->rotation[c];
}

REEL_INLINE void turn(const double q[4], const double v[3], double turned[3])
{
    const double twice[3] = {2 * (q[1] * v[2] - q[2] * v[1]), 2 * (q[2] * v[0] - q[0] * v[2]),
                             2 * (q[0] * v[1] - q[1] * v[0])};
    turned[0] = v[0] + (q[3] * twice[0] + (q[1] * twice[2] - q[2] * twice[1]));
    turned[1] = v[1] + (q[3] * twice[1] + (q[2] * twice[0] - q[0] * twice[2]));
    turned[2] = v[2] + (q[3] * twice[2] + (q[0] * twice[1] - q[1] * twice[0]));
}

#define UNDONE(q) ((const double[]){-(q)[0], -(q)[1], -(q)[2], (q)[3]})

void reel_placement_compose(const reel_placement *start, const reel_placement *step,
                            reel_placement *result)
{
    reel_placement made;
    turn(start->rotation, step->translation, made.translation);
    for (int c = 0; c < 3; c++)
        made.translation[c] += start->translation[c];
    reel_quat_multiply(start->rotation, step->rotation, made.rotation);
    *result = made;
}

void reel_placement_between(const reel_placement *from, const reel_placement *to,
                            reel_placement *step)
{
    reel_placement made;
    double offset[3];
    for (int c = 0; c < 3; c++)
        offset[c] = to->translation[c] - from->translation[c];
    turn(UNDONE(from->rotation), offset, made.translation);
    reel_quat_multiply(UNDONE(from->rotation), to->rotation, made.rotation);
    *step = made;
}

REEL_INLINE void normalise(double rotation[4])
{
    const double squared = reel_dot(rotation, rotation);
    const double scale = squared > 0 ? 1 / sqrt(squared) : 0;
    for (int c = 0; c < 4; c++)
        rotation[c] *= scale;
    rotation[3] += !(squared > 0);
}

void reel_placement_normalise(reel_placement *placement)
{
    normalise(placement->rotation);
}

void reel_placement_repeat(const reel_placement *step, int64_t times, reel_placement *result)
{
    reel_placement power = *step;
    if (times < 0)
        reel_placement_between(step, &REEL_NO_MOVE, &power);
    *result = REEL_NO_MOVE;
    for (; times != 0; times /= 2) {
        normalise(power.rotation);
        if (times % 2 != 0)
            reel_placement_compose(result, &power, result);
        reel_placement_compose(&power, &power, &power);
    }
}

/* The part of the turn from one rotation to another that is about the axes. */
REEL_INLINE void turn_about(const double from[4], const double to[4], uint32_t axes, double part[4])
{
    reel_quat_multiply(to, UNDONE(from), part);
    for (int c = 0; c < 3; c++)
        part[c] = axes & (uint32_t)REEL_MOTION_TURN_X << c ? part[c] : 0;
    normalise(part);
}

/* Completes a move whose rotation is set, so that it takes one point to another. */
REEL_INLINE void join_points(const double from[3], const double to[3], reel_placement *move)
{
    turn(move->rotation, from, move->translation);
    for (int c = 0; c < 3; c++)
        move->translation[c] = to[c] - move->translation[c];
}

void reel_placement_split(const reel_placement *pose, const reel_placement *rest, uint32_t axes,
                          reel_placement *moved, reel_placement *held)
{
    reel_placement move;
    reel_placement left;
    turn_about(rest->rotation, pose->rotation, axes, move.rotation);
    for (int c = 0; c < 3; c++)
        left.translation[c] = (axes & (uint32_t)REEL_MOTION_X << c ? rest : pose)->translation[c];
    if (held)
        reel_quat_multiply(UNDONE(move.rotation), pose->rotation, left.rotation);
    if (moved) {
        join_points(left.translation, pose->translation, &move);
        *moved = move;
    }
    if (held)
        *held = left;
}

void reel_placement_stride(const reel_placement *from, const reel_placement *to, uint32_t axes,
                           reel_placement *stride)
{
    reel_placement move;
    double reached[3];
    turn_about(from->rotation, to->rotation, axes, move.rotation);
    for (int c = 0; c < 3; c++)
        reached[c] = (axes & (uint32_t)REEL_MOTION_X << c ? to : from)->translation[c];
    join_points(from->translation, reached, &move);
    *stride = move;
}

void reel_placement_mix_add(reel_placement_mix *mix, const reel_placement *term, double weight)
{
    const double side = reel_dot(mix->sum.rotation, term->rotation) < 0 ? -weight : weight;
    for (int c = 0; c < 3; c++)
        mix->sum.translation[c] += term->translation[c] * weight;
    for (int c = 0; c < 4; c++)
        mix->sum.rotation[c] += term->rotation[c] * side;
    mix->weight += weight;
}

void reel_placement_mix_finish(reel_placement_mix *mix, reel_placement *value)
{
    if (mix->weight < 1)
        reel_placement_mix_add(mix, value, 1 - mix->weight);
    *value = mix->sum;
    for (int c = 0; mix->weight > 1 && c < 3; c++)
        value->translation[c] /= mix->weight;
    normalise(value->rotation);
}
