#include "systems/authoring/compiler/conflicts.h"

enum {
    WORDS_PER_EDGE = 10 /* two positions, and four trees of twice the line's length */
};

static void raise_to(uint32_t *greatest, uint32_t number)
{
    if (*greatest < number)
        *greatest = number;
}

static void tree_add(reel_range_tree *tree, const uint32_t range[2], uint32_t number)
{
    size_t low = tree->length + range[0];
    for (size_t node = low; node > 0; node /= 2)
        raise_to(&tree->starting[node], number);
    for (size_t high = tree->length + range[1]; low < high; low /= 2, high /= 2) {
        if (low % 2 == 1)
            raise_to(&tree->covering[low++], number);
        if (high % 2 == 1)
            raise_to(&tree->covering[--high], number);
    }
}

static uint32_t tree_greatest(const reel_range_tree *tree, const uint32_t range[2])
{
    uint32_t greatest = 0;
    size_t low = tree->length + range[0];
    for (size_t node = low; node > 0; node /= 2)
        raise_to(&greatest, tree->covering[node]);
    for (size_t high = tree->length + range[1]; low < high; low /= 2, high /= 2) {
        if (low % 2 == 1)
            raise_to(&greatest, tree->starting[low++]);
        if (high % 2 == 1)
            raise_to(&greatest, tree->starting[--high]);
    }
    return greatest;
}

/* Sections that end together are kept in their order, so even one of no length takes a tick. */
static bool sort_by_time(const reel_builder *builder, reel_keyed_list *edges)
{
    if (!REEL_ARRAY_RESERVE(builder->scratch, edges, 2 * builder->sections.count))
        return false;
    for (uint32_t i = 0; i < builder->sections.count; i++) {
        const reel_placed_section *placed = &builder->sections.items[i];
        const reel_span span = reel_placed_span(builder, placed);
        edges->items[edges->count++] =
            (reel_keyed){span.from - (placed->start == placed->end), 2 * i};
        edges->items[edges->count++] = (reel_keyed){span.to + 1, 2 * i + 1};
    }
    return reel_keyed_sort(builder->scratch, edges);
}

/* Equal names have one address, which is all that the order needs. */
static bool sort_by_name(const reel_builder *builder, reel_keyed_list *edges)
{
    for (size_t i = 0; i < edges->count; i++) {
        const uint32_t property = builder->sections.items[edges->items[i].value / 2].property;
        edges->items[i].key =
            property != REEL_NO_INDEX ? (intptr_t)builder->layout->properties[property].name : 0;
    }
    return reel_keyed_sort(builder->scratch, edges);
}

/* Gives the edges their positions: the same one where both the key and the time, if known, are. */
static size_t rank(const reel_keyed_list *edges, const uint32_t *times, uint32_t *positions)
{
    uint32_t position = 0;
    for (size_t i = 1; i < edges->count; i++) {
        const reel_keyed edge = edges->items[i];
        const reel_keyed before = edges->items[i - 1];
        position += edge.key != before.key || (times && times[edge.value] != times[before.value]);
        positions[edge.value] = position;
    }
    return (size_t)position + 1;
}

bool reel_conflicts_prepare(const reel_builder *builder, reel_conflicts *conflicts)
{
    const size_t length = 2 * builder->sections.count;
    uint32_t *words =
        reel_allocate_zeroed(builder->scratch, WORDS_PER_EDGE * length, sizeof *words);
    if (!words)
        return false;
    *conflicts = (reel_conflicts){.by_time = words,
                                  .by_name = words + length,
                                  .sequences = {0, words + 2 * length, words + 4 * length},
                                  .values = {0, words + 6 * length, words + 8 * length}};
    reel_keyed_list edges = {0};
    if (!sort_by_time(builder, &edges))
        return false;
    conflicts->sequences.length = rank(&edges, NULL, conflicts->by_time);
    if (!sort_by_name(builder, &edges))
        return false;
    conflicts->values.length = rank(&edges, conflicts->by_time, conflicts->by_name);
    return true;
}

void reel_conflicts_add(const reel_builder *builder, reel_conflicts *conflicts, uint32_t section,
                        uint32_t entry)
{
    if (!conflicts->by_time)
        return;
    if (builder->sections.items[section].kind == REEL_ENTRY_SEQUENCE)
        tree_add(&conflicts->sequences, &conflicts->by_time[2 * (size_t)section], entry);
    else
        tree_add(&conflicts->values, &conflicts->by_name[2 * (size_t)section], entry);
}

uint32_t reel_conflicts_latest(const reel_conflicts *conflicts, uint32_t section)
{
    uint32_t latest =
        tree_greatest(&conflicts->sequences, &conflicts->by_time[2 * (size_t)section]);
    raise_to(&latest, tree_greatest(&conflicts->values, &conflicts->by_name[2 * (size_t)section]));
    return latest;
}
