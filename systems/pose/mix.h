/* The weighted sum that every way of blending shares, so that all give the same bits. */
#ifndef REEL_POSE_MIX_H
#define REEL_POSE_MIX_H

#include "systems/pose/block.h"
#include "systems/pose/kernels.h"

/* The others add or override, one by one. */
REEL_INLINE bool mixes(const reel_blend_input *input)
{
    return input->blend == REEL_BLEND_ABSOLUTE || input->blend == REEL_BLEND_RELATIVE;
}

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

/* mix_begin() in the lanes whose `total` weight so far is zero, and mix_add() in the others. */
REEL_INLINE void mix_next(size_t rows, const vector sum[4], vector total, const vector value[4],
                          vector weight, vector next[4])
{
    vector fresh[4];
    mix_begin(rows, fresh, value, weight);
    FOR_EACH (c, rows)
        next[c] = sum[c];
    mix_add(rows, next, value, weight);
    FOR_EACH (c, rows)
        next[c] = choose(total > 0, next[c], fresh[c]);
}

/* Lanes whose `total` weight is under one make it up with the value `beneath`. */
REEL_INLINE void mix_finish(size_t rows, vector sum[4], int_vector mask, vector total,
                            const vector beneath[4])
{
    vector topped_up[4];
    FOR_EACH (c, rows)
        topped_up[c] = sum[c];
    mix_add(rows, topped_up, beneath, 1.0F - total);
    FOR_EACH (c, rows)
        sum[c] = choose(total < 1.0F, topped_up[c], sum[c]);
    if (rows == REEL_BLOCK_ROTATION) {
        normalise_where(mask, sum);
    } else {
        FOR_EACH (c, rows)
            sum[c] /= maximum(total, splat(1));
    }
}

#endif
