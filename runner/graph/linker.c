/* A linker's life, and adding, switching and removing what is in it. */
#include "runner/graph/linker.h"

enum {
    BUILT_IN_PHASES = 4
};

static reel_status add_built_in_phases(reel_linker *linker)
{
    REEL_TRY(reel_linker_add_phase(linker, REEL_PHASE_SPAWN, REEL_PHASE_SERIAL, NULL));
    REEL_TRY(reel_linker_add_phase(linker, REEL_PHASE_INSTANTIATE, REEL_PHASE_SERIAL, NULL));
    REEL_TRY(reel_linker_add_phase(linker, REEL_PHASE_EVALUATE, REEL_PHASE_PARALLEL, NULL));
    return reel_linker_add_phase(linker, REEL_PHASE_FINALIZE, REEL_PHASE_SERIAL, NULL);
}

reel_status reel_linker_create(const reel_manager_desc *desc, reel_linker **out, reel_error *error)
{
    if (!out)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "linker: the pointer to receive it is null");
    *out = NULL;
    reel_manager *manager = NULL;
    REEL_TRY(reel_manager_create(desc, &manager, error));
    reel_linker *linker = reel_allocate_zeroed(&manager->desc.allocator, 1, sizeof *linker);
    if (!linker) {
        reel_manager_destroy(manager);
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "linker: out of memory");
    }
    linker->reporter.name = "linker";
    linker->manager = manager;
    linker->allocator = manager->desc.allocator;
    linker->execution_mask = UINT64_MAX;
    if (!reel_deferred_init(&linker->hook_commands, manager, 1) ||
        add_built_in_phases(linker) != REEL_OK) {
        reel_linker_destroy(linker);
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "linker: out of memory");
    }
    *out = linker;
    return REEL_OK;
}

void reel_linker_destroy(reel_linker *linker)
{
    if (!linker)
        return;
    for (size_t at = linker->systems.count; at-- > 0;)
        reel_lifecycle_tear_down(linker, linker->systems.items[at]);
    while (linker->nodes.count > 0)
        reel_graph_remove(linker, linker->nodes.items[linker->nodes.count - 1]);

    const reel_allocator allocator = linker->allocator;
    REEL_ARRAY_RELEASE(&allocator, &linker->nodes);
    REEL_ARRAY_RELEASE(&allocator, &linker->systems);
    REEL_ARRAY_RELEASE(&allocator, &linker->order);
    REEL_ARRAY_RELEASE(&allocator, &linker->edges);
    REEL_ARRAY_RELEASE(&allocator, &linker->precedes);
    REEL_ARRAY_RELEASE(&allocator, &linker->pass_steps);
    REEL_ARRAY_RELEASE(&allocator, &linker->prepare_steps);
    REEL_ARRAY_RELEASE(&allocator, &linker->unit_steps);
    reel_deferred_release(&linker->hook_commands);
    reel_manager_destroy(linker->manager);
    reel_release(&allocator, linker, sizeof *linker);
}

reel_manager *reel_linker_manager(const reel_linker *linker)
{
    return linker ? linker->manager : NULL;
}

const char *reel_linker_message(const reel_linker *linker)
{
    return linker ? linker->reporter.error.message : "the linker is null";
}

reel_status reel_linker_add_group(reel_linker *linker, const reel_system_group_desc *desc)
{
    if (!linker)
        return REEL_ERROR_ARGUMENT;
    reel_system_group_desc own = reel_system_group_defaults();
    REEL_TRY(reel_desc_read(&own, desc, "reel_system_group_desc", &linker->reporter.error));
    reel_graph_node *node = NULL;
    REEL_TRY(reel_graph_add(linker, own.name, REEL_GRAPH_GROUP, &node));
    /* It has no members yet, so its constraints cannot form a cycle. */
    const reel_status status = reel_graph_constrain(linker, node, own.group, own.before, own.after);
    if (status != REEL_OK)
        reel_graph_remove(linker, node);
    return status;
}

reel_status reel_linker_add_phase(reel_linker *linker, const char *name, reel_phase_kind kind,
                                  const char *before)
{
    if (!linker)
        return REEL_ERROR_ARGUMENT;
    if (kind != REEL_PHASE_SERIAL && kind != REEL_PHASE_PARALLEL)
        return REEL_REFUSE(linker, REEL_ERROR_ARGUMENT, "%d is not a kind of phase", (int)kind);
    reel_graph_node *next = NULL;
    if (before)
        REEL_TRY(reel_graph_require(linker, before, REEL_GRAPH_PHASE, &next));
    reel_graph_node *phase = NULL;
    REEL_TRY(reel_graph_add(linker, name, REEL_GRAPH_PHASE, &phase));

    /* No rank is above the number of nodes that there have been, so the id comes last. */
    const uint32_t rank = next ? next->phase_rank : phase->id;
    for (size_t at = 0; at < linker->nodes.count; at++)
        if (linker->nodes.items[at]->phase_rank >= rank)
            linker->nodes.items[at]->phase_rank++;
    phase->phase_rank = rank;
    phase->phase_kind = kind;
    return REEL_OK;
}

/* Finds a system, group or phase. */
static reel_status require_systems(reel_linker *linker, const char *name, reel_graph_node **out)
{
    REEL_REQUIRE(linker, name, "a name");
    *out = reel_graph_find(linker, name);
    if (!*out || (*out)->kind > REEL_GRAPH_PHASE)
        return REEL_REFUSE(linker, REEL_ERROR_NOT_FOUND,
                           "no system, group or phase is named \"%s\"", name);
    return REEL_OK;
}

reel_status reel_linker_add_pipeline(reel_linker *linker, const char *name,
                                     const char *const *members)
{
    if (!linker)
        return REEL_ERROR_ARGUMENT;
    reel_graph_node *node = NULL;
    for (const char *const *member = members; member && *member; member++)
        REEL_TRY(require_systems(linker, *member, &node));
    REEL_TRY(reel_graph_add(linker, name, REEL_GRAPH_PIPELINE, &node));
    const reel_status status = reel_graph_copy_names(linker, &node->members, members);
    if (status != REEL_OK)
        reel_graph_remove(linker, node);
    return status;
}

reel_status reel_linker_add_resource(reel_linker *linker, const char *name, void *resource)
{
    if (!linker)
        return REEL_ERROR_ARGUMENT;
    reel_graph_node *node = NULL;
    REEL_TRY(reel_graph_add(linker, name, REEL_GRAPH_RESOURCE, &node));
    node->resource = resource;
    return REEL_OK;
}

static bool uses(const reel_graph_node *user, const reel_graph_node *node)
{
    for (size_t at = 0; at < user->members.count; at++)
        if (strcmp(user->members.items[at], node->name) == 0)
            return true;
    if (user->kind != REEL_GRAPH_SYSTEM)
        return user->group == node;
    const reel_system *system = (const reel_system *)user;
    for (size_t at = 0; at < system->uses.count; at++)
        if (system->uses.items[at].resource == node)
            return true;
    return reel_graph_covers(node, system);
}

static reel_status check_unused(reel_linker *linker, const reel_graph_node *node)
{
    if (node->id <= BUILT_IN_PHASES)
        return REEL_REFUSE(linker, REEL_ERROR_ARGUMENT, "cannot remove the built-in phase \"%s\"",
                           node->name);
    for (size_t at = 0; at < linker->nodes.count; at++)
        if (uses(linker->nodes.items[at], node))
            return REEL_REFUSE(linker, REEL_ERROR_ARGUMENT,
                               "cannot remove \"%s\", which \"%s\" uses", node->name,
                               linker->nodes.items[at]->name);
    return REEL_OK;
}

reel_status reel_linker_remove(reel_linker *linker, const char *name)
{
    if (!linker)
        return REEL_ERROR_ARGUMENT;
    REEL_REQUIRE(linker, name, "the name to remove");
    reel_graph_node *node = reel_graph_find(linker, name);
    if (!node)
        return REEL_REFUSE(linker, REEL_ERROR_NOT_FOUND, "nothing is named \"%s\"", name);
    const reel_system *system = node->kind == REEL_GRAPH_SYSTEM ? (reel_system *)node : NULL;
    const bool is_for_units = system && system->desc.scope == REEL_SCOPE_UNIT;
    if (linker->is_running || (linker->is_in_pass && !is_for_units))
        return REEL_REFUSE(linker, REEL_ERROR_PHASE,
                           "cannot remove \"%s\" during a flush or an unfinished pass", name);
    if (!system) {
        REEL_TRY(check_unused(linker, node));
    } else if (reel_is_locked(linker->manager)) {
        return REEL_REFUSE(linker, REEL_ERROR_LOCKED,
                           "cannot remove \"%s\" while the structure is locked", name);
    } else {
        reel_lifecycle_tear_down(linker, system);
    }
    reel_graph_remove(linker, node);
    return REEL_OK;
}

reel_status reel_linker_set_enabled(reel_linker *linker, const char *name, bool enabled)
{
    if (!linker)
        return REEL_ERROR_ARGUMENT;
    reel_graph_node *node = NULL;
    REEL_TRY(require_systems(linker, name, &node));
    node->is_enabled = enabled;
    linker->has_unit_steps = false;
    return REEL_OK;
}

reel_status reel_linker_set_execution_mask(reel_linker *linker, uint64_t mask)
{
    if (!linker)
        return REEL_ERROR_ARGUMENT;
    linker->execution_mask = mask;
    linker->has_unit_steps = false;
    return REEL_OK;
}

bool reel_linker_is_linked(const reel_linker *linker, const char *name)
{
    const reel_graph_node *node = linker ? reel_graph_find(linker, name) : NULL;
    return node && node->kind == REEL_GRAPH_SYSTEM &&
           reel_system_is_linked((const reel_system *)node);
}
