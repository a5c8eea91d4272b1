/* Check runs each test in a process of its own, so each gets a fresh folder. */
#include "tests/tools/shell.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_OUTPUT = 1 << 20
};

static char folder[] = "/tmp/reel-test-XXXXXX";
static char out[MOST_OUTPUT], err[MOST_OUTPUT];

static pid_t start(const char *line, int out_file, int err_file)
{
    const pid_t child = fork();
    if (child == 0) {
        dup2(out_file, STDOUT_FILENO);
        dup2(err_file, STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    return child;
}

static int finish(pid_t child)
{
    int status;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void remove_folder(void)
{
    finish(start("cd / && rm -r \"$FOLDER\"", STDOUT_FILENO, STDERR_FILENO));
}

static void enter_folder(void)
{
    static bool is_made;
    if (is_made)
        return;
    is_made = true;
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
    setenv("FOLDER", folder, 1);
    setenv("DATA", test_source_path("tests/tools/data"), 1);
    atexit(remove_folder);
    ck_assert_int_eq(finish(start("cp \"$DATA\"/* .", STDOUT_FILENO, STDERR_FILENO)), 0);
}

/* `reel` in a line is the one that was built, never an installed one. */
static pid_t start_with_reel(const char *line, int out_file, int err_file)
{
    char script[8192];
    snprintf(script, sizeof script, "set -e; PATH='%s':$PATH; %s", TOOLS_BUILD_DIR, line);
    enter_folder();
    return start(script, out_file, err_file);
}

static void read_all(int file, char *text)
{
    size_t size = 0;
    for (ssize_t got; (got = read(file, text + size, MOST_OUTPUT - 1 - size)) > 0;)
        size += (size_t)got;
    ck_assert_uint_lt(size, MOST_OUTPUT - 1);
    text[size] = '\0';
    /* A sanitizer's exit status can be the one that a test expects. */
    ck_assert_msg(!strstr(text, "Sanitizer") && !strstr(text, "runtime error"), "%.3000s", text);
}

static void read_back(FILE *file, char *text)
{
    lseek(fileno(file), 0, SEEK_SET);
    read_all(fileno(file), text);
    fclose(file);
}

shell_result shell(const char *format, ...)
{
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    FILE *out_file = tmpfile(), *err_file = tmpfile();
    ck_assert(out_file && err_file);
    const int status = finish(start_with_reel(line, fileno(out_file), fileno(err_file)));
    read_back(out_file, out);
    read_back(err_file, err);
    return (shell_result){status, out, err};
}

shell_result shell_on_terminal(const char *line)
{
    const int screen = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    const int terminal = open(ptsname(screen), O_RDWR | O_NOCTTY);
    ck_assert_int_ge(terminal, 0);
    const pid_t child = start_with_reel(line, terminal, terminal);
    close(terminal);
    read_all(screen, out);
    const int status = finish(child);
    close(screen);
    return (shell_result){status, out, ""};
}

const char *output_of(const char *line)
{
    const shell_result result = shell("%s", line);
    ck_assert_msg(result.status == 0, "%s: status %d: %.1000s%.1000s", line, result.status,
                  result.err, result.out);
    return result.out;
}
