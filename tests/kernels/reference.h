/* The rules of the manual, in doubles and with the C library's trigonometry. It shares no
 * arithmetic with the library. */
#ifndef TESTS_KERNELS_REFERENCE_H
#define TESTS_KERNELS_REFERENCE_H

#include "systems/clip/curve.h"

/* Returns the length that it had. */
double reference_normalise(double q[4]);

double reference_dot(const double a[4], const double b[4]);

/* `product` may be `a` or `b`. */
void reference_multiply(const double a[4], const double b[4], double product[4]);

void reference_slerp(const float from[4], const float to[4], double progress, double result[4]);

void reference_euler(const double degrees[3], reel_euler_order order, double rotation[4]);

/* Reads the curve's keys, and works automatic slopes out afresh. Returns how much float error is
 * magnified at this time: the size of the numbers involved, or more for a rotation that passes
 * close to zero. */
double reference_sample(const reel_curve *curve, reel_ticks time, double *value);

/* The key that a stepped curve shows. */
uint32_t reference_key(const reel_curve *curve, reel_ticks time);

#endif
