/* The source is sampled by the library's one evaluator, in world space, so the two skeletons need
 * not have the same hierarchy. */
#include "formats/retarget/follow.h"

#include <reel/inspect.h>

/* A change of scale that is more than an exporter's rounding, as a share. */
#define NOTABLE_STRETCH 0.01

/* What a bone's partner has done since its rest pose, in the target's world. */
typedef struct lead {
    quat turn;
    vec3 origin;
} lead;

/* Joint zero, the world, stands still. */
static void sample(reel_follower *follower, uint32_t joint, const reel_ticks *times, size_t count,
                   lead *leads)
{
    const reel_fit *fit = follower->fit;
    const reel_joints *source = &fit->map->source.joints;
    const reel_joint *partner = &source->items[fit->map->target.partners[joint]];
    reel_matrix matrices[REEL_FOLLOW_BATCH];
    reel_error error;
    if (joint && reel_ok(follower->place) &&
        reel_sample_node(source->document, follower->sequence, partner->target, times, count,
                         matrices, &error) != REEL_OK)
        reel_refuse(follower->place, error.status, "%s", error.message);
    for (size_t at = 0; at < count; at++) {
        leads[at] = (lead){NO_TURN, {0, 0, 0}};
        if (!joint || !reel_ok(follower->place))
            continue;
        const reel_trs world = reel_trs_from_matrix(matrices[at].m);
        const quat turn = quat_of(world.parts[REEL_TRS_ROTATION].as.floats);
        leads[at] = (lead){rotate_turn(fit->heading, compose(turn, inverse(partner->turn))),
                           rotate(fit->heading, vec3_of(&matrices[at].m[12]))};
        for (size_t axis = 0; axis < 3; axis++) {
            const double rest = length_of(partner->axes[axis]);
            follower->has_stretched |=
                fabs(length_of(vec3_of(&matrices[at].m[4 * axis])) - rest) > NOTABLE_STRETCH * rest;
        }
    }
}

/* How far a bone has turned from its own rest pose. */
static quat turn_of(const reel_fit *fit, uint32_t joint, lead lead)
{
    return compose(lead.turn, fit->bones[joint].correction);
}

/* A source that rests with its feet below the origin may stand on the origin in its clips, as those
 * of BVH do. Its first frame tells. */
static double depth_below_ground(reel_follower *follower)
{
    const reel_fit *fit = follower->fit;
    const uint32_t *partners = fit->map->target.partners;
    const double lowest = reel_lowest_under(
        &fit->map->source.joints, (uint32_t[]){partners[fit->feet[0]], partners[fit->feet[1]]},
        rotate(inverse(fit->heading), fit->up));
    lead feet[2];
    for (size_t side = 0; side < 2; side++)
        sample(follower, fit->feet[side], &(reel_ticks){0}, 1, &feet[side]);
    const double first = fmin(dot(fit->up, feet[0].origin), dot(fit->up, feet[1].origin));
    const bool is_sunk = -lowest * fit->scale > fit->size / 4; /* which is half a leg */
    return is_sunk && first > lowest / 2 ? -lowest : 0;
}

reel_follower reel_follower_make(const reel_place *place, const reel_fit *fit,
                                 reel_sequence sequence)
{
    reel_follower follower = {.place = place,
                              .fit = fit,
                              .sequence = sequence,
                              .clip =
                                  reel_clip_survey_make(place, &fit->map->source.joints, sequence)};
    if (fit->hips)
        follower.lift = fit->lift - fit->scale * depth_below_ground(&follower);
    return follower;
}

void reel_follow_rotation(reel_follower *follower, uint32_t joint, const reel_ticks *times,
                          size_t count, float *values)
{
    const reel_fit *fit = follower->fit;
    const reel_joint *own = &fit->map->target.joints.items[joint];
    const reel_joint *frame = &fit->map->target.joints.items[own->parent];
    const quat rest = quat_of(own->local.parts[REEL_TRS_ROTATION].as.floats);
    const uint32_t parent = fit->bones[joint].parent;
    lead leads[2][REEL_FOLLOW_BATCH];
    sample(follower, joint, times, count, leads[0]);
    sample(follower, parent, times, count, leads[1]);
    for (size_t at = 0; at < count; at++, values += 4) {
        quat turn =
            rotate_turn(inverse(frame->turn), compose(inverse(turn_of(fit, parent, leads[1][at])),
                                                      turn_of(fit, joint, leads[0][at])));
        if (frame->is_mirrored)
            turn.v = (vec3){turn.v.x, -turn.v.y, -turn.v.z};
        const quat local = compose(turn, rest);
        memcpy(values,
               (float[]){(float)local.v.x, (float)local.v.y, (float)local.v.z, (float)local.w},
               sizeof(float[4]));
    }
}

/* Whether a bone takes its partner's movement against their carriers. Where the source has joints
 * between the two, that would only be the effect of their turning. */
static bool slides(const reel_follower *follower, uint32_t joint)
{
    const reel_fit *fit = follower->fit;
    const uint32_t *partners = fit->map->target.partners;
    const uint32_t carrier = fit->bones[joint].carrier;
    return !carrier || joint == fit->hips ||
           (fit->map->source.joints.items[partners[joint]].parent == partners[carrier] &&
            reel_clip_may_slide(&follower->clip, partners[joint]));
}

bool reel_follower_moves(const reel_follower *follower, uint32_t joint)
{
    const reel_bone *bone = &follower->fit->bones[joint];
    return bone->carrier != bone->parent || slides(follower, joint);
}

/* Adds `sign` times the way to a bone from `until`, which carries it, or else from the origin.
 * Returns where that began. */
static uint32_t add_way(reel_follower *follower, uint32_t joint, uint32_t until, double sign,
                        const reel_ticks *times, size_t count, vec3 *sums)
{
    const reel_fit *fit = follower->fit;
    lead leads[2][REEL_FOLLOW_BATCH];
    for (; joint && joint != until; joint = fit->bones[joint].carrier) {
        const uint32_t carrier = fit->bones[joint].carrier;
        const vec3 own = reel_joint_span(&fit->map->target.joints, carrier, joint);
        const vec3 partners =
            minus(reel_fit_source_origin(fit, joint), reel_fit_source_origin(fit, carrier));
        const double scale = slides(follower, joint) ? fit->scale : 0;
        const vec3 lift = scaled(fit->up, joint == fit->hips ? follower->lift : 0);
        sample(follower, joint, times, count, leads[0]);
        sample(follower, carrier, times, count, leads[1]);
        for (size_t at = 0; at < count; at++) {
            const lead above = leads[1][at];
            const vec3 slide =
                minus(minus(leads[0][at].origin, above.origin), rotate(above.turn, partners));
            const vec3 way =
                plus(plus(rotate(turn_of(fit, carrier, above), own), lift), scaled(slide, scale));
            sums[at] = plus(sums[at], scaled(way, sign));
        }
    }
    return joint;
}

/* By Cramer's rule. A parent that has no volume leaves it as it was. */
static vec3 in_frame(const reel_joint *frame, vec3 world)
{
    const vec3 *axes = frame->axes;
    const double volume = dot(axes[0], cross(axes[1], axes[2]));
    return scaled((vec3){dot(world, cross(axes[1], axes[2])), dot(world, cross(axes[2], axes[0])),
                         dot(world, cross(axes[0], axes[1]))},
                  volume != 0 ? 1 / volume : 0);
}

void reel_follow_translation(reel_follower *follower, uint32_t joint, const reel_ticks *times,
                             size_t count, float *values)
{
    const reel_fit *fit = follower->fit;
    const reel_joints *joints = &fit->map->target.joints;
    const reel_joint *own = &joints->items[joint];
    const uint32_t parent = fit->bones[joint].parent;
    vec3 ways[REEL_FOLLOW_BATCH] = {0};
    if (add_way(follower, joint, parent, 1, times, count, ways) != parent)
        add_way(follower, parent, 0, -1, times, count, ways);
    lead above[REEL_FOLLOW_BATCH];
    sample(follower, parent, times, count, above);
    for (size_t at = 0; at < count; at++, values += 3) {
        const vec3 moved = minus(rotate(inverse(turn_of(fit, parent, above[at])), ways[at]),
                                 reel_joint_span(joints, parent, joint));
        const vec3 local = plus(vec3_of(own->local.parts[REEL_TRS_TRANSLATION].as.floats),
                                in_frame(&joints->items[own->parent], moved));
        memcpy(values, (float[]){(float)local.x, (float)local.y, (float)local.z}, sizeof(float[3]));
    }
}
