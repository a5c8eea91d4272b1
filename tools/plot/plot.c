/* reel plot: a sequence's timeline and its resulting curves, as SVG. */
#include "tools/plot/plot.h"
#include "platform/files.h"
#include "tools/support/parse.h"

#include <stdlib.h>

static const char style_sheet[] =
    "<style>\n"
    "text { font: 12px Helvetica, Arial, 'Liberation Sans', sans-serif; fill: #1f2933 }\n"
    ".title { font-size: 18px; font-weight: bold }\n"
    ".heading { font-size: 14px; font-weight: bold }\n"
    ".sequence { font-weight: bold; fill: #6741a5 }\n"
    ".caption { font-size: 11px }\n"
    ".small, .ruler, .scale { font-size: 11px; fill: #616e7c }\n"
    ".ruler { text-anchor: middle }\n"
    ".scale { text-anchor: end; font-size: 10px }\n"
    ".still { fill: #c3cad3 }\n"
    ".band { fill: #35507a; opacity: 0.05 }\n"
    ".grid { stroke: #dfe3e8 }\n"
    ".absolute { color: #2f7dd1 } .layered { color: #e07b10 } .nested { color: #8458c9 }\n"
    ".other { color: #2a9d78 } .muted { color: #9aa5b1; fill: #9aa5b1 }\n"
    ".weight { fill: currentColor; opacity: 0.3 }\n"
    ".span { fill: none; stroke: currentColor; stroke-width: 0.8 }\n"
    ".key { stroke: #1f2933 }\n"
    ".kept { fill: none; stroke: #616e7c; stroke-dasharray: 3 3 }\n"
    ".clock { fill: none; stroke: #8458c9; stroke-width: 1.2 }\n"
    ".bracket { stroke: #c9b8e8 }\n"
    ".event { fill: #d6336c } .marker { fill: #616e7c }\n"
    ".line { fill: none; stroke: currentColor; stroke-width: 1.4; stroke-linejoin: round }\n"
    ".legend { fill: currentColor; font-weight: bold }\n"
    ".c0 { color: #d9480f } .c1 { color: #2b9348 } .c2 { color: #1c6fd1 } .c3 { color: #52606d }\n"
    ".c4 { color: #9c36b5 } .c5 { color: #0c9fb0 } .c6 { color: #c99700 } .c7 { color: #e64980 }\n"
    "</style>\n";

static void draw_title(plot *plot)
{
    const char *path = plot->scene->path;
    char *facts =
        allocate_string("%s, animation %zu, %.7g s", path + reel_path_folder_length(path),
                        plot->animation.index, reel_ticks_to_seconds(plot->animation.duration));
    draw_label(plot, "title", MARGIN, 30, AXIS_RIGHT * 0.6, plot->animation.name);
    draw_label(plot, "small", MARGIN, 47, AXIS_RIGHT, facts);
    free(facts);
    plot->y = 50;
}

static void draw_key_to_marks(plot *plot)
{
    static const struct {
        const char *shape, *meaning;
    } marks[] = {
        {"<g class=\"absolute\"><path class=\"weight\" d=\"M0 0l12-11h14V0z\"/>"
         "<path class=\"span\" d=\"M0 0v-11h26V0z\"/></g>",
         "section, filled to its weight"},
        {"<path class=\"key\" d=\"M16 -2v-5M22 -2v-5\"/>", "keys"},
        {"<path class=\"event\" d=\"M21 -10l5 5-5 5-5-5z\"/>", "event"},
        {"<path class=\"kept\" d=\"M0 -5h26\"/>", "kept after its end"},
        {"<path class=\"clock\" d=\"M0 0l13-10V0l13-10\"/>", "a sub-sequence's own time"},
    };
    plot->y += 22;
    int x = AXIS_LEFT;
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        text_format(plot->out, "<g transform=\"translate(%d %d)\">%s</g>\n", x, plot->y - 3,
                    marks[i].shape);
        draw_label(plot, "small", x + 32, plot->y - 4, AXIS_WIDTH, marks[i].meaning);
        x += 50 + (int)strlen(marks[i].meaning) * 5;
    }
}

typedef struct buffer {
    char *bytes;
    size_t size, capacity;
} buffer;

static bool append(void *context, const char *bytes, size_t size)
{
    buffer *to = context;
    if (to->size + size >= to->capacity) {
        to->capacity = 2 * (to->size + size);
        to->bytes = reallocate(to->bytes, to->capacity, 1);
    }
    memcpy(to->bytes + to->size, bytes, size);
    to->bytes[to->size += size] = '\0';
    return true;
}

/* The height comes first in the file and is known last, so the picture is drawn in memory. */
static outcome write_picture(void *context, text *out)
{
    plot *plot = context;
    buffer body = {0};
    text drawing = {.writer = {append, &body}};
    plot->out = &drawing;
    draw_title(plot);
    draw_timeline(plot);
    draw_key_to_marks(plot);
    const outcome result = draw_curves(plot);
    plot->out = NULL;

    if (result == SUCCESS) {
        const int height = plot->y + MARGIN;
        text_format(out,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                    "viewBox=\"0 0 %d %d\">\n",
                    PICTURE_WIDTH, height, PICTURE_WIDTH, height);
        text_put(out, style_sheet);
        text_put(out, "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n");
        text_put(out, body.bytes);
        text_put(out, "</svg>\n");
    }
    free(body.bytes);
    return result;
}

static outcome run(const arguments *given, scene *scene)
{
    const char *path = option_value(given, "output", NULL);
    if (!path)
        return FAIL(BAD_CALL, "plot needs a file to write: -o OUT.svg");
    TRY(require_no_source(scene, path));
    TRY(require_fitting_name(path, ".svg", "plot writes SVG"));
    int64_t rows;
    TRY(parse_integer("--rows", option_value(given, "rows", "80"), 1, 100000, &rows));
    plot plot = {
        .scene = scene, .only = option_value(given, "only", ""), .row_limit = (size_t)rows};
    TRY(scene_find_animation(scene, option_value(given, "animation", NULL), &plot.animation));
    TRY(parse_range(given, &plot.animation, &plot.from, &plot.to));
    return write_file(path, write_picture, &plot);
}

const command plot_command = {
    .name = "plot",
    .usage = "FILE -o OUT.svg [OPTION...]",
    .summary = "Draws an animation's timeline and its resulting curves, as SVG.",
    .examples = "  reel plot shots.json -o shots.svg\n"
                "  reel plot fox.glb --animation Run --only Leg -o legs.svg\n",
    .operand_count = 1,
    .options =
        {
            {"output", "OUT.svg", "the picture to write"},
            {"animation", "ANIMATION", "a name or an index; default: the first"},
            {"from", "T", "the first second to draw; default: the start"},
            {"to", "T", "the last; default: the end"},
            {"only", "TEXT", "only tracks and curves with this in their name"},
            {"rows", "N", "the most tracks, and curves, to draw; default: 80"},
        },
    .run = run,
};
