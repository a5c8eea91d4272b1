/* Copying the keys of a pack whose lanes share their times into a table, with a block a key. */
#ifndef REEL_CLIP_PACK_TABLE_H
#define REEL_CLIP_PACK_TABLE_H

#include "systems/clip/pack.h"

/* The first block is already filled with what does not move. */
void reel_pack_fill_wide(const reel_pack *pack, float *rows);

size_t reel_pack_narrow_bytes(const reel_pack *pack);
void reel_pack_fill_narrow(const reel_pack *pack, reel_pack_narrow *narrow);

#endif
