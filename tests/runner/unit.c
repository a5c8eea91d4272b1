/* Units and their hooks. A unit is known in the log by its first row's `a`. */
#include "tests/runner/world.h"

enum {
    UNITS = 4
};

static world w;
static reel_entity rows[UNITS];
static reel_unit units[UNITS];
static reel_unit_kind kind;

/* What the hooks do besides logging. */
static reel_status (*on_prepare)(int32_t number, bool *again);
static void (*on_commit)(int32_t number);

static reel_status prepare(void *user, reel_unit unit, reel_entity owner, bool *again)
{
    (void)unit;
    ck_assert(!reel_manager_is_locked(w.manager));
    world_note(user, "p%d", world_get(&w, owner, w.a));
    world_spend(&w, 10);
    return on_prepare ? on_prepare(world_get(&w, owner, w.a), again) : REEL_OK;
}

static void evaluate(reel_context *context, const reel_view *view)
{
    const int32_t *numbers = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        world_note(context->user, "e%d", numbers[row]);
}

static void commit(void *user, const reel_entity *owners, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        world_note(user, "c%d", world_get(&w, owners[at], w.a));
        if (on_commit)
            on_commit(world_get(&w, owners[at], w.a));
    }
}

static reel_system_desc unit_system(const char *name,
                                    void (*run)(reel_context *, const reel_view *))
{
    reel_system_desc desc = world_system(&w, name, run);
    desc.scope = REEL_SCOPE_UNIT;
    return desc;
}

static void open_units(void)
{
    on_prepare = NULL;
    on_commit = NULL;
    world_open(&w, 1);
    kind = world_kind(&w, (reel_unit_kind_desc){.prepare = prepare, .commit = commit});
    world_spawn(&w, REEL_COMPONENTS(w.a), UNITS, rows);
    for (int32_t at = 0; at < UNITS; at++) {
        world_set(&w, rows[at], w.a, at);
        units[at] = world_unit(&w, kind, &rows[at], 1, 100);
    }
    ASSERT_OK(world_add(&w, unit_system("evaluate rows", evaluate), TERMS(READS(w.a))));
}

static void flush(void)
{
    ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
}

TEST(updates_coalesce_and_only_marked_units_are_prepared)
{
    open_units();
    world_queue(&w, units[2], false);
    world_queue(&w, units[0], true);
    world_queue(&w, units[2], false);
    world_queue(&w, units[0], false);
    ck_assert_int_eq(world_state(&w, units[0]), REEL_UNIT_QUEUED);
    flush();
    ASSERT_LOG(&w, "p0 e2 e0 c2 c0");
    ck_assert_uint_eq(reel_runner_report(w.runner)->finished, 2);
    ck_assert_uint_eq(reel_runner_report(w.runner)->waiting, 0);
    ck_assert_int_eq(world_state(&w, units[0]), REEL_UNIT_IDLE);
    flush();
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "");
    world_close(&w);
}

TEST(stale_rows_are_skipped_and_a_unit_without_rows_is_committed)
{
    reel_entity extra;
    open_units();
    world_spawn(&w, REEL_COMPONENTS(w.a), 1, &extra);
    reel_work_desc work = reel_work_defaults();
    ASSERT_OK(reel_unit_set_work(w.runner, units[0], &work));
    work.rows = (const reel_entity[]){rows[1], extra, REEL_NO_ENTITY, rows[0]};
    work.row_count = 4;
    ASSERT_OK(reel_unit_set_work(w.runner, units[1], &work));
    ASSERT_OK(reel_entity_destroy(w.manager, extra, REEL_THIS));
    ASSERT_OK(reel_runner_queue_units(w.runner, units, 2, false));
    flush();
    ASSERT_LOG(&w, "e1 e0 c0 c1");
    world_close(&w);
}

static reel_status disturb_others(int32_t number, bool *again)
{
    *again = false;
    if (number == 2) {
        ASSERT_OK(reel_unit_destroy(w.runner, units[0]));
        world_queue(&w, units[1], true);
        world_queue(&w, units[3], false);
    }
    return REEL_OK;
}

TEST(a_prepare_hook_may_destroy_mark_and_queue_other_units)
{
    open_units();
    on_prepare = disturb_others;
    ASSERT_OK(reel_runner_queue_units(w.runner, units, 3, true));
    flush();
    ASSERT_LOG(&w, "p0 p1 p2 p1 e1 e2 e3 c1 c2 c3");
    world_close(&w);
}

static reel_status cancel_first(int32_t number, bool *again)
{
    *again = false;
    return number == 1 ? reel_unit_cancel(w.runner, units[0]) : REEL_OK;
}

TEST(cancelling_a_prepared_unit_has_it_prepared_again)
{
    open_units();
    on_prepare = cancel_first;
    ASSERT_OK(reel_runner_queue_units(w.runner, units, 2, true));
    flush();
    ASSERT_LOG(&w, "p0 p1 p0 e0 e1 c0 c1");
    world_close(&w);
}

static reel_status take_three_calls(int32_t number, bool *again)
{
    (void)number;
    *again = w.now % 30 != 0;
    return REEL_OK;
}

TEST(a_unit_that_is_queued_while_it_prepares_gets_another_round)
{
    open_units();
    on_prepare = take_three_calls;
    world_queue(&w, units[0], true);
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ASSERT_LOG(&w, "p0");
    ck_assert_int_eq(world_state(&w, units[0]), REEL_UNIT_UNDER_WAY);
    world_queue(&w, units[0], true);
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ASSERT_LOG(&w, "p0 p0 e0 c0");
    uint32_t waited = 0;
    ASSERT_OK(reel_unit_get_state(w.runner, units[0], NULL, &waited));
    ck_assert_uint_eq(waited, 2);
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    world_queue(&w, units[0], false);
    flush();
    ASSERT_LOG(&w, "p0 p0 p0 e0 c0 e0 c0");
    world_close(&w);
}

static reel_status fail_first(int32_t number, bool *again)
{
    *again = false;
    return number == 0 ? REEL_ERROR_LIMIT : REEL_OK;
}

TEST(a_failed_prepare_is_reported_tried_again_and_holds_nobody_up)
{
    open_units();
    on_prepare = fail_first;
    ASSERT_OK(reel_runner_queue_units(w.runner, units, 2, true));
    ASSERT_STATUS(reel_runner_flush(w.runner, REEL_NO_BUDGET), REEL_ERROR_LIMIT);
    ASSERT_CONTAINS(reel_runner_message(w.runner), "could not be prepared");
    ASSERT_LOG(&w, "p0 p1 e1 c1");
    world_queue(&w, units[1], false);
    for (int flushes = 0; flushes < 3; flushes++)
        (void)reel_runner_flush(w.runner, 0);
    ck_assert_int_eq(world_state(&w, units[1]), REEL_UNIT_IDLE);
    w.log.size = 0;
    on_prepare = NULL;
    flush();
    ASSERT_LOG(&w, "p0 e0 c0");
    world_close(&w);
}

static void queue_again(int32_t number)
{
    world_queue(&w, units[number], false);
    ASSERT_STATUS(reel_runner_flush(w.runner, 0), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_runner_flush_end(w.runner), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_runner_remove_kind(w.runner, kind), REEL_ERROR_PHASE);
    ck_assert(reel_runner_is_flushing(w.runner) && reel_runner_has_time(w.runner));
}

TEST(what_a_commit_queues_waits_for_the_next_flush)
{
    open_units();
    on_commit = queue_again;
    world_queue(&w, units[1], false);
    flush();
    ASSERT_LOG(&w, "e1 c1");
    ck_assert_uint_eq(reel_runner_report(w.runner)->waiting, 1);
    ASSERT_OK(reel_runner_flush_unit(w.runner, units[1]));
    ASSERT_LOG(&w, "e1 c1");
    world_close(&w);
}

static void disturb_later_kind(int32_t number)
{
    if (number == 0) {
        ASSERT_OK(reel_unit_destroy(w.runner, units[1]));
        ASSERT_OK(reel_unit_cancel(w.runner, units[2]));
    }
}

TEST(a_commit_may_destroy_or_cancel_a_unit_that_awaits_its_own)
{
    open_units();
    const reel_unit_kind other = world_kind(&w, (reel_unit_kind_desc){.commit = commit});
    units[0] = world_unit(&w, other, rows, 1, 100);
    on_commit = disturb_later_kind;
    ASSERT_OK(reel_runner_queue_units(w.runner, units, 3, false));
    flush();
    ASSERT_LOG(&w, "e0 e1 e2 c0 c2");
    flush();
    ASSERT_LOG(&w, "e2 c2");
    world_close(&w);
}

static void queue_last(void *user)
{
    world_queue(user, units[3], false);
}

TEST(a_begin_hook_queues_into_its_flush_until_its_kind_is_removed)
{
    open_units();
    const reel_unit_kind other = world_kind(&w, (reel_unit_kind_desc){.begin = queue_last});
    reel_unit own = world_unit(&w, other, NULL, 0, 0);
    flush();
    ASSERT_LOG(&w, "e3 c3");
    world_queue(&w, own, false);
    ASSERT_OK(reel_runner_remove_kind(w.runner, other));
    flush();
    ASSERT_LOG(&w, "");
    ck_assert_uint_eq(reel_runner_report(w.runner)->waiting, 0);
    ASSERT_STATUS(reel_unit_cancel(w.runner, own), REEL_ERROR_STALE);
    for (int more = 1; more < 16; more++)
        world_kind(&w, reel_unit_kind_defaults());
    ASSERT_STATUS(reel_unit_create(w.runner, other, rows[0], &own), REEL_ERROR_STALE);
    ASSERT_STATUS(reel_runner_add_kind(w.runner, NULL, &kind), REEL_ERROR_LIMIT);
    world_close(&w);
}

TEST(flushing_one_unit_leaves_the_others_as_they_were)
{
    open_units();
    ASSERT_OK(reel_runner_queue_units(w.runner, units, UNITS, true));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    ASSERT_OK(reel_runner_flush_unit(w.runner, units[1]));
    ASSERT_OK(reel_runner_flush_unit(w.runner, units[1]));
    ASSERT_LOG(&w, "p1 e1 c1");
    uint32_t waited = 1;
    ASSERT_OK(reel_unit_get_state(w.runner, units[0], NULL, &waited));
    ck_assert_uint_eq(waited, 0);
    ck_assert_uint_eq(reel_runner_report(w.runner)->waiting, 3);
    ck_assert_uint_eq(reel_runner_report(w.runner)->passes_waiting, 1);
    world_close(&w);
}

TEST(a_stale_handle_is_refused_even_when_its_record_is_in_use_again)
{
    open_units();
    const reel_unit stale = units[0];
    ASSERT_OK(reel_runner_queue_update(w.runner, stale));
    ASSERT_OK(reel_unit_destroy(w.runner, stale));
    ck_assert_uint_eq(world_unit(&w, kind, rows, 1, 0).index, stale.index);
    const reel_unit bad[] = {stale, {0, 0}, {1, 0}, {UINT32_MAX, 1}};
    for (size_t at = 0; at < COUNT_OF(bad); at++) {
        ASSERT_STATUS(reel_runner_queue_units(w.runner, &bad[at], 1, true), REEL_ERROR_STALE);
        ASSERT_STATUS(reel_runner_queue_update(w.runner, bad[at]), REEL_ERROR_STALE);
        ASSERT_STATUS(reel_runner_flush_unit(w.runner, bad[at]), REEL_ERROR_STALE);
        ASSERT_STATUS(reel_unit_destroy(w.runner, bad[at]), REEL_ERROR_STALE);
        ASSERT_STATUS(reel_unit_set_priority(w.runner, bad[at], 0, true), REEL_ERROR_STALE);
    }
    ASSERT_STATUS(reel_runner_queue_units(w.runner, units, 2, false), REEL_ERROR_STALE);
    flush();
    ASSERT_LOG(&w, "e1 c1");
    world_close(&w);
}

static void note_count(reel_context *context, const reel_view *view)
{
    world_note(context->user, "%u", view->count);
}

TEST(neighbouring_rows_of_many_units_share_views)
{
    reel_entity firsts[50];
    reel_entity pairs[100];
    world_open(&w, 1);
    kind = world_kind(&w, reel_unit_kind_defaults());
    world_spawn(&w, REEL_COMPONENTS(w.a), 50, firsts);
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b), 100, pairs);
    for (size_t at = 0; at < 50; at++) {
        const reel_entity own[] = {firsts[at], pairs[2 * at], pairs[2 * at + 1]};
        world_queue(&w, world_unit(&w, kind, own, 3, 1), false);
    }
    ASSERT_OK(world_add(&w, unit_system("count", note_count), TERMS(READS(w.a))));
    flush();
    ASSERT_LOG(&w, "50 64 36");
    world_close(&w);
}

static void tag_rows(reel_context *context, const reel_view *view)
{
    for (uint32_t row = 0; row < view->count; row++)
        ASSERT_OK(reel_commands_add(reel_context_commands(context), view->entities[row], w.tag,
                                    REEL_THIS));
    ASSERT_STATUS(reel_unit_destroy(w.runner, units[0]), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_runner_flush(w.runner, 0), REEL_ERROR_PHASE);
}

TEST(finalize_systems_see_what_the_evaluate_phases_commands_did)
{
    open_units();
    reel_system_desc last = unit_system("count tagged", note_count);
    last.phase = REEL_PHASE_FINALIZE;
    ASSERT_OK(world_add(&w, last, TERMS(READS(w.tag))));
    ASSERT_OK(world_add(&w, unit_system("tag rows", tag_rows), TERMS(READS(w.a))));
    ASSERT_OK(reel_linker_set_enabled(w.linker, "evaluate rows", false));
    ASSERT_OK(reel_runner_queue_units(w.runner, units, 2, false));
    flush();
    ASSERT_LOG(&w, "2 c0 c1");
    ASSERT_STATUS(reel_runner_queue_pass(w.runner, "tag rows", 1), REEL_ERROR_ARGUMENT);
    world_close(&w);
}

static void write_undeclared(reel_context *context, const reel_view *view)
{
    ck_assert_ptr_null(reel_view_write(view, 0));
    ck_assert_ptr_null(reel_context_scratch(context, SIZE_MAX));
}

TEST(a_unit_systems_access_is_enforced)
{
    open_units();
    ASSERT_OK(world_add(&w, unit_system("vandal", write_undeclared), TERMS(READS(w.a))));
    world_queue(&w, units[0], false);
    ASSERT_STATUS(reel_runner_flush(w.runner, REEL_NO_BUDGET), REEL_ERROR_ACCESS);
    ASSERT_CONTAINS(reel_runner_message(w.runner), "vandal");
    world_close(&w);
}

TEST(between_the_halves_of_a_flush_the_host_may_only_queue)
{
    open_units();
    world_queue(&w, units[0], false);
    ASSERT_STATUS(reel_runner_flush_end(w.runner), REEL_ERROR_PHASE);
    ASSERT_OK(reel_runner_flush_begin(w.runner, 5000));
    ck_assert(reel_manager_is_locked(w.manager));
    ASSERT_STATUS(reel_runner_flush_begin(w.runner, 0), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_unit_destroy(w.runner, units[0]), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_linker_remove(w.linker, "evaluate rows"), REEL_ERROR_PHASE);
    world_queue(&w, units[1], false);
    world_spend(&w, 1000000);
    ASSERT_OK(reel_runner_flush_end(w.runner));
    ASSERT_LOG(&w, "e0 c0");
    ck_assert_int_eq(reel_runner_report(w.runner)->time, 0);
    flush();
    ASSERT_LOG(&w, "e1 c1");
    world_close(&w);
}

static void advance(int64_t step)
{
    ASSERT_OK(reel_runner_advance(w.runner, step));
}

TEST(an_advance_queues_the_standing_units_and_keeps_their_order)
{
    open_units();
    for (int at = 0; at < 3; at++)
        ASSERT_OK(reel_unit_set_standing(w.runner, units[at], true));
    flush();
    ASSERT_LOG(&w, "");
    world_queue(&w, units[2], false);
    ck_assert_int_eq(world_state(&w, units[2]), REEL_UNIT_QUEUED);
    ck_assert_int_eq(world_state(&w, units[1]), REEL_UNIT_IDLE);
    advance(1);
    advance(1);
    ck_assert_int_eq(world_state(&w, units[1]), REEL_UNIT_QUEUED);
    flush();
    ASSERT_LOG(&w, "e0 e1 e2 c0 c1 c2");

    world_queue(&w, units[1], false);
    ASSERT_OK(reel_unit_set_standing(w.runner, units[0], false));
    flush();
    ASSERT_LOG(&w, "e1 c1");
    ASSERT_OK(reel_unit_set_priority(w.runner, units[1], 1, false));
    advance(1);
    flush();
    ASSERT_LOG(&w, "e1 e2 c1 c2");
    ck_assert_uint_eq(reel_runner_report(w.runner)->waiting, 0);
    ck_assert_uint_eq(reel_runner_report(w.runner)->longest_wait, 0);
    world_close(&w);
}

static reel_status queue_the_odd(int32_t number, bool *again)
{
    (void)again;
    if (number % 2 != 0)
        world_queue(&w, units[number], false);
    return REEL_OK;
}

TEST(a_timer_prepares_a_unit_and_only_one_that_is_queued_is_evaluated)
{
    open_units();
    on_prepare = queue_the_odd;
    ASSERT_OK(reel_unit_set_timer(w.runner, units[0], 10));
    ASSERT_OK(reel_unit_set_timer(w.runner, units[0], 30));
    ASSERT_OK(reel_unit_set_timer(w.runner, units[1], 20));
    ASSERT_OK(reel_unit_set_timer(w.runner, units[2], 20));
    ASSERT_OK(reel_unit_set_standing(w.runner, units[2], true));
    ASSERT_STATUS(reel_unit_set_timer(w.runner, units[3], -1), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_runner_advance(w.runner, 0), REEL_ERROR_ARGUMENT);
    const char *const by_step[] = {"e2 c2", "p0 e2 c2", "e2 c2", "p2 p1 e2 e1 c2 c1",
                                   "e2 c2", "e2 c2"};
    for (size_t at = 0; at < COUNT_OF(by_step); at++) {
        advance(5);
        flush();
        ASSERT_LOG(&w, by_step[at]);
    }
    world_close(&w);
}

static void wake_the_next(int32_t number)
{
    if (number == 0) {
        world_queue(&w, units[1], false);
        ASSERT_OK(reel_unit_set_timer(w.runner, units[1], 0));
    }
}

TEST(a_timer_of_zero_joins_the_flush_from_a_commit)
{
    open_units();
    on_commit = wake_the_next;
    world_queue(&w, units[0], false);
    flush();
    ASSERT_LOG(&w, "e0 c0 p1 e1 c1");
    world_close(&w);
}

static void instantiate(reel_context *context, const reel_view *view)
{
    const int32_t number = (*(int32_t *)reel_view_write(view, 0))++;
    world_note(&w, "i%d", number);
    world_spawn(&w, REEL_COMPONENTS(w.b), 1, NULL);
    if (number == 0)
        reel_context_yield(context);
    if (number == 2)
        reel_context_fail(context, REEL_ERROR_LIMIT, "not now");
}

TEST(an_instantiate_system_prepares_marked_units_and_may_yield_or_fail)
{
    open_units();
    reel_system_desc desc = unit_system("instantiate rows", instantiate);
    desc.phase = REEL_PHASE_INSTANTIATE;
    ASSERT_OK(world_add(&w, desc, TERMS(WRITES(w.a))));
    world_queue(&w, units[0], true);
    world_queue(&w, units[3], false);
    flush();
    ASSERT_LOG(&w, "p0 i0 i1 e2 e3 c2 c3");
    world_queue(&w, units[0], true);
    ASSERT_STATUS(reel_runner_flush(w.runner, REEL_NO_BUDGET), REEL_ERROR_LIMIT);
    ASSERT_CONTAINS(reel_runner_message(w.runner), "\"instantiate rows\": not now");
    flush();
    ASSERT_LOG(&w, "p2 i2 p3 i3 e4 c4");
    ck_assert_uint_eq(world_count(&w, w.b), 4);
    world_close(&w);
}

TEST(an_order_between_a_pass_and_a_unit_system_draws_a_warning)
{
    open_units();
    reel_system_desc desc = world_system(&w, "forgot its scope", evaluate);
    desc.after = NAMES("evaluate rows");
    ASSERT_OK(world_add(&w, desc, TERMS(READS(w.a))));
    ASSERT_CONTAINS(reel_linker_message(w.linker), "only one has REEL_SCOPE_UNIT");
    world_close(&w);
}
