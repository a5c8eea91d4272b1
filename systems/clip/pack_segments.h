/* Copying segments of any style into the form that the kernel loads a lane at a time. */
#ifndef REEL_CLIP_PACK_SEGMENTS_H
#define REEL_CLIP_PACK_SEGMENTS_H

#include "systems/clip/pack.h"

/* Sets `has_cubic` and `has_timed`. */
void reel_pack_note_styles(reel_pack *pack);

size_t reel_pack_part_count(const reel_pack *pack);

/* `keys` has each lane's key for each time of the pack's index. */
void reel_pack_fill_segments(const reel_pack *pack, const uint8_t *keys,
                             reel_pack_interval *intervals, reel_segment_part *parts);

/* For a pack that has no copies: makes those for one time. */
void reel_pack_find_segments(const reel_pack *pack, reel_ticks time, reel_pack_interval *interval,
                             reel_segment_part parts[REEL_LANES * REEL_MOST_SEGMENT_PARTS]);

#endif
