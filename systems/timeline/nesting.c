#include "systems/timeline/nesting.h"

#include "systems/timeline/walk.h"

static reel_warp_piece clip_piece(const reel_blend_space *space, uint32_t clip, reel_ticks tick)
{
    const uint32_t segment = reel_blend_space_segment(space, tick);
    const reel_marker *knot = &space->knots[segment];
    const reel_ticks *times = &space->clips[clip].times[segment];
    return (reel_warp_piece){
        .from = segment > 0 ? knot[0].time : -INT64_MAX,
        .to = segment + 1 < space->segment_count ? knot[1].time : INT64_MAX,
        .line = {times[0], knot[0].time, times[1] - times[0], knot[1].time - knot[0].time}};
}

reel_warp_piece reel_nesting_piece(const reel_nesting *nesting, reel_ticks tick)
{
    if (nesting->space)
        return clip_piece(nesting->space, nesting->clip, tick);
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

reel_wide reel_nesting_unfolded(const reel_nesting *nesting, reel_ticks time)
{
    if (nesting->space)
        return reel_blend_clip_time(nesting->space, nesting->clip, time);
    if (nesting->time_warp)
        return reel_warp_sample(nesting->time_warp, time);
    return nesting->offset + reel_divide_nearest((reel_wide)time * nesting->speed.numerator,
                                                 nesting->speed.denominator);
}

reel_inner_time reel_nesting_time(const reel_entry *entry, reel_ticks now, reel_ticks duration)
{
    const reel_nesting *nesting = entry->nesting;
    const reel_ticks time = reel_entry_time(entry, now);
    const bool closing = time > 0 && time == entry->end - entry->start;
    const int64_t slope =
        nesting->time_warp
            ? reel_warp_piece_at(nesting->time_warp, closing ? time - 1 : time).line.rise
            : nesting->speed.numerator;
    reel_inner_time inner =
        reel_fold_time(reel_nesting_unfolded(nesting, time), duration, nesting->loop);
    if (closing && slope > 0 && nesting->loop == REEL_LOOP_REPEAT && inner.time == 0)
        inner.time = duration;
    if (slope < 0)
        inner.direction = -inner.direction;
    return inner;
}

reel_wide reel_nesting_pass(const reel_entry *entry, reel_ticks now, reel_ticks duration)
{
    const reel_wide wrapped = reel_nesting_unfolded(entry->nesting, reel_entry_time(entry, now)) -
                              reel_nesting_time(entry, now, duration).time;
    return duration > 0 ? reel_divide_down(wrapped, duration) : 0;
}

reel_wide reel_nesting_time_of(const reel_entry *entry, reel_ticks now, reel_ticks duration,
                               reel_ticks inner)
{
    const reel_nesting *nesting = entry->nesting;
    const reel_wide speed = nesting->speed.numerator;
    if (nesting->time_warp || speed == 0)
        return 0;
    reel_wide wanted = inner;
    if (nesting->loop == REEL_LOOP_REPEAT) {
        wanted += reel_nesting_pass(entry, now, duration) * duration;
    } else if (nesting->loop == REEL_LOOP_PING_PONG && duration > 0) {
        const reel_wide pass =
            reel_divide_down(reel_nesting_unfolded(nesting, reel_entry_time(entry, now)), duration);
        wanted = pass * duration + (pass % 2 != 0 ? duration - inner : inner);
    }
    const reel_wide run = (wanted - nesting->offset) * nesting->speed.denominator;
    return reel_divide_nearest(speed > 0 ? run : -run, (int64_t)(speed > 0 ? speed : -speed));
}
