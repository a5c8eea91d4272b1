/* The JSON writer. */
#include "formats/json/emit.h"

#include "formats/io/text.h"
#include "lib/support/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    NUMBER_ROOM = 40
};

void reel_emit_fail(reel_emitter *out, reel_status status, const char *format, ...)
{
    if (out->error.status != REEL_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(out->error.message, sizeof out->error.message, format, arguments);
    va_end(arguments);
    reel_text_make_printable(out->error.message);
    out->error.status = status;
}

static void drain(reel_emitter *out)
{
    if (out->error.status == REEL_OK && out->used > 0 &&
        !out->writer.write(out->writer.context, out->buffer, out->used))
        reel_emit_fail(out, REEL_ERROR_IO, "the writer failed");
    out->used = 0;
}

static void put(reel_emitter *out, char character)
{
    if (out->used == sizeof out->buffer)
        drain(out);
    out->buffer[out->used++] = character;
}

static void put_text(reel_emitter *out, const char *text)
{
    while (*text)
        put(out, *text++);
}

reel_status reel_emit_finish(reel_emitter *out, reel_error *error)
{
    drain(out);
    if (out->error.status != REEL_OK && error)
        *error = out->error;
    return out->error.status;
}

static void put_ascii(reel_emitter *out, char character)
{
    static const char named[] = "\"\\\n\r\t";
    const char *name = strchr(named, character);
    if (name) {
        put(out, '\\');
        put(out, "\"\\nrt"[name - named]);
    } else if (character < ' ' || character == '\x7F') {
        char escape[NUMBER_ROOM];
        (void)snprintf(escape, sizeof escape, "\\u%04x", (unsigned)character);
        put_text(out, escape);
    } else {
        put(out, character);
    }
}

static void put_string(reel_emitter *out, const char *text)
{
    put(out, '"');
    for (const char *at = text; *at;) {
        size_t length = reel_utf8_length(at);
        if (length == 0) {
            reel_emit_fail(out, REEL_ERROR_ARGUMENT, "\"%.200s\" is not UTF-8", text);
            return;
        }
        if (length == 1)
            put_ascii(out, *at++);
        else
            while (length-- > 0)
                put(out, *at++);
    }
    put(out, '"');
}

static void break_line(reel_emitter *out)
{
    put(out, '\n');
    for (size_t i = 0; i < out->depth; i++)
        put_text(out, "  ");
}

static void begin_item(reel_emitter *out, const char *key)
{
    if (out->has_items)
        put_text(out, out->one_line_depth ? ", " : ",");
    if (out->depth > 0 && !out->one_line_depth)
        break_line(out);
    if (key) {
        put_string(out, key);
        put_text(out, ": ");
    }
    out->has_items = true;
}

static void open_container(reel_emitter *out, const char *key, char bracket,
                           reel_json_layout layout)
{
    begin_item(out, key);
    put(out, bracket);
    out->depth++;
    out->has_items = false;
    if (layout == REEL_ONE_LINE && !out->one_line_depth)
        out->one_line_depth = out->depth;
}

static void close_container(reel_emitter *out, char bracket)
{
    const bool has_lines = out->has_items && !out->one_line_depth;
    if (out->one_line_depth == out->depth--)
        out->one_line_depth = 0;
    if (has_lines)
        break_line(out);
    put(out, bracket);
    if (has_lines && out->depth == 0)
        put(out, '\n');
    out->has_items = true;
}

void reel_emit_object(reel_emitter *out, const char *key, reel_json_layout layout)
{
    open_container(out, key, '{', layout);
}

void reel_emit_object_end(reel_emitter *out)
{
    close_container(out, '}');
}

void reel_emit_array(reel_emitter *out, const char *key, reel_json_layout layout)
{
    open_container(out, key, '[', layout);
}

void reel_emit_array_end(reel_emitter *out)
{
    close_container(out, ']');
}

void reel_emit_literal(reel_emitter *out, const char *key, const char *text)
{
    begin_item(out, key);
    put_text(out, text);
}

void reel_emit_bool(reel_emitter *out, const char *key, bool value)
{
    reel_emit_literal(out, key, value ? "true" : "false");
}

void reel_emit_integer(reel_emitter *out, const char *key, int64_t value)
{
    char text[NUMBER_ROOM];
    (void)snprintf(text, sizeof text, "%" PRId64, value);
    reel_emit_literal(out, key, text);
}

void reel_emit_string(reel_emitter *out, const char *key, const char *text)
{
    begin_item(out, key);
    put_string(out, text);
}

void reel_emit_string_if_set(reel_emitter *out, const char *key, const char *text)
{
    if (text)
        reel_emit_string(out, key, text);
}

void reel_emit_if_true(reel_emitter *out, const char *key, bool value)
{
    if (value)
        reel_emit_bool(out, key, value);
}

static void emit_shortest(reel_emitter *out, const char *key, double value, bool is_float)
{
    if (!isfinite(value))
        reel_emit_fail(out, REEL_ERROR_ARGUMENT, "a value is not a finite number");
    else if (value == 0 && signbit(value))
        reel_emit_literal(out, key, "-0.0"); /* "-0" would be read as the integer 0. */
    else
        reel_emit_literal(out, key, reel_shortest_numeral(value, is_float).digits);
}

void reel_emit_float(reel_emitter *out, const char *key, float value)
{
    emit_shortest(out, key, value, true);
}

void reel_emit_double(reel_emitter *out, const char *key, double value)
{
    emit_shortest(out, key, value, false);
}

void reel_emit_floats(reel_emitter *out, const char *key, const float *values, size_t count)
{
    reel_emit_array(out, key, REEL_ONE_LINE);
    for (size_t i = 0; i < count; i++)
        reel_emit_float(out, NULL, values[i]);
    reel_emit_array_end(out);
}

/* Other programs may tell 1.0 from 1. */
static void emit_real(reel_emitter *out, const char *key, double value)
{
    const reel_numeral numeral = reel_shortest_numeral(value, false);
    reel_emit_literal(out, key, numeral.digits);
    if (!strpbrk(numeral.digits, ".e"))
        put_text(out, ".0");
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser bounds a tree's depth. */
void reel_emit_tree(reel_emitter *out, const char *key, json_t *value)
{
    if (json_is_object(value)) {
        reel_emit_object(out, key, REEL_ONE_LINE);
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
            reel_emit_tree(out, json_object_iter_key(at), json_object_iter_value(at));
        reel_emit_object_end(out);
    } else if (json_is_array(value)) {
        reel_emit_array(out, key, REEL_ONE_LINE);
        for (size_t i = 0; i < json_array_size(value); i++)
            reel_emit_tree(out, NULL, json_array_get(value, i));
        reel_emit_array_end(out);
    } else if (json_is_string(value)) {
        reel_emit_string(out, key, json_string_value(value));
    } else if (json_is_integer(value)) {
        reel_emit_integer(out, key, json_integer_value(value));
    } else if (json_is_real(value)) {
        emit_real(out, key, json_real_value(value));
    } else if (json_is_boolean(value)) {
        reel_emit_bool(out, key, json_is_true(value));
    } else {
        reel_emit_literal(out, key, "null");
    }
}

bool reel_gather(void *gatherer, const char *bytes, size_t size)
{
    reel_gatherer *into = gatherer;
    if (!REEL_ARRAY_RESERVE(into->allocator, &into->bytes, into->bytes.count + size + 1))
        return false;
    memcpy(into->bytes.items + into->bytes.count, bytes, size);
    into->bytes.count += size;
    into->bytes.items[into->bytes.count] = '\0';
    return true;
}
