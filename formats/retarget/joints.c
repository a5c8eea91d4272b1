#include "formats/retarget/joints.h"

uint32_t reel_joint_of(const reel_joints *joints, reel_target target)
{
    uint32_t joint = 0;
    return reel_table_find(&joints->by_target, target.id, &joint) ? joint : 0;
}

uint32_t reel_joints_meet(const reel_joints *joints, uint32_t a, uint32_t b)
{
    while (a != b && !reel_joint_is_under(joints, b, a))
        a = joints->items[a].parent;
    return a;
}

uint32_t reel_joint_main_child(const reel_joints *joints, uint32_t joint)
{
    uint32_t best = 0;
    REEL_EACH_CHILD(child, joints, joint)
    if (!best || reel_joint_size(joints, child) > reel_joint_size(joints, best))
        best = child;
    return best;
}

/* Says whether the target has any part of a transform. */
static bool read_parts(const reel_document *document, reel_target target, reel_trs *local)
{
    bool has_any = false;
    *local = reel_trs_identity();
    for (size_t part = 0; part < REEL_TRS_PARTS; part++) {
        reel_property_desc desc = reel_property_defaults();
        reel_value *own = &local->parts[part];
        if (reel_property_get(document, reel_property_find(document, target, reel_trs_names[part]),
                              &desc) != REEL_OK)
            continue;
        if (part == REEL_TRS_ROTATION && desc.euler != REEL_EULER_NONE)
            reel_rotation_from_euler(desc.value.as.floats, desc.euler, own->as.floats);
        else if (desc.value.type == own->type && desc.value.count == own->count)
            *own = desc.value;
        else
            continue;
        has_any = true;
    }
    return has_any;
}

static vec3 in_world(const reel_joint *parent, vec3 local)
{
    return plus(plus(scaled(parent->axes[0], local.x), scaled(parent->axes[1], local.y)),
                scaled(parent->axes[2], local.z));
}

static void place_joint(reel_joint *joint, const reel_joint *parent, const float *fixed)
{
    if (fixed)
        joint->local = reel_trs_from_matrix(fixed);
    const reel_value *parts = joint->local.parts;
    const quat rotation = quat_of(parts[REEL_TRS_ROTATION].as.floats);
    float matrix[16] = {0};
    for (size_t i = 0; i < 3; i++) {
        const vec3 own = scaled((vec3){i == 0, i == 1, i == 2}, parts[REEL_TRS_SCALE].as.floats[i]);
        const vec3 axis = in_world(parent, fixed ? vec3_of(fixed + 4 * i) : rotate(rotation, own));
        const vec3 direction = unit(axis);
        joint->axes[i] = axis;
        memcpy(matrix + 4 * i,
               (float[]){(float)direction.x, (float)direction.y, (float)direction.z},
               sizeof(float[3]));
    }
    joint->origin =
        plus(parent->origin, in_world(parent, vec3_of(parts[REEL_TRS_TRANSLATION].as.floats)));
    const reel_trs world = reel_trs_from_matrix(matrix);
    joint->turn = quat_of(world.parts[REEL_TRS_ROTATION].as.floats);
    joint->is_mirrored = world.parts[REEL_TRS_SCALE].as.floats[0] < 0;
}

/* A target's place among its siblings. Targets count from one here, and zero is the world. */
typedef struct family {
    uint32_t first_child, next_sibling;
    uint32_t parent;
    uint32_t joint;
} family;

static reel_target_desc target_at(const reel_document *document, uint32_t number)
{
    reel_target_desc desc = reel_target_defaults();
    (void)reel_target_get(document, reel_target_at(document, number - 1), &desc);
    return desc;
}

/* Meanwhile `by_target` has each target's number. */
static void link_families(const reel_place *place, reel_joints *joints, family *families,
                          uint32_t count)
{
    for (uint32_t number = 1; number <= count && reel_ok(place); number++)
        reel_allocated(place,
                       reel_table_insert(&place->loader->allocator, &joints->by_target,
                                         reel_target_at(joints->document, number - 1).id, number));
    for (uint32_t number = count; number > 0; number--) {
        const uint32_t parent = reel_joint_of(joints, target_at(joints->document, number).parent);
        families[number].parent = parent;
        families[number].next_sibling = families[parent].first_child;
        families[parent].first_child = number;
    }
    reel_table_clear(&joints->by_target);
}

/* Zero for a target that is no node, or one that is offline and has nothing beneath it. */
static uint32_t add_joint(const reel_place *place, reel_joints *joints, const family *families,
                          uint32_t number)
{
    const reel_target_desc desc = target_at(joints->document, number);
    const uint32_t parent = families[families[number].parent].joint;
    reel_joint joint = {.target = reel_target_at(joints->document, number - 1),
                        .name = desc.name,
                        .parent = parent,
                        .depth = joints->items[parent].depth + 1};
    const bool has_parts = read_parts(joints->document, joint.target, &joint.local);
    if (!families[number].first_child &&
        (desc.link.offline || !(has_parts || desc.node || desc.matrix || parent)))
        return 0;
    place_joint(&joint, &joints->items[parent], desc.matrix);
    joints->items[joints->count] = joint;
    reel_allocated(place, reel_table_insert(&place->loader->allocator, &joints->by_target,
                                            joint.target.id, joints->count));
    return joints->count++;
}

reel_joints reel_joints_read(const reel_place *place, const reel_document *document)
{
    const uint32_t targets = (uint32_t)reel_target_count(document);
    reel_joints joints = {document, reel_scratch(place, targets + 1, sizeof(reel_joint)), 1, {0}};
    family *families = reel_scratch(place, targets + 1, sizeof *families);
    if (!reel_ok(place))
        return joints;
    joints.items[0] =
        (reel_joint){.name = "", .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .turn = NO_TURN};
    link_families(place, &joints, families, targets);
    for (uint32_t number = families[0].first_child; number && reel_ok(place);) {
        families[number].joint = add_joint(place, &joints, families, number);
        uint32_t next = families[number].first_child;
        for (; !next && number; number = families[number].parent) {
            joints.items[families[number].joint].end = joints.count;
            next = families[number].next_sibling;
        }
        number = next;
    }
    joints.items[0].end = joints.count;
    return joints;
}

void reel_joints_release(const reel_place *place, reel_joints *joints)
{
    reel_table_release(&place->loader->allocator, &joints->by_target);
}

double reel_lowest_under(const reel_joints *joints, const uint32_t feet[2], vec3 up)
{
    double lowest = INFINITY;
    for (size_t side = 0; side < 2; side++)
        for (uint32_t joint = feet[side]; joint < joints->items[feet[side]].end; joint++)
            lowest = fmin(lowest, dot(up, joints->items[joint].origin));
    return lowest;
}
