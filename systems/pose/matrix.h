/* One affine matrix at a time. */
#ifndef REEL_POSE_MATRIX_H
#define REEL_POSE_MATRIX_H

#include <reel/rig.h>

#define REEL_IDENTITY ((reel_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})

enum {
    REEL_MATRIX_FLOATS = 16,
    REEL_POSITION = 12 /* the offset of a matrix's last column */
};

typedef struct reel_trs {
    float translation[3], rotation[4], scale[3];
} reel_trs;

/* The rotation need not be of unit length. */
reel_matrix reel_matrix_of(const reel_trs *trs);

/* The other way, less any shear. The scale keeps the signs that `trs` had if the matrix allows, and
 * one that has collapsed keeps the rotation. */
void reel_matrix_decompose(const reel_matrix *matrix, reel_trs *trs);

reel_matrix reel_matrix_times(const reel_matrix *left, const reel_matrix *right);

/* False, with nothing written, if it has no finite inverse. */
bool reel_matrix_invert(const reel_matrix *matrix, reel_matrix *inverse);

/* `w` is 1 for a point and 0 for a direction. The result may be `point` itself. */
void reel_matrix_apply(const reel_matrix *matrix, const float point[3], float w, float result[3]);

#endif
