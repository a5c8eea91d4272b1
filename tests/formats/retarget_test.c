/* Retargeting between skeletons that are built here. The expected poses follow from the source's by
 * geometry: a limb points as its partner does, and the hips move as far for each length of leg. */
#include "formats/retarget/geometry.h"
#include "tests/formats/support.h"
#include "tests/support/allocator.h"
#include "tests/support/random.h"

#include <reel/reel.h>
#include <reel/retarget.h>
#include <stdio.h>

#define SECOND REEL_TICKS_PER_SECOND

/* The right side follows the left, SIDE places on. */
enum {
    HIPS,
    SPINE,
    CHEST,
    NECK,
    HEAD,
    CLAVICLE,
    ARM,
    FOREARM,
    HAND,
    INDEX,
    THIGH,
    SHIN,
    FOOT,
    TOE,
    SIDE = TOE - HEAD,
    JOINTS = TOE + 1 + SIDE
};

typedef struct naming {
    const char *sides[2];
    const char *parts; /* "@" stands for the side */
} naming;

static const naming namings[] = {
    {{"Left", "Right"},
     "mixamorig:Hips,mixamorig:Spine,mixamorig:Spine1,mixamorig:Neck,mixamorig:Head,"
     "mixamorig:@Shoulder,mixamorig:@Arm,mixamorig:@ForeArm,mixamorig:@Hand,mixamorig:@HandIndex1,"
     "mixamorig:@UpLeg,mixamorig:@Leg,mixamorig:@Foot,mixamorig:@ToeBase,"},
    {{"L", "R"},
     "DEF-spine,DEF-spine.001,DEF-spine.003,DEF-spine.004,DEF-spine.006,DEF-shoulder.@,"
     "DEF-upper_arm.@,DEF-forearm.@,DEF-hand.@,DEF-f_index.01.@,DEF-thigh.@,DEF-shin.@,DEF-foot.@,"
     "DEF-toe.@,"},
    {{"L", "R"},
     "Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Neck,Bip01 Head,Bip01 @ Clavicle,"
     "Bip01 @ UpperArm,Bip01 @ Forearm,Bip01 @ Hand,Bip01 @ Finger1,Bip01 @ Thigh,Bip01 @ Calf,"
     "Bip01 @ Foot,Bip01 @ Toe0,"},
    {{"left", "right"},
     "hips,spine,chest,neck,head,@Shoulder,@UpperArm,@LowerArm,@Hand,@IndexProximal,@UpperLeg,"
     "@LowerLeg,@Foot,@Toes,"},
    {{"L", "R"},
     "J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_Neck,J_Bip_C_Head,J_Bip_@_Shoulder,"
     "J_Bip_@_UpperArm,J_Bip_@_LowerArm,J_Bip_@_Hand,J_Bip_@_Index1,J_Bip_@_UpperLeg,"
     "J_Bip_@_LowerLeg,J_Bip_@_Foot,J_Bip_@_ToeBase,"},
    {{"l", "r"},
     "pelvis,spine_01,spine_02,neck_01,head,clavicle_@,upperarm_@,lowerarm_@,hand_@,index_01_@,"
     "thigh_@,calf_@,foot_@,ball_@,"},
    {{"Left", "Right"},
     "Hips,Chest,Chest2,Neck,Head,@Collar,@Shoulder,@Elbow,@Wrist,@Index,@Hip,@Knee,@Ankle,@Toe,"},
    {{"l", "r"},
     "hip,abdomen,chest,neck,head,@Collar,@Shldr,@ForeArm,@Hand,@Index1,@Thigh,@Shin,@Foot,@Toe,"},
    {{"LEFT", "RIGHT"},
     "HIPS,SPINE,CHEST,NECK,HEAD,@ SHOULDER,@ ARM,@ FOREARM,@ HAND,@ INDEX,@ THIGH,@ SHIN,@ FOOT,"
     "@ TOE,"},
    /* It is found by its shape, without fingers. */
    {{"7", "3"}, "n0,n1,n2,n3,n4,n@5,n@6,n@7,n@8,n@9,n@10,n@11,n@12,n@13,"}};

enum {
    MIXAMO = 0,
    MANNEQUIN = 5,
    NAMELESS = COUNT_OF(namings) - 1
};

/* How a skeleton rests. With zeros it stands in a T, and faces +Z. */
typedef struct build {
    size_t naming;
    const char *prefix;
    double growth;     /* of all of it, as a share */
    double long_legs;  /* likewise */
    double arms_down;  /* from 0 to 1 */
    bool is_z_up;      /* then it faces +X */
    bool is_sunk;      /* its hips are at the origin */
    bool has_ik_feet;  /* they hang from the root */
    bool is_mirrored;  /* its root reflects x, and its joints undo that */
    bool has_matrices; /* in place of properties */
    bool has_angles;   /* in place of quaternions */
} build;

static int part_of(int joint)
{
    return joint > TOE ? joint - SIDE : joint;
}

static const char *name_of(const build *how, int joint)
{
    const naming *own = &namings[how->naming];
    const char *part = own->parts;
    for (int skipped = part_of(joint); skipped > 0; skipped--)
        part = strchr(part, ',') + 1;
    const blob name = json("%s%.*s", how->prefix ? how->prefix : "", (int)strcspn(part, ","), part);
    return joint < CLAVICLE ? name.data : replaced(name, "@", own->sides[joint > TOE]).data;
}

static int parent_of(int joint)
{
    return part_of(joint) == CLAVICLE ? CHEST : part_of(joint) == THIGH ? HIPS : joint - 1;
}

static vec3 in_its_world(const build *how, vec3 v)
{
    return how->is_z_up ? (vec3){v.z, v.x, v.y} : v;
}

static double leg_length(const build *how)
{
    return 0.8 * (1 + how->long_legs) * (1 + how->growth);
}

static vec3 rest_of(const build *how, int joint)
{
    const double leg = 0.4 * (1 + how->long_legs);
    const vec3 arm = {0.3 * (1 - how->arms_down), -0.3 * how->arms_down, 0};
    const vec3 bones[] = {{0, how->is_sunk ? 0 : 2 * leg + 0.15, 0},
                          {0, 0.2, 0},
                          {0, 0.2, 0},
                          {0, 0.2, 0},
                          {0, 0.1, 0},
                          {0.05, 0.1, 0},
                          {0.1, 0, 0},
                          arm,
                          arm,
                          scaled(arm, 0.3),
                          {0.1, -0.05, 0},
                          {0, -leg, 0},
                          {0, -leg, 0},
                          {0, -0.1, 0.15}};
    vec3 bone = scaled(bones[part_of(joint)], 1 + how->growth);
    bone.x *= joint > TOE ? -1 : 1;
    return plus(joint > 0 ? rest_of(how, parent_of(joint)) : (vec3){0, 0, 0},
                in_its_world(how, bone));
}

static quat random_turn(test_random *random, double strength)
{
    double parts[3];
    for (size_t c = 0; c < 3; c++)
        parts[c] = strength * (test_random_below(random, 2001) / 1000.0 - 1);
    return unit_quat((vec3){parts[0], parts[1], parts[2]}, 1);
}

static reel_value value_of(vec3 v, const double *w)
{
    const float floats[] = {(float)v.x, (float)v.y, (float)v.z, w ? (float)*w : 0};
    return w ? reel_value_quat(floats) : reel_value_floats(floats, 3);
}

static void add_part(reel_document *document, reel_target target, const char *name,
                     reel_value value, reel_euler_order euler)
{
    reel_property_desc desc = reel_property_defaults();
    desc.name = name;
    desc.value = value;
    desc.euler = euler;
    ASSERT_OK(reel_property_add(document, target, &desc, NULL));
}

static reel_target add_joint(reel_document *document, const build *how, reel_target_desc desc,
                             vec3 offset, quat turn)
{
    float matrix[16] = {[15] = 1};
    for (size_t i = 0; i < 4; i++)
        memcpy(
            matrix + 4 * i,
            value_of(i < 3 ? rotate(turn, (vec3){i == 0, i == 1, i == 2}) : offset, NULL).as.floats,
            sizeof(float[3]));
    desc.matrix = how->has_matrices ? matrix : NULL;
    reel_target target;
    ASSERT_OK(reel_target_add(document, &desc, &target));
    if (how->has_matrices)
        return target;
    add_part(document, target, "translation", value_of(offset, NULL), REEL_EULER_NONE);
    add_part(document, target, "rotation", value_of(turn.v, how->has_angles ? NULL : &turn.w),
             how->has_angles ? REEL_EULER_ZXY : REEL_EULER_NONE);
    return target;
}

/* Each joint has axes of its own, under a root that works in centimetres. */
static reel_target add_skeleton(reel_document *document, const build *how, uint64_t seed)
{
    test_random random = {seed};
    reel_target_desc desc = reel_target_defaults();
    desc.name = json("%sroot%d", how->prefix ? how->prefix : "", (int)seed).data;
    const double mirror = how->is_mirrored ? -1 : 1;
    reel_target root;
    ASSERT_OK(reel_target_add(document, &desc, &root));
    add_part(document, root, "scale", value_of((vec3){0.01 * mirror, 0.01, 0.01}, NULL),
             REEL_EULER_NONE);
    reel_target targets[JOINTS];
    quat turns[JOINTS];
    for (int joint = 0; joint < JOINTS; joint++) {
        const bool is_top = joint == HIPS || (how->has_ik_feet && part_of(joint) == FOOT);
        const quat back = is_top ? NO_TURN : inverse(turns[parent_of(joint)]);
        vec3 bone = scaled(
            minus(rest_of(how, joint), is_top ? (vec3){0, 0, 0} : rest_of(how, parent_of(joint))),
            100);
        bone.x *= mirror;
        turns[joint] = random_turn(&random, how->has_angles ? 0 : 2);
        desc.name = name_of(how, joint);
        desc.parent = is_top ? root : targets[parent_of(joint)];
        targets[joint] =
            add_joint(document, how, desc, rotate(back, bone), compose(back, turns[joint]));
    }
    return root;
}

static reel_document *make_skeleton(const build *how, uint64_t seed, test_heap *heap)
{
    reel_document_desc desc = reel_document_defaults();
    if (heap)
        desc.allocator = test_heap_allocator(heap);
    reel_document *document = NULL;
    ASSERT_OK(reel_document_create(&desc, &document, NULL));
    ASSERT_OK(reel_document_begin(document, REEL_HISTORY_CLEAR));
    add_skeleton(document, how, seed);
    ASSERT_OK(reel_document_commit(document));
    if (!heap)
        destroy_at_exit(document);
    return document;
}

static reel_channel add_channel(reel_document *document, const char *target, const char *property,
                                reel_value *base)
{
    reel_track_desc desc = reel_track_defaults();
    reel_property_desc about = reel_property_defaults();
    desc.property = reel_property_find(document, reel_target_find(document, target), property);
    ASSERT_OK(reel_property_get(document, desc.property, &about));
    *base = about.value;
    reel_track track;
    reel_section section;
    ASSERT_OK(reel_track_add(document, reel_sequence_at(document, 0), &desc, &track));
    ASSERT_OK(reel_section_add(document, track, (reel_section_desc[]){reel_section_defaults()},
                               &section));
    return reel_section_values(document, section);
}

/* Every joint turns, at key times of its own, and the hips go 3 m forward and 0.1 m down. */
static reel_document *make_dancer(const build *how, reel_interp interp)
{
    reel_document *document = make_skeleton(how, 1, NULL);
    reel_sequence_desc clip = reel_sequence_defaults();
    clip.name = "dance";
    clip.duration = 2 * SECOND;
    ASSERT_OK(reel_sequence_add(document, &clip, NULL));
    test_random random = {7};
    reel_value base;
    reel_key_desc key = reel_key_defaults();
    key.interp = interp;
    for (int joint = 0; joint < JOINTS; joint++) {
        const reel_channel channel = add_channel(document, name_of(how, joint), "rotation", &base);
        for (key.time = 0; key.time <= 2 * SECOND; key.time += SECOND / 3 + joint * SECOND / 50) {
            const quat turn =
                compose(quat_of(base.as.floats), random_turn(&random, key.time ? 0.5 : 0));
            key.value = value_of(turn.v, &turn.w);
            ASSERT_OK(reel_key_add(document, channel, &key, NULL));
        }
    }
    const reel_channel channel = add_channel(document, name_of(how, HIPS), "translation", &base);
    for (int end = 0; end < 2; end++) {
        key.time = end * clip.duration;
        key.value = value_of(in_its_world(how, (vec3){0, 95 - 10 * end, 300 * end}), NULL);
        ASSERT_OK(reel_key_add(document, channel, &key, NULL));
    }
    return document;
}

static reel_retarget_desc first_clip_of(const reel_document *document)
{
    reel_retarget_desc desc = reel_retarget_defaults();
    desc.from = document;
    desc.sequence = reel_sequence_at(document, 0);
    return desc;
}

static void retarget(reel_document *model, const reel_retarget_desc *desc)
{
    reel_error error;
    ck_assert_msg(reel_sequence_retarget(model, desc, NULL, &error) == REEL_OK, "%s",
                  error.message);
}

/* In the document's last sequence. */
static vec3 position(const reel_document *document, const char *node, reel_ticks time)
{
    reel_matrix matrix;
    ASSERT_OK(reel_sample_node(document,
                               reel_sequence_at(document, reel_sequence_count(document) - 1),
                               reel_target_find(document, node), &time, 1, &matrix, NULL));
    return vec3_of(&matrix.m[12]);
}

static vec3 bone_at(const reel_document *document, const build *how, int joint, reel_ticks time)
{
    return minus(position(document, name_of(how, joint), time),
                 position(document, name_of(how, parent_of(joint)), time));
}

static void assert_same(vec3 got, vec3 expected, double tolerance)
{
    ck_assert_msg(length_of(minus(got, expected)) < tolerance, "(%g %g %g) is not (%g %g %g)",
                  got.x, got.y, got.z, expected.x, expected.y, expected.z);
}

/* Each bone has its own length and its partner's direction. */
static void assert_follows(const reel_document *model, const build *how,
                           const reel_document *dancer, const build *source, reel_ticks step)
{
    for (reel_ticks time = 0; time <= 2 * SECOND; time += step) {
        for (int joint = 1; joint < JOINTS; joint++) {
            const double length =
                length_of(minus(rest_of(how, joint), rest_of(how, parent_of(joint))));
            const vec3 direction = unit(bone_at(dancer, source, joint, time));
            assert_same(bone_at(model, how, joint, time),
                        scaled(in_its_world(how, direction), length), 2e-5);
        }
        const vec3 travel =
            minus(position(dancer, name_of(source, HIPS), time), (vec3){0, 0.95, 0});
        const vec3 standing = {0, leg_length(how) + 0.15 * (1 + how->growth), 0};
        assert_same(position(model, name_of(how, HIPS), time),
                    in_its_world(how, plus(standing, scaled(travel, leg_length(how) / 0.8))), 2e-5);
    }
}

TEST_LOOP(each_naming_is_paired_part_for_part, COUNT_OF(namings))
{
    const build source = {.naming = (size_t)iteration, .arms_down = 0.5};
    const build target = {.naming = ((size_t)iteration + 3) % COUNT_OF(namings), .is_z_up = true};
    reel_name_pair bones[JOINTS];
    size_t count = 0;
    ASSERT_OK(reel_bone_map_suggest(make_skeleton(&target, 2, NULL), (reel_target){0},
                                    make_skeleton(&source, 1, NULL), bones, JOINTS, &count, NULL));
    const bool has_fingers = source.naming != NAMELESS && target.naming != NAMELESS;
    ck_assert_uint_eq(count, has_fingers ? JOINTS : JOINTS - 2);
    for (int joint = 0; joint < JOINTS; joint++) {
        size_t at = 0;
        while (at < count && strcmp(bones[at].in_file, name_of(&source, joint)) != 0)
            at++;
        ck_assert_str_eq(at < count ? bones[at].in_document : "",
                         has_fingers || part_of(joint) != INDEX ? name_of(&target, joint) : "");
    }
}

static const build models[] = {
    {.naming = MANNEQUIN, .growth = 0.6},
    {.naming = MANNEQUIN, .long_legs = 0.5, .arms_down = 0.6},
    {.naming = MANNEQUIN, .growth = -0.7, .arms_down = 1, .is_z_up = true},
    {.naming = MANNEQUIN, .is_mirrored = true, .arms_down = 0.3},
    {.naming = MANNEQUIN, .has_matrices = true},
    {.naming = MANNEQUIN, .is_sunk = true, .long_legs = -0.2},
    {.naming = MIXAMO, .prefix = "twin.", .long_legs = 0.2}};

TEST_LOOP(a_clip_is_exact_between_its_keys_too, 2 * COUNT_OF(models))
{
    const build *how = &models[iteration / 2];
    const build source = {.naming = MIXAMO, .is_sunk = iteration % 2};
    const reel_document *dancer = make_dancer(&source, REEL_INTERP_LINEAR);
    reel_document *model = make_skeleton(how, 2, NULL);
    retarget(model, (reel_retarget_desc[]){first_clip_of(dancer)});
    assert_follows(model, how, dancer, &source, SECOND * 3 / 7);
}

TEST(steps_stay_steps)
{
    const build source = {.naming = MIXAMO};
    const reel_document *dancer = make_dancer(&source, REEL_INTERP_STEP);
    reel_document *model = make_skeleton(&models[1], 2, NULL);
    retarget(model, (reel_retarget_desc[]){first_clip_of(dancer)});
    assert_follows(model, &models[1], dancer, &source, SECOND / 3);
    assert_follows(model, &models[1], dancer, &source, SECOND / 3 - 1);
}

TEST_LOOP(curves_angles_loose_feet_and_sub_sequences_are_exact_on_frames, 4)
{
    const build source = {.naming = MIXAMO};
    const build how = {.naming = MANNEQUIN,
                       .arms_down = 0.4,
                       .long_legs = 0.3,
                       .has_angles = iteration == 1,
                       .has_ik_feet = iteration == 2};
    reel_document *dancer =
        make_dancer(&source, iteration == 0 ? REEL_INTERP_CUBIC : REEL_INTERP_LINEAR);
    reel_retarget_desc desc = first_clip_of(dancer);
    if (iteration == 3) {
        reel_sequence_desc outer = sequence_desc(dancer, 0);
        reel_track_desc shots = reel_track_defaults();
        reel_section_desc shot = reel_section_defaults();
        reel_track track;
        outer.name = "slowly";
        shots.kind = REEL_TRACK_SEQUENCE;
        shot.sequence = desc.sequence;
        shot.speed = (reel_ratio){1, 2};
        ASSERT_OK(reel_sequence_add(dancer, &outer, &desc.sequence));
        ASSERT_OK(reel_track_add(dancer, desc.sequence, &shots, &track));
        ASSERT_OK(reel_section_add(dancer, track, &shot, NULL));
    }
    reel_document *model = make_skeleton(&how, 2, NULL);
    retarget(model, &desc);
    assert_follows(model, &how, dancer, &source, SECOND * 11 / 24);
}

/* Its knees rest bent, so straightening them has to lift its hips. */
TEST(corrected_legs_still_stand_on_the_ground)
{
    const build source = {.naming = MIXAMO};
    const build how = {.naming = MANNEQUIN};
    reel_document *model = make_skeleton(&how, 2, NULL);
    reel_document *dancer = make_dancer(&source, REEL_INTERP_LINEAR);
    reel_sequence_desc empty = reel_sequence_defaults();
    empty.name = "rest";
    ASSERT_OK(reel_sequence_add(model, &empty, NULL));
    for (int side = 0; side < 2; side++) {
        reel_property_desc desc = reel_property_defaults();
        const reel_property knee = reel_property_find(
            model, reel_target_find(model, name_of(&how, SHIN + side * SIDE)), "rotation");
        ASSERT_OK(reel_property_get(model, knee, &desc));
        const quat bent =
            compose(unit_quat((vec3){0.3, 0.2, 0.3}, 1), quat_of(desc.value.as.floats));
        desc.value = value_of(bent.v, &bent.w);
        ASSERT_OK(reel_property_set(model, knee, &desc));
    }
    const double ankle = fmin(position(model, "foot_l", 0).y, position(model, "foot_r", 0).y);
    ck_assert_double_gt(ankle, 0.11);
    retarget(model, (reel_retarget_desc[]){first_clip_of(dancer)});
    ck_assert_double_eq_tol(position(model, "foot_l", 0).y, ankle, 1e-5);
    ck_assert_double_eq_tol(position(model, "pelvis", 0).y, ankle + 0.85, 1e-5);
}

TEST(one_of_several_skeletons_is_chosen_and_undo_takes_it_back)
{
    const build source = {.naming = MIXAMO};
    reel_document *document = make_dancer(&source, REEL_INTERP_LINEAR);
    const reel_document *dancer = make_dancer(&source, REEL_INTERP_LINEAR);
    reel_retarget_desc desc = first_clip_of(document);
    desc.onto = add_skeleton(document, &models[4], 2);
    ASSERT_STATUS(reel_sequence_retarget(document, &desc, NULL, NULL), REEL_ERROR_DUPLICATE);
    const blob before = inventory(document);
    desc.name = "copy";
    retarget(document, &desc);
    assert_follows(document, &models[4], dancer, &source, SECOND);
    ASSERT_OK(reel_document_undo(document));
    assert_equal_text(inventory(document), before);
}

/* clang-format off */
static const char snake[] =
    "{'reel': 1, 'targets': [{'name': 'a', 'properties': {'translation': [0, 0, 0], 'glow': 0,"
    "  'scale': [1, 1, 1]}},"
    " {'name': 'b', 'parent': 'a', 'properties': {'translation': [1, 0, 0],"
    "  'rotation': {'type': 'quat', 'value': [0, 0, 0, 1]}}},"
    " {'name': 'c', 'parent': 'b', 'properties': {'translation': [1, 0, 0]}}],"
    " 'sequences': [{'name': 'rear', 'duration': 2, 'markers': [{'time': 1, 'name': 'half'}], 'tracks': ["
    " {'target': 'a', 'property': 'translation', 'sections': [{'keys': ["
    "  {'time': 0, 'value': [0, 0, 0]}, {'time': 2, 'value': [0, 0, 4]}]}]},"
    " {'target': 'b', 'property': 'rotation', 'sections': [{'keys': ["
    "  {'time': 0, 'value': [0, 0, 0, 1]}, {'time': 2, 'value': [0, 0, 1, 1]}]}]},"
    " {'target': 'a', 'property': 'glow', 'sections': [{'keys': [{'time': 0, 'value': 1}]}]},"
    " {'events': [{'time': 0.5, 'name': 'hiss'}]}]}]}";

/* Three times as long, and bent at rest. */
static const char eel[] =
    "{'reel': 2, 'targets': [{'name': 'x', 'properties': {'translation': [0, 5, 0]}},"
    " {'name': 'y', 'parent': 'x', 'properties': {'translation': [5, 0, 0]}},"
    " {'name': 'z', 'parent': 'y', 'properties': {'translation': [0.8, -0.6, 0]}}] %s}";
/* clang-format on */

TEST(a_given_map_serves_any_creature_and_events_come_along)
{
    reel_document *model = load(json(eel, ""));
    reel_retarget_desc desc = first_clip_of(load(json(snake)));
    reel_error error;
    ASSERT_STATUS(reel_sequence_retarget(model, &desc, NULL, &error), REEL_ERROR_NOT_FOUND);
    ASSERT_CONTAINS(error.message, "give a bone map");

    reel_name_pair bones[] = {{"a", "x"}, {"b", "y"}, {"c", "w"}};
    desc.bones = bones;
    desc.bone_count = 3;
    ASSERT_STATUS(reel_sequence_retarget(model, &desc, NULL, &error), REEL_ERROR_NOT_FOUND);
    ASSERT_CONTAINS(error.message, "\"w\", which is no node of the model");
    bones[2].in_document = "y";
    ASSERT_STATUS(reel_sequence_retarget(model, &desc, NULL, &error), REEL_ERROR_DUPLICATE);
    bones[2].in_document = "z";
    blob warnings = {0};
    desc.warnings = blob_log(&warnings);
    retarget(model, &desc);
    ASSERT_CONTAINS(warnings.data, "without 1 track that moves no node, such as \"a/glow\"");
    assert_same(position(model, "z", 0), (vec3){6, 5, 0}, 1e-5);
    assert_same(position(model, "z", SECOND), (vec3){5 + sqrt(0.5), 5 + sqrt(0.5), 6}, 1e-5);
    ASSERT_CONTAINS(saved(model).data, "hiss");
    ASSERT_CONTAINS(saved(model).data, "half");
}

/* The snake, whose middle joint turns a quarter in a second. */
static const char snake_bvh[] =
    "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition\n"
    "JOINT b { OFFSET 1 0 0 CHANNELS 3 Zrotation Xrotation Yrotation End Site { OFFSET 1 0 0 } } "
    "}\n"
    "MOTION\nFrames: 2\nFrame Time: 1\n0 0 0 0 0 0\n0 0 4 90 0 0\n";

static const char *write_eel(const char *fields)
{
    write_scratch("snake.bvh", json(snake_bvh));
    return write_scratch("eel.json",
                         json(eel, json(", 'imports': [{'file': 'snake.bvh', %s}]", fields).data));
}

#define EEL_MAP "'retarget': {'a': 'x', 'b': 'y', 'b_end': 'z'}"

TEST_LOOP(an_import_retargets_and_a_linked_one_saves_its_map, 2)
{
    const bool is_linked = iteration == 1;
    reel_document *model = load_path(
        write_eel(is_linked ? "'linked': true, 'prefix': 'my.', 'onto': 'x', " EEL_MAP : EEL_MAP));
    ck_assert_uint_eq(reel_target_count(model), 3);
    ck_assert_str_eq(sequence_desc(model, 0).name, is_linked ? "my.snake" : "snake");
    assert_same(position(model, "z", SECOND), (vec3){5, 6, 12}, 1e-5);
    const blob text = saved(model);
    ck_assert(!strstr(text.data, "keys") == is_linked);
    ck_assert(!strstr(text.data, json("'b_end': 'z'").data) == !is_linked);
    reel_document *again = load_path(write_scratch("again.json", text));
    assert_equal_text(saved(again), text);
    assert_same(position(again, "z", SECOND), (vec3){5, 6, 12}, 1e-5);
}

TEST(a_reload_follows_the_file_and_a_missing_one_leaves_the_model_alone)
{
    const blob path = json("%s", write_eel("'linked': true, " EEL_MAP));
    reel_document *model = load_path(path.data);
    write_scratch("snake.bvh", replaced(json(snake_bvh), "4 90", "2 -90"));
    reel_import import = reel_import_at(model, 0);
    ASSERT_OK(reel_document_link(model, &import, NULL, path.data, NULL, NULL));
    assert_same(position(model, "z", SECOND), (vec3){5, 4, 6}, 1e-5);
    ASSERT_OK(reel_document_undo(model));
    assert_same(position(model, "z", SECOND), (vec3){5, 6, 12}, 1e-5);
    ASSERT_OK(reel_import_remove(model, import));
    assert_equal_documents(model, load(json(eel, "")));

    ck_assert_int_eq(remove(scratch_path("snake.bvh")), 0);
    const loaded offline = try_load_path(path.data, NULL);
    ASSERT_CONTAINS(offline.warnings.data, "the import is offline");
    ASSERT_CONTAINS(saved(offline.document).data, json("'b_end': 'z'").data);
}

/* The arm, 100 long, rises by 200 and turns to +y. The crane's root has no properties. */
TEST(a_clip_adds_the_properties_that_the_model_lacks)
{
    const reel_document *model = load_path(test_source_path("tests/formats/data/retargeted.json"));
    assert_same(position(model, "hook", SECOND), (vec3){0, 9, 0}, 1e-5);
    ck_assert_ptr_null(strstr(saved(model).data, "rotation"));
}

TEST_LOOP(a_bad_import_is_refused, 6)
{
    static const char *const cases[][2] = {{"'retarget': 'yes'", "must be true, or a bone map"},
                                           {"'retarget': {}", "must be true, or a bone map"},
                                           {"'retarget': {'A': 'x'}", "\"A\", which is no node"},
                                           {"'onto': 'x'", "does not retarget"},
                                           {"'scale': 2, " EEL_MAP, "no parent, scale or renames"},
                                           {"'onto': 'y', " EEL_MAP, "not under \"y\""}};
    const loaded result = try_load_path(write_eel(cases[iteration][0]), NULL);
    ck_assert_int_ne(result.status, REEL_OK);
    ASSERT_CONTAINS(result.error.message, cases[iteration][1]);
}

TEST_LOOP(a_failed_allocation_changes_nothing, 2)
{
    const blob path = json("%s", write_eel(EEL_MAP));
    const reel_name_pair bones[] = {{"a", "x"}, {"b", "y"}};
    reel_retarget_desc direct = first_clip_of(load(json(snake)));
    reel_import_desc linked = reel_import_defaults();
    linked.file = "snake.bvh";
    linked.retarget = true;
    linked.bones = direct.bones = bones;
    linked.bone_count = direct.bone_count = 2;
    for (size_t skipped = 0, failures = 1; failures > 0; skipped++) {
        test_heap heap = {0};
        reel_document_desc limits = reel_document_defaults();
        reel_load_desc desc = reel_load_defaults();
        limits.allocator = test_heap_allocator(&heap);
        desc.document = &limits;
        const blob text = json(eel, "");
        reel_document *model = NULL;
        ASSERT_OK(reel_document_load_memory(text.data, text.size, NULL, &desc, &model, NULL));
        const blob before = inventory(model);
        test_heap_fail_at(&heap, skipped);
        const reel_status status =
            iteration == 0
                ? reel_sequence_retarget(model, &direct, NULL, NULL)
                : reel_document_link(model, &(reel_import){0}, &linked, path.data, NULL, NULL);
        test_heap_stop_failing(&heap);
        failures = heap.failures;
        ck_assert(status == REEL_OK || (status == REEL_ERROR_MEMORY && failures > 0));
        if (status != REEL_OK)
            assert_equal_text(inventory(model), before);
        else
            ck_assert_uint_eq(reel_sequence_count(model), 1);
        reel_document_destroy(model);
        ASSERT_NO_LEAKS(&heap);
    }
}
