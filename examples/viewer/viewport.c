/* The skeletons, in a grid, from the world matrices of each rig. */
#include "viewer.h"

#include <math.h>

/* Drawing costs far more than evaluating, so most of a big crowd plays unseen. */
#define MOST_DRAWN 40
#define FITTING_POSES 16
#define TILT 0.2F

static const float *position_of(const reel_matrix *matrix)
{
    return &matrix->m[12];
}

bool fit_viewport(viewer *viewer)
{
    crowd *crowd = &viewer->crowd;
    const member *first = &crowd->members[0];
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int pose = FITTING_POSES; pose >= 0; pose--) {
        reel_player_seek(crowd->animator, first->player,
                         crowd->about.duration / FITTING_POSES * pose);
        if (reel_rig_flush(crowd->animator, first->rig) != REEL_OK) {
            SDL_Log("%s", reel_animator_message(crowd->animator));
            return false;
        }
        size_t count;
        const reel_matrix *matrices = reel_rig_matrices(crowd->animator, first->rig, &count);
        for (size_t i = 0; i < 3 * count; i++) {
            low[i % 3] = fminf(low[i % 3], position_of(&matrices[i / 3])[i % 3]);
            high[i % 3] = fmaxf(high[i % 3], position_of(&matrices[i / 3])[i % 3]);
        }
    }
    viewer->radius = 1e-6F;
    for (int axis = 0; axis < 3; axis++) {
        viewer->centre[axis] = (low[axis] + high[axis]) / 2;
        viewer->radius = fmaxf(viewer->radius, (high[axis] - low[axis]) / 2);
    }
    return true;
}

/* `size` is the radius on the screen. */
static SDL_FPoint project(const viewer *viewer, const reel_matrix *matrix, SDL_FPoint middle,
                          float size)
{
    float p[3];
    for (int axis = 0; axis < 3; axis++)
        p[axis] = (position_of(matrix)[axis] - viewer->centre[axis]) / viewer->radius * size;
    const float across = p[0] * cosf(viewer->turn) + p[2] * sinf(viewer->turn);
    const float toward = p[2] * cosf(viewer->turn) - p[0] * sinf(viewer->turn);
    return (SDL_FPoint){middle.x + across, middle.y - p[1] * cosf(TILT) + toward * sinf(TILT)};
}

/* A kite, widest near the parent. */
void draw_bone(const viewer *viewer, SDL_FPoint from, SDL_FPoint to, float size, int colour)
{
    const float dx = to.x - from.x, dy = to.y - from.y, length = hypotf(dx, dy);
    if (!(length > 0.5F && length < WIDTH))
        return;
    const float half = fminf(0.14F, size * 0.035F / length);
    const SDL_FPoint waist = {from.x + dx * 0.2F, from.y + dy * 0.2F};
    const SDL_Color tint = {(Uint8)(colour >> 16), (Uint8)(colour >> 8), (Uint8)colour, 255};
    const SDL_Vertex corners[] = {
        {.position = from, .color = tint},
        {.position = {waist.x - dy * half, waist.y + dx * half}, .color = tint},
        {.position = to, .color = tint},
        {.position = {waist.x + dy * half, waist.y - dx * half}, .color = tint},
    };
    SDL_RenderGeometry(viewer->renderer, NULL, corners, 4, (const int[]){0, 1, 2, 0, 2, 3}, 6);
    set_colour(viewer, colour);
    SDL_RenderDrawLineF(viewer->renderer, from.x, from.y, to.x, to.y);
}

static void draw_skeleton(const viewer *viewer, size_t index, SDL_FPoint middle, float size)
{
    const crowd *crowd = &viewer->crowd;
    const reel_rig rig = crowd->members[index].rig;
    uint32_t staleness = 0;
    reel_rig_staleness(crowd->animator, rig, &staleness);
    const int colour = staleness > 0 ? AMBER : index == 0 ? BRIGHT : BLUE;

    size_t count;
    const reel_matrix *matrices = reel_rig_matrices(crowd->animator, rig, &count);
    for (size_t node = 0; node < count; node++) {
        reel_target_desc target = reel_target_defaults();
        reel_target_get(crowd->document, reel_node_at(crowd->document, node), &target);
        const SDL_FPoint joint = project(viewer, &matrices[node], middle, size);
        if (target.parent.id) {
            const reel_matrix *parent = &matrices[reel_node_index(crowd->document, target.parent)];
            draw_bone(viewer, project(viewer, parent, middle, size), joint, size, colour);
        }
        set_colour(viewer, colour);
        SDL_RenderFillRectF(viewer->renderer, &(SDL_FRect){joint.x - 1, joint.y - 1, 3, 3});
    }
}

void draw_viewport(const viewer *viewer)
{
    const size_t count = viewer->crowd.count, drawn = SDL_min(count, MOST_DRAWN);
    const size_t columns = SDL_min(drawn, (size_t)ceil(sqrt((double)drawn * 1.6)));
    const size_t rows = (drawn + columns - 1) / columns;
    const float width = (float)VIEWPORT_WIDTH / (float)columns;
    const float height = (float)(VIEWPORT_HEIGHT - 36) / (float)rows;
    for (size_t i = 0; i < drawn; i++) {
        const size_t column = i % columns, row = i / columns;
        const SDL_FPoint middle = {((float)column + 0.5F) * width,
                                   30 + ((float)row + 0.5F) * height};
        draw_skeleton(viewer, i * count / drawn, middle, fminf(width, height) * 0.43F);
    }
    print(viewer, DIM, 14, 12, "%zu of %zu drawn, %zu nodes each", drawn, count,
          reel_node_count(viewer->crowd.document));
    print(viewer, AMBER, VIEWPORT_WIDTH - 222, 12, "amber: waiting for a flush");
}
