/* The Chrome trace. */
#include "tests/runner/world.h"

static world w;

static void take_time(reel_context *context, const reel_view *view)
{
    (void)view;
    world_spend(context->user, 1500);
}

static void commit(void *user, const reel_entity *owners, size_t count)
{
    (void)owners;
    (void)count;
    world_spend(user, 25);
}

static void record_a_flush(size_t capacity)
{
    world_open(&w, 2);
    reel_system_desc desc = world_system(&w, "say \"hi\"", take_time);
    desc.phase = REEL_PHASE_SPAWN;
    ASSERT_OK(world_add(&w, desc, NO_TERMS));
    desc = world_system(&w, "for units", take_time);
    desc.scope = REEL_SCOPE_UNIT;
    ASSERT_OK(world_add(&w, desc, NO_TERMS));
    const reel_unit_kind kind = world_kind(&w, (reel_unit_kind_desc){.commit = commit});
    world_queue(&w, world_unit(&w, kind, NULL, 0, 0), false);
    world_spend(&w, 777);
    ASSERT_OK(reel_runner_trace_begin(w.runner, capacity));
    ASSERT_OK(reel_runner_queue_pass(w.runner, NULL, 1));
    ASSERT_OK(reel_runner_flush(w.runner, 20000));
}

TEST(it_shows_phases_systems_workers_and_the_deadline)
{
    record_a_flush(100);
    ASSERT_OK(reel_runner_trace_end(w.runner, text_writer(&w.log)));
    static const char *const parts[] = {
        "\"droppedEvents\":0}",
        "\"tid\":1,\"args\":{\"name\":\"worker 1\"}}",
        ("{\"name\":\"say \\\"hi\\\"\",\"cat\":\"system\",\"pid\":1,\"tid\":0,\"ts\":0.000,"
         "\"dur\":1.500,\"ph\":\"X\"}"),
        "\"spawn\",\"cat\":\"phase\",\"pid\":1,\"tid\":0,\"ts\":0.000,\"dur\":1.500,",
        "\"for units\",\"cat\":\"system\",\"pid\":1,\"tid\":0,\"ts\":1.500,\"dur\":1.500,",
        "\"evaluate\",\"cat\":\"phase\",\"pid\":1,\"tid\":0,\"ts\":1.500,\"dur\":1.500,",
        "\"commit\",\"pid\":1,\"tid\":0,\"ts\":3.000,\"dur\":0.025,",
        "\"flush\",\"pid\":1,\"tid\":0,\"ts\":0.000,\"dur\":3.025,",
        "\"deadline\",\"pid\":1,\"tid\":0,\"ts\":20.000,\"ph\":\"i\",\"s\":\"g\"}\n]}\n"};
    for (size_t at = 0; at < COUNT_OF(parts); at++)
        ASSERT_CONTAINS(w.log.bytes, parts[at]);
    world_close(&w);
}

TEST(events_past_its_capacity_are_counted)
{
    record_a_flush(2);
    ASSERT_OK(reel_linker_remove(w.linker, "say \"hi\""));
    ASSERT_OK(reel_runner_trace_end(w.runner, text_writer(&w.log)));
    ASSERT_CONTAINS(w.log.bytes, "\"droppedEvents\":5}");
    ASSERT_CONTAINS(w.log.bytes, "(removed)");
    world_close(&w);
}

TEST(misuse_and_a_failed_write_are_errors)
{
    record_a_flush(100);
    ASSERT_STATUS(reel_runner_trace_begin(w.runner, 1), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_runner_trace_end(w.runner, (reel_writer){0}), REEL_ERROR_ARGUMENT);
    w.log.size = sizeof w.log.bytes - 200;
    ASSERT_STATUS(reel_runner_trace_end(w.runner, text_writer(&w.log)), REEL_ERROR_IO);
    ASSERT_STATUS(reel_runner_trace_end(w.runner, text_writer(&w.log)), REEL_ERROR_PHASE);
    ASSERT_STATUS(reel_runner_trace_begin(w.runner, SIZE_MAX), REEL_ERROR_MEMORY);
    world_close(&w);
}
