#include "systems/timeline/events.h"

bool reel_events_collect(const reel_allocator *allocator, reel_event_search *search,
                         const reel_revision *revision, uint32_t timeline,
                         const reel_travel *travel, size_t limit)
{
    search->firings.count = 0;
    search->dropped = 0;
    if (!revision->has_events[timeline] ||
        reel_event_sweep_is_quiet(allocator, &search->sweep, revision->timelines[timeline], travel))
        return true;

    const reel_event_sweep_request request = {
        .revision = revision, .timeline = timeline, .travel = travel, .limit = limit};
    const reel_hits *hits = &search->sweep.hits;
    reel_event_sweep_result result;
    if (!reel_event_sweep_run(allocator, &search->sweep, &request, &result) ||
        !REEL_ARRAY_RESERVE(allocator, &search->firings, hits->list.count))
        return false;
    for (size_t i = 0; i < hits->list.count; i++) {
        const reel_hit *hit = &hits->list.items[i];
        search->firings.items[i] =
            (reel_firing){hit->event, hit->timeline, (reel_ticks)reel_exact_nearest(hit->time)};
    }
    search->firings.count = hits->list.count;
    search->dropped = result.dropped;
    return true;
}

/* The shortest step that takes a playhead to a distance from where its pass began. */
static reel_ticks step_to_reach(const reel_playhead *playhead, const reel_travel *travel,
                                reel_exact distance)
{
    const reel_course course = reel_course_of_travel(travel);
    const reel_exact start = reel_course_unfold(&course, 0, course.ends.start);
    const int64_t denominator = playhead->rate.denominator;
    const int64_t numerator = playhead->rate.numerator;
    const reel_wide parts = reel_exact_up(reel_exact_scale(distance, denominator, 1)) -
                            reel_exact_scale(start, denominator, 1).ticks;
    if (parts <= 0 || numerator == 0)
        return 0;
    return (reel_ticks)-reel_divide_down(-parts, numerator < 0 ? -numerator : numerator);
}

reel_ticks reel_events_wait(const reel_allocator *allocator, reel_event_search *search,
                            const reel_revision *revision, uint32_t timeline,
                            const reel_playhead *playhead)
{
    search->firings.count = 0;
    if (!revision->has_events[timeline] || playhead->finished)
        return REEL_NEVER;

    /* Looking further by degrees costs what lies before the next event, not the whole timeline. */
    reel_ticks quiet = 0;
    for (reel_ticks step = REEL_TICKS_PER_SECOND; quiet < REEL_TICKS_MAX;
         step = reel_clamp_ticks(8 * (reel_wide)step, 0, REEL_TICKS_MAX)) {
        reel_playhead ahead = *playhead;
        const reel_travel travel = reel_playhead_advance(&ahead, step);
        const reel_event_sweep_request request = {.revision = revision,
                                                  .timeline = timeline,
                                                  .travel = &travel,
                                                  .limit = 1,
                                                  .skips_count = true,
                                                  .by_distance = true};
        reel_event_sweep_result result;
        if (!reel_event_sweep_run(allocator, &search->sweep, &request, &result) || result.gave_up)
            break;
        if (search->sweep.hits.list.count > 0)
            return step_to_reach(playhead, &travel, search->sweep.hits.list.items[0].time);
        /* Three seams enclose a whole pass in each direction, and the rest only repeat those. */
        if (travel.finished || travel.seams >= 3 || playhead->rate.numerator == 0)
            return REEL_NEVER;
        quiet = step;
    }
    return quiet;
}

void reel_event_search_release(const reel_allocator *allocator, reel_event_search *search)
{
    REEL_ARRAY_RELEASE(allocator, &search->firings);
    reel_event_sweep_release(allocator, &search->sweep);
}
