/* Messages, memory and output files. */
#include "tools/support/outcome.h"

#include <reel/formats.h>

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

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
    return or_exit(reallocarray(items, count, item_size));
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

static _Atomic int ending_signal;

static void note_signal(int number)
{
    ending_signal = number;
}

bool is_interrupted(void)
{
    return ending_signal != 0;
}

/* A signal that the caller ignores, as nohup does, stays ignored. */
static void handle_ending_signals(void (*handler)(int))
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue;
        action.sa_handler = handler;
        action.sa_flags = 0; /* So that waiting for a pipe ends too. */
        sigaction(numbers[i], &action, NULL);
    }
}

static bool write_until_interrupted(void *context, const char *bytes, size_t size)
{
    const reel_writer *file = context;
    return !is_interrupted() && file->write(file->context, bytes, size);
}

typedef struct file_job {
    outcome (*write)(void *context, text *out);
    void *context;
    outcome result;
} file_job;

static reel_status produce(void *context, reel_writer writer, reel_error *error)
{
    (void)error;
    file_job *job = context;
    text out = {.writer = {write_until_interrupted, &writer}};
    job->result = job->write(job->context, &out);
    return job->result != SUCCESS || out.error || is_interrupted() ? REEL_ERROR_IO : REEL_OK;
}

bool is_standard_output(const char *path)
{
    /* The longer names are links, so a file that the shell appends to would be replaced. */
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
                    strcmp(path, "/dev/fd/1") == 0 || strcmp(path, "/proc/self/fd/1") == 0);
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    if (stat(first, &a) != 0 || stat(second, &b) != 0)
        return strcmp(first, second) == 0;
    return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

void note_other_extension(const char *path, const char *extension, const char *content)
{
    const char *dot = strrchr(path, '.');
    if (dot && !strchr(dot, '/') && !has_extension(path, extension))
        complain("note: %s is %s, whatever its name says", path, content);
}

outcome require_apart(const char *output, const char *other, const char *role)
{
    if (output && other && !is_standard_output(output) && is_same_file(output, other))
        return FAIL(BAD_CALL, "%s is also %s, which would be lost: name another file", output,
                    role);
    return SUCCESS;
}

outcome write_file(const char *path, outcome (*write)(void *context, text *out), void *context)
{
    if (is_standard_output(path))
        return write(context, standard_output());
    file_job job = {write, context, SUCCESS};
    reel_error error;
    handle_ending_signals(note_signal);
    const reel_status status = reel_file_write(path, produce, &job, &error);
    handle_ending_signals(SIG_DFL);
    if (is_interrupted())
        raise(ending_signal);
    if (status != REEL_OK && job.result == SUCCESS)
        return FAIL(BAD_FILE, "%s", error.message);
    return job.result;
}
