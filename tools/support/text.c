/* Numbers and escaped names. */
#include "tools/support/text.h"

#include "platform/terminal.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool write_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

text text_to_stream(FILE *stream)
{
    return (text){.writer = {write_stream, stream}, .is_terminal = isatty(fileno(stream)) == 1};
}

text *standard_output(void)
{
    static text out;
    if (!out.writer.write)
        out = text_to_stream(stdout);
    return &out;
}

static void put_bytes(text *out, const char *bytes, size_t size)
{
    if (!out->error && size > 0 && !out->writer.write(out->writer.context, bytes, size))
        out->error = errno ? errno : EIO;
}

void text_put(text *out, const char *string)
{
    put_bytes(out, string, strlen(string));
}

void text_format(text *out, const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_put(out, line);
}

void text_float(text *out, float number)
{
    text_put(out, reel_number_text(number, true).digits);
}

static bool is_printable(uint32_t code)
{
    const bool is_control = code < 0x20 || (code >= 0x7f && code <= 0x9f);
    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return !is_control && !reorders && code != 0xfffe && code != 0xffff && code <= 0x10ffff;
}

/* One character of a name, as it is shown. */
typedef struct glyph {
    char shown[8];
    size_t width;
    size_t source_size;
} glyph;

static glyph glyph_at(const char *name)
{
    const reel_character character = reel_os_character_at(name);
    const size_t size = character.size;
    const uint32_t code = character.code;
    glyph next = {.width = character.columns, .source_size = size ? size : 1};
    if (size > 0 && is_printable(code))
        memcpy(next.shown, name, size);
    else if (size > 1)
        next.width = (size_t)snprintf(next.shown, sizeof next.shown, "\\u%04x", code & 0xffff);
    else
        next.width = (size_t)snprintf(next.shown, sizeof next.shown, "\\x%02x", *name & 0xff);
    return next;
}

size_t name_width(const char *name)
{
    size_t width = 0;
    for (glyph next; *name; name += next.source_size) {
        next = glyph_at(name);
        width += next.width;
    }
    return width;
}

void text_name(text *out, const char *name)
{
    for (glyph next; *name; name += next.source_size) {
        next = glyph_at(name);
        text_put(out, next.shown);
    }
}

void text_padded_name(text *out, const char *name, size_t width)
{
    text_name(out, name);
    for (size_t used = name_width(name); used < width; used++)
        text_put(out, " ");
}

/* JSON escapes only some of the characters that a terminal acts on. */
static bool write_text(void *context, const char *bytes, size_t size)
{
    text *out = context;
    if (!out->is_terminal)
        put_bytes(out, bytes, size);
    for (size_t done = 0; out->is_terminal && done < size;) {
        char character[5] = "";
        memcpy(character, bytes + done, size - done < 4 ? size - done : 4);
        const glyph next = glyph_at(character);
        text_put(out, *character == '\n' ? "\n" : next.shown);
        done += next.source_size;
    }
    return !out->error;
}

reel_writer text_writer(text *out)
{
    return (reel_writer){write_text, out};
}

static const char *xml_entity(const char *shown)
{
    switch (*shown) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    default:
        return shown;
    }
}

void text_xml(text *out, const char *name, size_t width, size_t tail)
{
    const size_t whole = name_width(name);
    bool is_truncated = false;
    size_t used = 0;
    for (glyph next; *name; name += next.source_size, used += next.width) {
        next = glyph_at(name);
        if (whole <= width || used + next.width + tail < width || whole - used <= tail) {
            text_put(out, xml_entity(next.shown));
        } else if (!is_truncated) {
            text_put(out, "\u2026");
            is_truncated = true;
        }
    }
}

void text_json(text *out, const char *name)
{
    text_put(out, "\"");
    for (glyph next; *name; name += next.source_size) {
        next = glyph_at(name);
        text_put(out, *name == '"' || *name == '\\' ? "\\" : "");
        if (strncmp(next.shown, "\\x", 2) == 0)
            text_format(out, "\\u00%s", next.shown + 2);
        else
            text_put(out, next.shown);
    }
    text_put(out, "\"");
}

static bool looks_like_formula(const char *name)
{
    const char first = name[strspn(name, " \n")];
    return first != '\0' && strchr("=+-@\t\r", first);
}

void text_csv(text *out, const char *name)
{
    const bool is_formula = looks_like_formula(name);
    /* Spreadsheets in some locales also split at semicolons and tabs. */
    const char *quote = is_formula || strpbrk(name, ",;\t\"\r\n") ? "\"" : "";
    text_put(out, quote);
    text_put(out, is_formula ? "'" : "");
    for (glyph next; *name; name += next.source_size) {
        next = glyph_at(name);
        if (*name == '"')
            text_put(out, "\"\"");
        else if (out->is_terminal)
            text_put(out, next.shown);
        else
            put_bytes(out, name, next.source_size);
    }
    text_put(out, quote);
}

void text_value(text *out, const reel_value *value)
{
    if (value->type == REEL_TYPE_INT) {
        text_format(out, "%d", (int)value->as.integer);
    } else if (value->type == REEL_TYPE_BOOL) {
        text_put(out, value->as.boolean ? "true" : "false");
    } else if (value->type == REEL_TYPE_STRING) {
        text_put(out, "\"");
        text_name(out, value->as.string);
        text_put(out, "\"");
    } else {
        text_put(out, value->count == 1 ? "" : "(");
        for (uint32_t i = 0; i < value->count; i++) {
            text_put(out, i > 0 ? ", " : "");
            text_float(out, reel_value_components(value)[i]);
        }
        text_put(out, value->count == 1 ? "" : ")");
    }
}
