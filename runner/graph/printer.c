#include "runner/graph/printer.h"

#include "lib/support/utf8.h"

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

void reel_printer_name(reel_printer *printer, const char *name)
{
    static const char replacement[] = "\xef\xbf\xbd";
    write_bytes(printer, "\"", 1);
    while (*name) {
        const size_t length = reel_utf8_printable_length(name);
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
