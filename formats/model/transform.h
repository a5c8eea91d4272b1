/* A node's transform as translation, rotation and scale, to and from a matrix. */
#ifndef REEL_FORMATS_MODEL_TRANSFORM_H
#define REEL_FORMATS_MODEL_TRANSFORM_H

#include <reel/value.h>

typedef enum reel_trs_part {
    REEL_TRS_TRANSLATION,
    REEL_TRS_ROTATION,
    REEL_TRS_SCALE,
    REEL_TRS_PARTS
} reel_trs_part;

/* The parts' names, in glTF and in a document alike. The list ends with NULL. */
extern const char *const reel_trs_names[REEL_TRS_PARTS + 1];

typedef struct reel_trs {
    reel_value parts[REEL_TRS_PARTS];
} reel_trs;

reel_trs reel_trs_identity(void);

/* Shear and perspective are lost, which reel_trs_matches() then shows. */
reel_trs reel_trs_from_matrix(const float matrix[16]);

/* Whether the two are the same transform, but for rounding. */
bool reel_trs_matches(const reel_trs *trs, const float matrix[16]);

/* A quaternion of no length becomes the identity. */
void reel_rotation_normalize(float xyzw[4]);

/* The images of the three axes under a unit quaternion, a row each. */
void reel_rotation_axes(const float xyzw[4], double axes[3][3]);

/* euler.c */

/* The axes of an order, as 0 for X, in the order that they turn. */
void reel_euler_axes(reel_euler_order order, int axes[3]);

void reel_rotation_from_euler(const float degrees[3], reel_euler_order order, float xyzw[4]);
void reel_rotation_to_euler(const float xyzw[4], reel_euler_order order, float degrees[3]);

/* Changes `degrees` to the angles of the same rotation that lie nearest to `previous`. */
void reel_euler_continue(const float previous[3], reel_euler_order order, float degrees[3]);

#endif
