/* An update's way through the queue: being queued, being committed, and the wait for the next. */
#include "runner/units/units.h"

/* How many timers a thread's share of one batch may serve under a budget. */
enum {
    WAKES_AT_ONCE = 64
};

static bool is_too_late(const reel_units *units)
{
    const reel_activity activity = units->executor->activity;
    return activity == REEL_EVALUATING || activity == REEL_COMMITTING;
}

void reel_unit_leave_place(reel_units *units, uint32_t index)
{
    reel_unit_queue *queue = &units->queue;
    const reel_unit_record *unit = reel_unit_at(queue, index);
    if (unit->place == REEL_PLACE_SLEEPING)
        reel_timers_remove(&units->timers, queue->records, index);
    else if (unit->place != REEL_PLACE_IDLE && unit->place != REEL_PLACE_BATCH)
        reel_unit_unlink(queue->records, index, index);
    queue->resting -= unit->place == REEL_PLACE_RESTING;
    queue->waiting -= !reel_unit_is_idle(unit);
    queue->records[index].place = REEL_PLACE_IDLE;
}

static inline void enter_queue(reel_unit_queue *queue, uint32_t index, uint32_t queued_at,
                               bool postponed)
{
    queue->records[index].queued_at = queued_at;
    queue->waiting++;
    reel_unit_queue_push(queue, index, postponed);
}

static void wait_for_timer(reel_units *units, uint32_t index)
{
    reel_unit_queue *queue = &units->queue;
    if (reel_unit_timer_is_due(units, index)) {
        queue->records[index].flags |= REEL_UNIT_WOKEN;
        enter_queue(queue, index,
                    reel_unit_queue_flushes_at(queue, units->timers.times.items[index]), false);
    } else if (queue->records[index].flags & REEL_UNIT_STANDING ||
               !reel_timers_add(&units->executor->allocator, &units->timers, queue->records,
                                index)) {
        reel_unit_queue_rest(queue, index); /* Without memory, it is looked at in every frame. */
    }
}

static inline void await_update(reel_units *units, uint32_t index)
{
    reel_unit_record *unit = &units->queue.records[index];
    unit->place = REEL_PLACE_IDLE;
    if (unit->flags & REEL_UNIT_TIMED)
        wait_for_timer(units, index);
    else if (unit->flags & REEL_UNIT_STANDING)
        reel_unit_queue_rest(&units->queue, index);
}

void reel_unit_reschedule(reel_units *units, uint32_t index)
{
    reel_unit_record *unit = &units->queue.records[index];
    const bool is_wanted = unit->place == REEL_PLACE_RESTING && unit->flags & REEL_UNIT_WANTED;
    reel_unit_leave_place(units, index);
    if (is_wanted)
        enter_queue(&units->queue, index, units->queue.flushes, false);
    else
        await_update(units, index);
}

/* Queues a unit that may be under way. Mostly the two updates just coalesce. */
static void queue_again(reel_units *units, uint32_t index, bool marks)
{
    reel_unit_record *unit = &units->queue.records[index];
    if (index == units->preparing && !marks)
        return;
    if (marks && units->executor->activity == REEL_PREPARING) {
        if (unit->place == REEL_PLACE_BATCH)
            reel_batch_put_back(units, 0);
        /* Another unit's hook has changed it between its preparation and its systems. */
        if (units->batch.is_picking && !(unit->flags & REEL_UNIT_RESUMES) &&
            !reel_staged_has_begun(units, index))
            unit->flags &= (uint16_t) ~(REEL_UNIT_BEGUN | REEL_UNIT_AGAIN | REEL_UNIT_LATE);
    }
    const bool has_begun =
        unit->flags & REEL_UNIT_BEGUN || (unit->place == REEL_PLACE_BATCH && is_too_late(units));
    if (!has_begun || unit->flags & REEL_UNIT_AGAIN)
        return;
    unit->flags |= is_too_late(units) ? REEL_UNIT_AGAIN | REEL_UNIT_LATE : REEL_UNIT_AGAIN;
    unit->again_after = (uint16_t)reel_min_size(reel_unit_waited(&units->queue, unit), UINT16_MAX);
}

/* The unit's record has been refreshed. */
static inline void queue_update(reel_units *units, uint32_t index, bool marks)
{
    reel_unit_queue *queue = &units->queue;
    reel_unit_record *unit = &queue->records[index];
    const reel_activity activity = units->executor->activity;
    if (unit->place == REEL_PLACE_RESTING && activity != REEL_PREPARING &&
        activity != REEL_COMMITTING) {
        if (!(unit->flags & REEL_UNIT_WANTED))
            queue->wanted.items[queue->wanted.count++] = index;
        unit->flags |= REEL_UNIT_WANTED;
    } else if (reel_unit_is_idle(unit)) {
        if (unit->place != REEL_PLACE_IDLE)
            reel_unit_leave_place(units, index);
        enter_queue(queue, index, queue->flushes, is_too_late(units));
    } else if (unit->place == REEL_PLACE_BATCH || unit->flags & REEL_UNIT_BEGUN) {
        queue_again(units, index, marks);
    }
    unit->flags = (uint16_t)((unit->flags & ~REEL_UNIT_WOKEN) | (marks ? REEL_UNIT_MARKED : 0));
}

const reel_unit *reel_units_queue(reel_units *units, const reel_unit *handles, size_t count,
                                  bool marks)
{
    const reel_unit *stale = NULL;
    for (const reel_unit *handle = handles; count-- > 0; handle++) {
        if (reel_unit_find(&units->queue, *handle))
            queue_update(units, handle->index, marks);
        else
            stale = handle;
    }
    return stale;
}

void reel_unit_set_time(reel_units *units, uint32_t index, int64_t time)
{
    reel_unit_record *unit = reel_unit_at(&units->queue, index);
    if (unit->flags & REEL_UNIT_TIMED && units->timers.times.items[index] <= time)
        return;
    unit->flags |= REEL_UNIT_TIMED;
    units->timers.times.items[index] = time;
    const bool is_due = time <= units->queue.time;
    if (is_due && unit->place == REEL_PLACE_BATCH && units->executor->activity == REEL_PREPARING) {
        reel_batch_put_back(units, 0);
    } else if (is_due && unit->place == REEL_PLACE_POSTPONED) {
        reel_unit_unlink(units->queue.records, index, index);
        reel_unit_queue_push(&units->queue, index, false);
    } else if (reel_unit_is_idle(unit) && (is_due || unit->place != REEL_PLACE_RESTING)) {
        reel_unit_reschedule(units, index);
    }
}

void reel_unit_begin_round(reel_units *units, uint32_t index)
{
    reel_unit_record *unit = &units->queue.records[index];
    unit->flags |= REEL_UNIT_BEGUN;
    if (unit->flags & REEL_UNIT_STANDING) /* It may not be resting when the next advance comes. */
        reel_unit_set_time(units, index, units->queue.time + 1);
}

static void queue_posted(void *context, uint32_t index)
{
    reel_units *units = context;
    reel_units_queue(units, &(reel_unit){index, units->queue.records[index].serial}, 1, false);
}

void reel_units_begin(reel_units *units)
{
    reel_unit_queue *queue = &units->queue;
    for (size_t at = 0; at < queue->wanted.count; at++) {
        const reel_unit_record *unit = &queue->records[queue->wanted.items[at]];
        if (unit->place == REEL_PLACE_RESTING && unit->flags & REEL_UNIT_WANTED)
            reel_unit_reschedule(units, queue->wanted.items[at]);
    }
    queue->wanted.count = 0;
    reel_inbox_drain(&units->inbox, queue_posted, units);
    for (uint32_t slot = 0; slot < units->kind_count; slot++)
        if (units->kinds[slot].desc.begin)
            units->kinds[slot].desc.begin(units->kinds[slot].desc.user);
}

void reel_units_wake(reel_units *units)
{
    const reel_executor *executor = units->executor;
    const int64_t now = units->queue.time;
    for (uint32_t index; (index = reel_timers_due(&units->timers.critical, now)) != REEL_NO_UNIT;)
        reel_unit_reschedule(units, index);
    size_t left =
        executor->flush.limit == REEL_NO_BUDGET ? SIZE_MAX : WAKES_AT_ONCE * executor->thread_count;
    for (uint32_t index; left-- > 0 && (index = reel_timers_due(&units->timers.ordinary, now));)
        reel_unit_reschedule(units, index);
}

void reel_units_end(reel_units *units)
{
    const reel_flush_report *report = &units->executor->flush.report;
    if (report->finished > 0) /* Those that were left have waited one more than the last. */
        units->queue.head_start = report->longest_wait + (units->queue.waiting > 0 ? 2 : 0);
    reel_unit_queue_turn(&units->queue, units->alone.index == REEL_NO_UNIT);
}

size_t reel_units_waiting(const reel_units *units)
{
    const reel_unit_queue *queue = &units->queue;
    return queue->waiting + queue->wanted.count +
           (reel_timers_due(&units->timers.ordinary, queue->time) != REEL_NO_UNIT);
}

void reel_unit_postpone(reel_units *units, uint32_t index)
{
    reel_unit_unlink(units->queue.records, index, index);
    reel_unit_queue_push(&units->queue, index, true);
}

static void start_next_round(reel_units *units, uint32_t index)
{
    const reel_unit_record *unit = &units->queue.records[index];
    const bool is_for_next_flush = unit->flags & REEL_UNIT_LATE &&
                                   !reel_unit_timer_is_due(units, index) &&
                                   (unit->again_after == reel_unit_waited(&units->queue, unit) ||
                                    unit->again_after == UINT16_MAX);
    enter_queue(&units->queue, index, unit->queued_at + unit->again_after, is_for_next_flush);
}

/* Ends the rounds of the first units, as long as they are of one kind. Returns how many it passed,
 * and leaves the number of owners in `*count`. */
static size_t end_rounds(reel_units *units, const uint32_t *indexes, size_t *count, uint32_t kind,
                         reel_entity *owners)
{
    reel_unit_queue *queue = &units->queue;
    reel_flush_report *report = &units->executor->flush.report;
    const size_t most = reel_min_size(*count, REEL_SLICE_UNITS);
    uint32_t longest = report->longest_wait;
    size_t ended = 0;
    size_t at = 0;
    for (; at < most; at++) {
        reel_unit_record *unit = &queue->records[indexes[at]];
        if (unit->place != REEL_PLACE_BATCH)
            continue;
        if ((unit->flags & REEL_UNIT_KIND_BITS) != kind)
            break;
        const uint32_t waited = reel_unit_waited(queue, unit);
        longest = waited > longest ? waited : longest;
        owners[ended++] = unit->owner;
        unit->flags &= (uint16_t) ~(REEL_UNIT_WANTED | REEL_UNIT_WOKEN | REEL_UNIT_NEW);
        if (unit->flags & REEL_UNIT_AGAIN)
            start_next_round(units, indexes[at]);
        else
            await_update(units, indexes[at]);
        unit->flags &= (uint16_t)~REEL_UNIT_ROUND_BITS;
    }
    queue->waiting -= ended;
    report->finished += ended;
    report->longest_wait = longest;
    *count = ended;
    return at;
}

void reel_units_commit(reel_units *units, const uint32_t *indexes, size_t count)
{
    reel_executor *executor = units->executor;
    executor->activity = REEL_COMMITTING;
    reel_entity owners[REEL_SLICE_UNITS];
    for (size_t at = 0; at < count;) {
        const uint32_t slot = units->queue.records[indexes[at]].flags & REEL_UNIT_KIND_BITS;
        reel_kind *kind = &units->kinds[slot];
        size_t ended = count - at;
        at += end_rounds(units, indexes + at, &ended, slot, owners);
        if (ended == 0)
            continue;
        if (kind->desc.commit)
            kind->desc.commit(kind->desc.user, owners, ended);
        const reel_nanoseconds spent = reel_flush_lap(executor);
        reel_estimate_learn(&kind->commit_cost, spent, (float)ended);
        reel_flush_trace(executor, REEL_TRACE_COMMIT, 0, spent);
    }
}
