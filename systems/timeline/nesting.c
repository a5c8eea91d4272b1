#include "systems/timeline/nesting.h"

reel_warp_piece reel_nesting_piece(const reel_nesting *nesting, reel_ticks tick)
{
    if (nesting->time_warp)
        return reel_warp_piece_at(nesting->time_warp, tick);
    return (reel_warp_piece){
        .from = -INT64_MAX,
        .to = INT64_MAX,
        .line = {nesting->offset, 0, nesting->speed.numerator, nesting->speed.denominator}};
}

reel_inner_time reel_fold_time(reel_wide time, reel_ticks duration, reel_loop loop)
{
    if (loop == REEL_LOOP_NONE || duration == 0 || (time >= 0 && time < duration))
        return (reel_inner_time){reel_clamp_ticks(time, 0, duration), 1};
    const reel_wide pass = reel_divide_down(time, duration);
    const reel_ticks along = (reel_ticks)(time - pass * duration);
    if (loop == REEL_LOOP_PING_PONG && pass % 2 != 0)
        return (reel_inner_time){duration - along, -1};
    return (reel_inner_time){along, 1};
}

/* The inner time before it is folded, and in `slope` the sign of its speed. */
static reel_wide unfolded_time(const reel_nesting *nesting, reel_ticks time, bool closing,
                               int *slope)
{
    if (!nesting->time_warp) {
        const reel_ratio speed = nesting->speed;
        *slope = (speed.numerator > 0) - (speed.numerator < 0);
        return nesting->offset +
               reel_divide_nearest((reel_wide)time * speed.numerator, speed.denominator);
    }
    reel_warp_piece piece = reel_warp_piece_at(nesting->time_warp, closing ? time - 1 : time);
    *slope = reel_warp_piece_slope(&piece);
    /* A key at the section's end holds there, but a cycle does not begin again. */
    if (time == piece.to && !piece.wraps_to)
        piece = reel_warp_piece_at(nesting->time_warp, time);
    return reel_exact_nearest(reel_warp_piece_inner(&piece, reel_exact_ticks(time)));
}

reel_inner_time reel_nesting_time(const reel_entry *entry, reel_ticks time, reel_ticks duration)
{
    const reel_nesting *nesting = entry->nesting;
    const bool closing = time > 0 && time == entry->end - entry->start;
    int slope = 0;
    const reel_wide unfolded = unfolded_time(nesting, time, closing, &slope);
    reel_inner_time inner = reel_fold_time(unfolded, duration, nesting->loop);
    if (closing && slope > 0 && nesting->loop == REEL_LOOP_REPEAT && inner.time == 0)
        inner.time = duration;
    if (slope < 0)
        inner.direction = -inner.direction;
    return inner;
}
