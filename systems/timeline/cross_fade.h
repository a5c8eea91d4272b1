/* Keeps a cross-fade from dipping toward the base.
 *
 * Its sides have weights that sum to one, but only sections of one layer share a sum. So where two
 * sides write a property, the lowest section of each that does is moved into one layer. */
#ifndef REEL_TIMELINE_CROSS_FADE_H
#define REEL_TIMELINE_CROSS_FADE_H

#include "systems/timeline/walk.h"

/* For the fades of the sequence that the visit `holder` plays, whose visits are the walk's last.
 * If memory ran out this is false and has changed no visit. */
bool reel_align_cross_fades(const reel_allocator *allocator, reel_walk *walk, uint32_t holder);

#endif
