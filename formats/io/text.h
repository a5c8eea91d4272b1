/* Text: UTF-8, the encodings that editors save in, and numbers that ignore the host's locale. */
#ifndef REEL_FORMATS_TEXT_H
#define REEL_FORMATS_TEXT_H

#include "formats/io/loader.h"
#include "lib/support/float_mode.h"
#include "platform/text.h"

/* Replaces control characters and broken UTF-8, so that a terminal shows a message as text. */
void reel_text_make_printable(char *text);

/* A file's text as UTF-8 without a byte-order mark, from UTF-8, UTF-16 or UTF-32. */
reel_bytes reel_text_decode(const reel_place *file, reel_bytes bytes);

/* A name from a format that states no encoding, as a string that lasts as long as the load. With a
 * warning, what is not printable UTF-8 in it becomes "?". */
const char *reel_text_name(const reel_place *file, const char *name, size_t length);

/* Without its leading white space. */
reel_bytes reel_text_trim_start(reel_bytes text);

/* In upper or lower case. */
bool reel_text_starts_with(reel_bytes text, const char *start);

/* reel_number_text() for a thread that is between the two calls below. */
reel_numeral reel_shortest_numeral(double value, bool is_float);

/* Between these two calls, this thread reads, rounds and prints numbers as plain C does, whatever
 * the host's locale and floating-point mode. */
typedef struct reel_plain_numbers {
    reel_os_locale locale;
    reel_float_mode float_mode;
    int rounding; /* On x86, printf and strtod follow a mode of their own. */
} reel_plain_numbers;

reel_status reel_plain_numbers_enter(reel_plain_numbers *plain, reel_error *error);
void reel_plain_numbers_leave(const reel_plain_numbers *plain);

#endif
