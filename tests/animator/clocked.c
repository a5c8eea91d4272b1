#include "tests/animator/clocked.h"

#include "lib/support/atomic.h"
#include "tests/support/test.h"

static reel_nanoseconds read_clock(void *context)
{
    return (reel_nanoseconds)ck_pr_faa_64(&((clocked *)context)->now, READING);
}

void clocked_open(clocked *c, uint32_t threads)
{
    c->now = 0;
    c->desc = reel_animator_defaults();
    reel_runner_desc runner = reel_runner_defaults();
    runner.clock = (reel_clock){read_clock, c};
    runner.threads = threads;
    runner.wake_threshold = 0;
    ASSERT_OK(reel_linker_create(NULL, &c->linker, NULL));
    ASSERT_OK(reel_runner_create(c->linker, &runner, &c->desc.runner, NULL));
}

void clocked_close(clocked *c)
{
    reel_runner_destroy(c->desc.runner);
    reel_linker_destroy(c->linker);
}
