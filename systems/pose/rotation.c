#include "systems/pose/rotation.h"

#include "systems/pose/formulas.h"

#include <math.h>
#include <string.h>

/* How many whole arcs an ease may overshoot by. */
#define MOST_OVERSHOOT 1024.0F

bool reel_rotation_is_unit(const float rotation[4])
{
    return fabsf(reel_dot(rotation, rotation) - 1.0F) <= REEL_UNIT_TOLERANCE;
}

/* Doubles hold the square of any float. */
static void normalise_extreme(float rotation[4])
{
    static const float identity[4] = {0, 0, 0, 1};
    double squared = 0;
    for (int c = 0; c < 4; c++)
        squared += (double)rotation[c] * rotation[c];
    const bool usable = squared > 0 && isfinite(squared);
    for (int c = 0; c < 4; c++)
        rotation[c] = usable ? (float)(rotation[c] / sqrt(squared)) : identity[c];
}

void reel_rotation_normalise(float rotation[4])
{
    if (reel_rotation_is_unit(rotation))
        return;
    const float squared = reel_dot(rotation, rotation);
    if (!(squared >= REEL_LEAST_SQUARED_LENGTH && squared <= REEL_MOST_SQUARED_LENGTH)) {
        normalise_extreme(rotation);
        return;
    }
    const float scale = 1.0F / sqrtf(squared);
    for (int c = 0; c < 4; c++)
        rotation[c] *= scale;
}

/* Slides an arc forward along its great circle by whole lengths: each new end is the old start,
 * mirrored in the old end. */
static void slide_arc(float start[4], float end[4], float cosine, int lengths)
{
    for (int step = 0; step < lengths; step++) {
        for (int c = 0; c < 4; c++) {
            const float mirrored = 2.0F * cosine * end[c] - start[c];
            start[c] = end[c];
            end[c] = mirrored;
        }
        reel_rotation_normalise(end);
    }
}

void reel_rotation_slerp(const float from[4], const float to[4], float progress, float result[4])
{
    float start[4];
    float end[4];
    memcpy(start, from, sizeof start);
    memcpy(end, to, sizeof end);
    reel_rotation_normalise(start);
    reel_rotation_normalise(end);

    const float dot = reel_dot(start, end);
    const float cosine = fabsf(dot);
    if (dot < 0) {
        for (int c = 0; c < 4; c++)
            end[c] = -end[c];
    }
    if (progress < 0 || progress > 1) {
        progress = fminf(fmaxf(progress, -MOST_OVERSHOOT), MOST_OVERSHOOT);
        const float whole = floorf(progress);
        if (whole > 0)
            slide_arc(start, end, cosine, (int)whole);
        else
            slide_arc(end, start, cosine, (int)-whole);
        progress -= whole;
    }

    const float along = reel_chord_progress(progress, cosine);
    for (int c = 0; c < 4; c++)
        result[c] = reel_lerp(start[c], end[c], along);
    reel_rotation_normalise(result);
}
