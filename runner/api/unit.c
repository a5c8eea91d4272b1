/* Making, changing and freeing units and their kinds. */
#include "runner/api/runner.h"

enum {
    MAX_UNITS = 1 << 29,
    MAX_ROWS = INT32_MAX,
    MAX_SCRATCH = INT32_MAX,
    KEPT_ROWS = 64,   /* A free record keeps a list this long for the next unit. */
    UNIT_OVERHEAD = 8 /* Nanoseconds: no unit costs less than the runner spends on it. */
};

static bool reserve_records(reel_runner *runner, size_t capacity)
{
    reel_units *units = &runner->units;
    const reel_allocator *allocator = &runner->executor.allocator;
    /* One thread keeps its batches short; with more, a batch may be all that is queued. */
    const size_t batch_units = runner->executor.thread_count > 1 ? capacity : REEL_SLICE_UNITS;
    const size_t slices = runner->executor.thread_count > 1 ? reel_min_size(capacity, 4096) : 32;
    return capacity <= MAX_UNITS && reel_inbox_reserve(allocator, &units->inbox, capacity) &&
           REEL_ARRAY_RESERVE(allocator, &units->timers.times, capacity) &&
           REEL_ARRAY_RESERVE(allocator, &units->batch.units, batch_units) &&
           REEL_ARRAY_RESERVE(allocator, &units->batch.slices, slices) &&
           reel_unit_queue_reserve(allocator, &units->queue, (uint32_t)capacity);
}

bool reel_runner_init_units(reel_runner *runner, uint32_t capacity)
{
    return reserve_records(runner, (size_t)REEL_FIRST_UNIT + capacity) &&
           reel_batch_reserve(&runner->units, 0, 0) &&
           reel_deferred_init(&runner->units.batch.commands, runner->executor.linker->manager,
                              runner->executor.thread_count);
}

void reel_runner_release_units(reel_runner *runner)
{
    const reel_allocator *allocator = &runner->executor.allocator;
    reel_batch *batch = &runner->units.batch;
    reel_staged_release(&runner->units);
    reel_deferred_release(&batch->commands);
    REEL_ARRAY_RELEASE(allocator, &batch->units);
    REEL_ARRAY_RELEASE(allocator, &batch->slices);
    REEL_ARRAY_RELEASE(allocator, &batch->runs);
    reel_release(allocator, batch->scratch.memory, batch->scratch.size);
    reel_timers_release(allocator, &runner->units.timers);
    reel_inbox_release(allocator, &runner->units.inbox);
    reel_unit_queue_release(allocator, &runner->units.queue);
}

static reel_status check_can_change(reel_runner *runner, const char *action)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    if (runner->executor.activity == REEL_EVALUATING)
        return REEL_REFUSE(runner, REEL_ERROR_PHASE, "cannot %s during evaluation", action);
    return REEL_OK;
}

static reel_status require_unit(reel_runner *runner, reel_unit unit, reel_unit_record **out)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    *out = reel_unit_find(&runner->units.queue, unit);
    if (!*out)
        return REEL_REFUSE(runner, REEL_ERROR_STALE, "unit %u.%u is gone", unit.index, unit.serial);
    return REEL_OK;
}

/* Finds a unit that is about to be changed. If it has been picked, the picking starts over. */
static reel_status claim_unit(reel_runner *runner, reel_unit unit, const char *action,
                              reel_unit_record **out)
{
    REEL_TRY(check_can_change(runner, action));
    REEL_TRY(require_unit(runner, unit, out));
    if ((*out)->place == REEL_PLACE_BATCH && runner->executor.activity == REEL_PREPARING)
        reel_batch_put_back(&runner->units, 0);
    return REEL_OK;
}

static reel_status require_kind(reel_runner *runner, reel_unit_kind kind, uint32_t *slot)
{
    *slot = kind.id % REEL_MAX_KINDS;
    if (kind.id == 0 || runner->units.kinds[*slot].id != kind.id)
        return REEL_REFUSE(runner, REEL_ERROR_STALE, "%u is not one of its kinds of unit", kind.id);
    return REEL_OK;
}

reel_status reel_runner_add_kind(reel_runner *runner, const reel_unit_kind_desc *desc,
                                 reel_unit_kind *out)
{
    REEL_TRY(check_can_change(runner, "add a kind of unit"));
    REEL_REQUIRE(runner, out, "the kind to fill");
    reel_unit_kind_desc own = reel_unit_kind_defaults();
    REEL_TRY(reel_desc_read(&own, desc, "reel_unit_kind_desc", &runner->reporter.error));
    reel_units *units = &runner->units;
    uint32_t slot = 0;
    while (slot < REEL_MAX_KINDS && units->kinds[slot].id != 0)
        slot++;
    if (slot == REEL_MAX_KINDS)
        return REEL_REFUSE(runner, REEL_ERROR_LIMIT, "it has %d kinds of unit already",
                           REEL_MAX_KINDS);
    out->id = ++units->kinds_added * REEL_MAX_KINDS + slot;
    units->kinds[slot] = (reel_kind){.desc = own, .id = out->id, .trusted = 1};
    units->kind_count += slot == units->kind_count;
    return REEL_OK;
}

reel_status reel_runner_remove_kind(reel_runner *runner, reel_unit_kind kind)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    if (reel_runner_is_flushing(runner))
        return REEL_REFUSE(runner, REEL_ERROR_PHASE, "cannot remove a kind of unit during a flush");
    uint32_t slot = 0;
    REEL_TRY(require_kind(runner, kind, &slot));
    const reel_unit_queue *queue = &runner->units.queue;
    for (uint32_t index = REEL_FIRST_UNIT; index < queue->count; index++) {
        const reel_unit_record *record = &queue->records[index];
        if (record->place != REEL_PLACE_FREE && (record->flags & REEL_UNIT_KIND_BITS) == slot)
            (void)reel_unit_destroy(runner, (reel_unit){index, record->serial});
    }
    runner->units.kinds[slot] = (reel_kind){0};
    return REEL_OK;
}

reel_status reel_runner_reserve_units(reel_runner *runner, size_t count)
{
    REEL_TRY(check_can_change(runner, "reserve units"));
    const reel_unit_queue *queue = &runner->units.queue;
    if (count > MAX_UNITS || !reserve_records(runner, queue->count - queue->free_count + count))
        return REEL_REFUSE(runner, REEL_ERROR_MEMORY, "no memory for %zu more units", count);
    return REEL_OK;
}

/* A free record, or REEL_NO_UNIT. Growing by an eighth leaves little memory unused. */
static uint32_t take_record(reel_runner *runner)
{
    reel_unit_queue *queue = &runner->units.queue;
    const uint32_t index = queue->first_free;
    if (index != REEL_NO_UNIT) {
        queue->first_free = queue->records[index].next;
        queue->free_count--;
        return index;
    }
    if (queue->count == queue->capacity &&
        !reserve_records(runner, (size_t)queue->capacity + queue->capacity / 8))
        return REEL_NO_UNIT;
    queue->records[queue->count] = (reel_unit_record){.serial = 1};
    return queue->count++;
}

reel_status reel_unit_create(reel_runner *runner, reel_unit_kind kind, reel_entity owner,
                             reel_unit *out)
{
    REEL_TRY(check_can_change(runner, "create a unit"));
    REEL_REQUIRE(runner, out, "the unit to fill");
    uint32_t slot = 0;
    REEL_TRY(require_kind(runner, kind, &slot));
    const uint32_t index = take_record(runner);
    if (index == REEL_NO_UNIT)
        return REEL_REFUSE(runner, REEL_ERROR_MEMORY, "no memory for another unit");
    reel_unit_record *record = &runner->units.queue.records[index];
    record->cost = UNIT_OVERHEAD;
    record->scratch = 0;
    record->flags =
        (uint16_t)(slot | (runner->units.kinds[slot].desc.new_first ? REEL_UNIT_NEW : 0));
    record->priority = 0;
    record->place = REEL_PLACE_IDLE;
    record->owner = owner;
    reel_inbox_address(&runner->units.inbox, index, record->serial);
    *out = (reel_unit){index, record->serial};
    return REEL_OK;
}

static void clear_rows(reel_runner *runner, reel_unit_record *record)
{
    if (record->row_count != REEL_LISTED_ROWS) {
        record->row_count = 0;
    } else if (record->list.capacity <= KEPT_ROWS) {
        record->list.count = 0;
    } else {
        REEL_ARRAY_RELEASE(&runner->executor.allocator, &record->list);
        record->row_count = 0;
    }
}

reel_status reel_unit_destroy(reel_runner *runner, reel_unit unit)
{
    reel_unit_record *record = NULL;
    REEL_TRY(claim_unit(runner, unit, "destroy a unit", &record));
    reel_unit_queue *queue = &runner->units.queue;
    reel_unit_leave_place(&runner->units, unit.index);
    reel_staged_abandon(&runner->units, unit.index);
    reel_inbox_address(&runner->units.inbox, unit.index, 0);
    clear_rows(runner, record);
    record->place = REEL_PLACE_FREE;
    record->serial = record->serial == UINT32_MAX ? 1 : record->serial + 1;
    record->next = queue->first_free;
    queue->first_free = unit.index;
    queue->free_count++;
    return REEL_OK;
}

static bool set_rows(reel_runner *runner, reel_unit_record *record, const reel_work_desc *work)
{
    const size_t count = work->row_count;
    reel_entity *rows = record->rows;
    if (record->row_count != REEL_LISTED_ROWS && count <= REEL_INLINE_ROWS) {
        record->row_count = (uint8_t)count;
    } else {
        reel_unit_record listed = {.list = {0}};
        if (record->row_count == REEL_LISTED_ROWS)
            listed.list = record->list;
        if (!REEL_ARRAY_RESERVE(&runner->executor.allocator, &listed.list, count))
            return false;
        record->list = listed.list;
        record->list.count = count;
        record->row_count = REEL_LISTED_ROWS;
        rows = record->list.items;
    }
    if (count > 0)
        memcpy(rows, work->rows, count * sizeof *rows);
    return true;
}

reel_status reel_unit_set_work(reel_runner *runner, reel_unit unit, const reel_work_desc *work)
{
    reel_unit_record *record = NULL;
    REEL_TRY(claim_unit(runner, unit, "set a unit's work", &record));
    reel_work_desc own = reel_work_defaults();
    REEL_TRY(reel_desc_read(&own, work, "reel_work_desc", &runner->reporter.error));
    if ((own.row_count > 0 && !own.rows) || own.cost < 0)
        return REEL_REFUSE(runner, REEL_ERROR_ARGUMENT,
                           "the work of unit %u.%u has null rows or a negative cost", unit.index,
                           unit.serial);
    if (own.row_count > MAX_ROWS || own.scratch > MAX_SCRATCH)
        return REEL_REFUSE(runner, REEL_ERROR_LIMIT,
                           "the work of unit %u.%u has over %d rows or bytes of scratch",
                           unit.index, unit.serial, INT32_MAX);
    const size_t scratch = reel_align_up(own.scratch, REEL_SCRATCH_ALIGNMENT);
    if ((!own.staged && !reel_batch_reserve(&runner->units, own.row_count, scratch)) ||
        !set_rows(runner, record, &own))
        return REEL_REFUSE(runner, REEL_ERROR_MEMORY, "no memory for the work of unit %u.%u",
                           unit.index, unit.serial);
    record->cost = (float)own.cost + UNIT_OVERHEAD;
    record->scratch = (uint32_t)scratch;
    record->flags &= (uint16_t)~REEL_UNIT_STAGED;
    record->flags |= own.staged ? REEL_UNIT_STAGED : 0;
    reel_staged_abandon(&runner->units, unit.index);
    return REEL_OK;
}

reel_status reel_unit_cancel(reel_runner *runner, reel_unit unit)
{
    reel_unit_record *record = NULL;
    REEL_TRY(claim_unit(runner, unit, "cancel a unit", &record));
    const bool was_prepared = record->flags & REEL_UNIT_PREPARED;
    /* One that only awaits its commit has published, so it gets that and then another round. */
    if (record->place == REEL_PLACE_BATCH)
        return reel_runner_queue_units(runner, &unit, 1, was_prepared);
    reel_staged_abandon(&runner->units, unit.index);
    record->flags &= (uint16_t)~REEL_UNIT_ROUND_BITS;
    record->flags |= was_prepared ? REEL_UNIT_MARKED : 0;
    return REEL_OK;
}

reel_status reel_unit_set_priority(reel_runner *runner, reel_unit unit, int32_t priority,
                                   bool critical)
{
    reel_unit_record *record = NULL;
    REEL_TRY(require_unit(runner, unit, &record));
    if (priority < -REEL_PRIORITY_MAX || priority > REEL_PRIORITY_MAX)
        return REEL_REFUSE(runner, REEL_ERROR_ARGUMENT,
                           "priority %d for unit %u.%u is not from -%d to %d", priority, unit.index,
                           unit.serial, REEL_PRIORITY_MAX, REEL_PRIORITY_MAX);
    priority = critical ? REEL_CRITICAL : priority;
    if (priority == record->priority)
        return REEL_OK;
    if (record->place == REEL_PLACE_SLEEPING) /* It is found in its heap by its old priority. */
        reel_unit_leave_place(&runner->units, unit.index);
    reel_unit_queue_set_priority(&runner->units.queue, unit.index, priority);
    if (reel_unit_is_idle(record))
        reel_unit_reschedule(&runner->units, unit.index);
    return REEL_OK;
}

reel_status reel_unit_get_state(reel_runner *runner, reel_unit unit, reel_unit_state *state,
                                uint32_t *flushes_waited)
{
    reel_unit_record *record = NULL;
    REEL_TRY(require_unit(runner, unit, &record));
    if (record->place == REEL_PLACE_SLEEPING && reel_unit_timer_is_due(&runner->units, unit.index))
        reel_unit_reschedule(&runner->units, unit.index);
    const bool is_idle = reel_unit_is_idle(record);
    const bool is_wanted = record->place == REEL_PLACE_RESTING && record->flags & REEL_UNIT_WANTED;
    const bool has_begun =
        record->flags & REEL_UNIT_BEGUN ||
        (record->place == REEL_PLACE_BATCH && runner->executor.activity != REEL_PREPARING);
    if (state)
        *state = is_idle && !is_wanted ? REEL_UNIT_IDLE
                 : has_begun           ? REEL_UNIT_UNDER_WAY
                                       : REEL_UNIT_QUEUED;
    if (flushes_waited)
        *flushes_waited = is_idle ? 0 : reel_unit_waited(&runner->units.queue, record);
    return REEL_OK;
}

reel_status reel_runner_queue_units(reel_runner *runner, const reel_unit *units, size_t count,
                                    bool prepare)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    if (!units && count > 0)
        return REEL_REFUSE(runner, REEL_ERROR_ARGUMENT, "the units to queue are null");
    const reel_unit *stale = reel_units_queue(&runner->units, units, count, prepare);
    if (stale)
        return REEL_REFUSE(runner, REEL_ERROR_STALE, "cannot queue unit %u.%u, which is gone",
                           stale->index, stale->serial);
    return REEL_OK;
}

reel_status reel_runner_queue_update(reel_runner *runner, reel_unit unit)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    return reel_inbox_post(&runner->units.inbox, unit.index, unit.serial) ? REEL_OK
                                                                          : REEL_ERROR_STALE;
}

reel_status reel_runner_advance(reel_runner *runner, int64_t step)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    if (reel_runner_is_flushing(runner))
        return REEL_REFUSE(runner, REEL_ERROR_PHASE, "cannot advance during a flush");
    if (step <= 0 || step >= INT64_MAX - runner->units.queue.time)
        return REEL_REFUSE(runner, REEL_ERROR_ARGUMENT,
                           "the step is not above zero, or the sum of all would overflow");
    reel_unit_queue_advance(&runner->units.queue, step);
    return REEL_OK;
}

reel_status reel_unit_set_standing(reel_runner *runner, reel_unit unit, bool standing)
{
    reel_unit_record *record = NULL;
    REEL_TRY(check_can_change(runner, "make a unit stand"));
    REEL_TRY(require_unit(runner, unit, &record));
    if (standing == ((record->flags & REEL_UNIT_STANDING) != 0))
        return REEL_OK;
    record->flags ^= REEL_UNIT_STANDING;
    if (reel_unit_is_idle(record))
        reel_unit_reschedule(&runner->units, unit.index);
    else if (record->flags & REEL_UNIT_BEGUN && !(record->flags & REEL_UNIT_RESUMES))
        reel_unit_begin_round(&runner->units, unit.index);
    return REEL_OK;
}

reel_status reel_unit_set_timer(reel_runner *runner, reel_unit unit, int64_t wait)
{
    reel_unit_record *record = NULL;
    REEL_TRY(check_can_change(runner, "set a timer"));
    REEL_TRY(require_unit(runner, unit, &record));
    if (wait < 0)
        return REEL_REFUSE(runner, REEL_ERROR_ARGUMENT, "the wait of unit %u.%u is negative",
                           unit.index, unit.serial);
    if (wait < INT64_MAX - runner->units.queue.time)
        reel_unit_set_time(&runner->units, unit.index, runner->units.queue.time + wait);
    return REEL_OK;
}
