/* The queue of passes, and the one that is under way. */
#ifndef REEL_RUNNER_PASS_H
#define REEL_RUNNER_PASS_H

#include "runner/dispatch/dispatch.h"

typedef struct reel_pass_request {
    uint32_t node; /* The id of what it runs, or zero for the whole pass. */
    double step;
} reel_pass_request;

typedef struct reel_passes {
    reel_executor *executor;
    reel_pass_request *requests; /* A ring. The first is the one under way. */
    uint32_t capacity, first, count;
    uint32_t due;   /* How many this flush may still finish. */
    size_t cleaned; /* The steps whose systems have cleaned up. */
    bool has_pins;
    bool has_waiting_changes; /* A pin ended without the memory for the changes that had waited. */
    reel_dispatch dispatch;
} reel_passes;

bool reel_passes_init(reel_passes *passes, uint32_t capacity);
void reel_passes_release(reel_passes *passes);

/* Fixes which passes belong to the flush that is beginning. */
void reel_passes_begin(reel_passes *passes);

/* Does the next part of the passes' work, which may leave a loop open. False if there is none or
 * no time for it; the host's code may then run. */
bool reel_passes_step(reel_passes *passes);

#endif
