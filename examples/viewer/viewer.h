/* The viewer's state, and the three parts of its window. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "crowd.h"

#include <SDL.h>

/* The window is drawn at this size, and scaled. */
enum {
    WIDTH = 1120,
    HEIGHT = 640,
    VIEWPORT_WIDTH = 800,
    VIEWPORT_HEIGHT = 450,
    AXIS_LEFT = 220,
    AXIS_WIDTH = WIDTH - AXIS_LEFT - 20,
    GRAPH_FRAMES = 140
};

typedef struct frame_cost {
    float advance_ms, flush_ms;
} frame_cost;

typedef struct viewer {
    SDL_Renderer *renderer;
    crowd crowd;
    size_t animation;
    int first_track; /* The timeline's scroll. */
    reel_nanoseconds budget;
    bool is_paused, is_scrubbing, is_closing;
    float turn;              /* Radians about the vertical. */
    float centre[3], radius; /* Of a sphere that holds one skeleton through its animation. */
    size_t frames;
    frame_cost costs[GRAPH_FRAMES]; /* A ring, indexed by frame. */
} viewer;

/* Colours are 0xRRGGBB. */
enum {
    BACKGROUND = 0x14181f,
    PANEL = 0x1d232d,
    RULE = 0x343d4b,
    DIM = 0x8b98a9,
    BRIGHT = 0xe9eef5,
    BLUE = 0x5aa9f5,
    AMBER = 0xf5a742,
    RED = 0xf2606b
};

void set_colour(const viewer *viewer, int colour);
void fill(const viewer *viewer, int colour, int x, int y, int width, int height);
__attribute__((format(printf, 5, 6))) void print(const viewer *viewer, int colour, int x, int y,
                                                 const char *format, ...);

/* Plays the animation through, to find its centre and radius. */
bool fit_viewport(viewer *viewer);

void draw_viewport(const viewer *viewer);
void draw_timeline(const viewer *viewer);
void draw_panel(const viewer *viewer);

#endif
