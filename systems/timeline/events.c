#include "systems/timeline/events.h"

bool reel_events_collect(const reel_allocator *allocator, reel_event_sweep *sweep,
                         const reel_revision *revision, uint32_t timeline,
                         const reel_travel *travel, size_t limit, uint64_t *dropped)
{
    sweep->hits.list.count = 0;
    *dropped = 0;
    if (!revision->has_events[timeline] ||
        reel_event_sweep_is_quiet(allocator, sweep, revision->timelines[timeline], travel))
        return true;
    const reel_event_sweep_request request = {
        .revision = revision, .timeline = timeline, .travel = travel, .limit = limit};
    reel_event_sweep_result result;
    if (!reel_event_sweep_run(allocator, sweep, &request, &result))
        return false;
    *dropped = result.dropped;
    return true;
}

reel_wide reel_hit_distance(const reel_travel *travel, const reel_hit *hit)
{
    const reel_traversal traversal = reel_traversal_of_travel(travel);
    const reel_exact start = reel_traversal_unfold(&traversal, 0, traversal.ends.start);
    return reel_exact_up(reel_exact_scale(hit->distance, travel->denominator, 1)) -
           reel_exact_scale(start, travel->denominator, 1).ticks;
}

/* The distance to the sequence's own next key in this pass, or REEL_ENDLESS. */
static reel_wide distance_to_key(const reel_timeline *timeline, const reel_playhead *playhead)
{
    const bool is_forward = playhead->direction > 0;
    const bool meets_tick = playhead->remainder == 0 ? playhead->includes_start : !is_forward;
    const uint32_t before = reel_events_before(timeline->events, timeline->event_count,
                                               playhead->ticks + (is_forward != meets_tick));
    if (before == (is_forward ? timeline->event_count : 0))
        return REEL_ENDLESS;
    const reel_ticks time = timeline->events[before - !is_forward].time;
    return time >= playhead->from && time <= playhead->to
               ? reel_playhead_distance_to(playhead, time)
               : REEL_ENDLESS;
}

reel_wide reel_events_distance(const reel_allocator *allocator, reel_event_sweep *sweep,
                               const reel_revision *revision, uint32_t timeline,
                               const reel_playhead *playhead, reel_wide most)
{
    if (!revision->has_events[timeline] || playhead->finished)
        return most;
    const reel_timeline *own = revision->timelines[timeline];
    most = reel_wide_min(most, distance_to_key(own, playhead));
    if (!own->has_sub_sequences && most != REEL_ENDLESS &&
        most <= reel_playhead_distance_to_seam(playhead) && playhead->from != playhead->to)
        return most;

    /* Looking further by degrees costs what lies before the next event, not the whole timeline. */
    const reel_wide longest = reel_wide_min(most, reel_playhead_distance(playhead, REEL_TICKS_MAX));
    reel_wide quiet = 0;
    for (reel_wide distance = reel_playhead_distance(playhead, REEL_TICKS_PER_SECOND);;
         distance *= 8) {
        distance = reel_wide_min(distance, longest);
        reel_playhead ahead = *playhead;
        const reel_travel travel = reel_playhead_move(&ahead, distance);
        const reel_event_sweep_request request = {.revision = revision,
                                                  .timeline = timeline,
                                                  .travel = &travel,
                                                  .limit = 1,
                                                  .skips_count = true};
        reel_event_sweep_result result;
        if (!reel_event_sweep_run(allocator, sweep, &request, &result) || result.gave_up)
            return quiet;
        if (sweep->hits.list.count > 0)
            return reel_hit_distance(&travel, sweep->hits.list.items);
        /* Three seams enclose a whole pass in each direction, and the rest only repeat those. */
        if (travel.finished || travel.seams >= 3 || distance == 0)
            return most;
        if (distance == longest)
            return distance;
        quiet = distance;
    }
}
