/* URIs: data in place, or a file within the folders that the load allows. */
#include "formats/io/uri.h"

#include "formats/io/input.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>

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

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* The path in a URI that names a file on this machine. NULL for any other scheme or host. */
static const char *local_path(const char *text)
{
    if (starts_with(text, "file://localhost/"))
        text += strlen("file://localhost");
    else if (starts_with(text, "file:///"))
        text += strlen("file://");
    else if (starts_with(text, "file:"))
        text += strlen("file:");
    else if (isalpha((unsigned char)text[0]) && text[strspn(text, LETTERS DIGITS "+-.")] == ':')
        return NULL;
    return strspn(text, "/\\") >= 2 ? NULL : text;
}

/* Removes "." and "name/.." by their spelling, as RFC 3986 does, so `name` need not exist. */
static void remove_dot_segments(char *name)
{
    char *floor = name + (name[0] == '/');
    char *to = floor;
    for (const char *from = floor; *from; from += strspn(from, "/")) {
        const size_t length = strcspn(from, "/");
        const bool is_up = length == 2 && strncmp(from, "..", 2) == 0;
        const size_t kept = length + (from[length] == '/');
        if (is_up && to > floor) {
            for (to--; to > floor && to[-1] != '/';)
                to--;
        } else if (length > 1 || (length == 1 && from[0] != '.')) {
            memmove(to, from, kept);
            to += kept;
            floor = is_up ? to : floor;
        }
        from += kept;
    }
    *to = '\0';
}

/* How a URI's path is taken. Exporters often leave a file's name as it is. */
typedef enum spelling {
    AS_URI,        /* Percent-encoded, and ended by a query or a fragment. */
    WHOLE_ENCODED, /* Percent-encoded, with "?" and "#" as part of the name. */
    LITERAL,
    SPELLINGS
} spelling;

/* The path that `text` stands for, beside the file. NULL if it is no file's name. */
static const char *spell_path(const reel_place *uri, const char *text, spelling kind)
{
    const size_t folder_length = reel_path_folder_length(uri->file);
    size_t length = kind == AS_URI ? strcspn(text, "?#") : strlen(text);
    char *path = reel_scratch(uri, folder_length + length + 1, 1);
    if (!path)
        return NULL;
    char *name = path + folder_length;
    memcpy(path, uri->file, folder_length);
    memcpy(name, text, length);
    if (kind != LITERAL)
        length = percent_decode(name, name);
    name[length] = '\0';
    if (length == 0 || strlen(name) != length)
        return NULL;
    /* Exporters on Windows write its separator. */
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    remove_dot_segments(name);
    /* In "/C:/a", as a file URI has it, the path starts with the drive. */
    name += name[0] == '/' && reel_os_path_is_absolute(name + 1);
    return reel_os_path_is_absolute(name) ? name : path;
}

/* The real path of a file or, if it is missing, of the nearest folder above it that exists. */
static bool nearest_real_path(const char *path, char real[REEL_PATH_SIZE])
{
    char rest[REEL_PATH_SIZE];
    if (snprintf(rest, sizeof rest, "%s%s", reel_os_path_is_absolute(path) ? "" : "./", path) >=
        REEL_PATH_SIZE)
        return false;
    while (!reel_os_real_path(rest, real)) {
        const size_t length = reel_path_folder_length(rest);
        if (length <= 1)
            return false;
        rest[length - 1] = '\0';
    }
    return true;
}

/* `folder` may end with a slash. */
static bool is_within(const char *real, const char *folder)
{
    size_t length = strlen(folder);
    length -= folder[length - 1] == '/';
    return strncmp(real, folder, length) == 0 && (real[length] == '/' || real[length] == '\0');
}

/* A missing file outside is refused like one that exists, so a refusal tells nothing of either. */
static bool is_allowed(const reel_loader *loader, const char *path)
{
    char real[REEL_PATH_SIZE];
    char folder[REEL_PATH_SIZE];
    if (loader->desc.access == REEL_FILE_ACCESS_ANYWHERE)
        return true;
    if (!nearest_real_path(path, real))
        return false;
    for (size_t i = 0; i < loader->desc.folder_count; i++)
        if (reel_os_real_path(loader->desc.folders[i], folder) && is_within(real, folder))
            return true;
    return loader->path && reel_path_real_folder(loader->path, folder) && is_within(real, folder);
}

/* The first spelling that names a file which the load may read, or else the proper one. */
static const char *choose_path(const reel_place *uri, const char *text, spelling *chosen)
{
    for (*chosen = AS_URI; *chosen < SPELLINGS && strpbrk(text, "%?#"); ++*chosen) {
        const char *path = spell_path(uri, text, *chosen);
        if (path && is_allowed(uri->loader, path) &&
            reel_os_path_status(path, &(reel_file_status){0}))
            return path;
    }
    *chosen = AS_URI;
    return spell_path(uri, text, AS_URI);
}

static const char *find_file(const reel_place *uri, const char *text)
{
    const char *local = local_path(text);
    if (!local) {
        reel_refuse(uri, REEL_ERROR_UNSUPPORTED,
                    "\"%.200s\" is not a path on this machine, and nothing is fetched; put the "
                    "file beside this one",
                    text);
        return NULL;
    }
    if (!uri->file || uri->loader->desc.access == REEL_FILE_ACCESS_NONE) {
        reel_refuse(uri, REEL_ERROR_LIMIT, "\"%.200s\" is another file, and this load %s", text,
                    uri->file ? "may open none" : "has no path to look beside");
        return NULL;
    }
    spelling chosen;
    const char *path = choose_path(uri, local, &chosen);
    if (!path)
        REEL_MALFORMED(uri, "\"%.200s\" is not a file name", text);
    else if (!is_allowed(uri->loader, path))
        reel_refuse(uri, REEL_ERROR_LIMIT,
                    "\"%.200s\" is outside the file's folder, and in none that this load allows "
                    "(folders)",
                    text);
    else if (chosen != AS_URI)
        reel_warn(uri, "\"%.200s\" is not percent-encoded; the file of that very name is used",
                  text);
    return reel_ok(uri) ? path : NULL;
}

reel_resource reel_uri_read(const reel_place *uri, const char *text)
{
    reel_resource resource = {0};
    if (!reel_ok(uri))
        return resource;
    if (starts_with(text, "data:")) {
        resource.bytes = read_data(uri, text);
        return resource;
    }
    resource.path = find_file(uri, text);
    if (resource.path)
        resource.bytes = reel_input_read(uri, resource.path);
    return resource;
}

void reel_uri_note_source(const reel_place *uri, const char *text)
{
    const char *local = local_path(text);
    spelling chosen;
    reel_source_desc source = reel_source_defaults();
    source.role = REEL_SOURCE_DATA;
    if (local && uri->file && uri->loader->desc.access != REEL_FILE_ACCESS_NONE)
        source.path = choose_path(uri, local, &chosen);
    if (source.path)
        reel_input_note_source(uri, source);
}
