/* Staged units: one of 100 rows goes through a system that yields and one that publishes. */
#include "tests/runner/world.h"

enum {
    ROWS = 100,
    CALLS = 3, /* For each row. */
    CALL_COST = 1000,
    PUBLISH_COST = 200
};

static world w;
static reel_entity rows[ROWS];
static reel_unit_kind kind;
static reel_unit unit;
static const reel_flush_report *report;

/* Counts its calls in `a`. */
static void work(reel_context *context, const reel_view *view)
{
    ck_assert(context->staged && view->count == 1);
    int32_t *calls = reel_view_write(view, 0);
    if (++*calls % CALLS != 0)
        reel_context_yield(context);
    world_spend(&w, CALL_COST);
}

static void publish(reel_context *context, const reel_view *view)
{
    *(int32_t *)reel_view_write(view, 1) = *(const int32_t *)reel_view_read(view, 0);
    world_spend(context->user, PUBLISH_COST);
}

static void set_work(void)
{
    reel_work_desc desc = reel_work_defaults();
    desc.rows = rows;
    desc.row_count = ROWS;
    desc.cost = ROWS * CALLS * CALL_COST;
    desc.scratch = 1000;
    desc.staged = true;
    ASSERT_OK(reel_unit_set_work(w.runner, unit, &desc));
}

static void open_staged(uint32_t threads)
{
    world_open(&w, threads);
    report = reel_runner_report(w.runner);
    kind = world_kind(&w, reel_unit_kind_defaults());
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b), ROWS, rows);
    reel_system_desc first = world_system(&w, "work", work);
    reel_system_desc second = world_system(&w, "publish", publish);
    first.scope = second.scope = REEL_SCOPE_UNIT;
    second.flags = REEL_SYSTEM_PUBLISHES;
    ASSERT_OK(world_add(&w, first, TERMS(WRITES(w.a))));
    ASSERT_OK(world_add(&w, second, TERMS(READS(w.a), WRITES(w.b))));
    unit = world_unit(&w, kind, NULL, 0, 0);
    set_work();
    world_queue(&w, unit, false);
}

static size_t rows_showing(int32_t value)
{
    size_t count = 0;
    for (size_t at = 0; at < ROWS; at++)
        count += reel_entity_is_alive(w.manager, rows[at]) && world_get(&w, rows[at], w.b) == value;
    return count;
}

TEST_LOOP(it_spans_flushes_and_publishes_whole, 3)
{
    open_staged(1 + (uint32_t)iteration);
    size_t requests = 0;
    for (int32_t round = 0; round < 3; round++) {
        requests = w.heap.requests;
        world_queue(&w, unit, false);
        do {
            ck_assert_uint_eq(rows_showing(round * CALLS), ROWS);
            ASSERT_OK(reel_runner_flush(w.runner, 35500));
            ck_assert(iteration > 0 || report->time <= 35500);
        } while (report->finished == 0);
        ck_assert_uint_eq(rows_showing((round + 1) * CALLS), ROWS);
    }
    ck_assert_uint_eq(w.heap.requests, requests);
    world_close(&w);
}

TEST(a_publish_that_will_not_fit_opens_the_next_flush)
{
    open_staged(1);
    ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
    world_queue(&w, unit, false);
    ASSERT_OK(reel_runner_flush(w.runner, ROWS * (CALLS * CALL_COST + PUBLISH_COST / 2)));
    ck_assert_int_eq(report->time, ROWS * CALLS * CALL_COST);
    const reel_unit urgent = world_unit(&w, kind, NULL, 0, 0);
    ASSERT_OK(reel_unit_set_priority(w.runner, urgent, REEL_PRIORITY_MAX, false));
    world_queue(&w, urgent, false);
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ck_assert_uint_eq(rows_showing(2 * CALLS), ROWS);
    ck_assert_int_eq(world_state(&w, urgent), REEL_UNIT_QUEUED);
    world_close(&w);
}

TEST(a_more_urgent_unit_comes_between_its_pieces)
{
    open_staged(1);
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ck_assert_int_eq(w.now, CALL_COST);
    const reel_unit urgent = world_unit(&w, kind, NULL, 0, 0);
    ASSERT_OK(reel_unit_set_priority(w.runner, urgent, 2, false));
    world_queue(&w, urgent, false);
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ck_assert_int_eq(world_state(&w, urgent), REEL_UNIT_IDLE);
    ck_assert_int_eq(world_state(&w, unit), REEL_UNIT_UNDER_WAY);
    ASSERT_OK(reel_unit_set_priority(w.runner, unit, 0, true));
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ck_assert_uint_eq(rows_showing(CALLS), ROWS);
    world_close(&w);
}

TEST(rows_may_move_or_die_under_it_and_queueing_asks_for_another_round)
{
    open_staged(1);
    ASSERT_OK(reel_runner_flush(w.runner, 100000));
    ASSERT_OK(reel_entity_destroy(w.manager, rows[0], REEL_THIS));
    ASSERT_OK(reel_entity_destroy(w.manager, rows[80], REEL_THIS));
    ASSERT_OK(reel_entity_add(w.manager, rows[33], w.c, REEL_THIS));
    world_queue(&w, unit, false);
    ASSERT_OK(reel_runner_flush_unit(w.runner, unit));
    ck_assert_uint_eq(report->finished, 2);
    ck_assert_uint_eq(rows_showing(2 * CALLS), ROWS - 2);
    world_close(&w);
}

TEST_LOOP(it_starts_over_if_its_work_or_its_systems_change, 4)
{
    open_staged(1);
    ASSERT_OK(reel_runner_flush(w.runner, 10 * CALLS * CALL_COST + 500));
    reel_system_desc other = world_system(&w, "other", publish);
    other.scope = iteration == 2 ? REEL_SCOPE_UNIT : REEL_SCOPE_PASS;
    if (iteration == 0)
        set_work();
    else if (iteration == 1)
        ASSERT_OK(reel_unit_cancel(w.runner, unit));
    else
        ASSERT_OK(world_add(&w, other, TERMS(READS(w.c))));
    ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
    /* A new pass system is nothing to it. */
    ck_assert_uint_eq(rows_showing(2 * CALLS), iteration == 3 ? 0 : 10);
    ck_assert_uint_eq(report->finished, 1);
    world_close(&w);
}

TEST(destroying_it_just_before_its_publish_publishes_nothing)
{
    open_staged(1);
    ASSERT_OK(reel_runner_flush(w.runner, ROWS * CALLS * CALL_COST + 1));
    ASSERT_OK(reel_unit_destroy(w.runner, unit));
    ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
    ck_assert_uint_eq(rows_showing(0), ROWS);
    ck_assert_uint_eq(report->waiting, 0);
    world_close(&w);
}
