/* The components of a player's parts: the entities beneath it, one for each section and
 * sub-sequence that applies at its time. */
#ifndef REEL_SCENE_SECTION_H
#define REEL_SCENE_SECTION_H

#include "systems/compiled/timeline.h"

#include <reel/entity.h>

/* The moment of a player or a sub-sequence that the update under way shows. */
typedef struct reel_instance {
    reel_ticks time;
    float weight; /* with its ancestors' */
} reel_instance;

typedef struct reel_part {
    const reel_entry *entry;
    reel_entity holder; /* its parent, which is an instance */
    uint64_t key;       /* the same for the same section in every revision */
} reel_part;

/* What the sample system leaves for the blend system. It counts only within its slice. */
typedef struct reel_samples {
    float *values;
    uint32_t slice; /* its low bits */
    float weight;   /* with zero there are no values */
} reel_samples;

/* On each section of an additive player. */
typedef struct reel_difference {
    reel_entity player;
    const float *reference; /* the player's, or NULL */
    reel_blend blend;       /* its own or a sub-sequence's, without the player's */
} reel_difference;

typedef struct reel_sub_sequence {
    reel_ticks duration; /* of the sequence that it plays */
    bool is_outermost;   /* its holder is no other sub-sequence */
} reel_sub_sequence;

/* A section of a host's track. */
typedef struct reel_cue_data {
    reel_component cue; /* that holds its reel_cue */
    uint32_t node;      /* its target's, or REEL_NO_INDEX */
    reel_entity rig;    /* that has its target */
    const char *target; /* good only while that rig lives */
} reel_cue_data;

static inline bool reel_samples_are_fresh(const reel_samples *samples, uint64_t slice)
{
    return samples && samples->slice == (uint32_t)slice && samples->weight > 0;
}

#endif
