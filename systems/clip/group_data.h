/* The inside of a group: what the sampling kernel does, in order. */
#ifndef REEL_CLIP_GROUP_DATA_H
#define REEL_CLIP_GROUP_DATA_H

#include "systems/clip/group.h"
#include "systems/clip/pack.h"

enum {
    REEL_MOST_BATCH_STEPS = 16
};

/* Sampling one pack into one block. */
typedef struct reel_group_step {
    reel_pack *pack;
    uint32_t offset; /* in the samples */

    /* A batch is a run of steps of one method and kind and, if their lanes share key times, with
     * the same ones, so that one search serves them all. Its first step has its length. */
    uint16_t batch_length;
    uint8_t method, kind;
} reel_group_step;

/* A channel that packs get right only from `from` to `to`, if ever. At other times it is sampled on
 * its own, over what they wrote. */
typedef struct reel_loose_channel {
    reel_ticks from, to;
    uint32_t channel;
} reel_loose_channel;

typedef struct reel_group_data {
    reel_counted counted;
    const uint32_t *sources; /* by channel: its offset in the samples */
    const reel_loose_channel *loose;
    const float *first_keys; /* samples to take off, or NULL */
    uint32_t loose_count;
    bool needs_finishing; /* it has loose channels or first keys, so the steps are not all */
    reel_group group;
    reel_group_step steps[]; /* one for each of the group's moves */
} reel_group_data;

static inline reel_group_data *reel_group_data_of(const reel_group *group)
{
    return (reel_group_data *)((char *)group - offsetof(reel_group_data, group));
}

#endif
