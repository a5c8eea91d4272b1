/* From the ordered systems to the steps that a pass or a unit goes through. */
#include "runner/graph/linker.h"

enum {
    MAX_LEVEL_STEPS = 64 /* Keeps a level's tasks within one loop. */
};

static reel_step make_step(reel_system *system, size_t query)
{
    reel_query *own = system->queries.items[query].query;
    return (reel_step){.system = system,
                       .query = own,
                       .query_bit = own ? own->bit : 0,
                       .query_number = (uint32_t)query,
                       .system_id = system->node.id};
}

/* Commands apply after a parallel phase, and after each system of a serial one. */
static void mark_command_points(reel_steps *steps)
{
    for (size_t at = 0; at < steps->count; at++) {
        reel_step *step = &steps->items[at];
        const reel_graph_node *phase = step->system->phase;
        step->applies_commands =
            at + 1 == steps->count || step[1].system->phase != phase ||
            (phase->phase_kind == REEL_PHASE_SERIAL && step[1].system != step->system);
        step->ends_level = step->applies_commands;
    }
}

/* Slices cut across allocations, so for units a chunk component is as good as shared. */
static bool is_unit_local(const reel_system *system)
{
    return !system->needs_flushing_thread && !system->is_exclusive && !system->writes_chunks;
}

/* Returns whether they have changed. */
static bool list_unit_steps(reel_linker *linker, reel_steps *steps, bool prepares)
{
    size_t count = 0;
    bool changed = false;
    for (size_t at = 0; at < linker->order.count; at++) {
        reel_system *system = linker->order.items[at];
        if (system->desc.scope != REEL_SCOPE_UNIT || !system->desc.run ||
            system->prepares != prepares || !reel_system_is_on(linker, system))
            continue;
        for (size_t query = 0; query < system->queries.count; query++, count++) {
            changed |= count >= steps->count || steps->items[count].system_id != system->node.id;
            steps->items[count] = make_step(system, query);
        }
    }
    changed |= count != steps->count;
    steps->count = count;
    return changed;
}

bool reel_make_unit_steps(reel_linker *linker)
{
    reel_order_update(linker);
    reel_steps *steps = &linker->unit_steps;
    bool changed = list_unit_steps(linker, &linker->prepare_steps, true);
    changed |= list_unit_steps(linker, steps, false);
    const size_t count = linker->publish_step = steps->count;
    mark_command_points(steps);

    linker->has_one_unit_level = true;
    for (size_t at = count; at-- > 0;) {
        reel_step *step = &steps->items[at];
        if (step->system->desc.flags & REEL_SYSTEM_PUBLISHES)
            linker->publish_step = at;
        step->is_unit_local = is_unit_local(step->system);
        if (at + 1 < count) {
            step->ends_level |= step->is_unit_local != step[1].is_unit_local;
            linker->has_one_unit_level &= !step->ends_level;
        }
    }
    linker->has_unit_steps = true;
    return changed;
}

static bool is_wanted(const reel_linker *linker, const reel_graph_node *wanted,
                      const reel_system *system)
{
    if (wanted == &system->node)
        return true;
    if (!wanted || wanted->kind != REEL_GRAPH_PIPELINE)
        return !(system->desc.flags & REEL_SYSTEM_ON_DEMAND) &&
               (!wanted || reel_graph_covers(wanted, system));
    for (size_t at = 0; at < wanted->members.count; at++)
        if (reel_graph_covers(reel_graph_find(linker, wanted->members.items[at]), system))
            return true;
    return false;
}

/* A reactive system begins a level, so that its collector has heard of all that went before. */
static bool can_join(const reel_linker *linker, const reel_step *level, const reel_step *step)
{
    const reel_system *system = step->system;
    if (system->needs_flushing_thread || system->desc.collector || step - level == MAX_LEVEL_STEPS)
        return false;
    for (; level != step; level++)
        if (level->system == system || level->system->needs_flushing_thread ||
            reel_order_relates(linker, &linker->precedes, level->system, system))
            return false;
    return true;
}

void reel_make_pass_steps(reel_linker *linker, const reel_graph_node *wanted)
{
    reel_order_update(linker);
    reel_steps *steps = &linker->pass_steps;
    steps->count = 0;
    for (size_t at = 0; at < linker->order.count; at++) {
        reel_system *system = linker->order.items[at];
        if (system->desc.scope == REEL_SCOPE_PASS && reel_system_is_on(linker, system) &&
            is_wanted(linker, wanted, system))
            for (size_t query = 0; query < system->queries.count; query++)
                steps->items[steps->count++] = make_step(system, query);
    }
    mark_command_points(steps);
    for (size_t at = 1, level = 0; at < steps->count; at++) {
        reel_step *last = &steps->items[at - 1];
        last->ends_level |= !can_join(linker, &steps->items[level], last + 1);
        if (last->ends_level)
            level = at;
    }
}
