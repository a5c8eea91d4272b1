/* Refuses a circle among one sequence's constraints.
 *
 * A node depends on its parent, and while a constraint moves it, on that one's `to` and `pole`. A
 * circle can only close when a section starts, so each such time gets one depth-first search. A
 * hand may therefore reach for a cup, and the cup be attached to the hand afterwards. */
#include "systems/authoring/compiler/builder.h"

typedef struct dependency {
    uint32_t node, on; /* target indexes */
    uint32_t next;     /* the node's next one */
    reel_ticks until;
} dependency;

typedef struct node_state {
    uint32_t first;   /* of its dependencies that have begun */
    uint32_t round;   /* of the search that last reached it */
    uint32_t caller;  /* the node that the search came from */
    uint32_t *cursor; /* the link to its next dependency to follow; NULL once it is done */
    bool has_left_for_parent;
} node_state;

typedef struct search {
    reel_builder *builder;
    REEL_ARRAY(dependency) dependencies;
    reel_keyed_list by_start;
    node_state *nodes;
    uint32_t round;
} search;

/* A kept attachment holds `to` where it was at the section's end, and so no longer follows it. */
static bool add_dependency(search *all, const reel_placed_section *placed, reel_target on)
{
    const reel_builder *builder = all->builder;
    const reel_track_desc *track = reel_placed_track(placed);
    const reel_layout_target *targets = builder->layout->targets;
    reel_span span = reel_placed_span(builder, placed);
    if (placed->desc->keep && track->constraint != REEL_CONSTRAINT_ATTACH)
        span.to = builder->duration;
    uint32_t node = reel_placed_index(builder->document, track->target.id);
    if (track->constraint == REEL_CONSTRAINT_REACH)
        node = targets[targets[node].parent].parent;
    const dependency added = {node, reel_placed_index(builder->document, on.id), REEL_NO_INDEX,
                              span.to};
    return on.id == 0 ||
           (reel_keyed_push(builder->scratch, &all->by_start, span.from, all->dependencies.count) &&
            REEL_ARRAY_PUSH(builder->scratch, &all->dependencies, added));
}

/* The next node that this one depends on at `time`, or REEL_NO_INDEX. It unlinks what has ended. */
static uint32_t next_dependency(const search *all, uint32_t node, reel_ticks time)
{
    node_state *state = &all->nodes[node];
    while (*state->cursor != REEL_NO_INDEX) {
        dependency *next = &all->dependencies.items[*state->cursor];
        if (next->until >= time) {
            state->cursor = &next->next;
            return next->on;
        }
        *state->cursor = next->next;
    }
    if (state->has_left_for_parent)
        return REEL_NO_INDEX;
    state->has_left_for_parent = true;
    return all->builder->layout->targets[node].parent;
}

static void enter(const search *all, uint32_t node, uint32_t caller)
{
    node_state *state = &all->nodes[node];
    *state = (node_state){state->first, all->round, caller, &state->first, false};
}

static bool refuse(const search *all, uint32_t last, uint32_t again, reel_ticks time)
{
    const reel_layout_target *targets = all->builder->layout->targets;
    reel_message message = {0};
    reel_message_add(&message, "\"%.40s\"", targets[again].name);
    for (uint32_t node = last; node != again; node = all->nodes[node].caller)
        reel_message_add(&message, " -> \"%.40s\"", targets[node].name);
    all->builder->refusal =
        REEL_REFUSE(all->builder->document, all->builder->sequence, REEL_ERROR_CYCLE,
                    "at %.9g s its constraints make a circle, in which each node moves the next: "
                    "%s -> \"%.40s\"",
                    reel_ticks_to_seconds(time), message.text, targets[again].name);
    return false;
}

static bool search_from(const search *all, const dependency *root, reel_ticks time)
{
    if (all->nodes[root->node].round == all->round)
        return true;
    enter(all, root->node, REEL_NO_INDEX);
    for (uint32_t node = root->node; node != REEL_NO_INDEX;) {
        const uint32_t next = next_dependency(all, node, time);
        if (next == REEL_NO_INDEX) {
            all->nodes[node].cursor = NULL;
            node = all->nodes[node].caller;
        } else if (all->nodes[next].round != all->round) {
            enter(all, next, node);
            node = next;
        } else if (all->nodes[next].cursor) {
            return refuse(all, node, next, time);
        }
    }
    return true;
}

static bool search_each_start(search *all)
{
    const reel_keyed *starts = all->by_start.items;
    const uint32_t targets = all->builder->layout->target_count;
    all->nodes = reel_allocate_zeroed(all->builder->scratch, targets, sizeof *all->nodes);
    if (!all->nodes)
        return false;
    for (uint32_t i = 0; i < targets; i++)
        all->nodes[i].first = REEL_NO_INDEX;
    for (size_t first = 0, end = 0; first < all->by_start.count; first = end) {
        for (; end < all->by_start.count && starts[end].key == starts[first].key; end++) {
            dependency *begun = &all->dependencies.items[starts[end].value];
            begun->next = all->nodes[begun->node].first;
            all->nodes[begun->node].first = starts[end].value;
        }
        all->round++;
        for (size_t i = first; i < end; i++)
            if (!search_from(all, &all->dependencies.items[starts[i].value], starts[i].key))
                return false;
    }
    return true;
}

bool reel_check_constraint_circles(reel_builder *builder)
{
    search all = {.builder = builder};
    for (size_t i = 0; i < builder->sections.count; i++) {
        const reel_placed_section *placed = &builder->sections.items[i];
        if (placed->kind == REEL_ENTRY_CONSTRAINT &&
            (!add_dependency(&all, placed, placed->desc->to) ||
             !add_dependency(&all, placed, placed->desc->pole)))
            return false;
    }
    return all.dependencies.count == 0 ||
           (reel_keyed_sort(builder->scratch, &all.by_start) && search_each_start(&all));
}
