/* Finding a humanoid by its names. A word can mean two parts: "shoulder" is Mixamo's clavicle and
 * BVH's upper arm. So each limb is found from its middle joint, and the rest by where they hang. */
#include "formats/retarget/humanoid.h"

static const char *const limb_terms[REEL_LIMB_PARTS] = {
    [REEL_CLAVICLE] = "clavicle collar shoulder ",
    [REEL_UPPER_ARM] = "upperarm uparm humerus arm shldr shldrbend shoulder ",
    [REEL_FOREARM] = "forearm lowerarm lowarm forearmbend elbow radius ",
    [REEL_HAND] = "hand wrist ",
    [REEL_THIGH] = "thigh upperleg upleg thighbend femur leg01 hip ",
    [REEL_SHIN] = "shin calf lowerleg lowleg knee tibia leg02 leg ",
    [REEL_FOOT] = "foot01 foot ankle ",
    [REEL_TOE] = "toebase toes toe ball foot02 "};

/* A Biped numbers its fingers. */
static const char *const finger_terms[REEL_FINGERS] = {
    "thumbmetacarpal thumb thumbproximal finger0 ", "index indexproximal indexfinger finger1 ",
    "middle middleproximal middlefinger mid finger2 ", "ring ringproximal ringfinger finger3 ",
    "pinky little littleproximal littlefinger finger4 "};

typedef struct search {
    const reel_joints *joints;
    const reel_joint_name *names;
    uint32_t top;
} search;

typedef struct candidate {
    uint32_t joint;
    unsigned match;
} candidate;

static void consider(const search *in, uint32_t joint, reel_side side, const char *terms,
                     candidate *best)
{
    const reel_joint_name *name = &in->names[joint];
    const unsigned match = name->side == side ? reel_joint_name_match(name, terms) : REEL_NO_MATCH;
    if (match < best->match || (match == best->match && joint < best->joint))
        *best = (candidate){joint, match};
}

static uint32_t find_under(const search *in, uint32_t above, reel_side side, const char *terms)
{
    candidate best = {0, REEL_NO_MATCH};
    for (uint32_t joint = above + 1; joint < in->joints->items[above].end; joint++)
        consider(in, joint, side, terms, &best);
    return best.joint;
}

static uint32_t find_above(const search *in, uint32_t joint, reel_side side, const char *terms)
{
    candidate best = {0, REEL_NO_MATCH};
    while ((joint = in->joints->items[joint].parent) > in->top)
        consider(in, joint, side, terms, &best);
    return best.joint;
}

/* A hand or a toe: by its name, or else the child that the limb goes on through. */
static uint32_t find_end(const search *in, uint32_t joint, reel_side side, reel_limb_part part)
{
    const uint32_t named = find_under(in, joint, side, limb_terms[part]);
    const uint32_t child = reel_joint_main_child(in->joints, joint);
    return named ? named : child && reel_joint_size(in->joints, child) > 1 ? child : 0;
}

static void find_arm(const search *in, reel_side side, reel_humanoid *body)
{
    uint32_t *limb = body->limbs[side];
    const uint32_t forearm = find_under(in, in->top, side, limb_terms[REEL_FOREARM]);
    limb[REEL_UPPER_ARM] = find_above(in, forearm, side, limb_terms[REEL_UPPER_ARM]);
    if (!limb[REEL_UPPER_ARM])
        return;
    limb[REEL_FOREARM] = forearm;
    limb[REEL_CLAVICLE] = find_above(in, limb[REEL_UPPER_ARM], side, limb_terms[REEL_CLAVICLE]);
    limb[REEL_HAND] = find_end(in, forearm, side, REEL_HAND);
    for (size_t finger = 0; finger < REEL_FINGERS; finger++)
        body->fingers[side][finger] = find_under(in, forearm, side, finger_terms[finger]);
}

/* A foot that was an IK goal hangs from the root, not from its leg. */
static bool find_leg(const search *in, reel_side side, uint32_t *limb)
{
    limb[REEL_SHIN] = find_under(in, in->top, side, limb_terms[REEL_SHIN]);
    limb[REEL_THIGH] = find_above(in, limb[REEL_SHIN], side, limb_terms[REEL_THIGH]);
    if (!limb[REEL_THIGH])
        return false;
    limb[REEL_FOOT] = find_under(in, limb[REEL_SHIN], side, limb_terms[REEL_FOOT]);
    if (!limb[REEL_FOOT])
        limb[REEL_FOOT] = find_under(in, in->top, side, limb_terms[REEL_FOOT]);
    if (limb[REEL_FOOT])
        limb[REEL_TOE] = find_end(in, limb[REEL_FOOT], side, REEL_TOE);
    return limb[REEL_FOOT] != 0;
}

/* A Biped's arms may hang from its neck, and its legs from its first spine joint. Rigify numbers
 * its neck and its head as parts of the spine. */
static void find_trunk(const search *in, reel_humanoid *body)
{
    static const char hips_terms[] = "pelvis hips hip ";
    const reel_joints *joints = in->joints;
    const uint32_t *left = body->limbs[REEL_LEFT];
    const uint32_t *right = body->limbs[REEL_RIGHT];
    body->head = find_under(in, in->top, REEL_MIDDLE, "head spine006 ");
    body->neck = find_above(in, body->head, REEL_MIDDLE, "neck spine004 ");
    const uint32_t above_chest = body->neck ? body->neck : body->head;
    body->chest = reel_joints_meet(joints, left[REEL_UPPER_ARM], right[REEL_UPPER_ARM]);
    if (above_chest && (!body->chest || body->chest == above_chest))
        body->chest = joints->items[above_chest].parent;

    body->hips = reel_joints_meet(joints, left[REEL_THIGH], right[REEL_THIGH]);
    if (body->chest)
        body->hips = reel_joints_meet(joints, body->hips, body->chest);
    const uint32_t parent = joints->items[body->hips].parent;
    if (reel_joint_name_match(&in->names[body->hips], "spine ") != REEL_NO_MATCH &&
        reel_joint_name_match(&in->names[parent], hips_terms) != REEL_NO_MATCH)
        body->hips = parent;
}

reel_humanoid reel_humanoid_find(const reel_place *place, const reel_joints *joints, uint32_t top)
{
    reel_humanoid body = {0};
    reel_joint_name *names = reel_scratch(place, joints->count, sizeof *names);
    if (!names)
        return body;
    for (uint32_t joint = top; joint < joints->items[top].end; joint++)
        names[joint] = reel_joint_name_parse(joints->items[joint].name);
    const search in = {joints, names, top};
    if (find_leg(&in, REEL_LEFT, body.limbs[REEL_LEFT]) &&
        find_leg(&in, REEL_RIGHT, body.limbs[REEL_RIGHT])) {
        find_arm(&in, REEL_LEFT, &body);
        find_arm(&in, REEL_RIGHT, &body);
        find_trunk(&in, &body);
    }
    return body.hips ? body : reel_humanoid_by_shape(joints, top);
}
