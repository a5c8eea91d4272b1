/* Finds the parameter at which a Bézier through 0, x1, x2 and 1 reaches a segment's progress. */
#ifndef REEL_CLIP_BEZIER_H
#define REEL_CLIP_BEZIER_H

#include <reel/time.h>

double reel_bezier_at(double p0, double p1, double p2, double p3, double s);

/* To the precision of doubles, however flat the curve is. */
double reel_bezier_solve(double x1, double x2, double x);

/* To within 1e-7, with the same bits as the kernels get. `elapsed` is in (0, length). */
float reel_bezier_parameter(float x1, double x2, reel_ticks elapsed, reel_ticks length);

#endif
