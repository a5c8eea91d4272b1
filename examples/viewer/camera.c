/* The first rig and a floor, as the camera of the live cut sees them. */
#include "viewer.h"

#include <math.h>
#include <reel/inspect.h>

#define NEAREST 0.05F
#define FLOOR_LINES 12
#define DEFAULT_DEGREES 40.0F

/* It looks along its own -Z, as in glTF. */
typedef struct lens {
    const float *matrix;
    float focal_length; /* In pixels. */
} lens;

typedef struct seen {
    float across, up, depth;
} seen;

static float along(const lens *lens, size_t axis, const float point[3])
{
    const float *m = lens->matrix, *a = m + 4 * axis;
    return ((point[0] - m[12]) * a[0] + (point[1] - m[13]) * a[1] + (point[2] - m[14]) * a[2]) /
           sqrtf(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
}

/* One end of a line on the screen, cut off where it passes behind the lens. */
static bool project(const lens *lens, const float end[3], const float other[3], SDL_FPoint *point)
{
    const seen a = {along(lens, 0, end), along(lens, 1, end), -along(lens, 2, end)};
    const seen b = {along(lens, 0, other), along(lens, 1, other), -along(lens, 2, other)};
    if (!(a.depth >= NEAREST || b.depth >= NEAREST))
        return false;
    const float cut = a.depth < NEAREST ? (NEAREST - a.depth) / (b.depth - a.depth) : 0;
    const float scale = lens->focal_length / fmaxf(a.depth, NEAREST);
    *point = (SDL_FPoint){VIEWPORT_WIDTH / 2.0F + (a.across + (b.across - a.across) * cut) * scale,
                          VIEWPORT_HEIGHT / 2.0F - (a.up + (b.up - a.up) * cut) * scale};
    return true;
}

static void draw_floor(const viewer *viewer, const lens *lens)
{
    set_colour(viewer, RULE);
    for (int line = -FLOOR_LINES; line <= FLOOR_LINES; line++) {
        for (size_t axis = 0; axis <= 2; axis += 2) {
            float ends[2][3] = {{-FLOOR_LINES, 0, -FLOOR_LINES}, {FLOOR_LINES, 0, FLOOR_LINES}};
            ends[0][axis] = ends[1][axis] = (float)line;
            SDL_FPoint from, to;
            if (project(lens, ends[0], ends[1], &from) && project(lens, ends[1], ends[0], &to))
                SDL_RenderDrawLineF(viewer->renderer, from.x, from.y, to.x, to.y);
        }
    }
}

static void draw_nodes(const viewer *viewer, const lens *lens, reel_rig rig)
{
    const crowd *crowd = &viewer->crowd;
    size_t count;
    const reel_matrix *matrices = reel_rig_matrices(crowd->animator, rig, &count);
    for (size_t node = 0; node < count; node++) {
        reel_target_desc target = reel_target_defaults();
        reel_target_get(crowd->document, reel_node_at(crowd->document, node), &target);
        const size_t parent =
            target.parent.id ? reel_node_index(crowd->document, target.parent) : node;
        const float *joint = &matrices[node].m[12], *above = &matrices[parent].m[12];
        SDL_FPoint from, to;
        if (!project(lens, above, joint, &from) || !project(lens, joint, above, &to))
            continue;
        draw_bone(viewer, from, to, VIEWPORT_HEIGHT / 2.0F, BRIGHT);
        set_colour(viewer, BLUE);
        SDL_RenderFillRectF(viewer->renderer, &(SDL_FRect){to.x - 1, to.y - 1, 3, 3});
    }
}

bool draw_through_camera(const viewer *viewer)
{
    const crowd *crowd = &viewer->crowd;
    const reel_rig rig = crowd->members[0].rig;
    reel_target camera = {0};
    reel_camera_at(crowd->document, crowd->sequence, crowd_time(crowd), &camera, NULL);
    const reel_matrix *matrix = reel_rig_node_matrix(crowd->animator, rig, camera);
    if (!matrix)
        return false;
    reel_target_desc about = reel_target_defaults();
    reel_target_get(crowd->document, camera, &about);
    float degrees = DEFAULT_DEGREES;
    reel_rig_get(crowd->animator, rig, about.name, "fov", &degrees, sizeof degrees);
    const lens lens = {matrix->m, VIEWPORT_HEIGHT / 2.0F / tanf(degrees * (3.14159265F / 360))};

    SDL_RenderSetClipRect(viewer->renderer, &(SDL_Rect){0, 0, VIEWPORT_WIDTH, VIEWPORT_HEIGHT});
    draw_floor(viewer, &lens);
    draw_nodes(viewer, &lens, rig);
    SDL_RenderSetClipRect(viewer->renderer, NULL);
    print(viewer, DIM, 14, 12, "through %.40s", about.name);
    return true;
}
