/* From a file's bytes to a JSON tree, within the load's limits. */
#include "formats/io/text.h"
#include "formats/json/read.h"
#include "formats/json/tree.h"

static void check_start(const reel_place *file, reel_bytes text)
{
    static const char pointer[] = "version https://git-lfs";
    const size_t first = reel_json_skip_space(text, 0);
    if (first == text.size)
        REEL_MALFORMED(file, "the file is empty");
    else if (text.size >= sizeof pointer && memcmp(text.data, pointer, sizeof pointer - 1) == 0)
        REEL_MALFORMED(file, "this is a Git LFS pointer, not the file: run \"git lfs pull\"");
    else if (text.data[first] == '/')
        REEL_MALFORMED(file, "it starts with \"/\" (JSON has no comments)");
    else if (text.data[first] != '{')
        REEL_MALFORMED(file, "neither glTF nor a sequence file: it does not start with \"{\"");
}

static const char *hint_for(const json_error_t *error)
{
    if (json_error_code(error) == json_error_invalid_utf8)
        return " (save the file as UTF-8)";
    if (json_error_code(error) == json_error_premature_end_of_input)
        return " (the file is cut short)";
    if (json_error_code(error) == json_error_null_character ||
        json_error_code(error) == json_error_null_byte_in_key)
        return " (text cannot hold a null character)";
    if (strstr(error->text, "near 'NaN'") || strstr(error->text, "near 'Infinity'"))
        return " (numbers must be finite)";
    if (strstr(error->text, "near '/'"))
        return " (JSON has no comments)";
    if (strstr(error->text, "'}' expected near '}'") || strstr(error->text, "token near ']'"))
        return " (JSON has no trailing commas)";
    return "";
}

void reel_json_parse(reel_place *file, reel_bytes bytes)
{
    const size_t limit = file->loader->desc.max_json_bytes;
    if (bytes.size > limit)
        reel_refuse(file, REEL_ERROR_LIMIT,
                    "its JSON is longer than the limit of %zu bytes (max_json_bytes)", limit);
    if (!reel_ok(file))
        return;
    const reel_bytes text = reel_text_decode(file, bytes);
    check_start(file, text);
    if (!reel_ok(file))
        return;

    json_error_t error;
    const size_t depth = file->loader->desc.max_json_depth;
    const reel_status status = reel_json_tree(text, depth, &file->value, &error);
    if (status == REEL_ERROR_LIMIT)
        reel_refuse(file, status, "line %d: nests deeper than the limit of %zu (max_json_depth)",
                    error.line, depth);
    else if (status == REEL_ERROR_FORMAT)
        REEL_MALFORMED(file, "line %d, column %d: %s%s", error.line, error.column, error.text,
                       hint_for(&error));
    else
        reel_allocated(file, status == REEL_OK);
}
