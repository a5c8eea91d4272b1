/* Picking a batch: taking units off the front of the queue, preparing those that are marked, and
 * cutting them into slices, for as long as all of it is predicted to fit. */
#include "runner/units/units.h"

/* In nanoseconds. A slice is short enough that being wrong about one does little harm. */
static const float slice_time = 24e3F;
/* One thread commits while the batch is still in its cache; several need longer between barriers.
 */
static const float lone_batch_time = 72e3F;
static const float shared_batch_time = 2e6F;

/* What a batch may still take. */
typedef struct batch_limits {
    float width; /* How many threads will share it. */
    float time;
    bool is_first_half; /* The host is about to leave, so evaluation is free. */
} batch_limits;

static reel_kind *kind_of(reel_units *units, const reel_unit_record *unit)
{
    return &units->kinds[unit->flags & REEL_UNIT_KIND_BITS];
}

/* The unit that should be worked on next, or REEL_NO_UNIT. */
static uint32_t next_unit(reel_units *units)
{
    if (units->alone.index != REEL_NO_UNIT) {
        const reel_unit_record *unit = reel_unit_find(&units->queue, units->alone);
        if (unit && unit->place == REEL_PLACE_SLEEPING &&
            reel_unit_timer_is_due(units, units->alone.index))
            reel_unit_reschedule(units, units->alone.index);
        return unit && unit->place == REEL_PLACE_QUEUED ? units->alone.index : REEL_NO_UNIT;
    }
    if (units->publisher)
        return units->publisher->unit;
    const uint32_t critical = units->queue.records[REEL_CRITICAL_LIST].next;
    return critical >= REEL_FIRST_UNIT ? critical : reel_unit_queue_front(&units->queue);
}

static bool needs_prepare(const reel_units *units, uint32_t index)
{
    const uint16_t flags = units->queue.records[index].flags;
    return flags & REEL_UNIT_RESUMES ||
           (!(flags & REEL_UNIT_BEGUN) &&
            (flags & REEL_UNIT_MARKED || reel_unit_timer_is_due(units, index)));
}

static bool is_budgeted(const reel_units *units)
{
    return units->executor->flush.limit != REEL_NO_BUDGET && !units->batch.is_critical;
}

static float finish_time(const reel_batch *batch)
{
    return batch->slices.count > 0 ? batch->slices.items[batch->slices.count - 1].finish : 0;
}

/* How long it will be until the batch has been committed. */
static float batch_time(const reel_batch *batch, const batch_limits *limits)
{
    return (limits->is_first_half ? 0 : batch->time / limits->width) + finish_time(batch);
}

static batch_limits choose_limits(const reel_units *units)
{
    batch_limits limits = {.width = (float)units->executor->thread_count,
                           .time = units->executor->workers ? shared_batch_time : lone_batch_time,
                           .is_first_half = units->executor->flush.is_first_half};
    const float left =
        is_budgeted(units) ? reel_flush_time_left(units->executor) : __builtin_inff();
    if (limits.is_first_half) {
        limits.time = left / 2;
    } else {
        /* Taking half of what is left each time makes it safe to be wrong by half. */
        const float shortest =
            units->executor->workers ? (float)units->executor->wake_threshold : 0;
        limits.time = reel_min_float(limits.time, left / 2 > shortest ? left / 2 + 2e3F : shortest);
    }
    return limits;
}

void reel_batch_put_back(reel_units *units, size_t first_slice)
{
    reel_batch *batch = &units->batch;
    if (first_slice >= batch->slices.count)
        return;
    for (const size_t kept = batch->slices.items[first_slice].first; batch->units.count > kept;) {
        const uint32_t index = batch->units.items[--batch->units.count];
        reel_unit_record *unit = &units->queue.records[index];
        if (!(unit->flags & REEL_UNIT_BEGUN))
            unit->flags &= (uint16_t) ~(REEL_UNIT_AGAIN | REEL_UNIT_LATE);
        reel_unit_queue_put_back(&units->queue, index);
    }
    batch->slices.count = first_slice;
    batch->time = 0;
}

/* False if there is no time. */
static bool prepare(reel_units *units, uint32_t index, const batch_limits *limits)
{
    reel_batch *batch = &units->batch;
    reel_kind *kind = kind_of(units, &units->queue.records[index]);
    const bool is_timed =
        units->executor->flush.limit != REEL_NO_BUDGET || units->executor->trace.events;
    if (is_budgeted(units) &&
        !reel_flush_fits(units->executor, batch_time(batch, limits) + kind->prepare_cost))
        return false;
    reel_unit_prepare(units, index);
    if (is_timed) {
        const reel_nanoseconds spent = reel_flush_lap(units->executor);
        reel_estimate_learn(&kind->prepare_cost, spent, 1);
        reel_flush_trace(units->executor, REEL_TRACE_PREPARE, 0, spent);
    }
    return true;
}

/* The slice that a unit can go in: the last one, a new one, or NULL if the batch is full. */
static reel_slice *slice_for(reel_units *units, const reel_unit_record *unit, float time)
{
    reel_batch *batch = &units->batch;
    const uint32_t kind = unit->flags & REEL_UNIT_KIND_BITS;
    reel_slice next = {.first = (uint32_t)batch->units.count, .kind = kind};
    if (batch->slices.count > 0) {
        reel_slice *last = &batch->slices.items[batch->slices.count - 1];
        const size_t scratch_end = last->scratch_offset + last->scratch;
        /* Scratch that must last through a barrier cannot be reused by the thread's next slice. */
        if (!units->executor->linker->has_one_unit_level) {
            if (scratch_end + unit->scratch > batch->scratch.size)
                return NULL;
            next.scratch_offset = scratch_end;
        }
        if (last->kind == kind && last->count < REEL_SLICE_UNITS &&
            last->time + time <= slice_time &&
            last->scratch + unit->scratch <= REEL_SLICE_SCRATCH &&
            last->rows + reel_unit_row_count(unit) <= REEL_SLICE_ROWS)
            return last;
        if (batch->slices.count == batch->slices.capacity || batch->slices.count == REEL_MAX_ITEMS)
            return NULL;
        next.finish = last->finish;
    }
    batch->slices.items[batch->slices.count] = next;
    return &batch->slices.items[batch->slices.count++];
}

/* What a run of units may add to a slice. */
typedef struct room {
    size_t units, rows, scratch;
    float cost;
} room;

/* Moves a unit from the queue to a slice, and after it those that are like it and fit. This is the
 * loop that every update passes through. Returns the sum of their costs. */
static float take_run(reel_units *units, uint32_t first, reel_slice *slice, room most)
{
    reel_batch *batch = &units->batch;
    reel_unit_record *records = units->queue.records;
    uint32_t *picked = batch->units.items + batch->units.count;
    const uint32_t kind = slice->kind;
    const int harmless = REEL_UNIT_PREPARED | REEL_UNIT_STANDING | REEL_UNIT_TIMED |
                         REEL_UNIT_WANTED | REEL_UNIT_NEW;
    /* Links mostly follow the order of the records. */
    const size_t ahead = reel_fetch_distance(&records[first], &records[records[first].next], 1);
    room sum = {0};
    uint32_t index = first;
    for (reel_unit_record *unit = &records[index];;) {
        reel_fetch(unit, ahead);
        sum.cost += unit->cost;
        sum.scratch += unit->scratch;
        sum.rows += reel_unit_row_count(unit);
        reel_unit_queue_refresh(&units->queue, unit);
        unit->place = REEL_PLACE_BATCH;
        picked[sum.units++] = index;
        const uint32_t next = unit->next;
        unit = &records[next];
        if ((uint32_t)(unit->flags & ~harmless) != kind || reel_unit_timer_is_due(units, next) ||
            sum.units >= most.units || sum.cost + unit->cost > most.cost ||
            sum.scratch + unit->scratch > most.scratch ||
            sum.rows + reel_unit_row_count(unit) > most.rows)
            break;
        index = next;
    }
    reel_unit_unlink(records, first, index);
    batch->units.count += sum.units;
    slice->count += (uint32_t)sum.units;
    slice->rows += (uint32_t)sum.rows;
    slice->scratch += sum.scratch;
    return sum.cost;
}

static size_t left_of(size_t limit, size_t used)
{
    return limit > used ? limit - used : 0;
}

/* Takes a unit that is ready, with as many after it as can go along. False if the batch is full. */
static bool take(reel_units *units, uint32_t index, const batch_limits *limits, bool is_guaranteed)
{
    reel_batch *batch = &units->batch;
    const reel_unit_record *unit = &units->queue.records[index];
    const reel_kind *kind = kind_of(units, unit);
    const float scale = reel_estimate_or(kind->scale, 1);
    const float time = unit->cost * scale;
    const float finish = kind->commit_cost + batch->later_levels_cost;
    const float so_far = batch_time(batch, limits);
    size_t most_units = units->alone.index != REEL_NO_UNIT ? 1 : batch->units.capacity;
    float spare = limits->time - so_far;
    if (is_budgeted(units)) {
        if (!is_guaranteed &&
            !reel_flush_fits(units->executor, so_far + finish + (limits->is_first_half ? 0 : time)))
            return false;
        most_units = reel_min_size(most_units, kind->trusted);
        spare = reel_min_float(spare, reel_flush_time_left(units->executor) - so_far);
    }
    if (batch->units.count > 0 && (batch->units.count >= most_units || spare <= 0))
        return false;
    reel_slice *slice = slice_for(units, unit, time);
    if (!slice)
        return false;

    /* The spare time is shared out as though the units that follow were like this one. */
    const float each = (limits->is_first_half ? 0 : time / limits->width) + finish + 1e-3F;
    const float count = reel_min_float(spare > 0 ? spare / each : 0, REEL_SLICE_UNITS);
    const size_t scratch =
        units->executor->linker->has_one_unit_level
            ? REEL_SLICE_SCRATCH
            : reel_min_size(REEL_SLICE_SCRATCH, batch->scratch.size - slice->scratch_offset);
    const room most = {
        .units = reel_min_size((size_t)count, reel_min_size(most_units - batch->units.count,
                                                            REEL_SLICE_UNITS - slice->count)),
        .rows = left_of(REEL_SLICE_ROWS, slice->rows),
        .scratch = left_of(scratch, slice->scratch),
        .cost = reel_min_float(count * unit->cost, (slice_time - slice->time) / scale)};
    const uint32_t before = slice->count;
    const float cost = take_run(units, index, slice, most);
    slice->cost += cost;
    slice->time += cost * scale;
    slice->finish += (float)(slice->count - before) * finish;
    batch->time += cost * scale;
    return true;
}

/* Returns the unit that it stopped at, or REEL_NO_UNIT. */
static uint32_t pick(reel_units *units, uint32_t index, bool *has_prepared)
{
    reel_batch *batch = &units->batch;
    const batch_limits limits = choose_limits(units);
    /* The first unit is evaluated once it is prepared, or marking it each frame would stop it. */
    uint32_t guaranteed = units->executor->flush.has_progressed ? REEL_NO_UNIT : index;
    for (; index != REEL_NO_UNIT; index = next_unit(units)) {
        const reel_unit_record *unit = reel_unit_at(&units->queue, index);
        if ((unit->priority == REEL_CRITICAL) != batch->is_critical)
            break;
        if (needs_prepare(units, index)) {
            const bool has_waited_enough =
                batch->units.count > 0 &&
                (float)(units->executor->flush.now - batch->began) > limits.time;
            if (has_waited_enough || !prepare(units, index, &limits))
                break;
            *has_prepared = true;
        } else if (unit->flags & REEL_UNIT_STAGED) {
            if (index == guaranteed && batch->units.count == 0)
                units->executor->flush.has_progressed = false;
            break;
        } else if (!take(units, index, &limits, index == guaranteed)) {
            break;
        }
        units->executor->flush.has_progressed |= !batch->is_critical;
    }
    return index;
}

bool reel_units_step(reel_units *units)
{
    reel_batch *batch = &units->batch;
    if (units->alone.index == REEL_NO_UNIT)
        reel_units_wake(units);
    uint32_t index = next_unit(units);
    if (index == REEL_NO_UNIT)
        return false;
    batch->is_critical = units->queue.records[index].priority == REEL_CRITICAL;
    batch->began = units->executor->flush.now;
    batch->units.count = batch->slices.count = 0;
    batch->time = 0;
    bool has_prepared = false;
    batch->is_picking = true;
    index = pick(units, index, &has_prepared);
    batch->is_picking = false;
    if (has_prepared && units->executor->flush.limit == REEL_NO_BUDGET)
        reel_flush_lap(units->executor);
    if (batch->units.count > 0) {
        reel_batch_open(units);
        return true;
    }
    const reel_unit_record *unit = &units->queue.records[index];
    if (index != REEL_NO_UNIT && unit->flags & REEL_UNIT_STAGED && !needs_prepare(units, index))
        return reel_staged_step(units, index);
    return has_prepared;
}
