/* Maps a time down a tree of sequences, and lists everything that applies there. */
#ifndef REEL_TIMELINE_WALK_H
#define REEL_TIMELINE_WALK_H

#include "systems/compile/revision.h"

/* Layers apply by stage, then by bias. Each kept section has a stage of its own, and the layers
 * inside a kept sub-sequence share one. Stages count from zero in the order that they apply. */
#define REEL_STAGE_ACTIVE UINT32_MAX

typedef struct reel_visit {
    const reel_entry *entry;
    uint32_t parent; /* the visit of the sub-sequence that holds it, or REEL_NO_INDEX */
    uint32_t stage;
    int64_t bias;
    reel_ticks time;       /* of the sequence that holds it */
    reel_ticks inner_time; /* SEQUENCE: of the sequence that it plays */
    float weight;          /* its holder's weight times reel_entry_weight */
} reel_visit;

typedef struct reel_walk_start {
    const reel_revision *revision;
    uint32_t timeline;
    reel_ticks time;
    float weight;
    int direction; /* 1 or -1 */
} reel_walk_start;

/* Empty when zeroed. It keeps its memory, so a steady walk allocates nothing. */
typedef struct reel_walk {
    REEL_ARRAY(reel_visit) visits; /* depth first, in order; a weight of zero leaves nothing out */
    uint32_t stage_count;
    reel_span steady; /* over which the root sequence's own entries stay the same */
    reel_entry_list pending;
} reel_walk;

/* Inside a kept sub-sequence only VALUES and SEQUENCE entries are visited. False if memory ran out.
 */
bool reel_walk_run(const reel_allocator *allocator, reel_walk *walk, const reel_walk_start *start);
void reel_walk_release(const reel_allocator *allocator, reel_walk *walk);

/* What a target of the sequence that holds `visit` is called at the root, after each `bind`. */
uint32_t reel_walk_rename(const reel_walk *walk, uint32_t visit, uint32_t target);

/* The time that an entry's keys are read at, given its sequence's. */
static inline reel_ticks reel_entry_time(const reel_entry *entry, reel_ticks time)
{
    return (entry->kept ? entry->end : time) - entry->start;
}

float reel_entry_shaped_weight(const reel_entry *entry, reel_ticks time);

/* An entry's own weight and ramps, never below zero, given its sequence's time. */
static inline float reel_entry_weight(const reel_entry *entry, reel_ticks time)
{
    return entry->plain_weight ? entry->weight : reel_entry_shaped_weight(entry, time);
}

#endif
