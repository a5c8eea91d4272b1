#include "systems/timeline/phase.h"

#include "systems/time/exact.h"

#include <stdlib.h>

/* Into [0, cycle). */
static reel_ticks wrapped(reel_ticks time, reel_ticks cycle)
{
    return time - cycle * (reel_ticks)reel_divide_down(time, cycle);
}

/* The short way round from a phase to the nearest event of a clip with a name; zero for none. */
static reel_ticks way_to_event(const reel_revision *revision, const reel_blend_space *space,
                               uint32_t clip, const char *name, reel_ticks phase)
{
    const reel_timeline *timeline = revision->timelines[space->clips[clip].nesting->timeline];
    const reel_ticks cycle = space->knots[space->segment_count].time;
    reel_ticks nearest = cycle;
    for (uint32_t at = 0; at < timeline->event_count; at++) {
        if (timeline->events[at].name != name)
            continue;
        const reel_ticks theirs = reel_blend_clip_phase(space, clip, timeline->events[at].time);
        const reel_ticks way = wrapped(theirs - phase + cycle / 2, cycle) - cycle / 2;
        nearest = llabs(way) < llabs(nearest) ? way : nearest;
    }
    return nearest % cycle;
}

bool reel_is_between_events(const reel_revision *revision, const reel_blend_space *space,
                            uint32_t clip, uint32_t other, reel_ticks time, int direction)
{
    const reel_timeline *timeline = revision->timelines[space->clips[clip].nesting->timeline];
    const reel_ticks cycle = space->knots[space->segment_count].time;
    for (uint32_t at = 0; at < timeline->event_count; at++) {
        const reel_timeline_event *event = &timeline->events[at];
        const reel_ticks phase = reel_blend_clip_phase(space, clip, event->time);
        const reel_ticks way = way_to_event(revision, space, other, event->name, phase);
        const reel_ticks met_first = way * direction > 0 ? phase : phase + way;
        const reel_ticks past = wrapped((time - met_first) * direction, cycle);
        if (past > 0 && past <= llabs(way))
            return true;
    }
    return false;
}

typedef struct cycle {
    const reel_marker *markers;
    uint32_t count;
    reel_ticks duration;
} cycle;

/* A blend space's are the markers that its clips meet at. */
static cycle cycle_of(const reel_timeline *timeline)
{
    const reel_blend_space *space = timeline->blend_space;
    if (space && space->knots->name)
        return (cycle){space->knots, space->segment_count, timeline->duration};
    return (cycle){timeline->markers, timeline->duration > 0 ? timeline->marker_count : 0,
                   timeline->duration};
}

bool reel_has_markers(const reel_timeline *timeline)
{
    return cycle_of(timeline).count > 0;
}

static const reel_marker *find_marker(const cycle *own, const char *name)
{
    for (uint32_t at = 0; at < own->count; at++)
        if (strcmp(own->markers[at].name, name) == 0)
            return &own->markers[at];
    return NULL;
}

/* The last marker at or before a time that the other has too, and the way from it to the next. */
static const reel_marker *find_segment(const cycle *own, const cycle *other, reel_ticks time,
                                       reel_ticks *length)
{
    const reel_marker *last = NULL;
    reel_ticks behind = own->duration;
    reel_ticks ahead = own->duration;
    for (uint32_t at = 0; at < own->count; at++) {
        const reel_ticks since = wrapped(time - own->markers[at].time, own->duration);
        if (!find_marker(other, own->markers[at].name))
            continue;
        last = since < behind ? &own->markers[at] : last;
        behind = since < behind ? since : behind;
        ahead = own->duration - since < ahead ? own->duration - since : ahead;
    }
    *length = behind + ahead;
    return last;
}

bool reel_match_markers(const reel_timeline *from, reel_ticks time, const reel_timeline *to,
                        reel_ticks *matched)
{
    const cycle leader = cycle_of(from);
    const cycle follower = cycle_of(to);
    reel_ticks length = 0;
    reel_ticks own_length = 0;
    const reel_marker *passed = find_segment(&leader, &follower, time, &length);
    if (!passed)
        return false;
    const reel_ticks start = find_marker(&follower, passed->name)->time;
    find_segment(&follower, &leader, start, &own_length);
    const reel_wide since = wrapped(time - passed->time, leader.duration);
    *matched = wrapped(start + (reel_ticks)reel_divide_nearest(since * own_length, length),
                       follower.duration);
    return true;
}
