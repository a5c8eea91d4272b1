/* The two ends of an update: being queued, and being committed. */
#include "runner/flush/runner.h"

static bool is_too_late(const reel_runner *runner)
{
    return runner->activity == REEL_EVALUATING || runner->activity == REEL_COMMITTING;
}

/* Queues a unit that is not idle. Mostly the two updates just coalesce. */
static void queue_again(reel_runner *runner, uint32_t index, bool marks)
{
    reel_unit_record *unit = &runner->units.queue.records[index];
    if (marks && runner->activity == REEL_PREPARING) {
        if (unit->place == REEL_PLACE_WAVE)
            reel_wave_put_back(runner, 0);
        /* Another unit's hook has changed it between its preparation and its systems. */
        if (runner->units.wave.is_picking && !(unit->flags & REEL_UNIT_RESUMES) &&
            !reel_staged_has_begun(runner, index))
            unit->flags &= (uint16_t) ~(REEL_UNIT_BEGUN | REEL_UNIT_AGAIN | REEL_UNIT_LATE);
    }
    const bool has_begun =
        unit->flags & REEL_UNIT_BEGUN || (unit->place == REEL_PLACE_WAVE && is_too_late(runner));
    if (!has_begun || unit->flags & REEL_UNIT_AGAIN)
        return;
    unit->flags |= is_too_late(runner) ? REEL_UNIT_AGAIN | REEL_UNIT_LATE : REEL_UNIT_AGAIN;
    const uint32_t waited = reel_unit_waited(&runner->units.queue, unit);
    unit->again_after = (uint16_t)reel_fewer(waited, UINT16_MAX);
}

/* Queues an idle unit, and after it those that are idle and have its priority. Returns how many. */
static size_t queue_idle(reel_runner *runner, const reel_unit *units, size_t count, uint16_t mark)
{
    reel_unit_queue *queue = &runner->units.queue;
    reel_unit_record *records = queue->records;
    const int8_t priority = records[units->index].priority;
    const bool postponed = is_too_late(runner);
    const uint8_t place = postponed ? REEL_PLACE_POSTPONED : REEL_PLACE_QUEUED;
    const uint32_t list =
        postponed ? REEL_POSTPONED_LIST : reel_unit_queue_list(queue, priority, 0);
    const uint32_t record_count = queue->count;
    const uint32_t now = queue->flushes;
    uint32_t last = records[list].previous;
    size_t at = 0;
    for (; at < count && units[at].index < record_count; at++) {
        const uint32_t index = units[at].index;
        reel_unit_record *unit = &records[index];
        reel_fetch_ahead(unit);
        if (unit->serial != units[at].serial || unit->place != REEL_PLACE_IDLE ||
            unit->priority != priority)
            break;
        unit->place = place;
        unit->flags |= mark;
        unit->queued_at = now;
        unit->previous = last;
        records[last].next = index;
        last = index;
    }
    records[last].next = list;
    records[list].previous = last;
    queue->waiting += at;
    return at;
}

reel_status reel_runner_queue_units(reel_runner *runner, const reel_unit *units, size_t count,
                                    bool prepare)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    if (!units && count > 0)
        return REEL_RUNNER_FAIL(runner, REEL_ERROR_ARGUMENT, "the units to queue are null");
    const uint16_t mark = prepare ? REEL_UNIT_MARKED : 0;
    const reel_unit *stale = NULL;
    for (size_t at = 0; at < count;) {
        reel_unit_record *unit = reel_unit_find(&runner->units.queue, units[at]);
        if (!unit) {
            stale = &units[at++];
        } else if (unit->place == REEL_PLACE_IDLE) {
            at += queue_idle(runner, units + at, count - at, mark);
        } else {
            if (unit->place == REEL_PLACE_WAVE || unit->flags & REEL_UNIT_BEGUN)
                queue_again(runner, units[at].index, prepare);
            unit->flags |= mark;
            at++;
        }
    }
    if (stale)
        return REEL_RUNNER_FAIL(runner, REEL_ERROR_STALE, "cannot queue unit %u.%u, which is gone",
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

static void queue_posted(void *context, uint32_t index)
{
    reel_runner *runner = context;
    const reel_unit_record *record = &runner->units.queue.records[index];
    if (record->place != REEL_PLACE_FREE)
        (void)reel_runner_queue_units(runner, &(reel_unit){index, record->serial}, 1, false);
}

void reel_units_begin(reel_runner *runner)
{
    reel_units *units = &runner->units;
    reel_inbox_drain(&units->inbox, queue_posted, runner);
    for (uint32_t slot = 0; slot < units->kind_count; slot++)
        if (units->kinds[slot].desc.begin)
            units->kinds[slot].desc.begin(units->kinds[slot].desc.user);
}

void reel_unit_postpone(reel_runner *runner, uint32_t index)
{
    reel_unit_unlink(runner->units.queue.records, index, index);
    reel_unit_queue_push(&runner->units.queue, index, true);
}

static void start_next_round(reel_unit_queue *queue, uint32_t index)
{
    reel_unit_record *unit = &queue->records[index];
    const bool is_for_next_flush =
        unit->flags & REEL_UNIT_LATE &&
        (unit->again_after == reel_unit_waited(queue, unit) || unit->again_after == UINT16_MAX);
    unit->queued_at += unit->again_after;
    queue->waiting++;
    reel_unit_queue_push(queue, index, is_for_next_flush);
}

/* Ends the rounds of the first units, as long as they are of one kind. Returns how many it passed,
 * and leaves the number of owners in `*count`. */
static size_t end_rounds(reel_runner *runner, const uint32_t *units, size_t *count, uint32_t kind,
                         reel_entity *owners)
{
    reel_unit_queue *queue = &runner->units.queue;
    reel_unit_record *records = queue->records;
    const uint32_t now = queue->flushes;
    const size_t most = reel_fewer(*count, REEL_SLICE_UNITS);
    uint32_t longest = runner->flush.report.longest_wait;
    size_t ended = 0;
    size_t at = 0;
    for (; at < most; at++) {
        reel_unit_record *unit = &records[units[at]];
        if (unit->place != REEL_PLACE_WAVE)
            continue;
        if ((unit->flags & REEL_UNIT_KIND_BITS) != kind)
            break;
        const uint32_t waited = now - unit->queued_at;
        longest = waited > longest ? waited : longest;
        owners[ended++] = unit->owner;
        unit->place = REEL_PLACE_IDLE;
        if (unit->flags & REEL_UNIT_ROUND_BITS) {
            if (unit->flags & REEL_UNIT_AGAIN)
                start_next_round(queue, units[at]);
            unit->flags &= (uint16_t)~REEL_UNIT_ROUND_BITS;
        }
    }
    queue->waiting -= ended;
    runner->flush.report.finished += ended;
    runner->flush.report.longest_wait = longest;
    *count = ended;
    return at;
}

void reel_units_commit(reel_runner *runner, const uint32_t *units, size_t count)
{
    runner->activity = REEL_COMMITTING;
    reel_entity owners[REEL_SLICE_UNITS];
    for (size_t at = 0; at < count;) {
        const uint32_t slot = runner->units.queue.records[units[at]].flags & REEL_UNIT_KIND_BITS;
        reel_kind *kind = &runner->units.kinds[slot];
        size_t ended = count - at;
        at += end_rounds(runner, units + at, &ended, slot, owners);
        if (ended == 0)
            continue;
        if (kind->desc.commit)
            kind->desc.commit(kind->desc.user, owners, ended);
        const reel_nanoseconds spent = reel_flush_lap(runner);
        reel_estimate_learn(&kind->commit_cost, spent, (float)ended);
        reel_flush_trace(runner, REEL_TRACE_COMMIT, 0, spent);
    }
}
