/* Sampling packs of segments, in which each lane may be a line, an ease, a spline or a Bézier. */
#include "systems/clip/bezier_lanes.h"
#include "systems/clip/interpolate.h"

/* A vector of one task's lanes. */
typedef struct segment_lanes {
    bezier_lanes time;
    vector length;
    vector y1, y2;
} segment_lanes;

/* Where one task's segments are. */
typedef struct segment_cursor {
    const reel_pack_interval *interval;
    const reel_segment_part *parts;
} segment_cursor;

REEL_INLINE void point_lanes(segment_cursor at, size_t first, size_t part,
                             const void *lanes[VECTOR_LANES])
{
    FOR_EACH (lane, VECTOR_LANES)
        lanes[lane] = at.parts + part + at.interval->parts[first + lane];
}

REEL_INLINE void locate(size_t rows, const task *of, segment_cursor at, size_t first,
                        segment_lanes *lanes)
{
    const void *segments[VECTOR_LANES];
    doubles elapsed[2];
    doubles length[2];
    point_lanes(at, first, 0, segments);
    FOR_EACH (half, 2) {
        doubles start;
        gather_doubles(segments + half * VECTOR_LANES / 2, &start, &length[half]);
        elapsed[half] = (double)of->time - start;
    }
    const position found = position_of(narrow(elapsed), narrow(length));
    lanes->time.progress = found.progress;
    lanes->length = found.length;
    if (!of->pack->has_timed)
        return;

    vector timing[4];
    point_lanes(at, first, 1 + rows, segments);
    gather(segments, timing);
    FOR_EACH (half, 2) {
        lanes->time.elapsed[half] = elapsed[half];
        lanes->time.length[half] = length[half];
    }
    lanes->time.x1 = timing[0];
    lanes->time.x2 = timing[1];
    lanes->time.x2_rest = keep(mask_of_bits((unsigned)at.interval->cubic >> first), timing[2]);
    lanes->y1 = timing[2];
    lanes->y2 = timing[3];
}

/* For the lanes that the vector code could not settle. */
static __attribute__((cold, noinline)) void sample_each(const task *of, size_t first,
                                                        int_vector settled)
{
    const reel_pack *pack = of->pack;
    for (size_t i = 0, lane = first; i < VECTOR_LANES; i++, lane++) {
        if (!settled[i])
            reel_lane_sample(pack->lanes.curves[lane], pack->kind, pack->lanes.components[lane], 1,
                             of->time, of->samples + of->step->offset + lane);
    }
}

REEL_INLINE void evaluate(size_t rows, const task *of, segment_cursor at, size_t first,
                          const segment_lanes *lanes)
{
    const bool has_cubic = of->pack->has_cubic;
    const int_vector cubic = mask_of_bits((unsigned)at.interval->cubic >> first);
    int_vector settled = ~(int_vector){0};
    vector progress = lanes->time.progress;
    if (of->pack->has_timed) {
        const int_vector timed =
            mask_of_bits((unsigned)at.interval->timed >> first) & (progress > 0);
        const vector s = lanes->time.s;
        progress =
            choose(timed, choose(cubic, s, reel_ease_progress(lanes->y1, lanes->y2, s)), progress);
        settled = lanes->time.settled;
        if (rows == REEL_BLOCK_ROTATION) /* the slerp here does not overshoot */
            settled &= cubic | ((progress >= 0) & (progress <= 1));
        settled |= ~timed;
    }

    const reel_hermite basis = reel_hermite_at(progress, lanes->length);
    vector from[4];
    vector to[4];
    vector spline[4];
    vector value[4];
    FOR_EACH (c, rows) {
        const void *segments[VECTOR_LANES];
        vector values[4];
        point_lanes(at, first, 1 + c, segments);
        gather(segments, values);
        from[c] = values[0];
        to[c] = values[1];
        spline[c] = has_cubic
                        ? reel_hermite_value(basis, values[0], values[1], values[2], values[3])
                        : values[0];
    }
    interpolate(rows, from, to, progress, value);
    FOR_EACH (c, rows)
        value[c] = choose(cubic, spline[c], value[c]);
    if (rows == REEL_BLOCK_ROTATION)
        normalise(value);
    store_rows(of->samples + of->step->offset + first, rows, value);
    if (__builtin_expect(!all_of(settled), false))
        sample_each(of, first, settled);
}

REEL_INLINE void sample_segments(size_t rows, const task *tasks, size_t count)
{
    segment_cursor cursors[MOST_TASKS];
    reel_pack_interval made_intervals[MOST_TASKS];
    reel_segment_part made_parts[MOST_TASKS][REEL_LANES * REEL_MOST_SEGMENT_PARTS];
    for (size_t t = 0; t < count; t++) {
        const reel_pack *pack = tasks[t].pack;
        if (pack->intervals) {
            const reel_ticks clamped = reel_time_index_clamp(&pack->index, tasks[t].time);
            cursors[t] = (segment_cursor){
                &pack->intervals[reel_time_index_find(&pack->index, clamped)], pack->parts};
        } else {
            reel_pack_find_segments(pack, tasks[t].time, &made_intervals[t], made_parts[t]);
            cursors[t] = (segment_cursor){&made_intervals[t], made_parts[t]};
        }
    }

    segment_lanes lanes[MOST_TASKS][ROW_PARTS];
    bezier_lanes *timed[MOST_TASKS * ROW_PARTS];
    size_t timed_count = 0;
    for (size_t t = 0; t < count; t++) {
        FOR_EACH (part, ROW_PARTS) {
            locate(rows, &tasks[t], cursors[t], part * VECTOR_LANES, &lanes[t][part]);
            timed[timed_count] = &lanes[t][part].time;
            timed_count += tasks[t].pack->has_timed;
        }
    }
    bezier_solve(timed, timed_count);
    for (size_t t = 0; t < count; t++) {
        for (size_t part = 0; part < ROW_PARTS; part++)
            evaluate(rows, &tasks[t], cursors[t], part * VECTOR_LANES, &lanes[t][part]);
    }
}

void REEL_KERNEL(sample_segments)(const task *tasks, size_t count)
{
    WITH_ROWS(sample_segments, tasks, count);
}
