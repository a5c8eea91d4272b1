/* UTF-8 checks, and conversion from the wider encodings. iconv would do the second, but it loads
 * modules at run time, which static programs and small containers lack. */
#include "formats/io/text.h"

#include <fenv.h>
#include <stdio.h>

enum {
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    AFTER_SURROGATES = 0xE000,
    BYTE_ORDER_MARK = 0xFEFF,
    LAST_CHARACTER = 0x10FFFF
};

typedef struct encoding {
    size_t unit_size;
    bool big_endian;
} encoding;

static bool is_character(uint32_t code)
{
    return code <= LAST_CHARACTER && (code < HIGH_SURROGATE || code >= AFTER_SURROGATES);
}

static size_t encoded_length(uint32_t code)
{
    return 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

size_t reel_utf8_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return 0;
    const size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    return is_character(code) && encoded_length(code) == length ? length : 0;
}

void reel_text_make_printable(char *text)
{
    while (*text) {
        const unsigned char first = (unsigned char)text[0];
        const size_t length = reel_utf8_length(text);
        const bool is_control =
            first < 0x20 || first == 0x7F || (first == 0xC2 && (unsigned char)text[1] < 0xA0);
        if (length == 0 || is_control)
            *text++ = '?';
        else
            text += length;
    }
}

static uint32_t unit_at(const unsigned char *bytes, encoding kind)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < kind.unit_size; i++)
        unit = unit << 8 | bytes[kind.big_endian ? i : kind.unit_size - 1 - i];
    return unit;
}

/* JSON starts with a mark or with ASCII, which only the right encoding reads as such. */
static encoding detect_encoding(reel_bytes bytes)
{
    static const encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++) {
        const uint32_t first = bytes.size >= wide[i].unit_size ? unit_at(bytes.data, wide[i]) : 0;
        if (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80))
            return wide[i];
    }
    return (encoding){1, false};
}

static size_t put_utf8(uint32_t code, unsigned char *out)
{
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = encoded_length(code);
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (unsigned char)(0x80 | (code & 0x3F));
    out[0] = (unsigned char)(lead[length] | code);
    return length;
}

/* Reads a character and moves `*at` past it. What it yields for broken text is no character. */
static uint32_t next_character(reel_bytes bytes, encoding kind, size_t *at)
{
    if (bytes.size - *at < kind.unit_size)
        return UINT32_MAX;
    const uint32_t first = unit_at(bytes.data + *at, kind);
    *at += kind.unit_size;
    if (kind.unit_size != 2 || (first & 0xFC00) != HIGH_SURROGATE || bytes.size - *at < 2)
        return first;
    const uint32_t second = unit_at(bytes.data + *at, kind);
    if ((second & 0xFC00) != LOW_SURROGATE)
        return first;
    *at += 2;
    return 0x10000 + ((first - HIGH_SURROGATE) << 10) + (second - LOW_SURROGATE);
}

static reel_bytes to_utf8(const reel_place *file, reel_bytes bytes, encoding kind)
{
    unsigned char *text = reel_scratch(file, bytes.size / 2, 3);
    size_t size = 0;
    for (size_t at = 0, line = 1; text && at < bytes.size;) {
        const uint32_t code = next_character(bytes, kind, &at);
        if (!is_character(code)) {
            REEL_MALFORMED(file, "line %zu: the UTF-%zu text is broken or cut short", line,
                           kind.unit_size * 8);
            break;
        }
        line += code == '\n';
        size += put_utf8(code, text + size);
    }
    return (reel_bytes){text, size};
}

reel_bytes reel_text_decode(const reel_place *file, reel_bytes bytes)
{
    const encoding kind = detect_encoding(bytes);
    reel_bytes text = kind.unit_size > 1 ? to_utf8(file, bytes, kind) : bytes;
    while (text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0) {
        text.data += 3;
        text.size -= 3;
    }
    /* Some exporters pad with zeros, and some old editors end a file with Ctrl-Z. */
    while (text.size > 0 && (text.data[text.size - 1] == 0 || text.data[text.size - 1] == 0x1A))
        text.size--;
    return text;
}

bool reel_plain_numbers_enter(reel_plain_numbers *plain)
{
    plain->own = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain->own)
        return false;
    plain->previous = uselocale(plain->own);
    plain->rounding = fegetround();
    plain->float_mode = reel_float_mode_enter();
    (void)fesetround(FE_TONEAREST);
    return true;
}

void reel_plain_numbers_leave(const reel_plain_numbers *plain)
{
    (void)fesetround(plain->rounding);
    reel_float_mode_leave(plain->float_mode);
    uselocale(plain->previous);
    freelocale(plain->own);
}

const char *reel_system_cause(int number, char room[REEL_CAUSE_SIZE])
{
    /* strerror_r has two signatures, and strerror may share its buffer between threads. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    (void)snprintf(room, REEL_CAUSE_SIZE, "%s", plain ? strerror_l(number, plain) : "system error");
    if (plain)
        freelocale(plain);
    return room;
}
