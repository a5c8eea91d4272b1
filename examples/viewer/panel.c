/* The frame-time graph and the keys, and the drawing calls that every part shares. */
#include "viewer.h"

#include <SDL_test_font.h>

#define LEFT (VIEWPORT_WIDTH + 20)
#define GRAPH_TOP 130
#define GRAPH_HEIGHT 150
#define BAR_WIDTH 2

void set_colour(const viewer *viewer, int colour)
{
    SDL_SetRenderDrawColor(viewer->renderer, (Uint8)(colour >> 16), (Uint8)(colour >> 8),
                           (Uint8)colour, 255);
}

void fill(const viewer *viewer, int colour, int x, int y, int width, int height)
{
    set_colour(viewer, colour);
    SDL_RenderFillRect(viewer->renderer, &(SDL_Rect){x, y, width, height});
}

void print(const viewer *viewer, int colour, int x, int y, const char *format, ...)
{
    char line[128];
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* SDL's built-in font has little beyond ASCII. */
    for (char *letter = line; *letter; letter++)
        *letter = *letter >= ' ' && *letter <= '~' ? *letter : '?';
    set_colour(viewer, colour);
    SDLTest_DrawString(viewer->renderer, x, y, line);
}

static int height_of(float milliseconds, float top)
{
    return (int)(SDL_min(milliseconds / top, 1) * GRAPH_HEIGHT);
}

static void draw_graph(const viewer *viewer)
{
    /* The scale doubles until nineteen frames in twenty fit. */
    float top = 0.0625F;
    for (int over = GRAPH_FRAMES; over > GRAPH_FRAMES / 20;) {
        top *= 2;
        over = 0;
        for (int i = 0; i < GRAPH_FRAMES; i++)
            over += viewer->costs[i].flush_ms + viewer->costs[i].advance_ms > top;
    }
    const int bottom = GRAPH_TOP + GRAPH_HEIGHT;
    fill(viewer, BACKGROUND, LEFT, GRAPH_TOP, GRAPH_FRAMES * BAR_WIDTH, GRAPH_HEIGHT);
    for (int i = 0; i < GRAPH_FRAMES; i++) {
        const frame_cost cost = viewer->costs[(viewer->frames + (size_t)i) % GRAPH_FRAMES];
        const int whole = height_of(cost.flush_ms + cost.advance_ms, top);
        const int flush = height_of(cost.flush_ms, top);
        fill(viewer, RULE, LEFT + i * BAR_WIDTH, bottom - whole, BAR_WIDTH, whole);
        fill(viewer, BLUE, LEFT + i * BAR_WIDTH, bottom - flush, BAR_WIDTH, flush);
    }
    const float budget = (float)viewer->budget / 1e6F;
    if (budget <= top)
        fill(viewer, RED, LEFT, bottom - height_of(budget, top), GRAPH_FRAMES * BAR_WIDTH, 1);
    print(viewer, DIM, LEFT, GRAPH_TOP - 12, "%g ms", (double)top);

    const frame_cost last = viewer->costs[(viewer->frames - 1) % GRAPH_FRAMES];
    print(viewer, BLUE, LEFT, bottom + 10, "flush %.3f ms", (double)last.flush_ms);
    print(viewer, DIM, LEFT + 136, bottom + 10, "advance %.3f ms", (double)last.advance_ms);
}

void draw_panel(const viewer *viewer)
{
    static const char *const keys[][2] = {
        {"up, down", "crowd size"},          {"left, right", "budget"},
        {"tab", "next animation"},           {"space, c", "pause, cameras"},
        {"drag", "scrub, turn, move, trim"}, {"x, z, y, s", "split, undo, redo, save"},
        {"wheel", "scroll the tracks"},      {"escape", "quit"},
    };
    const reel_animator *animator = viewer->crowd.animator;
    const reel_flush_report *report = reel_runner_report(reel_animator_runner(animator));
    fill(viewer, PANEL, VIEWPORT_WIDTH, 0, WIDTH - VIEWPORT_WIDTH, VIEWPORT_HEIGHT);
    print(viewer, BRIGHT, LEFT, 16, "crowd    %zu", viewer->crowd.count);
    if (viewer->budget == REEL_NO_BUDGET)
        print(viewer, BRIGHT, LEFT, 34, "budget   none");
    else
        print(viewer, RED, LEFT, 34, "budget   %g ms", (double)viewer->budget / 1e6);
    print(viewer, BLUE, LEFT, 52, "updated  %zu", report->finished);
    print(viewer, report->waiting ? AMBER : DIM, LEFT, 70, "waiting  %zu", report->waiting);
    print(viewer, DIM, LEFT, 88, "kernels  %s, one thread",
          reel_isa_name(reel_animator_isa(animator)));
    draw_graph(viewer);
    for (int i = 0; i < (int)SDL_arraysize(keys); i++) {
        print(viewer, BRIGHT, LEFT, 316 + 16 * i, "%s", keys[i][0]);
        print(viewer, DIM, LEFT + 104, 316 + 16 * i, "%s", keys[i][1]);
    }
}
