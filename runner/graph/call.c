/* What a system can ask of its context. It has no status to return, so the flush reports for it. */
#include "runner/graph/call.h"

reel_commands *reel_context_commands(reel_context *context)
{
    if (!context)
        return NULL;
    const reel_call *call = (const reel_call *)context;
    reel_commands *commands = reel_deferred_record(call->deferred, context->thread, call->order);
    if (!commands)
        reel_error_set(reel_first_failure(call->failure), REEL_ERROR_MEMORY,
                       "system \"%s\": no memory for its commands", call->system->node.name);
    return commands;
}

static void *find_resource(const reel_context *context, const char *name, bool writes)
{
    if (!context)
        return NULL;
    const reel_call *call = (const reel_call *)context;
    for (size_t at = 0; name && at < call->system->uses.count; at++) {
        const reel_system_use *use = &call->system->uses.items[at];
        if (use->resource && strcmp(use->resource->name, name) == 0 && (use->writes || !writes))
            return use->resource->resource;
    }
    reel_error_set(reel_first_failure(call->failure), REEL_ERROR_ACCESS,
                   "system \"%s\" did not declare that it %s resource \"%s\"",
                   call->system->node.name, writes ? "writes" : "reads", name ? name : "(null)");
    return NULL;
}

const void *reel_context_read_resource(reel_context *context, const char *name)
{
    return find_resource(context, name, false);
}

void *reel_context_write_resource(reel_context *context, const char *name)
{
    return find_resource(context, name, true);
}

void *reel_context_scratch(reel_context *context, size_t size)
{
    reel_scratch *scratch = context ? ((reel_call *)context)->scratch : NULL;
    if (!scratch || size > scratch->size || !scratch->memory)
        return NULL;
    size = reel_align_up(size, REEL_SCRATCH_ALIGNMENT);
    uint64_t used = ck_pr_load_64(&scratch->used);
    while (size <= scratch->size - used) {
        if (!context->staged)
            scratch->used = used + size;
        else if (!ck_pr_cas_64_value(&scratch->used, used, used + size, &used))
            continue;
        return scratch->memory + used;
    }
    return NULL;
}

void reel_context_yield(reel_context *context)
{
    if (context)
        ((reel_call *)context)->yielded = true;
}

void reel_context_fail(reel_context *context, reel_status status, const char *message)
{
    if (!context || status == REEL_OK)
        return;
    reel_call *call = (reel_call *)context;
    call->has_failed = true;
    reel_error_set(reel_first_failure(call->failure), status, "system \"%s\": %s",
                   call->system->node.name, message ? message : reel_status_name(status));
}

bool reel_scratch_reserve(const reel_allocator *allocator, reel_scratch *scratch, size_t size)
{
    if (size <= scratch->size)
        return true;
    char *memory = reel_allocate(allocator, size, REEL_CACHE_LINE);
    if (!memory)
        return false;
    reel_release(allocator, scratch->memory, scratch->size);
    *scratch = (reel_scratch){.memory = memory, .size = size};
    return true;
}
