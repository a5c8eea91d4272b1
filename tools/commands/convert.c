/* reel convert: to a sequence file, or baked to glTF. */
#include "tools/command.h"
#include "tools/support/parse.h"
#include "tools/support/progress.h"

#include <reel/formats.h>

typedef struct conversion {
    const scene *scene;
    bool bakes;
    reel_bake_desc bake;
} conversion;

static bool show_progress(void *bar, double share)
{
    progress_report(bar, share);
    return !is_interrupted();
}

static outcome write_converted(void *context, text *out)
{
    conversion *job = context;
    progress bar = progress_begin("baking", out);
    job->bake.progress = (reel_progress){show_progress, &bar};
    reel_document *document = job->scene->document;
    reel_error error;
    const reel_status status =
        job->bakes ? reel_document_bake(document, &job->bake, text_writer(out), &error)
                   : reel_document_write(document, text_writer(out), &error);
    progress_end(&bar);
    if (status != REEL_OK && !out->error && !is_interrupted())
        return FAIL(BAD_FILE, "%s: %s", job->scene->path, error.message);
    return SUCCESS;
}

static bool came_from_gltf(const scene *scene)
{
    const reel_target first = reel_target_at(scene->document, 0);
    return first.id && target_of(scene, first).origin;
}

static outcome run(const arguments *given, scene *scene)
{
    const char *path = option_value(given, "output", NULL);
    if (!path)
        return FAIL(BAD_CALL, "convert needs a file to write: -o OUT.json or -o OUT.glb");
    if (has_extension(path, ".gltf"))
        return FAIL(BAD_CALL, "glTF is written only in its binary form: name the file .glb");

    conversion job = {scene, has_extension(path, ".glb"), reel_bake_defaults()};
    job.bake.warnings = warning_log();
    if (has_option(given, "fps") && !job.bakes)
        return FAIL(BAD_CALL, "--fps is for baking to .glb; a sequence file keeps every key");
    if (has_option(given, "fps"))
        TRY(parse_rate("--fps", option_value(given, "fps", NULL), &job.bake.rate));

    if (job.bakes || came_from_gltf(scene))
        TRY(require_apart(path, scene->path, "the input"));
    TRY(write_file(path, write_converted, &job));
    if (!job.bakes)
        note_other_extension(path, ".json", "a sequence file");
    if (came_from_gltf(scene))
        complain(
            "note: glTF's meshes, materials, textures, cameras and lights are not carried over");
    return SUCCESS;
}

const command convert_command = {
    .name = "convert",
    .usage = "IN -o OUT [--fps RATE]",
    .summary = "Writes a sequence file without loss, or bakes the frames to a .glb.",
    .examples = "  reel convert fox.glb -o fox.json\n"
                "  reel convert shots.json -o shots.glb --fps 24\n",
    .operand_count = 1,
    .options =
        {
            {"output", "OUT", "baked if it ends in .glb, else a sequence file"},
            {"fps", "RATE", "the rate to bake at; default: 30"},
        },
    .run = run,
};
