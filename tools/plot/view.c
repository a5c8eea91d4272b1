/* Mapping nested time onto the axis. */
#include "tools/plot/view.h"

#include <reel/inspect.h>

#include <stdlib.h>

/* Half the smaller step to a neighbour, since the larger may be a loop's jump. */
static reel_ticks reach_of(const view *view, size_t pixel)
{
    reel_ticks step = INT64_MAX;
    if (pixel > 0 && view->is_playing[pixel - 1])
        step = llabs(view->time[pixel] - view->time[pixel - 1]);
    if (pixel + 1 < AXIS_WIDTH && view->is_playing[pixel + 1]) {
        const reel_ticks next = llabs(view->time[pixel + 1] - view->time[pixel]);
        step = next < step ? next : step;
    }
    return step == INT64_MAX ? 0 : step / 2;
}

static void measure_reach(view *view)
{
    for (size_t pixel = 0; pixel < AXIS_WIDTH; pixel++)
        view->reach[pixel] = reach_of(view, pixel);
}

void view_root(const plot *plot, view *out)
{
    *out = (view){.sequence = plot->animation.handle, .duration = plot->animation.duration};
    for (size_t pixel = 0; pixel < AXIS_WIDTH; pixel++) {
        out->is_playing[pixel] = true;
        out->time[pixel] = plot_time_at(plot, (double)pixel + 0.5);
    }
    measure_reach(out);
}

bool view_inner(const plot *plot, const view *outer, reel_section section, view *out)
{
    if (outer->depth == DEEPEST_VIEW)
        return false;
    const reel_section_desc desc = section_of(plot->scene, section);
    *out = (view){.sequence = desc.sequence,
                  .duration = sequence_of(plot->scene, desc.sequence).duration,
                  .depth = outer->depth + 1};
    memcpy(out->path, outer->path, sizeof out->path);
    out->path[outer->depth] = section;

    bool is_on_show = false;
    for (size_t pixel = 0; pixel < AXIS_WIDTH; pixel++) {
        out->is_playing[pixel] = view_covers(outer, pixel, desc.start, desc.end) &&
                                 outer->time[pixel] <= desc.end &&
                                 reel_time_to_inner(plot->scene->document, out->path, out->depth,
                                                    plot_time_at(plot, (double)pixel + 0.5),
                                                    &out->time[pixel], NULL) == REEL_OK;
        is_on_show |= out->is_playing[pixel];
    }
    measure_reach(out);
    return is_on_show;
}

bool view_covers(const view *view, size_t pixel, reel_ticks start, reel_ticks end)
{
    const reel_ticks time = view->time[pixel], reach = view->reach[pixel];
    if (!view->is_playing[pixel])
        return false;
    /* A span that is narrower than a pixel gets the one that it starts in. */
    if (start >= time - reach && start < time + reach && end <= time + reach)
        return true;
    return start <= time && (time < end || (time == end && end == view->duration));
}

size_t view_places(const plot *plot, const view *view, reel_ticks time, double *xs)
{
    if (time < 0 || time > view->duration)
        return 0;
    reel_ticks times[AXIS_WIDTH] = {time};
    size_t count = 1;
    if (view->depth > 0 && reel_time_to_outer(plot->scene->document, view->path, view->depth, time,
                                              times, AXIS_WIDTH, &count, NULL) != REEL_OK)
        return 0;
    size_t shown = 0;
    for (size_t i = 0; i < count && i < AXIS_WIDTH; i++) {
        if (plot->from <= times[i] && times[i] <= plot->to)
            xs[shown++] = plot_x_of(plot, times[i]);
    }
    return shown;
}
