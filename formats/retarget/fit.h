/* What retargeting works out from two rest poses alone. All of it is in the target's world.
 *
 * A target joint turns from its rest pose by its `correction`, which gives it the source's rest
 * pose, and then by the turn that its partner has made from there. */
#ifndef REEL_FORMATS_RETARGET_FIT_H
#define REEL_FORMATS_RETARGET_FIT_H

#include "formats/retarget/bone_map.h"

/* A target joint that has a partner. The others stay at rest on their parents. */
typedef struct reel_bone {
    uint32_t parent; /* the nearest above it, or zero */
    /* The one that it moves with. That is its parent, except for a foot that hangs from the root
     * while its partner hangs from a leg. */
    uint32_t carrier;
    quat correction;
} reel_bone;

typedef struct reel_fit {
    const reel_bone_map *map;
    reel_bone *bones; /* by target joint */
    quat heading;     /* from the source's world: quarter turns about the axes */
    double scale;     /* of the source's movements */
    double size;      /* a length of the target's, to judge small ones by */

    /* The rest is for humanoids, and zero for others. */
    uint32_t hips;
    uint32_t feet[2];
    vec3 up;
    double lift; /* of the hips, so that the corrected legs stand on the ground */
} reel_fit;

reel_fit reel_fit_make(const reel_place *place, const reel_bone_map *map);

/* Where a target joint's partner rests. */
static inline vec3 reel_fit_source_origin(const reel_fit *fit, uint32_t joint)
{
    const reel_bone_map *map = fit->map;
    return rotate(fit->heading, map->source.joints.items[map->target.partners[joint]].origin);
}

#endif
