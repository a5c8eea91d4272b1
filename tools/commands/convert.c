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

static bool has_source(const scene *scene, reel_source_role role, const char *format)
{
    for (size_t i = 0; i < reel_source_count(scene->document); i++) {
        const reel_source_desc source = source_of(scene, i);
        if (source.role == role && (!format || strcmp(source.format, format) == 0))
            return true;
    }
    return false;
}

/* A sequence file may replace itself, unless it would lose its imports. */
static outcome require_no_loss(const scene *scene, const char *path, bool is_saved_whole)
{
    if (!is_saved_whole || !has_source(scene, REEL_SOURCE_DOCUMENT, "reel") ||
        !is_same_file(path, scene->path))
        return require_no_source(scene, path);
    if (has_source(scene, REEL_SOURCE_COPY, NULL))
        return FAIL(BAD_CALL,
                    "%s is also the input, whose imports would be replaced by a copy: name another "
                    "file",
                    path);
    return SUCCESS;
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

    TRY(require_no_loss(scene, path, !job.bakes));
    if (!job.bakes)
        TRY(require_fitting_name(path, ".json", "convert writes .json and .glb"));
    TRY(write_file(path, write_converted, &job));
    if (has_source(scene, REEL_SOURCE_DOCUMENT, "glTF"))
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
