#include "systems/timeline/camera.h"

reel_live_cut reel_walk_cut(const reel_walk *walk)
{
    const reel_timeline *root = reel_walk_timeline(walk, REEL_NO_INDEX);
    const reel_timeline_event *cut = reel_timeline_cut_at(root, walk->time);
    reel_live_cut live = {cut, root, NULL, cut ? cut->camera : REEL_NO_INDEX};
    int64_t highest = cut ? 0 : INT64_MIN;
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const reel_visit *visit = &walk->visits.items[at];
        const reel_nesting *nesting = visit->entry->nesting;
        if (visit->entry->kind != REEL_ENTRY_SEQUENCE || visit->kept_index != REEL_NOT_KEPT ||
            visit->bias + nesting->bias < highest)
            continue;
        const reel_timeline *inner = reel_walk_timeline(walk, at);
        cut = reel_timeline_cut_at(inner, visit->inner_time);
        if (!cut)
            continue;
        highest = visit->bias + nesting->bias;
        live =
            (reel_live_cut){cut, inner, visit->entry,
                            reel_walk_rename(walk, at, reel_nesting_rename(nesting, cut->camera))};
    }
    return live;
}
