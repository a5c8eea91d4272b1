#include "systems/compiled/blend_space.h"

#include "systems/time/exact.h"

#include <float.h>

static reel_shares heaviest_first(const uint8_t clips[REEL_MIXED_CLIPS],
                                  const double weights[REEL_MIXED_CLIPS])
{
    reel_shares shares = {.clips = {clips[0], clips[0], clips[0]}};
    for (size_t from = 0; from < REEL_MIXED_CLIPS; from++) {
        const float weight = (float)weights[from];
        size_t at = from;
        if (!(weight > 0))
            continue;
        for (; at > 0 && shares.weights[at - 1] < weight; at--) {
            shares.weights[at] = shares.weights[at - 1];
            shares.clips[at] = shares.clips[at - 1];
        }
        shares.weights[at] = weight;
        shares.clips[at] = clips[from];
    }
    return shares;
}

/* The point's barycentric weights. False if it lies outside, or the cell is an edge. */
static bool lies_in(const reel_blend_space *space, reel_blend_cell cell, const double point[2],
                    double weights[REEL_MIXED_CLIPS])
{
    const double *a = space->clips[cell.clips[0]].position;
    const double *b = space->clips[cell.clips[1]].position;
    const double *c = space->clips[cell.clips[2]].position;
    if (b == c)
        return false;
    weights[0] = reel_signed_area(point, b, c);
    weights[1] = reel_signed_area(point, c, a);
    weights[2] = reel_signed_area(point, a, b);
    const double whole = weights[0] + weights[1] + weights[2];
    if (weights[0] < 0 || weights[1] < 0 || weights[2] < 0 || !(whole > 0))
        return false;
    for (size_t at = 0; at < REEL_MIXED_CLIPS; at++)
        weights[at] /= whole;
    return true;
}

/* Finds how far along an edge its nearest point is. It gives the square of the distance, less the
 * point's own square: that is the same for all edges, and would swamp the rest from far away. */
static double distance_to_edge(const double from[2], const double to[2], const double point[2],
                               double *along)
{
    const double edge[2] = {to[0] - from[0], to[1] - from[1]};
    const double share = ((point[0] - from[0]) * edge[0] + (point[1] - from[1]) * edge[1]) /
                         (edge[0] * edge[0] + edge[1] * edge[1]);
    *along = share < 1 ? share > 0 ? share : 0 : 1;
    const double near[2] = {from[0] + edge[0] * *along, from[1] + edge[1] * *along};
    return near[0] * (near[0] - 2 * point[0]) + near[1] * (near[1] - 2 * point[1]);
}

reel_shares reel_blend_space_shares(const reel_blend_space *space, const float parameters[2])
{
    const double point[2] = {parameters[0] * space->scale[0], parameters[1] * space->scale[1]};
    double weights[REEL_MIXED_CLIPS];
    for (uint32_t at = 0; at < space->cell_count; at++)
        if (lies_in(space, space->cells[at], point, weights))
            return heaviest_first(space->cells[at].clips, weights);

    uint8_t ends[REEL_MIXED_CLIPS] = {0};
    double least = DBL_MAX;
    double best = 0;
    for (uint32_t at = 0; at < space->cell_count; at++) {
        const uint8_t *clips = space->cells[at].clips;
        for (size_t side = 0; side < (clips[1] == clips[2] ? 1U : 3U); side++) {
            const uint8_t from = clips[side];
            const uint8_t to = clips[(side + 1) % 3];
            double along = 0;
            const double distance = distance_to_edge(space->clips[from].position,
                                                     space->clips[to].position, point, &along);
            if (distance < least) {
                least = distance;
                best = along;
                ends[0] = from;
                ends[1] = to;
            }
        }
    }
    return heaviest_first(ends, (double[]){space->clip_count > 0 ? 1 - best : 0, best, 0});
}

reel_ticks reel_blend_space_cycle(const reel_blend_space *space, const reel_shares *shares)
{
    double sum = 0;
    double weight = 0;
    for (size_t at = 0; at < REEL_MIXED_CLIPS && shares->weights[at] > 0; at++) {
        const reel_ticks cycle = space->clips[shares->clips[at]].cycle;
        sum += (double)cycle * shares->weights[at];
        weight += cycle > 0 ? shares->weights[at] : 0;
    }
    return weight > 0 ? (reel_ticks)(sum / weight + 0.5) : space->knots[space->segment_count].time;
}

reel_ticks reel_blend_clip_time(const reel_blend_space *space, uint32_t clip, reel_ticks time)
{
    const uint32_t segment = reel_blend_space_segment(space, time);
    const reel_marker *knot = &space->knots[segment];
    const reel_ticks *times = &space->clips[clip].times[segment];
    return times[0] +
           (reel_ticks)reel_divide_nearest((reel_wide)(time - knot[0].time) * (times[1] - times[0]),
                                           knot[1].time - knot[0].time);
}

reel_ticks reel_blend_clip_phase(const reel_blend_space *space, uint32_t clip, reel_ticks time)
{
    const reel_ticks *times = space->clips[clip].times;
    const reel_marker *knot = space->knots;
    const reel_ticks duration = times[space->segment_count] - times[0];
    if (duration == 0)
        return 0;
    time += duration * (reel_ticks)-reel_divide_down(time - times[0], duration);
    for (; times[1] <= time; times++)
        knot++;
    const reel_wide along = reel_divide_nearest(
        (reel_wide)(time - times[0]) * (knot[1].time - knot[0].time), times[1] - times[0]);
    return (knot->time + (reel_ticks)along) % space->knots[space->segment_count].time;
}
