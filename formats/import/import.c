/* The one place that knows every format that can be read. */
#include "formats/import/import.h"

#include "formats/bvh/bvh.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/import.h"
#include "formats/io/input.h"
#include "formats/io/text.h"
#include "formats/otio/otio.h"

#define NO_KNOWN_FORMAT "not a sequence file, glTF, BVH, FBX or OpenTimelineIO"

static const char *const format_names[] = {[REEL_FORMAT_SEQUENCE] = "reel",
                                           [REEL_FORMAT_GLTF] = "glTF",
                                           [REEL_FORMAT_BVH] = "BVH",
                                           [REEL_FORMAT_FBX] = "FBX",
                                           [REEL_FORMAT_OTIO] = "OpenTimelineIO"};

static void check_start_of_json(const reel_place *file, reel_bytes text)
{
    if (text.size == 0)
        REEL_MALFORMED(file, "the file is empty");
    else if (reel_text_starts_with(text, "version https://git-lfs"))
        REEL_MALFORMED(file, "this is a Git LFS pointer, not the file: run \"git lfs pull\"");
    else if (text.data[0] == '/')
        REEL_MALFORMED(file, "it starts with \"/\" (JSON has no comments)");
    else if (text.data[0] != '{')
        REEL_MALFORMED(file, NO_KNOWN_FORMAT);
}

static reel_file_content identify_json(reel_place *file, reel_gltf_parts parts, reel_bytes text)
{
    check_start_of_json(file, reel_text_trim_start(text));
    reel_json_parse(file, text);
    if (!parts.is_binary && reel_json_has(file, "reel"))
        return (reel_file_content){REEL_FORMAT_SEQUENCE, {0}};
    if (parts.is_binary || reel_json_has(file, "asset"))
        return (reel_file_content){REEL_FORMAT_GLTF, parts.binary};
    if (!reel_json_has(file, "OTIO_SCHEMA"))
        REEL_MALFORMED(file, NO_KNOWN_FORMAT ": it has no \"reel\", \"asset\" or \"OTIO_SCHEMA\"");
    return (reel_file_content){REEL_FORMAT_OTIO, {0}};
}

static reel_file_content identify(reel_place *file, reel_bytes bytes)
{
    if (reel_text_starts_with(bytes, "Kaydara FBX Binary"))
        return (reel_file_content){REEL_FORMAT_FBX, bytes};
    const reel_gltf_parts parts = reel_gltf_split(file, bytes);
    const reel_bytes text = reel_text_decode(file, parts.json);
    const reel_bytes start = reel_text_trim_start(text);
    if (reel_text_starts_with(start, "; FBX") || reel_text_starts_with(start, "FBXHeaderExtension"))
        return (reel_file_content){REEL_FORMAT_FBX, text};
    if (reel_text_starts_with(start, "HIERARCHY") || reel_text_starts_with(start, "ROOT"))
        return (reel_file_content){REEL_FORMAT_BVH, text};
    return identify_json(file, parts, text);
}

static void note_source(const reel_place *place, const char *path, reel_format format,
                        const reel_import_options *options)
{
    reel_source_desc source = reel_source_defaults();
    source.path = path;
    source.role = options->role;
    source.format = format_names[format];
    source.prefix = options->prefix;
    reel_input_note_source(place, source);
}

reel_file_content reel_file_identify(reel_place *file, reel_bytes bytes,
                                     const reel_import_options *options)
{
    const reel_file_content content = identify(file, bytes);
    note_source(file, file->file, content.format, options);
    return content;
}

void reel_file_import(const reel_place *file, reel_file_content content,
                      const reel_import_options *options)
{
    if (!reel_ok(file))
        return;
    switch (content.format) {
    case REEL_FORMAT_SEQUENCE:
        REEL_MALFORMED(file, "a sequence file cannot be imported");
        break;
    case REEL_FORMAT_GLTF:
        reel_gltf_import(file, content.data, options);
        break;
    case REEL_FORMAT_BVH:
        reel_bvh_import(file, content.data, options);
        break;
    case REEL_FORMAT_FBX:
        reel_fbx_import(file, content.data, options);
        break;
    case REEL_FORMAT_OTIO:
        reel_otio_import(file, options);
        break;
    }
}

void reel_resource_import(const reel_place *place, reel_resource resource,
                          const reel_import_options *options)
{
    reel_place file = {.loader = place->loader,
                       .file = resource.path ? resource.path : place->file};
    /* A file is read once, but parsed each time that it is named. */
    if (!reel_claim_decoded(place, reel_gltf_json_size(resource.bytes), 1))
        return;
    const reel_file_content content = identify(&file, resource.bytes);
    note_source(&file, resource.path, content.format, options);
    reel_file_import(&file, content, options);
    json_decref(file.value);
}
