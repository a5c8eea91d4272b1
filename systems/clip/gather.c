/* Sampling straight from curves. Each lane's pair of keys is loaded as it was authored, and the
 * loads are transposed into rows. */
#include "systems/clip/interpolate.h"

/* Where a pack's lanes are in their curves. */
typedef struct cursor {
    position at[ROW_PARTS];
    uint32_t keys[REEL_LANES];
} cursor;

/* In a brief pack the low halves of the times are enough, and vectors can convert those. */
REEL_INLINE position locate_brief(const reel_ticks *const *times, const uint8_t *keys,
                                  reel_ticks time)
{
    enum {
        LOW_HALF = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    };
    const void *pairs[VECTOR_LANES];
    vector halves[4];
    FOR_EACH (lane, VECTOR_LANES)
        pairs[lane] = times[lane] + keys[lane];
    gather(pairs, halves);
    const uint_vector start = (uint_vector)halves[LOW_HALF];
    const uint_vector end = (uint_vector)halves[2 + LOW_HALF];
    return position_of(__builtin_convertvector((int_vector)((uint32_t)time - start), vector),
                       __builtin_convertvector((int_vector)(end - start), vector));
}

static void locate_each(const reel_pack *pack, reel_ticks time, cursor *found)
{
    FOR_EACH (part, ROW_PARTS) {
        vector elapsed = {0};
        vector length = {0};
        FOR_EACH (i, VECTOR_LANES) {
            const size_t lane = part * VECTOR_LANES + i;
            const reel_ticks *pair = pack->sources->times[lane] + found->keys[lane];
            elapsed[i] = (float)(time - pair[0]);
            length[i] = (float)(pair[1] - pair[0]);
        }
        found->at[part] = position_of(elapsed, length);
    }
}

/* All the searches come first: none then waits behind another pack's loads. */
static void locate_merged(const reel_group_step *steps, size_t count, reel_ticks time,
                          cursor *found)
{
    const uint8_t *keys[REEL_MOST_BATCH_STEPS];
    reel_ticks clamped[REEL_MOST_BATCH_STEPS];
    for (size_t s = 0; s < count; s++) {
        const reel_pack *pack = steps[s].pack;
        clamped[s] = reel_time_index_clamp(&pack->index, time);
        keys[s] = pack->keys + reel_time_index_find(&pack->index, clamped[s]) * REEL_LANES;
    }
    for (size_t s = 0; s < count; s++) {
        const reel_pack *pack = steps[s].pack;
        widen_row(keys[s], found[s].keys);
        if (!pack->brief) {
            locate_each(pack, time, &found[s]);
            continue;
        }
        FOR_EACH (part, ROW_PARTS)
            found[s].at[part] = locate_brief(pack->sources->times + part * VECTOR_LANES,
                                             keys[s] + part * VECTOR_LANES, clamped[s]);
    }
}

static void locate_searched(const reel_pack *pack, reel_ticks time, cursor *found)
{
    for (size_t lane = 0; lane < REEL_LANES; lane++) {
        const bool moving = pack->moving >> lane & 1;
        found->keys[lane] = moving ? reel_curve_find_key(pack->lanes.curves[lane], time) : 0;
    }
    locate_each(pack, time, found);
}

/* Loads each lane's key from one array of its curve, and the key after it from another. */
REEL_INLINE void gather_pairs(size_t rows, const float *const *firsts, const float *const *seconds,
                              const uint32_t *widths, const size_t keys[VECTOR_LANES],
                              vector first[4], vector second[4])
{
    const void *at_key[VECTOR_LANES];
    const void *at_next[VECTOR_LANES];
    FOR_EACH (lane, VECTOR_LANES) {
        const size_t width = rows == REEL_BLOCK_SCALAR ? widths[lane] : rows;
        at_key[lane] = firsts[lane] + keys[lane] * width;
        at_next[lane] = seconds[lane] + keys[lane] * width + width;
    }
    gather(at_key, first);
    gather(at_next, second);
}

/* Samples a vector of a pack's lanes, from `first` on, straight from their curves. */
REEL_INLINE void sample_lanes(size_t rows, bool cubic, const reel_pack *pack, size_t first,
                              const size_t keys[VECTOR_LANES], position at, float *block)
{
    const float *const *values = pack->sources->values + first;
    const uint32_t *widths = pack->sources->widths + first;
    vector from[4];
    vector to[4];
    vector value[4];
    gather_pairs(rows, values, values, widths, keys, from, to);

    if (cubic) {
        const reel_hermite basis = reel_hermite_at(at.progress, at.length);
        vector out[4];
        vector in[4];
        gather_pairs(rows, pack->slopes->out + first, pack->slopes->in + first, widths, keys, out,
                     in);
        FOR_EACH (c, rows)
            value[c] = reel_hermite_value(basis, from[c], to[c], out[c], in[c]);
        if (rows == REEL_BLOCK_ROTATION)
            normalise(value);
    } else {
        if (rows == REEL_BLOCK_ROTATION && pack->needs_normalising) {
            normalise(from);
            normalise(to);
        }
        if (pack->stepping)
            at.progress = keep(~mask_of_bits((unsigned)pack->stepping >> first), at.progress);
        interpolate(rows, from, to, at.progress, value);
    }
    hold_still_lanes(rows, pack, first, value);
    store_rows(block + first, rows, value);
}

/* With `shared`, the first cursor's first lane serves every lane of every step. */
REEL_INLINE void sample_steps(size_t rows, bool cubic, bool shared, const reel_group_step *begin,
                              const reel_group_step *end, const cursor *found, float *samples)
{
    for (const reel_group_step *step = begin; step < end; step++, found += !shared) {
        for (size_t part = 0; part < ROW_PARTS; part++) {
            size_t keys[VECTOR_LANES];
            FOR_EACH (i, VECTOR_LANES)
                keys[i] = found->keys[shared ? 0 : part * VECTOR_LANES + i];
            sample_lanes(rows, cubic, step->pack, part * VECTOR_LANES, keys,
                         found->at[shared ? 0 : part], samples + step->offset);
        }
    }
    if (!cubic)
        normalise_batch(rows, begin, end, samples);
}

/* Each case is compiled on its own, so that its loops unroll and its branches vanish. */
REEL_INLINE void sample_kind(size_t rows, const reel_group_step *begin, const reel_group_step *end,
                             const cursor *found, float *samples)
{
    const bool shared = begin->method == REEL_PACK_SHARED;
    if (begin->pack->slopes && shared)
        sample_steps(rows, true, true, begin, end, found, samples);
    else if (begin->pack->slopes)
        sample_steps(rows, true, false, begin, end, found, samples);
    else if (shared)
        sample_steps(rows, false, true, begin, end, found, samples);
    else
        sample_steps(rows, false, false, begin, end, found, samples);
}

void REEL_KERNEL(sample_curves)(const reel_group_step *begin, const reel_group_step *end,
                                reel_ticks time, float *samples)
{
    cursor found[REEL_MOST_BATCH_STEPS];
    if (begin->method == REEL_PACK_SHARED) {
        found->keys[0] = (uint32_t)locate_shared(&begin->pack->index, time, found->at);
    } else if (begin->method == REEL_PACK_MERGED) {
        locate_merged(begin, (size_t)(end - begin), time, found);
    } else {
        for (const reel_group_step *step = begin; step < end; step++)
            locate_searched(step->pack, time, &found[step - begin]);
    }

    if (begin->kind == REEL_BLOCK_ROTATION)
        sample_kind(REEL_BLOCK_ROTATION, begin, end, found, samples);
    else if (begin->kind == REEL_BLOCK_VECTOR)
        sample_kind(REEL_BLOCK_VECTOR, begin, end, found, samples);
    else
        sample_kind(REEL_BLOCK_SCALAR, begin, end, found, samples);
}
