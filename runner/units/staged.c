/* Staged units. One keeps its place in the queue while it is under way, so a more urgent unit can
 * come between its pieces. It holds entities and never rows, so the host can change anything. */
#include "runner/flush/runner.h"

static reel_stage *find_stage(const reel_runner *runner, uint32_t index)
{
    for (size_t at = 0; at < runner->units.stages.count; at++)
        if (runner->units.stages.items[at]->unit == index)
            return runner->units.stages.items[at];
    return NULL;
}

bool reel_staged_has_begun(const reel_runner *runner, uint32_t index)
{
    return find_stage(runner, index) != NULL;
}

void reel_staged_abandon(reel_runner *runner, uint32_t index)
{
    reel_stage *stage = find_stage(runner, index);
    if (!stage)
        return;
    if (runner->units.publisher == stage)
        runner->units.publisher = NULL;
    stage->unit = REEL_NO_UNIT;
    reel_deferred_clear(&stage->tour.commands);
}

static void free_stage(reel_runner *runner, reel_stage *stage)
{
    reel_tour_release(runner, &stage->tour);
    reel_release(&runner->allocator, stage, sizeof *stage);
}

void reel_staged_release(reel_runner *runner)
{
    for (size_t at = 0; at < runner->units.stages.count; at++)
        free_stage(runner, runner->units.stages.items[at]);
    REEL_ARRAY_RELEASE(&runner->allocator, &runner->units.stages);
}

static reel_stage *spare_stage(reel_runner *runner)
{
    reel_stage *stage = find_stage(runner, REEL_NO_UNIT);
    if (stage)
        return stage;
    stage = reel_allocate_zeroed(&runner->allocator, 1, sizeof *stage);
    if (stage && (!reel_tour_init(runner, &stage->tour) ||
                  !REEL_ARRAY_PUSH(&runner->allocator, &runner->units.stages, stage))) {
        free_stage(runner, stage);
        return NULL;
    }
    return stage;
}

/* The unit's stage, started afresh if it is new or the systems have changed. */
static reel_stage *stage_for(reel_runner *runner, uint32_t index)
{
    reel_stage *stage = find_stage(runner, index);
    if (stage && stage->plan == runner->linker->unit_plan)
        return stage;
    reel_staged_abandon(runner, index);
    reel_unit_record *unit = &runner->units.queue.records[index];
    stage = spare_stage(runner);
    if (!stage || !reel_scratch_reserve(&runner->allocator, &stage->tour.scratch, unit->scratch))
        return NULL;
    reel_tour_start(runner, &stage->tour, &runner->linker->unit_steps);
    stage->tour.context.staged = true;
    stage->tour.scratch.used = 0;
    stage->unit = index;
    stage->plan = runner->linker->unit_plan;
    stage->is_publishing = false;
    unit->flags |= REEL_UNIT_BEGUN;
    return stage;
}

static void postpone(reel_runner *runner, uint32_t index)
{
    reel_error_set(reel_flush_failure(runner), REEL_ERROR_MEMORY,
                   "no memory to evaluate unit %u.%u", index,
                   runner->units.queue.records[index].serial);
    if (runner->units.publisher && runner->units.publisher->unit == index)
        runner->units.publisher = NULL;
    reel_unit_postpone(runner, index);
}

static void commit(reel_runner *runner, const reel_stage *stage, reel_kind *kind)
{
    const uint32_t index = stage->unit;
    reel_unit_record *unit = &runner->units.queue.records[index];
    const reel_nanoseconds began = stage->publish_began;
    const float cost = unit->cost;
    reel_staged_abandon(runner, index);
    reel_unit_unlink(runner->units.queue.records, index, index);
    unit->place = REEL_PLACE_WAVE;
    /* What one huge unit's commit takes says nothing about a wave of small ones. */
    const reel_estimate commit_cost = kind->commit_cost;
    reel_units_commit(runner, &index, 1);
    kind->commit_cost = commit_cost;
    reel_estimate_learn(&kind->publish_scale, runner->flush.now - began, cost);
}

bool reel_staged_step(reel_runner *runner, uint32_t index)
{
    const reel_unit_record *unit = &runner->units.queue.records[index];
    reel_kind *kind = &runner->units.kinds[unit->flags & REEL_UNIT_KIND_BITS];
    const bool is_critical = unit->priority == REEL_CRITICAL;
    if (!is_critical && !runner->units.publisher && !reel_flush_fits(runner, 0))
        return false;
    reel_stage *stage = stage_for(runner, index);
    if (!stage) {
        postpone(runner, index);
        return true;
    }
    reel_tour *tour = &stage->tour;
    if (!stage->is_publishing && tour->level == runner->linker->publish_step &&
        !tour->is_applying) {
        /* If it does not fit, this makes it open the next flush. */
        if (runner->units.alone.index == REEL_NO_UNIT)
            runner->units.publisher = stage;
        const float time =
            kind->publish_scale > 0 ? unit->cost * kind->publish_scale : (float)REEL_NO_BUDGET;
        if (!is_critical && !reel_flush_fits(runner, time))
            return false;
        stage->is_publishing = true;
        stage->publish_began = runner->flush.now;
        runner->flush.has_progressed |= !is_critical;
    }
    if (reel_tour_is_done(tour)) {
        commit(runner, stage, kind);
        return true;
    }
    tour->rows = reel_unit_rows(unit);
    tour->row_count = reel_unit_row_count(unit);
    tour->step_time = unit->cost / (float)tour->steps->count;
    runner->activity = REEL_EVALUATING;
    const reel_tour_outcome outcome =
        reel_tour_step(runner, tour, is_critical || stage->is_publishing);
    if (outcome == REEL_TOUR_NO_MEMORY)
        postpone(runner, index);
    return outcome != REEL_TOUR_NO_TIME;
}
