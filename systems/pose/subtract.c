/* The kernel that turns samples into differences from a reference pose. */
#include "systems/pose/block.h"
#include "systems/pose/kernels.h"

REEL_INLINE void subtract(size_t rows, int_vector mask, const float *reference, bool negate,
                          float *samples)
{
    const size_t signed_rows = rows == REEL_BLOCK_ROTATION ? 3 : rows;
    vector value[4];
    vector result[4];
    load_rows(samples, rows, value);
    load_rows(samples, rows, result);
    if (reference) {
        vector inverse[4];
        load_rows(reference, rows, inverse);
        FOR_EACH (c, signed_rows)
            inverse[c] = -inverse[c];
        if (rows == REEL_BLOCK_ROTATION) {
            reel_quat_multiply(inverse, value, result);
            normalise_where(mask, result);
        } else {
            FOR_EACH (c, rows)
                result[c] += inverse[c];
        }
    }
    FOR_EACH (c, signed_rows)
        result[c] = negate ? -result[c] : result[c];
    store_rows_where(mask, samples, rows, result);
}

void REEL_KERNEL(subtract)(const reel_move *moves, uint32_t move_count, const float *reference,
                           bool negate, float *samples)
{
    for (const reel_move *move = moves; move < moves + move_count; move++) {
        for (size_t first = 0; first < REEL_LANES; first += VECTOR_LANES) {
            const int_vector mask = mask_of_bits((unsigned)move->mask >> first);
            const float *from = reference ? reference + move->destination + first : NULL;
            float *block = samples + move->source + first;
            if (move->kind == REEL_BLOCK_ROTATION)
                subtract(REEL_BLOCK_ROTATION, mask, from, negate, block);
            else if (move->kind == REEL_BLOCK_VECTOR)
                subtract(REEL_BLOCK_VECTOR, mask, from, negate, block);
            else if (move->kind == REEL_BLOCK_SCALAR)
                subtract(REEL_BLOCK_SCALAR, mask, from, negate, block);
        }
    }
}
