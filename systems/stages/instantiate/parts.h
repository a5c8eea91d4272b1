/* Makes a player's parts agree with a walk, in steps. A part that still applies keeps its entity.
 */
#ifndef REEL_STAGES_PARTS_H
#define REEL_STAGES_PARTS_H

#include "systems/scene/scene.h"
#include "systems/scene/section.h"
#include "systems/timeline/walk.h"

/* Planning counts its work in steps of about ten nanoseconds, and pauses when they are used up. */
enum {
    REEL_WORK_AT_ONCE = 1000,
    REEL_WORK_LOOKUP = 2,
    REEL_WORK_STRUCTURE = 6 /* creating, moving or destroying an entity */
};

typedef enum reel_matching_step {
    REEL_MATCH_IN_ORDER, /* the parts are compared with the visits, which usually is all */
    REEL_MATCH_INDEX,    /* from the first difference on, the old parts go into a table */
    REEL_MATCH_BY_KEY,   /* the other visits find their parts there, or get new ones */
    REEL_MATCH_SWEEP,    /* the parts that nothing found are destroyed */
    REEL_MATCH_DONE
} reel_matching_step;

/* Empty when zeroed, and it keeps its memory. */
typedef struct reel_matching {
    reel_matching_step step;
    bool takes_cues;
    bool is_additive;       /* the caller sets this, and */
    const float *reference; /* the pose that it then takes off, or NULL */
    bool has_cues;          /* it met some, whether or not it took them */
    reel_entity player;
    reel_entity last;          /* the last old part that was looked at, parents first */
    reel_entity_list entities; /* by visit; zero for one that needs no part */
    reel_entity_list leftovers;
    reel_table leftovers_by_key;
} reel_matching;

void reel_matching_begin(const reel_allocator *allocator, reel_matching *matching,
                         reel_entity player, bool takes_cues);

/* Goes on until it is done or `*work` is used up. */
reel_status reel_matching_continue(reel_scene *scene, reel_matching *matching,
                                   const reel_walk *walk, long *work);

void reel_matching_release(const reel_allocator *allocator, reel_matching *matching);

#endif
