/* Runs the built command as a user does, from a shell, in a folder that holds a copy of data/. */
#ifndef TESTS_TOOLS_SHELL_H
#define TESTS_TOOLS_SHELL_H

#include "tests/support/test.h"

#include <string.h>

/* Its strings last until the next run. */
typedef struct shell_result {
    int status;
    const char *out, *err;
} shell_result;

__attribute__((format(printf, 1, 2))) shell_result shell(const char *format, ...);

/* The same with both streams on a terminal, which comes back as `out`. */
shell_result shell_on_terminal(const char *line);

/* Standard output, after asserting that the line succeeded. */
const char *output_of(const char *line);

#define ASSERT_PRINTS(line, expected) ck_assert_str_eq(output_of(line), expected)
#define ASSERT_LACKS(text, part) ck_assert_ptr_null(strstr(text, part))

#define ASSERT_FAILS(line, expected_status, message)       \
    do {                                                   \
        const shell_result failure = shell("%s", line);    \
        ASSERT_CONTAINS(failure.err, message);             \
        ck_assert_int_eq(failure.status, expected_status); \
    } while (0)

#endif
