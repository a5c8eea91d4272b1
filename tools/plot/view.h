/* A sequence as it appears on the root's axis.
 *
 * Loops, speeds and time warps make an inner sequence's time any function of the root's. So that
 * function is sampled once for each pixel, and a section is drawn wherever the samples are in it.
 */
#ifndef TOOLS_PLOT_VIEW_H
#define TOOLS_PLOT_VIEW_H

#include "tools/plot/plot.h"

/* Deeper sequences are drawn as sections, but not opened. */
#define DEEPEST_VIEW 8

typedef struct view {
    reel_sequence sequence;
    reel_ticks duration;
    reel_section path[DEEPEST_VIEW];
    size_t depth;
    bool is_playing[AXIS_WIDTH];
    reel_ticks time[AXIS_WIDTH];  /* At the middle of each pixel, */
    reel_ticks reach[AXIS_WIDTH]; /* and from there to its edges. */
} view;

void view_root(const plot *plot, view *out);

/* What a sub-sequence section plays. False if none of it is on show. */
bool view_inner(const plot *plot, const view *outer, reel_section section, view *out);

/* Whether a pixel shows any time from `start` until `end`. */
bool view_covers(const view *view, size_t pixel, reel_ticks start, reel_ticks end);

/* Where on the axis the view passes a time of its own, in its first AXIS_WIDTH passes. Returns
 * how many places there are. */
size_t view_places(const plot *plot, const view *view, reel_ticks time, double *xs);

/* A track's sections, side by side where they overlap. Draws the band, and returns its height. */
int draw_sections(const plot *plot, const view *view, reel_track track, bool is_muted);

#define ROW_HEIGHT 18

#endif
