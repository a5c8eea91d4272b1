/* The library's one UTF-8 decoder. The C library's would depend on the host's locale. */
#ifndef REEL_SUPPORT_UTF8_H
#define REEL_SUPPORT_UTF8_H

#include <reel/base.h>

/* The length of the character that starts a terminated string; zero if it is not UTF-8. */
static inline size_t reel_utf8_length(const char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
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
    const bool is_surrogate = code >= 0xD800 && code < 0xE000;
    return code >= smallest[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

/* The same, but zero for a control character too. */
static inline size_t reel_utf8_printable_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    const bool is_control =
        bytes[0] < 0x20 || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] < 0xA0);
    return is_control ? 0 : reel_utf8_length(text);
}

#endif
