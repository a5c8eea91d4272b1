/* Triangulates a blend space. It has few clips, so every three of them are tried. */
#include "systems/authoring/compiler/builder.h"

/* Positions span one unit. Less than this is a float's rounding of a straight line or a circle. */
#define SLIGHT 1e-7

static bool has_empty_circle(const reel_blend_clip *clips, uint32_t count, reel_blend_cell cell)
{
    for (uint32_t other = 0; other < count; other++) {
        const double *point = clips[other].position;
        double inside = 0;
        for (size_t at = 0; at < 3; at++) {
            const double *corner = clips[cell.clips[at]].position;
            const double x = corner[0] - point[0];
            const double y = corner[1] - point[1];
            inside +=
                (x * x + y * y) * reel_signed_area(point, clips[cell.clips[(at + 1) % 3]].position,
                                                   clips[cell.clips[(at + 2) % 3]].position);
        }
        if (inside > SLIGHT * SLIGHT)
            return false;
    }
    return true;
}

/* Whether all of one triangle lies beyond some side of another. */
static bool lies_beyond(const reel_blend_clip *clips, reel_blend_cell one, reel_blend_cell other)
{
    for (size_t side = 0; side < 3; side++) {
        bool is_beyond = true;
        for (size_t at = 0; at < 3; at++)
            is_beyond &= reel_signed_area(clips[other.clips[side]].position,
                                          clips[other.clips[(side + 1) % 3]].position,
                                          clips[one.clips[at]].position) < SLIGHT;
        if (is_beyond)
            return true;
    }
    return false;
}

/* Clips on one circle, as on a grid, can be joined in several ways. The first is taken. */
static bool overlaps(const reel_blend_clip *clips, const reel_blend_cell *cells, uint32_t count,
                     reel_blend_cell cell)
{
    for (uint32_t at = 0; at < count; at++)
        if (!lies_beyond(clips, cell, cells[at]) && !lies_beyond(clips, cells[at], cell))
            return true;
    return false;
}

static uint32_t join_neighbours(const reel_blend_clip *clips, uint8_t count, reel_blend_cell *cells)
{
    size_t axis = 1;
    for (uint32_t at = 1; at < count; at++)
        axis = clips[at].position[0] != clips[0].position[0] ? 0 : axis;
    uint32_t made = 0;
    for (uint8_t from = 0; from < count; from++) {
        uint8_t next = from;
        for (uint8_t to = 0; to < count; to++)
            if (clips[to].position[axis] > clips[from].position[axis] &&
                (next == from || clips[to].position[axis] < clips[next].position[axis]))
                next = to;
        if (next != from)
            cells[made++] = (reel_blend_cell){{from, next, next}};
    }
    return made;
}

uint32_t reel_triangulate(const reel_blend_clip *clips, uint8_t count, reel_blend_cell *cells)
{
    uint32_t made = 0;
    for (uint8_t a = 0; a < count; a++) {
        for (uint8_t b = a + 1; b < count; b++) {
            for (uint8_t c = b + 1; c < count && made + 1 < 2U * count; c++) {
                const double area =
                    reel_signed_area(clips[a].position, clips[b].position, clips[c].position);
                const reel_blend_cell cell = {{a, area > 0 ? b : c, area > 0 ? c : b}};
                if ((area > SLIGHT || area < -SLIGHT) && has_empty_circle(clips, count, cell) &&
                    !overlaps(clips, cells, made, cell))
                    cells[made++] = cell;
            }
        }
    }
    return made > 0 ? made : join_neighbours(clips, count, cells);
}
