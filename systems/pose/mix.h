/* The weighted sum that every way of blending shares, so that all give the same bits. */
#ifndef REEL_POSE_MIX_H
#define REEL_POSE_MIX_H

#include "systems/pose/block.h"

typedef struct mix {
    vector sum[4];
    vector first[4]; /* rotations: the value whose side the others take */
} mix;

REEL_INLINE void mix_begin(size_t rows, mix *mixed, const vector value[4], vector weight)
{
    FOR_EACH (c, rows) {
        mixed->first[c] = value[c];
        mixed->sum[c] = value[c] * weight;
    }
}

REEL_INLINE void mix_add(size_t rows, mix *mixed, const vector value[4], vector weight)
{
    if (rows == REEL_BLOCK_ROTATION)
        weight = negate_where(reel_dot(mixed->first, value) < 0, weight);
    FOR_EACH (c, rows)
        mixed->sum[c] += value[c] * weight;
}

#endif
