/* Blending anything, an input and an op at a time, by way of a workspace. */
#include "systems/pose/mix.h"

/* One vector of a move's lanes, and the places that go with it. */
typedef struct site {
    int_vector mask;
    const float *samples;
    const float *base;
    float *pose;
    float *totals, *sums; /* in the workspace; a rotation's totals are one row */
} site;

REEL_INLINE void accumulate(size_t rows, const site *at, const reel_blend_input *input)
{
    vector value[4];
    load_rows(at->samples, rows, value);
    if (input->blend == REEL_BLEND_RELATIVE) {
        vector base[4];
        vector offset[4];
        load_rows(at->base, rows, base);
        load_rows(at->samples, rows, offset);
        if (rows == REEL_BLOCK_ROTATION) {
            reel_quat_multiply(base, offset, value);
            normalise_where(at->mask, value);
        } else {
            FOR_EACH (c, rows)
                value[c] = base[c] + offset[c];
        }
    }

    const vector total = load(at->totals);
    vector sum[4];
    vector next[4];
    FOR_EACH (c, rows)
        sum[c] = keep(total > 0, load(at->sums + c * REEL_LANES));
    mix_next(rows, sum, total, value, splat(input->weight), next);
    store_rows_where(at->mask, at->sums, rows, next);
    store(at->totals, total + keep(at->mask, splat(input->weight)));
}

/* Clearing the totals makes sure that a block which several inputs share is resolved once. */
REEL_INLINE void resolve(size_t rows, const site *at)
{
    const vector total = load(at->totals);
    const int_vector gathered = total > 0;
    if (all_of(~gathered))
        return;
    vector sum[4];
    vector beneath[4];
    FOR_EACH (c, rows)
        sum[c] = keep(gathered, load(at->sums + c * REEL_LANES));
    load_rows(at->pose, rows, beneath);
    mix_finish(rows, sum, gathered, total, beneath);
    store_rows_where(gathered, at->pose, rows, sum);
    store(at->totals, splat(0));
}

REEL_INLINE void apply(size_t rows, const site *at, const reel_blend_input *input)
{
    const vector share = splat(input->weight < 1 ? input->weight : 1);
    vector value[4];
    vector beneath[4];
    vector result[4];
    vector sum[4];
    load_rows(at->samples, rows, value);
    load_rows(at->pose, rows, beneath);
    mix_begin(rows, sum, value, share);

    if (input->blend == REEL_BLEND_OVERRIDE) {
        mix_finish(rows, sum, at->mask, share, beneath);
        FOR_EACH (c, rows)
            result[c] = sum[c];
    } else if (rows == REEL_BLOCK_ROTATION) {
        const vector identity[4] = {splat(0), splat(0), splat(0), splat(1)};
        mix_finish(rows, sum, at->mask, share, identity);
        reel_quat_multiply(beneath, sum, result);
        normalise_where(at->mask, result);
    } else {
        FOR_EACH (c, rows)
            result[c] = beneath[c] + value[c] * input->weight;
    }
    store_rows_where(at->mask, at->pose, rows, result);
}

/* Stepped values do not mix: the greatest weight so far, which `totals` holds, takes the lane. */
REEL_INLINE void compete(const site *at, const reel_blend_input *input)
{
    const int_vector wins = at->mask & (load(at->totals) <= input->weight);
    const vector weight[4] = {splat(input->weight)};
    vector value[4];
    load_rows(at->samples, REEL_BLOCK_STEPPED, value);
    store_rows_where(wins, at->pose, REEL_BLOCK_STEPPED, value);
    store_rows_where(wins, at->totals, 1, weight);
}

REEL_INLINE void op_at(size_t rows, const site *at, const reel_blend_input *input, reel_blend_op op)
{
    if (op == REEL_BLEND_OP_ACCUMULATE && mixes(input))
        accumulate(rows, at, input);
    else if (op == REEL_BLEND_OP_RESOLVE)
        resolve(rows, at);
    else if (op == REEL_BLEND_OP_APPLY)
        apply(rows, at, input);
}

/* Another input may animate one row of a vector, so each row has totals of its own. */
REEL_INLINE void op_by_rows(site at, const reel_blend_input *input, reel_blend_op op)
{
    FOR_EACH (c, REEL_BLOCK_VECTOR) {
        const size_t row = c * REEL_LANES;
        const site in_row = {at.mask,       at.samples + row, at.base + row,
                             at.pose + row, at.totals + row,  at.sums + row};
        op_at(REEL_BLOCK_SCALAR, &in_row, input, op);
    }
}

/* Copies a block of samples so that each lane is where the move wants it. */
static const float *shift_lanes(const float *block, const reel_move *move, float *shifted)
{
    for (size_t row = 0; row < move->kind; row++) {
        for (size_t lane = 0; lane < REEL_LANES; lane++) {
            const size_t source = move->source_lanes >> 4 * lane & (REEL_LANES - 1);
            memcpy(&shifted[row * REEL_LANES + lane], &block[row * REEL_LANES + source],
                   sizeof(float));
        }
    }
    return shifted;
}

REEL_INLINE void run_op(reel_blend_buffers buffers, reel_blend_input input, reel_blend_op op)
{
    for (const reel_move *move = input.moves; move < input.moves + input.move_count; move++) {
        float shifted[4 * REEL_LANES];
        const float *samples = input.samples + move->source;
        if (op != REEL_BLEND_OP_RESOLVE && move->source_lanes != REEL_SAME_LANES)
            samples = shift_lanes(samples, move, shifted);
        for (size_t first = 0; first < REEL_LANES; first += VECTOR_LANES) {
            const size_t offset = move->destination + first;
            const site at = {.mask = mask_of_bits((unsigned)move->mask >> first),
                             .samples = samples + first,
                             .base = buffers.base + offset,
                             .pose = buffers.pose + offset,
                             .totals = buffers.workspace + offset,
                             .sums = buffers.workspace + buffers.pose_floats + offset};
            if (move->kind == REEL_BLOCK_ROTATION)
                op_at(REEL_BLOCK_ROTATION, &at, &input, op);
            else if (move->kind == REEL_BLOCK_VECTOR)
                op_by_rows(at, &input, op);
            else if (move->kind == REEL_BLOCK_SCALAR)
                op_at(REEL_BLOCK_SCALAR, &at, &input, op);
            else if (op == REEL_BLEND_OP_ACCUMULATE)
                compete(&at, &input);
        }
    }
}

void REEL_KERNEL(blend_op)(const reel_blend_buffers *buffers, const reel_blend_input *input,
                           reel_blend_op op)
{
    if (op == REEL_BLEND_OP_CLEAR) {
        for (uint32_t m = 0; m < input->move_count; m++) {
            const size_t rows = input->moves[m].kind == REEL_BLOCK_VECTOR ? REEL_BLOCK_VECTOR : 1;
            for (size_t part = 0; part < rows * ROW_PARTS; part++)
                store(buffers->workspace + input->moves[m].destination + part * VECTOR_LANES,
                      splat(0));
        }
    } else if (op == REEL_BLEND_OP_ACCUMULATE) {
        run_op(*buffers, *input, REEL_BLEND_OP_ACCUMULATE);
    } else if (op == REEL_BLEND_OP_RESOLVE && mixes(input)) {
        run_op(*buffers, *input, REEL_BLEND_OP_RESOLVE);
    } else if (op == REEL_BLEND_OP_APPLY && !mixes(input)) {
        run_op(*buffers, *input, REEL_BLEND_OP_APPLY);
    }
}
