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

typedef struct canvas {
    text *out;
    const scene *scene;
    scene_animation animation;
    reel_ticks from, to; /* The ends of the axis. */
    const char *only;    /* Rows are drawn only for names that contain this. */
    size_t row_limit;    /* For the timeline, and again for the curves. */
    int y;               /* The top of what is still empty. */
} canvas;

/* The root's time at a distance along the axis, and back to a position in the picture. */
reel_ticks canvas_time(const canvas *canvas, double distance);
double canvas_x(const canvas *canvas, reel_ticks time);

/* Text of a style class from its left end, cut to `room` pixels. */
void draw_label(const canvas *canvas, const char *style, double x, double baseline, double room,
                const char *label);

/* These each take a row. A heading has a ruler of seconds. */
void draw_heading(canvas *canvas, const char *heading);
void draw_note(canvas *canvas, const char *note);

/* A tint over a row at canvas->y, with the ruler's lines. */
void draw_band(const canvas *canvas, int height);

/* A line through many points, which leaves out those that a straight piece already passes. */
typedef struct pen {
    text *out;
    bool is_down, has_pending;
    double x, y;                 /* The last point that was written, */
    double pending_x, pending_y; /* the last that was given, */
    double low, high;            /* and the slopes from the first that pass near all between. */
} pen;

pen pen_begin(const canvas *canvas, const char *style);
void pen_to(pen *pen, double x, double y); /* x never decreases while the pen is down. */
void pen_lift(pen *pen);
void pen_end(pen *pen);

void draw_timeline(canvas *canvas);
outcome draw_curves(canvas *canvas);

#endif
