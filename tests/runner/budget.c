/* The budget and the priorities, on a clock that moves only when work is done. */
#include "tests/runner/world.h"
#include "tests/support/random.h"

enum {
    UNITS = 1000,
    BUDGET = 100000
};

static world w;
static reel_entity rows[UNITS];
static reel_unit units[UNITS];
static const reel_flush_report *report;
static reel_nanoseconds prepare_cost, row_cost, commit_cost;

static reel_status prepare(void *user, reel_unit unit, reel_entity owner, bool *again)
{
    (void)unit;
    (void)owner;
    *again = false;
    world_spend(user, prepare_cost);
    return REEL_OK;
}

static void count_up(reel_context *context, const reel_view *view)
{
    int32_t *values = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        values[row]++;
    world_spend(context->user, row_cost * view->count);
}

static void commit(void *user, const reel_entity *owners, size_t count)
{
    (void)owners;
    world_spend(user, commit_cost * (reel_nanoseconds)count);
}

static void open_units(reel_nanoseconds declared_cost)
{
    prepare_cost = commit_cost = 0;
    row_cost = 1000;
    world_open(&w, 1);
    report = reel_runner_report(w.runner);
    const reel_unit_kind kind =
        world_kind(&w, (reel_unit_kind_desc){.prepare = prepare, .commit = commit});
    world_spawn(&w, REEL_COMPONENTS(w.a), UNITS, rows);
    for (size_t at = 0; at < UNITS; at++)
        units[at] = world_unit(&w, kind, &rows[at], 1, declared_cost);
    reel_system_desc desc = world_system(&w, "up", count_up);
    desc.scope = REEL_SCOPE_UNIT;
    ASSERT_OK(world_add(&w, desc, TERMS(WRITES(w.a))));
}

static void frame(reel_nanoseconds budget, bool marks)
{
    ASSERT_OK(reel_runner_queue_units(w.runner, units, UNITS, marks));
    ASSERT_OK(reel_runner_flush(w.runner, budget));
}

static int32_t rounds_of(size_t unit)
{
    return world_get(&w, rows[unit], w.a);
}

/* The declared cost is right, nothing, or far too much; the time goes to each part in turn. */
TEST_LOOP(a_flush_fills_its_budget_and_never_passes_it, 12)
{
    static const reel_nanoseconds declared[] = {1000, 0, 30000};
    open_units(declared[iteration % 3]);
    prepare_cost = iteration / 3 & 1 ? 3000 : 0;
    commit_cost = iteration / 3 & 2 ? 4000 : 0;
    const reel_nanoseconds each = prepare_cost + row_cost + commit_cost;
    size_t finished = 0;
    for (int flushes = 0; flushes < 40; flushes++) {
        frame(BUDGET, true);
        ck_assert_int_le(report->time, BUDGET);
        ck_assert_uint_eq(report->finished + report->waiting, UNITS);
        finished += report->finished;
    }
    ck_assert_int_ge((reel_nanoseconds)finished * each, 40 * BUDGET * 9 / 10);
    world_close(&w);
}

TEST(work_that_gets_dearer_costs_a_part_of_one_flush)
{
    open_units(1000);
    frame(BUDGET, false);
    row_cost *= 4;
    commit_cost = 100;
    for (int flushes = 0; flushes < 5; flushes++) {
        frame(BUDGET, false);
        ck_assert_int_le(report->time, flushes == 0 ? BUDGET * 3 / 2 : BUDGET);
    }
    world_close(&w);
}

TEST(a_budget_of_zero_finishes_one_unit_even_if_all_are_marked_every_frame)
{
    open_units(1000);
    for (size_t flushes = 0; flushes < 20; flushes++) {
        frame(0, true);
        ck_assert_uint_eq(report->finished, 1);
        ck_assert_int_eq(rounds_of(flushes), 1);
    }
    world_close(&w);
}

/* A round of 250 flushes goes past the top rank. */
TEST_LOOP(at_equal_priority_units_take_turns, 2)
{
    const uint32_t round = iteration ? 250 : 10;
    open_units(1000);
    for (uint32_t flushes = 0; flushes < 3 * round; flushes++) {
        frame(UNITS / round * 1000 + 500, false);
        ck_assert_uint_le(report->longest_wait, round);
    }
    ck_assert_uint_eq(report->longest_wait, round - 1);
    size_t served = 0;
    for (size_t at = 0; at < UNITS; at++)
        served += rounds_of(at) == 3;
    ck_assert_uint_eq(served, UNITS);
    world_close(&w);
}

TEST(higher_priority_goes_first_and_a_change_keeps_the_time_waited)
{
    open_units(1000);
    ASSERT_OK(reel_unit_set_priority(w.runner, units[500], 5, false));
    ASSERT_OK(reel_unit_set_priority(w.runner, units[0], -1, false));
    frame(0, false);
    ck_assert_int_eq(rounds_of(500), 1);
    ASSERT_OK(reel_unit_set_priority(w.runner, units[900], 1, false));
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ck_assert_int_eq(rounds_of(900), 1);
    ck_assert_uint_eq(report->longest_wait, 1);
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ck_assert_int_eq(rounds_of(1), 1);
    ck_assert_int_eq(rounds_of(0), 0);
    ASSERT_STATUS(reel_unit_set_priority(w.runner, units[0], REEL_PRIORITY_MAX + 1, false),
                  REEL_ERROR_ARGUMENT);
    world_close(&w);
}

/* The bound: the difference in priority, plus one round. */
TEST_LOOP(no_unit_starves_whatever_the_priorities, 3)
{
    const uint32_t round = iteration == 2 ? 200 : 10;
    test_random random = {5};
    open_units(1000);
    for (size_t at = 0; at < UNITS; at++)
        ASSERT_OK(reel_unit_set_priority(w.runner, units[at],
                                         at < 500 ? REEL_PRIORITY_MAX : -REEL_PRIORITY_MAX, false));
    for (uint32_t flushes = 0; flushes < 2 * (round + 2 * REEL_PRIORITY_MAX); flushes++) {
        for (size_t at = 0; iteration > 0 && at < UNITS; at++)
            (void)reel_unit_set_priority(w.runner, units[at],
                                         (int)test_random_below(&random, 63) - 31, false);
        frame(UNITS / round * 1000 + 500, false);
        ck_assert_uint_le(report->longest_wait, 2 * REEL_PRIORITY_MAX + round);
    }
    size_t starved = 0;
    for (size_t at = 0; at < UNITS; at++)
        starved += rounds_of(at) < 2;
    ck_assert_uint_eq(starved, 0);
    ck_assert(iteration > 0 || rounds_of(0) > 5 * rounds_of(999));
    world_close(&w);
}

TEST(critical_units_ignore_the_budget_and_the_rest_still_move)
{
    open_units(1000);
    for (size_t at = 700; at < UNITS; at++)
        ASSERT_OK(reel_unit_set_priority(w.runner, units[at], 0, true));
    for (int32_t flushes = 1; flushes <= 3; flushes++) {
        frame(0, true);
        ck_assert_uint_eq(report->finished, 301);
        ck_assert_int_eq(rounds_of(999), flushes);
    }
    frame(400500, false);
    ck_assert_int_eq(report->time, 400000);
    world_close(&w);
}

TEST(passes_and_units_share_the_budget)
{
    reel_entity others[UNITS];
    open_units(1000);
    world_spawn(&w, REEL_COMPONENTS(w.b), UNITS, others);
    ASSERT_OK(world_add(&w, world_system(&w, "b up", count_up), TERMS(WRITES(w.b))));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    frame(BUDGET + 500, false);
    ck_assert_int_eq(report->time, BUDGET);
    ck_assert_uint_eq(report->finished, 50);
    frame(0, false);
    ck_assert_int_eq(report->time, 2 * row_cost);
    ck_assert_int_eq(world_get(&w, others[50], w.b), 1);
    ck_assert_int_eq(world_get(&w, others[51], w.b), 0);
    world_close(&w);
}

TEST_LOOP(a_steady_flush_allocates_nothing, 2)
{
    open_units(1000);
    ASSERT_OK(world_add(&w, world_system(&w, "pass", count_up), TERMS(WRITES(w.a))));
    size_t requests = 0;
    for (int flushes = 0; flushes < 60; flushes++) {
        if (flushes == 30)
            requests = w.heap.requests;
        (void)reel_runner_queue_pass(w.runner, NULL, 1);
        frame(iteration ? BUDGET : REEL_NO_BUDGET, flushes % 2);
    }
    ck_assert_uint_eq(w.heap.requests, requests);
    world_close(&w);
}

static void use_up_the_time(void *user, const reel_entity *owners, size_t count)
{
    (void)owners;
    (void)count;
    while (reel_runner_has_time(w.runner))
        world_spend(user, 1000);
}

TEST(a_hook_can_ask_whether_time_is_left)
{
    open_units(1000);
    const reel_unit_kind kind = world_kind(&w, (reel_unit_kind_desc){.commit = use_up_the_time});
    world_queue(&w, world_unit(&w, kind, NULL, 0, 0), false);
    ASSERT_OK(reel_runner_flush(w.runner, BUDGET));
    ck_assert_int_eq(report->time, BUDGET);
    ck_assert(!reel_runner_has_time(w.runner));
    world_close(&w);
}

static void clean_slowly(reel_context *context)
{
    world_spend(context->user, BUDGET * 2 / 3);
}

TEST(cleanup_hooks_are_predicted_too)
{
    open_units(1000);
    for (const char *const *name = NAMES("x", "y", "z"); *name; name++) {
        reel_system_desc desc = world_system(&w, *name, NULL);
        desc.cleanup = clean_slowly;
        ASSERT_OK(world_add(&w, desc, NO_TERMS));
    }
    world_pass(&w, NULL);
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    for (int flushes = 0; flushes < 3; flushes++) {
        ASSERT_OK(reel_runner_flush(w.runner, BUDGET));
        ck_assert_int_eq(report->time, BUDGET * 2 / 3);
    }
    ck_assert_uint_eq(report->passes_finished, 1);
    world_close(&w);
}
