/* The hooks around a system, linking, and reactive systems. */
#include "tests/runner/world.h"

static world w;

static void note(const char *hook, const reel_context *context)
{
    world_note(&w, "%s:%s", hook, (const char *)context->user);
}

static void initialize(reel_context *context)
{
    note("init", context);
}

static void execute(reel_context *context, const reel_view *view)
{
    (void)view;
    note("run", context);
}

static void clean_up(reel_context *context)
{
    note("clean", context);
}

static void tear_down(reel_context *context)
{
    note("down", context);
    ASSERT_STATUS(reel_linker_remove(w.linker, context->user), REEL_ERROR_PHASE);
}

static void relink(reel_context *context, bool linked)
{
    note(linked ? "link" : "unlink", context);
}

static reel_system_desc with_hooks(const char *name)
{
    reel_system_desc desc = world_system(&w, name, execute);
    desc.user = (void *)name;
    desc.initialize = initialize;
    desc.cleanup = clean_up;
    desc.teardown = tear_down;
    return desc;
}

TEST(systems_initialize_execute_clean_up_and_tear_down)
{
    world_open(&w, 1);
    for (const char *const *name = NAMES("x", "y", "z"); *name; name++)
        ASSERT_OK(world_add(&w, with_hooks(*name), NO_TERMS));
    ASSERT_OK(reel_linker_remove(w.linker, "z"));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "init:x init:y run:x run:y clean:x clean:y");
    ASSERT_OK(reel_linker_set_enabled(w.linker, "x", false));
    ASSERT_OK(world_add(&w, with_hooks("z"), NO_TERMS));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "init:z run:y run:z clean:y clean:z");
    ASSERT_OK(reel_linker_remove(w.linker, "y"));
    world_close(&w);
    ASSERT_LOG(&w, "down:y down:z down:x");
}

TEST(a_system_is_linked_while_it_has_entities)
{
    world_open(&w, 1);
    reel_system_desc desc = world_system(&w, "x", execute);
    desc.user = "x";
    desc.relink = relink;
    ASSERT_OK(world_add(&w, desc, TERMS(READS(w.a))));
    world_pass(&w, NULL);
    ck_assert(!reel_linker_is_linked(w.linker, "x"));
    ASSERT_LOG(&w, "");
    reel_entity entity;
    world_spawn(&w, REEL_COMPONENTS(w.a), 1, &entity);
    ck_assert(reel_linker_is_linked(w.linker, "x"));
    world_pass(&w, NULL);
    world_pass(&w, NULL);
    ASSERT_OK(reel_entity_remove(w.manager, entity, w.a, REEL_THIS));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "link:x run:x run:x unlink:x");
    world_close(&w);
}

static reel_entity subject;

static void tag_subject(reel_context *context)
{
    ASSERT_OK(reel_commands_add(reel_context_commands(context), subject, w.tag, REEL_THIS));
}

static void destroy_subject(reel_context *context)
{
    ASSERT_OK(reel_commands_destroy_entity(reel_context_commands(context), subject, REEL_THIS));
}

TEST(a_hooks_commands_apply_at_once)
{
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a), 1, &subject);
    reel_system_desc desc = world_system(&w, "hooks only", NULL);
    desc.initialize = tag_subject;
    desc.teardown = destroy_subject;
    ASSERT_OK(world_add(&w, desc, NO_TERMS));
    world_pass(&w, NULL);
    ck_assert(reel_entity_has(w.manager, subject, w.tag));
    ASSERT_OK(reel_linker_remove(w.linker, "hooks only"));
    ck_assert(!reel_entity_is_alive(w.manager, subject));
    world_close(&w);
}

static reel_collector *collect(reel_component component, uint32_t kinds)
{
    reel_trigger trigger = {.kinds = kinds};
    const reel_matcher matcher = {.all = REEL_COMPONENTS(component)};
    ASSERT_OK(reel_entity_group_get(w.manager, &matcher, &trigger.group));
    reel_collector *collector = NULL;
    ASSERT_OK(reel_collector_create(w.manager, &trigger, 1, &collector));
    return collector;
}

static void note_values(reel_context *context, const reel_view *view)
{
    (void)context;
    const int32_t *values = reel_view_read(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        world_note(&w, "%d", values[row]);
}

static bool is_odd(reel_context *context, reel_entity entity)
{
    return world_get(context->user, entity, w.a) % 2 == 1;
}

TEST(a_reactive_system_sees_what_changed_and_passes_its_query_and_filter)
{
    reel_entity entities[8];
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a, w.tag), 7, entities);
    world_spawn(&w, REEL_COMPONENTS(w.a), 1, entities + 7);
    reel_system_desc desc = world_system(&w, "reactive", note_values);
    desc.collector = collect(w.a, REEL_GROUP_UPDATED);
    desc.filter = is_odd;
    ASSERT_OK(world_add(&w, desc, TERMS(READS(w.a), READS(w.tag))));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "");
    const int32_t values[] = {1, 3, 4, 5, 0, 7, 9, 11};
    for (size_t at = 0; at < 8; at++)
        if (values[at] != 0)
            world_set(&w, entities[at], w.a, values[at]);
    ASSERT_OK(reel_entity_destroy(w.manager, entities[6], REEL_THIS));
    world_pass(&w, NULL);
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "1 3 5 7");
    world_close(&w);
}

TEST(a_collector_serves_its_own_manager_and_outlives_its_systems)
{
    world other;
    world_open(&other, 1);
    world_open(&w, 1);
    reel_system_desc desc = world_system(&w, "reactive", note_values);
    desc.collector = collect(w.a, REEL_GROUP_UPDATED);
    ASSERT_STATUS(world_add(&other, desc, NO_TERMS), REEL_ERROR_ARGUMENT);
    ASSERT_OK(world_add(&w, desc, TERMS(READS(w.a))));
    ASSERT_STATUS(reel_collector_destroy(desc.collector), REEL_ERROR_PHASE);
    world_pass(&w, NULL);
    ASSERT_OK(reel_linker_remove(w.linker, "reactive"));
    ASSERT_OK(reel_collector_destroy(desc.collector));
    world_close(&w);
    world_close(&other);
}

static void note_life(reel_context *context, const reel_view *view)
{
    ck_assert_ptr_null(reel_view_read(view, 0));
    for (uint32_t row = 0; row < view->count; row++)
        world_note(&w,
                   reel_entity_is_alive(context->manager, view->entities[row]) ? "alive" : "dead");
}

TEST(a_reactive_system_without_queries_also_sees_the_dead)
{
    reel_entity entities[3];
    world_open(&w, 1);
    world_spawn(&w, REEL_COMPONENTS(w.a), 3, entities);
    reel_system_desc desc = world_system(&w, "reactive", note_life);
    desc.collector = collect(w.a, REEL_GROUP_REMOVED);
    ASSERT_OK(world_add(&w, desc, NO_TERMS));
    ASSERT_OK(reel_entity_destroy(w.manager, entities[2], REEL_THIS));
    ASSERT_OK(reel_entity_remove(w.manager, entities[0], w.a, REEL_THIS));
    world_pass(&w, NULL);
    ASSERT_LOG(&w, "dead alive");
    world_close(&w);
}

static void count_up(reel_context *context, const reel_view *view)
{
    int32_t *values = reel_view_write(view, 0);
    for (uint32_t row = 0; row < view->count; row++)
        values[row]++;
    world_spend(context->user, 1000 * view->count);
}

TEST_LOOP(a_reactive_system_hears_an_earlier_systems_writes_within_the_budget, 2)
{
    reel_entity entities[300];
    world_open(&w, 1 + 2 * (uint32_t)iteration);
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b, w.tag), 200, entities);
    world_spawn(&w, REEL_COMPONENTS(w.a, w.b), 100, entities + 200);
    reel_system_desc desc = world_system(&w, "reactive", count_up);
    desc.collector = collect(w.a, REEL_GROUP_UPDATED);
    ASSERT_OK(world_add(&w, desc, TERMS(WRITES(w.b), READS(w.a))));
    ASSERT_OK(
        world_add(&w, world_system(&w, "writer", count_up), TERMS(WRITES(w.a), READS(w.tag))));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    const reel_flush_report *report = reel_runner_report(w.runner);
    do {
        ASSERT_OK(reel_runner_flush(w.runner, 20000));
        ck_assert(iteration > 0 || report->time <= 20000);
    } while (report->passes_waiting > 0);
    for (size_t at = 0; at < 300; at++)
        ck_assert_int_eq(world_get(&w, entities[at], w.b), at < 200);
    world_close(&w);
}

static void note_rows(reel_context *context, const reel_view *view)
{
    for (uint32_t row = 0; row < view->count; row++)
        world_note(context->user, "%u", view->entities[row].index - subject.index);
}

/* Its row stays, with its handle, between those of its neighbours in each list. */
TEST_LOOP(an_entity_that_dies_during_a_pass_is_shown_to_no_later_system, 3)
{
    reel_entity entities[3];
    world_open(&w, 1);
    reel_collector *collector = collect(w.a, REEL_GROUP_ADDED);
    world_spawn(&w, REEL_COMPONENTS(w.a), 3, entities);
    subject = entities[0];
    ASSERT_OK(world_add(&w, world_system(&w, "writer", count_up), TERMS(WRITES(w.a))));
    reel_system_desc desc = world_system(&w, "reader", note_rows);
    desc.collector = iteration == 0 ? collector : NULL;
    desc.scope = iteration == 0 ? REEL_SCOPE_PASS : REEL_SCOPE_UNIT;
    ASSERT_OK(world_add(&w, desc, TERMS(READS(w.a))));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    ASSERT_OK(reel_runner_flush(w.runner, 0));
    ASSERT_OK(reel_entity_destroy(w.manager, entities[1], REEL_THIS));

    const reel_unit unit = world_unit(&w, world_kind(&w, reel_unit_kind_defaults()), NULL, 0, 0);
    reel_work_desc work = reel_work_defaults();
    work.rows = entities;
    work.row_count = 3;
    work.staged = iteration == 2;
    ASSERT_OK(reel_unit_set_work(w.runner, unit, &work));
    world_queue(&w, unit, false);
    ASSERT_OK(reel_runner_flush_unit(w.runner, unit));
    ASSERT_OK(reel_runner_flush(w.runner, REEL_NO_BUDGET));
    ASSERT_LOG(&w, "0 2");
    world_close(&w);
}
