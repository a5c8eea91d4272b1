/* Which camera is live, through any depth of shots. */
#ifndef REEL_TIMELINE_CAMERA_H
#define REEL_TIMELINE_CAMERA_H

#include "systems/timeline/walk.h"

typedef struct reel_live_cut {
    const reel_timeline_event *cut; /* NULL if there has been none */
    const reel_timeline *timeline;  /* that has it */
    const reel_entry *shot;         /* that plays that timeline, or NULL */
    uint32_t camera;                /* its target, as it is called at the root */
} reel_live_cut;

/* Each active sequence of a finished walk offers its own last cut. The highest bias wins, and on a
 * tie the later. */
reel_live_cut reel_walk_cut(const reel_walk *walk);

#endif
