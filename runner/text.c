#include "runner/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_bytes(reel_printer *printer, const char *bytes, size_t size)
{
    if (!printer->failed)
        printer->failed = !printer->writer.write(printer->writer.context, bytes, size);
}

void reel_printer_format(reel_printer *printer, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_bytes(printer, text, strlen(text));
}

/* The bytes in the printable UTF-8 character that starts here, or zero. */
static size_t printable_length(const unsigned char *text)
{
    static const uint32_t smallest[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7f;
    if (text[0] < 0xc0 || text[0] >= 0xf8)
        return 0;
    const size_t length = 2U + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fU >> length);
    for (size_t at = 1; at < length; at++) {
        if ((text[at] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[at] & 0x3fU);
    }
    const bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code >= smallest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void reel_printer_name(reel_printer *printer, const char *name)
{
    static const char replacement[] = "\xef\xbf\xbd";
    write_bytes(printer, "\"", 1);
    while (*name) {
        const size_t length = printable_length((const unsigned char *)name);
        if (*name == '"' || *name == '\\')
            write_bytes(printer, "\\", 1);
        if (length > 0)
            write_bytes(printer, name, length);
        else
            write_bytes(printer, replacement, sizeof replacement - 1);
        name += length > 0 ? length : 1;
    }
    write_bytes(printer, "\"", 1);
}
