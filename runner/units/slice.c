/* One slice on one thread: finding its rows, and taking them through the systems.
 *
 * Units that were made one after another have their rows side by side: the first row of each in
 * one allocation, the second of each in another. So each place in a unit's list keeps a run open,
 * and a row that is the run's next entity joins it with one comparison and no look-up. */
#include "runner/units/units.h"

enum {
    OPEN_RUNS = 8,
    SHORT_RUN = 2
};

typedef struct open_run {
    const reel_entity *next, *end; /* The rows that could still join it. */
    reel_run *run;
} open_run;

typedef struct gatherer {
    const reel_manager *manager;
    open_run open[OPEN_RUNS];
    size_t open_count; /* The others have had no run. */
    reel_run *runs_end;
} gatherer;

static inline bool extend(open_run *open, reel_entity row)
{
    if (open->next == open->end || reel_entity_bits(*open->next) != reel_entity_bits(row))
        return false;
    open->next++;
    return true;
}

static void close_run(const open_run *open)
{
    reel_run *run = open->run;
    if (!run)
        return;
    run->count = (uint32_t)(open->next - run->allocation->entities) - run->first;
    /* A short run is over before the processor would think of fetching it. */
    const reel_allocation *allocation = run->allocation;
    for (size_t slot = 0; run->count <= SHORT_RUN && slot < allocation->archetype->dense_count;
         slot++)
        __builtin_prefetch(reel_cell(allocation, slot, run->first));
}

/* Finds a run for a row that its own place's run did not take. */
static void place_row(gatherer *rows, open_run *own, reel_entity row)
{
    for (size_t at = 0; at < rows->open_count; at++)
        if (extend(&rows->open[at], row))
            return;
    const reel_location *location = reel_locate(rows->manager, row);
    if (!location)
        return;
    close_run(own);
    if (own >= rows->open + rows->open_count)
        rows->open_count = (size_t)(own - rows->open) + 1;
    reel_allocation *allocation = reel_allocation_at(rows->manager, location);
    own->run = rows->runs_end++;
    *own->run = (reel_run){.allocation = allocation, .first = location->row};
    own->next = allocation->entities + location->row + 1;
    /* A dead row still has its handle, which would pass the comparison, and the next row may have
     * other sparse components. */
    own->end = allocation->has_dead_rows || allocation->variants
                   ? own->next
                   : allocation->entities + allocation->size;
}

static inline void add_row(gatherer *rows, size_t place, reel_entity row)
{
    open_run *own = &rows->open[place % OPEN_RUNS];
    if (!extend(own, row))
        place_row(rows, own, row);
}

/* Returns the end of the runs. */
static reel_run *gather(const reel_units *units, const reel_slice *slice, reel_run *runs)
{
    const reel_unit_record *records = units->queue.records;
    const uint32_t *index = units->batch.units.items + slice->first;
    gatherer rows = {.manager = units->executor->linker->manager, .runs_end = runs};
    for (uint32_t at = 0; at < slice->count; at++) /* Each list is a block of its own. */
        if (records[index[at]].row_count == REEL_LISTED_ROWS)
            __builtin_prefetch(records[index[at]].list.items);
    for (const uint32_t *end = index + slice->count; index != end; index++) {
        const reel_unit_record *unit = &records[*index];
        const size_t count = unit->row_count;
        if (count == REEL_LISTED_ROWS) {
            for (size_t at = 0; at < unit->list.count; at++)
                add_row(&rows, at, unit->list.items[at]);
            continue;
        }
        if (count > 0)
            add_row(&rows, 0, unit->rows[0]);
        if (count > 1)
            add_row(&rows, 1, unit->rows[1]);
        if (count > 2)
            add_row(&rows, 2, unit->rows[2]);
    }
    for (size_t at = 0; at < rows.open_count; at++)
        close_run(&rows.open[at]);
    return rows.runs_end;
}

static void run_step(reel_call *call, const reel_step *step, const reel_run *runs,
                     const reel_run *end)
{
    reel_call_set_step(call, step);
    if (!step->query) {
        reel_call_until_done(call, NULL);
        return;
    }
    reel_view view;
    for (; runs != end; runs++)
        if (runs->allocation->archetype->query_bits & step->query_bit &&
            reel_run_view(*runs, step->query, &view))
            reel_call_until_done(call, &view);
}

static reel_scratch scratch_for(const reel_units *units, uint32_t thread, const reel_slice *slice)
{
    const reel_scratch *all = &units->batch.scratch;
    if (!all->memory)
        return *all;
    if (!units->executor->linker->has_one_unit_level)
        return (reel_scratch){all->memory + slice->scratch_offset, slice->scratch,
                              slice->scratch_used};
    const size_t share = all->size / units->executor->thread_count;
    return (reel_scratch){all->memory + thread * share, share, 0};
}

bool reel_slice_run(void *context, uint32_t thread, uint32_t number)
{
    reel_units *units = context;
    reel_batch *batch = &units->batch;
    reel_thread *self = &units->executor->threads[thread];
    reel_slice *slice = &batch->slices.items[number];
    reel_run *runs =
        batch->runs.items + thread * (batch->runs.capacity / units->executor->thread_count);
    const reel_run *runs_end = gather(units, slice, runs);
    uint64_t query_bits = UINT64_C(0);
    for (const reel_run *run = runs; run != runs_end; run++)
        query_bits |= run->allocation->archetype->query_bits;
    reel_scratch scratch = scratch_for(units, thread, slice);
    reel_call call = {.context = {.manager = units->executor->linker->manager,
                                  .slice = batch->first_id + number,
                                  .time = units->executor->linker->time,
                                  .thread = thread,
                                  .concurrent = units->executor->loop.is_shared},
                      .scratch = &scratch,
                      .deferred = &batch->commands,
                      .order = batch->first_order + number,
                      .failure = &self->failure};
    const reel_nanoseconds began = self->now;
    const bool is_traced = units->executor->trace.events != NULL;
    const reel_step *steps = units->executor->linker->unit_steps.items;
    for (size_t at = batch->level, end = batch->level_end; at < end; at++) {
        const reel_step *step = &steps[at];
        if (step->query_bit & query_bits || !step->query)
            run_step(&call, step, runs, runs_end);
        if (is_traced) {
            const reel_nanoseconds before = self->now;
            self->now = reel_read_clock(units->executor);
            reel_trace_add(units->executor,
                           (reel_trace_event){before, self->now, step->system_id, (uint16_t)thread,
                                              REEL_TRACE_SYSTEM});
        }
    }
    self->now = reel_read_clock(units->executor);
    slice->spent = self->now - began;
    slice->scratch_used = scratch.used;

    /* The other threads have each taken a slice meanwhile, and those must be committed too. */
    const size_t ahead =
        number + (units->executor->loop.is_shared ? units->executor->thread_count : 1);
    const reel_slice *next =
        &batch->slices.items[ahead < batch->slices.count ? ahead : batch->slices.count - 1];
    return number + 1 == batch->slices.count ||
           slice[1].time + next->finish < reel_parallel_for_time_left(units->executor, self->now);
}
