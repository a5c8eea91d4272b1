/* The units' timers. Only those of sleeping units are in a heap: any other unit is looked at before
 * it is evaluated, so its timer costs nothing until then. */
#ifndef REEL_RUNNER_TIMERS_H
#define REEL_RUNNER_TIMERS_H

#include "runner/units/queue.h"

typedef struct reel_timer {
    int64_t time;
    uint32_t unit;
} reel_timer;

/* A binary heap, soonest first. */
typedef REEL_ARRAY(reel_timer) reel_timer_heap;

typedef struct reel_timers {
    REEL_ARRAY(int64_t) times; /* By unit, for those that have a timer. */
    reel_timer_heap ordinary, critical;
} reel_timers;

/* Has a unit that is in no list sleep until its time. False if memory ran out. */
bool reel_timers_add(const reel_allocator *allocator, reel_timers *timers,
                     reel_unit_record *records, uint32_t unit);

/* Takes a sleeping unit out of its heap. */
void reel_timers_remove(reel_timers *timers, reel_unit_record *records, uint32_t unit);

/* The unit whose timer ran out first, or REEL_NO_UNIT. */
static inline uint32_t reel_timers_due(const reel_timer_heap *heap, int64_t now)
{
    return heap->count > 0 && heap->items->time <= now ? heap->items->unit : REEL_NO_UNIT;
}

void reel_timers_release(const reel_allocator *allocator, reel_timers *timers);

#endif
