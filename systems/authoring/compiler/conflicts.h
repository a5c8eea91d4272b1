/* Two sections are conflicts if they could write one property at one time, so that their order
 * matters: they overlap, and they animate properties of one name or one is a sub-sequence.
 * This finds a section's latest rival so far, in logarithmic time. */
#ifndef REEL_AUTHORING_COMPILER_CONFLICTS_H
#define REEL_AUTHORING_COMPILER_CONFLICTS_H

#include "systems/authoring/compiler/builder.h"

/* Ranges of positions on a line, each with a number. Two ranges overlap if one holds the other's
 * start, so it has a segment tree of the greatest number for either case. */
typedef struct reel_range_tree {
    size_t length;
    uint32_t *covering, *starting;
} reel_range_tree;

/* Empty when zeroed. Section i is from position 2i of an array to just before position 2i + 1. */
typedef struct reel_conflicts {
    size_t length;
    uint32_t *by_time; /* on the line of `sequences` */
    uint32_t *by_name; /* on the line of `values`, where each name has a stretch of its own */
    reel_range_tree sequences, values;
} reel_conflicts;

/* Release it even if memory ran out, which gives false. */
bool reel_conflicts_prepare(const reel_builder *builder, reel_conflicts *conflicts);
void reel_conflicts_release(const reel_builder *builder, reel_conflicts *conflicts);

/* Records that a property section or a sub-sequence went into an entry. */
void reel_conflicts_add(const reel_builder *builder, reel_conflicts *conflicts, uint32_t section,
                        uint32_t entry);

/* The last entry that has a rival of a property section, or zero. */
uint32_t reel_conflicts_latest(const reel_conflicts *conflicts, uint32_t section);

#endif
