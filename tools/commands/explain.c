/* reel explain: why a property has its value. */
#include "tools/command.h"
#include "tools/support/parse.h"

#include <reel/inspect.h>

#include <inttypes.h>

static void print_value(text *out, const char *heading, const reel_value *value)
{
    text_put(out, heading);
    text_value(out, value);
    text_put(out, "\n");
}

/* As "main/tracks[2]/sections[0]", which is also its place in a sequence file. */
static void print_place(text *out, const scene *scene, reel_section section)
{
    const reel_document *document = scene->document;
    const reel_track track = reel_section_track(document, section);
    const reel_sequence sequence = reel_track_sequence(document, track);
    size_t t = 0, s = 0;
    while (reel_track_at(document, sequence, t).id != track.id)
        t++;
    while (reel_section_at(document, track, s).id != section.id)
        s++;
    text_name(out, sequence_of(scene, sequence).name);
    text_format(out, "/tracks[%zu]/sections[%zu]", t, s);
}

static void print_contributor(text *out, const scene *scene, const reel_contributor *contributor)
{
    for (size_t i = 0; i < contributor->depth; i++) {
        text_put(out, i == 0 ? "  " : " > ");
        print_place(out, scene, contributor->path[i]);
    }
    text_format(out, "\n    local time  %.9g s into the section, %.9g s into its sequence\n",
                reel_ticks_to_seconds(contributor->local_time),
                reel_ticks_to_seconds(contributor->sequence_time));
    if (!contributor->constraint)
        print_value(out, "    value       ", &contributor->value);
    text_put(out, "    weight      ");
    text_float(out, contributor->weight);
    text_format(out, ", %s%s\n",
                contributor->constraint ? constraint_name(contributor->constraint)
                                        : blend_name(contributor->blend),
                contributor->weight > 0 ? "" : " (takes no part)");
}

static void print_layers(text *out, const scene *scene, const reel_explanation *explanation)
{
    bool opens_layer = true;
    for (size_t i = 0; i < explanation->contributor_count; i++) {
        const reel_contributor *contributor = reel_explanation_at(explanation, i);
        if (opens_layer && contributor->constraint)
            text_format(out, "layer %zu, constraints\n", contributor->layer);
        else if (opens_layer && contributor->kept)
            text_format(out, "layer %zu, finished and kept\n", contributor->layer);
        else if (opens_layer)
            text_format(out, "layer %zu, bias %" PRId64 "\n", contributor->layer,
                        contributor->bias);
        print_contributor(out, scene, contributor);

        const reel_contributor *next = reel_explanation_at(explanation, i + 1);
        opens_layer = !next || next->layer != contributor->layer;
        if (opens_layer)
            print_value(out, "  gives ", &contributor->result);
    }
}

static outcome run(const arguments *given, scene *scene)
{
    if (!has_option(given, "at"))
        return FAIL(BAD_CALL, "explain needs a time: --at SECONDS");
    double seconds;
    scene_animation animation;
    const scene_property *property;
    TRY(scene_find_animation(scene, option_value(given, "animation", NULL), &animation));
    TRY(parse_time("--at", option_value(given, "at", NULL), animation.rate, &seconds));
    TRY(scene_find_property(scene, given->operands[1], &property));

    reel_explanation *explanation;
    reel_error error;
    if (reel_explain(scene->document, animation.handle, property->handle,
                     clamped_ticks(seconds, animation.duration), NULL, &explanation,
                     &error) != REEL_OK)
        return FAIL(BAD_FILE, "%s: %s", scene->path, error.message);

    text *out = standard_output();
    text_name(out, property->label);
    text_format(out, " at %.9g s of ", reel_ticks_to_seconds(explanation->time));
    text_name(out, animation.name);
    print_value(out, "\n\nbase ", &explanation->base);
    if (explanation->absent)
        text_put(out, "its target is not spawned, so nothing applies\n");
    else if (explanation->contributor_count == 0)
        text_put(out, "no section is active or kept\n");
    print_layers(out, scene, explanation);
    print_value(out, "result ", &explanation->result);
    reel_explanation_destroy(explanation);
    return SUCCESS;
}

const command explain_command = {
    .name = "explain",
    .usage = "FILE --at T PROPERTY [--animation ANIMATION]",
    .summary = "Shows each section that contributes to a property's value, and how.",
    .examples = "  reel explain shots.json --at 2.5 lamp/intensity\n"
                "  reel explain fox.glb --animation Run --at 0.5 /nodes/4/rotation\n",
    .operand_count = 2,
    .options =
        {
            {"animation", "ANIMATION", "a name or an index; default: the first"},
            {"at", "T", "seconds, frames as 12f, or timecode"},
        },
    .run = run,
};
