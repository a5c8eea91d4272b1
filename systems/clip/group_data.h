/* The inside of a group: what the sampling kernel does, in order. */
#ifndef REEL_CLIP_GROUP_DATA_H
#define REEL_CLIP_GROUP_DATA_H

#include "systems/clip/group.h"
#include "systems/clip/pack.h"
#include "systems/pose/euler.h"

/* Sampling one pack into one block. */
typedef struct reel_group_step {
    reel_pack *pack;
    const float *table; /* the pack's rows, if it is a wide table with no still lane */
    uint32_t offset;    /* in the samples */

    /* A batch is one step, or a run of like ones whose lanes all have the same key times, so that
     * one search serves them all. Its first step has its length. */
    uint16_t batch_length;
    uint8_t method, kind;
} reel_group_step;

/* A channel that packs get right only from `from` to `to`, if ever. At other times it is sampled on
 * its own, over what they wrote. */
typedef struct reel_unpacked_channel {
    reel_ticks from, to;
    uint32_t channel;
    uint32_t offset; /* in the samples */
} reel_unpacked_channel;

/* Euler angles are sampled as vectors, into a block that no move reads, and then converted. */
typedef struct reel_euler_block {
    uint32_t angles, rotations; /* offsets in the samples */
    reel_euler_lanes lanes;
} reel_euler_block;

typedef struct reel_group_data {
    reel_counted counted;
    uint32_t *sources; /* by channel: its offset in the samples */
    reel_unpacked_channel *unpacked;
    const float *first_keys; /* samples to take off, or NULL */
    reel_euler_block *eulers;
    uint32_t step_count, unpacked_count, euler_count;
    bool needs_finishing; /* it has unpacked channels, Euler angles or first keys */
    reel_group group;
    reel_group_step steps[]; /* one for each move and each block of angles */
} reel_group_data;

static inline reel_group_data *reel_group_data_of(const reel_group *group)
{
    return (reel_group_data *)((char *)group - offsetof(reel_group_data, group));
}

#endif
