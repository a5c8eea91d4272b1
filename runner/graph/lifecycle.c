/* The hooks around a system's runs. Each is called unlocked, and its commands apply at once. */
#include "runner/graph/call.h"

static reel_call begin_hook(reel_linker *linker, const reel_system *system, reel_error *failure)
{
    return (reel_call){.context = {.user = system->desc.user,
                                   .manager = linker->manager,
                                   .slice = ++linker->last_slice,
                                   .time = linker->time},
                       .system = system,
                       .deferred = &linker->hook_commands,
                       .order = linker->last_slice,
                       .failure = failure};
}

static void end_hook(const reel_call *call)
{
    size_t count = SIZE_MAX;
    (void)reel_deferred_apply(call->deferred, &count,
                              call->failure->status == REEL_OK ? call->failure : NULL);
}

static void call_hook(reel_linker *linker, const reel_system *system, void (*hook)(reel_context *),
                      double step, reel_error *failure)
{
    if (!hook)
        return;
    reel_call call = begin_hook(linker, system, failure);
    call.context.step = step;
    hook(&call.context);
    end_hook(&call);
}

void reel_lifecycle_update(reel_linker *linker, reel_error *failure)
{
    reel_order_update(linker);
    for (size_t at = 0; at < linker->order.count; at++) {
        reel_system *system = linker->order.items[at];
        if (!system->is_initialized)
            call_hook(linker, system, system->desc.initialize, 0, failure);
        system->is_initialized = true;
    }
    linker->has_hooks_due = false;
    for (size_t at = 0; at < linker->order.count; at++) {
        reel_system *system = linker->order.items[at];
        if (!system->desc.relink)
            continue;
        linker->has_hooks_due = true;
        if (reel_system_is_linked(system) == system->was_linked)
            continue;
        system->was_linked = !system->was_linked;
        reel_call call = begin_hook(linker, system, failure);
        system->desc.relink(&call.context, system->was_linked);
        end_hook(&call);
    }
}

void reel_lifecycle_clean_up(reel_linker *linker, const reel_system *system, double step,
                             reel_error *failure)
{
    call_hook(linker, system, system->desc.cleanup, step, failure);
}

void reel_lifecycle_tear_down(reel_linker *linker, const reel_system *system, reel_error *failure)
{
    linker->is_running = true;
    if (system->is_initialized)
        call_hook(linker, system, system->desc.teardown, 0, failure);
    linker->is_running = false;
}
