/* The events of a Chrome trace, which any thread may add to. */
#ifndef REEL_RUNNER_TRACE_H
#define REEL_RUNNER_TRACE_H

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

void reel_trace_add(reel_trace *trace, reel_trace_event event);
void reel_trace_release(const reel_allocator *allocator, reel_trace *trace);

#endif
