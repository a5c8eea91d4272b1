#include "systems/timeline/traversal.h"

#include "systems/timeline/nesting.h"

reel_traversal reel_traversal_of_travel(const reel_travel *travel)
{
    const reel_interval ends = {{travel->start, travel->start_remainder, travel->denominator},
                                {travel->end, travel->end_remainder, travel->denominator},
                                travel->direction,
                                travel->includes_start};
    return (reel_traversal){travel->from, travel->to, travel->loop, ends, travel->seams, 0, 1};
}

static int direction_of(const reel_traversal *traversal, reel_wide pass)
{
    const bool turned = traversal->loop == REEL_LOOP_PING_PONG && pass % 2 != 0;
    return turned ? -traversal->ends.direction : traversal->ends.direction;
}

/* The time at a distance into a pass of a traversal from zero. */
static reel_exact time_at(const reel_traversal *traversal, reel_wide pass, reel_exact distance)
{
    const reel_exact along = reel_exact_add(distance, -(pass * traversal->to));
    return direction_of(traversal, pass) > 0
               ? along
               : reel_exact_add(reel_exact_signed(along, -1), traversal->to);
}

static reel_traversal looping_traversal(const reel_inner_move *inner_move, reel_ticks duration,
                                        reel_loop loop)
{
    /* Counted in the inner move's direction, every case is the forward one. */
    const int sense = inner_move->interval.direction;
    const reel_exact start = reel_exact_signed(inner_move->interval.start, sense);
    const reel_exact end = reel_exact_signed(inner_move->interval.end, sense);
    reel_wide first = reel_divide_down(start.ticks, duration);
    reel_wide last = reel_divide_down(end.ticks, duration);

    /* A seam belongs to the pass that ends there and to the one that begins, but no pass is played
     * before the section opens or after it closes. */
    const bool starts_on_seam = start.part == 0 && start.ticks == first * duration;
    const bool ends_on_seam = end.part == 0 && end.ticks == last * duration;
    if (starts_on_seam && inner_move->interval.includes_start && !inner_move->opens)
        first--;
    if (ends_on_seam && inner_move->closes && last > first)
        last--;

    reel_traversal traversal = {
        0, duration, loop, inner_move->interval, last - first, first * duration * sense, sense};
    if (loop == REEL_LOOP_PING_PONG)
        traversal.ends.direction = first % 2 == 0 ? 1 : -1;
    traversal.ends.start = time_at(&traversal, 0, reel_exact_add(start, -(first * duration)));
    traversal.ends.end =
        time_at(&traversal, traversal.seams, reel_exact_add(end, -(first * duration)));
    return traversal;
}

reel_traversal reel_traversal_of_inner_move(const reel_inner_move *inner_move, reel_ticks duration,
                                            reel_loop loop)
{
    if (!inner_move->standing && loop != REEL_LOOP_NONE && duration > 0)
        return looping_traversal(inner_move, duration, loop);

    /* Keys fire where the unclamped time meets them, so the interval may reach outside the
     * sequence. */
    const int sense = inner_move->interval.direction;
    reel_traversal traversal = {
        0, duration, REEL_LOOP_NONE, inner_move->interval, 0, sense > 0 ? 0 : duration, sense};
    if (inner_move->standing) {
        const reel_ticks time =
            reel_fold_time(inner_move->interval.start.ticks, duration, loop).time;
        traversal.ends.start = traversal.ends.end = reel_exact_ticks(time);
    }
    return traversal;
}

reel_interval reel_traversal_interval(const reel_traversal *traversal, reel_wide pass)
{
    reel_interval interval = traversal->ends;
    interval.direction = direction_of(traversal, pass);
    if (pass > 0) {
        interval.start = reel_exact_ticks(interval.direction > 0 ? traversal->from : traversal->to);
        interval.includes_start = traversal->loop == REEL_LOOP_REPEAT;
    }
    if (pass < traversal->seams)
        interval.end = reel_exact_ticks(interval.direction > 0 ? traversal->to : traversal->from);
    return interval;
}

reel_exact reel_traversal_unfold(const reel_traversal *traversal, reel_wide pass, reel_exact time)
{
    const int direction = direction_of(traversal, pass);
    const reel_exact along = reel_exact_signed(
        reel_exact_add(time, direction > 0 ? -traversal->from : -traversal->to), direction);
    const reel_exact distance = reel_exact_add(along, pass * (traversal->to - traversal->from));
    return reel_exact_add(reel_exact_signed(distance, traversal->sense), traversal->origin);
}
