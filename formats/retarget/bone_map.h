/* Which joint of a target skeleton follows which of a source. */
#ifndef REEL_FORMATS_RETARGET_BONE_MAP_H
#define REEL_FORMATS_RETARGET_BONE_MAP_H

#include "formats/retarget/humanoid.h"

typedef struct reel_mapped_skeleton {
    reel_joints joints;
    reel_humanoid body;
    uint32_t *partners; /* by joint: the other skeleton's, or zero */
} reel_mapped_skeleton;

typedef struct reel_bone_map {
    reel_mapped_skeleton source, target;
    uint32_t top; /* The target's joints are this one and those beneath it. */
    size_t count;
} reel_bone_map;

/* From pairs of names or, with none, as suggested. Release it even if the load has failed. */
reel_bone_map reel_bone_map_make(const reel_place *place, const reel_document *source,
                                 const reel_document *target, reel_target onto,
                                 const reel_name_pair *pairs, size_t pair_count);

void reel_bone_map_release(const reel_place *place, reel_bone_map *map);

/* The nearest joint above that has a partner, or zero. */
static inline uint32_t reel_mapped_parent(const reel_mapped_skeleton *skeleton, uint32_t joint)
{
    do
        joint = skeleton->joints.items[joint].parent;
    while (joint && !skeleton->partners[joint]);
    return joint;
}

#endif
