/* A viewer on SDL2: a file's skeletons, a timeline to scrub and edit, and a crowd under a budget.
 *
 *     cc examples/viewer/[a-z]*.c -lSDL2_test $(pkg-config --cflags --libs reel-formats sdl2) -lm
 */
#include "viewer.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_BUDGET 8000000
#define LEAST_BUDGET 125000
#define FRAME_MS 16
#define FRAMES_A_WATCH 30

static bool choose(viewer *viewer, size_t animation)
{
    viewer->animation = animation;
    viewer->first_track = 0;
    return crowd_choose(&viewer->crowd, animation) && fit_viewport(viewer);
}

/* Fits the view again, and leaves the playhead where it was. */
static bool show_new_model(viewer *viewer)
{
    const reel_ticks time = crowd_time(&viewer->crowd);
    viewer->editor.has_new_model = false;
    if (reel_sequence_count(viewer->crowd.document) == 0)
        return true;
    return choose(viewer, viewer->animation) && crowd_seek(&viewer->crowd, time);
}

static bool press(viewer *viewer, SDL_Keycode key)
{
    crowd *crowd = &viewer->crowd;
    switch (key) {
    case SDLK_UP:
        return crowd_resize(crowd, crowd->count * 2);
    case SDLK_DOWN:
        return crowd_resize(crowd, (crowd->count + 1) / 2);
    case SDLK_TAB:
        return choose(viewer, viewer->animation + 1);
    case SDLK_LEFT:
        viewer->budget = SDL_clamp(viewer->budget / 2, LEAST_BUDGET, MOST_BUDGET);
        return true;
    case SDLK_RIGHT:
        viewer->budget = viewer->budget < MOST_BUDGET ? viewer->budget * 2 : REEL_NO_BUDGET;
        return true;
    case SDLK_c:
        viewer->ignores_cameras = !viewer->ignores_cameras;
        return true;
    case SDLK_SPACE:
        viewer->is_paused = !viewer->is_paused;
        return true;
    default:
        editor_key(viewer, key);
        viewer->is_closing |= key == SDLK_ESCAPE;
        return true;
    }
}

static bool scrub(viewer *viewer, int x)
{
    return crowd_seek(&viewer->crowd, time_at(viewer, x));
}

static bool handle(viewer *viewer, const SDL_Event *event)
{
    const int tracks = (int)reel_track_count(viewer->crowd.document, viewer->crowd.sequence);
    switch (event->type) {
    case SDL_KEYDOWN:
        return press(viewer, event->key.keysym.sym);
    case SDL_MOUSEBUTTONDOWN:
        viewer->is_scrubbing = event->button.y >= VIEWPORT_HEIGHT &&
                               !editor_press(viewer, event->button.x, event->button.y);
        return !viewer->is_scrubbing || scrub(viewer, event->button.x);
    case SDL_MOUSEBUTTONUP:
        viewer->is_scrubbing = false;
        viewer->editor.drag = DRAG_NONE;
        return true;
    case SDL_MOUSEMOTION:
        if (viewer->is_scrubbing)
            return scrub(viewer, event->motion.x);
        if (viewer->editor.drag != DRAG_NONE)
            editor_drag(viewer, event->motion.x);
        else
            viewer->turn += event->motion.state ? (float)event->motion.xrel / 100 : 0;
        return true;
    case SDL_MOUSEWHEEL:
        viewer->first_track = SDL_max(SDL_min(viewer->first_track - event->wheel.y, tracks - 1), 0);
        return true;
    default:
        viewer->is_closing |= event->type == SDL_QUIT;
        return true;
    }
}

static double seconds_now(void)
{
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

static bool evaluate(viewer *viewer, double seconds)
{
    const bool is_still = viewer->is_paused || viewer->is_scrubbing;
    const double started = seconds_now();
    if (!crowd_frame(&viewer->crowd, is_still ? 0 : reel_ticks_from_seconds(seconds),
                     viewer->budget))
        return false;
    const float whole = (float)(seconds_now() - started) * 1000;
    const reel_runner *runner = reel_animator_runner(viewer->crowd.animator);
    const float flush = (float)reel_runner_report(runner)->time / 1e6F;
    viewer->costs[viewer->frames++ % GRAPH_FRAMES] = (frame_cost){SDL_max(whole - flush, 0), flush};
    return true;
}

static bool run(viewer *viewer, const char *path)
{
    editor_open(viewer, path);
    for (double last = seconds_now(); !viewer->is_closing;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (!handle(viewer, &event))
                return false;
        }
        if (viewer->frames % FRAMES_A_WATCH == 0)
            editor_watch(viewer);
        if (viewer->editor.has_new_model && !show_new_model(viewer))
            return false;
        const double now = seconds_now();
        if (!evaluate(viewer, now - last))
            return false;
        last = now;

        set_colour(viewer, BACKGROUND);
        SDL_RenderClear(viewer->renderer);
        if (viewer->ignores_cameras || !draw_through_camera(viewer))
            draw_viewport(viewer);
        draw_panel(viewer);
        draw_timeline(viewer);
        SDL_RenderPresent(viewer->renderer);
        const double spare_ms = FRAME_MS - (seconds_now() - now) * 1000;
        SDL_Delay((Uint32)SDL_max(spare_ms, 0));
    }
    return true;
}

static bool open_window(viewer *viewer, const char *title)
{
    SDL_Window *window;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE, &window,
                                    &viewer->renderer) != 0) {
        fprintf(stderr, "viewer: %s\n", SDL_GetError());
        return false;
    }
    SDL_SetWindowTitle(window, title);
    SDL_RenderSetLogicalSize(viewer->renderer, WIDTH, HEIGHT);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: viewer FILE\n", stderr);
        return 2;
    }
    static viewer viewer;
    viewer.budget = REEL_NO_BUDGET;
    viewer.turn = -0.7F;
    const bool succeeded = crowd_open(&viewer.crowd, argv[1]) && choose(&viewer, 0) &&
                           open_window(&viewer, argv[1]) && run(&viewer, argv[1]);
    SDL_Quit();
    crowd_close(&viewer.crowd);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
