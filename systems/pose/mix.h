/* The weighted sum that every way of blending shares, so that all give the same bits. */
#ifndef REEL_POSE_MIX_H
#define REEL_POSE_MIX_H

#include "systems/pose/block.h"

REEL_INLINE void mix_begin(size_t rows, vector sum[4], const vector value[4], vector weight)
{
    FOR_EACH (c, rows)
        sum[c] = value[c] * weight;
}

/* A rotation takes the side of the sum so far, so one of almost no weight decides nothing. */
REEL_INLINE void mix_add(size_t rows, vector sum[4], const vector value[4], vector weight)
{
    if (rows == REEL_BLOCK_ROTATION)
        weight = negate_where(reel_dot(sum, value) < 0, weight);
    FOR_EACH (c, rows)
        sum[c] += value[c] * weight;
}

#endif
