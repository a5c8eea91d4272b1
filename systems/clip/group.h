/* Channels that are active together, packed into vector lanes. Immutable and counted. */
#ifndef REEL_CLIP_GROUP_H
#define REEL_CLIP_GROUP_H

#include "systems/clip/curve.h"
#include "systems/pose/lanes.h"

/* The most lanes in a group, which keeps sampling one to a few microseconds. */
enum {
    REEL_GROUP_LANES = 512
};

/* One channel, or a stretch of a float array, and where it belongs in its document's pose. */
typedef struct reel_group_channel {
    const reel_curve *curve;
    reel_section section;
    uint32_t property; /* its index in the layout */
    reel_block_kind kind;
    uint32_t first_component, component_count; /* the stretch; all of it, unless kind is SCALAR */
    uint32_t destination;                      /* the pose offset of `first_component` */

    /* In a ROTATION channel, any order says that the curve is of three floats: Euler angles, which
     * are interpolated as they are and then become the lane's quaternion. */
    reel_euler_order euler;
} reel_group_channel;

static inline uint32_t reel_channel_lanes(const reel_group_channel *channel)
{
    return channel->kind == REEL_BLOCK_SCALAR ? channel->component_count : 1;
}

typedef struct reel_group {
    uint32_t channel_count;
    uint32_t move_count;
    uint32_t sample_floats; /* what sampling writes: whole rows, some of them scratch */
    uint32_t cost;          /* a guess at the nanoseconds that sampling and blending take */
    const reel_group_channel *channels; /* in order */
    const reel_move *moves; /* onto its own document's pose: lanes stay put, and none repeats */
} reel_group;

/* Packs channels, keeping a reference to their curves. With `from_first_key`, samples have the
 * first key's value taken off, as additive_from_base needs. NULL if memory ran out.
 *
 * It shares what `previous`, which may be NULL, packed from the very same curves. So an edit costs
 * only the eight lanes that it touched. */
const reel_group *reel_group_create(const reel_allocator *allocator, const reel_group *previous,
                                    const reel_group_channel *channels, uint32_t count,
                                    bool from_first_key);

void reel_group_retain(const reel_group *group);
void reel_group_release(const reel_group *group);

/* The offset in the samples of a channel's lane, in constant time. `lane` counts from
 * `first_component` in a SCALAR channel, and is otherwise zero. */
uint32_t reel_group_source(const reel_group *group, uint32_t channel, uint32_t lane);

#endif
