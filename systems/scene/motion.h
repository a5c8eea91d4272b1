/* The components of a rig that takes its players' root motion, and of those players. */
#ifndef REEL_SCENE_MOTION_H
#define REEL_SCENE_MOTION_H

#include "systems/scene/player.h"

typedef struct reel_rig_motion {
    const char *node; /* the rig's document's string; NULL while it takes none */
    uint32_t axes;
    uint64_t advances;       /* how many of the host's it has been through */
    reel_ticks time;         /* the host's, that those reached */
    reel_placement gathered; /* since it was last taken, in the space of the node's parent */

    /* That space in the rig's, in the base pose. */
    uint64_t layout; /* the serial of the version that it is of */
    float axes_of_parent[3][3], origin_of_parent[3];
    float scale_of_parent; /* below zero if it mirrors */
} reel_rig_motion;

/* A player's part in it. These are copies from its last change, so no flush can affect them. */
typedef struct reel_motion_source {
    reel_trailing_clock clock;
    reel_fade fade; /* with no duration, its weight is `fade.to` */
    bool takes_part;
    reel_root_cache cache;
} reel_motion_source;

#endif
