/* Writing text. Names come from files, so each kind of output has a way to keep them harmless.
 * main selects UTF-8 characters and nothing else of a locale, so numbers are written the C way. */
#ifndef TOOLS_SUPPORT_TEXT_H
#define TOOLS_SUPPORT_TEXT_H

#include "platform/printf.h"

#include <reel/formats.h>

#include <stdio.h>

#define ERASE_LINE "\r\033[K"

/* Remembers a failed write and drops what follows, so callers need only check at the end. */
typedef struct text {
    reel_writer writer;
    bool is_terminal;
    int error; /* The errno of the write that failed, or zero. */
} text;

text text_to_stream(FILE *stream);

/* Where results go. main flushes it and reports a failure. */
text *standard_output(void);

/* For the library to write through. */
reel_writer text_writer(text *out);

void text_put(text *out, const char *string);

/* For numbers and the command's own words, a line at most: never for a name. */
__attribute__((format(REEL_PRINTF, 2, 3))) void text_format(text *out, const char *format, ...);

/* With enough digits to read back exactly. */
void text_float(text *out, float number);

/* A name for a terminal: anything that could move the cursor or reorder a line is spelt out. */
void text_name(text *out, const char *name);

/* The same, then spaces up to `width` characters. */
void text_padded_name(text *out, const char *name, size_t width);

/* The same as XML text. One that is wider than `width` is cut with an ellipsis, which leaves its
 * last `tail` columns. */
void text_xml(text *out, const char *name, size_t width, size_t tail);

/* One CSV field. An apostrophe goes before what a spreadsheet would take for a formula. */
void text_csv(text *out, const char *name);

/* A JSON string, with its quotes. */
void text_json(text *out, const char *name);

/* A whole value for people to read: 2.5, (1, 0, 0), true, "idle". */
void text_value(text *out, const reel_value *value);

/* How many characters text_name writes. */
size_t name_width(const char *name);

#endif
