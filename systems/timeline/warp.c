#include "systems/timeline/warp.h"

#include <math.h>

/* Beyond any time in a section, and any slope or handle worth telling apart. */
#define FAR (INT64_C(1) << 55)

enum {
    CURVE_HALVINGS = 16
};

static reel_ticks nearest_tick(double ticks)
{
    return (reel_ticks)floor(fmin(fmax(ticks, -(double)FAR), (double)FAR) + 0.5);
}

/* A float cannot hold 0.7 s, and a warp that stops just short of it would never show the frame or
 * fire the event there. So a key stands for the roundest time that has the same float. */
static reel_ticks key_ticks(const reel_curve *warp, uint32_t key)
{
    static const int64_t grids[] = {600, 1000, 360000}; /* usual frame rates; milliseconds; both */
    const float seconds = warp->values[key];
    for (size_t i = 0; i < sizeof grids / sizeof grids[0]; i++) {
        const reel_ticks steps = nearest_tick((double)seconds * (double)grids[i]);
        if ((float)((double)steps / (double)grids[i]) == seconds)
            return reel_clamp_ticks((reel_wide)steps * (REEL_TICKS_PER_SECOND / grids[i]),
                                    -REEL_TICKS_MAX, REEL_TICKS_MAX);
    }
    return reel_clamp_ticks(nearest_tick((double)seconds * (double)REEL_TICKS_PER_SECOND),
                            -REEL_TICKS_MAX, REEL_TICKS_MAX);
}

static double axis_at(const reel_warp_axis *axis, double s)
{
    const double rest = 1 - s;
    return s * (3 * rest * (rest * axis->handles[0] + s * axis->handles[1]) + s * s * axis->end);
}

/* The parameters in (0, 1) at which the axis turns back, in order. Returns how many. */
static int axis_turns(const reel_warp_axis *axis, double turns[2])
{
    /* The derivative is a multiple of a s² + 2 b s + c. */
    const double a = 3 * (axis->handles[0] - axis->handles[1]) + axis->end;
    const double b = axis->handles[1] - 2 * axis->handles[0];
    const double c = axis->handles[0];
    const double discriminant = b * b - a * c;
    if (!(discriminant > 0))
        return 0;
    const double q = -(b + copysign(sqrt(discriminant), b));
    const double one = c / q;
    const double other = a != 0 ? q / a : 2;
    const double roots[2] = {fmin(one, other), fmax(one, other)};
    int count = 0;
    for (int i = 0; i < 2; i++)
        if (roots[i] > 0 && roots[i] < 1)
            turns[count++] = roots[i];
    return count;
}

/* The default weight is a float's third, and stands for a true one. */
static double handle_share(float weight)
{
    return weight == REEL_DEFAULT_HANDLE_WEIGHT ? 1.0 / 3.0 : (double)weight;
}

/* Gives the piece the Bézier of the segment that leaves `key`. False if that is straight. */
static bool shape_segment(const reel_curve *warp, uint32_t key, reel_warp_piece *piece)
{
    const double run = (double)piece->line.run;
    const double rise = (double)piece->line.rise;
    if (warp->interps[key] == REEL_INTERP_CUBIC) {
        const double out = run * handle_share(warp->shapes[key].out_weight);
        const double in = run * handle_share(warp->shapes[key + 1].in_weight);
        piece->outer = (reel_warp_axis){{out, run - in}, run};
        piece->inner = (reel_warp_axis){
            {out * (double)warp->out_slopes[key], rise - in * (double)warp->in_slopes[key + 1]},
            rise};
        return true;
    }
    if (!warp->shapes || !warp->shapes[key].eased)
        return false;
    const reel_ease ease = warp->shapes[key].ease;
    piece->outer = (reel_warp_axis){{run * (double)ease.x1, run * (double)ease.x2}, run};
    piece->inner = (reel_warp_axis){{rise * (double)ease.y1, rise * (double)ease.y2}, rise};
    return true;
}

/* Cuts a curved segment down to the stretch between its turns that holds `tick`. */
static void cut_at_turns(reel_warp_piece *piece, reel_ticks tick)
{
    const reel_line chord = piece->line;
    reel_wide start = chord.inner;
    reel_wide end = chord.inner + chord.rise;
    double turns[2];
    const int count = axis_turns(&piece->inner, turns);
    for (int i = 0; i < count; i++) {
        const reel_ticks outer = chord.outer + nearest_tick(axis_at(&piece->outer, turns[i]));
        const reel_wide inner = chord.inner + nearest_tick(axis_at(&piece->inner, turns[i]));
        if (outer <= piece->from || outer >= piece->to)
            continue;
        if (tick < outer) {
            piece->to = outer;
            piece->last = turns[i];
            end = inner;
            break;
        }
        piece->from = outer;
        piece->first = turns[i];
        start = inner;
    }
    piece->line = (reel_line){start, piece->from, (int64_t)(end - start), piece->to - piece->from};
}

/* `tick` is from the first key's time to just before the last's. */
static reel_warp_piece piece_between_keys(const reel_curve *warp, reel_ticks tick)
{
    const uint32_t key = reel_curve_find_key(warp, tick);
    const uint32_t after = key + 1;
    reel_warp_piece piece = {.from = warp->times[key], .to = warp->times[after], .last = 1};
    piece.line = (reel_line){key_ticks(warp, key), piece.from, 0, piece.to - piece.from};
    if (warp->interps[key] == REEL_INTERP_STEP)
        return piece;
    piece.line.rise = key_ticks(warp, after) - (reel_ticks)piece.line.inner;
    piece.curved = shape_segment(warp, key, &piece);
    if (piece.curved)
        cut_at_turns(&piece, tick);
    return piece;
}

/* What lies beyond an end key, if the warp holds or goes straight on there. */
static reel_warp_piece piece_beyond_keys(const reel_curve *warp, bool after)
{
    const uint32_t key = after ? warp->key_count - 1 : 0;
    const reel_ticks time = warp->times[key];
    reel_warp_piece piece = {.from = after ? time : -FAR, .to = after ? FAR : time};
    piece.line = (reel_line){key_ticks(warp, key), time, 0, 1};
    if ((after ? warp->after : warp->before) != REEL_EXTRAPOLATE_LINEAR ||
        warp->times[0] == warp->times[warp->key_count - 1])
        return piece;

    const uint32_t segment = after ? key - 1 : 0;
    const reel_ticks run = warp->times[segment + 1] - warp->times[segment];
    if (warp->interps[segment] == REEL_INTERP_CUBIC) {
        const float slope = after ? warp->in_slopes[key] : warp->out_slopes[key];
        piece.line.rise = nearest_tick((double)slope * (double)REEL_TICKS_PER_SECOND);
        piece.line.run = REEL_TICKS_PER_SECOND;
    } else if (warp->interps[segment] == REEL_INTERP_LINEAR && run > 0) {
        piece.line.rise = key_ticks(warp, segment + 1) - key_ticks(warp, segment);
        piece.line.run = run;
    }
    return piece;
}

/* Reflects a piece of the keyed stretch, so that an outer time t becomes `sum - t`. */
static void mirror(reel_warp_piece *piece, reel_ticks sum)
{
    const reel_warp_piece old = *piece;
    piece->from = sum - old.to;
    piece->to = sum - old.from;
    piece->line =
        (reel_line){old.line.inner + old.line.rise, piece->from, -old.line.rise, old.line.run};
    piece->first = old.last;
    piece->last = old.first;
}

/* Which repeat of the keyed stretch a tick lies in; zero for the stretch itself and for none. */
static int64_t cycle_at(const reel_curve *warp, reel_ticks tick)
{
    const reel_ticks first = warp->times[0];
    const reel_ticks period = warp->times[warp->key_count - 1] - first;
    const reel_extrapolation beyond = tick < first ? warp->before : warp->after;
    if (period == 0 || beyond == REEL_EXTRAPOLATE_HOLD || beyond == REEL_EXTRAPOLATE_LINEAR)
        return 0;
    return (int64_t)reel_divide_down(tick - first, period);
}

static bool is_mirrored(const reel_curve *warp, int64_t cycle)
{
    return cycle % 2 != 0 && (cycle < 0 ? warp->before : warp->after) == REEL_EXTRAPOLATE_OSCILLATE;
}

static reel_wide offset_of(const reel_curve *warp, int64_t cycle)
{
    if (cycle == 0 || (cycle < 0 ? warp->before : warp->after) != REEL_EXTRAPOLATE_CYCLE_OFFSET)
        return 0;
    return (reel_wide)cycle * (key_ticks(warp, warp->key_count - 1) - key_ticks(warp, 0));
}

reel_warp_piece reel_warp_piece_at(const reel_curve *warp, reel_ticks tick)
{
    const reel_ticks first = warp->times[0];
    const reel_ticks last = warp->times[warp->key_count - 1];
    const int64_t cycle = cycle_at(warp, tick);
    if (cycle == 0 && (tick < first || tick >= last))
        return piece_beyond_keys(warp, tick >= last);

    const reel_ticks shift = cycle * (last - first);
    const bool mirrored = is_mirrored(warp, cycle);
    reel_warp_piece piece =
        piece_between_keys(warp, mirrored ? first + last - 1 - (tick - shift) : tick - shift);
    if (mirrored)
        mirror(&piece, first + last);
    piece.wraps_from =
        piece.from == first && (cycle > 0 ? warp->after : warp->before) == REEL_EXTRAPOLATE_CYCLE;
    piece.wraps_to =
        piece.to == last && (cycle < 0 ? warp->before : warp->after) == REEL_EXTRAPOLATE_CYCLE;
    piece.from += shift;
    piece.to += shift;
    piece.line.outer += shift;
    piece.line.inner += offset_of(warp, cycle);
    return piece;
}

reel_wide reel_warp_sample(const reel_curve *warp, reel_ticks tick)
{
    const reel_ticks first = warp->times[0];
    const reel_ticks last = warp->times[warp->key_count - 1];
    const int64_t cycle = tick == last ? 0 : cycle_at(warp, tick);
    tick -= cycle * (last - first);
    if (is_mirrored(warp, cycle))
        tick = first + last - tick;
    const reel_warp_piece piece = tick >= first && tick < last
                                      ? piece_between_keys(warp, tick)
                                      : piece_beyond_keys(warp, tick >= last);
    return reel_exact_nearest(reel_warp_piece_inner(&piece, reel_exact_ticks(tick))) +
           offset_of(warp, cycle);
}

/* A point of a curved piece: ticks from its start on both axes, counted so that both rise. */
typedef struct corner {
    double parameter;
    reel_ticks outer, inner;
} corner;

/* Halves a curved piece down to the line that holds `sought`, counted as a corner is. A time that
 * several lines share goes to the first of them in `direction`. */
static reel_line find_line(const reel_warp_piece *piece, reel_exact sought, bool by_inner,
                           int direction)
{
    const int slope = reel_warp_piece_slope(piece);
    const reel_ticks height = piece->line.rise * slope;
    const reel_ticks margin = height > 1; /* so that only the piece's ends reach its end values */
    const double outer_origin = axis_at(&piece->outer, piece->first);
    const double inner_origin = axis_at(&piece->inner, piece->first);
    corner low = {piece->first, 0, 0};
    corner high = {piece->last, piece->line.run, height};
    for (int i = 0; i < CURVE_HALVINGS && high.outer - low.outer > 1; i++) {
        const double parameter = (low.parameter + high.parameter) / 2;
        const reel_ticks outer =
            nearest_tick(fabs(axis_at(&piece->outer, parameter) - outer_origin));
        const reel_ticks inner =
            reel_clamp_ticks(nearest_tick(fabs(axis_at(&piece->inner, parameter) - inner_origin)),
                             margin, height - margin);
        const corner middle = {parameter, reel_clamp_ticks(outer, low.outer + 1, high.outer - 1),
                               reel_clamp_ticks(inner, low.inner, high.inner)};
        const int side =
            reel_exact_compare(sought, reel_exact_ticks(by_inner ? middle.inner : middle.outer));
        if (side < 0 || (side == 0 && direction > 0))
            high = middle;
        else
            low = middle;
    }
    return (reel_line){piece->line.inner + low.inner * slope, piece->from + low.outer,
                       (high.inner - low.inner) * slope, high.outer - low.outer};
}

reel_exact reel_warp_piece_inner(const reel_warp_piece *piece, reel_exact outer)
{
    /* A curve meets its chord at both ends, which is where a long step asks for it. */
    const bool at_end = outer.part == 0 && (outer.ticks == piece->from || outer.ticks == piece->to);
    if (!piece->curved || at_end)
        return reel_line_inner(&piece->line, outer);
    const reel_line line = find_line(piece, reel_exact_add(outer, -piece->from), false, 1);
    return reel_line_inner(&line, outer);
}

reel_exact reel_warp_piece_outer(const reel_warp_piece *piece, reel_exact inner, int direction)
{
    if (!piece->curved)
        return reel_line_outer(&piece->line, inner);
    const reel_exact risen =
        reel_exact_signed(reel_exact_add(inner, -piece->line.inner), reel_warp_piece_slope(piece));
    const reel_line line = find_line(piece, risen, true, direction);
    if (line.rise == 0)
        return reel_exact_ticks(direction > 0 ? line.outer : line.outer + line.run);
    return reel_line_outer(&line, inner);
}
