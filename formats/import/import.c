/* The one place that knows every format that can be read. */
#include "formats/import/import.h"

#include "formats/gltf/import.h"
#include "formats/io/input.h"
#include "formats/io/text.h"

static const char *const format_names[] = {
    [REEL_FORMAT_SEQUENCE] = "reel", [REEL_FORMAT_GLTF] = "glTF"};

static void check_start_of_json(const reel_place *file, reel_bytes text)
{
    if (text.size == 0)
        REEL_MALFORMED(file, "the file is empty");
    else if (reel_text_starts_with(text, "version https://git-lfs"))
        REEL_MALFORMED(file, "this is a Git LFS pointer, not the file: run \"git lfs pull\"");
    else if (text.data[0] == '/')
        REEL_MALFORMED(file, "it starts with \"/\" (JSON has no comments)");
    else if (text.data[0] != '{')
        REEL_MALFORMED(file, "neither glTF nor a sequence file: it does not start with \"{\"");
}

static reel_file_content identify(reel_place *file, reel_bytes bytes)
{
    const reel_gltf_parts parts = reel_gltf_split(file, bytes);
    const reel_bytes text = reel_text_decode(file, parts.json);
    check_start_of_json(file, reel_text_trim_start(text));
    reel_json_parse(file, text);
    if (!parts.is_binary && reel_json_has(file, "reel"))
        return (reel_file_content){REEL_FORMAT_SEQUENCE, {0}};
    if (!parts.is_binary && !reel_json_has(file, "asset"))
        REEL_MALFORMED(file, "neither glTF nor a sequence file: it has no \"asset\" or \"reel\"");
    return (reel_file_content){REEL_FORMAT_GLTF, parts.binary};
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
