#include "systems/timeline/events.h"

/* A quick look that settles most steps: true if no seam, key or section lies near the travel. */
static bool is_quiet(const reel_allocator *allocator, reel_event_sweep *sweep,
                     const reel_timeline *timeline, const reel_travel *travel)
{
    const bool forward = travel->direction > 0;
    const reel_span span = {forward ? travel->start : travel->end,
                            (forward ? travel->end : travel->start) + 1};
    const uint32_t next = reel_events_before(timeline->events, timeline->event_count, span.from);
    if (travel->seams > 0 ||
        (next < timeline->event_count && timeline->events[next].time <= span.to))
        return false;
    const bool quiet =
        reel_timeline_nested(timeline, span, allocator, &sweep->nested) && sweep->nested.count == 0;
    sweep->nested.count = 0;
    return quiet;
}

bool reel_events_collect(const reel_allocator *allocator, reel_event_sweep *sweep,
                         const reel_revision *revision, uint32_t timeline,
                         const reel_travel *travel, size_t limit)
{
    sweep->hits.count = 0;
    sweep->dropped = 0;
    if (!revision->has_events[timeline] ||
        is_quiet(allocator, sweep, revision->timelines[timeline], travel))
        return true;
    const reel_event_sweep_request request = {
        .revision = revision, .timeline = timeline, .travel = travel, .limit = limit};
    return reel_event_sweep_run(allocator, sweep, &request);
}

reel_wide reel_hit_distance(const reel_travel *travel, const reel_hit *hit)
{
    const reel_traversal traversal = reel_traversal_of_travel(travel);
    const reel_exact start = reel_traversal_unfold(&traversal, 0, traversal.ends.start);
    return reel_exact_up(reel_exact_scale(hit->distance, travel->denominator, 1)) -
           reel_exact_scale(start, travel->denominator, 1).ticks;
}

reel_wide reel_events_distance(const reel_allocator *allocator, reel_event_sweep *sweep,
                               const reel_revision *revision, uint32_t timeline,
                               const reel_playhead *playhead, reel_wide most)
{
    if (!revision->has_events[timeline] || playhead->finished)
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
        if (!reel_event_sweep_run(allocator, sweep, &request) || sweep->gave_up)
            return quiet;
        if (sweep->hits.count > 0)
            return reel_hit_distance(&travel, sweep->hits.items);
        /* Three seams enclose a whole pass in each direction, and the rest only repeat those. */
        if (travel.finished || travel.seams >= 3 || distance == 0)
            return most;
        if (distance == longest)
            return distance;
        quiet = distance;
    }
}
