/* The upper half of a plot: a row for each track, with each sub-sequence opened beneath its own. */
#include "tools/plot/view.h"

#include <math.h>
#include <stdlib.h>

#define INDENT 12

typedef struct outline {
    canvas *canvas;
    size_t rows;
    bool is_cut;
} outline;

static bool take_row(outline *outline)
{
    outline->is_cut = outline->rows == outline->canvas->row_limit;
    outline->rows += !outline->is_cut;
    return !outline->is_cut;
}

static void draw_name(const canvas *canvas, const char *style, size_t depth, const char *name)
{
    const double x = MARGIN + (double)depth * INDENT;
    draw_label(canvas, style, x, canvas->y + 13, AXIS_LEFT - 4 - x, name);
}

/* Events or markers: a diamond each, and its name if there is room before the next. */
static void draw_flags(const canvas *canvas, const view *view, reel_channel channel,
                       const char *style)
{
    const reel_document *document = canvas->scene->document;
    const char *names[AXIS_WIDTH + 1] = {NULL};
    for (size_t k = 0; k < reel_key_count(document, channel); k++) {
        const reel_key_desc key = key_of(canvas->scene, reel_key_at(document, channel, k));
        double xs[AXIS_WIDTH];
        for (size_t i = view_places(canvas, view, key.time, xs); i-- > 0;)
            names[lround(xs[i]) - AXIS_LEFT] = key.value.as.string;
    }

    draw_band(canvas, ROW_HEIGHT - 1);
    int next = PICTURE_WIDTH + 4;
    for (int x = AXIS_RIGHT; x >= AXIS_LEFT; x--) {
        const char *name = names[x - AXIS_LEFT];
        if (!name)
            continue;
        text_format(canvas->out, "<path class=\"%s\" d=\"M%d %d.5l5 5-5 5-5-5z\"/>\n", style, x,
                    canvas->y + 3);
        draw_label(canvas, "caption", x + 7, canvas->y + 12, (next - x - 12) * 1.15, name);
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
static void draw_clock(canvas *canvas, const view *view)
{
    char *title = title_with_binds(canvas->scene, view->path[view->depth - 1]);
    draw_name(canvas, "sequence", view->depth, title);
    free(title);
    draw_band(canvas, ROW_HEIGHT - 1);
    pen pen = pen_begin(canvas, "clock");
    for (size_t pixel = 0; pixel < AXIS_WIDTH; pixel++) {
        const double share = (double)view->time[pixel] / fmax((double)view->duration, 1);
        if (view->is_playing[pixel])
            pen_to(&pen, AXIS_LEFT + (double)pixel + 0.5,
                   canvas->y + ROW_HEIGHT - 3 - share * (ROW_HEIGHT - 5));
        else
            pen_lift(&pen);
    }
    pen_end(&pen);
    canvas->y += ROW_HEIGHT;
}

static void draw_view(outline *outline, const view *view);

static void open_sub_sequences(outline *outline, const view *outer, reel_track track)
{
    canvas *canvas = outline->canvas;
    const reel_document *document = canvas->scene->document;
    view *inner = allocate(1, sizeof *inner);
    for (size_t s = 0; s < reel_section_count(document, track) && !outline->is_cut; s++) {
        if (!view_inner(canvas, outer, reel_section_at(document, track, s), inner) ||
            !take_row(outline))
            continue;
        const int top = canvas->y + ROW_HEIGHT;
        draw_clock(canvas, inner);
        draw_view(outline, inner);
        text_format(canvas->out, "<path class=\"bracket\" d=\"M%d.5 %dV%d\"/>\n",
                    MARGIN + (int)inner->depth * INDENT + 2, top,
                    canvas->y > top ? canvas->y - 3 : top);
    }
    free(inner);
}

static void draw_track(outline *outline, const view *view, reel_track track, bool has_solo)
{
    canvas *canvas = outline->canvas;
    const reel_track_desc desc = track_of(canvas->scene, track);
    const bool is_muted = desc.muted || (has_solo && !desc.solo);
    char *title = track_title(canvas->scene, track);
    if ((desc.kind == REEL_TRACK_SEQUENCE || strstr(title, canvas->only)) && take_row(outline)) {
        draw_name(canvas, is_muted ? "small" : "name", view->depth + (view->depth > 0), title);
        if (desc.kind == REEL_TRACK_EVENT) {
            draw_flags(canvas, view, reel_track_events(canvas->scene->document, track),
                       is_muted ? "muted" : "event");
            canvas->y += ROW_HEIGHT;
        } else {
            canvas->y += draw_sections(canvas, view, track, is_muted);
        }
        if (desc.kind == REEL_TRACK_SEQUENCE && !is_muted)
            open_sub_sequences(outline, view, track);
    }
    free(title);
}

static void draw_view(outline *outline, const view *view)
{
    canvas *canvas = outline->canvas;
    const reel_document *document = canvas->scene->document;
    const reel_channel markers = reel_sequence_markers(document, view->sequence);
    if (reel_key_count(document, markers) > 0 && take_row(outline)) {
        draw_name(canvas, "name", view->depth + (view->depth > 0), "markers");
        draw_flags(canvas, view, markers, "marker");
        canvas->y += ROW_HEIGHT;
    }

    const size_t count = reel_track_count(document, view->sequence);
    bool has_solo = false;
    for (size_t t = 0; t < count; t++)
        has_solo |= track_of(canvas->scene, reel_track_at(document, view->sequence, t)).solo;
    for (size_t t = 0; t < count && !outline->is_cut; t++)
        draw_track(outline, view, reel_track_at(document, view->sequence, t), has_solo);
}

void draw_timeline(canvas *canvas)
{
    draw_heading(canvas, "Timeline");
    view root;
    view_root(canvas, &root);
    outline outline = {.canvas = canvas};
    draw_view(&outline, &root);
    if (outline.is_cut)
        draw_note(canvas, "More tracks follow: raise --rows, or choose some with --only.");
}
