/* What stands behind the reel_context that a system is given. */
#ifndef REEL_RUNNER_CALL_H
#define REEL_RUNNER_CALL_H

#include "runner/graph/linker.h"

/* Memory that is handed out from the front, and taken back all at once. */
typedef struct reel_scratch {
    char *memory;
    size_t size;
    uint64_t used; /* Atomic in a staged unit, whose rows are on several threads. */
} reel_scratch;

typedef struct reel_call {
    reel_context context; /* First, so that the context leads back here. */
    const reel_system *system;
    reel_scratch *scratch; /* NULL outside unit systems. */
    reel_deferred *deferred;
    uint64_t order;      /* Where its commands go among the others. */
    reel_error *failure; /* This thread's. It keeps the first. */
    bool yielded;
    bool has_failed;
} reel_call;

/* Makes `*scratch` at least this large, without keeping what it held. */
bool reel_scratch_reserve(const reel_allocator *allocator, reel_scratch *scratch, size_t size);

/* For keeping the first of several failures: NULL once there is one. */
static inline reel_error *reel_first_failure(reel_error *failure)
{
    return failure->status == REEL_OK ? failure : NULL;
}

/* The context of a new slice, pass or hook. */
static inline reel_context reel_context_begin(reel_linker *linker)
{
    return (reel_context){
        .manager = linker->manager, .slice = ++linker->last_slice, .time = linker->time};
}

static inline void reel_call_set_step(reel_call *call, const reel_step *step)
{
    call->system = step->system;
    call->context.user = step->system->desc.user;
    call->context.query = step->query_number;
}

/* Calls the system once. False if it yielded. */
static inline bool reel_call_once(reel_call *call, const reel_view *view)
{
    call->yielded = false;
    call->system->desc.run(&call->context, view);
    return !call->yielded;
}

static inline void reel_call_until_done(reel_call *call, const reel_view *view)
{
    while (!reel_call_once(call, view))
        continue;
}

#endif
