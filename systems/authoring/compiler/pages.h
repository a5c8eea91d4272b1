/* Making a timeline's pages of entries, and copying them on write. */
#ifndef REEL_AUTHORING_COMPILER_PAGES_H
#define REEL_AUTHORING_COMPILER_PAGES_H

#include "systems/compiled/timeline.h"

/* A timeline that is all zeroes but for its pages of `count` entries. NULL if memory ran out. */
reel_timeline *reel_timeline_create(const reel_allocator *allocator, uint32_t count);

/* Each makes something safe to write, by copying it if a revision can see it. The second gives the
 * entry. False or NULL if memory ran out. */
bool reel_timeline_unshare(reel_timeline **timeline);
reel_entry *reel_timeline_unshare_entry(reel_timeline **timeline, uint32_t number);

/* Takes or gives back the references that an entry holds. */
void reel_entry_retain_parts(const reel_entry *entry);
void reel_entry_release_parts(const reel_entry *entry);

#endif
