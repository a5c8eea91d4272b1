/* The sections of one track: an outline for the span, filled to the height of the weight. */
#include "tools/plot/view.h"

#include <math.h>
#include <stdlib.h>

#define MOST_LANES 6
#define BAR_HEIGHT (ROW_HEIGHT - 3)
#define LEAST_KEY_SPACING 3

typedef struct bar {
    reel_section section;
    reel_ticks start, end;
    size_t index, lane;
} bar;

/* What draws one track. */
typedef struct painter {
    const plot *plot;
    const view *view;
    reel_track_kind kind;
    bool is_muted;
    bool is_painted[MOST_LANES][AXIS_WIDTH]; /* So that crowded sections cost a shape a pixel. */
} painter;

static int compare_bars(const void *left, const void *right)
{
    const bar *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Puts each in the first lane that is free, and returns how many lanes that takes. */
static size_t assign_lanes(bar *bars, size_t count)
{
    reel_ticks busy_until[MOST_LANES];
    size_t lanes = 0;
    qsort(bars, count, sizeof *bars, compare_bars);
    for (size_t i = 0; i < count; i++) {
        size_t lane = 0;
        while (lane < lanes && lane < MOST_LANES - 1 && busy_until[lane] > bars[i].start)
            lane++;
        if (lane == lanes)
            lanes++;
        busy_until[lane] = bars[i].end;
        bars[i].lane = lane;
    }
    return lanes > 0 ? lanes : 1;
}

/* `distance` is from the ramp's own edge of the section. */
static double ramp_weight(reel_ramp ramp, reel_ticks distance)
{
    if (distance >= ramp.duration || ramp.duration == 0)
        return 1;
    return reel_ease_sample(ramp.ease, (float)((double)distance / (double)ramp.duration));
}

static double weight_at(const scene *scene, const bar *bar, const reel_section_desc *desc,
                        reel_ticks time)
{
    const reel_channel curve = reel_section_weights(scene->document, bar->section);
    reel_value weight = reel_value_float(desc->weight);
    if (reel_key_count(scene->document, curve) > 0)
        reel_channel_sample(scene->document, curve, time - bar->start, &weight);
    return weight.as.floats[0] * ramp_weight(desc->ease_in, time - bar->start) *
           ramp_weight(desc->ease_out, bar->end - time);
}

static char *describe_sub_sequence(const scene *scene, reel_section section,
                                   const reel_section_desc *desc)
{
    static const char *const loops[] = {"", ", loop", ", ping-pong"};
    char speed[32] = "", bias[32] = "";
    if (reel_key_count(scene->document, reel_section_time_warp(scene->document, section)) > 0)
        snprintf(speed, sizeof speed, ", time warp");
    else if (desc->speed.numerator != desc->speed.denominator)
        snprintf(speed, sizeof speed, ", \u00d7%.3g",
                 (double)desc->speed.numerator / desc->speed.denominator);
    if (desc->bias + desc->layer != REEL_DEFAULT_BIAS)
        snprintf(bias, sizeof bias, ", bias %d", (int)(desc->bias + desc->layer));
    const bool is_absolute = desc->blend == REEL_BLEND_ABSOLUTE;
    return allocate_string("%s%s%s%s%s%s%s%s", sequence_of(scene, desc->sequence).name, speed,
                           loops[desc->loop], desc->root_motion.id ? ", walks on" : "", bias,
                           desc->mask.id ? ", masked" : "", is_absolute ? "" : ", ",
                           is_absolute ? "" : blend_name(desc->blend));
}

static char *describe(const painter *painter, reel_section section, const reel_section_desc *desc)
{
    if (painter->kind == REEL_TRACK_SEQUENCE)
        return describe_sub_sequence(painter->plot->scene, section, desc);
    if (desc->to.id)
        return allocate_string("to %s", target_of(painter->plot->scene, desc->to).name);
    if (painter->kind == REEL_TRACK_CUSTOM && desc->data)
        return allocate_string("%s", desc->data);
    return allocate_string("%s", desc->blend == REEL_BLEND_ABSOLUTE ? "" : blend_name(desc->blend));
}

static const char *style_of(const painter *painter, const reel_section_desc *desc)
{
    if (painter->is_muted)
        return "muted";
    if (painter->kind == REEL_TRACK_PROPERTY)
        return desc->blend == REEL_BLEND_ABSOLUTE ? "absolute" : "layered";
    return painter->kind == REEL_TRACK_SEQUENCE ? "nested" : "other";
}

static int top_of(const painter *painter, const bar *bar)
{
    return painter->plot->y + (int)bar->lane * ROW_HEIGHT + 1;
}

/* One unbroken appearance of a section, over the pixels from `from` until `to`. */
static void draw_run(const painter *painter, const bar *bar, size_t from, size_t to)
{
    const plot *plot = painter->plot;
    const reel_section_desc desc = section_of(plot->scene, bar->section);
    const int top = top_of(painter, bar), bottom = top + BAR_HEIGHT;
    const double left = AXIS_LEFT + (double)from, right = AXIS_LEFT + (double)to;

    text_format(plot->out, "<g class=\"%s\">", style_of(painter, &desc));
    polyline polyline = polyline_begin(plot, "weight");
    polyline_to(&polyline, left, bottom);
    for (size_t edge = from; edge <= to; edge++) {
        const reel_ticks time = painter->view->time[edge < to ? edge : to - 1];
        const double weight = fmin(fmax(weight_at(plot->scene, bar, &desc, time), 0), 1);
        polyline_to(&polyline, AXIS_LEFT + (double)edge, bottom - weight * BAR_HEIGHT);
    }
    polyline_to(&polyline, right, bottom);
    polyline_end(&polyline);
    text_format(plot->out, "<path class=\"span\" d=\"M%g %dH%gV%dH%gz\"/></g>\n", left, top, right,
                bottom, left);

    char *label = describe(painter, bar->section, &desc);
    if (*label)
        draw_label(plot, "caption", left + 5, bottom - 4, (right - left - 6) * 1.15, label);
    free(label);
}

/* Keys that are too many to tell apart are thinned evenly. */
static void draw_keys(const painter *painter, const bar *bar, size_t pixels)
{
    const plot *plot = painter->plot;
    const reel_document *document = plot->scene->document;
    const reel_channel values = reel_section_values(document, bar->section);
    const size_t count = reel_key_count(document, values);
    if (count == 0 || pixels < LEAST_KEY_SPACING)
        return;
    text_put(plot->out, "<path class=\"key\" d=\"");
    bool is_taken[AXIS_WIDTH + 1] = {false};
    for (size_t k = 0; k < count; k += 1 + count * LEAST_KEY_SPACING / pixels) {
        const reel_ticks time =
            bar->start + key_of(plot->scene, reel_key_at(document, values, k)).time;
        double xs[AXIS_WIDTH];
        const bool is_inside = time >= bar->start && time <= bar->end;
        for (size_t i = is_inside ? view_places(plot, painter->view, time, xs) : 0; i-- > 0;) {
            const size_t slot = (size_t)(xs[i] - AXIS_LEFT);
            if (!is_taken[slot])
                text_format(plot->out, "M%.1f %dv-4", xs[i], top_of(painter, bar) + BAR_HEIGHT);
            is_taken[slot] = true;
        }
    }
    text_put(plot->out, "\"/>\n");
}

/* A dashed line for as long as a finished section is kept and nothing else is in its lane. */
static void draw_kept(painter *painter, const bar *bar)
{
    const view *view = painter->view;
    bool *is_painted = painter->is_painted[bar->lane];
    polyline polyline = {0};
    for (size_t pixel = 0; pixel < AXIS_WIDTH; pixel++) {
        if (!view->is_playing[pixel] || view->time[pixel] < bar->end || is_painted[pixel]) {
            polyline_break(&polyline);
            continue;
        }
        if (!polyline.out)
            polyline = polyline_begin(painter->plot, "kept");
        polyline_to(&polyline, AXIS_LEFT + (double)pixel, top_of(painter, bar) + BAR_HEIGHT / 2.0);
        is_painted[pixel] = true;
    }
    if (polyline.out)
        polyline_end(&polyline);
}

static void draw_bar(painter *painter, const bar *bar)
{
    bool *is_painted = painter->is_painted[bar->lane];
    size_t drawn = 0;
    for (size_t from = 0, to; from < AXIS_WIDTH; from = to + 1) {
        bool is_new = false;
        for (to = from; to < AXIS_WIDTH && view_covers(painter->view, to, bar->start, bar->end);
             to++) {
            is_new |= !is_painted[to];
            is_painted[to] = true;
        }
        if (is_new) {
            draw_run(painter, bar, from, to);
            drawn += to - from;
        }
    }
    draw_keys(painter, bar, drawn);
}

int draw_sections(const plot *plot, const view *view, reel_track track, bool is_muted)
{
    const scene *scene = plot->scene;
    const size_t count = reel_section_count(scene->document, track);
    bar *bars = allocate(count, sizeof *bars);
    for (size_t i = 0; i < count; i++) {
        const reel_section section = reel_section_at(scene->document, track, i);
        const reel_section_desc desc = section_of(scene, section);
        bars[i] = (bar){section, desc.start,
                        desc.end == REEL_SEQUENCE_END ? view->duration : desc.end, .index = i};
    }
    const int height = (int)assign_lanes(bars, count) * ROW_HEIGHT;
    draw_band(plot, height - 1);

    painter painter = {plot, view, track_of(scene, track).kind, .is_muted = is_muted};
    for (size_t i = 0; i < count; i++)
        draw_bar(&painter, &bars[i]);
    for (size_t i = 0; i < count && !is_muted; i++) {
        if (section_of(scene, bars[i].section).keep)
            draw_kept(&painter, &bars[i]);
    }
    free(bars);
    return height;
}
