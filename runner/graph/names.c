/* The one namespace of systems, groups, phases, pipelines and resources. */
#include "runner/graph/linker.h"

static const char *kind_name(reel_graph_kind kind)
{
    static const char *const names[] = {"system", "group", "phase", "pipeline", "resource"};
    return names[kind];
}

static size_t node_size(reel_graph_kind kind)
{
    return kind == REEL_GRAPH_SYSTEM ? sizeof(reel_system) : sizeof(reel_graph_node);
}

reel_graph_node *reel_graph_find(const reel_linker *linker, const char *name)
{
    for (size_t at = 0; name && at < linker->nodes.count; at++)
        if (strcmp(linker->nodes.items[at]->name, name) == 0)
            return linker->nodes.items[at];
    return NULL;
}

reel_graph_node *reel_graph_find_id(const reel_linker *linker, uint32_t id)
{
    for (size_t at = 0; at < linker->nodes.count; at++)
        if (linker->nodes.items[at]->id == id)
            return linker->nodes.items[at];
    return NULL;
}

reel_status reel_graph_require(reel_linker *linker, const char *name, reel_graph_kind kind,
                               reel_graph_node **out)
{
    if (!name)
        return REEL_REFUSE(linker, REEL_ERROR_ARGUMENT, "the name of a %s is null",
                           kind_name(kind));
    *out = reel_graph_find(linker, name);
    if (!*out || (*out)->kind != kind)
        return REEL_REFUSE(linker, REEL_ERROR_NOT_FOUND, "no %s is named \"%s\"", kind_name(kind),
                           name);
    return REEL_OK;
}

reel_status reel_graph_add(reel_linker *linker, const char *name, reel_graph_kind kind,
                           reel_graph_node **out)
{
    if (!name || !*name)
        return REEL_REFUSE(linker, REEL_ERROR_ARGUMENT, "a %s needs a name", kind_name(kind));
    if (linker->is_running || linker->is_in_pass)
        return REEL_REFUSE(linker, REEL_ERROR_PHASE,
                           "cannot add %s \"%s\" during a flush or an unfinished pass",
                           kind_name(kind), name);
    const reel_graph_node *holder = reel_graph_find(linker, name);
    if (holder)
        return REEL_REFUSE(linker, REEL_ERROR_DUPLICATE, "a %s is named \"%s\" already",
                           kind_name(holder->kind), name);

    reel_graph_node *node = reel_allocate_zeroed(&linker->allocator, 1, node_size(kind));
    char *copy = reel_string_copy(&linker->allocator, name);
    if (!node || !copy || !REEL_ARRAY_PUSH(&linker->allocator, &linker->nodes, node)) {
        reel_string_release(&linker->allocator, copy);
        reel_release(&linker->allocator, node, node_size(kind));
        return REEL_OUT_OF_MEMORY(linker);
    }
    *node =
        (reel_graph_node){.name = copy, .kind = kind, .id = ++linker->last_id, .is_enabled = true};
    linker->is_ordered = linker->has_unit_steps = false;
    *out = node;
    return REEL_OK;
}

reel_status reel_graph_copy_names(reel_linker *linker, reel_graph_names *names,
                                  const char *const *given)
{
    for (; given && *given; given++) {
        char *copy = reel_string_copy(&linker->allocator, *given);
        if (!copy || !REEL_ARRAY_PUSH(&linker->allocator, names, copy)) {
            reel_string_release(&linker->allocator, copy);
            return REEL_OUT_OF_MEMORY(linker);
        }
    }
    return REEL_OK;
}

reel_status reel_graph_constrain(reel_linker *linker, reel_graph_node *node, const char *group,
                                 const char *const *before, const char *const *after)
{
    if (group)
        REEL_TRY(reel_graph_require(linker, group, REEL_GRAPH_GROUP, &node->group));
    if (node->group == node)
        return REEL_REFUSE(linker, REEL_ERROR_CYCLE, "group \"%s\" would be in itself", node->name);
    REEL_TRY(reel_graph_copy_names(linker, &node->before, before));
    return reel_graph_copy_names(linker, &node->after, after);
}

static void release_names(reel_linker *linker, reel_graph_names *names)
{
    for (size_t at = 0; at < names->count; at++)
        reel_string_release(&linker->allocator, names->items[at]);
    REEL_ARRAY_RELEASE(&linker->allocator, names);
}

void reel_graph_remove(reel_linker *linker, reel_graph_node *node)
{
    REEL_ARRAY_REMOVE(&linker->nodes, node);
    linker->is_ordered = linker->has_unit_steps = false;

    if (node->kind == REEL_GRAPH_SYSTEM)
        reel_system_release(linker, (reel_system *)node);
    release_names(linker, &node->before);
    release_names(linker, &node->after);
    release_names(linker, &node->members);
    reel_string_release(&linker->allocator, node->name);
    reel_release(&linker->allocator, node, node_size(node->kind));
}

bool reel_graph_covers(const reel_graph_node *node, const reel_system *system)
{
    for (const reel_graph_node *around = &system->node; around; around = around->group)
        if (around == node)
            return true;
    return node == system->phase;
}
