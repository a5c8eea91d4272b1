/* Making a system from its description, and working out where it may run. */
#include "runner/graph/linker.h"

enum {
    KNOWN_FLAGS = REEL_SYSTEM_FLUSHING_THREAD | REEL_SYSTEM_ON_DEMAND | REEL_SYSTEM_PUBLISHES
};

/* What is wrong with a description, or NULL. */
static const char *find_problem(const reel_system_desc *desc)
{
    if ((desc->query_count > 0 && !desc->queries) || (desc->resource_count > 0 && !desc->resources))
        return "has a count of queries or resources, but no list";
    if ((desc->flags & ~(uint32_t)KNOWN_FLAGS) != 0)
        return "has an unknown flag";
    if (!desc->run && !desc->initialize && !desc->relink && !desc->cleanup && !desc->teardown)
        return "has no function";
    if (desc->filter && !desc->collector)
        return "has a filter but no collector";
    if (desc->scope == REEL_SCOPE_PASS)
        return desc->flags & REEL_SYSTEM_PUBLISHES ? "publishes, but is not a unit system" : NULL;
    if (desc->scope != REEL_SCOPE_UNIT)
        return "has an unknown scope";
    if (desc->collector || desc->cleanup || desc->flags & REEL_SYSTEM_ON_DEMAND)
        return "is a unit system, so it cannot be reactive, clean up or run on demand";
    if (desc->phase && strcmp(desc->phase, REEL_PHASE_EVALUATE) != 0 &&
        strcmp(desc->phase, REEL_PHASE_FINALIZE) != 0 &&
        strcmp(desc->phase, REEL_PHASE_INSTANTIATE) != 0)
        return "is a unit system, so its phase must be instantiate, evaluate or finalize";
    return NULL;
}

static reel_status add_use(reel_linker *linker, reel_system *system, reel_system_use use)
{
    const reel_component_type *type = reel_type_of(linker->manager, use.component);
    system->is_exclusive |= use.writes && (!type || reel_type_is_shared(type));
    system->writes_chunks |= use.writes && type && type->desc.storage == REEL_STORAGE_CHUNK;
    for (size_t at = 0; at < system->uses.count; at++) {
        if (reel_uses_overlap(system->uses.items[at], use)) {
            system->uses.items[at].writes |= use.writes;
            return REEL_OK;
        }
    }
    return REEL_ARRAY_PUSH(&linker->allocator, &system->uses, use) ? REEL_OK
                                                                   : REEL_OUT_OF_MEMORY(linker);
}

static reel_status add_query(reel_linker *linker, reel_system *system, const reel_query_desc *desc)
{
    if (!REEL_ARRAY_RESERVE(&linker->allocator, &system->queries, system->queries.count + 1))
        return REEL_OUT_OF_MEMORY(linker);
    reel_query *query = NULL;
    const reel_status status = desc ? reel_query_create(linker->manager, desc, &query) : REEL_OK;
    if (status != REEL_OK)
        return REEL_FAIL(&linker->reporter.error, status, "system \"%s\": %s", system->node.name,
                         reel_manager_message(linker->manager));
    system->queries.items[system->queries.count++] = (reel_system_query){.query = query};
    for (uint32_t at = 0; query && at < query->term_count; at++) {
        const reel_query_term term = query->terms[at];
        if (term.match != REEL_NONE)
            REEL_TRY(add_use(linker, system,
                             (reel_system_use){NULL, term.component, term.access == REEL_WRITE}));
    }
    return REEL_OK;
}

static reel_status add_queries(reel_linker *linker, reel_system *system,
                               const reel_system_desc *desc)
{
    if (desc->query_count == 0) {
        const reel_query_desc everything = reel_query_defaults();
        return add_query(linker, system, desc->collector ? &everything : NULL);
    }
    /* The host's array has the stride of the descriptions that it was compiled with. */
    const char *next = (const char *)desc->queries;
    for (size_t at = 0; at < desc->query_count; at++, next += desc->queries->size)
        REEL_TRY(add_query(linker, system, (const reel_query_desc *)next));
    return REEL_OK;
}

static reel_status add_resources(reel_linker *linker, reel_system *system,
                                 const reel_system_desc *desc)
{
    for (size_t at = 0; at < desc->resource_count; at++) {
        if ((unsigned)desc->resources[at].access > REEL_WRITE)
            return REEL_FAIL(&linker->reporter.error, REEL_ERROR_ARGUMENT,
                             "system \"%s\" has an unknown access to a resource", desc->name);
        reel_graph_node *node = NULL;
        REEL_TRY(reel_graph_require(linker, desc->resources[at].name, REEL_GRAPH_RESOURCE, &node));
        REEL_TRY(
            add_use(linker, system,
                    (reel_system_use){node, .writes = desc->resources[at].access == REEL_WRITE}));
    }
    return REEL_OK;
}

static reel_status register_system(reel_linker *linker, reel_system *system)
{
    size_t steps = system->queries.count;
    for (size_t at = 0; at < linker->systems.count; at++)
        steps += linker->systems.items[at]->queries.count;
    system->number = (uint32_t)linker->systems.count;
    if (!reel_order_reserve(linker, linker->systems.count + 1) ||
        !REEL_ARRAY_RESERVE(&linker->allocator, &linker->pass_steps, steps) ||
        !REEL_ARRAY_RESERVE(&linker->allocator, &linker->prepare_steps, steps) ||
        !REEL_ARRAY_RESERVE(&linker->allocator, &linker->unit_steps, steps) ||
        !REEL_ARRAY_PUSH(&linker->allocator, &linker->systems, system))
        return REEL_OUT_OF_MEMORY(linker);
    return reel_order_check(linker);
}

static reel_status build(reel_linker *linker, reel_system *system, const reel_system_desc *desc)
{
    const char *fault = find_problem(desc);
    if (fault)
        return REEL_FAIL(&linker->reporter.error, REEL_ERROR_ARGUMENT, "system \"%s\" %s",
                         desc->name, fault);
    reel_graph_node *phase = NULL;
    REEL_TRY(reel_graph_require(linker, desc->phase ? desc->phase : REEL_PHASE_EVALUATE,
                                REEL_GRAPH_PHASE, &phase));
    if (desc->collector && desc->collector->manager != linker->manager)
        return REEL_FAIL(&linker->reporter.error, REEL_ERROR_ARGUMENT,
                         "system \"%s\" has another manager's collector", desc->name);
    if (desc->collector)
        desc->collector->systems++;
    const bool is_serial = phase->phase_kind == REEL_PHASE_SERIAL;
    system->phase = phase;
    system->needs_flushing_thread = is_serial || desc->flags & REEL_SYSTEM_FLUSHING_THREAD;
    system->runs_unlocked = is_serial && desc->query_count == 0 && !desc->collector;
    system->prepares =
        desc->scope == REEL_SCOPE_UNIT && strcmp(phase->name, REEL_PHASE_INSTANTIATE) == 0;
    system->desc = *desc;
    system->desc.name = system->desc.phase = system->desc.group = NULL;
    system->desc.before = system->desc.after = NULL;
    system->desc.queries = NULL;
    system->desc.resources = NULL;

    REEL_TRY(reel_graph_constrain(linker, &system->node, desc->group, desc->before, desc->after));
    REEL_TRY(add_resources(linker, system, desc));
    REEL_TRY(add_queries(linker, system, desc));
    return register_system(linker, system);
}

/* Passes and units run apart, so an order between their systems cannot hold. A program may still
 * queue the pass itself, so this is a warning and not a refusal. */
static void warn_of_mixed_scopes(reel_linker *linker, const reel_system *system,
                                 const reel_graph_names *names)
{
    for (size_t at = 0; at < names->count; at++) {
        const reel_graph_node *node = reel_graph_find(linker, names->items[at]);
        if (!node || node->kind != REEL_GRAPH_SYSTEM ||
            ((const reel_system *)node)->desc.scope == system->desc.scope)
            continue;
        reel_error_set(&linker->reporter.error, REEL_OK,
                       "system \"%s\" is ordered against \"%s\", but only one has REEL_SCOPE_UNIT: "
                       "the other runs only in a pass that is queued",
                       system->node.name, node->name);
        const reel_log *log = &linker->manager->desc.log;
        if (log->write)
            log->write(log->context, linker->reporter.error.message);
    }
}

reel_status reel_linker_add_system(reel_linker *linker, const reel_system_desc *desc)
{
    if (!linker)
        return REEL_ERROR_ARGUMENT;
    reel_system_desc own = reel_system_defaults();
    REEL_TRY(reel_desc_read(&own, desc, "reel_system_desc", &linker->reporter.error));
    reel_graph_node *node = NULL;
    REEL_TRY(reel_graph_add(linker, own.name, REEL_GRAPH_SYSTEM, &node));
    const reel_status status = build(linker, (reel_system *)node, &own);
    if (status == REEL_OK) {
        warn_of_mixed_scopes(linker, (reel_system *)node, &node->before);
        warn_of_mixed_scopes(linker, (reel_system *)node, &node->after);
    } else {
        reel_graph_remove(linker, node);
    }
    linker->has_hooks_due = true;
    return status;
}

void reel_system_release(reel_linker *linker, reel_system *system)
{
    REEL_ARRAY_REMOVE(&linker->systems, system);
    for (uint32_t at = 0; at < linker->systems.count; at++)
        linker->systems.items[at]->number = at;
    if (system->desc.collector)
        system->desc.collector->systems--;
    /* A query that cannot be freed now goes with its manager. */
    for (size_t at = 0; at < system->queries.count; at++)
        (void)reel_query_destroy(system->queries.items[at].query);
    REEL_ARRAY_RELEASE(&linker->allocator, &system->queries);
    REEL_ARRAY_RELEASE(&linker->allocator, &system->uses);
    REEL_ARRAY_RELEASE(&linker->manager->allocator, &system->gathered);
}

bool reel_system_is_linked(const reel_system *system)
{
    for (size_t at = 0; at < system->desc.query_count; at++)
        if (reel_query_most(system->queries.items[at].query) > 0)
            return true;
    return system->desc.query_count == 0;
}

bool reel_system_is_on(const reel_linker *linker, const reel_system *system)
{
    for (const reel_graph_node *node = &system->node; node; node = node->group)
        if (!node->is_enabled)
            return false;
    return system->phase->is_enabled && (system->desc.execution_mask & linker->execution_mask) != 0;
}
