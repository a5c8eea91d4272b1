/* Recording flushes, and writing them in the Trace Event Format that Chrome and Perfetto read. */
#include "runner/api/runner.h"
#include "runner/graph/printer.h"

#include <inttypes.h>

reel_status reel_runner_trace_begin(reel_runner *runner, size_t capacity)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    if (reel_runner_is_flushing(runner) || runner->executor.trace.events)
        return REEL_REFUSE(runner, REEL_ERROR_PHASE,
                           "cannot begin a trace during a flush or another trace");
    reel_trace_event *events =
        reel_allocate_zeroed(&runner->executor.allocator, capacity, sizeof *events);
    if (!events)
        return REEL_REFUSE(runner, REEL_ERROR_MEMORY, "no memory for a trace of %zu events",
                           capacity);
    runner->executor.trace = (reel_trace){
        .events = events, .capacity = capacity, .origin = reel_read_clock(&runner->executor)};
    return REEL_OK;
}

void reel_runner_release_trace(reel_runner *runner)
{
    reel_trace *trace = &runner->executor.trace;
    reel_release(&runner->executor.allocator, trace->events,
                 trace->capacity * sizeof *trace->events);
    *trace = (reel_trace){0};
}

/* In microseconds. Whole numbers keep the host's locale out of it. */
static void print_time(reel_printer *printer, const char *key, reel_nanoseconds time)
{
    time = time > 0 ? time : 0;
    reel_printer_format(printer, ",\"%s\":%" PRId64 ".%03d", key, time / 1000, (int)(time % 1000));
}

static void print_event(reel_printer *printer, const reel_runner *runner,
                        const reel_trace_event *event)
{
    static const char *const kinds[] = {"flush",    "deadline", "prepare", "commit",
                                        "commands", "phase",    "system"};
    const char *name = kinds[event->kind];
    if (event->node != 0) {
        const reel_graph_node *node = reel_graph_find_id(runner->executor.linker, event->node);
        name = node ? node->name : "(removed)";
    }
    reel_printer_format(printer, ",\n{\"name\":");
    reel_printer_name(printer, name);
    reel_printer_format(printer, ",\"cat\":\"%s\",\"pid\":1,\"tid\":%u", kinds[event->kind],
                        (unsigned)event->thread);
    print_time(printer, "ts", event->begin - runner->executor.trace.origin);
    if (event->kind == REEL_TRACE_DEADLINE) {
        reel_printer_format(printer, ",\"ph\":\"i\",\"s\":\"g\"}");
    } else {
        print_time(printer, "dur", event->end - event->begin);
        reel_printer_format(printer, ",\"ph\":\"X\"}");
    }
}

static void print_trace(reel_printer *printer, const reel_runner *runner)
{
    static const char thread_name[] = "{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1";
    const reel_trace *trace = &runner->executor.trace;
    const uint64_t kept = trace->count < trace->capacity ? trace->count : trace->capacity;
    reel_printer_format(printer,
                        "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"droppedEvents\":%" PRIu64
                        "},\"traceEvents\":[\n",
                        trace->count - kept);
    reel_printer_format(printer, "%s,\"tid\":0,\"args\":{\"name\":\"flushing thread\"}}",
                        thread_name);
    for (uint32_t thread = 1; thread < runner->executor.thread_count; thread++)
        reel_printer_format(printer, ",\n%s,\"tid\":%u,\"args\":{\"name\":\"worker %u\"}}",
                            thread_name, thread, thread);
    for (uint64_t at = 0; at < kept && !printer->failed; at++)
        print_event(printer, runner, &trace->events[at]);
    reel_printer_format(printer, "\n]}\n");
}

reel_status reel_runner_trace_end(reel_runner *runner, reel_writer writer)
{
    if (!runner)
        return REEL_ERROR_ARGUMENT;
    if (reel_runner_is_flushing(runner) || !runner->executor.trace.events)
        return REEL_REFUSE(runner, REEL_ERROR_PHASE,
                           "cannot end a trace during a flush, or one that has not begun");
    if (!writer.write)
        return REEL_REFUSE(runner, REEL_ERROR_ARGUMENT, "the writer has no function");
    reel_printer printer = {.writer = writer};
    print_trace(&printer, runner);
    reel_runner_release_trace(runner);
    if (printer.failed)
        return REEL_REFUSE(runner, REEL_ERROR_IO, "the trace could not be written");
    return REEL_OK;
}
