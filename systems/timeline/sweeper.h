/* What the parts of a running sweep share.
 *
 * Each function that sweeps something returns how many hits there are in it, and appends the
 * first `room` of them, in order and in its caller's time. With no room it only counts. */
#ifndef REEL_TIMELINE_SWEEPER_H
#define REEL_TIMELINE_SWEEPER_H

#include "systems/timeline/sweep.h"

uint64_t reel_event_sweep_traversal(reel_event_sweep *s, uint32_t timeline,
                                    const reel_traversal *traversal, size_t room);

/* `interval` lies within the section. */
uint64_t reel_event_sweep_section(reel_event_sweep *s, const reel_entry *entry,
                                  reel_interval interval, size_t room);

static inline uint64_t count_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static inline size_t room_after(size_t room, uint64_t count)
{
    return count < room ? room - (size_t)count : 0;
}

static inline bool spend_effort(reel_event_sweep *s, size_t room)
{
    if (s->out_of_memory || (room == 0 && s->request->skips_count))
        return false;
    uint64_t *effort = room > 0 ? &s->effort_to_collect : &s->effort_to_count;
    if (*effort == 0) {
        s->gave_up = true;
        return false;
    }
    --*effort;
    return true;
}

#endif
