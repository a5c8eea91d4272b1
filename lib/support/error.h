/* Reporting a failure, and reading the descriptions that hosts pass in. */
#ifndef REEL_SUPPORT_ERROR_H
#define REEL_SUPPORT_ERROR_H

#include "platform/printf.h"

#include <reel/base.h>

/* Fills `error`, which may be NULL. */
__attribute__((format(REEL_PRINTF, 3, 4), cold)) void
reel_error_set(reel_error *error, reel_status status, const char *format, ...);

/* Fills `error` and yields `status`. A macro, so that compilers see what is returned. */
#define REEL_FAIL(error, status, ...) (reel_error_set(error, status, __VA_ARGS__), (status))

/* Returns from the calling function if the call fails. */
#define REEL_TRY(call)                    \
    do {                                  \
        const reel_status tried = (call); \
        if (tried != REEL_OK)             \
            return tried;                 \
    } while (0)

/* Lays a host's description, which starts with its `size_t size` and may be older and shorter,
 * over `defaults`. NULL keeps them all. Refuses one that did not come from a defaults function. */
reel_status reel_desc_read(void *defaults, const void *given, const char *type_name,
                           reel_error *error);

/* The other way: fills as much of a host's description as it has room for. */
reel_status reel_desc_write(void *given, const void *whole, const char *type_name,
                            reel_error *error);

/* Defines the `_init` function of a struct that has a `_defaults` function. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type takes none. */
#define REEL_DEFINE_INIT(TYPE, DEFAULTS)                                \
    reel_status TYPE##_init(TYPE *given, size_t size)                   \
    {                                                                   \
        TYPE whole = DEFAULTS();                                        \
        if (!given || size <= sizeof whole.size || size > sizeof whole) \
            return REEL_ERROR_ARGUMENT;                                 \
        whole.size = size;                                              \
        memcpy(given, &whole, size);                                    \
        return REEL_OK;                                                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
