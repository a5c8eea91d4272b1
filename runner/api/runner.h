/* What a runner is made of. */
#ifndef REEL_RUNNER_RUNNER_H
#define REEL_RUNNER_RUNNER_H

#include "platform/printf.h"
#include "runner/passes/pass.h"
#include "runner/units/units.h"

struct reel_runner {
    reel_executor executor;
    reel_units units;
    reel_passes passes;
    reel_flush_report report;
    bool is_flushing;
    uint32_t is_between_halves; /* Atomic. */
    uint32_t is_explaining; /* Atomic: guards `error`, since a system may be refused anywhere. */
    reel_error error;
};

bool reel_runner_init_units(reel_runner *runner, uint32_t capacity);
void reel_runner_release_units(reel_runner *runner);

/* Leaves a message that starts with "runner: ". Any thread. */
__attribute__((format(REEL_PRINTF, 3, 4), cold)) void
reel_runner_explain(reel_runner *runner, reel_status status, const char *format, ...);

#define REEL_RUNNER_FAIL(runner, status, ...) \
    (reel_runner_explain(runner, status, __VA_ARGS__), (status))

#endif
