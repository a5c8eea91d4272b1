/* Blending anything, a term and a pass at a time, by way of a workspace. */
#include "systems/kernels/mix.h"
#include "systems/kernels/variant.h"

/* Lanes whose `total` weight is under one make it up with the value `beneath`. */
REEL_INLINE void mix_finish(size_t rows, mix *mixed, int_vector mask, vector total,
                            const vector beneath[4])
{
    mix topped_up = *mixed;
    mix_add(rows, &topped_up, beneath, 1.0F - total);
    FOR_EACH (c, rows)
        mixed->sum[c] = choose(total < 1.0F, topped_up.sum[c], mixed->sum[c]);
    if (rows == REEL_BLOCK_ROTATION) {
        normalise_where(mask, mixed->sum);
    } else {
        FOR_EACH (c, rows)
            mixed->sum[c] /= maximum(total, splat(1));
    }
}

/* One vector of a move's lanes, and the places that go with it. */
typedef struct site {
    int_vector mask;
    const float *samples;
    const float *base;
    float *pose;
    float *totals, *sums, *firsts; /* in the workspace; a block's totals are one row */
} site;

REEL_INLINE void gather_term(size_t rows, const site *at, const reel_term *term)
{
    vector value[4];
    load_rows(at->samples, rows, value);
    if (term->blend == REEL_BLEND_RELATIVE) {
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
    const int_vector begun = total > 0;
    mix fresh;
    mix mixed;
    mix_begin(rows, &fresh, value, splat(term->weight));
    FOR_EACH (c, rows) {
        mixed.sum[c] = keep(begun, load(at->sums + c * REEL_LANES));
        if (rows == REEL_BLOCK_ROTATION)
            mixed.first[c] = choose(begun, load(at->firsts + c * REEL_LANES), value[c]);
    }
    mix_add(rows, &mixed, value, splat(term->weight));
    FOR_EACH (c, rows)
        mixed.sum[c] = choose(begun, mixed.sum[c], fresh.sum[c]);

    store_rows_where(at->mask, at->sums, rows, mixed.sum);
    if (rows == REEL_BLOCK_ROTATION)
        store_rows(at->firsts, rows, mixed.first);
    store(at->totals, total + keep(at->mask, splat(term->weight)));
}

/* Clearing the totals makes sure that a block which several terms share is resolved once. */
REEL_INLINE void resolve(size_t rows, const site *at)
{
    const vector total = load(at->totals);
    const int_vector gathered = total > 0;
    if (all_of(~gathered))
        return;
    mix mixed;
    vector beneath[4];
    FOR_EACH (c, rows) {
        mixed.sum[c] = keep(gathered, load(at->sums + c * REEL_LANES));
        mixed.first[c] = rows == REEL_BLOCK_ROTATION ? load(at->firsts + c * REEL_LANES) : splat(0);
    }
    load_rows(at->pose, rows, beneath);
    mix_finish(rows, &mixed, gathered, total, beneath);
    store_rows_where(gathered, at->pose, rows, mixed.sum);
    store(at->totals, splat(0));
}

REEL_INLINE void apply(size_t rows, const site *at, const reel_term *term)
{
    const vector share = splat(term->weight < 1 ? term->weight : 1);
    vector value[4];
    vector beneath[4];
    vector result[4];
    mix mixed;
    load_rows(at->samples, rows, value);
    load_rows(at->pose, rows, beneath);
    mix_begin(rows, &mixed, value, share);

    if (term->blend == REEL_BLEND_OVERRIDE) {
        mix_finish(rows, &mixed, at->mask, share, beneath);
        FOR_EACH (c, rows)
            result[c] = mixed.sum[c];
    } else if (rows == REEL_BLOCK_ROTATION) {
        const vector identity[4] = {splat(0), splat(0), splat(0), splat(1)};
        mix_finish(rows, &mixed, at->mask, share, identity);
        reel_quat_multiply(beneath, mixed.sum, result);
        normalise_where(at->mask, result);
    } else {
        FOR_EACH (c, rows)
            result[c] = beneath[c] + value[c] * term->weight;
    }
    store_rows_where(at->mask, at->pose, rows, result);
}

/* Stepped values do not mix: the greatest weight so far, which `totals` holds, takes the lane. */
REEL_INLINE void compete(const site *at, const reel_term *term)
{
    const int_vector wins = at->mask & (load(at->totals) <= term->weight);
    const vector weight[4] = {splat(term->weight)};
    vector value[4];
    load_rows(at->samples, REEL_BLOCK_STEPPED, value);
    store_rows_where(wins, at->pose, REEL_BLOCK_STEPPED, value);
    store_rows_where(wins, at->totals, 1, weight);
}

static bool mixes(const reel_term *term)
{
    return term->blend == REEL_BLEND_ABSOLUTE || term->blend == REEL_BLEND_RELATIVE;
}

REEL_INLINE void pass_at(size_t rows, const site *at, const reel_term *term, reel_blend_pass pass)
{
    if (pass == REEL_PASS_GATHER && mixes(term))
        gather_term(rows, at, term);
    else if (pass == REEL_PASS_RESOLVE)
        resolve(rows, at);
    else if (pass == REEL_PASS_APPLY)
        apply(rows, at, term);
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

REEL_INLINE void run_pass(reel_canvas canvas, reel_term term, reel_blend_pass pass)
{
    for (const reel_move *move = term.moves; move < term.moves + term.move_count; move++) {
        float shifted[4 * REEL_LANES];
        const float *samples = term.samples + move->source;
        if (pass != REEL_PASS_RESOLVE && move->source_lanes != REEL_SAME_LANES)
            samples = shift_lanes(samples, move, shifted);
        for (size_t first = 0; first < REEL_LANES; first += VECTOR_LANES) {
            const size_t offset = move->destination + first;
            const site at = {.mask = mask_of_bits((unsigned)move->mask >> first),
                             .samples = samples + first,
                             .base = canvas.base + offset,
                             .pose = canvas.pose + offset,
                             .totals = canvas.workspace + offset,
                             .sums = canvas.workspace + canvas.pose_floats + offset,
                             .firsts = canvas.workspace + 2 * (size_t)canvas.pose_floats + offset};
            if (move->kind == REEL_BLOCK_ROTATION)
                pass_at(REEL_BLOCK_ROTATION, &at, &term, pass);
            else if (move->kind == REEL_BLOCK_VECTOR)
                pass_at(REEL_BLOCK_VECTOR, &at, &term, pass);
            else if (move->kind == REEL_BLOCK_SCALAR)
                pass_at(REEL_BLOCK_SCALAR, &at, &term, pass);
            else if (pass == REEL_PASS_GATHER)
                compete(&at, &term);
        }
    }
}

void REEL_KERNEL(blend_pass)(const reel_canvas *canvas, const reel_term *term, reel_blend_pass pass)
{
    if (pass == REEL_PASS_CLEAR) {
        for (uint32_t m = 0; m < term->move_count; m++) {
            FOR_EACH (part, ROW_PARTS)
                store(canvas->workspace + term->moves[m].destination + part * VECTOR_LANES,
                      splat(0));
        }
    } else if (pass == REEL_PASS_GATHER) {
        run_pass(*canvas, *term, REEL_PASS_GATHER);
    } else if (pass == REEL_PASS_RESOLVE && mixes(term)) {
        run_pass(*canvas, *term, REEL_PASS_RESOLVE);
    } else if (pass == REEL_PASS_APPLY && !mixes(term)) {
        run_pass(*canvas, *term, REEL_PASS_APPLY);
    }
}
