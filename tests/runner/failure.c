/* Running out of memory, and null or senseless arguments. */
#include "tests/runner/world.h"

enum {
    ROWS = 900
};

static world w;
static reel_entity rows[ROWS];

/* After running out of memory a call has changed nothing, so it works when it is made again. */
#define RETRY(call)                      \
    do {                                 \
        if ((call) == REEL_ERROR_MEMORY) \
            ASSERT_OK(call);             \
    } while (0)

static void count_up(reel_context *context, const reel_view *view)
{
    (void)context;
    int32_t *values = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        values[row]++;
}

/* Insists, since a command that was never recorded is the system's own loss. */
static void count_and_tag(reel_context *context, const reel_view *view)
{
    count_up(context, view);
    reel_commands *commands = reel_context_commands(context);
    commands = commands ? commands : reel_context_commands(context);
    RETRY(reel_commands_add(commands, view->entities[0], w.tag, REEL_THIS));
}

static void add_systems(reel_collector *collector)
{
    reel_system_group_desc group = reel_system_group_defaults();
    group.name = "group";
    group.after = NAMES("units");
    RETRY(reel_linker_add_group(w.linker, &group));
    RETRY(reel_linker_add_phase(w.linker, "late", REEL_PHASE_PARALLEL, NULL));
    RETRY(reel_linker_add_resource(w.linker, "resource", &w));
    RETRY(reel_linker_add_pipeline(w.linker, "pipeline", NAMES("group", "late")));
    reel_system_desc desc = world_system(&w, "units", count_and_tag);
    desc.scope = REEL_SCOPE_UNIT;
    RETRY(world_add(&w, desc, TERMS(WRITES(w.a))));
    desc = world_system(&w, "pass", count_and_tag);
    desc.group = "group";
    desc.before = NAMES("reactive");
    desc.resources = &(reel_resource_use){"resource", REEL_READ};
    desc.resource_count = 1;
    RETRY(world_add(&w, desc, TERMS(WRITES(w.b))));
    desc = world_system(&w, "reactive", count_up);
    desc.phase = "late";
    desc.collector = collector;
    RETRY(world_add(&w, desc, TERMS(WRITES(w.c))));
}

static void queue_units(void)
{
    reel_unit_kind kind;
    ASSERT_OK(reel_runner_add_kind(w.runner, NULL, &kind));
    for (size_t at = 0; at < 2; at++) {
        reel_unit unit;
        RETRY(reel_unit_create(w.runner, kind, REEL_NO_ENTITY, &unit));
        reel_work_desc work = reel_work_defaults();
        work.staged = at == 0;
        work.rows = work.staged ? rows : rows + 10;
        work.row_count = work.staged ? 10 : ROWS - 10;
        work.scratch = 100;
        RETRY(reel_unit_set_work(w.runner, unit, &work));
        world_queue(&w, unit, false);
    }
    RETRY(reel_runner_reserve_units(w.runner, 1000));
}

static reel_collector *open_with_collector(uint32_t threads)
{
    world_open(&w, threads);
    reel_trigger trigger = {.kinds = REEL_GROUP_ADDED};
    const reel_matcher matcher = {.all = REEL_COMPONENTS(w.c)};
    ASSERT_OK(reel_entity_group_get(w.manager, &matcher, &trigger.group));
    reel_collector *collector = NULL;
    ASSERT_OK(reel_collector_create(w.manager, &trigger, 1, &collector));
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b, w.c), ROWS, rows);
    return collector;
}

TEST_LOOP(each_allocation_can_fail_and_no_work_is_lost_or_repeated, 2)
{
    for (size_t skipped = 0;; skipped++) {
        reel_collector *collector = open_with_collector(1 + (uint32_t)iteration);
        test_heap_fail_at(&w.heap, skipped);
        add_systems(collector);
        queue_units();
        RETRY(reel_runner_trace_begin(w.runner, 100));
        ASSERT_OK(reel_runner_queue_pass(w.runner, "pipeline", 1));
        RETRY(reel_runner_flush(w.runner, REEL_NO_BUDGET));
        size_t right = 0;
        for (size_t at = 0; at < ROWS; at++)
            right += world_get(&w, rows[at], w.a) == 1 && world_get(&w, rows[at], w.b) == 1 &&
                     world_get(&w, rows[at], w.c) == 1;
        ck_assert_msg(right == ROWS, "%zu rows are right after failure %zu", right, skipped);
        ck_assert(reel_entity_has(w.manager, rows[9], w.tag));
        world_close(&w);
        if (w.heap.failures == 0)
            break;
    }
}

TEST(each_allocation_of_a_linker_or_a_runner_can_fail)
{
    for (size_t skipped = 0;; skipped++) {
        test_heap heap = {0};
        test_heap_fail_at(&heap, skipped);
        reel_manager_desc manager = reel_manager_defaults();
        manager.allocator = test_heap_allocator(&heap);
        reel_runner_desc desc = reel_runner_defaults();
        desc.threads = 2;
        reel_linker *linker = NULL;
        reel_runner *runner = NULL;
        reel_error error = {0};
        reel_status status = reel_linker_create(&manager, &linker, &error);
        if (status == REEL_OK)
            status = reel_runner_create(linker, &desc, &runner, &error);
        ASSERT_STATUS(status, heap.failures > 0 ? REEL_ERROR_MEMORY : REEL_OK);
        ASSERT_STATUS(error.status, status);
        reel_runner_destroy(runner);
        reel_linker_destroy(linker);
        ASSERT_NO_LEAKS(&heap);
        if (heap.failures == 0)
            break;
    }
}

TEST(null_objects_are_refused)
{
    reel_unit unit = {0};
    reel_unit_kind kind = {0};
    const reel_writer writer = text_writer(&w.log);
    const reel_status statuses[] = {reel_linker_create(NULL, NULL, NULL),
                                    reel_linker_add_system(NULL, NULL),
                                    reel_linker_add_group(NULL, NULL),
                                    reel_linker_add_phase(NULL, "x", REEL_PHASE_SERIAL, NULL),
                                    reel_linker_add_pipeline(NULL, "x", NULL),
                                    reel_linker_add_resource(NULL, "x", NULL),
                                    reel_linker_remove(NULL, "x"),
                                    reel_linker_set_enabled(NULL, "x", true),
                                    reel_linker_set_execution_mask(NULL, 0),
                                    reel_linker_write_graph(NULL, writer),
                                    reel_runner_create(NULL, NULL, NULL, NULL),
                                    reel_runner_queue_pass(NULL, NULL, 0),
                                    reel_runner_flush(NULL, 0),
                                    reel_runner_flush_begin(NULL, 0),
                                    reel_runner_flush_end(NULL),
                                    reel_runner_flush_unit(NULL, unit),
                                    reel_runner_trace_begin(NULL, 1),
                                    reel_runner_trace_end(NULL, writer),
                                    reel_runner_add_kind(NULL, NULL, &kind),
                                    reel_runner_remove_kind(NULL, kind),
                                    reel_runner_reserve_units(NULL, 1),
                                    reel_runner_queue_units(NULL, NULL, 0, false),
                                    reel_runner_queue_update(NULL, unit),
                                    reel_unit_create(NULL, kind, REEL_NO_ENTITY, &unit),
                                    reel_unit_destroy(NULL, unit),
                                    reel_unit_set_work(NULL, unit, NULL),
                                    reel_unit_set_priority(NULL, unit, 0, false),
                                    reel_unit_cancel(NULL, unit),
                                    reel_unit_get_state(NULL, unit, NULL, NULL)};
    for (size_t at = 0; at < COUNT_OF(statuses); at++)
        ck_assert_msg(statuses[at] == REEL_ERROR_ARGUMENT, "call %zu", at);
    reel_context_yield(NULL);
    ck_assert(!reel_linker_manager(NULL) && !reel_linker_is_linked(NULL, "x") &&
              !reel_runner_linker(NULL) && !reel_runner_report(NULL) &&
              !reel_runner_is_flushing(NULL) && !reel_runner_has_time(NULL) &&
              !reel_context_commands(NULL) && !reel_context_scratch(NULL, 1) &&
              !reel_context_read_resource(NULL, "x"));
    ASSERT_CONTAINS(reel_linker_message(NULL), "null");
    ASSERT_CONTAINS(reel_runner_message(NULL), "null");
}

static void flush_from_observer(void *context, reel_manager *manager, const reel_change *change)
{
    (void)manager;
    (void)change;
    *(reel_status *)context = reel_runner_flush(w.runner, 0);
}

TEST(senseless_arguments_and_moments_are_refused)
{
    world_open(&w, 1);
    reel_runner *second = NULL;
    ASSERT_STATUS(reel_runner_create(w.linker, NULL, &second, NULL), REEL_ERROR_DUPLICATE);
    ASSERT_STATUS(reel_runner_flush(w.runner, -1), REEL_ERROR_ARGUMENT);
    ASSERT_OK(reel_runner_flush(w.runner, INT64_MAX - 1));
    ASSERT_OK(reel_manager_lock(w.manager));
    ASSERT_STATUS(reel_runner_flush(w.runner, 0), REEL_ERROR_LOCKED);
    ASSERT_OK(reel_manager_unlock(w.manager));

    reel_status from_observer = REEL_OK;
    reel_observer_desc observer = reel_observer_defaults();
    observer.kinds = REEL_ENTITY_CREATED;
    observer.notify = flush_from_observer;
    observer.context = &from_observer;
    ASSERT_OK(reel_observer_add(w.manager, &observer, NULL));
    world_spawn(&w, REEL_COMPONENTS(w.a), 1, NULL);
    ASSERT_STATUS(from_observer, REEL_ERROR_PHASE);

    const reel_unit unit = world_unit(&w, world_kind(&w, reel_unit_kind_defaults()), NULL, 0, 0);
    reel_work_desc work = reel_work_defaults();
    work.row_count = 1;
    ASSERT_STATUS(reel_unit_set_work(w.runner, unit, &work), REEL_ERROR_ARGUMENT);
    work.row_count = 0;
    work.scratch = SIZE_MAX;
    ASSERT_STATUS(reel_unit_set_work(w.runner, unit, &work), REEL_ERROR_LIMIT);
    ASSERT_STATUS(reel_runner_queue_units(w.runner, NULL, 1, false), REEL_ERROR_ARGUMENT);
    ASSERT_STATUS(reel_runner_reserve_units(w.runner, SIZE_MAX), REEL_ERROR_MEMORY);

    reel_runner_destroy(w.runner);
    reel_runner_desc desc = reel_runner_defaults();
    desc.threads = REEL_THREADS_MAX + 1;
    ASSERT_STATUS(reel_runner_create(w.linker, &desc, &w.runner, NULL), REEL_ERROR_LIMIT);
    desc.threads = 0;
    desc.wake_threshold = -1;
    ASSERT_STATUS(reel_runner_create(w.linker, &desc, &w.runner, NULL), REEL_ERROR_ARGUMENT);
    desc.wake_threshold = 0;
    ASSERT_OK(reel_runner_create(w.linker, &desc, &w.runner, NULL));
    world_close(&w);
}

TEST(changes_that_waited_for_a_pass_outlast_a_failed_allocation)
{
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a), ROWS, rows);
    ASSERT_OK(world_add(&w, world_system(&w, "up", count_up), TERMS(WRITES(w.a))));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ASSERT_OK(
        reel_entities_change(w.manager, rows, ROWS, REEL_COMPONENTS(w.b), REEL_NO_COMPONENTS));
    test_heap_fail_from(&w.heap, 0);
    ASSERT_STATUS(reel_runner_flush(w.runner, REEL_NO_BUDGET), REEL_ERROR_MEMORY);
    ASSERT_CONTAINS(reel_runner_message(w.runner), "waited for a pass");
    test_heap_stop_failing(&w.heap);
    ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
    ck_assert_uint_eq(world_count(&w, w.b), ROWS);
    ck_assert_int_eq(world_get(&w, rows[ROWS - 1], w.a), 1);
    world_close(&w);
}
