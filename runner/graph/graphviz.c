/* The system graph as Graphviz: a box for each phase, and in it its systems and their edges. */
#include "runner/graph/linker.h"
#include "runner/graph/printer.h"

/* Unit systems are rounded; those that are off or unlinked are grey. */
static void print_system(reel_printer *printer, const reel_linker *linker,
                         const reel_system *system)
{
    const bool runs = reel_system_is_on(linker, system) && reel_system_is_linked(system);
    reel_printer_format(printer, "        s%u [label=", system->number);
    reel_printer_name(printer, system->node.name);
    reel_printer_format(printer, "%s%s];\n",
                        system->desc.scope == REEL_SCOPE_UNIT ? ", style=rounded" : "",
                        runs ? "" : ", color=gray, fontcolor=gray");
}

/* Returns where the next phase begins. */
static size_t print_phase(reel_printer *printer, const reel_linker *linker, size_t first)
{
    reel_system *const *order = linker->order.items;
    const reel_graph_node *phase = order[first]->phase;
    reel_printer_format(printer, "    subgraph cluster_%u {\n        label=", phase->id);
    reel_printer_name(printer, phase->name);
    reel_printer_format(printer, ";\n");
    size_t end = first;
    for (; end < linker->order.count && order[end]->phase == phase; end++) {
        print_system(printer, linker, order[end]);
        for (size_t at = first; at < end; at++)
            if (reel_order_relates(linker, &linker->edges, order[at], order[end]))
                reel_printer_format(printer, "        s%u -> s%u;\n", order[at]->number,
                                    order[end]->number);
    }
    reel_printer_format(printer, "    }\n");
    if (first > 0)
        reel_printer_format(
            printer,
            "    s%u -> s%u [ltail=cluster_%u, lhead=cluster_%u, style=dashed, minlen=2];\n",
            order[first - 1]->number, order[first]->number, order[first - 1]->phase->id, phase->id);
    return end;
}

reel_status reel_linker_write_graph(reel_linker *linker, reel_writer writer)
{
    if (!linker)
        return REEL_ERROR_ARGUMENT;
    if (!writer.write)
        return REEL_REFUSE(linker, REEL_ERROR_ARGUMENT, "the writer has no function");
    reel_order_update(linker);
    reel_printer printer = {.writer = writer};
    reel_printer_format(&printer, "digraph systems {\n    compound=true;\n    node [shape=box];\n");
    for (size_t at = 0; at < linker->order.count;)
        at = print_phase(&printer, linker, at);
    reel_printer_format(&printer, "}\n");
    if (printer.failed)
        return REEL_REFUSE(linker, REEL_ERROR_IO, "the graph could not be written");
    return REEL_OK;
}
