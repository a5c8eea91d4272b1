/* URIs: data in place, or a file that is kept within the folder of the one that names it. */
#include "formats/io/input.h"
#include "formats/json/read.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

/* Yields the number of bytes. A percent sign that starts no escape stands for itself. */
static size_t percent_decode(const char *text, char *out)
{
    size_t size = 0;
    for (; *text; text++) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) &&
            isxdigit((unsigned char)text[2])) {
            const char digits[] = {text[1], text[2], '\0'};
            out[size++] = (char)strtol(digits, NULL, 16);
            text += 2;
        } else {
            out[size++] = *text;
        }
    }
    return size;
}

/* Decodes in place. Takes either alphabet, line breaks and missing padding. */
static size_t base64_decode(const reel_place *uri, unsigned char *text, size_t length)
{
    static const char alphabet[] = LETTERS DIGITS "+/";
    unsigned char digit_plus_one[UCHAR_MAX + 1] = {['-'] = 63, ['_'] = 64};
    for (unsigned char i = 0; i < 64; i++)
        digit_plus_one[(unsigned char)alphabet[i]] = (unsigned char)(i + 1);
    while (length > 0 && (text[length - 1] == '=' || isspace(text[length - 1])))
        length--;

    size_t size = 0;
    for (size_t i = 0, bits = 0, bit_count = 0; i < length; i++) {
        if (digit_plus_one[text[i]] == 0) {
            if (isspace(text[i]))
                continue;
            REEL_MALFORMED(uri, "character %zu of the data is not base64", i + 1);
            break;
        }
        bits = bits << 6 | (digit_plus_one[text[i]] - 1U);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text[size++] = (unsigned char)(bits >> bit_count);
        }
    }
    return size;
}

static reel_bytes read_data(const reel_place *uri, const char *text)
{
    static const char marker[] = ";base64";
    const size_t marker_length = sizeof marker - 1;
    const char *comma = strchr(text, ',');
    if (!comma) {
        REEL_MALFORMED(uri, "the data URI has no comma before its data");
        return (reel_bytes){0};
    }
    unsigned char *data = reel_scratch(uri, strlen(comma), 1);
    if (!data)
        return (reel_bytes){0};
    size_t size = percent_decode(comma + 1, (char *)data);
    if ((size_t)(comma - text) >= marker_length &&
        strncasecmp(comma - marker_length, marker, marker_length) == 0)
        size = base64_decode(uri, data, size);
    return (reel_bytes){data, size};
}

static bool has_scheme_or_host(const char *text)
{
    const bool has_scheme =
        isalpha((unsigned char)text[0]) && text[strspn(text, LETTERS DIGITS "+-.")] == ':';
    return has_scheme || strspn(text, "/\\") >= 2;
}

/* Judged by the name alone, so that a refusal tells nothing of what exists outside. */
static bool climbs_out(const char *name)
{
    if (name[0] == '/')
        return true;
    for (size_t depth = 0; *name; name += strspn(name, "/")) {
        const size_t length = strcspn(name, "/");
        if (length == 2 && strncmp(name, "..", 2) == 0) {
            if (depth-- == 0)
                return true;
        } else if (length != 1 || name[0] != '.') {
            depth++;
        }
        name += length;
    }
    return false;
}

static bool links_out(const char *file, const char *path)
{
    char folder[PATH_MAX];
    char real[PATH_MAX];
    if (!realpath(path, real))
        return access(path, F_OK) == 0; /* A missing file is reported when it is opened. */
    if (!reel_path_real_folder(file, folder))
        return true;
    const size_t length = strlen(folder);
    return length > 1 && (strncmp(real, folder, length) != 0 || real[length] != '/');
}

/* The path that `text` stands for, beside the file. NULL if that is refused. */
static const char *resolve(const reel_place *uri, const char *text, bool is_encoded)
{
    const size_t folder_length = reel_path_folder_length(uri->file);
    size_t length = strlen(text);
    char *path = reel_scratch(uri, folder_length + length + 1, 1);
    if (!path)
        return NULL;
    char *name = path + folder_length;
    memcpy(path, uri->file, folder_length);
    if (is_encoded)
        length = percent_decode(text, name);
    else
        memcpy(name, text, length + 1);
    /* Exporters on Windows write its separator. */
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';

    if (length == 0 || strlen(name) != length)
        REEL_MALFORMED(uri, "\"%.200s\" is not a file name", text);
    else if (uri->loader->desc.access != REEL_FILE_ACCESS_ANYWHERE &&
             (climbs_out(name) || links_out(uri->loader->path, path)))
        reel_refuse(uri, REEL_ERROR_LIMIT,
                    "\"%.200s\" is outside the file's folder, which this load does not allow",
                    text);
    if (!reel_ok(uri))
        return NULL;
    return name[0] == '/' ? name : path;
}

static const char *find_file(const reel_place *uri, const char *text)
{
    if (has_scheme_or_host(text)) {
        reel_refuse(uri, REEL_ERROR_UNSUPPORTED,
                    "\"%.200s\" is not a relative path, and nothing is fetched; put the file "
                    "beside this one",
                    text);
        return NULL;
    }
    if (!uri->file || uri->loader->desc.access == REEL_FILE_ACCESS_NONE) {
        reel_refuse(uri, REEL_ERROR_LIMIT, "\"%.200s\" is another file, and this load %s", text,
                    uri->file ? "may open none" : "has no path to look beside");
        return NULL;
    }
    const char *decoded = resolve(uri, text, true);
    if (!decoded || !strchr(text, '%') || access(decoded, F_OK) == 0)
        return decoded;
    const char *literal = resolve(uri, text, false);
    if (!literal || access(literal, F_OK) != 0)
        return decoded;
    reel_warn(uri, "\"%.200s\" is not percent-encoded; the file of that very name is used", text);
    return literal;
}

reel_resource reel_uri_read(const reel_place *uri)
{
    reel_resource resource = {0};
    const char *text = reel_json_string(uri);
    if (!reel_ok(uri))
        return resource;
    if (strncasecmp(text, "data:", strlen("data:")) == 0) {
        resource.bytes = read_data(uri, text);
        return resource;
    }
    resource.path = find_file(uri, text);
    if (resource.path && reel_ok(uri))
        resource.bytes = reel_input_read(uri, resource.path);
    return resource;
}
