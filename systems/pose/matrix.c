#include "systems/pose/matrix.h"

#include "systems/pose/block.h"

#include <math.h>

reel_matrix reel_matrix_of(const reel_trs *trs)
{
    float q[4];
    memcpy(q, trs->rotation, sizeof q);
    reel_rotation_normalise(q);
    reel_matrix made = REEL_IDENTITY;
    for (size_t i = 0; i < 3; i++) {
        const size_t j = (i + 1) % 3, k = (i + 2) % 3;
        made.m[4 * i + i] = (1 - 2 * (q[j] * q[j] + q[k] * q[k])) * trs->scale[i];
        made.m[4 * i + j] = 2 * (q[i] * q[j] + q[3] * q[k]) * trs->scale[i];
        made.m[4 * i + k] = 2 * (q[i] * q[k] - q[3] * q[j]) * trs->scale[i];
        made.m[REEL_POSITION + i] = trs->translation[i];
    }
    return made;
}

static double cofactor(const float *m, size_t column, size_t row)
{
    const float *a = m + 4 * ((column + 1) % 3), *b = m + 4 * ((column + 2) % 3);
    const size_t j = (row + 1) % 3, k = (row + 2) % 3;
    return (double)a[j] * b[k] - (double)a[k] * b[j];
}

static double determinant(const float *m)
{
    return m[0] * cofactor(m, 0, 0) + m[1] * cofactor(m, 0, 1) + m[2] * cofactor(m, 0, 2);
}

/* From the largest of the four components, since the others may have lost their digits. */
static void rotation_of(double axes[3][3], float rotation[4])
{
    size_t i = axes[1][1] > axes[0][0];
    i = axes[2][2] > axes[i][i] ? 2 : i;
    const size_t j = (i + 1) % 3, k = (i + 2) % 3;
    const double trace = axes[0][0] + axes[1][1] + axes[2][2];
    const bool is_small_turn = trace > axes[i][i];
    const double skew = axes[j][k] - axes[k][j];
    rotation[i] = (float)(is_small_turn ? skew : 1 + 2 * axes[i][i] - trace);
    rotation[j] = (float)(is_small_turn ? axes[k][i] - axes[i][k] : axes[i][j] + axes[j][i]);
    rotation[k] = (float)(is_small_turn ? axes[i][j] - axes[j][i] : axes[i][k] + axes[k][i]);
    rotation[3] = (float)(is_small_turn ? 1 + trace : skew);
    reel_rotation_normalise(rotation);
}

void reel_matrix_decompose(const reel_matrix *matrix, reel_trs *trs)
{
    const float *m = matrix->m;
    const double volume = determinant(m);
    const bool was_mirrored = (trs->scale[0] < 0) ^ (trs->scale[1] < 0) ^ (trs->scale[2] < 0);
    double axes[3][3];
    for (size_t i = 0; i < 3; i++) {
        const double x = m[4 * i], y = m[4 * i + 1], z = m[4 * i + 2];
        const bool flips = i == 0 && volume != 0 && was_mirrored != (volume < 0);
        const double scale = sqrt(x * x + y * y + z * z) * ((trs->scale[i] < 0) != flips ? -1 : 1);
        for (size_t row = 0; row < 3; row++)
            axes[i][row] = volume != 0 ? m[4 * i + row] / scale : 0;
        trs->scale[i] = (float)scale;
        trs->translation[i] = m[REEL_POSITION + i];
    }
    if (volume != 0)
        rotation_of(axes, trs->rotation);
}

reel_matrix reel_matrix_times(const reel_matrix *left, const reel_matrix *right)
{
    reel_matrix product;
    multiply(left->m, right->m, product.m);
    return product;
}

bool reel_matrix_invert(const reel_matrix *matrix, reel_matrix *inverse)
{
    const float *m = matrix->m;
    const double volume = determinant(m);
    reel_matrix made = REEL_IDENTITY;
    bool is_finite = volume != 0;
    for (size_t row = 0; is_finite && row < 3; row++) {
        double position = 0;
        for (size_t column = 0; column < 3; column++) {
            const double element = cofactor(m, row, column) / volume;
            made.m[4 * column + row] = (float)element;
            position -= element * m[REEL_POSITION + column];
            is_finite &= isfinite(made.m[4 * column + row]) != 0;
        }
        made.m[REEL_POSITION + row] = (float)position;
        is_finite &= isfinite(made.m[REEL_POSITION + row]) != 0;
    }
    if (is_finite)
        *inverse = made;
    return is_finite;
}

void reel_matrix_apply(const reel_matrix *matrix, const float point[3], float w, float result[3])
{
    const float *m = matrix->m;
    const float x = point[0], y = point[1], z = point[2];
    for (size_t row = 0; row < 3; row++)
        result[row] = (m[row] * x + m[4 + row] * y) + (m[8 + row] * z + m[REEL_POSITION + row] * w);
}
