/* Two sections conflict if they could write one property at one time, so that their order
 * matters: they overlap, and they animate properties of one name or one is a sub-sequence.
 * This finds the latest entry so far that conflicts with a section, in logarithmic time. */
#ifndef REEL_AUTHORING_COMPILER_CONFLICTS_H
#define REEL_AUTHORING_COMPILER_CONFLICTS_H

#include "systems/authoring/compiler/builder.h"

/* Ranges of positions on a line, each with a number. Two ranges overlap if one holds the other's
 * start, so it has a segment tree of the greatest number for either case. */
typedef struct reel_range_tree {
    size_t length;
    uint32_t *covering, *starting;
} reel_range_tree;

/* Each array has the positions of section i at 2i and, just past its end, at 2i + 1. */
typedef struct reel_conflicts {
    uint32_t *by_time; /* on the line of `sequences` */
    uint32_t *by_name; /* on the line of `values`, where each name has a stretch of its own */
    reel_range_tree sequences, values;
} reel_conflicts;

/* False if memory ran out. */
bool reel_conflicts_prepare(const reel_builder *builder, reel_conflicts *conflicts);

/* Records that a property section or a sub-sequence went into an entry. It does nothing if the
 * conflicts are zeroed. */
void reel_conflicts_add(const reel_builder *builder, reel_conflicts *conflicts, uint32_t section,
                        uint32_t entry);

/* The last entry that conflicts with a property section, or zero. */
uint32_t reel_conflicts_latest(const reel_conflicts *conflicts, uint32_t section);

#endif
