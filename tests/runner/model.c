/* Units of every shape, cut at every point, with random calls between flushes and from the hooks.
 *
 * Each island has a version that the host raises. Preparing copies it to the rows, a piece at a
 * time; one system passes it on through scratch memory; another shows it. However the work is cut,
 * an island must show one version whole, and in the end the last, as it would with no budget. */
#include "tests/runner/world.h"
#include "tests/support/random.h"

enum {
    ISLANDS = 24,
    MOST_ROWS = 12,
    SCRATCH = 4096
};

typedef struct cell {
    int32_t island, input, shown;
    int32_t *sample;
    uint64_t slice;
} cell;

typedef struct island {
    reel_unit unit;
    reel_entity rows[MOST_ROWS];
    size_t row_count;
    size_t prepared_rows;
    int32_t wanted, snapshot, committed;
} island;

static world w;
static test_random random_source;
static reel_component cells;
static reel_unit_kind kinds[2];
static island islands[ISLANDS];
static uint32_t hook_calls_left;
static int faults; /* atomic */

static uint32_t below(uint32_t bound)
{
    return test_random_below(&random_source, bound);
}

static cell *cell_of(reel_entity row)
{
    return reel_entity_get_mut(w.manager, row, cells);
}

static void expect(bool condition)
{
    if (!condition)
        ck_pr_inc_int(&faults);
}

static void sample(reel_context *context, const reel_view *view)
{
    cell *own = reel_view_write(view, 0);
    world_spend(&w, 900 * view->count);
    for (uint32_t row = 0; row < view->count; row++) {
        if (own[row].slice != context->slice) {
            own[row].sample = reel_context_scratch(context, SCRATCH - 1);
            own[row].slice = context->slice;
            reel_context_yield(context);
        } else {
            expect((uintptr_t)own[row].sample % REEL_SCRATCH_ALIGNMENT == 0);
            own[row].sample[0] = own[row].sample[SCRATCH / 4 - 2] = own[row].input;
        }
    }
}

static void show(reel_context *context, const reel_view *view)
{
    cell *own = reel_view_write(view, 0);
    world_spend(&w, 100 * view->count);
    for (uint32_t row = 0; row < view->count; row++) {
        expect(own[row].slice == context->slice &&
               own[row].sample[0] == own[row].sample[SCRATCH / 4 - 2]);
        own[row].shown = own[row].sample[0];
    }
}

static void interpose(reel_context *context, const reel_view *view)
{
    (void)view;
    expect(context->thread == 0);
}

static void set_work(island *own)
{
    reel_work_desc work = reel_work_defaults();
    work.rows = own->rows;
    work.row_count = own->row_count;
    work.cost = below(4000);
    work.scratch = own->row_count * SCRATCH;
    work.staged = below(4) == 0;
    ASSERT_OK(reel_unit_set_work(w.runner, own->unit, &work));
}

static void change(island *own)
{
    own->wanted++;
    world_queue(&w, own->unit, true);
}

static void create(island *own)
{
    *own = (island){.row_count = 1 + below(below(2) ? 3 : MOST_ROWS)};
    world_spawn(&w, REEL_COMPONENTS(cells), own->row_count, own->rows);
    for (size_t row = 0; row < own->row_count; row++)
        cell_of(own->rows[row])->island = (int32_t)(own - islands);
    ASSERT_OK(reel_unit_create(w.runner, kinds[below(8) == 0], own->rows[0], &own->unit));
    set_work(own);
    change(own);
}

static void make_random_call(void)
{
    island *own = &islands[below(ISLANDS)];
    const reel_entity row = own->rows[below((uint32_t)own->row_count)];
    switch (below(12)) {
    case 0:
        ASSERT_OK(reel_unit_destroy(w.runner, own->unit));
        ASSERT_OK(reel_entities_destroy(w.manager, own->rows, own->row_count, REEL_THIS));
        create(own);
        break;
    case 1:
        set_work(own);
        break;
    case 2:
        own->prepared_rows = 0;
        ASSERT_OK(reel_unit_cancel(w.runner, own->unit));
        break;
    case 3:
        ASSERT_OK(reel_unit_set_priority(w.runner, own->unit, (int)below(7) - 3, below(8) == 0));
        break;
    case 4:
        ASSERT_OK(reel_entity_add(w.manager, row, w.a, REEL_THIS));
        break;
    case 5:
        ASSERT_OK(reel_entity_remove(w.manager, row, w.a, REEL_THIS));
        break;
    case 6:
        ASSERT_OK(reel_runner_queue_update(w.runner, own->unit));
        break;
    default:
        change(own);
    }
}

static void meddle_from_hook(void)
{
    if (hook_calls_left > 0 && below(3) == 0) {
        hook_calls_left--;
        make_random_call();
    }
}

static reel_status prepare(void *user, reel_unit unit, reel_entity owner, bool *again)
{
    island *own = &islands[cell_of(owner)->island];
    expect(own->unit.index == unit.index);
    if (own->prepared_rows == 0)
        own->snapshot = own->wanted;
    for (int piece = 0; piece < 4 && own->prepared_rows < own->row_count; piece++)
        cell_of(own->rows[own->prepared_rows++])->input = own->snapshot;
    *again = own->prepared_rows < own->row_count;
    world_spend(user, 500);
    if (!*again)
        own->prepared_rows = 0;
    meddle_from_hook();
    return REEL_OK;
}

static void commit(void *user, const reel_entity *owners, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        const cell *first = cell_of(owners[at]);
        expect(first->shown >= islands[first->island].committed);
        islands[first->island].committed = first->shown;
    }
    world_spend(user, 50 * (reel_nanoseconds)count);
    meddle_from_hook();
}

static void check_islands(void)
{
    size_t waiting = 0;
    for (const island *own = islands; own != islands + ISLANDS; own++) {
        for (size_t row = 0; row < own->row_count; row++)
            expect(cell_of(own->rows[row])->shown == own->committed);
        if (world_state(&w, own->unit) == REEL_UNIT_IDLE)
            expect(own->committed == own->wanted);
        else
            waiting++;
    }
    expect(waiting == reel_runner_report(w.runner)->waiting);
}

static void flush_somehow(reel_nanoseconds budget)
{
    hook_calls_left = 2;
    const uint32_t way = below(10);
    if (way == 0) {
        ASSERT_OK(reel_runner_flush_unit(w.runner, islands[below(ISLANDS)].unit));
    } else if (way < 3) {
        ASSERT_OK(reel_runner_flush_begin(w.runner, budget));
        change(&islands[below(ISLANDS)]);
        ASSERT_OK(reel_unit_set_priority(w.runner, islands[below(ISLANDS)].unit, 1, false));
        ASSERT_OK(reel_runner_flush_end(w.runner));
    } else {
        ASSERT_OK(reel_runner_flush(w.runner, budget));
    }
}

static void add_systems(void)
{
    reel_system_desc systems[] = {world_system(&w, "sample", sample),
                                  world_system(&w, "interpose", interpose),
                                  world_system(&w, "show", show)};
    systems[1].flags = REEL_SYSTEM_FLUSHING_THREAD;
    systems[2].flags = REEL_SYSTEM_PUBLISHES;
    for (size_t at = 0; at < COUNT_OF(systems); at++) {
        systems[at].scope = REEL_SCOPE_UNIT;
        ASSERT_OK(world_add(&w, systems[at], TERMS(WRITES(cells))));
    }
}

/* A budget of zero stops after every single piece of work. */
TEST_LOOP(late_but_never_wrong, 18)
{
    static const uint32_t budgets[] = {1, 8000, 120000};
    random_source = (test_random){(uint64_t)iteration};
    world_open(&w, 1 + (uint32_t)iteration / 3 % 3);
    cells = world_component(&w, "cell", sizeof(cell), REEL_STORAGE_COLUMN);
    for (size_t at = 0; at < COUNT_OF(kinds); at++)
        kinds[at] = world_kind(&w, (reel_unit_kind_desc){.prepare = prepare, .commit = commit});
    add_systems();
    for (size_t at = 0; at < ISLANDS; at++)
        create(&islands[at]);

    size_t finished = 0;
    for (int frame = 0; frame < 400; frame++) {
        for (uint32_t calls = below(budgets[iteration % 3] > 1 ? 8 : 2); calls > 0; calls--)
            make_random_call();
        if (frame % 50 == 0)
            ASSERT_OK(reel_linker_set_enabled(w.linker, "interpose", frame % 100 == 0));
        flush_somehow(below(budgets[iteration % 3]));
        finished += reel_runner_report(w.runner)->finished;
        check_islands();
        if (faults != 0)
            ck_abort_msg("an island went wrong in frame %d", frame);
    }
    hook_calls_left = 0;
    ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
    check_islands();
    ck_assert_uint_eq(reel_runner_report(w.runner)->waiting, 0);
    ck_assert_int_eq(faults, 0);
    ck_assert_uint_gt(finished, 50);
    world_close(&w);
}
