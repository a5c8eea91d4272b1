/* The time axis, and the marks that both halves of a plot use. */
#include "tools/plot/plot.h"

#include <math.h>

#define POLYLINE_TOLERANCE 0.08

reel_ticks plot_time_at(const plot *plot, double distance)
{
    return plot->from + llround((double)(plot->to - plot->from) * distance / AXIS_WIDTH);
}

double plot_x_of(const plot *plot, reel_ticks time)
{
    const double span = fmax((double)(plot->to - plot->from), 1);
    return AXIS_LEFT + (double)(time - plot->from) / span * AXIS_WIDTH;
}

void draw_label(const plot *plot, const char *style, double x, double baseline, double room,
                const char *label)
{
    const size_t characters = room > 0 ? (size_t)(room / CHARACTER_WIDTH) : 0;
    if (characters < 4 && name_width(label) > characters)
        return;
    text_format(plot->out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", style, x, baseline);
    /* Names in the margin differ at their ends: in the joint, and in its property. */
    text_xml(plot->out, label, characters, x < AXIS_LEFT ? characters * 2 / 3 : 0);
    text_put(plot->out, "</text>\n");
}

/* The ruler's nth mark. They are 1, 2 or 5 times a power of ten apart, and at most thirteen. */
static bool ruler_mark(const plot *plot, int index, double *seconds, double *x)
{
    const double span = reel_ticks_to_seconds(plot->to - plot->from);
    *seconds = reel_ticks_to_seconds(plot->from);
    *x = AXIS_LEFT;
    if (span == 0)
        return index == 0;
    const double from = *seconds;
    const double power = pow(10, floor(log10(span / 12)));
    const double least = span / 12 / power;
    const double step = power * (least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10);
    *seconds = (fabs(ceil(from / step - 1e-6)) + index) * step; /* Never minus zero. */
    *x += (*seconds - from) / span * AXIS_WIDTH;
    return *x < AXIS_RIGHT + 0.5;
}

void draw_heading(plot *plot, const char *heading)
{
    plot->y += 32;
    draw_label(plot, "heading", MARGIN, plot->y - 6, AXIS_LEFT, heading);
    double seconds, x;
    for (int i = 0; ruler_mark(plot, i, &seconds, &x); i++)
        text_format(plot->out, "<text class=\"ruler\" x=\"%.1f\" y=\"%d\">%.9g s</text>\n", x,
                    plot->y - 6, seconds);
}

void draw_note(plot *plot, const char *note)
{
    plot->y += 18;
    draw_label(plot, "small", AXIS_LEFT, plot->y - 4, AXIS_WIDTH, note);
}

void draw_band(const plot *plot, int height)
{
    text_format(plot->out, "<path class=\"band\" d=\"M%d %dH%dv%dH%dz\"/>", MARGIN - 6, plot->y,
                AXIS_RIGHT, height, MARGIN - 6);
    text_put(plot->out, "<path class=\"grid\" d=\"");
    double seconds, x;
    for (int i = 0; ruler_mark(plot, i, &seconds, &x); i++)
        text_format(plot->out, "M%.1f %dv%d", x, plot->y, height);
    text_put(plot->out, "\"/>\n");
}

polyline polyline_begin(const plot *plot, const char *style)
{
    text_format(plot->out, "<path class=\"%s\" d=\"", style);
    return (polyline){.out = plot->out};
}

static void write_point(polyline *polyline, double x, double y)
{
    text_format(polyline->out, "%c%.1f %.1f", polyline->is_started ? 'L' : 'M', x, y);
    *polyline = (struct polyline){polyline->out, .is_started = true, .x = x,
                                  .y = y,        .low = -INFINITY,   .high = INFINITY};
}

void polyline_to(polyline *polyline, double x, double y)
{
    const double slope = x > polyline->x ? (y - polyline->y) / (x - polyline->x) : NAN;
    if (polyline->has_pending && !(polyline->low <= slope && slope <= polyline->high))
        write_point(polyline, polyline->pending_x, polyline->pending_y);
    if (!polyline->is_started || x <= polyline->x) {
        write_point(polyline, x, y);
        return;
    }
    polyline->low = fmax(polyline->low, (y - POLYLINE_TOLERANCE - polyline->y) / (x - polyline->x));
    polyline->high =
        fmin(polyline->high, (y + POLYLINE_TOLERANCE - polyline->y) / (x - polyline->x));
    polyline->pending_x = x;
    polyline->pending_y = y;
    polyline->has_pending = true;
}

void polyline_break(polyline *polyline)
{
    if (polyline->has_pending)
        write_point(polyline, polyline->pending_x, polyline->pending_y);
    polyline->is_started = false;
}

void polyline_end(polyline *polyline)
{
    polyline_break(polyline);
    text_put(polyline->out, "\"/>\n");
}
