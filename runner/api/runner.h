/* What a runner is made of. */
#ifndef REEL_RUNNER_RUNNER_H
#define REEL_RUNNER_RUNNER_H

#include "runner/passes/pass.h"
#include "runner/units/units.h"

struct reel_runner {
    reel_executor executor;
    reel_units units;
    reel_passes passes;
    reel_flush_report report;
    uint32_t is_between_halves; /* Atomic. */
    reel_reporter reporter;
};

bool reel_runner_init_units(reel_runner *runner, uint32_t capacity);
void reel_runner_release_units(reel_runner *runner);
void reel_runner_release_trace(reel_runner *runner);

#endif
