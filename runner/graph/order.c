/* The order of the systems. Edges are added by falling strength: the constraints, then writers
 * before readers, then registration among what still conflicts. Keeping the transitive closure
 * shows at once whether an edge would close a cycle, in which case a weak one is left out. */
#include "runner/graph/linker.h"

enum {
    WORD_BITS = 64
};

static size_t row_words(size_t systems)
{
    return (systems + WORD_BITS - 1) / WORD_BITS;
}

static uint64_t *row_of(const reel_linker *linker, const reel_relation *relation,
                        const reel_system *system)
{
    return relation->items + system->number * row_words(linker->systems.count);
}

bool reel_order_relates(const reel_linker *linker, const reel_relation *relation,
                        const reel_system *first, const reel_system *second)
{
    const uint64_t word = row_of(linker, relation, first)[second->number / WORD_BITS];
    return (word >> second->number % WORD_BITS & 1) != 0;
}

static void relate(reel_linker *linker, reel_relation *relation, const reel_system *first,
                   const reel_system *second)
{
    const uint64_t bit = UINT64_C(1) << second->number % WORD_BITS;
    row_of(linker, relation, first)[second->number / WORD_BITS] |= bit;
}

static bool precedes(const reel_linker *linker, const reel_system *first, const reel_system *second)
{
    return reel_order_relates(linker, &linker->precedes, first, second);
}

bool reel_order_reserve(reel_linker *linker, size_t systems)
{
    const size_t words = systems * row_words(systems);
    return REEL_ARRAY_RESERVE(&linker->allocator, &linker->order, systems) &&
           REEL_ARRAY_RESERVE(&linker->allocator, &linker->edges, words) &&
           REEL_ARRAY_RESERVE(&linker->allocator, &linker->precedes, words);
}

/* False if the edge would close a cycle. */
static bool add_edge(reel_linker *linker, const reel_system *first, const reel_system *second)
{
    if (precedes(linker, second, first))
        return false;
    if (precedes(linker, first, second))
        return true;
    relate(linker, &linker->edges, first, second);
    const uint64_t *followers = row_of(linker, &linker->precedes, second);
    for (size_t at = 0; at < linker->systems.count; at++) {
        const reel_system *earlier = linker->systems.items[at];
        if (earlier != first && !precedes(linker, earlier, first))
            continue;
        relate(linker, &linker->precedes, earlier, second);
        uint64_t *row = row_of(linker, &linker->precedes, earlier);
        for (size_t word = 0; word < row_words(linker->systems.count); word++)
            row[word] |= followers[word];
    }
    return true;
}

/* `second` precedes `first` already, so the edges lead from one to the other. */
static reel_status refuse_cycle(reel_linker *linker, const reel_system *first,
                                const reel_system *second)
{
    reel_error *error = &linker->reporter.error;
    reel_error_set(error, REEL_ERROR_CYCLE, "linker: the order of systems has a cycle: \"%s\"",
                   first->node.name);
    for (const reel_system *member = second; member != first;) {
        reel_error_set(error, REEL_ERROR_CYCLE, "%s -> \"%s\"", error->message, member->node.name);
        reel_system *const *next = linker->systems.items;
        while (!reel_order_relates(linker, &linker->edges, member, *next) ||
               (*next != first && !precedes(linker, *next, first)))
            next++;
        member = *next;
    }
    return REEL_FAIL(error, REEL_ERROR_CYCLE, "%s -> \"%s\"", error->message, first->node.name);
}

static reel_status constrain_systems(reel_linker *linker, const reel_system *first,
                                     const reel_system *second)
{
    if (first == second)
        return refuse_cycle(linker, first, first);
    if (first->phase->phase_rank > second->phase->phase_rank)
        return REEL_REFUSE(linker, REEL_ERROR_CYCLE,
                           "\"%s\" cannot precede \"%s\", since phase \"%s\" follows "
                           "phase \"%s\"",
                           first->node.name, second->node.name, first->phase->name,
                           second->phase->name);
    if (first->phase == second->phase && !add_edge(linker, first, second))
        return refuse_cycle(linker, first, second);
    return REEL_OK;
}

/* A group may span phases, so its constraints hold within each phase only. */
static reel_status constrain(reel_linker *linker, const reel_graph_node *first,
                             const reel_graph_node *second)
{
    if (!first || !second || first->kind > REEL_GRAPH_GROUP || second->kind > REEL_GRAPH_GROUP)
        return REEL_OK;
    if (first->kind == REEL_GRAPH_SYSTEM && second->kind == REEL_GRAPH_SYSTEM)
        return constrain_systems(linker, (const reel_system *)first, (const reel_system *)second);
    reel_system *const *systems = linker->systems.items;
    for (size_t a = 0; a < linker->systems.count; a++) {
        if (!reel_graph_covers(first, systems[a]))
            continue;
        for (size_t b = 0; b < linker->systems.count; b++)
            if (a != b && systems[a]->phase == systems[b]->phase &&
                reel_graph_covers(second, systems[b]))
                REEL_TRY(constrain_systems(linker, systems[a], systems[b]));
    }
    return REEL_OK;
}

reel_status reel_order_check(reel_linker *linker)
{
    const size_t words = linker->systems.count * row_words(linker->systems.count);
    for (size_t word = 0; word < words; word++)
        linker->edges.items[word] = linker->precedes.items[word] = 0;
    for (size_t at = 0; at < linker->nodes.count; at++) {
        const reel_graph_node *node = linker->nodes.items[at];
        for (size_t name = 0; name < node->before.count; name++)
            REEL_TRY(constrain(linker, node, reel_graph_find(linker, node->before.items[name])));
        for (size_t name = 0; name < node->after.count; name++)
            REEL_TRY(constrain(linker, reel_graph_find(linker, node->after.items[name]), node));
    }
    return REEL_OK;
}

enum {
    READS = 1,
    WRITES = 2
};

/* As bits, what another system does with all that one writes. */
static unsigned usage_of_writes(const reel_system *writer, const reel_system *other)
{
    unsigned found = 0;
    for (size_t a = 0; a < writer->uses.count; a++)
        for (size_t b = 0; writer->uses.items[a].writes && b < other->uses.count; b++)
            if (reel_uses_overlap(writer->uses.items[a], other->uses.items[b]))
                found |= other->uses.items[b].writes ? WRITES : READS;
    return found;
}

static void put_writer_first(reel_linker *linker, const reel_system *older,
                             const reel_system *newer)
{
    const bool older_feeds = usage_of_writes(older, newer) & READS;
    const bool newer_feeds = usage_of_writes(newer, older) & READS;
    if (older_feeds && !newer_feeds)
        (void)add_edge(linker, older, newer);
    else if (newer_feeds && !older_feeds)
        (void)add_edge(linker, newer, older);
}

static void put_older_first(reel_linker *linker, const reel_system *older, const reel_system *newer)
{
    if (usage_of_writes(older, newer) != 0 || usage_of_writes(newer, older) != 0)
        (void)add_edge(linker, older, newer);
}

/* Near pairs come first, so that far ones are mostly implied by then. */
static void each_unordered_pair(reel_linker *linker,
                                void (*decide)(reel_linker *, const reel_system *,
                                               const reel_system *))
{
    for (size_t later = 1; later < linker->systems.count; later++) {
        const reel_system *newer = linker->systems.items[later];
        for (size_t earlier = later; earlier-- > 0;) {
            const reel_system *older = linker->systems.items[earlier];
            if (older->phase == newer->phase && older->desc.scope == newer->desc.scope &&
                !precedes(linker, older, newer) && !precedes(linker, newer, older))
                decide(linker, older, newer);
        }
    }
}

static bool is_ready(const reel_linker *linker, const reel_system *system)
{
    for (size_t at = 0; at < linker->systems.count; at++)
        if (!linker->systems.items[at]->is_placed &&
            precedes(linker, linker->systems.items[at], system))
            return false;
    return true;
}

/* Of the systems that wait for no other, the oldest in the earliest phase. */
static reel_system *next_system(const reel_linker *linker)
{
    reel_system *best = NULL;
    for (size_t at = 0; at < linker->systems.count; at++) {
        reel_system *system = linker->systems.items[at];
        if (!system->is_placed && (!best || system->phase->phase_rank < best->phase->phase_rank) &&
            is_ready(linker, system))
            best = system;
    }
    return best;
}

void reel_order_update(reel_linker *linker)
{
    if (linker->is_ordered)
        return;
    (void)reel_order_check(linker); /* Each system passed it when it was added. */
    each_unordered_pair(linker, put_writer_first);
    each_unordered_pair(linker, put_older_first);
    for (size_t at = 0; at < linker->systems.count; at++)
        linker->systems.items[at]->is_placed = false;
    linker->order.count = 0;
    for (reel_system *next; (next = next_system(linker)) != NULL; next->is_placed = true)
        linker->order.items[linker->order.count++] = next;
    linker->is_ordered = true;
}
