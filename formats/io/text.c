/* Text in UTF-8, and numbers that ignore the host's locale. */
#include "formats/io/text.h"

#include "lib/support/error.h"
#include "lib/support/utf8.h"

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

void reel_text_make_printable(char *text)
{
    while (*text) {
        const size_t length = reel_utf8_printable_length(text);
        if (length == 0)
            *text++ = '?';
        else
            text += length;
    }
}

/* Each text format starts with a byte-order mark or with ASCII, so the first four bytes state the
 * encoding (RFC 4627, section 3). NULL is UTF-8. */
static const char *encoding_of(reel_bytes bytes)
{
    const unsigned char *first = bytes.data;
    if (bytes.size < 4)
        return NULL;
    if (first[0] == 0 || first[0] == 0xFE)
        return first[1] == 0 ? "UTF-32BE" : "UTF-16BE";
    if (first[1] == 0 || first[0] == 0xFF)
        return first[2] == 0 && first[3] == 0 ? "UTF-32LE" : "UTF-16LE";
    return NULL;
}

static reel_bytes to_utf8(const reel_place *file, reel_bytes bytes, const char *encoding)
{
    char *text = reel_scratch(file, bytes.size / 2 * 3, 1);
    if (!text)
        return (reel_bytes){0};
    char *to = text;
    const int failure = reel_os_to_utf8(encoding, bytes.data, bytes.size, &to);
    if (failure == EILSEQ) {
        size_t line = 1;
        for (const char *at = text; at < to; at++)
            line += *at == '\n';
        REEL_MALFORMED(file, "line %zu: the %.6s text is broken or cut short", line, encoding);
    } else if (failure != 0) {
        reel_refuse(file, failure == ENOMEM ? REEL_ERROR_MEMORY : REEL_ERROR_UNSUPPORTED,
                    "this system cannot convert from %s; save the file as UTF-8", encoding);
    }
    return (reel_bytes){(unsigned char *)text, (size_t)(to - text)};
}

bool reel_text_starts_with(reel_bytes text, const char *start)
{
    const size_t length = strlen(start);
    return text.size >= length && strncasecmp((const char *)text.data, start, length) == 0;
}

reel_bytes reel_text_decode(const reel_place *file, reel_bytes bytes)
{
    const char *encoding = encoding_of(bytes);
    reel_bytes text = encoding ? to_utf8(file, bytes, encoding) : bytes;
    while (reel_text_starts_with(text, "\xEF\xBB\xBF"))
        text = (reel_bytes){text.data + 3, text.size - 3};
    /* Some exporters pad with zeros, and some old editors end a file with Ctrl-Z. */
    while (text.size > 0 && (text.data[text.size - 1] == 0 || text.data[text.size - 1] == 0x1A))
        text.size--;
    return text;
}

const char *reel_text_name(const reel_place *file, const char *name, size_t length)
{
    char *copy = reel_scratch(file, length + 1, 1);
    if (!copy)
        return "";
    memcpy(copy, name, length);
    reel_text_make_printable(copy);
    if (strncmp(copy, name, length) != 0)
        reel_warn(file, "the name \"%.100s\" is not UTF-8 text; each ? stands for a byte", copy);
    return copy;
}

reel_bytes reel_text_trim_start(reel_bytes text)
{
    while (text.size > 0 && text.data[0] && strchr(" \t\r\n", text.data[0]))
        text = (reel_bytes){text.data + 1, text.size - 1};
    return text;
}

reel_numeral reel_shortest_numeral(double value, bool is_float)
{
    reel_numeral numeral;
    for (int digits = is_float ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(numeral.digits, sizeof numeral.digits, "%.*g", digits, value);
        /* Through a double, as the readers go. */
        const double back = strtod(numeral.digits, NULL);
        if (is_float ? (float)back == (float)value : back == value)
            break;
    }
    return numeral;
}

reel_numeral reel_number_text(double value, bool is_float)
{
    reel_plain_numbers plain;
    if (reel_plain_numbers_enter(&plain, NULL) != REEL_OK)
        return (reel_numeral){""};
    const reel_numeral numeral = reel_shortest_numeral(value, is_float);
    reel_plain_numbers_leave(&plain);
    return numeral;
}

reel_status reel_plain_numbers_enter(reel_plain_numbers *plain, reel_error *error)
{
    const int failure = reel_os_locale_enter(&plain->locale);
    if (failure == ENOMEM)
        return REEL_FAIL(error, REEL_ERROR_MEMORY, "out of memory");
    if (failure != 0)
        return REEL_FAIL(error, REEL_ERROR_UNSUPPORTED,
                         "with this C library, LC_NUMERIC must have \".\" as its decimal point");
    plain->rounding = fegetround();
    plain->float_mode = reel_float_mode_enter();
    (void)fesetround(FE_TONEAREST);
    return REEL_OK;
}

void reel_plain_numbers_leave(const reel_plain_numbers *plain)
{
    (void)fesetround(plain->rounding);
    reel_float_mode_leave(plain->float_mode);
    reel_os_locale_leave(&plain->locale);
}
