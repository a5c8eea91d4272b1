/* Passes: what they touch, their commands, and how they span flushes. */
#include "tests/runner/world.h"
#include "tests/support/random.h"

#include <math.h>

static world w;

/* Adds one to the first term, at 100 ns a row. */
static void count_up(reel_context *context, const reel_view *view)
{
    int32_t *values = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        values[row]++;
    world_spend(context->user, 100 * view->count);
}

static void finish_passes(reel_nanoseconds budget)
{
    do
        ASSERT_OK(reel_runner_flush(w.runner, budget));
    while (reel_runner_report(w.runner)->passes_waiting > 0);
}

TEST_LOOP(a_system_touches_exactly_its_entities, 3)
{
    reel_entity entities[450];
    world_open(&w, 1 + 2 * (uint32_t)iteration);
    world_spawn(&w, REEL_COMPONENTS(w.a), 100, entities);
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b), 150, entities + 100);
    world_spawn(&w, REEL_COMPONENTS(w.b), 200, entities + 250);
    ASSERT_OK(world_add(&w, world_system(&w, "up", count_up), TERMS(WRITES(w.a))));
    world_pass(&w, NULL);
    ck_assert_int_eq(w.now, 250 * 100);
    for (size_t at = 0; at < 250; at++)
        ck_assert_int_eq(world_get(&w, entities[at], w.a), 1);
    world_close(&w);
}

TEST_LOOP(a_budgeted_system_touches_exactly_those_with_its_sparse_component, 2)
{
    reel_entity entities[300];
    world_open(&w, 1 + 2 * (uint32_t)iteration);
    const reel_component sparse =
        world_component(&w, "sparse", sizeof(int32_t), REEL_STORAGE_SPARSE);
    world_spawn(&w, REEL_COMPONENTS(w.a), 300, entities);
    for (int32_t at = 0; at < 300; at++)
        if (at % 5 < 2)
            world_set(&w, entities[at], sparse, at);
    ASSERT_OK(world_add(&w, world_system(&w, "up", count_up), TERMS(WRITES(sparse))));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    finish_passes(2000);
    ck_assert_int_eq(w.now, 120 * 100);
    for (int32_t at = 0; at < 300; at += 5)
        ck_assert_int_eq(world_get(&w, entities[at + 1], sparse), at + 2);
    world_close(&w);
}

static void note_context(reel_context *context, const reel_view *view)
{
    world_note(&w, "q%u:%u@%g+%g", context->query, view->count, context->time, context->step);
}

TEST(passes_run_in_order_with_their_own_steps_until_the_queue_is_full)
{
    reel_runner_desc desc = world_runner_desc(&w, 1);
    desc.pass_capacity = 3;
    world_open_with(&w, &desc);
    world_spawn(&w, REEL_COMPONENTS(w.a), 2, NULL);
    world_spawn(&w, REEL_COMPONENTS(w.b), 3, NULL);
    reel_query_desc queries[2] = {reel_query_defaults(), reel_query_defaults()};
    queries[0].terms = &READS(w.b);
    queries[1].terms = &READS(w.a);
    queries[0].term_count = queries[1].term_count = 1;
    reel_system_desc system = world_system(&w, "both", note_context);
    system.queries = queries;
    system.query_count = 2;
    ASSERT_OK(reel_linker_add_system(w.linker, &system));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 2));
    ASSERT_OK(reel_runner_queue_pass(w.runner, "both", 9));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 3));
    ASSERT_STATUS(reel_runner_queue_pass(w.runner, NULL, 1), REEL_ERROR_FULL);
    ASSERT_STATUS(reel_runner_queue_pass(w.runner, NULL, NAN), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_runner_queue_pass(w.runner, "nothing", 1), REEL_ERROR_NOT_FOUND);
    ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
    ASSERT_LOG(&w, "q0:3@2+2 q1:2@2+2 q0:3@2+9 q1:2@2+9 q0:3@5+3 q1:2@5+3");
    ck_assert_uint_eq(reel_runner_report(w.runner)->passes_finished, 3);
    world_close(&w);
}

static void add_tags(reel_context *context, const reel_view *view)
{
    ASSERT_STATUS(reel_entity_add(context->manager, view->entities[0], w.tag, REEL_THIS),
                  REEL_ERROR_LOCKED);
    for (uint32_t row = 0; row < view->count; row++)
        ASSERT_OK(reel_commands_add(reel_context_commands(context), view->entities[row], w.tag,
                                    REEL_THIS));
}

static void note_rows(reel_context *context, const reel_view *view)
{
    (void)context;
    world_note(&w, "%u", view->count);
}

TEST_LOOP(commands_apply_after_a_serial_system_or_a_parallel_phase, 2)
{
    const char *phase = iteration ? REEL_PHASE_SPAWN : REEL_PHASE_EVALUATE;
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a), 4, NULL);
    reel_system_desc systems[] = {world_system(&w, "tagger", add_tags),
                                  world_system(&w, "same phase", note_rows),
                                  world_system(&w, "later phase", note_rows)};
    systems[0].phase = systems[1].phase = phase;
    systems[1].after = NAMES("tagger");
    systems[2].phase = REEL_PHASE_FINALIZE;
    ASSERT_OK(world_add(&w, systems[0], TERMS(READS(w.a))));
    ASSERT_OK(world_add(&w, systems[1], TERMS(READS(w.tag))));
    ASSERT_OK(world_add(&w, systems[2], TERMS(READS(w.tag))));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, iteration ? "4 4" : "4");
    world_close(&w);
}

static void spawn_directly(reel_context *context, const reel_view *view)
{
    ck_assert_ptr_null(view);
    world_spawn(&w, REEL_COMPONENTS(w.a), 1, NULL);
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, context->step));
}

TEST(a_serial_system_without_queries_changes_the_structure_and_may_queue_the_next_pass)
{
    world_open(&w, 2);
    reel_system_desc desc = world_system(&w, "spawner", spawn_directly);
    desc.phase = REEL_PHASE_SPAWN;
    ASSERT_OK(world_add(&w, desc, NO_TERMS));
    world_pass(&w, NULL);
    ck_assert_uint_eq(world_count(&w, w.a), 1);
    ck_assert_uint_eq(reel_runner_report(w.runner)->passes_waiting, 1);
    world_close(&w);
}

static reel_entity common_parent;

static void adopt(reel_context *context, const reel_view *view)
{
    for (uint32_t row = 0; row < view->count; row++)
        ASSERT_OK(reel_commands_set_parent(reel_context_commands(context), view->entities[row],
                                           common_parent));
    world_spend(&w, 700 * view->count);
}

TEST_LOOP(commands_apply_in_row_order_whatever_the_threads_and_the_budget, 9)
{
    static const reel_nanoseconds budgets[] = {REEL_NO_BUDGET, 9000, 0};
    reel_entity entities[600];
    world_open(&w, 1 + 3 * ((uint32_t)iteration / 3));
    world_spawn(&w, REEL_COMPONENTS(w.c), 1, &common_parent);
    world_spawn(&w, REEL_COMPONENTS(w.a), 300, entities);
    world_spawn(&w, REEL_COMPONENTS(w.b), 300, entities + 300);
    ASSERT_OK(world_add(&w, world_system(&w, "first", adopt), TERMS(READS(w.a))));
    ASSERT_OK(world_add(&w, world_system(&w, "second", adopt), TERMS(READS(w.b))));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    finish_passes(budgets[iteration % 3]);
    reel_entity child = reel_entity_first_child(w.manager, common_parent);
    size_t in_order = 0;
    for (; in_order < 600 && reel_entity_equal(child, entities[in_order]); in_order++)
        child = reel_entity_next_sibling(w.manager, child);
    ck_assert_uint_eq(in_order, 600);
    world_close(&w);
}

TEST(a_refused_command_is_reported_and_the_rest_apply)
{
    reel_entity entities[3];
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a), 3, entities);
    common_parent = entities[1];
    ASSERT_OK(world_add(&w, world_system(&w, "adopt", adopt), TERMS(READS(w.a))));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    ASSERT_STATUS(reel_runner_flush(w.runner, REEL_NO_BUDGET), REEL_ERROR_CYCLE);
    ASSERT_CONTAINS(reel_runner_message(w.runner), "command failed");
    ck_assert(reel_entity_equal(reel_entity_parent(w.manager, entities[2]), common_parent));
    ck_assert_uint_eq(reel_runner_report(w.runner)->passes_finished, 1);
    world_close(&w);
}

static void overreach(reel_context *context, const reel_view *view)
{
    if (view) {
        ck_assert_ptr_null(reel_view_write(view, 0));
    } else {
        ck_assert_ptr_eq(reel_context_read_resource(context, "map"), &w);
        ck_assert_ptr_null(reel_context_write_resource(context, "map"));
        ck_assert_ptr_null(reel_context_read_resource(context, "other"));
        ck_assert_ptr_null(reel_context_scratch(context, 1));
    }
}

TEST_LOOP(undeclared_access_fails_the_flush_and_names_the_system, 2)
{
    world_open(&w, 1 + 2 * (uint32_t)iteration);
    world_spawn(&w, REEL_COMPONENTS(w.a), 200, NULL);
    ASSERT_OK(reel_linker_add_resource(w.linker, "map", &w));
    reel_system_desc desc = world_system(&w, "resource", overreach);
    desc.resources = &(reel_resource_use){"map", REEL_READ};
    desc.resource_count = 1;
    ASSERT_OK(world_add(&w, desc, NO_TERMS));
    ASSERT_OK(world_add(&w, world_system(&w, "column", overreach), TERMS(READS(w.a))));
    ASSERT_OK(reel_runner_queue_pass(w.runner, "column", 1));
    ASSERT_STATUS(reel_runner_flush(w.runner, REEL_NO_BUDGET), REEL_ERROR_ACCESS);
    ASSERT_CONTAINS(reel_runner_message(w.runner), "system \"column\"");
    ASSERT_OK(reel_runner_queue_pass(w.runner, "resource", 1));
    ASSERT_STATUS(reel_runner_flush(w.runner, REEL_NO_BUDGET), REEL_ERROR_ACCESS);
    ASSERT_CONTAINS(reel_runner_message(w.runner),
                    "\"resource\" did not declare that it writes resource \"map\"");
    ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
    world_close(&w);
}

TEST(a_pass_fills_each_budget_and_never_passes_it)
{
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b), 5000, NULL);
    ASSERT_OK(world_add(&w, world_system(&w, "a up", count_up), TERMS(WRITES(w.a))));
    ASSERT_OK(world_add(&w, world_system(&w, "b up", count_up), TERMS(WRITES(w.b))));
    world_pass(&w, NULL); /* A system's very first row cannot be predicted. */
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    const reel_flush_report *report = reel_runner_report(w.runner);
    for (int flush = 0; flush < 20; flush++) {
        ASSERT_OK(reel_runner_flush(w.runner, 50050));
        ck_assert_int_eq(report->time, 50000);
    }
    ck_assert_uint_eq(report->passes_finished, 1);
    world_close(&w);
}

TEST(the_hosts_changes_wait_for_an_unfinished_pass_but_a_handle_dies_at_once)
{
    reel_entity entities[10];
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a), 10, entities);
    ASSERT_OK(world_add(&w, world_system(&w, "up", count_up), TERMS(WRITES(w.a))));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ASSERT_OK(reel_entity_add(w.manager, entities[0], w.b, REEL_THIS));
    ASSERT_OK(reel_entity_destroy(w.manager, entities[5], REEL_THIS));
    ck_assert(!reel_entity_has(w.manager, entities[0], w.b));
    ck_assert(!reel_entity_is_alive(w.manager, entities[5]));
    ASSERT_STATUS(reel_linker_remove(w.linker, "up"), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_linker_add_resource(w.linker, "x", NULL), REEL_ERROR_PHASE);
    finish_passes(REEL_NO_BUDGET);
    ck_assert(reel_entity_has(w.manager, entities[0], w.b));
    ck_assert_int_eq(w.now, 9 * 100);

    /* Destroying the runner ends the wait too. */
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ASSERT_OK(reel_entity_add(w.manager, entities[1], w.b, REEL_THIS));
    reel_runner_destroy(w.runner);
    w.runner = NULL;
    ck_assert(reel_entity_has(w.manager, entities[1], w.b));
    world_close(&w);
}

/* Also tags the rows that reach three, by command. */
static void copy_count(reel_context *context, const reel_view *view)
{
    const int32_t *from = reel_view_read(view, 0);
    int32_t *sums = reel_view_write(view, 1);
    for (uint32_t row = 0; row < view->count; row++) {
        sums[row] += from[row];
        if (from[row] == 3)
            ASSERT_OK(reel_commands_add(reel_context_commands(context), view->entities[row], w.tag,
                                        REEL_THIS));
    }
    world_spend(&w, 300 * view->count);
}

static void meddle(test_random *random, reel_entity entity)
{
    const uint32_t choice = test_random_below(random, 40);
    if (choice == 0)
        world_spawn(&w, REEL_COMPONENTS(w.a, w.b), 70, NULL);
    else if (choice == 1)
        (void)reel_manager_compact(w.manager);
    else if (!reel_entity_is_alive(w.manager, entity))
        return;
    else if (choice == 2)
        ASSERT_OK(reel_entity_destroy(w.manager, entity, REEL_THIS));
    else if (choice < 25)
        ASSERT_OK(reel_entity_add(w.manager, entity, w.c, REEL_THIS));
    else
        ASSERT_OK(reel_entity_remove(w.manager, entity, w.c, REEL_THIS));
}

TEST_LOOP(cut_passes_visit_each_entity_once_whatever_the_host_does_between, 12)
{
    test_random random = {(uint64_t)iteration};
    reel_entity entities[400];
    world_open(&w, 1 + (uint32_t)iteration % 3);
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b), 400, entities);
    ASSERT_OK(world_add(&w, world_system(&w, "sum", copy_count), TERMS(READS(w.a), WRITES(w.b))));
    ASSERT_OK(world_add(&w, world_system(&w, "up", count_up), TERMS(WRITES(w.a))));
    for (int pass = 0; pass < 4; pass++)
        ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    for (int flush = 0; flush == 0 || reel_runner_report(w.runner)->passes_waiting > 0; flush++) {
        const reel_nanoseconds budget = iteration < 3 ? 0 : test_random_below(&random, 20000);
        if (test_random_chance(&random, 20)) {
            ASSERT_OK(reel_runner_flush_begin(w.runner, budget));
            ASSERT_OK(reel_runner_flush_end(w.runner));
        } else {
            ASSERT_OK(reel_runner_flush(w.runner, budget));
        }
        for (int call = 0; call < 3 && (budget > 0 || flush % 50 == 0); call++)
            meddle(&random, entities[test_random_below(&random, 400)]);
    }
    size_t alive = 0;
    size_t right = 0;
    for (size_t at = 0; at < 400; at++) {
        if (!reel_entity_is_alive(w.manager, entities[at]))
            continue;
        alive++;
        right += world_get(&w, entities[at], w.a) == 4 &&
                 world_get(&w, entities[at], w.b) == 1 + 2 + 3 + 4 &&
                 reel_entity_has(w.manager, entities[at], w.tag);
    }
    ck_assert_uint_gt(alive, 300);
    ck_assert_uint_eq(right, alive);
    world_close(&w);
}

static void count_allocation(reel_context *context, const reel_view *view)
{
    *(int32_t *)reel_view_write(view, 0) += 1;
    world_spend(context->user, 1000 * view->count);
}

TEST(an_allocation_is_not_split_for_a_system_that_writes_its_chunk_component)
{
    reel_entity entities[640];
    world_open(&w, 4);
    const reel_component chunk = world_component(&w, "chunk", sizeof(int32_t), REEL_STORAGE_CHUNK);
    world_spawn(&w, REEL_COMPONENTS(chunk, w.a), 640, entities);
    ASSERT_OK(world_add(&w, world_system(&w, "count", count_allocation), TERMS(WRITES(chunk))));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    finish_passes(5000);
    for (size_t at = 0; at < 640; at += 64)
        ck_assert_int_eq(world_get(&w, entities[at], chunk), 1);
    world_close(&w);
}

static void long_job(reel_context *context, const reel_view *view)
{
    (void)view;
    world_spend(&w, 1000);
    if (w.now < 10000)
        reel_context_yield(context);
}

TEST(a_system_without_queries_can_yield_across_flushes)
{
    world_open(&w, 1);
    ASSERT_OK(world_add(&w, world_system(&w, "job", long_job), NO_TERMS));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    finish_passes(2500);
    ck_assert_int_eq(w.now, 10000);
    ck_assert_uint_eq(reel_runner_report(w.runner)->flush, 5);
    world_close(&w);
}
