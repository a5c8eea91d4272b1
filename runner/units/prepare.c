/* Preparing a marked unit: its kind's hook, then the unit systems of the instantiate phase. The
 * unit stays at the front of the queue meanwhile, so they can do anything. */
#include "runner/units/units.h"

typedef enum outcome {
    DONE,
    PAUSED,
    FAILED
} outcome;

static outcome call_hook(reel_units *units, reel_unit handle, const reel_unit_record *unit)
{
    const reel_unit_kind_desc *hooks = &units->kinds[unit->flags & REEL_UNIT_KIND_BITS].desc;
    bool again = false;
    const reel_status status =
        hooks->prepare ? hooks->prepare(hooks->user, handle, unit->owner, &again) : REEL_OK;
    if (status == REEL_OK)
        return again ? PAUSED : DONE;
    reel_error_set(reel_flush_failure(units->executor), status,
                   "unit %u.%u could not be prepared: %s", handle.index, handle.serial,
                   reel_status_name(status));
    return FAILED;
}

static outcome call_system(reel_units *units, uint32_t index, const reel_step *step)
{
    reel_executor *executor = units->executor;
    reel_linker *linker = executor->linker;
    reel_view view;
    if (step->query) {
        reel_run run;
        reel_run_take(linker->manager, &units->queue.records[index].owner, 1, &run);
        if (!reel_run_view(run, step->query, &view))
            return DONE;
    }
    reel_call call = {.context = reel_context_begin(linker),
                      .deferred = &units->batch.commands,
                      .order = units->batch.first_order + REEL_MAX_ITEMS - 1,
                      .failure = &executor->threads[0].failure};
    reel_call_set_step(&call, step);
    units->preparing = index;
    const bool is_done = reel_call_once(&call, step->query ? &view : NULL);
    units->preparing = REEL_NO_UNIT;
    reel_check_steps_access(executor, step, 1);
    reel_batch_apply_commands(units);
    return call.has_failed ? FAILED : is_done ? DONE : PAUSED;
}

void reel_units_restart(reel_units *units)
{
    for (uint32_t index = 0; units->has_paused && index < units->queue.count; index++)
        units->queue.records[index].prepare_step = units->queue.records[index].prepare_step > 0;
    units->has_paused = false;
    for (size_t at = 0; at < units->rounds.count; at++)
        reel_staged_abandon(units, units->rounds.items[at]->unit);
}

void reel_unit_prepare(reel_units *units, uint32_t index)
{
    const reel_steps *steps = &units->executor->linker->prepare_steps;
    reel_unit_record *unit = &units->queue.records[index];
    const reel_unit handle = {index, unit->serial};
    const bool resumes = unit->flags & REEL_UNIT_RESUMES;
    size_t step = resumes ? unit->prepare_step : 0; /* Zero is the hook. */
    if (!resumes)
        unit->flags &= (uint16_t) ~(REEL_UNIT_MARKED | REEL_UNIT_TIMED);
    unit->flags |= REEL_UNIT_PREPARED | REEL_UNIT_BEGUN | REEL_UNIT_RESUMES;

    outcome result = DONE;
    for (; result == DONE && step <= steps->count; step++) {
        result = step == 0 ? call_hook(units, handle, unit)
                           : call_system(units, index, &steps->items[step - 1]);
        unit = reel_unit_find(&units->queue, handle);
        if (!unit)
            return;
    }
    if (result == FAILED) {
        unit->flags = (uint16_t)((unit->flags & ~REEL_UNIT_ROUND_BITS) | REEL_UNIT_MARKED);
        reel_unit_postpone(units, index);
    } else if (result == PAUSED) {
        unit->prepare_step = (uint8_t)reel_min_size(step - 1, UINT8_MAX);
        units->has_paused = true;
    } else if ((unit->flags & (REEL_UNIT_WOKEN | REEL_UNIT_STANDING)) == REEL_UNIT_WOKEN) {
        unit->flags &= (uint16_t) ~(REEL_UNIT_ROUND_BITS | REEL_UNIT_WOKEN);
        reel_unit_reschedule(units, index);
    } else {
        /* After a single call nothing is lost by preparing it again, so it has not begun. */
        const int undone = resumes ? 0 : REEL_UNIT_BEGUN | REEL_UNIT_AGAIN | REEL_UNIT_LATE;
        unit->flags &= (uint16_t) ~(REEL_UNIT_RESUMES | undone);
        if (unit->flags & REEL_UNIT_BEGUN)
            reel_unit_begin_round(units, index);
    }
}
