#include "systems/timeline/root_motion.h"

#include "lib/support/float_mode.h"
#include "systems/timeline/course.h"

#include <float.h>
#include <math.h>

/* In doubles, since one step may hold a billion passes. */
#define REEL_REAL double
#include "systems/pose/euler.h"
#include "systems/pose/formulas.h"

/* A rotation and then a translation. */
typedef struct placement {
    double translation[3];
    double rotation[4];
} placement;

static const placement identity = {{0, 0, 0}, {0, 0, 0, 1}};

typedef struct node_track {
    const reel_allocator *allocator;
    reel_probe *probe;
    const reel_revision *revision;
    uint32_t timeline;
    uint32_t translation, rotation; /* property indexes */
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

static bool evaluate(const node_track *track, uint32_t property, double *value, int count)
{
    reel_probe *probe = track->probe;
    if (!reel_probe_select(track->allocator, probe, property))
        return false;
    for (size_t next = 0; next < probe->sources.count;)
        next = reel_probe_apply_layer(probe, next);
    float floats[4];
    reel_probe_read(probe, floats);
    if (count == 4 && probe->property->euler != REEL_EULER_NONE)
        reel_euler_to_rotation((float[]){floats[0], floats[1], floats[2]}, probe->property->euler,
                               floats);
    for (int c = 0; c < count; c++)
        value[c] = floats[c];
    return true;
}

static bool place(const node_track *track, reel_exact time, placement *placed)
{
    if (!reel_probe_walk(track->allocator, track->probe, track->revision, track->timeline,
                         (reel_ticks)reel_exact_nearest(time)) ||
        !evaluate(track, track->translation, placed->translation, 3) ||
        !evaluate(track, track->rotation, placed->rotation, 4))
        return false;
    normalise(placed->rotation);
    return true;
}

static bool follow(const node_track *track, const reel_course *course, placement *moved)
{
    placement start;
    placement end;
    if (!place(track, course->ends.start, &start) || !place(track, course->ends.end, &end))
        return false;
    /* A ping-pong comes back the way it went, so only its ends matter. */
    if (course->loop != REEL_LOOP_REPEAT || course->seams == 0) {
        *moved = between(start, end);
        return true;
    }
    placement pass_start;
    placement pass_end;
    if (!place(track, reel_course_leg(course, 1).start, &pass_start) ||
        !place(track, reel_course_leg(course, 0).end, &pass_end))
        return false;
    const placement whole = repeated(between(pass_start, pass_end), (uint64_t)course->seams - 1);
    *moved = compose(compose(between(start, pass_end), whole), between(pass_start, end));
    return true;
}

static void narrow(const placement *moved, reel_motion *motion)
{
    const double sign = moved->rotation[3] < 0 ? -1 : 1;
    for (int c = 0; c < 3; c++)
        motion->translation[c] = (float)fmin(fmax(moved->translation[c], -FLT_MAX), FLT_MAX);
    for (int c = 0; c < 4; c++)
        motion->rotation[c] = (float)(moved->rotation[c] * sign);
}

bool reel_root_motion(const reel_allocator *allocator, reel_probe *probe,
                      const reel_revision *revision, uint32_t timeline, uint32_t target,
                      const reel_travel *travel, reel_motion *motion)
{
    const reel_layout *layout = revision->layout;
    const node_track track = {allocator,
                              probe,
                              revision,
                              timeline,
                              reel_layout_find_property(layout, target, "translation"),
                              reel_layout_find_property(layout, target, "rotation")};
    /* A node may still have a property of such a name and another shape. */
    const bool moves = track.translation != REEL_NO_INDEX && track.rotation != REEL_NO_INDEX &&
                       layout->properties[track.translation].kind == REEL_BLOCK_VECTOR &&
                       (layout->properties[track.rotation].kind == REEL_BLOCK_ROTATION ||
                        layout->properties[track.rotation].euler != REEL_EULER_NONE);
    const reel_course course = reel_course_of_travel(travel);
    const reel_float_mode mode = reel_float_mode_enter();
    placement moved = identity;
    const bool followed = !moves || follow(&track, &course, &moved);
    narrow(&moved, motion);
    reel_float_mode_leave(mode);
    return followed;
}
