#include "runner/units/queue.h"

static void make_lists(reel_unit_queue *queue)
{
    /* A head passes for a staged unit, which ends any run of units that is taken for a slice. */
    for (uint32_t list = 0; list < REEL_FIRST_UNIT; list++)
        queue->records[list] =
            (reel_unit_record){.next = list, .previous = list, .flags = REEL_UNIT_STAGED};
    queue->count = REEL_FIRST_UNIT;
}

bool reel_unit_queue_reserve(const reel_allocator *allocator, reel_unit_queue *queue,
                             uint32_t capacity)
{
    if (capacity <= queue->capacity)
        return true;
    if (!REEL_ARRAY_RESERVE(allocator, &queue->wanted, capacity))
        return false;
    reel_unit_record *records =
        reel_allocate(allocator, (size_t)capacity * sizeof *records, REEL_CACHE_LINE);
    if (!records)
        return false;
    if (queue->records)
        memcpy(records, queue->records, queue->count * sizeof *records);
    reel_release(allocator, queue->records, queue->capacity * sizeof *records);
    queue->records = records;
    queue->capacity = capacity;
    if (queue->count == 0)
        make_lists(queue);
    return true;
}

void reel_unit_queue_release(const reel_allocator *allocator, reel_unit_queue *queue)
{
    for (uint32_t index = REEL_FIRST_UNIT; index < queue->count; index++)
        if (queue->records[index].row_count == REEL_LISTED_ROWS)
            REEL_ARRAY_RELEASE(allocator, &queue->records[index].list);
    reel_release(allocator, queue->records, queue->capacity * sizeof *queue->records);
    REEL_ARRAY_RELEASE(allocator, &queue->wanted);
}

uint32_t reel_unit_queue_front(reel_unit_queue *queue)
{
    for (; queue->highest >= queue->lowest; queue->highest--) {
        const uint32_t first = queue->records[reel_rank_list(queue, queue->highest)].next;
        if (first >= REEL_FIRST_UNIT)
            return first;
    }
    return REEL_NO_UNIT;
}

void reel_unit_queue_set_priority(reel_unit_queue *queue, uint32_t index, int priority)
{
    reel_unit_record *unit = &queue->records[index];
    const int before = (int)unit->priority;
    unit->priority = (int8_t)priority;
    if (unit->place != REEL_PLACE_QUEUED || priority == before)
        return;
    const uint32_t waited = reel_unit_ranks_gained(queue, unit);
    const uint32_t list = reel_unit_list_for(queue, priority, waited);
    /* At the top rank it keeps its place, or changing its priority often would starve it. */
    if (list == reel_unit_list_for(queue, before, waited))
        return;
    reel_unit_unlink(queue->records, index, index);
    reel_unit_link(queue->records, index, index, list);
}

void reel_unit_queue_put_back(reel_unit_queue *queue, uint32_t index)
{
    reel_unit_record *unit = &queue->records[index];
    const uint32_t list =
        reel_unit_list_for(queue, unit->priority, reel_unit_ranks_gained(queue, unit));
    unit->place = REEL_PLACE_QUEUED;
    reel_unit_link(queue->records, index, index, queue->records[list].next);
}

/* Their wait counts for nothing, so that one which fails in every flush cannot stay ahead of the
 * rest. */
static void admit_postponed(reel_unit_queue *queue)
{
    reel_unit_record *records = queue->records;
    for (uint32_t index; (index = records[REEL_POSTPONED_LIST].next) >= REEL_FIRST_UNIT;) {
        reel_unit_unlink(records, index, index);
        const uint32_t gained = records[index].flags & REEL_UNIT_NEW ? queue->head_start + 1 : 0;
        records[index].place = REEL_PLACE_QUEUED;
        reel_unit_link(records, index, index,
                       reel_unit_list_for(queue, records[index].priority, gained));
    }
}

/* Moves the units of a list to just before a record of another. */
static void splice(reel_unit_record *records, uint32_t list, uint32_t before)
{
    const uint32_t first = records[list].next;
    const uint32_t last = records[list].previous;
    if (first == list)
        return;
    reel_unit_unlink(records, first, last);
    reel_unit_link(records, first, last, before);
}

void reel_unit_queue_turn(reel_unit_queue *queue, bool ages)
{
    admit_postponed(queue);
    if (!ages)
        return;
    if (queue->highest >= queue->lowest) {
        /* The list at the top rank is about to become the lowest, so it joins the one below. */
        if (queue->highest == REEL_TOP_RANK)
            splice(queue->records, reel_rank_list(queue, REEL_TOP_RANK),
                   queue->records[reel_rank_list(queue, REEL_TOP_RANK - 1)].next);
        queue->highest += queue->highest < REEL_TOP_RANK;
        queue->lowest += queue->lowest < REEL_TOP_RANK;
    }
    queue->flushes++;
}

void reel_unit_queue_advance(reel_unit_queue *queue, int64_t step)
{
    for (; queue->resting_lists != 0; queue->resting_lists &= queue->resting_lists - 1) {
        const int list = __builtin_ctzll(queue->resting_lists);
        splice(queue->records, REEL_FIRST_RESTING_LIST + (uint32_t)list,
               reel_unit_list_for(queue, list - REEL_PRIORITY_MAX, 0));
    }
    queue->waiting += queue->resting;
    queue->resting = queue->wanted.count = 0;
    queue->time += step;
    queue->advances[queue->advance_count++ % REEL_REMEMBERED_ADVANCES] =
        (reel_advance){queue->time, queue->flushes};
}

uint32_t reel_unit_queue_flushes_at(const reel_unit_queue *queue, int64_t time)
{
    uint32_t flushes = queue->flushes;
    for (uint32_t back = 1; back <= REEL_REMEMBERED_ADVANCES && back <= queue->advance_count;
         back++) {
        const reel_advance *advance =
            &queue->advances[(queue->advance_count - back) % REEL_REMEMBERED_ADVANCES];
        if (advance->time < time)
            break;
        flushes = advance->flushes;
    }
    return flushes;
}
