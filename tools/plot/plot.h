/* reel plot draws from top to bottom on one time axis, with names in a margin at the left. */
#ifndef TOOLS_PLOT_PLOT_H
#define TOOLS_PLOT_PLOT_H

#include "tools/command.h"

/* In pixels. */
enum {
    MARGIN = 16,
    AXIS_LEFT = 280,
    AXIS_WIDTH = 800,
    AXIS_RIGHT = AXIS_LEFT + AXIS_WIDTH,
    PICTURE_WIDTH = AXIS_RIGHT + 64,
    CHARACTER_WIDTH = 7 /* Generous for most letters, as the reader's font is unknown. */
};

typedef struct plot {
    text *out;
    const scene *scene;
    scene_animation animation;
    reel_ticks from, to; /* The ends of the axis. */
    const char *only;    /* Rows are drawn only for names that contain this. */
    size_t row_limit;    /* For the timeline, and again for the curves. */
    int y;               /* The top of what is still empty. */
} plot;

/* The root's time at a distance along the axis, and back to a position in the picture. */
reel_ticks plot_time_at(const plot *plot, double distance);
double plot_x_of(const plot *plot, reel_ticks time);

/* Text of a style class from its left end, cut to `room` pixels. */
void draw_label(const plot *plot, const char *style, double x, double baseline, double room,
                const char *label);

/* These each take a row. A heading has a ruler of seconds. */
void draw_heading(plot *plot, const char *heading);
void draw_note(plot *plot, const char *note);

/* A tint over a row at plot->y, with the ruler's lines. */
void draw_band(const plot *plot, int height);

/* A line through many points, which leaves out those that a straight piece already passes. */
typedef struct polyline {
    text *out;
    bool is_started, has_pending;
    double x, y;                 /* The last point that was written, */
    double pending_x, pending_y; /* the last that was given, */
    double low, high;            /* and the slopes from the first that pass near all between. */
} polyline;

polyline polyline_begin(const plot *plot, const char *style);
void polyline_to(polyline *polyline, double x, double y); /* x never decreases between breaks. */
void polyline_break(polyline *polyline);
void polyline_end(polyline *polyline);

void draw_timeline(plot *plot);
outcome draw_curves(plot *plot);

#endif
