#include "systems/timeline/motion.h"

#include "systems/timeline/traversal.h"

#include <float.h>
#include <math.h>

/* In doubles, since one step may hold a billion passes. */
#define REEL_REAL double
#include "systems/pose/formulas.h"

/* A rotation and then a translation. */
typedef struct placement {
    double translation[3];
    double rotation[4];
} placement;

static const placement identity = {{0, 0, 0}, {0, 0, 0, 1}};

typedef struct node_track {
    reel_root_sampler *sample;
    void *context;
} node_track;

static void normalise(double rotation[4])
{
    const double length = sqrt(reel_dot(rotation, rotation));
    for (int c = 0; c < 4; c++)
        rotation[c] = length > 0 ? rotation[c] / length : identity.rotation[c];
}

/* `step`, taken from `start` and in its frame. */
static placement compose(placement start, placement step)
{
    const double *q = start.rotation;
    const double conjugate[4] = {-q[0], -q[1], -q[2], q[3]};
    const double offset[4] = {step.translation[0], step.translation[1], step.translation[2], 0};
    double half_turned[4];
    double turned[4];
    reel_quat_multiply(q, offset, half_turned);
    reel_quat_multiply(half_turned, conjugate, turned);

    placement result;
    for (int c = 0; c < 3; c++)
        result.translation[c] = start.translation[c] + turned[c];
    reel_quat_multiply(q, step.rotation, result.rotation);
    normalise(result.rotation);
    return result;
}

/* The step that leads from one placement to another. */
static placement between(placement from, placement to)
{
    const double *q = from.rotation;
    const placement undo_turn = {{0, 0, 0}, {-q[0], -q[1], -q[2], q[3]}};
    for (int c = 0; c < 3; c++)
        to.translation[c] -= from.translation[c];
    return compose(undo_turn, to);
}

static placement repeated(placement step, uint64_t times)
{
    placement result = identity;
    for (; times > 0; times /= 2) {
        if (times % 2 != 0)
            result = compose(result, step);
        step = compose(step, step);
    }
    return result;
}

static bool place(const node_track *track, reel_exact time, placement *placed)
{
    reel_root_pose pose;
    if (!track->sample(track->context, (reel_ticks)reel_exact_nearest(time), &pose))
        return false;
    for (int c = 0; c < 3; c++)
        placed->translation[c] = pose.translation[c];
    for (int c = 0; c < 4; c++)
        placed->rotation[c] = pose.rotation[c];
    normalise(placed->rotation);
    return true;
}

static bool follow(const node_track *track, const reel_traversal *traversal, placement *moved)
{
    placement start;
    placement end;
    if (!place(track, traversal->ends.start, &start) || !place(track, traversal->ends.end, &end))
        return false;
    /* A ping-pong comes back the way it went, so only its ends matter. */
    if (traversal->loop != REEL_LOOP_REPEAT || traversal->seams == 0) {
        *moved = between(start, end);
        return true;
    }
    placement pass_start;
    placement pass_end;
    if (!place(track, reel_traversal_interval(traversal, 1).start, &pass_start) ||
        !place(track, reel_traversal_interval(traversal, 0).end, &pass_end))
        return false;
    const placement whole = repeated(between(pass_start, pass_end), (uint64_t)traversal->seams - 1);
    *moved = compose(compose(between(start, pass_end), whole), between(pass_start, end));
    return true;
}

static void narrow(const placement *moved, reel_root_pose *motion)
{
    const double sign = moved->rotation[3] < 0 ? -1 : 1;
    for (int c = 0; c < 3; c++)
        motion->translation[c] = (float)fmin(fmax(moved->translation[c], -FLT_MAX), FLT_MAX);
    for (int c = 0; c < 4; c++)
        motion->rotation[c] = (float)(moved->rotation[c] * sign);
}

bool reel_measure_motion(const reel_travel *travel, reel_root_sampler *sample, void *context,
                         reel_root_pose *motion)
{
    const reel_traversal traversal = reel_traversal_of_travel(travel);
    placement moved;
    if (!follow(&(node_track){sample, context}, &traversal, &moved))
        return false;
    narrow(&moved, motion);
    return true;
}
