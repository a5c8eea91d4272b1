/* reel shots: a sequence's cut, as CSV. */
#include "tools/command.h"

#include <stdlib.h>

typedef struct shot {
    size_t index;
    reel_section_desc desc;
} shot;

static int compare_starts(const void *left, const void *right)
{
    const shot *a = left, *b = right;
    if (a->desc.start != b->desc.start)
        return a->desc.start < b->desc.start ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* An OpenTimelineIO item whose name was taken, or empty, has it in its sequence's origin. */
static const char *own_name(const reel_sequence_desc *sequence)
{
    static const char mark[] = "otio:";
    const bool was_renamed = sequence->origin && strncmp(sequence->origin, mark, strlen(mark)) == 0;
    return was_renamed ? sequence->origin + strlen(mark) : sequence->name;
}

static void print_number(text *out, double number)
{
    text_format(out, ",%s", reel_number_text(number, false).digits);
}

static void print_shot(text *out, const scene *scene, const reel_section_desc *shot,
                       reel_ticks duration)
{
    const reel_sequence_desc played = sequence_of(scene, shot->sequence);
    text_csv(out, own_name(&played));
    print_number(out, reel_ticks_to_seconds(shot->start));
    print_number(out, reel_ticks_to_seconds(shot->end == REEL_SEQUENCE_END ? duration : shot->end));
    const double speed = (double)shot->speed.numerator / shot->speed.denominator;
    print_number(out,
                 reel_ticks_to_seconds(shot->offset) + reel_ticks_to_seconds(shot->head) * speed);
    print_number(out, speed);
    print_number(out, reel_ticks_to_seconds(shot->ease_in.duration));
    print_number(out, reel_ticks_to_seconds(shot->ease_out.duration));
    text_put(out, ",");
    text_float(out, shot->weight);
    text_put(out, ",");
    text_csv(out, played.name);
    text_put(out, "\n");
}

static void print_track(const scene *scene, reel_track track, size_t number, reel_ticks duration)
{
    const size_t count = reel_section_count(scene->document, track);
    shot *shots = allocate(count, sizeof *shots);
    for (size_t i = 0; i < count; i++)
        shots[i] = (shot){i, section_of(scene, reel_section_at(scene->document, track, i))};
    qsort(shots, count, sizeof *shots, compare_starts);
    for (size_t i = 0; i < count; i++) {
        text_format(standard_output(), "%zu,", number);
        print_shot(standard_output(), scene, &shots[i].desc, duration);
    }
    free(shots);
}

static outcome run(const arguments *given, scene *scene)
{
    scene_animation animation;
    TRY(scene_find_animation(scene, option_value(given, "animation", NULL), &animation));
    text_put(standard_output(),
             "track,name,start,end,offset,speed,ease_in,ease_out,weight,sequence\n");
    for (size_t i = 0, number = 0; i < reel_track_count(scene->document, animation.handle); i++) {
        const reel_track track = reel_track_at(scene->document, animation.handle, i);
        if (track_of(scene, track).kind == REEL_TRACK_SEQUENCE)
            print_track(scene, track, number++, animation.duration);
    }
    return SUCCESS;
}

const command shots_command = {
    .name = "shots",
    .usage = "FILE [--animation ANIMATION]",
    .summary = "Lists the shots of a cut, with their times, as CSV.",
    .examples = "  reel shots cut.otio\n"
                "  reel shots film.json --animation reel-2\n",
    .operand_count = 1,
    .options = {{"animation", "ANIMATION", "a name or an index; default: the first"}},
    .run = run,
};
