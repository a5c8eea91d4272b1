/* reel convert: to a sequence file, baked to glTF or BVH, or its cut to OpenTimelineIO. */
#include "tools/retarget.h"
#include "tools/scene/limits.h"
#include "tools/support/parse.h"
#include "tools/support/progress.h"

typedef enum output_format {
    SEQUENCE_FILE,
    GLB,
    BVH,
    OTIO
} output_format;

typedef struct conversion {
    const scene *scene;
    const char *path;
    output_format format;
    reel_sequence sequence; /* Zero unless one was asked for. */
    reel_bake_desc bake;
} conversion;

static bool show_progress(void *bar, double share)
{
    progress_report(bar, share);
    return !is_interrupted();
}

static reel_status write_format(conversion *job, reel_writer writer, reel_error *error)
{
    reel_document *document = job->scene->document;
    if (job->format == SEQUENCE_FILE)
        return reel_document_write(document, writer, error);
    if (job->format == OTIO)
        return reel_document_write_otio(document, job->sequence, warning_log(), writer, error);
    return reel_document_bake(document, &job->bake, writer, error);
}

static outcome write_converted(void *context, text *out)
{
    conversion *job = context;
    progress bar = progress_begin("baking", out);
    job->bake.progress = (reel_progress){show_progress, &bar};
    reel_error error;
    const reel_status status = write_format(job, text_writer(out), &error);
    progress_end(&bar);
    if (status != REEL_OK && !out->error && !is_interrupted())
        return FAIL(BAD_FILE, "%s: %s", job->scene->path, error.message);
    return SUCCESS;
}

static bool has_source(const scene *scene, reel_source_role role, const char *format)
{
    for (size_t i = 0; i < reel_source_count(scene->document); i++) {
        const reel_source_desc source = source_of(scene, i);
        if (source.role == role &&
            (!format || (source.format && strcmp(source.format, format) == 0)))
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
                    "file, or mark them \"linked\"",
                    path);
    return SUCCESS;
}

static output_format format_of(const char *path)
{
    if (has_extension(path, ".glb"))
        return GLB;
    if (has_extension(path, ".bvh"))
        return BVH;
    return has_extension(path, ".otio") ? OTIO : SEQUENCE_FILE;
}

static outcome parse_bake(const arguments *given, conversion *job)
{
    const scene *scene = job->scene;
    reel_bake_desc *bake = &job->bake;
    *bake = reel_bake_defaults();
    bake->warnings = warning_log();
    bake->load = scene->load;
    bake->sequence = job->sequence;
    bake->format = job->format == BVH ? REEL_BAKE_BVH : REEL_BAKE_GLB;
    const bool has_range = has_option(given, "from") || has_option(given, "to");
    if (job->format != GLB && job->format != BVH && (has_option(given, "fps") || has_range))
        return FAIL(BAD_CALL, "--fps, --from and --to are for baking to .glb or .bvh");

    scene_animation animation = {0};
    if (job->format == BVH || has_range)
        TRY(scene_find_animation(scene, option_value(given, "animation", NULL), &animation));
    if (has_option(given, "fps"))
        TRY(parse_rate("--fps", option_value(given, "fps", NULL), &bake->rate));
    else if (job->format == BVH)
        bake->rate = animation.rate;
    if (!has_range)
        return SUCCESS;
    bake->sequence = animation.handle;
    return parse_range(given, &animation, &bake->from, &bake->to);
}

/* The document refuses to remove a sequence while another plays it. */
static void remove_all_but(reel_document *document, reel_sequence kept)
{
    for (bool removed_any = true; removed_any;) {
        removed_any = false;
        for (size_t i = reel_sequence_count(document); i-- > 0;) {
            const reel_sequence sequence = reel_sequence_at(document, i);
            removed_any |=
                sequence.id != kept.id && reel_sequence_remove(document, sequence) == REEL_OK;
        }
    }
    reel_sequence_move(document, kept, 0);
}

/* Linked clips are not saved, so there is nothing to gain in them. */
static outcome reduce(const char *distance, const conversion *job)
{
    reel_document *document = job->scene->document;
    double tolerance;
    if (!is_number(distance, &tolerance) || tolerance <= 0)
        return FAIL(BAD_CALL, "--reduce needs a distance above zero, not \"%s\"", distance);
    if (job->format != SEQUENCE_FILE)
        return FAIL(BAD_CALL, "--reduce is for a sequence file: a bake has a key on every frame");
    for (size_t i = 0; i < reel_sequence_count(document); i++) {
        const reel_sequence sequence = reel_sequence_at(document, i);
        reel_sequence_desc desc = reel_sequence_defaults();
        reel_error error;
        reel_sequence_get(document, sequence, &desc);
        if (!desc.link.import.id &&
            reel_sequence_reduce(document, sequence, tolerance, &error) != REEL_OK)
            return FAIL(BAD_FILE, "%s: %s", job->scene->path, error.message);
    }
    return SUCCESS;
}

static outcome run(const arguments *given, scene *scene)
{
    conversion job = {.scene = scene, .path = option_value(given, "output", NULL)};
    if (!job.path)
        return FAIL(BAD_CALL, "convert needs a file to write: -o OUT.json, .glb, .bvh or .otio");
    if (has_extension(job.path, ".gltf"))
        return FAIL(BAD_CALL, "glTF is written only in its binary form: name the file .glb");
    job.format = format_of(job.path);

    if (has_option(given, "retarget"))
        TRY(retarget_clips(given, scene, job.path));
    else if (has_option(given, "bone") || has_option(given, "onto"))
        return FAIL(BAD_CALL, "--bone and --onto are for --retarget");

    const char *edit = option_value(given, "conform", NULL);
    scene_animation animation = {0};
    if (has_option(given, "animation") || (job.format == OTIO && !edit))
        TRY(scene_find_animation(scene, option_value(given, "animation", NULL), &animation));
    job.sequence = animation.handle;
    reel_error error;
    if (edit &&
        reel_document_conform(scene->document, job.sequence, edit, scene->load, &error) != REEL_OK)
        return load_failure(&error);
    if (job.format == OTIO && !job.sequence.id)
        job.sequence = reel_sequence_at(scene->document, 0);
    TRY(parse_bake(given, &job));

    const bool is_trimmed = job.format == SEQUENCE_FILE && job.sequence.id && !edit;
    TRY(require_no_loss(scene, job.path, job.format == SEQUENCE_FILE && !is_trimmed));
    if (job.format == SEQUENCE_FILE)
        TRY(require_fitting_name(job.path, ".json", "convert writes .json, .glb, .bvh and .otio"));
    if (is_trimmed)
        remove_all_but(scene->document, job.sequence);
    if (has_option(given, "reduce"))
        TRY(reduce(option_value(given, "reduce", NULL), &job));
    TRY(write_file(job.path, write_converted, &job));
    if (job.format == SEQUENCE_FILE && reel_import_count(scene->document) > 0 &&
        !is_same_file(job.path, scene->path))
        complain("note: linked imports are saved as they were named, and are looked for from %s",
                 job.path);
    if (job.format != GLB && (has_source(scene, REEL_SOURCE_DOCUMENT, "glTF") ||
                              has_source(scene, REEL_SOURCE_DOCUMENT, "FBX") ||
                              has_source(scene, REEL_SOURCE_COPY, "glTF")))
        complain("note: meshes, materials, textures, cameras and lights are not carried over");
    return SUCCESS;
}

const command convert_command = {
    .name = "convert",
    .usage = "IN -o OUT [OPTION...]",
    .summary = "Writes a sequence file, bakes to .glb or .bvh, or writes the cut as .otio.",
    .examples = "  reel convert fox.glb -o fox.json\n"
                "  reel convert film.json -o film.glb --animation film --fps 24\n"
                "  reel convert film.json -o cut.otio\n"
                "  reel convert film.json --conform cut.otio -o film.json\n"
                "  reel convert hero.glb --retarget walk.bvh -o walking.glb\n",
    .operand_count = 1,
    .options =
        {
            {"output", "OUT", "a .glb, a .bvh, an .otio, or else a sequence file"},
            {"animation", "ANIMATION", "only this one; default: all, or else the first"},
            {"fps", "RATE", "to bake at; default: 30, and for BVH its own"},
            {"from", "T", "bake from this second, which becomes zero"},
            {"to", "T", "bake until this one"},
            {"reduce", "DISTANCE", "remove keys, moving no node farther than this"},
            {"conform", "EDIT.otio", "first give the film this edit's cut"},
            {"retarget", "CLIPS", "first add this file's clips, made to fit the skeleton"},
            RETARGET_OPTIONS,
        },
    .run = run,
};
