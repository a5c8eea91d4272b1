/* The hooks around a system's runs. Each is called unlocked, and its commands apply at once. */
#include "runner/graph/call.h"

static reel_call begin_hook(reel_linker *linker, const reel_system *system, reel_error *failure)
{
    reel_call call = {.context = reel_context_begin(linker),
                      .system = system,
                      .deferred = &linker->hook_commands,
                      .failure = failure};
    call.context.user = system->desc.user;
    call.order = call.context.slice;
    return call;
}

static void end_hook(const reel_call *call)
{
    (void)reel_deferred_apply(call->deferred, &(size_t){SIZE_MAX},
                              reel_first_failure(call->failure));
}

void reel_lifecycle_call(reel_linker *linker, const reel_system *system,
                         void (*hook)(reel_context *), double step, reel_error *failure)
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
            reel_lifecycle_call(linker, system, system->desc.initialize, 0, failure);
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

void reel_lifecycle_tear_down(reel_linker *linker, const reel_system *system)
{
    linker->is_running = true;
    if (system->is_initialized)
        reel_lifecycle_call(linker, system, system->desc.teardown, 0, &(reel_error){0});
    linker->is_running = false;
}
