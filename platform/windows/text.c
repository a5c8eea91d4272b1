#include "platform/text.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int reel_os_locale_enter(reel_os_locale *locale)
{
    *locale = (reel_os_locale){0};
    if (strcmp(localeconv()->decimal_point, ".") == 0)
        return 0;
    locale->previous = _strdup(setlocale(LC_NUMERIC, NULL));
    if (!locale->previous)
        return ENOMEM;
    /* The Universal C Runtime can do this, and the older msvcrt.dll cannot. */
    locale->mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if (locale->mode == -1) {
        free(locale->previous);
        return ENOTSUP;
    }
    setlocale(LC_NUMERIC, "C");
    return 0;
}

void reel_os_locale_leave(const reel_os_locale *locale)
{
    if (!locale->previous)
        return;
    setlocale(LC_NUMERIC, locale->previous);
    _configthreadlocale(locale->mode);
    free(locale->previous);
}

void reel_os_with_localeconv(void (*function)(void *context), void *context)
{
    function(context);
}

static uint32_t unit_at(const unsigned char *bytes, size_t width, bool is_big_endian)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < width; i++)
        unit = unit << 8 | bytes[is_big_endian ? i : width - 1 - i];
    return unit;
}

/* Windows converts only from UTF-16 in its own byte order, so each character is made that first. */
int reel_os_to_utf8(const char *encoding, const unsigned char *from, size_t size, char **to)
{
    const size_t width = strstr(encoding, "32") ? 4 : 2;
    const bool is_big_endian = strstr(encoding, "BE") != NULL;
    size_t at = 0;
    for (; at + width <= size; at += width) {
        const uint32_t unit = unit_at(from + at, width, is_big_endian);
        wchar_t units[2] = {(wchar_t)unit, 0};
        if (unit > 0x10FFFF)
            return EILSEQ;
        if (unit > 0xFFFF) {
            units[0] = (wchar_t)(HIGH_SURROGATE_START + ((unit - 0x10000) >> 10));
            units[1] = (wchar_t)(LOW_SURROGATE_START + (unit & 0x3FF));
        } else if (width == 2 && IS_HIGH_SURROGATE(unit) && at + 2 * width <= size) {
            units[1] = (wchar_t)unit_at(from + (at += width), width, is_big_endian);
        }
        const int written = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units,
                                                units[1] ? 2 : 1, *to, 4, NULL, NULL);
        if (written == 0)
            return EILSEQ;
        *to += written;
    }
    return at == size ? 0 : EILSEQ;
}

const char *reel_os_cause(int number, char room[REEL_CAUSE_SIZE])
{
    (void)strerror_s(room, REEL_CAUSE_SIZE, number);
    return room;
}
