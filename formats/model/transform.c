/* Composing and decomposing transforms, in double so that no square overflows. */
#include "formats/model/transform.h"

#include <float.h>
#include <math.h>

#define TOLERANCE 1e-5

const char *const reel_trs_names[] = {"translation", "rotation", "scale", NULL};

reel_trs reel_trs_identity(void)
{
    return (reel_trs){{reel_value_floats((const float[]){0, 0, 0}, 3),
                       reel_value_quat((const float[]){0, 0, 0, 1}),
                       reel_value_floats((const float[]){1, 1, 1}, 3)}};
}

static double length_of(const float *vector, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)vector[i] * vector[i];
    return sqrt(sum);
}

void reel_rotation_normalize(float xyzw[4])
{
    const double length = length_of(xyzw, 4);
    for (size_t i = 0; i < 4; i++)
        xyzw[i] = length > 0 ? (float)(xyzw[i] / length) : (float)(i == 3);
}

static void cross(const double a[3], const double b[3], double out[3])
{
    for (size_t i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Each row of `products` is the quaternion times four times one of its components. The row of the
 * largest component loses the least. */
static void rotation_from_axes(double axes[3][3], float xyzw[4])
{
    const double *x = axes[0];
    const double *y = axes[1];
    const double *z = axes[2];
    const double products[4][4] = {{1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
                                   {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
                                   {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                                   {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}};
    size_t best = 3;
    for (size_t i = 0; i < 3; i++)
        if (products[i][i] > products[best][best])
            best = i;
    for (size_t i = 0; i < 4; i++)
        xyzw[i] = (float)products[best][i];
    reel_rotation_normalize(xyzw);
}

reel_trs reel_trs_from_matrix(const float matrix[16])
{
    reel_trs trs = reel_trs_identity();
    float *scale = trs.parts[REEL_TRS_SCALE].as.floats;
    double axes[3][3];
    for (size_t axis = 0; axis < 3; axis++) {
        const double length = length_of(matrix + 4 * axis, 3);
        trs.parts[REEL_TRS_TRANSLATION].as.floats[axis] = matrix[12 + axis];
        scale[axis] = (float)fmin(length, FLT_MAX);
        for (size_t i = 0; i < 3; i++)
            axes[axis][i] = length > 0 ? matrix[4 * axis + i] / length : 0;
    }
    /* An axis that is scaled to nothing still has a direction: across the other two. */
    for (size_t axis = 0; axis < 3; axis++)
        if (scale[axis] == 0)
            cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3], axes[axis]);
    double across[3];
    cross(axes[1], axes[2], across);
    if (across[0] * axes[0][0] + across[1] * axes[0][1] + across[2] * axes[0][2] < 0) {
        scale[0] = -scale[0];
        for (size_t i = 0; i < 3; i++)
            axes[0][i] = -axes[0][i];
    }
    rotation_from_axes(axes, trs.parts[REEL_TRS_ROTATION].as.floats);
    return trs;
}

static bool column_matches(const float given[4], const double wanted[3], double factor, float last)
{
    const double tolerance = TOLERANCE * length_of(given, 3);
    for (size_t i = 0; i < 3; i++)
        if (fabs(given[i] - wanted[i] * factor) > tolerance)
            return false;
    return given[3] == last;
}

void reel_rotation_axes(const float xyzw[4], double axes[3][3])
{
    const double x = xyzw[0], y = xyzw[1], z = xyzw[2], w = xyzw[3];
    const double two = 2 / (x * x + y * y + z * z + w * w);
    const double found[3][3] = {
        {1 - two * (y * y + z * z), two * (x * y + z * w), two * (x * z - y * w)},
        {two * (x * y - z * w), 1 - two * (x * x + z * z), two * (y * z + x * w)},
        {two * (x * z + y * w), two * (y * z - x * w), 1 - two * (x * x + y * y)}};
    memcpy(axes, found, sizeof found);
}

bool reel_trs_matches(const reel_trs *trs, const float matrix[16])
{
    reel_value rotation = trs->parts[REEL_TRS_ROTATION];
    reel_rotation_normalize(rotation.as.floats);
    double axes[3][3];
    reel_rotation_axes(rotation.as.floats, axes);
    const float *scale = trs->parts[REEL_TRS_SCALE].as.floats;
    for (size_t axis = 0; axis < 3; axis++)
        if (!column_matches(matrix + 4 * axis, axes[axis], scale[axis], 0))
            return false;
    const float *origin = trs->parts[REEL_TRS_TRANSLATION].as.floats;
    return column_matches(matrix + 12, (const double[]){origin[0], origin[1], origin[2]}, 1, 1);
}
