#include "runner/units/timers.h"

static reel_timer_heap *heap_of(reel_timers *timers, const reel_unit_record *unit)
{
    return unit->priority == REEL_CRITICAL ? &timers->critical : &timers->ordinary;
}

static void put(reel_timer_heap *heap, reel_unit_record *records, size_t place, reel_timer timer)
{
    heap->items[place] = timer;
    records[timer.unit].next = (uint32_t)place;
}

/* Ties go by unit, so that those which wake together are queued in the order of their rows. */
static bool precedes(reel_timer a, reel_timer b)
{
    return a.time != b.time ? a.time < b.time : a.unit < b.unit;
}

/* Fills a hole in the heap, moving it up or down to where the timer belongs. */
static void sift(reel_timer_heap *heap, reel_unit_record *records, size_t hole, reel_timer timer)
{
    for (; hole > 0 && precedes(timer, heap->items[(hole - 1) / 2]); hole = (hole - 1) / 2)
        put(heap, records, hole, heap->items[(hole - 1) / 2]);
    for (size_t child = 2 * hole + 1; child < heap->count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < heap->count && precedes(heap->items[child + 1], heap->items[child]);
        if (!precedes(heap->items[child], timer))
            break;
        put(heap, records, hole, heap->items[child]);
    }
    put(heap, records, hole, timer);
}

bool reel_timers_add(const reel_allocator *allocator, reel_timers *timers,
                     reel_unit_record *records, uint32_t unit)
{
    reel_timer_heap *heap = heap_of(timers, &records[unit]);
    if (!REEL_ARRAY_RESERVE(allocator, heap, heap->count + 1))
        return false;
    records[unit].place = REEL_PLACE_SLEEPING;
    sift(heap, records, heap->count++, (reel_timer){timers->times.items[unit], unit});
    return true;
}

void reel_timers_remove(reel_timers *timers, reel_unit_record *records, uint32_t unit)
{
    reel_timer_heap *heap = heap_of(timers, &records[unit]);
    if (records[unit].next < --heap->count)
        sift(heap, records, records[unit].next, heap->items[heap->count]);
}

void reel_timers_release(const reel_allocator *allocator, reel_timers *timers)
{
    REEL_ARRAY_RELEASE(allocator, &timers->times);
    REEL_ARRAY_RELEASE(allocator, &timers->ordinary);
    REEL_ARRAY_RELEASE(allocator, &timers->critical);
}
