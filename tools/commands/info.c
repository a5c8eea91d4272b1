/* reel info: what a file holds. */
#include "tools/command.h"

#include <stdlib.h>

/* A longer name pushes its own row along, rather than every row. */
#define WIDEST_COLUMN 40

typedef struct totals {
    size_t sections, keys;
} totals;

static size_t widen(size_t width, const char *name)
{
    const size_t needed = name_width(name);
    return needed > width && needed <= WIDEST_COLUMN ? needed : width;
}

static void count_track(const reel_document *document, reel_track track, totals *sum)
{
    sum->sections += reel_section_count(document, track);
    sum->keys += reel_key_count(document, reel_track_events(document, track));
    for (size_t i = 0; i < reel_section_count(document, track); i++) {
        const reel_section section = reel_section_at(document, track, i);
        sum->keys += reel_key_count(document, reel_section_values(document, section)) +
                     reel_key_count(document, reel_section_weights(document, section)) +
                     reel_key_count(document, reel_section_time_warp(document, section));
    }
}

static void print_tracks(text *out, const scene *scene, reel_sequence sequence, size_t width)
{
    for (size_t i = 0; i < reel_track_count(scene->document, sequence); i++) {
        const reel_track track = reel_track_at(scene->document, sequence, i);
        totals sum = {0};
        count_track(scene->document, track, &sum);
        char *title = track_title(scene, track);
        text_put(out, "           ");
        text_padded_name(out, title, width + 19);
        text_format(out, " %9zu %9zu\n", sum.sections, sum.keys);
        free(title);
    }
}

static void print_animations(text *out, const scene *scene, bool lists_tracks)
{
    const size_t count = reel_sequence_count(scene->document);
    size_t width = lists_tracks ? 24 : strlen("name");
    for (size_t i = 0; i < count; i++)
        width = widen(width, scene_animation_at(scene, i).name);

    text_format(out, "Animations: %zu\n", count);
    if (count > 0)
        text_format(out, "  index  %-*s %12s %7s %9s %9s\n", (int)width, "name", "seconds",
                    "tracks", "sections", "keys");
    for (size_t i = 0; i < count; i++) {
        const scene_animation animation = scene_animation_at(scene, i);
        const size_t tracks = reel_track_count(scene->document, animation.handle);
        totals sum = {0};
        for (size_t t = 0; t < tracks; t++)
            count_track(scene->document, reel_track_at(scene->document, animation.handle, t), &sum);
        text_format(out, "  %5zu  ", i);
        text_padded_name(out, animation.name, width);
        text_format(out, " %12.7g %7zu %9zu %9zu\n", reel_ticks_to_seconds(animation.duration),
                    tracks, sum.sections, sum.keys);
        if (lists_tracks)
            print_tracks(out, scene, animation.handle, width);
    }
}

static void print_property(text *out, const reel_property_desc *property)
{
    static const char *const types[] = {
        [REEL_TYPE_FLOAT] = "float", [REEL_TYPE_QUAT] = "quat",     [REEL_TYPE_INT] = "int",
        [REEL_TYPE_BOOL] = "bool",   [REEL_TYPE_STRING] = "string",
    };
    text_name(out, property->name);
    text_format(out, " (%s", types[property->value.type]);
    if (property->value.type == REEL_TYPE_FLOAT && property->value.count > 1)
        text_format(out, "%u", (unsigned)property->value.count);
    text_put(out, ")");
}

static void print_targets(text *out, const scene *scene)
{
    const reel_document *document = scene->document;
    const size_t count = reel_target_count(document);
    size_t width = strlen("parent");
    for (size_t i = 0; i < count; i++)
        width = widen(width, target_of(scene, reel_target_at(document, i)).name);

    text_format(out, "\nTargets: %zu\n", count);
    if (count > 0)
        text_format(out, "  index  %-*s  %-*s  properties\n", (int)width, "name", (int)width,
                    "parent");
    for (size_t i = 0; i < count; i++) {
        const reel_target target = reel_target_at(document, i);
        const reel_target_desc desc = target_of(scene, target);
        text_format(out, "  %5zu  ", i);
        text_padded_name(out, desc.name, width);
        text_put(out, "  ");
        text_padded_name(out, desc.parent.id ? target_of(scene, desc.parent).name : "-", width);
        for (size_t p = 0; p < reel_property_count(document, target); p++) {
            const reel_property_desc property =
                property_of(scene, reel_property_at(document, target, p));
            text_put(out, p == 0 ? "  " : ", ");
            print_property(out, &property);
        }
        text_put(out, "\n");
    }
}

static outcome run(const arguments *given, scene *scene)
{
    text *out = standard_output();
    print_animations(out, scene, has_option(given, "tracks"));
    print_targets(out, scene);
    text_format(out, "\nSkins: %zu\nMasks: %zu\nWarnings: %zu\n", reel_skin_count(scene->document),
                reel_mask_count(scene->document), reel_warning_count(scene->document));
    for (size_t i = 0; i < reel_warning_count(scene->document); i++) {
        text_put(out, "  ");
        text_name(out, reel_warning_at(scene->document, i));
        text_put(out, "\n");
    }
    return SUCCESS;
}

const command info_command = {
    .name = "info",
    .usage = "FILE [--tracks]",
    .summary = "Lists a file's animations, targets and warnings.",
    .examples = "  reel info fox.glb\n"
                "  reel info shots.json --tracks\n",
    .operand_count = 1,
    .lists_warnings = true,
    .options = {{"tracks", NULL, "list each animation's tracks too"}},
    .run = run,
};
