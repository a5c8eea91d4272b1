/* Output files. */
#ifndef TOOLS_SUPPORT_OUTPUT_H
#define TOOLS_SUPPORT_OUTPUT_H

#include "tools/support/outcome.h"

/* Whether the path, which may be NULL, is "-" or another name for standard output. */
bool is_standard_output(const char *path);

/* Whether a descriptor is open on the regular file at `path`. */
bool is_open_as(const char *path, int descriptor);

/* Whether two paths name one regular file, or would once it is written. */
bool is_same_file(const char *first, const char *second);

/* Refuses an output that would replace `other`, which the message calls `role`. Either path may be
 * NULL. */
outcome require_apart(const char *output, const char *other, const char *role);

/* In upper or lower case. `extension` has its dot. */
bool has_extension(const char *path, const char *extension);

/* Refuses a path, which may be NULL, that ends like a known format other than `extension`.
 * `content` says what would have been written. */
outcome require_fitting_name(const char *path, const char *extension, const char *content);

/* Whether a signal is waiting to end the command once write_file has removed its unfinished file.
 * A job that works for long between writes should then stop. */
bool is_interrupted(void);

/* Has `write` fill a file, which replaces an earlier one only if all goes well. A write that fails
 * is reported here, so `write` need only stop. */
outcome write_file(const char *path, outcome (*write)(void *context, text *out), void *context);

#endif
