#include "tests/animator/clocked.h"

#include "lib/support/atomic.h"
#include "tests/support/test.h"

static reel_nanoseconds read_clock(void *context)
{
    clocked *c = context;
    return (reel_nanoseconds)ck_pr_faa_64(&c->now, c->reading);
}

static void open_with(clocked *c, reel_allocator allocator, uint32_t threads, uint64_t reading)
{
    *c = (clocked){.reading = reading, .desc = reel_animator_defaults()};
    reel_manager_desc manager = reel_manager_defaults();
    manager.allocator = allocator;
    reel_runner_desc runner = reel_runner_defaults();
    runner.clock = (reel_clock){read_clock, c};
    runner.threads = threads;
    runner.wake_threshold = 0;
    ASSERT_OK(reel_linker_create(&manager, &c->linker, NULL));
    ASSERT_OK(reel_runner_create(c->linker, &runner, &c->desc.runner, NULL));
}

void clocked_open(clocked *c, uint32_t threads)
{
    open_with(c, (reel_allocator){0}, threads, READING);
}

void clocked_open_for(clocked *c, reel_animator_desc *desc)
{
    open_with(c, desc->allocator, desc->threads, READING / 20);
    desc->runner = c->desc.runner;
    desc->threads = 1;
}

void clocked_close(clocked *c)
{
    reel_runner_destroy(c->desc.runner);
    reel_linker_destroy(c->linker);
}
