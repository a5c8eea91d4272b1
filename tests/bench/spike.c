/* Draws docs/images/budget.svg from a real run: the time of each flush, with and without a budget,
 * while a crowd arrives in one frame and leaves in another.
 *
 *     make tests/bench/spike && tests/bench/spike > docs/images/budget.svg */
#include "tests/bench/bench.h"
#include "tests/bench/show.h"
#include "tests/bench/workloads.h"

#include <math.h>
#include <stdio.h>

enum {
    FRAMES = 120,
    ARRIVAL = 30,
    DEPARTURE = 80,
    RESIDENTS = 1000,
    VISITORS = 10000,
    BUDGET = 2000000
};

/* The plot, in pixels. */
enum {
    WIDTH = 760,
    HEIGHT = 380,
    LEFT = 56,
    RIGHT = 736,
    TOP = 84,
    BOTTOM = 332
};

typedef struct series {
    double milliseconds[FRAMES];
    double worst;
    uint32_t longest_wait;
} series;

static void play_spike(reel_document *document, reel_nanoseconds budget, series *out)
{
    const bench_show show = bench_crowd_show(document, RESIDENTS + VISITORS);
    bench_cast *cast = bench_cast_create(&show);
    bench_cast_start(cast);
    const reel_flush_report *report = reel_runner_report(reel_animator_runner(cast->animator));
    /* The frames before zero send the visitors away and let the rest settle. */
    for (int frame = -ARRIVAL; frame < FRAMES; frame++) {
        for (size_t at = RESIDENTS * show.layers; at < show.instances * show.layers; at++) {
            if (frame == ARRIVAL)
                BENCH_OK(reel_player_play(cast->animator, cast->players[at]));
            if (frame == DEPARTURE || frame == -ARRIVAL)
                BENCH_OK(reel_player_stop(cast->animator, cast->players[at], REEL_RESTORE));
        }
        BENCH_OK(reel_animator_advance(cast->animator, bench_frame_step(&show)));
        const int64_t start = bench_now();
        BENCH_OK(reel_animator_flush(cast->animator, budget));
        if (frame < 0)
            continue;
        out->milliseconds[frame] = (double)(bench_now() - start) / 1e6;
        out->worst = fmax(out->worst, out->milliseconds[frame]);
        if (report->longest_wait > out->longest_wait)
            out->longest_wait = report->longest_wait;
    }
    bench_cast_destroy(cast);
}

static double x_of(double frame)
{
    return LEFT + (RIGHT - LEFT) * frame / FRAMES;
}

static double y_of(double milliseconds, double top)
{
    return BOTTOM - (BOTTOM - TOP) * milliseconds / top;
}

static void draw_text(double x, double y, const char *style, const char *text)
{
    printf("<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, style, text);
}

static void draw_axes(int top, int step)
{
    char label[32];
    for (int time = 0; time <= top; time += step) {
        printf("<path d=\"M%d %.1fH%d\" stroke=\"#e2e2e2\"/>\n", LEFT, y_of(time, top), RIGHT);
        snprintf(label, sizeof label, "%d ms", time);
        draw_text(LEFT - 8, y_of(time, top) + 4, "text-anchor=\"end\"", label);
    }
    for (int frame = 0; frame <= FRAMES; frame += 20) {
        snprintf(label, sizeof label, "%d", frame);
        draw_text(x_of(frame), BOTTOM + 18, "text-anchor=\"middle\"", label);
    }
    draw_text(x_of(FRAMES / 2.0), BOTTOM + 36, "text-anchor=\"middle\"", "frame");
    draw_text(x_of(ARRIVAL + 0.5), TOP - 6, "text-anchor=\"middle\"", "10,000 start");
    draw_text(x_of(DEPARTURE + 0.5), TOP - 6, "text-anchor=\"middle\"", "they stop");
}

static void draw_series(const series *times, double top, const char *colour, double legend_x,
                        const char *legend)
{
    printf("<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" d=\"M%.1f 48h18M%d %.1f", colour,
           legend_x, LEFT, y_of(times->milliseconds[0], top));
    for (int frame = 0; frame < FRAMES; frame++)
        printf("V%.1fH%.1f", y_of(times->milliseconds[frame], top), x_of(frame + 1));
    printf("\"/>\n");
    draw_text(legend_x + 24, 52, "fill=\"#222\"", legend);
}

int main(void)
{
    static series unlimited;
    static series limited;
    reel_document *document = bench_crowd_document((bench_crowd){.seed = 1, .joints = 64});
    play_spike(document, REEL_NO_BUDGET, &unlimited);
    play_spike(document, BUDGET, &limited);
    reel_document_destroy(document);

    const int step = (int)ceil(unlimited.worst / 6);
    const int top = step * (int)ceil(unlimited.worst / step);
    printf("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
           "font-family=\"sans-serif\" font-size=\"12\" fill=\"#555\">\n"
           "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
           WIDTH, HEIGHT);
    draw_text(LEFT, 26, "font-size=\"15\" font-weight=\"bold\" fill=\"#222\"",
              "Flush time as 10,000 characters join 1,000, on one thread");
    draw_axes(top, step);
    char legend[128];
    snprintf(legend, sizeof legend, "no budget: worst %.1f ms", unlimited.worst);
    draw_series(&unlimited, top, "#d55e00", LEFT, legend);
    snprintf(legend, sizeof legend, "%d ms budget: worst %.2f ms, updates at most %u frames late",
             BUDGET / 1000000, limited.worst, limited.longest_wait);
    draw_series(&limited, top, "#0072b2", LEFT + 220, legend);
    printf("</svg>\n");
    return 0;
}
