#include "systems/clip/bezier.h"

#include "systems/clip/bezier_lanes.h"

#include <math.h>

double reel_bezier_at(double p0, double p1, double p2, double p3, double s)
{
    const double r = 1 - s;
    return p0 + 3 * r * s * (r * (p1 - p0) + s * (p2 - p0)) + s * s * s * (p3 - p0);
}

/* The curve never falls, so Newton's steps can be kept inside a bracket, which is halved where the
 * curve is too flat for them. */
double reel_bezier_solve(double x1, double x2, double x)
{
    double low = 0;
    double high = 1;
    double s = x;
    for (int step = 0; step < 64; step++) {
        const double error = reel_bezier_at(0, x1, x2, 1, s) - x;
        if (error == 0)
            break;
        *(error < 0 ? &low : &high) = s;
        const double r = 1 - s;
        const double slope = 3 * (r * r * x1 + 2 * r * s * (x2 - x1) + s * s * (1 - x2));
        const double next = slope > 0 ? s - error / slope : -1;
        if (fabs(next - s) < 1e-9)
            return next;
        s = next > low && next < high ? next : (low + high) / 2;
    }
    return s;
}

float reel_bezier_parameter(float x1, double x2, reel_ticks elapsed, reel_ticks length)
{
    bezier_lanes lanes = {.progress = splat((float)elapsed / (float)length),
                          .x1 = splat(x1),
                          .x2 = splat((float)x2),
                          .x2_rest = splat((float)(x2 - (float)x2))};
    FOR_EACH (half, 2) {
        lanes.elapsed[half] = (double)elapsed - (doubles){0};
        lanes.length[half] = (double)length - (doubles){0};
    }
    bezier_solve(&(bezier_lanes *){&lanes}, 1);
    if (all_of(lanes.settled))
        return lanes.s[0];
    return (float)reel_bezier_solve(x1, x2, (double)elapsed / (double)length);
}
