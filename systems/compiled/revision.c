#include "systems/compiled/revision.h"

uint32_t reel_revision_find(const reel_revision *revision, reel_sequence sequence)
{
    uint32_t index;
    return reel_table_find(&revision->timelines_by_id, sequence.id, &index) ? index : REEL_NO_INDEX;
}

const reel_stride *reel_revision_stride(const reel_revision *revision, const reel_nesting *nesting)
{
    for (size_t i = 0; nesting->root_motion != REEL_NO_INDEX && i < revision->strides.count; i++) {
        const reel_stride *stride = &revision->strides.items[i];
        if (stride->timeline == nesting->timeline && stride->target == nesting->root_motion &&
            stride->axes == nesting->root_motion_axes)
            return stride;
    }
    return NULL;
}

void reel_revision_retain(const reel_revision *revision)
{
    reel_refcounted_retain(revision);
}

void reel_revision_release(const reel_revision *revision)
{
    reel_refcounted_release(revision);
}
