/* How a command ends: its exit status, its messages, and its output files. */
#ifndef TOOLS_SUPPORT_OUTCOME_H
#define TOOLS_SUPPORT_OUTCOME_H

#include "tools/support/text.h"

typedef enum outcome {
    SUCCESS = 0,
    BAD_FILE = 1, /* Or anything else that is not the caller's slip, such as a full disk. */
    BAD_CALL = 2
} outcome;

/* Prints "reel: " and a line on standard error. Names in it are made safe for a terminal. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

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
__attribute__((format(printf, 1, 2))) char *allocate_string(const char *format, ...);

/* Whether the path, which may be NULL, is "-" or another name for standard output. */
bool is_standard_output(const char *path);

/* Refuses an output that would replace `other`, which the message calls `role`. Either path may be
 * NULL. */
outcome require_apart(const char *output, const char *other, const char *role);

/* In upper or lower case. `extension` has its dot. */
bool has_extension(const char *path, const char *extension);

/* Says what a file holds, if its name promises something else. */
void note_other_extension(const char *path, const char *extension, const char *content);

/* Whether a signal is waiting to end the command once write_file has removed its unfinished file.
 * A job that works for long between writes should then stop. */
bool is_interrupted(void);

/* Has `write` fill a file, which replaces an earlier one only if all goes well. A write that fails
 * is reported here, so `write` need only stop. */
outcome write_file(const char *path, outcome (*write)(void *context, text *out), void *context);

#endif
