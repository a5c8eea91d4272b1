/* Vectors of floats, and all that differs between instruction sets.
 *
 * Arithmetic is the compiler's own, lane by lane, and IEEE 754 fixes its bits. What is here only
 * moves and picks values. A vector is a whole row with AVX, and half of one without. */
#ifndef REEL_POSE_VECTOR_H
#define REEL_POSE_VECTOR_H

#include "systems/pose/lanes.h"

#include <stdbool.h>
#include <string.h>

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if defined(__AVX2__)
#define VECTOR_LANES 8
#else
#define VECTOR_LANES 4
#endif

typedef float quad __attribute__((vector_size(4 * sizeof(float))));
typedef float vector __attribute__((vector_size(VECTOR_LANES * sizeof(float))));

/* As a mask, each lane is all ones or all zeros. */
typedef int32_t int_vector __attribute__((vector_size(VECTOR_LANES * sizeof(float))));
typedef uint32_t uint_vector __attribute__((vector_size(VECTOR_LANES * sizeof(float))));

#define REEL_REAL vector
#include "systems/pose/formulas.h"

/* A short loop whose count is known when it is compiled. Unrolled, its arrays stay in registers. */
#define FOR_EACH(index, count) UNROLL for (size_t index = 0; (index) < (count); (index)++)

/* Under a sanitizer, clang takes minutes over the unrolled kernels. */
#ifdef __clang__
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define UNROLL
#endif
#endif
#ifndef UNROLL
#define UNROLL _Pragma("GCC unroll 8")
#endif

/* The vectors of a row: the first lane of each is `part * VECTOR_LANES`. */
#define ROW_PARTS (REEL_LANES / VECTOR_LANES)

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__((a) < (b))){__VA_ARGS__})
#endif

/* Picks from two vectors within each group of four lanes: 0 to 3 are a's, and 4 to 7 are b's. */
#if VECTOR_LANES == 8
#define LOW_LANE(i) ((i) % 4 + (i) / 4 * 8)
#define SHUFFLE_QUADS(a, b, i, j, k, l)                                                \
    SHUFFLE(a, b, LOW_LANE(i), LOW_LANE(j), LOW_LANE(k), LOW_LANE(l), LOW_LANE(i) + 4, \
            LOW_LANE(j) + 4, LOW_LANE(k) + 4, LOW_LANE(l) + 4)
#else
#define SHUFFLE_QUADS(a, b, i, j, k, l) SHUFFLE(a, b, i, j, k, l)
#endif

REEL_INLINE vector load(const float *floats)
{
    vector loaded;
    memcpy(&loaded, floats, sizeof loaded);
    return loaded;
}

REEL_INLINE quad load_quad(const void *bytes)
{
    quad loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* Unlike memcpy, this tells the compiler that only floats change. */
REEL_INLINE void store(float *floats, vector value)
{
    typedef vector unaligned __attribute__((aligned(sizeof(float))));
    *(unaligned *)floats = value;
}

/* Fills each lane from its place among eight floats. */
REEL_INLINE vector load_from(const float *floats, const uint32_t places[VECTOR_LANES])
{
#if defined(__AVX2__)
    return _mm256_permutevar8x32_ps(load(floats), _mm256_loadu_si256((const __m256i *)places));
#else
    return (vector){floats[places[0]], floats[places[1]], floats[places[2]], floats[places[3]]};
#endif
}

REEL_INLINE vector splat(float value)
{
    return value - (vector){0};
}

/* The mask that has a lane for each of the low bits. */
REEL_INLINE int_vector mask_of_bits(unsigned bits)
{
    static const int32_t lane_bits[REEL_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    int_vector wanted;
    memcpy(&wanted, lane_bits, sizeof wanted);
    return (wanted & (int32_t)bits) == wanted;
}

REEL_INLINE bool all_of(int_vector mask)
{
#if defined(__AVX2__)
    return _mm256_movemask_ps((__m256)mask) == 0xff;
#elif defined(__SSE2__)
    return _mm_movemask_ps((__m128)mask) == 0xf;
#else
    return (mask[0] & mask[1] & mask[2] & mask[3]) != 0;
#endif
}

REEL_INLINE vector choose(int_vector mask, vector where_set, vector elsewhere)
{
#if defined(__AVX2__)
    return _mm256_blendv_ps(elsewhere, where_set, (__m256)mask);
#else
    return (vector)(((int_vector)where_set & mask) | ((int_vector)elsewhere & ~mask));
#endif
}

/* Zero where the mask is clear. */
REEL_INLINE vector keep(int_vector mask, vector value)
{
    return (vector)((int_vector)value & mask);
}

REEL_INLINE vector negate_where(int_vector mask, vector value)
{
    return (vector)((int_vector)value ^ (mask & INT32_MIN));
}

REEL_INLINE vector absolute(vector value)
{
    return (vector)((int_vector)value & INT32_MAX);
}

REEL_INLINE vector maximum(vector a, vector b)
{
#if defined(__AVX2__)
    return _mm256_max_ps(a, b);
#elif defined(__SSE2__)
    return _mm_max_ps(a, b);
#else
    return choose(a > b, a, b);
#endif
}

REEL_INLINE vector minimum(vector a, vector b)
{
#if defined(__AVX2__)
    return _mm256_min_ps(a, b);
#elif defined(__SSE2__)
    return _mm_min_ps(a, b);
#else
    return choose(a < b, a, b);
#endif
}

REEL_INLINE vector square_root(vector value)
{
#if defined(__AVX2__)
    return _mm256_sqrt_ps(value);
#elif defined(__SSE2__)
    return _mm_sqrt_ps(value);
#elif defined(__aarch64__)
    return vsqrtq_f32(value);
#else
    FOR_EACH (lane, VECTOR_LANES)
        value[lane] = __builtin_sqrtf(value[lane]);
    return value;
#endif
}

/* Transposes each group of four lanes of four vectors. */
REEL_INLINE void transpose(vector v[4])
{
    const vector low01 = SHUFFLE_QUADS(v[0], v[1], 0, 4, 1, 5);
    const vector low23 = SHUFFLE_QUADS(v[2], v[3], 0, 4, 1, 5);
    const vector high01 = SHUFFLE_QUADS(v[0], v[1], 2, 6, 3, 7);
    const vector high23 = SHUFFLE_QUADS(v[2], v[3], 2, 6, 3, 7);
    v[0] = SHUFFLE_QUADS(low01, low23, 0, 1, 4, 5);
    v[1] = SHUFFLE_QUADS(low01, low23, 2, 3, 6, 7);
    v[2] = SHUFFLE_QUADS(high01, high23, 0, 1, 4, 5);
    v[3] = SHUFFLE_QUADS(high01, high23, 2, 3, 6, 7);
}

/* The groups of four lanes in a vector. */
#define QUADS (VECTOR_LANES / 4)

REEL_INLINE vector load_quads(const void *const quads[QUADS])
{
#if defined(__AVX2__)
    return _mm256_set_m128(load_quad(quads[1]), load_quad(quads[0]));
#else
    return load_quad(quads[0]);
#endif
}

/* Loads four floats for each lane, as four rows. Rows that go unused cost no shuffles. */
REEL_INLINE void gather(const void *const lanes[VECTOR_LANES], vector rows[4])
{
    FOR_EACH (i, 4)
        rows[i] = load_quads((const void *const[]){lanes[i], lanes[i + VECTOR_LANES - 4]});
    transpose(rows);
}

/* Half of a vector's lanes, as doubles. */
typedef double doubles __attribute__((vector_size(sizeof(vector))));

REEL_INLINE doubles widen(vector value, size_t half)
{
#if defined(__AVX2__)
    return _mm256_cvtps_pd(half ? _mm256_extractf128_ps(value, 1) : _mm256_castps256_ps128(value));
#elif defined(__SSE2__)
    return _mm_cvtps_pd(half ? (vector)_mm_movehl_ps(value, value) : value);
#else
    return (doubles){value[2 * half], value[2 * half + 1]};
#endif
}

REEL_INLINE vector narrow(const doubles halves[2])
{
#if defined(__AVX2__)
    return _mm256_set_m128(_mm256_cvtpd_ps(halves[1]), _mm256_cvtpd_ps(halves[0]));
#elif defined(__SSE2__)
    return _mm_movelh_ps(_mm_cvtpd_ps(halves[0]), _mm_cvtpd_ps(halves[1]));
#else
    return (vector){(float)halves[0][0], (float)halves[0][1], (float)halves[1][0],
                    (float)halves[1][1]};
#endif
}

/* Loads a pair of doubles for each of half a vector's lanes. */
REEL_INLINE void gather_doubles(const void *const lanes[VECTOR_LANES / 2], doubles *first,
                                doubles *second)
{
#if defined(__AVX2__)
    const doubles even = (doubles)_mm256_set_m128(load_quad(lanes[2]), load_quad(lanes[0]));
    const doubles odd = (doubles)_mm256_set_m128(load_quad(lanes[3]), load_quad(lanes[1]));
    *first = _mm256_unpacklo_pd(even, odd);
    *second = _mm256_unpackhi_pd(even, odd);
#else
    const doubles even = (doubles)load_quad(lanes[0]);
    const doubles odd = (doubles)load_quad(lanes[1]);
    *first = SHUFFLE(even, odd, 0, 2);
    *second = SHUFFLE(even, odd, 1, 3);
#endif
}

/* As many of a matrix's columns as the widest register holds. */
#if defined(__AVX512F__)
#define COLUMNS_AT_ONCE 4
#else
#define COLUMNS_AT_ONCE (VECTOR_LANES / 4)
#endif
typedef float columns __attribute__((vector_size(COLUMNS_AT_ONCE * sizeof(quad))));

/* Four floats, as each of the columns. */
REEL_INLINE columns repeat_column(const float *column)
{
#if defined(__AVX512F__)
    return _mm512_broadcast_f32x4(load_quad(column));
#elif defined(__AVX2__)
    return _mm256_broadcast_ps((const __m128 *)column);
#else
    return load_quad(column);
#endif
}

/* From a repeated row, fills each column with its own element. `first` is the first column. */
REEL_INLINE columns spread_row(columns row, size_t first)
{
#if defined(__AVX512F__)
    (void)first;
    return _mm512_permutevar_ps(row,
                                _mm512_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3));
#elif defined(__AVX2__)
    return first == 0 ? SHUFFLE(row, row, 0, 0, 0, 0, 5, 5, 5, 5)
                      : SHUFFLE(row, row, 2, 2, 2, 2, 7, 7, 7, 7);
#else
    return splat(row[first]);
#endif
}

/* Four floats as the matrix's last column, and zeros as the others. */
REEL_INLINE columns as_last_column(const float *column, size_t first)
{
    if (first + COLUMNS_AT_ONCE < 4)
        return (columns){0};
#if defined(__AVX512F__)
    return _mm512_maskz_broadcast_f32x4(0xf000, load_quad(column));
#elif defined(__AVX2__)
    return _mm256_set_m128(load_quad(column), _mm_setzero_ps());
#else
    return load_quad(column);
#endif
}

REEL_INLINE void store_columns(float *floats, columns value)
{
    typedef columns unaligned __attribute__((aligned(sizeof(float))));
    *(unaligned *)floats = value;
}

/* Loads columns, and for each of the four elements fills every column with its own. */
REEL_INLINE void spread_elements(const float *floats, columns spread[4])
{
    columns loaded;
    memcpy(&loaded, floats, sizeof loaded);
#if defined(__AVX512F__)
#define SPREAD(i) _mm512_permute_ps(loaded, _MM_SHUFFLE(i, i, i, i))
#else
#define SPREAD(i) SHUFFLE_QUADS(loaded, loaded, i, i, i, i)
#endif
    spread[0] = SPREAD(0);
    spread[1] = SPREAD(1);
    spread[2] = SPREAD(2);
    spread[3] = SPREAD(3);
#undef SPREAD
}

/* Stores the top three rows of a matrix, as twelve floats. */
REEL_INLINE void store_top_rows(float *floats, const columns matrix[4 / COLUMNS_AT_ONCE])
{
#if defined(__AVX512F__)
    _mm512_mask_storeu_ps(
        floats, 0x0fff,
        SHUFFLE(matrix[0], matrix[0], 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
#elif defined(__AVX2__)
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    store(floats, _mm256_permutevar8x32_ps(_mm256_unpacklo_ps(matrix[0], matrix[1]), order));
    _mm_storeu_ps(floats + 8, _mm256_castps256_ps128(_mm256_permutevar8x32_ps(
                                  _mm256_unpackhi_ps(matrix[0], matrix[1]), order)));
#else
    vector rows[4] = {matrix[0], matrix[1], matrix[2], matrix[3]};
    transpose(rows);
    FOR_EACH (i, 3)
        store(floats + 4 * i, rows[i]);
#endif
}

/* As minimum() and maximum(), for four floats on any instruction set. */
REEL_INLINE quad least_of_quads(quad a, quad b)
{
#if defined(__AVX2__)
    return _mm_min_ps(a, b);
#else
    return minimum(a, b);
#endif
}

REEL_INLINE quad most_of_quads(quad a, quad b)
{
#if defined(__AVX2__)
    return _mm_max_ps(a, b);
#else
    return maximum(a, b);
#endif
}

#endif
