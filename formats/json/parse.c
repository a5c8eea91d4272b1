/* From a file's bytes to a JSON tree, within the load's limits. */
#include "formats/io/text.h"
#include "formats/json/read.h"

#include <ctype.h>
#include <errno.h>

/* Jansson's own limit is fixed, and is met only after the tree above it has been built. */
static void check_depth(const reel_place *file, reel_bytes text)
{
    const size_t limit = file->loader->desc.max_json_depth;
    size_t depth = 0;
    size_t line = 1;
    bool in_string = false;
    for (size_t i = 0; i < text.size && depth <= limit; i++) {
        const unsigned char byte = text.data[i];
        if (byte == '"')
            in_string = !in_string;
        else if (in_string)
            i += byte == '\\';
        else if (byte == '[' || byte == '{')
            depth++;
        else if (byte == ']' || byte == '}')
            depth -= depth > 0;
        else
            line += byte == '\n';
    }
    if (depth > limit)
        reel_refuse(file, REEL_ERROR_LIMIT,
                    "line %zu: nests deeper than the limit of %zu (max_json_depth)", line, limit);
}

static void check_start(const reel_place *file, reel_bytes text)
{
    static const char pointer[] = "version https://git-lfs";
    size_t first = 0;
    while (first < text.size && isspace(text.data[first]))
        first++;
    if (first == text.size)
        REEL_MALFORMED(file, "the file is empty");
    else if (text.size >= sizeof pointer && memcmp(text.data, pointer, sizeof pointer - 1) == 0)
        REEL_MALFORMED(file, "this is a Git LFS pointer, not the file: run \"git lfs pull\"");
    else if (text.data[first] != '{' && text.data[first] != '/')
        REEL_MALFORMED(file, "neither glTF nor a sequence file: it does not start with \"{\"");
}

static const char *hint_for(const json_error_t *error)
{
    if (json_error_code(error) == json_error_invalid_utf8)
        return " (save the file as UTF-8)";
    if (json_error_code(error) == json_error_premature_end_of_input)
        return " (the file is cut short)";
    if (strstr(error->text, "near '/'"))
        return " (JSON has no comments)";
    if (strstr(error->text, "'}' expected near '}'") || strstr(error->text, "token near ']'"))
        return " (JSON has no trailing commas)";
    return "";
}

reel_status reel_json_load(const char *text, size_t size, json_t **tree, json_error_t *error)
{
    /* Integers are kept as such if they all fit, so a 64-bit id in an unknown field survives. */
    errno = 0;
    *tree = json_loadb(text, size, JSON_REJECT_DUPLICATES, error);
    if (!*tree && error->text[0] && json_error_code(error) == json_error_numeric_overflow)
        *tree = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, error);
    if (*tree)
        return REEL_OK;
    /* Jansson reports some failed allocations with no message, and others as a bad token. */
    return errno == ENOMEM || !error->text[0] || json_error_code(error) == json_error_out_of_memory
               ? REEL_ERROR_MEMORY
               : REEL_ERROR_FORMAT;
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
    check_depth(file, text);
    if (!reel_ok(file))
        return;

    json_error_t error;
    const reel_status status =
        reel_json_load((const char *)text.data, text.size, &file->value, &error);
    if (reel_allocated(file, status != REEL_ERROR_MEMORY) && status != REEL_OK)
        REEL_MALFORMED(file, "line %d, column %d: %s%s", error.line, error.column, error.text,
                       hint_for(&error));
}
