/* From a file's text to a JSON tree, within the load's limits. */
#include "formats/json/read.h"
#include "formats/json/tree.h"

#include <math.h>
#include <stdlib.h>

enum {
    ESCAPE_LENGTH = 6, /* A backslash, "u" and four digits. */
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATE_MASK = 0xFC00
};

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

/* The UTF-16 unit that an escape stands for, or -1 if there is none at `text`. */
static long escaped_unit(const char *text)
{
    char digits[5] = "";
    if (strncmp(text, "\\u", 2) != 0)
        return -1;
    strncat(digits, text + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* Each yields the length of what it has dealt with. */
static size_t replace_if_no_character(char *escape)
{
    const long unit = escaped_unit(escape);
    if (unit < 0)
        return escape[1] ? 2 : 1;
    const long half = unit & SURROGATE_MASK;
    if (half == HIGH_SURROGATES &&
        (escaped_unit(escape + ESCAPE_LENGTH) & SURROGATE_MASK) == LOW_SURROGATES)
        return 2 * ESCAPE_LENGTH;
    if (unit == 0 || half == HIGH_SURROGATES || half == LOW_SURROGATES)
        memcpy(escape, (const char[ESCAPE_LENGTH]){"\\uFFFD"}, ESCAPE_LENGTH);
    return ESCAPE_LENGTH;
}

static size_t replace_if_infinite(char *number)
{
    static const char largest[5] = "1e308"; /* No infinite number is shorter. */
    const size_t length = strspn(number, "0123456789.eE+-");
    char *end;
    if (isinf(strtod(number, &end)) && end == number + length) {
        memset(number, ' ', length);
        memcpy(number, largest, sizeof largest);
    }
    return length;
}

/* OpenTimelineIO writes NaN and Inf in metadata, though JSON has neither. An empty array in their
 * place is refused wherever a number is needed. */
static size_t replace_if_not_a_number(char *word)
{
    static reel_words words = {"NaN", "-Infinity", "Infinity", "-Inf", "Inf", NULL};
    for (size_t i = 0; words[i]; i++) {
        const size_t length = strlen(words[i]);
        if (strncmp(word, words[i], length) == 0) {
            memset(word, ' ', length);
            word[0] = '[';
            word[1] = ']';
        }
    }
    return 1;
}

/* JSON allows a null character, half a surrogate pair and a number of any size, which UTF-8 strings
 * and doubles cannot hold. This copy has the nearest that they can, in the same columns. */
static reel_bytes representable_copy(const reel_place *file, reel_bytes text)
{
    char *copy = reel_scratch(file, text.size + 1, 1);
    if (!copy)
        return text;
    memcpy(copy, text.data, text.size);
    const bool is_otio = strstr(copy, "\"OTIO_SCHEMA\"") != NULL;
    bool in_string = false;
    for (char *at = copy; *at;) {
        if (in_string && *at == '\\')
            at += replace_if_no_character(at);
        else if (!in_string && *at >= '0' && *at <= '9')
            at += replace_if_infinite(at);
        else if (!in_string && is_otio && strchr("-IN", *at))
            at += replace_if_not_a_number(at);
        else
            in_string ^= *at++ == '"';
    }
    return (reel_bytes){(unsigned char *)copy, text.size};
}

/* Other programs' files may hold any legal JSON. A sequence file is held to more, since what it
 * holds must survive saving. `error` is the strict parser's. */
static reel_status parse_any_legal_json(reel_place *file, reel_bytes text, json_error_t *error)
{
    json_error_t later;
    const reel_status status = reel_json_tree_with_repeats(
        representable_copy(file, text), file->loader->desc.max_json_depth, &file->value, &later);
    if (status == REEL_ERROR_FORMAT)
        *error = later;
    if (status != REEL_OK)
        return status;
    if (reel_json_has(file, "reel") && !reel_json_has(file, "asset"))
        return REEL_ERROR_FORMAT;
    reel_warn(file, "line %d, column %d: %s", error->line, error->column,
              json_error_code(error) == json_error_duplicate_key
                  ? "a key is repeated, and its last value counts"
                  : "a character or a number cannot be held, and is replaced");
    return REEL_OK;
}

void reel_json_parse(reel_place *file, reel_bytes text)
{
    const size_t limit = file->loader->desc.max_json_bytes;
    if (text.size > limit)
        reel_refuse(file, REEL_ERROR_LIMIT,
                    "its JSON is longer than the limit of %zu bytes (max_json_bytes)", limit);
    if (!reel_ok(file))
        return;

    json_error_t error;
    const size_t depth = file->loader->desc.max_json_depth;
    reel_status status = reel_json_tree(text, depth, &file->value, &error);
    if (status == REEL_ERROR_FORMAT)
        status = parse_any_legal_json(file, text, &error);
    if (status == REEL_ERROR_LIMIT)
        reel_refuse(file, status, "nests deeper than the limit of %zu (max_json_depth)", depth);
    else if (status == REEL_ERROR_FORMAT)
        REEL_MALFORMED(file, "line %d, column %d: %s%s", error.line, error.column, error.text,
                       hint_for(&error));
    else
        reel_allocated(file, status == REEL_OK);
}
