/* The sampling kernel: a group's packs, batch by batch, into blocks of samples. */
#include "systems/curves/group_plan.h"
#include "systems/kernels/block.h"
#include "systems/kernels/variant.h"

/* Where each lane is in its segment. */
typedef struct position {
    vector progress;
    vector length; /* in ticks */
} position;

REEL_INLINE position position_of(vector elapsed, vector length)
{
    return (position){minimum(maximum(elapsed, splat(0)), length) / maximum(length, splat(1)),
                      length};
}

/* For lanes that share their key times: gives the key, and fills the position. */
REEL_INLINE size_t locate_shared(const reel_time_index *index, reel_ticks time, position *at)
{
    const size_t key = reel_time_index_find(index, reel_time_index_clamp(index, time));
    const reel_ticks *pair = index->times + key;
    *at = position_of(splat((float)(time - pair[0])), splat((float)(pair[1] - pair[0])));
    return key;
}

/* Each lane has the times of a key and the next. The low halves alone are enough in a brief pack,
 * and vectors can convert those. */
REEL_INLINE position locate_lanes(const void *const pairs[VECTOR_LANES], reel_ticks time,
                                  bool brief)
{
    enum {
        LOW_HALF = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    };
    if (__builtin_expect(brief, true)) {
        vector halves[4];
        gather(pairs, halves);
        const uint_vector start = (uint_vector)halves[LOW_HALF];
        const uint_vector end = (uint_vector)halves[2 + LOW_HALF];
        return position_of(__builtin_convertvector((int_vector)((uint32_t)time - start), vector),
                           __builtin_convertvector((int_vector)(end - start), vector));
    }
    float elapsed[VECTOR_LANES];
    float length[VECTOR_LANES];
    FOR_EACH (lane, VECTOR_LANES) {
        const reel_ticks *pair = pairs[lane];
        elapsed[lane] = (float)(time - pair[0]);
        length[lane] = (float)(pair[1] - pair[0]);
    }
    return position_of(load(elapsed), load(length));
}

REEL_INLINE void interpolate(size_t rows, const vector from[4], const vector to[4], vector progress,
                             float *block)
{
    vector value[4];
    if (rows == REEL_BLOCK_ROTATION) {
        const vector dot = reel_dot(from, to);
        const vector along = reel_chord_progress(progress, absolute(dot));
        FOR_EACH (c, 4)
            value[c] = reel_lerp(from[c], negate_where(dot < 0, to[c]), along);
        normalise_quickly(value);
    } else {
        FOR_EACH (c, rows)
            value[c] = reel_lerp(from[c], to[c], progress);
    }
    store_rows(block, rows, value);
}

REEL_INLINE void sample_tables(size_t rows, const reel_group_step *step, const reel_group_step *end,
                               reel_ticks time, float *samples)
{
    position at;
    const size_t key = locate_shared(&step->pack->index, time, &at);
    for (; step < end; step++) {
        const float *keys = step->pack->rows + key * rows * REEL_LANES;
        FOR_EACH (part, ROW_PARTS) {
            vector from[4];
            vector to[4];
            load_rows(keys + part * VECTOR_LANES, rows, from);
            load_rows(keys + rows * REEL_LANES + part * VECTOR_LANES, rows, to);
            interpolate(rows, from, to, at.progress, samples + step->offset + part * VECTOR_LANES);
        }
    }
}

/* Loads each lane's key, or the one after it, from an array of its curve. */
REEL_INLINE void gather_keys(const float *const *arrays, const uint32_t *strides,
                             const size_t keys[VECTOR_LANES], size_t ahead, vector value[4])
{
    const void *lanes[VECTOR_LANES];
    FOR_EACH (lane, VECTOR_LANES)
        lanes[lane] = arrays[lane] + keys[lane] * strides[lane] + ahead * strides[lane];
    gather(lanes, value);
}

/* Samples a vector of a pack's lanes, from `first` on, straight from their curves. */
REEL_INLINE void sample_lanes(size_t rows, const reel_pack *pack, size_t first,
                              const size_t keys[VECTOR_LANES], position at, float *block)
{
    const uint32_t *strides = pack->sources->strides + first;
    vector from[4];
    vector to[4];
    gather_keys(pack->sources->values + first, strides, keys, 0, from);
    gather_keys(pack->sources->values + first, strides, keys, 1, to);

    if (__builtin_expect(pack->slopes != NULL, false)) {
        const reel_hermite basis = reel_hermite_at(at.progress, at.length);
        vector out[4];
        vector in[4];
        gather_keys(pack->slopes->out + first, strides, keys, 0, out);
        gather_keys(pack->slopes->in + first, strides, keys, 1, in);
        FOR_EACH (c, rows)
            from[c] = reel_hermite_value(basis, from[c], to[c], out[c], in[c]);
        if (rows == REEL_BLOCK_ROTATION)
            normalise(from);
        store_rows(block + first, rows, from);
        return;
    }
    if (rows == REEL_BLOCK_ROTATION && pack->needs_normalising) {
        normalise(from);
        normalise(to);
    }
    if (pack->stepping)
        at.progress = keep(~mask_of_bits((unsigned)pack->stepping >> first), at.progress);
    interpolate(rows, from, to, at.progress, block + first);
}

REEL_INLINE void sample_shared(size_t rows, const reel_group_step *step, const reel_group_step *end,
                               reel_ticks time, float *samples)
{
    position at;
    size_t keys[VECTOR_LANES];
    keys[0] = locate_shared(&step->pack->index, time, &at);
    FOR_EACH (lane, VECTOR_LANES)
        keys[lane] = keys[0];
    for (; step < end; step++) {
        for (size_t first = 0; first < REEL_LANES; first += VECTOR_LANES)
            sample_lanes(rows, step->pack, first, keys, at, samples + step->offset);
    }
}

REEL_INLINE void sample_merged(size_t rows, const reel_group_step *step, const reel_group_step *end,
                               reel_ticks time, float *samples)
{
    for (; step < end; step++) {
        const reel_pack *pack = step->pack;
        const reel_ticks clamped = reel_time_index_clamp(&pack->index, time);
        const uint8_t *row = pack->keys + reel_time_index_find(&pack->index, clamped) * REEL_LANES;
        for (size_t first = 0; first < REEL_LANES; first += VECTOR_LANES) {
            size_t keys[VECTOR_LANES];
            const void *pairs[VECTOR_LANES];
            FOR_EACH (lane, VECTOR_LANES) {
                keys[lane] = row[first + lane];
                pairs[lane] = pack->sources->times[first + lane] + keys[lane];
            }
            sample_lanes(rows, pack, first, keys, locate_lanes(pairs, clamped, pack->brief),
                         samples + step->offset);
        }
    }
}

REEL_INLINE void sample_searched(size_t rows, const reel_group_step *step,
                                 const reel_group_step *end, reel_ticks time, float *samples)
{
    for (; step < end; step++) {
        const reel_pack *pack = step->pack;
        for (size_t first = 0; first < REEL_LANES; first += VECTOR_LANES) {
            size_t keys[VECTOR_LANES];
            const void *pairs[VECTOR_LANES];
            for (size_t lane = 0; lane < VECTOR_LANES; lane++) {
                const reel_curve *curve = pack->lanes.curves[first + lane];
                const bool moving = pack->moving >> (first + lane) & 1;
                keys[lane] = moving ? reel_curve_find_key(curve, time) : 0;
                pairs[lane] = pack->sources->times[first + lane] + keys[lane];
            }
            sample_lanes(rows, pack, first, keys, locate_lanes(pairs, time, false),
                         samples + step->offset);
        }
    }
}

REEL_INLINE void sample_still(size_t rows, const reel_group_step *step, const reel_group_step *end,
                              reel_ticks time, float *samples)
{
    (void)time;
    for (; step < end; step++) {
        FOR_EACH (part, rows * ROW_PARTS)
            store(samples + step->offset + part * VECTOR_LANES,
                  load(step->pack->rows + part * VECTOR_LANES));
    }
}

/* Each method is compiled for each kind of block, so that its loops over rows unroll. */
typedef void batch_sampler(const reel_group_step *step, const reel_group_step *end, reel_ticks time,
                           float *samples);

#define DEFINE_SAMPLER(method, rows)                                                     \
    static void method##_##rows(const reel_group_step *step, const reel_group_step *end, \
                                reel_ticks time, float *samples)                         \
    {                                                                                    \
        method(rows, step, end, time, samples);                                          \
    }
#define DEFINE_SAMPLERS(method) \
    DEFINE_SAMPLER(method, 1) DEFINE_SAMPLER(method, 3) DEFINE_SAMPLER(method, 4)

DEFINE_SAMPLERS(sample_still)
DEFINE_SAMPLER(sample_still, 2)
DEFINE_SAMPLERS(sample_tables)
DEFINE_SAMPLERS(sample_shared)
DEFINE_SAMPLERS(sample_merged)
DEFINE_SAMPLERS(sample_searched)

/* By method and rows. Stepped values that change are loose channels. */
static batch_sampler *const samplers[][4] = {
    [REEL_PACK_STILL] = {sample_still_1, sample_still_2, sample_still_3, sample_still_4},
    [REEL_PACK_TABLE] = {sample_tables_1, NULL, sample_tables_3, sample_tables_4},
    [REEL_PACK_SHARED] = {sample_shared_1, NULL, sample_shared_3, sample_shared_4},
    [REEL_PACK_MERGED] = {sample_merged_1, NULL, sample_merged_3, sample_merged_4},
    [REEL_PACK_SEARCHED] = {sample_searched_1, NULL, sample_searched_3, sample_searched_4}};

static void sample_loose(const reel_group_plan *plan, reel_ticks time, float *samples)
{
    for (uint32_t i = 0; i < plan->loose_count; i++) {
        const reel_loose_channel *loose = &plan->loose[i];
        const reel_group_channel *channel = &plan->group.channels[loose->channel];
        if (time < loose->from || time > loose->to)
            reel_lane_sample(channel->curve, channel->kind, channel->first_component,
                             channel->component_count, time,
                             samples + plan->sources[loose->channel]);
    }
}

static void take_off_first_keys(const reel_group_plan *plan, float *samples)
{
    for (uint32_t m = 0; m < plan->group.move_count; m++) {
        const reel_move *move = &plan->group.moves[m];
        const float *first = plan->first_keys + move->source;
        float *block = samples + move->source;
        if (move->kind == REEL_BLOCK_ROTATION) {
            FOR_EACH (part, ROW_PARTS) {
                vector inverse[4];
                vector value[4];
                vector turn[4];
                load_rows(first + part * VECTOR_LANES, 4, inverse);
                load_rows(block + part * VECTOR_LANES, 4, value);
                reel_quat_multiply(inverse, value, turn);
                normalise_quickly(turn);
                store_rows_where(mask_of_bits((unsigned)move->mask >> part * VECTOR_LANES),
                                 block + part * VECTOR_LANES, 4, turn);
            }
        } else if (move->kind != REEL_BLOCK_STEPPED) {
            for (size_t at = 0; at < (size_t)move->kind * REEL_LANES; at += VECTOR_LANES)
                store(block + at, load(block + at) - load(first + at));
        }
    }
}

static __attribute__((noinline)) void sample_batches(const reel_group_plan *plan, reel_ticks time,
                                                     float *samples)
{
    const reel_group_step *end = plan->steps + plan->group.move_count;
    for (const reel_group_step *step = plan->steps; step < end; step += step->batch_length)
        samplers[step->method][step->kind - 1](step, step + step->batch_length, time, samples);
    if (plan->needs_finishing) {
        sample_loose(plan, time, samples);
        if (plan->first_keys)
            take_off_first_keys(plan, samples);
    }
}

void REEL_KERNEL(sample)(const reel_group *group, reel_ticks time, float *samples)
{
    const reel_group_plan *plan = reel_group_plan_of(group);
    const reel_group_step *step = plan->steps;
    if (group->move_count == 1 && !plan->needs_finishing) /* a widget: no loop, so no frame */
        samplers[step->method][step->kind - 1](step, step + 1, time, samples);
    else
        sample_batches(plan, time, samples);
}
