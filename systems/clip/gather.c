/* Sampling straight from curves. Each lane's pair of keys is loaded as it was authored, and the
 * loads are transposed into rows. */
#include "systems/clip/interpolate.h"

/* Where a pack's lanes are in their curves. */
typedef struct cursor {
    position at[ROW_PARTS];
    uint32_t keys[REEL_LANES];
} cursor;

/* Where segments are short, the low halves of the times are enough, and vectors convert those. */
REEL_INLINE position locate_short(const reel_ticks *const *times, const uint32_t *keys,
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

static void locate_merged(const task *tasks, size_t count, cursor *found)
{
    for (size_t t = 0; t < count; t++) {
        const reel_time_index *index = &tasks[t].pack->index;
        const size_t entry =
            reel_time_index_find(index, reel_time_index_clamp(index, tasks[t].time));
        uint8_t keys[REEL_LANES];
        memcpy(keys, tasks[t].pack->keys + entry * REEL_LANES, sizeof keys);
        FOR_EACH (lane, REEL_LANES)
            found[t].keys[lane] = keys[lane];
    }
    for (size_t t = 0; t < count; t++) {
        const reel_pack *pack = tasks[t].pack;
        if (!pack->short_segments) {
            locate_each(pack, tasks[t].time, &found[t]);
            continue;
        }
        const reel_ticks clamped = reel_time_index_clamp(&pack->index, tasks[t].time);
        FOR_EACH (part, ROW_PARTS)
            found[t].at[part] = locate_short(pack->sources->times + part * VECTOR_LANES,
                                             found[t].keys + part * VECTOR_LANES, clamped);
    }
}

static void locate_searched(const task *tasks, size_t count, cursor *found)
{
    for (size_t t = 0; t < count; t++) {
        const reel_pack *pack = tasks[t].pack;
        for (size_t lane = 0; lane < REEL_LANES; lane++)
            found[t].keys[lane] = pack->moving >> lane & 1
                                      ? reel_curve_find_key(pack->lanes.curves[lane], tasks[t].time)
                                      : 0;
        locate_each(pack, tasks[t].time, &found[t]);
    }
}

/* Loads each lane's key from one array of its curve, and the key after it from another. */
REEL_INLINE void gather_pairs(size_t rows, const float *const *firsts, const float *const *seconds,
                              const uint32_t *widths, const uint32_t *keys, size_t stride,
                              vector first[4], vector second[4])
{
    /* Both keys of a lane are loaded together, or there would be too many addresses to keep. */
    FOR_EACH (i, 4) {
        const void *at_key[QUADS];
        const void *at_next[QUADS];
        FOR_EACH (q, QUADS) {
            const size_t lane = i + 4 * q;
            const size_t width = rows == REEL_BLOCK_SCALAR ? widths[lane] : rows;
            const size_t key = keys[lane * stride];
            at_key[q] = firsts[lane] + key * width;
            at_next[q] = seconds[lane] + key * width + width;
        }
        first[i] = load_quads(at_key);
        second[i] = load_quads(at_next);
    }
    transpose(first);
    transpose(second);
}

/* Samples a vector of a pack's lanes, from `first` on, straight from their curves. A `stride` of
 * zero gives them all one key. */
REEL_INLINE void sample_lanes(size_t rows, bool cubic, const reel_pack *pack, size_t first,
                              const uint32_t *keys, size_t stride, position at, float *block)
{
    const float *const *values = pack->sources->values + first;
    const uint32_t *widths = pack->sources->widths + first;
    vector from[4];
    vector to[4];
    vector value[4];
    gather_pairs(rows, values, values, widths, keys, stride, from, to);

    if (cubic) {
        const reel_hermite basis = reel_hermite_at(at.progress, at.length);
        vector out[4];
        vector in[4];
        gather_pairs(rows, pack->slopes->out + first, pack->slopes->in + first, widths, keys,
                     stride, out, in);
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

/* Each lane has a key of its own. These packs have no splines. */
REEL_INLINE void sample_apart(size_t rows, const task *tasks, size_t count, const cursor *found)
{
    for (size_t t = 0; t < count; t++) {
        for (size_t part = 0; part < ROW_PARTS; part++) {
            const size_t first = part * VECTOR_LANES;
            sample_lanes(rows, false, tasks[t].pack, first, found[t].keys + first, 1,
                         found[t].at[part], tasks[t].samples + tasks[t].step->offset);
        }
    }
}

REEL_INLINE void sample_shared(size_t rows, const task *batch, const cursor *found)
{
    FOR_EACH_STEP (step, batch) {
        for (size_t first = 0; first < REEL_LANES; first += VECTOR_LANES)
            sample_lanes(rows, step->pack->has_cubic, step->pack, first, found->keys, 0,
                         found->at[0], batch->samples + step->offset);
    }
}

REEL_INLINE void sample_curves(size_t rows, const task *tasks, size_t count)
{
    cursor found[MOST_TASKS];
    if (tasks->pack->method == REEL_PACK_SHARED) {
        for (size_t t = 0; t < count; t++)
            found[t].keys[0] =
                (uint32_t)locate_shared(&tasks[t].pack->index, tasks[t].time, found[t].at);
        for (size_t t = 0; t < count; t++)
            sample_shared(rows, &tasks[t], &found[t]);
    } else {
        (tasks->pack->method == REEL_PACK_MERGED ? locate_merged : locate_searched)(tasks, count,
                                                                                    found);
        sample_apart(rows, tasks, count, found);
    }
    /* Splines are normalised already, and this leaves them as they are. */
    if (rows == REEL_BLOCK_ROTATION)
        normalise_tasks(tasks, count);
}

void REEL_KERNEL(sample_curves)(const task *tasks, size_t count)
{
    WITH_ROWS(sample_curves, tasks, count);
}
