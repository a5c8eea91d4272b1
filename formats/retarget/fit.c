#include "formats/retarget/fit.h"

/* The cosine of the angle between two feet beyond which one of them cannot be standing. */
#define RAISED_FOOT 0.5

/* How a bone gets its correction. Where the joints of a spine, a clavicle or a foot lie is a matter
 * of a rig's design more than of its pose, so those are taken to stand alike in both rest poses. */
typedef enum treatment {
    POINTS, /* It points as its partner does or, with no tip, follows its carrier. */
    STANDS, /* It only faces as the source does. */
    STANDS_UNLESS_RAISED
} treatment;

typedef struct bone_notes {
    treatment treatment;
    uint32_t tip;     /* the bone at its far end, or zero */
    uint32_t carried; /* how many bones it carries */
    bool is_done;
} bone_notes;

typedef struct fitter {
    reel_fit fit;
    const reel_joints *joints; /* the target's */
    const uint32_t *partners;
    bone_notes *notes;
    reel_humanoid body; /* of those that have partners */
    quat stance;
} fitter;

static bool carries(const reel_bone *bones, uint32_t carrier, uint32_t joint)
{
    while (joint && joint != carrier)
        joint = bones[joint].carrier;
    return joint == carrier;
}

static void find_carriers(fitter *job)
{
    const reel_bone_map *map = job->fit.map;
    reel_bone *bones = job->fit.bones;
    for (uint32_t joint = 1; joint < job->joints->count; joint++)
        bones[joint].carrier = bones[joint].parent = reel_mapped_parent(&map->target, joint);
    for (uint32_t joint = 1; joint < job->joints->count; joint++) {
        if (!job->partners[joint])
            continue;
        const uint32_t other =
            map->source.partners[reel_mapped_parent(&map->source, job->partners[joint])];
        if (reel_joint_is_under(job->joints, other, bones[joint].parent) &&
            !carries(bones, joint, other))
            bones[joint].carrier = other;
        bone_notes *carrier = &job->notes[bones[joint].carrier];
        carrier->tip = carrier->carried++ == 0 ? joint : 0;
    }
}

/* A part as the target's own names or shape give it, or else as the source's do. */
static uint32_t find_part(const fitter *job, uint32_t in_target, uint32_t in_source)
{
    return job->partners[in_target] ? in_target : job->fit.map->source.partners[in_source];
}

/* False unless it has hips and two legs. */
static bool find_body(fitter *job)
{
    const reel_humanoid *target = &job->fit.map->target.body;
    const reel_humanoid *source = &job->fit.map->source.body;
    reel_humanoid *body = &job->body;
    body->hips = find_part(job, target->hips, source->hips);
    body->chest = find_part(job, target->chest, source->chest);
    body->head = find_part(job, target->head, source->head);
    bool is_whole = body->hips != 0;
    for (size_t side = 0; side < 2; side++) {
        uint32_t *limb = body->limbs[side];
        for (size_t part = 0; part < REEL_LIMB_PARTS; part++)
            limb[part] = find_part(job, target->limbs[side][part], source->limbs[side][part]);
        is_whole &= limb[REEL_THIGH] && limb[REEL_SHIN] && limb[REEL_FOOT];
    }
    return is_whole;
}

static vec3 source_span(const fitter *job, uint32_t from, uint32_t to)
{
    return minus(reel_fit_source_origin(&job->fit, to), reel_fit_source_origin(&job->fit, from));
}

/* How well the bones of the two agree, with the heading that the fit has now. */
static double agreement(const fitter *job)
{
    double sum = 0;
    for (uint32_t joint = 1; joint < job->joints->count; joint++) {
        const uint32_t carrier = job->fit.bones[joint].carrier;
        if (job->partners[joint] && carrier)
            sum +=
                dot(reel_joint_span(job->joints, carrier, joint), source_span(job, carrier, joint));
    }
    return sum;
}

/* The same by a body's height and width alone, since its arms may point anywhere. */
static double body_agreement(const fitter *job)
{
    const uint32_t *left = job->body.limbs[REEL_LEFT];
    const uint32_t *right = job->body.limbs[REEL_RIGHT];
    const uint32_t spans[][2] = {{left[REEL_THIGH], right[REEL_THIGH]},
                                 {left[REEL_THIGH], left[REEL_FOOT]},
                                 {right[REEL_THIGH], right[REEL_FOOT]}};
    double sum = 0;
    for (size_t at = 0; at < sizeof spans / sizeof *spans; at++)
        sum += dot(unit(reel_joint_span(job->joints, spans[at][0], spans[at][1])),
                   unit(source_span(job, spans[at][0], spans[at][1])));
    return sum;
}

/* Tries the 24 ways to lay axes on axes. Only a clear gain displaces an earlier one, so a skeleton
 * that says little is not turned. */
static void find_heading(fitter *job, double (*measure)(const fitter *))
{
    static const vec3 ups[] = {{0, 1, 0}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, -1, 0}};
    static const vec3 fronts[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}};
    quat best = NO_TURN;
    double most = measure(job);
    for (size_t at = 1; at < 24; at++) {
        job->fit.heading = compose(arc(ups[0], ups[at / 4]), arc(fronts[0], fronts[at % 4]));
        const double found = measure(job);
        if (found > most + 0.01 * fabs(most)) {
            most = found;
            best = job->fit.heading;
        }
    }
    job->fit.heading = best;
}

/* A humanoid is measured by its legs, which its stride goes by, and any other by all its bones. */
static void find_scale(fitter *job, bool is_humanoid)
{
    double source = 0;
    for (size_t at = 0; at < (is_humanoid ? 4 : job->joints->count); at++) {
        const uint32_t *leg = is_humanoid ? &job->body.limbs[at / 2][REEL_THIGH + at % 2] : NULL;
        const uint32_t from = leg ? leg[0] : job->fit.bones[at].carrier;
        const uint32_t to = leg ? leg[1] : (uint32_t)at;
        if (from && job->partners[to]) {
            job->fit.size += length_of(reel_joint_span(job->joints, from, to));
            source += length_of(source_span(job, from, to));
        }
    }
    job->fit.scale = source > 0 && job->fit.size > 0 ? job->fit.size / source : 1;
}

static void stand_down_from(fitter *job, uint32_t joint)
{
    for (; joint; joint = job->fit.bones[joint].carrier)
        job->notes[joint].treatment = STANDS;
}

/* What leads from the world to a skeleton's first fork places it, and is no limb. */
static void treat_roots(fitter *job)
{
    for (uint32_t root = 1; root < job->joints->count; root++) {
        uint32_t joint = job->partners[root] && !job->fit.bones[root].carrier ? root : 0;
        while (joint && job->notes[joint].tip)
            joint = job->notes[joint].tip;
        if (job->notes[joint].carried > 1)
            stand_down_from(job, joint);
    }
}

static void treat_body(fitter *job)
{
    const reel_humanoid *body = &job->body;
    stand_down_from(job, body->hips);
    stand_down_from(job, body->chest);
    stand_down_from(job, body->head);
    for (size_t side = 0; side < 2; side++) {
        const uint32_t *limb = body->limbs[side];
        stand_down_from(job, limb[REEL_CLAVICLE]);
        job->notes[limb[REEL_FOOT]].treatment = STANDS_UNLESS_RAISED;
        job->notes[limb[REEL_TOE]].tip = 0;
        for (size_t part = REEL_UPPER_ARM; part < REEL_TOE; part++)
            if (part != REEL_HAND && limb[part + 1])
                job->notes[limb[part]].tip = limb[part + 1];
    }
    const uint32_t left = body->limbs[REEL_LEFT][REEL_THIGH];
    const uint32_t right = body->limbs[REEL_RIGHT][REEL_THIGH];
    job->stance = arc(reel_joint_span(job->joints, right, left), source_span(job, right, left));
}

/* Its carrier is done. */
static quat correction_of(const fitter *job, uint32_t joint)
{
    const bone_notes *notes = &job->notes[joint];
    const quat carried = job->fit.bones[job->fit.bones[joint].carrier].correction;
    if (!notes->tip || notes->treatment == STANDS)
        return notes->treatment == POINTS ? carried : job->stance;
    const vec3 own = reel_joint_span(job->joints, joint, notes->tip);
    const vec3 wanted = source_span(job, joint, notes->tip);
    if (notes->treatment == STANDS_UNLESS_RAISED &&
        dot(unit(rotate(job->stance, own)), unit(wanted)) > RAISED_FOOT)
        return job->stance;
    return compose(arc(rotate(carried, own), wanted), carried);
}

/* A carrier may come later than its bone, so this goes over them until all are done. */
static void correct_all(fitter *job)
{
    job->fit.bones[0].correction = NO_TURN;
    job->notes[0].is_done = true;
    for (bool is_waiting = true; is_waiting;) {
        is_waiting = false;
        for (uint32_t joint = 1; joint < job->joints->count; joint++) {
            bone_notes *notes = &job->notes[joint];
            if (notes->is_done || !job->partners[joint])
                continue;
            notes->is_done = job->notes[job->fit.bones[joint].carrier].is_done;
            is_waiting |= !notes->is_done;
            if (notes->is_done)
                job->fit.bones[joint].correction = correction_of(job, joint);
        }
    }
}

static double corrected_height(const fitter *job, uint32_t joint)
{
    double height = 0;
    for (; joint; joint = job->fit.bones[joint].carrier) {
        const uint32_t carrier = job->fit.bones[joint].carrier;
        height += dot(job->fit.up, rotate(job->fit.bones[carrier].correction,
                                          reel_joint_span(job->joints, carrier, joint)));
    }
    return height;
}

/* A BVH skeleton rests with its hips at the origin, and its clips stand it on the ground. */
static void find_lift(fitter *job)
{
    reel_fit *fit = &job->fit;
    const reel_joint *joints = job->joints->items;
    fit->hips = job->body.hips;
    vec3 legs = {0, 0, 0};
    for (size_t side = 0; side < 2; side++) {
        fit->feet[side] = job->body.limbs[side][REEL_FOOT];
        legs = plus(
            legs, reel_joint_span(job->joints, fit->feet[side], job->body.limbs[side][REEL_THIGH]));
    }
    fit->up = nearest_axis(legs);
    fit->lift =
        fmin(dot(fit->up, joints[fit->feet[0]].origin), dot(fit->up, joints[fit->feet[1]].origin)) -
        fmin(corrected_height(job, fit->feet[0]), corrected_height(job, fit->feet[1]));
    if (length_of(joints[fit->hips].origin) < 1e-6 * fit->size)
        fit->lift -= reel_lowest_under(job->joints, fit->feet, fit->up);
}

reel_fit reel_fit_make(const reel_place *place, const reel_bone_map *map)
{
    const reel_joints *joints = &map->target.joints;
    fitter job = {.fit = {.map = map, .heading = NO_TURN},
                  .joints = joints,
                  .partners = map->target.partners,
                  .stance = NO_TURN};
    job.fit.bones = reel_scratch(place, joints->count, sizeof *job.fit.bones);
    job.notes = reel_scratch(place, joints->count, sizeof *job.notes);
    if (!reel_ok(place))
        return job.fit;
    find_carriers(&job);
    const bool is_humanoid = find_body(&job);
    find_heading(&job, is_humanoid ? body_agreement : agreement);
    find_scale(&job, is_humanoid);
    treat_roots(&job);
    if (is_humanoid)
        treat_body(&job);
    correct_all(&job);
    if (is_humanoid)
        find_lift(&job);
    return job.fit;
}
