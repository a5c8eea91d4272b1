/* reel sample: values or world matrices at chosen times, as CSV. */
#include "tools/command.h"
#include "tools/scene/pose.h"
#include "tools/support/parse.h"
#include "tools/support/progress.h"

#include <math.h>
#include <stdlib.h>

/* Frame numbers stay exact when multiplied in a double. */
#define FRAME_LIMIT (INT64_C(1) << 52)

/* The times to sample: a list of seconds, or else a range of frames. */
typedef struct schedule {
    double *seconds;
    reel_ratio rate;
    int64_t first, count;
} schedule;

/* Cuts off the first field. After the last, `*rest` is NULL. */
static char *take_until(char **rest, char separator)
{
    char *field = *rest;
    *rest = strchr(field, separator);
    if (*rest)
        *(*rest)++ = '\0';
    return field;
}

static outcome parse_times(const char *list, reel_ratio rate, schedule *times)
{
    times->seconds = allocate(strlen(list) / 2 + 1, sizeof *times->seconds);
    char *copy = allocate_string("%s", list);
    outcome result = SUCCESS;
    for (char *rest = copy; rest && result == SUCCESS;)
        result = parse_time("--at", take_until(&rest, ','), rate, &times->seconds[times->count++]);
    free(copy);
    return result;
}

static outcome parse_frames(const char *range, schedule *times)
{
    char *copy = allocate_string("%s", range);
    char *rest = copy;
    int64_t end = 0;
    const bool is_range = is_integer(take_until(&rest, ':'), &times->first) && rest &&
                          is_integer(rest, &end) && -FRAME_LIMIT <= times->first &&
                          times->first <= end && end <= FRAME_LIMIT;
    free(copy);
    if (!is_range)
        return FAIL(BAD_CALL, "--frames needs A:B, whole numbers with A <= B, not \"%s\"", range);
    times->count = end - times->first;
    return SUCCESS;
}

static double frame_seconds(int64_t frame, reel_ratio rate)
{
    return (double)frame * rate.denominator / rate.numerator;
}

/* Those that are no later than the end. A glTF duration is a float, so it may fall a hair short of
 * the frame that it means. */
static int64_t count_frames(reel_ticks duration, reel_ratio rate)
{
    const double last = reel_ticks_to_seconds(duration) * rate.numerator / rate.denominator;
    return (int64_t)fmin(last + fmin(last * 1e-7, 0.01), (double)FRAME_LIMIT) + 1;
}

static outcome parse_schedule(const arguments *given, const scene_animation *animation,
                              schedule *times)
{
    const char *at = option_value(given, "at", NULL);
    const char *rate = option_value(given, "fps", NULL);
    const char *frames = option_value(given, "frames", NULL);
    if (!at == !rate || (at && frames))
        return FAIL(BAD_CALL, "sample needs either --at, or --fps with or without --frames");
    if (at)
        return parse_times(at, animation->rate, times);
    TRY(parse_rate("--fps", rate, &times->rate));
    if (frames)
        return parse_frames(frames, times);
    times->count = count_frames(animation->duration, times->rate);
    return SUCCESS;
}

/* One time: as it was asked for, and as it is evaluated. */
typedef struct moment {
    double seconds;
    reel_ticks ticks;
} moment;

static moment moment_at(const schedule *times, int64_t index, reel_ticks duration)
{
    const int64_t frame = times->first + index;
    const double seconds =
        times->seconds ? times->seconds[index] : frame_seconds(frame, times->rate);
    const reel_ticks ticks = clamped_ticks(seconds, duration);
    if (times->seconds || ticks == 0 || ticks == duration)
        return (moment){seconds, ticks};
    return (moment){seconds, reel_ticks_from_frames(frame, times->rate)};
}

/* With no list of properties it writes matrices. */
static outcome write_moment(const preview *preview, const scene_animation *animation, moment time,
                            const scene_property **properties, const scene *named)
{
    char prefix[64];
    snprintf(prefix, sizeof prefix, "%zu,%s,", animation->index,
             reel_number_text(time.seconds, false).digits);
    TRY(preview_seek(preview, time.ticks));
    if (!properties)
        write_matrix_rows(standard_output(), prefix, preview->animator, preview->rig, named);
    for (; properties && *properties; properties++)
        TRY(write_property_rows(standard_output(), prefix, preview->animator, preview->rig,
                                *properties));
    return SUCCESS;
}

static outcome write_samples(const scene *scene, const scene_animation *animation,
                             const schedule *times, bool world, bool names)
{
    text *out = standard_output();
    const scene_property **properties = world ? NULL : scene_animated(scene, animation->handle);
    preview preview;
    outcome result = preview_open(scene, animation->handle, &preview);
    if (result == SUCCESS)
        text_put(out,
                 world ? "animation,time," MATRIX_COLUMNS : "animation,time," PROPERTY_COLUMNS);

    progress bar = progress_begin("sampling", out);
    for (int64_t i = 0; i < times->count && result == SUCCESS && !out->error; i++) {
        progress_report(&bar, (double)i / (double)times->count);
        result = write_moment(&preview, animation, moment_at(times, i, animation->duration),
                              properties, names ? scene : NULL);
    }
    progress_end(&bar);
    preview_close(&preview);
    free(properties);
    return result;
}

static outcome run(const arguments *given, scene *scene)
{
    if (has_option(given, "names") && !has_option(given, "world"))
        return FAIL(BAD_CALL, "--names is for the nodes of --world");
    scene_animation animation;
    TRY(scene_find_animation(scene, option_value(given, "animation", NULL), &animation));
    schedule times = {0};
    outcome result = parse_schedule(given, &animation, &times);
    if (result == SUCCESS)
        result = write_samples(scene, &animation, &times, has_option(given, "world"),
                               has_option(given, "names"));
    free(times.seconds);
    return result;
}

const command sample_command = {
    .name = "sample",
    .usage = "FILE (--at T[,T...] | --fps RATE [--frames A:B]) [OPTION...]",
    .summary = "Prints values or world matrices at chosen times, as CSV.",
    .examples = "  reel sample fox.glb --animation Run --at 0,0.25,0.5\n"
                "  reel sample fox.glb --fps 30000/1001 --frames 0:100 --world > poses.csv\n",
    .operand_count = 1,
    .options =
        {
            {"animation", "ANIMATION", "a name or an index; default: the first"},
            {"at", "T[,T...]", "seconds, frames as 12f, or timecode"},
            {"fps", "RATE", "each frame at this rate, as 24 or 30000/1001"},
            {"frames", "A:B", "only frames from A until just before B"},
            {"world", NULL, "world matrices instead of properties"},
            {"names", NULL, "with --world: nodes by name instead of index"},
        },
    .run = run,
};
