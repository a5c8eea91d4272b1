/* The entities beneath a player: one for each section and sub-sequence that applies at its time. */
#ifndef REEL_EVALUATE_PARTS_H
#define REEL_EVALUATE_PARTS_H

#include "systems/animator/state.h"
#include "systems/timeline/walk.h"

/* The moment of a player or a sub-sequence that the update under way shows. */
typedef struct reel_instance {
    reel_ticks time;
    float weight; /* with its ancestors' */
} reel_instance;

typedef struct reel_part {
    const reel_entry *entry;
    reel_entity holder; /* its parent, which is an instance */
    uint64_t key;       /* the same for the same section in every revision */

    /* What the sample system leaves for the blend system. It counts only within its slice. */
    const float *samples;
    uint32_t slice; /* its low bits */
    float weight;   /* with zero there are no samples */
} reel_part;

typedef enum reel_matching_stage {
    REEL_MATCH_IN_ORDER, /* the parts are compared with the visits, which usually is all */
    REEL_MATCH_INDEX,    /* from the first difference on, the old parts go into a table */
    REEL_MATCH_BY_KEY,   /* the other visits find their parts there, or get new ones */
    REEL_MATCH_SWEEP,    /* the parts that nothing found are destroyed */
    REEL_MATCH_DONE
} reel_matching_stage;

/* Makes a player's parts agree with a walk, in steps. A part that still applies keeps its entity.
 * Empty when zeroed, and it keeps its memory. */
typedef struct reel_matching {
    reel_matching_stage stage;
    bool has_changed;
    bool follows_time; /* some part has a time of its own, which only a plan can write */
    reel_entity player;
    reel_entity last;          /* the last old part that was looked at, parents first */
    reel_entity_list entities; /* by visit; zero for a custom section of an unknown type */
    reel_entity_list leftovers;
    reel_table leftovers_by_key;
} reel_matching;

void reel_matching_begin(const reel_allocator *allocator, reel_matching *matching,
                         reel_entity player);

/* Goes on until it is done or `*work` is used up. */
reel_status reel_matching_continue(reel_animator *animator, reel_matching *matching,
                                   const reel_walk *walk, long *work);

void reel_matching_release(const reel_allocator *allocator, reel_matching *matching);

#endif
