#include "systems/compiled/stored_revision.h"

static reel_stored_revision *stored_of(const reel_revision *revision)
{
    return (reel_stored_revision *)((char *)revision - offsetof(reel_stored_revision, view));
}

uint32_t reel_revision_find(const reel_revision *revision, reel_sequence sequence)
{
    uint32_t index;
    return reel_table_find(&stored_of(revision)->indexes, sequence.id, &index) ? index
                                                                               : REEL_NO_INDEX;
}

const reel_stride *reel_revision_stride(const reel_revision *revision, const reel_nesting *nesting)
{
    for (uint32_t i = 0; nesting->root_motion != REEL_NO_INDEX && i < revision->stride_count; i++) {
        const reel_stride *stride = &revision->strides[i];
        if (stride->timeline == nesting->timeline && stride->target == nesting->root_motion &&
            stride->axes == nesting->root_motion_axes)
            return stride;
    }
    return NULL;
}

void reel_revision_retain(const reel_revision *revision)
{
    if (revision)
        reel_counted_retain(&stored_of(revision)->counted);
}

void reel_revision_release(const reel_revision *revision)
{
    if (!revision)
        return;
    reel_stored_revision *stored = stored_of(revision);
    if (!reel_counted_drop(&stored->counted))
        return;
    for (uint32_t i = 0; i < revision->timeline_count; i++)
        reel_timeline_release(reel_stored_timeline_of(revision->timelines[i]));
    reel_layout_release(revision->layout);
    reel_table_release(&stored->counted.allocator, &stored->indexes);
    REEL_ARRAY_RELEASE(&stored->counted.allocator, &stored->strides);
    reel_counted_destroy(&stored->counted);
}
