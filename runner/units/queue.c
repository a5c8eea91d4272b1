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
}

static uint32_t list_of_rank(const reel_unit_queue *queue, int rank)
{
    return (queue->flushes - (uint32_t)rank) % REEL_RANK_LISTS;
}

uint32_t reel_unit_queue_list(reel_unit_queue *queue, int priority, uint32_t waited)
{
    if (priority == REEL_CRITICAL)
        return REEL_CRITICAL_LIST;
    const int64_t uncapped = (int64_t)priority + waited;
    const int rank = uncapped < REEL_TOP_RANK ? (int)uncapped : REEL_TOP_RANK;
    const bool was_empty = queue->highest < queue->lowest;
    if (was_empty || rank > queue->highest)
        queue->highest = rank;
    if (was_empty || rank < queue->lowest)
        queue->lowest = rank;
    return list_of_rank(queue, rank);
}

uint32_t reel_unit_queue_front(reel_unit_queue *queue)
{
    for (; queue->highest >= queue->lowest; queue->highest--) {
        const uint32_t first = queue->records[list_of_rank(queue, queue->highest)].next;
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
    const uint32_t waited = reel_unit_waited(queue, unit);
    const uint32_t list = reel_unit_queue_list(queue, priority, waited);
    /* At the top rank it keeps its place, or changing its priority often would starve it. */
    if (list == reel_unit_queue_list(queue, before, waited))
        return;
    reel_unit_unlink(queue->records, index, index);
    reel_unit_link(queue->records, index, list);
}

void reel_unit_queue_put_back(reel_unit_queue *queue, uint32_t index)
{
    reel_unit_record *unit = &queue->records[index];
    const uint32_t list =
        reel_unit_queue_list(queue, unit->priority, reel_unit_waited(queue, unit));
    unit->place = REEL_PLACE_QUEUED;
    reel_unit_link(queue->records, index, queue->records[list].next);
}

/* They rank as new, so that one which fails in every flush cannot stay ahead of the rest. */
static void admit_postponed(reel_unit_queue *queue)
{
    reel_unit_record *records = queue->records;
    for (uint32_t index; (index = records[REEL_POSTPONED_LIST].next) >= REEL_FIRST_UNIT;) {
        reel_unit_unlink(records, index, index);
        records[index].place = REEL_PLACE_QUEUED;
        reel_unit_link(records, index, reel_unit_queue_list(queue, records[index].priority, 0));
    }
}

/* The list at the top rank is about to become the lowest, so its units join those below it. */
static void merge_top_ranks(reel_unit_queue *queue)
{
    reel_unit_record *records = queue->records;
    const uint32_t top = list_of_rank(queue, REEL_TOP_RANK);
    const uint32_t below = list_of_rank(queue, REEL_TOP_RANK - 1);
    const uint32_t first = records[top].next;
    const uint32_t last = records[top].previous;
    if (first == top)
        return;
    reel_unit_unlink(records, first, last);
    records[last].next = records[below].next;
    records[records[below].next].previous = last;
    records[below].next = first;
    records[first].previous = below;
}

void reel_unit_queue_turn(reel_unit_queue *queue, bool ages)
{
    admit_postponed(queue);
    if (!ages)
        return;
    if (queue->highest >= queue->lowest) {
        if (queue->highest == REEL_TOP_RANK)
            merge_top_ranks(queue);
        queue->highest += queue->highest < REEL_TOP_RANK;
        queue->lowest += queue->lowest < REEL_TOP_RANK;
    }
    queue->flushes++;
}
