/* The time axis, and the marks that both halves of a plot use. */
#include "tools/plot/plot.h"

#include <math.h>

#define PEN_TOLERANCE 0.08

reel_ticks canvas_time(const canvas *canvas, double distance)
{
    return canvas->from + llround((double)(canvas->to - canvas->from) * distance / AXIS_WIDTH);
}

double canvas_x(const canvas *canvas, reel_ticks time)
{
    const double span = fmax((double)(canvas->to - canvas->from), 1);
    return AXIS_LEFT + (double)(time - canvas->from) / span * AXIS_WIDTH;
}

void draw_label(const canvas *canvas, const char *style, double x, double baseline, double room,
                const char *label)
{
    const size_t characters = room > 0 ? (size_t)(room / CHARACTER_WIDTH) : 0;
    if (characters < 4 && name_width(label) > characters)
        return;
    text_format(canvas->out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", style, x, baseline);
    /* Names in the margin differ at their ends: in the joint, and in its property. */
    text_xml(canvas->out, label, characters, x < AXIS_LEFT ? characters * 2 / 3 : 0);
    text_put(canvas->out, "</text>\n");
}

/* The ruler's nth mark. They are 1, 2 or 5 times a power of ten apart, and at most thirteen. */
static bool ruler_mark(const canvas *canvas, int index, double *seconds, double *x)
{
    const double span = reel_ticks_to_seconds(canvas->to - canvas->from);
    *seconds = reel_ticks_to_seconds(canvas->from);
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

void draw_heading(canvas *canvas, const char *heading)
{
    canvas->y += 32;
    draw_label(canvas, "heading", MARGIN, canvas->y - 6, AXIS_LEFT, heading);
    double seconds, x;
    for (int i = 0; ruler_mark(canvas, i, &seconds, &x); i++)
        text_format(canvas->out, "<text class=\"ruler\" x=\"%.1f\" y=\"%d\">%.9g s</text>\n", x,
                    canvas->y - 6, seconds);
}

void draw_note(canvas *canvas, const char *note)
{
    canvas->y += 18;
    draw_label(canvas, "small", AXIS_LEFT, canvas->y - 4, AXIS_WIDTH, note);
}

void draw_band(const canvas *canvas, int height)
{
    text_format(canvas->out, "<path class=\"band\" d=\"M%d %dH%dv%dH%dz\"/>", MARGIN - 6, canvas->y,
                AXIS_RIGHT, height, MARGIN - 6);
    text_put(canvas->out, "<path class=\"grid\" d=\"");
    double seconds, x;
    for (int i = 0; ruler_mark(canvas, i, &seconds, &x); i++)
        text_format(canvas->out, "M%.1f %dv%d", x, canvas->y, height);
    text_put(canvas->out, "\"/>\n");
}

pen pen_begin(const canvas *canvas, const char *style)
{
    text_format(canvas->out, "<path class=\"%s\" d=\"", style);
    return (pen){.out = canvas->out};
}

static void write_point(pen *pen, double x, double y)
{
    text_format(pen->out, "%c%.1f %.1f", pen->is_down ? 'L' : 'M', x, y);
    *pen =
        (struct pen){pen->out, .is_down = true, .x = x, .y = y, .low = -INFINITY, .high = INFINITY};
}

void pen_to(pen *pen, double x, double y)
{
    const double slope = x > pen->x ? (y - pen->y) / (x - pen->x) : NAN;
    if (pen->has_pending && !(pen->low <= slope && slope <= pen->high))
        write_point(pen, pen->pending_x, pen->pending_y);
    if (!pen->is_down || x <= pen->x) {
        write_point(pen, x, y);
        return;
    }
    pen->low = fmax(pen->low, (y - PEN_TOLERANCE - pen->y) / (x - pen->x));
    pen->high = fmin(pen->high, (y + PEN_TOLERANCE - pen->y) / (x - pen->x));
    pen->pending_x = x;
    pen->pending_y = y;
    pen->has_pending = true;
}

void pen_lift(pen *pen)
{
    if (pen->has_pending)
        write_point(pen, pen->pending_x, pen->pending_y);
    pen->is_down = false;
}

void pen_end(pen *pen)
{
    pen_lift(pen);
    text_put(pen->out, "\"/>\n");
}
