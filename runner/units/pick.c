/* Picking a wave: taking units off the front of the queue, preparing those that are marked, and
 * cutting them into slices, for as long as all of it is predicted to fit. */
#include "runner/flush/runner.h"

/* In nanoseconds. A slice is short enough that being wrong about one does little harm. */
static const float slice_time = 12e3F;
/* One thread commits while the wave is still in its cache; several need longer between barriers. */
static const float lone_wave_time = 40e3F;
static const float shared_wave_time = 2e6F;

/* What a wave may still take. */
typedef struct wave_limits {
    float width; /* How many threads will share it. */
    float time;
    bool is_detached; /* The host is about to leave, so evaluation is free. */
} wave_limits;

static reel_kind *kind_of(reel_runner *runner, const reel_unit_record *unit)
{
    return &runner->units.kinds[unit->flags & REEL_UNIT_KIND_BITS];
}

/* The unit that should be worked on next, or REEL_NO_UNIT. */
static uint32_t next_unit(reel_units *units)
{
    if (units->alone.index != REEL_NO_UNIT) {
        const reel_unit_record *unit = reel_unit_find(&units->queue, units->alone);
        return unit && unit->place == REEL_PLACE_QUEUED ? units->alone.index : REEL_NO_UNIT;
    }
    if (units->publisher)
        return units->publisher->unit;
    const uint32_t critical = units->queue.records[REEL_CRITICAL_LIST].next;
    return critical >= REEL_FIRST_UNIT ? critical : reel_unit_queue_front(&units->queue);
}

static bool is_budgeted(const reel_runner *runner)
{
    return runner->flush.limit != REEL_NO_BUDGET && !runner->units.wave.is_critical;
}

static float finish_time(const reel_wave *wave)
{
    return wave->slices.count > 0 ? wave->slices.items[wave->slices.count - 1].finish : 0;
}

/* How long it will be until the wave has been committed. */
static float wave_time(const reel_wave *wave, const wave_limits *limits)
{
    return (limits->is_detached ? 0 : wave->time / limits->width) + finish_time(wave);
}

static wave_limits choose_limits(const reel_runner *runner)
{
    wave_limits limits = {.width = (float)runner->thread_count,
                          .time = runner->workers ? shared_wave_time : lone_wave_time,
                          .is_detached = runner->flush.is_detaching};
    const float left = is_budgeted(runner) ? reel_flush_time_left(runner) : __builtin_inff();
    if (limits.is_detached) {
        limits.time = left / 2;
    } else {
        /* Taking half of what is left each time makes it safe to be wrong by half. */
        const float shortest = runner->workers ? (float)runner->wake_threshold : 0;
        limits.time = reel_least(limits.time, left / 2 > shortest ? left / 2 + 2e3F : shortest);
    }
    return limits;
}

void reel_wave_put_back(reel_runner *runner, size_t first_slice)
{
    reel_wave *wave = &runner->units.wave;
    if (first_slice >= wave->slices.count)
        return;
    for (const size_t kept = wave->slices.items[first_slice].first; wave->units.count > kept;) {
        const uint32_t index = wave->units.items[--wave->units.count];
        reel_unit_record *unit = &runner->units.queue.records[index];
        if (!(unit->flags & REEL_UNIT_BEGUN))
            unit->flags &= (uint16_t) ~(REEL_UNIT_AGAIN | REEL_UNIT_LATE);
        reel_unit_queue_put_back(&runner->units.queue, index);
    }
    wave->slices.count = first_slice;
    wave->time = 0;
}

/* The unit stays at the front of the queue while its hook runs, so the hook can do anything. */
static void call_prepare(reel_runner *runner, uint32_t index)
{
    reel_unit_queue *queue = &runner->units.queue;
    reel_unit_record *unit = &queue->records[index];
    const reel_unit_kind_desc *hooks = &kind_of(runner, unit)->desc;
    const reel_unit handle = {index, unit->serial};
    const bool resumes = unit->flags & REEL_UNIT_RESUMES;
    if (!resumes)
        unit->flags &= (uint16_t)~REEL_UNIT_MARKED;
    if (!hooks->prepare)
        return;
    unit->flags |= REEL_UNIT_PREPARED | REEL_UNIT_BEGUN | REEL_UNIT_RESUMES;
    bool again = false;
    const reel_status status = hooks->prepare(hooks->user, handle, unit->owner, &again);
    if (status != REEL_OK)
        reel_error_set(reel_flush_failure(runner), status, "unit %u.%u could not be prepared: %s",
                       handle.index, handle.serial, reel_status_name(status));
    unit = reel_unit_find(queue, handle);
    if (!unit)
        return;
    if (status != REEL_OK) {
        unit->flags = (uint16_t)((unit->flags & ~REEL_UNIT_ROUND_BITS) | REEL_UNIT_MARKED);
        reel_unit_postpone(runner, index);
    } else if (!again) {
        /* After a single call nothing is lost by preparing it again, so it has not begun. */
        const int undone = resumes ? 0 : REEL_UNIT_BEGUN | REEL_UNIT_AGAIN | REEL_UNIT_LATE;
        unit->flags &= (uint16_t) ~(REEL_UNIT_RESUMES | undone);
    }
}

/* False if there is no time. */
static bool prepare(reel_runner *runner, uint32_t index, const wave_limits *limits)
{
    reel_wave *wave = &runner->units.wave;
    reel_kind *kind = kind_of(runner, &runner->units.queue.records[index]);
    const bool is_timed = runner->flush.limit != REEL_NO_BUDGET || runner->trace.events;
    if (is_budgeted(runner) &&
        !reel_flush_fits(runner, wave_time(wave, limits) + kind->prepare_cost))
        return false;
    call_prepare(runner, index);
    if (is_timed) {
        const reel_nanoseconds spent = reel_flush_lap(runner);
        reel_estimate_learn(&kind->prepare_cost, spent, 1);
        reel_flush_trace(runner, REEL_TRACE_PREPARE, 0, spent);
    }
    return true;
}

/* The slice that a unit can go in: the last one, a new one, or NULL if the wave is full. */
static reel_slice *slice_for(reel_runner *runner, const reel_unit_record *unit, float time)
{
    reel_wave *wave = &runner->units.wave;
    const uint32_t kind = unit->flags & REEL_UNIT_KIND_BITS;
    reel_slice next = {.first = (uint32_t)wave->units.count, .kind = kind};
    if (wave->slices.count > 0) {
        reel_slice *last = &wave->slices.items[wave->slices.count - 1];
        const size_t scratch_end = last->scratch_offset + last->scratch;
        /* Scratch that must last through a barrier cannot be reused by the thread's next slice. */
        if (!runner->linker->has_one_unit_level) {
            if (scratch_end + unit->scratch > wave->scratch.size)
                return NULL;
            next.scratch_offset = scratch_end;
        }
        if (last->kind == kind && last->count < REEL_SLICE_UNITS &&
            last->time + time <= slice_time &&
            last->scratch + unit->scratch <= REEL_SLICE_SCRATCH &&
            last->rows + reel_unit_row_count(unit) <= REEL_SLICE_ROWS)
            return last;
        if (wave->slices.count == wave->slices.capacity || wave->slices.count == REEL_MAX_PIECES)
            return NULL;
        next.finish = last->finish;
    }
    wave->slices.items[wave->slices.count] = next;
    return &wave->slices.items[wave->slices.count++];
}

/* What a run of units may add to a slice. */
typedef struct room {
    size_t units, rows, scratch;
    float cost;
} room;

/* Moves a unit from the queue to a slice, and after it those that are like it and fit. This is the
 * loop that every update passes through. Returns the sum of their costs. */
static float take_run(reel_runner *runner, uint32_t first, reel_slice *slice, room most)
{
    reel_wave *wave = &runner->units.wave;
    reel_unit_record *records = runner->units.queue.records;
    uint32_t *picked = wave->units.items + wave->units.count;
    const uint32_t plain = slice->kind;
    room sum = {0};
    uint32_t index = first;
    for (reel_unit_record *unit = &records[index];;) {
        reel_fetch_ahead(unit); /* Links mostly follow the order of the records. */
        sum.cost += unit->cost;
        sum.scratch += unit->scratch;
        sum.rows += reel_unit_row_count(unit);
        unit->place = REEL_PLACE_WAVE;
        picked[sum.units++] = index;
        const uint32_t next = unit->next;
        unit = &records[next];
        if ((unit->flags & ~REEL_UNIT_PREPARED) != plain || sum.units >= most.units ||
            sum.cost + unit->cost > most.cost || sum.scratch + unit->scratch > most.scratch ||
            sum.rows + reel_unit_row_count(unit) > most.rows)
            break;
        index = next;
    }
    reel_unit_unlink(records, first, index);
    wave->units.count += sum.units;
    slice->count += (uint32_t)sum.units;
    slice->rows += (uint32_t)sum.rows;
    slice->scratch += sum.scratch;
    return sum.cost;
}

static size_t left_of(size_t limit, size_t used)
{
    return limit > used ? limit - used : 0;
}

/* Takes a unit that is ready, with as many after it as can go along. False if the wave is full. */
static bool take(reel_runner *runner, uint32_t index, const wave_limits *limits, bool is_owed)
{
    reel_wave *wave = &runner->units.wave;
    const reel_unit_record *unit = &runner->units.queue.records[index];
    const reel_kind *kind = kind_of(runner, unit);
    const float scale = reel_estimate_or(kind->scale, 1);
    const float time = unit->cost * scale;
    const float finish = kind->commit_cost + wave->later_levels_cost;
    const float so_far = wave_time(wave, limits);
    size_t most_units = runner->units.alone.index != REEL_NO_UNIT ? 1 : wave->units.capacity;
    float spare = limits->time - so_far;
    if (is_budgeted(runner)) {
        if (!is_owed &&
            !reel_flush_fits(runner, so_far + finish + (limits->is_detached ? 0 : time)))
            return false;
        most_units = reel_fewer(most_units, kind->trusted);
        spare = reel_least(spare, reel_flush_time_left(runner) - so_far);
    }
    if (wave->units.count > 0 && (wave->units.count >= most_units || spare <= 0))
        return false;
    reel_slice *slice = slice_for(runner, unit, time);
    if (!slice)
        return false;

    /* The spare time is shared out as though the units that follow were like this one. */
    const float each = (limits->is_detached ? 0 : time / limits->width) + finish + 1e-3F;
    const float count = reel_least(spare > 0 ? spare / each : 0, REEL_SLICE_UNITS);
    const size_t scratch =
        runner->linker->has_one_unit_level
            ? REEL_SLICE_SCRATCH
            : reel_fewer(REEL_SLICE_SCRATCH, wave->scratch.size - slice->scratch_offset);
    const room most = {.units =
                           reel_fewer((size_t)count, reel_fewer(most_units - wave->units.count,
                                                                REEL_SLICE_UNITS - slice->count)),
                       .rows = left_of(REEL_SLICE_ROWS, slice->rows),
                       .scratch = left_of(scratch, slice->scratch),
                       .cost = reel_least(count * unit->cost, (slice_time - slice->time) / scale)};
    const uint32_t before = slice->count;
    const float cost = take_run(runner, index, slice, most);
    slice->cost += cost;
    slice->time += cost * scale;
    slice->finish += (float)(slice->count - before) * finish;
    wave->time += cost * scale;
    return true;
}

/* Returns the unit that it stopped at, or REEL_NO_UNIT. */
static uint32_t pick(reel_runner *runner, uint32_t index, bool *has_prepared)
{
    reel_wave *wave = &runner->units.wave;
    const wave_limits limits = choose_limits(runner);
    /* The first unit is evaluated once it is prepared, or marking it each frame would stop it. */
    uint32_t owed = runner->flush.has_progressed ? REEL_NO_UNIT : index;
    for (; index != REEL_NO_UNIT; index = next_unit(&runner->units)) {
        const reel_unit_record *unit = &runner->units.queue.records[index];
        if ((unit->priority == REEL_CRITICAL) != wave->is_critical)
            break;
        if (reel_unit_needs_prepare(unit)) {
            const bool has_waited_enough =
                wave->units.count > 0 && (float)(runner->flush.now - wave->began) > limits.time;
            if (has_waited_enough || !prepare(runner, index, &limits))
                break;
            *has_prepared = true;
        } else if (unit->flags & REEL_UNIT_STAGED) {
            if (index == owed && wave->units.count == 0)
                runner->flush.has_progressed = false;
            break;
        } else if (!take(runner, index, &limits, index == owed)) {
            break;
        }
        runner->flush.has_progressed |= !wave->is_critical;
    }
    return index;
}

bool reel_units_step(reel_runner *runner)
{
    reel_wave *wave = &runner->units.wave;
    uint32_t index = next_unit(&runner->units);
    if (index == REEL_NO_UNIT)
        return false;
    wave->is_critical = runner->units.queue.records[index].priority == REEL_CRITICAL;
    wave->began = runner->flush.now;
    wave->units.count = wave->slices.count = 0;
    wave->time = 0;
    bool has_prepared = false;
    wave->is_picking = true;
    index = pick(runner, index, &has_prepared);
    wave->is_picking = false;
    if (has_prepared && runner->flush.limit == REEL_NO_BUDGET)
        reel_flush_lap(runner);
    if (wave->units.count > 0) {
        reel_wave_open(runner);
        return true;
    }
    const reel_unit_record *unit = &runner->units.queue.records[index];
    if (index != REEL_NO_UNIT && unit->flags & REEL_UNIT_STAGED && !reel_unit_needs_prepare(unit))
        return reel_staged_step(runner, index);
    return has_prepared;
}
