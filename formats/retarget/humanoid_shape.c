/* Finding a humanoid whose names say nothing: a joint with a pair of like limbs, and beneath its
 * other children a second such joint. */
#include "formats/retarget/humanoid.h"

enum {
    MOST_CHILDREN = 16, /* of a joint in a trunk */
    CHAIN_JOINTS = 5
};

/* How much the two sides' lengths may differ, as a share. */
#define ASYMMETRY 0.1

/* The first joints down a limb, with zeros past its end. */
typedef struct chain {
    uint32_t joints[CHAIN_JOINTS];
} chain;

static chain chain_from(const reel_joints *joints, uint32_t first)
{
    chain found = {{first}};
    for (size_t at = 1; at < CHAIN_JOINTS && found.joints[at - 1]; at++)
        found.joints[at] = reel_joint_main_child(joints, found.joints[at - 1]);
    return found;
}

static double bone_length(const reel_joints *joints, const chain *limb, size_t bone)
{
    return length_of(reel_joint_span(joints, limb->joints[bone], limb->joints[bone + 1]));
}

static bool are_alike(const reel_joints *joints, const chain pair[2])
{
    if (!pair[0].joints[2] || !pair[1].joints[2] ||
        reel_joint_size(joints, pair[0].joints[0]) != reel_joint_size(joints, pair[1].joints[0]))
        return false;
    for (size_t bone = 0; bone < 2; bone++) {
        const double first = bone_length(joints, &pair[0], bone);
        if (fabs(first - bone_length(joints, &pair[1], bone)) > ASYMMETRY * first)
            return false;
    }
    return bone_length(joints, &pair[0], 1) > 0;
}

static bool find_limbs(const reel_joints *joints, uint32_t trunk, chain pair[2])
{
    size_t children = 0;
    REEL_EACH_CHILD(child, joints, trunk)
    children++;
    if (children < 3 || children > MOST_CHILDREN)
        return false;
    REEL_EACH_CHILD(first, joints, trunk)
    {
        pair[0] = chain_from(joints, first);
        for (uint32_t second = joints->items[first].end; second < joints->items[trunk].end;
             second = joints->items[second].end) {
            pair[1] = chain_from(joints, second);
            if (are_alike(joints, pair))
                return true;
        }
    }
    return false;
}

/* The largest child that is neither limb. */
static uint32_t trunk_above(const reel_joints *joints, uint32_t trunk, const chain pair[2])
{
    uint32_t best = 0;
    REEL_EACH_CHILD(child, joints, trunk)
    if (child != pair[0].joints[0] && child != pair[1].joints[0] &&
        (!best || reel_joint_size(joints, child) > reel_joint_size(joints, best)))
        best = child;
    return best;
}

/* A limb may begin with a short bone that leads out from the trunk. */
static size_t first_long_bone(const reel_joints *joints, const chain *limb)
{
    return limb->joints[3] && bone_length(joints, limb, 0) < 0.7 * bone_length(joints, limb, 1);
}

/* The toes say which way it faces. Without them it faces +Z, as glTF has it. */
static vec3 leftward(const reel_joints *joints, const reel_humanoid *body)
{
    const uint32_t *leg = body->limbs[0];
    const vec3 up = nearest_axis(reel_joint_span(joints, leg[REEL_FOOT], body->chest));
    return cross(up, leg[REEL_TOE] ? reel_joint_span(joints, leg[REEL_FOOT], leg[REEL_TOE])
                                   : (vec3){0, 0, 1});
}

static void put_on_their_sides(const reel_joints *joints, vec3 left, reel_humanoid *body,
                               reel_limb_part first, reel_limb_part last)
{
    uint32_t *a = body->limbs[REEL_LEFT];
    uint32_t *b = body->limbs[REEL_RIGHT];
    if (dot(left, reel_joint_span(joints, b[first + 1], a[first + 1])) >= 0)
        return;
    for (size_t part = first; part <= last; part++) {
        const uint32_t other = a[part];
        a[part] = b[part];
        b[part] = other;
    }
}

static void fill_limbs(const reel_joints *joints, const chain legs[2], const chain arms[2],
                       reel_humanoid *body)
{
    const size_t thigh = first_long_bone(joints, legs);
    const size_t upper_arm = first_long_bone(joints, arms);
    for (size_t side = 0; side < 2; side++) {
        uint32_t *limb = body->limbs[side];
        memcpy(&limb[REEL_THIGH], &legs[side].joints[thigh], 4 * sizeof *limb);
        memcpy(&limb[REEL_UPPER_ARM - upper_arm], arms[side].joints,
               (3 + upper_arm) * sizeof *limb);
    }
    const vec3 left = leftward(joints, body);
    put_on_their_sides(joints, left, body, REEL_THIGH, REEL_TOE);
    put_on_their_sides(joints, left, body, REEL_CLAVICLE, REEL_HAND);
}

reel_humanoid reel_humanoid_by_shape(const reel_joints *joints, uint32_t top)
{
    chain legs[2];
    chain arms[2];
    reel_humanoid body = {.hips = top > 0 ? top : 1};
    while (body.hips < joints->items[top].end && !find_limbs(joints, body.hips, legs))
        body.hips++;
    body.chest = body.hips < joints->items[top].end ? trunk_above(joints, body.hips, legs) : 0;
    while (body.chest && !find_limbs(joints, body.chest, arms))
        body.chest = reel_joint_main_child(joints, body.chest);
    if (!body.chest)
        return (reel_humanoid){0};
    fill_limbs(joints, legs, arms, &body);
    const chain above = chain_from(joints, trunk_above(joints, body.chest, arms));
    body.neck = above.joints[1] ? above.joints[0] : 0;
    body.head = above.joints[1] ? above.joints[1] : above.joints[0];
    return body;
}
