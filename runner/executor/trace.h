/* The events of a Chrome trace, which any thread may add to. */
#ifndef REEL_RUNNER_TRACE_H
#define REEL_RUNNER_TRACE_H

#include "lib/support/atomic.h"
#include "lib/support/memory.h"

#include <reel/runner.h>

typedef enum reel_trace_kind {
    REEL_TRACE_FLUSH,
    REEL_TRACE_DEADLINE,
    REEL_TRACE_PREPARE,
    REEL_TRACE_COMMIT,
    REEL_TRACE_COMMANDS,
    REEL_TRACE_PHASE,
    REEL_TRACE_SYSTEM
} reel_trace_kind;

typedef struct reel_trace_event {
    reel_nanoseconds begin, end;
    uint32_t node; /* The id of a phase or a system. */
    uint16_t thread;
    uint16_t kind;
} reel_trace_event;

typedef struct reel_trace {
    reel_trace_event *events; /* NULL unless it is recording. */
    size_t capacity;
    uint64_t count; /* Atomic. It goes on past the capacity. */
    reel_nanoseconds origin;
} reel_trace;

static inline void reel_trace_add(reel_trace *trace, reel_trace_event event)
{
    const uint64_t at = ck_pr_faa_64(&trace->count, 1);
    if (at < trace->capacity)
        trace->events[at] = event;
}

static inline void reel_trace_release(const reel_allocator *allocator, reel_trace *trace)
{
    reel_release(allocator, trace->events, trace->capacity * sizeof *trace->events);
    *trace = (reel_trace){0};
}

#endif
