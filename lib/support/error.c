#include "lib/support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void reel_error_set(reel_error *error, reel_status status, const char *format, ...)
{
    if (!error)
        return;
    /* A message may quote the one that it replaces. */
    char message[REEL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->status = status;
    memcpy(error->message, message, strlen(message) + 1);
}

static size_t size_of_desc(const void *desc)
{
    size_t size;
    memcpy(&size, desc, sizeof size);
    return size;
}

static reel_status copy_fields(void *to, const void *from, size_t given_size, size_t own_size,
                               const char *type_name, reel_error *error)
{
    if (given_size <= sizeof(size_t) || given_size > own_size)
        return REEL_FAIL(
            error, REEL_ERROR_ARGUMENT,
            "the %s did not come from its defaults function, or is from a newer libreel",
            type_name);
    memcpy((char *)to + sizeof(size_t), (const char *)from + sizeof(size_t),
           given_size - sizeof(size_t));
    return REEL_OK;
}

reel_status reel_desc_read(void *defaults, const void *given, const char *type_name,
                           reel_error *error)
{
    if (!given)
        return REEL_OK;
    return copy_fields(defaults, given, size_of_desc(given), size_of_desc(defaults), type_name,
                       error);
}

reel_status reel_desc_write(void *given, const void *whole, const char *type_name,
                            reel_error *error)
{
    if (!given)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "the %s to fill is null", type_name);
    return copy_fields(given, whole, size_of_desc(given), size_of_desc(whole), type_name, error);
}
