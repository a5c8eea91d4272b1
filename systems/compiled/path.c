#include "systems/compiled/path.h"

#include <math.h>
#include <string.h>

enum {
    NEWTON_STEPS = 3
};

static double length_of(const double vector[3])
{
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

static double velocity(const reel_path_segment *segment, double t, double out[3])
{
    for (int c = 0; c < 3; c++)
        out[c] =
            segment->cubic[1][c] + t * (2 * segment->cubic[2][c] + t * 3 * segment->cubic[3][c]);
    return length_of(out);
}

/* By three-point Gauss-Legendre quadrature. */
static double length_between(const reel_path_segment *segment, double from, double to)
{
    const double middle = (from + to) / 2;
    const double reach = (to - from) / 2 * sqrt(0.6);
    double unused[3];
    return (to - from) / 18 *
           (5 * velocity(segment, middle - reach, unused) + 8 * velocity(segment, middle, unused) +
            5 * velocity(segment, middle + reach, unused));
}

/* Until the tangents are known, a segment's highest power holds its chord. */
static const double *chord_of(const reel_path_segment *segment)
{
    return segment->cubic[3];
}

static uint32_t list_chords(const float *points, uint32_t count, bool closed,
                            reel_path_segment *segments)
{
    uint32_t listed = 0;
    for (size_t i = 0; i < (closed ? count : count - 1); i++) {
        const float *next = &points[(i + 1) % count * 3];
        memset(&segments[listed], 0, sizeof *segments);
        for (size_t c = 0; c < 3; c++) {
            segments[listed].cubic[0][c] = points[3 * i + c];
            segments[listed].cubic[3][c] = (double)next[c] - points[3 * i + c];
        }
        listed += length_of(chord_of(&segments[listed])) > 0;
    }
    return listed;
}

/* The tangent where `own` meets `other`, for the parameter of `own`. */
static void set_tangent(const double own[3], const double other[3], double tangent[3])
{
    const double a = sqrt(length_of(own));
    const double b = sqrt(length_of(other));
    for (int c = 0; c < 3; c++)
        tangent[c] = (own[c] * b / a + other[c] * a / b) * a / (a + b);
}

reel_path reel_path_make(const float *points, uint32_t count, bool closed,
                         reel_path_segment *segments)
{
    const uint32_t listed = list_chords(points, count, closed, segments);
    for (uint32_t i = 0; i < listed; i++) {
        const uint32_t before = i > 0 || closed ? (i + listed - 1) % listed : i;
        const uint32_t after = i + 1 < listed || closed ? (i + 1) % listed : i;
        set_tangent(chord_of(&segments[i]), chord_of(&segments[before]), segments[i].cubic[1]);
        set_tangent(chord_of(&segments[i]), chord_of(&segments[after]), segments[i].cubic[2]);
    }
    double length = 0;
    for (reel_path_segment *segment = segments; segment < segments + listed; segment++) {
        for (int c = 0; c < 3; c++) {
            const double leaving = segment->cubic[1][c];
            const double arriving = segment->cubic[2][c];
            const double chord = segment->cubic[3][c];
            segment->cubic[2][c] = 3 * chord - 2 * leaving - arriving;
            segment->cubic[3][c] = leaving + arriving - 2 * chord;
        }
        segment->lengths[0] = length;
        for (int step = 0; step < REEL_PATH_STEPS; step++)
            segment->lengths[step + 1] = length += length_between(
                segment, (double)step / REEL_PATH_STEPS, (double)(step + 1) / REEL_PATH_STEPS);
    }
    return (reel_path){listed > 0 ? listed : 1, closed, segments};
}

static double parameter_at(const reel_path_segment *segment, double length)
{
    int step = 0;
    while (step + 1 < REEL_PATH_STEPS && segment->lengths[step + 1] <= length)
        step++;
    const double low = (double)step / REEL_PATH_STEPS;
    const double high = (double)(step + 1) / REEL_PATH_STEPS;
    const double wanted = length - segment->lengths[step];
    const double whole = segment->lengths[step + 1] - segment->lengths[step];
    double t = whole > 0 ? low + wanted / whole / REEL_PATH_STEPS : low;
    for (int i = 0; i < NEWTON_STEPS; i++) {
        double unused[3];
        const double speed = velocity(segment, t, unused);
        if (speed > 0)
            t = fmin(fmax(t - (length_between(segment, low, t) - wanted) / speed, low), high);
    }
    return t;
}

void reel_path_at(const reel_path *path, float share, float position[3], float direction[3])
{
    double along = share;
    if (path->closed && isfinite(along))
        along -= floor(along);
    const double length =
        fmin(fmax(along, 0), 1) * path->segments[path->segment_count - 1].lengths[REEL_PATH_STEPS];
    const reel_path_segment *segment = path->segments;
    for (uint32_t left = path->segment_count; left > 1; left -= left / 2)
        segment += segment[left / 2].lengths[0] <= length ? left / 2 : 0;

    const double t = parameter_at(segment, length);
    const double(*cubic)[3] = segment->cubic;
    double heading[3];
    const double speed = velocity(segment, t, heading);
    for (int c = 0; c < 3; c++) {
        position[c] =
            (float)(cubic[0][c] + t * (cubic[1][c] + t * (cubic[2][c] + t * cubic[3][c])));
        direction[c] = speed > 0 ? (float)(heading[c] / speed) : 0;
    }
}
