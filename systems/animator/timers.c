#include "systems/animator/timers.h"

static void put(reel_timers *timers, size_t index, reel_timer timer)
{
    timers->items[index] = timer;
    *timer.place = index + 1;
}

/* Fills a hole in the heap, moving it up or down to where the timer belongs. */
static void sift(reel_timers *timers, size_t hole, reel_timer timer)
{
    while (hole > 0 && timer.when < timers->items[(hole - 1) / 2].when) {
        put(timers, hole, timers->items[(hole - 1) / 2]);
        hole = (hole - 1) / 2;
    }
    for (size_t child = 2 * hole + 1; child < timers->count; child = 2 * hole + 1) {
        if (child + 1 < timers->count && timers->items[child + 1].when < timers->items[child].when)
            child++;
        if (timer.when <= timers->items[child].when)
            break;
        put(timers, hole, timers->items[child]);
        hole = child;
    }
    put(timers, hole, timer);
}

void reel_timers_set(reel_timers *timers, reel_timer timer)
{
    const size_t hole = *timer.place > 0 ? *timer.place - 1 : timers->count++;
    sift(timers, hole, timer);
}

void reel_timers_clear(reel_timers *timers, size_t *place)
{
    if (*place == 0)
        return;
    const size_t hole = *place - 1;
    *place = 0;
    if (hole < --timers->count)
        sift(timers, hole, timers->items[timers->count]);
}
