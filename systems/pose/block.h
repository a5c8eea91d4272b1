/* A block's values in registers, a vector a component, and what the kernels do with rotations.
 * `rows` is always a constant by the time these are inlined. */
#ifndef REEL_POSE_BLOCK_H
#define REEL_POSE_BLOCK_H

#include "systems/pose/euler.h"
#include "systems/pose/rotation.h"
#include "systems/pose/vector.h"

REEL_INLINE void load_rows(const float *block, size_t rows, vector value[4])
{
    FOR_EACH (row, rows)
        value[row] = load(block + row * REEL_LANES);
}

REEL_INLINE void store_rows(float *block, size_t rows, const vector value[4])
{
    FOR_EACH (row, rows)
        store(block + row * REEL_LANES, value[row]);
}

REEL_INLINE void store_rows_where(int_vector mask, float *block, size_t rows, const vector value[4])
{
    FOR_EACH (row, rows)
        store(block + row * REEL_LANES, choose(mask, value[row], load(block + row * REEL_LANES)));
}

REEL_INLINE int_vector is_unit(vector squared_length)
{
    return absolute(squared_length - 1.0F) <= REEL_UNIT_TOLERANCE;
}

REEL_INLINE void scale_to_unit(vector rotation[4], vector squared_length)
{
    const vector scale =
        choose(is_unit(squared_length), splat(1), 1.0F / square_root(squared_length));
    FOR_EACH (c, 4)
        rotation[c] *= scale;
}

/* For rotations that are known to be of a reasonable length. */
REEL_INLINE void normalise_quickly(vector rotation[4])
{
    scale_to_unit(rotation, reel_dot(rotation, rotation));
}

static inline __attribute__((cold)) void normalise_each_lane(float *block)
{
    for (size_t lane = 0; lane < VECTOR_LANES; lane++) {
        float rotation[4];
        for (size_t c = 0; c < 4; c++)
            rotation[c] = block[c * REEL_LANES + lane];
        reel_rotation_normalise(rotation);
        for (size_t c = 0; c < 4; c++)
            block[c * REEL_LANES + lane] = rotation[c];
    }
}

/* For any rotations. Only the lanes in `mask` need come out right. */
REEL_INLINE void normalise_where(int_vector mask, vector rotation[4])
{
    const vector squared = reel_dot(rotation, rotation);
    const int_vector ordinary =
        (squared >= REEL_LEAST_SQUARED_LENGTH) & (squared <= REEL_MOST_SQUARED_LENGTH);
    if (__builtin_expect(all_of(ordinary | ~mask), true)) {
        scale_to_unit(rotation, squared);
        return;
    }
    float block[4 * REEL_LANES];
    store_rows(block, 4, rotation);
    normalise_each_lane(block);
    load_rows(block, 4, rotation);
}

REEL_INLINE void normalise(vector rotation[4])
{
    normalise_where(~(int_vector){0}, rotation);
}

/* Replaces the rotations of those lanes, from `first` on, that hold angles. */
REEL_INLINE void take_euler_lanes(const reel_euler_lanes *lanes, size_t first,
                                  const vector degrees[3], vector rotation[4])
{
    const int_vector mask = mask_of_bits(lanes->mask >> first);
    vector signs[4];
    vector turned[4];
    load_rows(lanes->signs + first, 4, signs);
    reel_euler_product(degrees, signs, turned);
    normalise_where(mask, turned);
    FOR_EACH (c, 4)
        rotation[c] = choose(mask, turned[c], rotation[c]);
}

/* Matrices have their columns in the lanes. */
enum {
    MATRIX_PARTS = 4 / COLUMNS_AT_ONCE
};

REEL_INLINE void multiply_columns(const float *left, const float *right,
                                  columns product[MATRIX_PARTS])
{
    columns axes[4];
    FOR_EACH (i, 4)
        axes[i] = repeat_column(left + 4 * i);
    FOR_EACH (part, MATRIX_PARTS) {
        columns by[4];
        spread_elements(right + part * COLUMNS_AT_ONCE * 4, by);
        product[part] = (axes[0] * by[0] + axes[1] * by[1]) + (axes[2] * by[2] + axes[3] * by[3]);
    }
}

REEL_INLINE void store_matrix(float *floats, const columns matrix[MATRIX_PARTS])
{
    FOR_EACH (part, MATRIX_PARTS)
        store_columns(floats + part * COLUMNS_AT_ONCE * 4, matrix[part]);
}

/* The product may be either factor. */
REEL_INLINE void multiply(const float *left, const float *right, float *product)
{
    columns made[MATRIX_PARTS];
    multiply_columns(left, right, made);
    store_matrix(product, made);
}

#endif
