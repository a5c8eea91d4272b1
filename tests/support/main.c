/* The main function of every test program. */
#include "tests/support/test.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TIMEOUT_SECONDS = 120, /* Only there to end a hang: no test asserts on time. */
    MAX_SUITES = 256,
    MAX_NAME = 64
};

static SRunner *runner;

/* A file's tests register one after another, so a change of file starts a suite. */
static Suite *suite_of(const char *file)
{
    static char names[MAX_SUITES][MAX_NAME];
    static size_t count;
    static const char *last_file = "";
    static Suite *suite;

    if (strcmp(file, last_file) == 0 || count == MAX_SUITES)
        return suite;
    const char *slash = strrchr(file, '/');
    const char *base = slash ? slash + 1 : file;
    char *name = names[count++];
    snprintf(name, MAX_NAME, "%.*s", (int)strcspn(base, "."), base);
    last_file = file;
    suite = suite_create(name);
    srunner_add_suite(runner, suite);
    return suite;
}

void test_register(const TTest *test, int count)
{
    if (!runner)
        runner = srunner_create(NULL);
    TCase *test_case = tcase_create(test->name);
    tcase_set_timeout(test_case, TIMEOUT_SECONDS);
    tcase_add_loop_test(test_case, test, 0, count);
    suite_add_tcase(suite_of(test->file), test_case);
}

const char *test_source_path(const char *relative)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", TEST_SOURCE_DIR, relative);
    return path;
}

void test_assert_status(reel_status status, reel_status expected, const char *call,
                        const char *file, int line)
{
    if (status != expected)
        _ck_assert_failed(file, line, call, "%.200s: \"%s\", expected \"%s\"", call,
                          reel_status_name(status), reel_status_name(expected));
}

void test_assert_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part))
        _ck_assert_failed(file, line, part, "\"%.1000s\" lacks \"%s\"", text ? text : "(null)",
                          part);
}

int main(void)
{
    int ran = 0;
    int failed = 0;
    if (runner) {
        srunner_run_all(runner, CK_ENV);
        ran = srunner_ntests_run(runner);
        failed = srunner_ntests_failed(runner);
        srunner_free(runner);
    }
    /* Check itself calls a misspelt CK_RUN_CASE a success. */
    if (ran == 0)
        fputs("no test ran\n", stderr);
    return ran > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
