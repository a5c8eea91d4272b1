/* Messages and memory. */
#include "tools/support/outcome.h"

#include <stdarg.h>
#include <stdlib.h>

void complain(const char *format, ...)
{
    char line[4 * REEL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    text out = text_to_stream(stderr);
    /* On a terminal, a line of progress may be in the way. */
    text_put(&out, out.is_terminal ? ERASE_LINE "reel: " : "reel: ");
    text_name(&out, line);
    text_put(&out, "\n");
}

static void print_warning(void *context, const char *message)
{
    (void)context;
    complain("warning: %s", message);
}

reel_log warning_log(void)
{
    return (reel_log){print_warning, NULL};
}

static void *or_exit(void *memory)
{
    if (!memory)
        exit(FAIL(BAD_FILE, "out of memory"));
    return memory;
}

void *allocate(size_t count, size_t item_size)
{
    return or_exit(calloc(count ? count : 1, item_size));
}

void *reallocate(void *items, size_t count, size_t item_size)
{
    size_t size;
    return or_exit(__builtin_mul_overflow(count, item_size, &size) ? NULL : realloc(items, size));
}

char *allocate_string(const char *format, ...)
{
    char *string;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    return or_exit(length < 0 ? NULL : string);
}
