/* Writes a file so that its path holds the old content or the new, and never a part of either. */
#include "formats/io/input.h"
#include "formats/io/text.h"
#include "lib/support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,
    MAX_TEMPORARY_NAMES = 1000
};

typedef struct output {
    reel_file_producer *produce;
    void *context;
    FILE *stream;
    int failure;      /* The first errno value. */
    reel_error error; /* The producer's. */
} output;

/* Notes errno if a system call failed, and says whether all is still well. */
static bool check(output *out, bool succeeded)
{
    if (!succeeded && out->failure == 0)
        out->failure = errno ? errno : EIO;
    return out->failure == 0 && out->error.status == REEL_OK;
}

static bool write_piece(void *context, const char *bytes, size_t size)
{
    output *out = context;
    return check(out, size == 0 || fwrite(bytes, 1, size, out->stream) == size);
}

/* Closes the descriptor, whatever happens. */
static bool fill(output *out, int descriptor, bool must_reach_disk)
{
    out->stream = fdopen(descriptor, "wb");
    if (!check(out, out->stream != NULL)) {
        (void)close(descriptor);
        return false;
    }
    reel_error error = {0};
    const reel_status status = out->produce(out->context, (reel_writer){write_piece, out}, &error);
    if (status != REEL_OK)
        reel_error_set(&out->error, status, "%s",
                       error.message[0] ? error.message : reel_status_name(status));
    if (check(out, fflush(out->stream) == 0) && must_reach_disk)
        check(out, fsync(descriptor) == 0 || errno == EINVAL);
    return check(out, fclose(out->stream) == 0);
}

static bool join(output *out, char path[PATH_MAX], size_t kept, const char *name)
{
    const size_t size = strlen(name) + 1;
    errno = ENAMETOOLONG;
    if (!check(out, kept + size <= PATH_MAX))
        return false;
    memcpy(path + kept, name, size);
    return true;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static bool follow_links(output *out, char path[PATH_MAX])
{
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(path, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        if (!join(out, path, link[0] == '/' ? 0 : reel_path_folder_length(path), link))
            return false;
    }
    errno = ELOOP;
    return check(out, false);
}

/* mkstemp would ignore the umask, which cannot be read safely among threads. */
static int open_temporary(output *out, const char *path, mode_t mode, char temporary[PATH_MAX])
{
    const size_t folder_length = reel_path_folder_length(path);
    memcpy(temporary, path, folder_length);
    int descriptor = -1;
    for (int attempt = 0; attempt < MAX_TEMPORARY_NAMES; attempt++) {
        char name[64];
        (void)snprintf(name, sizeof name, ".reel-%ld-%d.tmp", (long)getpid(), attempt);
        if (!join(out, temporary, folder_length, name))
            return -1;
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            break;
    }
    check(out, descriptor >= 0);
    return descriptor;
}

/* Makes the rename last. The file is whole either way, so a failure here is not reported. */
static void sync_folder(const char *path)
{
    char folder[PATH_MAX];
    const int descriptor =
        reel_path_real_folder(path, folder) ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        (void)close(descriptor);
    }
}

static void replace(output *out, const char *given, const struct stat *earlier)
{
    char path[PATH_MAX];
    char temporary[PATH_MAX];
    if (!join(out, path, 0, given) || !follow_links(out, path))
        return;
    /* A rename would succeed on a file that its owner has made read-only. */
    if (earlier && !check(out, access(path, W_OK) == 0))
        return;
    const mode_t mode = earlier ? earlier->st_mode & 0777 : 0666;
    const int descriptor = open_temporary(out, path, mode, temporary);
    if (descriptor < 0)
        return;
    if (earlier)
        (void)fchmod(descriptor, mode); /* Some file systems have no modes. */
    if (fill(out, descriptor, true) && check(out, rename(temporary, path) == 0))
        sync_folder(path);
    else
        (void)unlink(temporary);
}

static bool is_pending(int signal_number)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, signal_number) == 1;
}

/* A pipe that its reader has closed raises a signal that would end the host. It is held back on
 * this thread and then dropped, which leaves the error. */
static void write_in_place(output *out, const char *path)
{
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (!check(out, descriptor >= 0))
        return;
    sigset_t broken_pipe;
    sigset_t hosts_mask;
    (void)sigemptyset(&broken_pipe);
    (void)sigaddset(&broken_pipe, SIGPIPE);
    (void)pthread_sigmask(SIG_BLOCK, &broken_pipe, &hosts_mask);
    const bool was_pending = is_pending(SIGPIPE);
    fill(out, descriptor, false);
    if (out->failure == EPIPE && !was_pending)
        (void)sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    (void)pthread_sigmask(SIG_SETMASK, &hosts_mask, NULL);
}

reel_status reel_file_write(const char *path, reel_file_producer *produce, void *context,
                            reel_error *error)
{
    if (!path || !path[0] || !produce)
        return REEL_FAIL(error, REEL_ERROR_ARGUMENT, "writing a file needs a path and a producer");
    output out = {.produce = produce, .context = context};
    struct stat earlier;
    if (stat(path, &earlier) != 0)
        replace(&out, path, NULL);
    else if (S_ISREG(earlier.st_mode))
        replace(&out, path, &earlier);
    else
        write_in_place(&out, path);

    char cause[REEL_CAUSE_SIZE];
    if (out.failure != 0)
        return REEL_FAIL(error, REEL_ERROR_IO, "%.300s: cannot be written: %s", path,
                         reel_system_cause(out.failure, cause));
    if (out.error.status != REEL_OK)
        return REEL_FAIL(error, out.error.status, "%.200s: %s", path, out.error.message);
    return REEL_OK;
}
