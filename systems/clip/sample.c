/* The sampling kernel: a group's packs, batch by batch, into blocks of samples. */
#include "systems/clip/interpolate.h"

static void sample_still(const reel_group_step *step, const reel_group_step *end, float *samples)
{
    for (; step < end; step++) {
        for (size_t at = 0; at < (size_t)step->kind * REEL_LANES; at += VECTOR_LANES)
            store(samples + step->offset + at, load(step->pack->rows + at));
    }
}

/* Loads a key and the next, for a vector of a table's lanes from `first` on. */
REEL_INLINE void load_keys(size_t rows, const reel_pack *pack, size_t key, size_t first,
                           vector from[4], vector to[4])
{
    if (pack->narrow) {
        const size_t width = pack->narrow->width;
        const float *keys = pack->narrow->rows + key * rows * width;
        FOR_EACH (c, rows) {
            from[c] = load_from(keys + c * width, pack->narrow->places + first);
            to[c] = load_from(keys + (rows + c) * width, pack->narrow->places + first);
        }
    } else if (pack->lone) {
        FOR_EACH (c, rows) {
            from[c] = splat(pack->lone[key * rows + c]);
            to[c] = splat(pack->lone[(key + 1) * rows + c]);
        }
    } else {
        load_rows(pack->rows + key * rows * REEL_LANES + first, rows, from);
        load_rows(pack->rows + (key + 1) * rows * REEL_LANES + first, rows, to);
    }
}

REEL_INLINE void sample_tables(size_t rows, const reel_group_step *begin,
                               const reel_group_step *end, reel_ticks time, float *samples)
{
    position at;
    const size_t key = locate_shared(&begin->pack->index, time, &at);
    for (const reel_group_step *step = begin; step < end; step++) {
        FOR_EACH (part, ROW_PARTS) {
            vector from[4];
            vector to[4];
            vector value[4];
            load_keys(rows, step->pack, key, part * VECTOR_LANES, from, to);
            interpolate(rows, from, to, at.progress, value);
            hold_still_lanes(rows, step->pack, part * VECTOR_LANES, value);
            store_rows(samples + step->offset + part * VECTOR_LANES, rows, value);
        }
    }
    normalise_batch(rows, begin, end, samples);
}

/* In lanes that hold, the progress is nonsense, but finite and not negative. */
REEL_INLINE void sample_segments(const reel_pack *pack, reel_ticks time, float *row)
{
    const reel_ticks clamped = reel_time_index_clamp(&pack->index, time);
    const reel_pack_segments *at = &pack->segments[reel_time_index_find(&pack->index, clamped)];
    FOR_EACH (part, ROW_PARTS) {
        const size_t first = part * VECTOR_LANES;
        uint_vector starts;
        memcpy(&starts, at->starts + first, sizeof starts);
        const int_vector elapsed = (int_vector)((uint32_t)clamped - starts) & INT32_MAX;
        const vector progress =
            __builtin_convertvector(elapsed, vector) / load(at->lengths + first);
        store(row + first, load(at->values + first) + load(at->rises + first) * progress);
    }
}

REEL_INLINE void sample_batch(const reel_group_step *begin, const reel_group_step *end,
                              reel_ticks time, float *samples)
{
    if (begin->method >= REEL_PACK_SHARED) {
        REEL_KERNEL(sample_curves)(begin, end, time, samples);
    } else if (begin->method == REEL_PACK_STILL) {
        sample_still(begin, end, samples);
    } else if (begin->method == REEL_PACK_SEGMENTS) {
        for (const reel_group_step *step = begin; step < end; step++)
            sample_segments(step->pack, time, samples + step->offset);
    } else if (begin->kind == REEL_BLOCK_ROTATION) {
        sample_tables(REEL_BLOCK_ROTATION, begin, end, time, samples);
    } else if (begin->kind == REEL_BLOCK_VECTOR) {
        sample_tables(REEL_BLOCK_VECTOR, begin, end, time, samples);
    } else {
        sample_tables(REEL_BLOCK_SCALAR, begin, end, time, samples);
    }
}

static void sample_loose(const reel_group_data *data, reel_ticks time, float *samples)
{
    for (uint32_t i = 0; i < data->loose_count; i++) {
        const reel_loose_channel *loose = &data->loose[i];
        const reel_group_channel *channel = &data->group.channels[loose->channel];
        if (time < loose->from || time > loose->to)
            reel_lane_sample(channel->curve, reel_sampled_kind(channel), channel->first_component,
                             channel->component_count, time, samples + loose->offset);
    }
}

static void convert_angles(const reel_group_data *data, float *samples)
{
    for (uint32_t e = 0; e < data->euler_count; e++) {
        const reel_euler_block *block = &data->eulers[e];
        FOR_EACH (part, ROW_PARTS) {
            float *rotations = samples + block->rotations + part * VECTOR_LANES;
            vector degrees[4];
            vector rotation[4];
            load_rows(samples + block->angles + part * VECTOR_LANES, 3, degrees);
            load_rows(rotations, 4, rotation);
            take_euler_lanes(&block->lanes, part * VECTOR_LANES, degrees, rotation);
            store_rows(rotations, 4, rotation);
        }
    }
}

static void take_off_first_keys(const reel_group_data *data, float *samples)
{
    for (uint32_t m = 0; m < data->group.move_count; m++) {
        const reel_move *move = &data->group.moves[m];
        const float *first = data->first_keys + move->source;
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

static __attribute__((noinline)) void sample_batches(const reel_group_data *data, reel_ticks time,
                                                     float *samples)
{
    const reel_group_step *end = data->steps + data->step_count;
    for (const reel_group_step *step = data->steps; step < end; step += step->batch_length)
        sample_batch(step, step + step->batch_length, time, samples);
    if (data->needs_finishing) {
        sample_loose(data, time, samples);
        convert_angles(data, samples);
        if (data->first_keys)
            take_off_first_keys(data, samples);
    }
}

void REEL_KERNEL(sample)(const reel_group *group, reel_ticks time, float *samples)
{
    const reel_group_data *data = reel_group_data_of(group);
    /* A widget is one row, and loops and calls would cost more than its sampling. */
    if (data->step_count == 1 && data->steps->method == REEL_PACK_SEGMENTS &&
        !data->needs_finishing)
        sample_segments(data->steps->pack, time, samples);
    else
        sample_batches(data, time, samples);
}
