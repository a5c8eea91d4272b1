#include "formats/retarget/bone_map.h"

enum {
    /* Every walk up a skeleton is this short. */
    DEEPEST = 512,
    FINGER_JOINTS = 3
};

/* Does nothing if either is missing or taken. */
static void pair(reel_bone_map *map, uint32_t source, uint32_t target)
{
    if (!source || !target || map->source.partners[source] || map->target.partners[target])
        return;
    map->source.partners[source] = target;
    map->target.partners[target] = source;
    map->count++;
}

static uint32_t spine_length(const reel_mapped_skeleton *skeleton)
{
    const reel_joint *joints = skeleton->joints.items;
    const reel_humanoid *body = &skeleton->body;
    return body->chest ? joints[body->chest].depth - joints[body->hips].depth : 0;
}

/* The joint that lies `step` of `steps` of the way from the chest down to the hips. */
static uint32_t spine_joint(const reel_mapped_skeleton *skeleton, uint32_t step, uint32_t steps)
{
    uint32_t joint = skeleton->body.chest;
    for (uint32_t down = step * spine_length(skeleton) / steps; down > 0; down--)
        joint = skeleton->joints.items[joint].parent;
    return joint;
}

static void pair_fingers(reel_bone_map *map, uint32_t source, uint32_t target)
{
    for (size_t at = 0; at < FINGER_JOINTS && source && target; at++) {
        pair(map, source, target);
        source = reel_joint_main_child(&map->source.joints, source);
        target = reel_joint_main_child(&map->target.joints, target);
    }
}

static void pair_humanoids(reel_bone_map *map)
{
    const reel_humanoid *source = &map->source.body;
    const reel_humanoid *target = &map->target.body;
    pair(map, source->hips, target->hips);
    pair(map, source->neck, target->neck);
    pair(map, source->head, target->head);
    for (size_t side = 0; side < 2; side++) {
        for (size_t part = 0; part < REEL_LIMB_PARTS; part++)
            pair(map, source->limbs[side][part], target->limbs[side][part]);
        for (size_t finger = 0; finger < REEL_FINGERS; finger++)
            pair_fingers(map, source->fingers[side][finger], target->fingers[side][finger]);
    }
    const uint32_t lengths[] = {spine_length(&map->source), spine_length(&map->target)};
    const uint32_t steps = lengths[lengths[1] < lengths[0]];
    for (uint32_t step = 0; step < steps; step++)
        pair(map, spine_joint(&map->source, step, steps), spine_joint(&map->target, step, steps));
}

/* Two joints of one name are the same only if they hang from the same. A name that an importer made
 * up says little, so those must also have as many joints beneath them. */
static bool are_same(const reel_bone_map *map, uint32_t source, uint32_t target)
{
    const reel_joints *from = &map->source.joints;
    return map->source.partners[reel_mapped_parent(&map->source, source)] ==
               reel_mapped_parent(&map->target, target) &&
           (!strchr(from->items[source].name, '#') ||
            reel_joint_size(from, source) == reel_joint_size(&map->target.joints, target));
}

/* The target's name may have an import's prefix, which ends in a separator. */
static void pair_namesake(reel_bone_map *map, const reel_table *by_name, uint32_t target)
{
    const char *name = reel_joint_name_local(map->target.joints.items[target].name);
    for (; *name && !map->target.partners[target]; name += *name != '\0') {
        uint32_t source = 0;
        if (reel_table_find(by_name, reel_hash_string(0, name), &source) &&
            strcmp(reel_joint_name_local(map->source.joints.items[source].name), name) == 0 &&
            are_same(map, source, target))
            pair(map, source, target);
        name += strcspn(name, "._-/ ");
    }
}

static void pair_namesakes(const reel_place *place, reel_bone_map *map)
{
    const reel_allocator *allocator = &place->loader->allocator;
    reel_table by_name = {0};
    for (uint32_t joint = 1; joint < map->source.joints.count && reel_ok(place); joint++) {
        const uint64_t hash =
            reel_hash_string(0, reel_joint_name_local(map->source.joints.items[joint].name));
        if (!reel_table_find(&by_name, hash, &(uint32_t){0}))
            reel_allocated(place, reel_table_insert(allocator, &by_name, hash, joint));
    }
    for (uint32_t joint = map->top; joint < map->target.joints.items[map->top].end; joint++)
        pair_namesake(map, &by_name, joint);
    reel_table_release(allocator, &by_name);
}

static uint32_t find_unpaired(const reel_place *place, const reel_mapped_skeleton *skeleton,
                              const char *name, const char *owner)
{
    const reel_joints *joints = &skeleton->joints;
    const uint32_t joint = reel_joint_of(joints, reel_target_find(joints->document, name));
    if (!joint)
        reel_refuse(place, REEL_ERROR_NOT_FOUND,
                    "the bone map names \"%.100s\", which is no node of %s", name ? name : "",
                    owner);
    else if (skeleton->partners[joint])
        reel_refuse(place, REEL_ERROR_DUPLICATE, "the bone map names \"%.100s\" of %s twice", name,
                    owner);
    return joint;
}

static void pair_as_given(const reel_place *place, reel_bone_map *map, reel_name_pair names)
{
    const uint32_t source =
        find_unpaired(place, &map->source, names.in_file, "the clip's skeleton");
    const uint32_t target = find_unpaired(place, &map->target, names.in_document, "the model");
    if (target != map->top && !reel_joint_is_under(&map->target.joints, target, map->top))
        reel_refuse(place, REEL_ERROR_ARGUMENT,
                    "the bone map names \"%.100s\", which is not under \"%.100s\"",
                    map->target.joints.items[target].name, map->target.joints.items[map->top].name);
    pair(map, source, target);
}

static reel_mapped_skeleton read_skeleton(const reel_place *place, const reel_document *document)
{
    reel_mapped_skeleton skeleton = {.joints = reel_joints_read(place, document)};
    skeleton.partners = reel_scratch(place, skeleton.joints.count, sizeof *skeleton.partners);
    for (uint32_t joint = 1; joint < skeleton.joints.count && reel_ok(place); joint++)
        if (skeleton.joints.items[joint].depth > DEEPEST)
            reel_refuse(place, REEL_ERROR_LIMIT,
                        "node \"%.100s\" is more than %d deep, which is too deep to retarget",
                        skeleton.joints.items[joint].name, DEEPEST);
    return skeleton;
}

reel_bone_map reel_bone_map_make(const reel_place *place, const reel_document *source,
                                 const reel_document *target, reel_target onto,
                                 const reel_name_pair *pairs, size_t pair_count)
{
    reel_bone_map map = {.source = read_skeleton(place, source)};
    map.target = read_skeleton(place, target);
    map.top = reel_joint_of(&map.target.joints, onto);
    if (onto.id && !map.top)
        reel_refuse(place, REEL_ERROR_NOT_FOUND, "`onto` is no node of the model");
    if (!reel_ok(place))
        return map;
    for (size_t at = 0; at < pair_count && reel_ok(place); at++)
        pair_as_given(place, &map, pairs[at]);
    map.source.body = reel_humanoid_find(place, &map.source.joints, 0);
    map.target.body = reel_humanoid_find(place, &map.target.joints, map.top);
    if (pair_count == 0) {
        pair_humanoids(&map);
        pair_namesakes(place, &map);
    }
    return map;
}

void reel_bone_map_release(const reel_place *place, reel_bone_map *map)
{
    reel_joints_release(place, &map->source.joints);
    reel_joints_release(place, &map->target.joints);
}
