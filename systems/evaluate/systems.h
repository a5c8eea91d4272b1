/* The four systems that evaluate an island, and the hook that follows them. */
#ifndef REEL_EVALUATE_SYSTEMS_H
#define REEL_EVALUATE_SYSTEMS_H

#include "systems/rig/storage.h"

/* Over sections: reel_part. */
void reel_sample_rows(reel_context *context, const reel_view *view);

/* Over rigs: reel_rig_data, then reel_pose. */
void reel_blend_rows(reel_context *context, const reel_view *view);
void reel_world_rows(reel_context *context, const reel_view *view);
void reel_publish_rows(reel_context *context, const reel_view *view);

/* The scratch that blending a rig takes: a workspace, then its terms. */
static inline size_t reel_blend_scratch(const reel_layout *layout, size_t contributions)
{
    return REEL_WORKSPACE_POSES * reel_pose_bytes(layout) +
           reel_align_up(contributions * sizeof(reel_blend_input), REEL_SCRATCH_ALIGNMENT);
}

static inline reel_blend_input *reel_blend_terms(float *scratch, const reel_layout *layout)
{
    return (reel_blend_input *)(scratch + (size_t)REEL_WORKSPACE_POSES * layout->pose_floats);
}

reel_status reel_systems_add(reel_animator *animator);
void reel_systems_remove(reel_animator *animator);

/* The runner's hook: it tells the host what was published. */
void reel_commit_islands(void *user, const reel_entity *owners, size_t count);

#endif
