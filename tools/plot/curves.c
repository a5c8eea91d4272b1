/* The lower half of a plot: what each property comes to, sampled by playing the sequence. */
#include "tools/plot/plot.h"
#include "tools/scene/pose.h"
#include "tools/support/progress.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#define POINTS (AXIS_WIDTH + 1)
#define MOST_COMPONENTS 8
#define PANEL_HEIGHT 52
#define STRIP_HEIGHT 22 /* For bools and strings. */

/* How many properties are recorded in one pass over the sequence. */
#define BATCH 128

typedef struct recording {
    const scene_property *property;
    uint32_t count;
    double numbers[MOST_COMPONENTS][POINTS];
    const char *strings[POINTS];
    double last_turn[4];
} recording;

typedef struct range {
    double low, high;
} range;

/* A quaternion's components hide small turns. So this stores the turn from the base, as its axis
 * times its angle in degrees. */
static void store_rotation(recording *recording, size_t point, const float *q)
{
    const float *b = recording->property->base.as.floats;
    double turn[4] = {b[3] * q[0] - b[0] * q[3] - b[1] * q[2] + b[2] * q[1],
                      b[3] * q[1] + b[0] * q[2] - b[1] * q[3] - b[2] * q[0],
                      b[3] * q[2] - b[0] * q[1] + b[1] * q[0] - b[2] * q[3],
                      b[3] * q[3] + b[0] * q[0] + b[1] * q[1] + b[2] * q[2]};
    /* q and -q are one rotation, so each point takes the sign that continues the line. */
    double agreement = point == 0 ? turn[3] : 0;
    for (size_t c = 0; c < 4 && point > 0; c++)
        agreement += recording->last_turn[c] * turn[c];
    for (size_t c = 0; c < 4; c++)
        recording->last_turn[c] = turn[c] = agreement < 0 ? -turn[c] : turn[c];

    const double sine = sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]);
    const double degrees = atan2(sine, turn[3]) * 360 / M_PI;
    for (size_t c = 0; c < 3; c++)
        recording->numbers[c][point] = sine > 0 ? turn[c] / sine * degrees : 0;
}

static void store(recording *recording, size_t point, const reel_value *value)
{
    if (value->type == REEL_TYPE_STRING) {
        recording->strings[point] = value->as.string;
    } else if (value->type == REEL_TYPE_BOOL) {
        recording->numbers[0][point] = value->as.boolean;
    } else if (value->type == REEL_TYPE_INT) {
        recording->numbers[0][point] = value->as.integer;
    } else if (value->type == REEL_TYPE_QUAT) {
        store_rotation(recording, point, value->as.floats);
    } else {
        const float *floats = reel_value_components(value);
        for (uint32_t c = 0; c < recording->count; c++)
            recording->numbers[c][point] = isfinite(floats[c]) ? floats[c] : 0;
    }
}

static bool is_rotation(const recording *recording)
{
    return recording->property->base.type == REEL_TYPE_QUAT;
}

static outcome record(const plot *plot, const preview *preview, recording *batch, size_t count)
{
    uint32_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t floats = batch[i].property->base.count;
        batch[i].count = is_rotation(&batch[i])     ? 3
                         : floats < MOST_COMPONENTS ? floats
                                                    : MOST_COMPONENTS;
        longest = floats > longest ? floats : longest;
    }
    float *room = allocate(longest, sizeof *room);
    outcome result = SUCCESS;
    progress bar = progress_begin("plotting", NULL);
    for (size_t point = 0; point < POINTS && result == SUCCESS && !is_interrupted(); point++) {
        progress_report(&bar, (double)point / POINTS);
        result = preview_seek(preview, plot_time_at(plot, (double)point));
        for (size_t i = 0; i < count && result == SUCCESS; i++) {
            reel_value value;
            result =
                read_property(preview->animator, preview->rig, batch[i].property, room, &value);
            store(&batch[i], point, &value);
        }
    }
    progress_end(&bar);
    free(room);
    return result;
}

static range range_of(const double *numbers)
{
    range range = {INFINITY, -INFINITY};
    for (size_t point = 0; point < POINTS; point++)
        range = (struct range){fmin(range.low, numbers[point]), fmax(range.high, numbers[point])};
    return range;
}

/* Exporters leave noise in the last digits of channels that are meant to be still. */
static bool component_moves(const recording *recording, uint32_t component)
{
    double size = is_rotation(recording) ? 360 : 0;
    for (uint32_t c = 0; c < recording->count; c++)
        size = fmax(size, fabs(recording->numbers[c][0]));
    const range range = range_of(recording->numbers[component]);
    const bool is_exact = recording->property->base.type == REEL_TYPE_INT;
    return range.high - range.low > (is_exact ? 0 : 1e-5 * size);
}

static bool moves(const recording *recording)
{
    const bool is_string = recording->property->base.type == REEL_TYPE_STRING;
    for (size_t point = 1; is_string && point < POINTS; point++) {
        if (strcmp(recording->strings[point], recording->strings[0]) != 0)
            return true;
    }
    for (uint32_t c = 0; !is_string && c < recording->count; c++) {
        if (component_moves(recording, c))
            return true;
    }
    return false;
}

static void draw_strings(const plot *plot, const char *const *strings)
{
    for (int from = 0, to = 1; to <= AXIS_WIDTH; to++) {
        if (to < AXIS_WIDTH && strcmp(strings[to], strings[from]) == 0)
            continue;
        text_format(plot->out, "<path class=\"line c2\" d=\"M%d %dv%d\"/>\n", AXIS_LEFT + from,
                    plot->y, STRIP_HEIGHT);
        draw_label(plot, "caption", AXIS_LEFT + from + 5, plot->y + 15, to - from - 6,
                   strings[from]);
        from = to;
    }
}

static const char *component_name(const recording *recording, uint32_t component)
{
    static const char *const names[][MOST_COMPONENTS] = {
        {"x", "y", "z", "w"}, {"r", "g", "b", "a"}, {"0", "1", "2", "3", "4", "5", "6", "7"}};
    const char *name = recording->property->name;
    if (recording->count > 4 || strstr(name, "weights"))
        return names[2][component];
    while (*name && strncasecmp(name, "colo", 4) != 0)
        name++;
    return names[*name != '\0'][component];
}

static void draw_scale_end(const plot *plot, const recording *recording, int baseline,
                           double number)
{
    const bool is_degrees = is_rotation(recording);
    const int digits = recording->property->base.type == REEL_TYPE_INT ? 10 : 4;
    const double shown = is_degrees ? round(number * 10) / 10 : number;
    text_format(plot->out, "<text class=\"scale\" x=\"%d\" y=\"%d\">%.*g%s</text>\n", AXIS_LEFT - 5,
                baseline, digits, shown == 0 ? 0 : shown, is_degrees ? "\u00b0" : "");
}

/* The scale is shared by the components that move. The others are left out, and greyed in the key.
 */
static void draw_numbers(const plot *plot, const recording *recording, int height)
{
    range scale = {INFINITY, -INFINITY};
    for (uint32_t c = 0; c < recording->count; c++) {
        const range own = range_of(recording->numbers[c]);
        if (component_moves(recording, c))
            scale = (range){fmin(scale.low, own.low), fmax(scale.high, own.high)};
    }
    const double bottom = plot->y + height - 4;
    const double stretch = (height - 8) / (scale.high - scale.low);
    if (height == PANEL_HEIGHT) {
        draw_scale_end(plot, recording, plot->y + 10, scale.high);
        draw_scale_end(plot, recording, plot->y + height - 3, scale.low);
    }

    for (uint32_t c = 0; c < recording->count; c++) {
        const unsigned colour = recording->count == 1 ? 2 : c;
        const bool is_drawn = component_moves(recording, c);
        char style[32];
        snprintf(style, sizeof style, "legend c%u", colour);
        if (recording->count > 1)
            draw_label(plot, is_drawn ? style : "still", MARGIN + 13.0 * c, plot->y + 38, 13,
                       component_name(recording, c));
        if (!is_drawn)
            continue;
        snprintf(style, sizeof style, "line c%u", colour);
        polyline polyline = polyline_begin(plot, style);
        for (int point = 0; point < POINTS; point++)
            polyline_to(&polyline, AXIS_LEFT + point,
                        bottom - (recording->numbers[c][point] - scale.low) * stretch);
        polyline_end(&polyline);
    }
}

static char *title_of(const scene_property *property)
{
    return allocate_string("%s/%s", property->target, property->name);
}

static void draw_panel(plot *plot, const recording *recording)
{
    const reel_type type = recording->property->base.type;
    const bool is_strip = type == REEL_TYPE_BOOL || type == REEL_TYPE_STRING;
    const int height = is_strip ? STRIP_HEIGHT : PANEL_HEIGHT;
    char *title = title_of(recording->property);
    draw_label(plot, "name", MARGIN, plot->y + (is_strip ? 15 : 23), AXIS_LEFT - MARGIN - 4, title);
    free(title);
    draw_band(plot, height);
    if (type == REEL_TYPE_STRING)
        draw_strings(plot, recording->strings);
    else
        draw_numbers(plot, recording, height);
    plot->y += height + 5;
}

/* Takes the next properties that --only lets through. */
static size_t fill_batch(const plot *plot, const scene_property ***next, recording *batch)
{
    size_t count = 0;
    for (; **next && count < BATCH; (*next)++) {
        char *title = title_of(**next);
        if (strstr(title, plot->only))
            batch[count++].property = **next;
        free(title);
    }
    return count;
}

static outcome draw_panels(plot *plot, const preview *preview, const scene_property **next,
                           recording *batch)
{
    size_t drawn = 0, still = 0;
    for (size_t count; (count = fill_batch(plot, &next, batch)) > 0;) {
        TRY(record(plot, preview, batch, count));
        if (is_interrupted())
            return BAD_FILE;
        for (size_t i = 0; i < count; i++) {
            if (!moves(&batch[i])) {
                still++;
            } else if (drawn++ < plot->row_limit) {
                draw_panel(plot, &batch[i]);
            } else {
                draw_note(plot, "More curves follow: raise --rows, or choose some with --only.");
                return SUCCESS;
            }
        }
    }
    char note[80];
    snprintf(note, sizeof note, "Left out because they stay still: %zu of %zu properties.", still,
             still + drawn);
    if (still > 0)
        draw_note(plot, note);
    return SUCCESS;
}

outcome draw_curves(plot *plot)
{
    draw_heading(plot, "Result");
    const scene_property **properties = scene_animated(plot->scene, plot->animation.handle);
    recording *batch = allocate(BATCH, sizeof *batch);
    preview preview;
    outcome result = preview_open(plot->scene, plot->animation.handle, &preview);
    if (result == SUCCESS)
        result = draw_panels(plot, &preview, properties, batch);
    draw_note(plot, "A rotation is its turn from the base, in degrees about each axis. Greyed "
                    "components stay still.");
    preview_close(&preview);
    free(batch);
    free(properties);
    return result;
}
