/* How a command ends: its exit status and its messages. */
#ifndef TOOLS_SUPPORT_OUTCOME_H
#define TOOLS_SUPPORT_OUTCOME_H

#include "tools/support/text.h"

typedef enum outcome {
    SUCCESS = 0,
    BAD_FILE = 1, /* Or anything else that is not the caller's mistake, such as a full disk. */
    BAD_CALL = 2
} outcome;

/* Prints "reel: " and a line on standard error. Names in it are made safe for a terminal. */
__attribute__((format(REEL_PRINTF, 1, 2))) void complain(const char *format, ...);

/* Complains and yields `result`. A macro, so that compilers see what is returned. */
#define FAIL(result, ...) (complain(__VA_ARGS__), (result))

/* Returns from the calling function unless the call succeeds. */
#define TRY(call)                     \
    do {                              \
        const outcome tried = (call); \
        if (tried != SUCCESS)         \
            return tried;             \
    } while (0)

/* Prints the library's warnings. */
reel_log warning_log(void);

/* Zeroed memory. The command has nothing to save, so running out ends it. */
void *allocate(size_t count, size_t item_size);
void *reallocate(void *items, size_t count, size_t item_size);

/* The same for a formatted string. */
__attribute__((format(REEL_PRINTF, 1, 2))) char *allocate_string(const char *format, ...);

#endif
