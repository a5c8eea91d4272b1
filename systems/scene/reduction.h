/* What a level of detail leaves of a rig: the nodes that a mask keeps, with their ancestors and the
 * roots. Rigs of one layout share it, and they share the smaller groups that it makes of clips. */
#ifndef REEL_SCENE_REDUCTION_H
#define REEL_SCENE_REDUCTION_H

#include "systems/scene/assets.h"

#include <reel/rig.h>

/* Its layout's version owns it. */
typedef struct reel_reduction {
    struct reel_reduction *next;
    const reel_layout *layout;
    const reel_layout_mask *mask;
    uint64_t serial;
    reel_skeleton skeleton; /* of the nodes that are kept */
    uint32_t *carriers;     /* by node: itself, or the nearest ancestor that is kept */
    _Alignas(REEL_CACHE_LINE)
        reel_matrix offsets[]; /* by node: where a dropped one rests on its carrier */
} reel_reduction;

/* Both give NULL if memory ran out. */
const reel_reduction *reel_reduction_for(reel_assets *assets, reel_layout_version *version,
                                         const reel_layout_mask *mask,
                                         const reel_pose_kernels *kernels);

/* A VALUES entry of a version, without the channels of dropped nodes. The version owns it. */
const reel_entry *reel_reduced_entry(reel_assets *assets, reel_asset_version *version,
                                     const reel_reduction *reduction, const reel_entry *entry);

void reel_reductions_release(const reel_allocator *allocator, reel_reduction *first);
void reel_reduced_entries_release(const reel_allocator *allocator, reel_asset_version *version);

#endif
