/* Joins the clips of a blend space into cells. */
#ifndef REEL_AUTHORING_COMPILER_TRIANGLES_H
#define REEL_AUTHORING_COMPILER_TRIANGLES_H

#include "systems/compiled/blend_space.h"

/* Writes fewer than twice as many cells as there are clips, and says how many: Delaunay triangles,
 * counter-clockwise, or if the clips lie on a line the edges between neighbours. No two clips have
 * one position. */
uint32_t reel_triangulate(const reel_blend_clip *clips, uint8_t count, reel_blend_cell *cells);

#endif
