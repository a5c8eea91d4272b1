/* The upper half of a plot: a row for each track, with each sub-sequence opened beneath its own. */
#include "tools/plot/view.h"

#include <math.h>
#include <stdlib.h>

#define INDENT 12

typedef struct outline {
    plot *plot;
    size_t rows;
    bool is_truncated;
} outline;

static bool take_row(outline *outline)
{
    outline->is_truncated = outline->rows == outline->plot->row_limit;
    outline->rows += !outline->is_truncated;
    return !outline->is_truncated;
}

static void draw_name(const plot *plot, const char *style, size_t depth, const char *name)
{
    const double x = MARGIN + (double)depth * INDENT;
    draw_label(plot, style, x, plot->y + 13, AXIS_LEFT - 4 - x, name);
}

/* Events, cuts or markers: a diamond each, and its name if there is room before the next. */
static void draw_flags(const plot *plot, const view *view, reel_channel channel, const char *style)
{
    const reel_document *document = plot->scene->document;
    const char *names[AXIS_WIDTH + 1] = {NULL};
    for (size_t k = 0; k < reel_key_count(document, channel); k++) {
        const reel_key_desc key = key_of(plot->scene, reel_key_at(document, channel, k));
        const char *name =
            key.camera.id ? target_of(plot->scene, key.camera).name : key.value.as.string;
        double xs[AXIS_WIDTH];
        for (size_t i = view_places(plot, view, key.time, xs); i-- > 0;)
            names[lround(xs[i]) - AXIS_LEFT] = name;
    }

    draw_band(plot, ROW_HEIGHT - 1);
    int next = PICTURE_WIDTH + 4;
    for (int x = AXIS_RIGHT; x >= AXIS_LEFT; x--) {
        const char *name = names[x - AXIS_LEFT];
        if (!name)
            continue;
        text_format(plot->out, "<path class=\"%s\" d=\"M%d %d.5l5 5-5 5-5-5z\"/>\n", style, x,
                    plot->y + 3);
        draw_label(plot, "caption", x + 7, plot->y + 12, (next - x - 12) * 1.15, name);
        next = x;
    }
}

/* The rows beneath have the inner names, so this says what those stand for. */
static char *title_with_binds(const scene *scene, reel_section section)
{
    const reel_section_desc desc = section_of(scene, section);
    const char *name = sequence_of(scene, desc.sequence).name;
    if (desc.bind_count == 0)
        return allocate_string("%s", name);
    return allocate_string("%s (%s is %s%s)", name, target_of(scene, desc.binds[0].inner).name,
                           target_of(scene, desc.binds[0].outer).name,
                           desc.bind_count > 1 ? ", \u2026" : "");
}

/* The row that opens a sub-sequence plots its time, so loops and warps show as they are. */
static void draw_clock(plot *plot, const view *view)
{
    char *title = title_with_binds(plot->scene, view->path[view->depth - 1]);
    draw_name(plot, "sequence", view->depth, title);
    free(title);
    draw_band(plot, ROW_HEIGHT - 1);
    polyline polyline = polyline_begin(plot, "clock");
    for (size_t pixel = 0; pixel < AXIS_WIDTH; pixel++) {
        const double share = (double)view->time[pixel] / fmax((double)view->duration, 1);
        if (view->is_playing[pixel])
            polyline_to(&polyline, AXIS_LEFT + (double)pixel + 0.5,
                        plot->y + ROW_HEIGHT - 3 - share * (ROW_HEIGHT - 5));
        else
            polyline_break(&polyline);
    }
    polyline_end(&polyline);
    plot->y += ROW_HEIGHT;
}

static void draw_view(outline *outline, const view *view);

static void open_sub_sequences(outline *outline, const view *outer, reel_track track)
{
    plot *plot = outline->plot;
    const reel_document *document = plot->scene->document;
    view *inner = allocate(1, sizeof *inner);
    for (size_t s = 0; s < reel_section_count(document, track) && !outline->is_truncated; s++) {
        if (!view_inner(plot, outer, reel_section_at(document, track, s), inner) ||
            !take_row(outline))
            continue;
        const int top = plot->y + ROW_HEIGHT;
        draw_clock(plot, inner);
        draw_view(outline, inner);
        text_format(plot->out, "<path class=\"bracket\" d=\"M%d.5 %dV%d\"/>\n",
                    MARGIN + (int)inner->depth * INDENT + 2, top,
                    plot->y > top ? plot->y - 3 : top);
    }
    free(inner);
}

static void draw_track(outline *outline, const view *view, reel_track track, bool has_solo)
{
    plot *plot = outline->plot;
    const reel_track_desc desc = track_of(plot->scene, track);
    const bool is_muted = desc.muted || (has_solo && !desc.solo);
    char *title = track_title(plot->scene, track);
    if ((desc.kind == REEL_TRACK_SEQUENCE || strstr(title, plot->only)) && take_row(outline)) {
        draw_name(plot, is_muted ? "small" : "name", view->depth + (view->depth > 0), title);
        if (desc.kind == REEL_TRACK_EVENT || desc.kind == REEL_TRACK_CUT) {
            const reel_document *document = plot->scene->document;
            draw_flags(plot, view,
                       desc.kind == REEL_TRACK_CUT ? reel_track_cuts(document, track)
                                                   : reel_track_events(document, track),
                       is_muted ? "muted" : "event");
            plot->y += ROW_HEIGHT;
        } else {
            plot->y += draw_sections(plot, view, track, is_muted);
        }
        if (desc.kind == REEL_TRACK_SEQUENCE && !is_muted)
            open_sub_sequences(outline, view, track);
    }
    free(title);
}

static void draw_view(outline *outline, const view *view)
{
    plot *plot = outline->plot;
    const reel_document *document = plot->scene->document;
    const reel_channel markers = reel_sequence_markers(document, view->sequence);
    if (reel_key_count(document, markers) > 0 && take_row(outline)) {
        draw_name(plot, "name", view->depth + (view->depth > 0), "markers");
        draw_flags(plot, view, markers, "marker");
        plot->y += ROW_HEIGHT;
    }

    const size_t count = reel_track_count(document, view->sequence);
    bool has_solo = false;
    for (size_t t = 0; t < count; t++)
        has_solo |= track_of(plot->scene, reel_track_at(document, view->sequence, t)).solo;
    for (size_t t = 0; t < count && !outline->is_truncated; t++)
        draw_track(outline, view, reel_track_at(document, view->sequence, t), has_solo);
}

void draw_timeline(plot *plot)
{
    draw_heading(plot, "Timeline");
    view root;
    view_root(plot, &root);
    outline outline = {.plot = plot};
    draw_view(&outline, &root);
    if (outline.is_truncated)
        draw_note(plot, "More tracks follow: raise --rows, or choose some with --only.");
}
