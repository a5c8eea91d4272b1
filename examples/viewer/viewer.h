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

typedef enum drag {
    DRAG_NONE,
    DRAG_WHOLE,
    DRAG_START,
    DRAG_END
} drag;

typedef struct editor {
    const char *path;
    reel_section selected;
    drag drag;
    bool has_dragged, has_new_model;
    reel_ticks grip;      /* How far into the section the drag took hold. */
    uint64_t saved_state; /* Of the document, as its file has it. */
    uint64_t stamp;       /* Of the linked files, when they were last read. */
    char message[128];    /* Why the last edit was refused. */
} editor;

typedef struct viewer {
    SDL_Renderer *renderer;
    crowd crowd;
    editor editor;
    size_t animation;
    int first_track; /* The timeline's scroll. */
    reel_nanoseconds budget;
    bool is_paused, is_scrubbing, is_closing, ignores_cameras;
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
    SELECTED = 0x7a5a2b,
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

/* Between the timeline's pixels and what lies there. */
int x_of(const viewer *viewer, reel_ticks time);
reel_ticks time_at(const viewer *viewer, int x);
reel_track track_at(const viewer *viewer, int y);

void editor_open(viewer *viewer, const char *path);
bool editor_press(viewer *viewer, int x, int y); /* False if no section is there. */
void editor_drag(viewer *viewer, int x);
void editor_key(viewer *viewer, SDL_Keycode key);
void editor_watch(viewer *viewer);

/* `size` is about that of the whole skeleton, in pixels. */
void draw_bone(const viewer *viewer, SDL_FPoint from, SDL_FPoint to, float size, int colour);

bool draw_through_camera(const viewer *viewer); /* False if no camera is live. */
void draw_viewport(const viewer *viewer);
void draw_timeline(const viewer *viewer);
void draw_panel(const viewer *viewer);

#endif
