/* Writes a file so that its path holds the old content or the new, and never a part of either. */
#include "platform/saving.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>

/* mkstemp would ignore the umask, which cannot be read safely among threads. */
static int open_temporary(const char *path, mode_t mode, char temporary[REEL_PATH_SIZE])
{
    for (int attempt = 0;
         attempt < REEL_TEMPORARY_NAMES && reel_temporary_name(path, attempt, temporary);
         attempt++) {
        const int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

/* Makes the rename last. The file is whole either way, so a failure here is not reported. */
static void sync_folder(const char *path)
{
    char folder[REEL_PATH_SIZE];
    const int descriptor =
        reel_path_real_folder(path, folder) ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        (void)close(descriptor);
    }
}

static bool replace(const char *given, const struct stat *earlier, reel_stream_filler *fill,
                    void *context)
{
    char path[REEL_PATH_SIZE];
    char temporary[REEL_PATH_SIZE];
    /* A rename would succeed on a file that its owner has made read-only. */
    if (!reel_os_follow_links(given, path) || (earlier && access(path, W_OK) != 0))
        return false;
    const mode_t mode = earlier ? earlier->st_mode & 0777 : 0666;
    const int descriptor = open_temporary(path, mode, temporary);
    if (descriptor < 0)
        return false;
    if (earlier)
        (void)fchmod(descriptor, mode); /* Some file systems have no modes. */
    if (reel_fill_and_close(descriptor, fill, context, fsync) && rename(temporary, path) == 0) {
        sync_folder(path);
        return true;
    }
    const int cause = errno;
    (void)unlink(temporary);
    errno = cause;
    return false;
}

static bool is_pending(int signal_number)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, signal_number) == 1;
}

/* A pipe that its reader has closed raises a signal that would end the host. It is held back on
 * this thread and then dropped, which leaves the error. */
static bool write_in_place(const char *path, reel_stream_filler *fill, void *context)
{
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return false;
    sigset_t broken_pipe;
    sigset_t hosts_mask;
    (void)sigemptyset(&broken_pipe);
    (void)sigaddset(&broken_pipe, SIGPIPE);
    (void)pthread_sigmask(SIG_BLOCK, &broken_pipe, &hosts_mask);
    const bool was_pending = is_pending(SIGPIPE);
    const bool is_written = reel_fill_and_close(descriptor, fill, context, NULL);
    const int cause = errno;
    if (!is_written && cause == EPIPE && !was_pending)
        (void)sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    (void)pthread_sigmask(SIG_SETMASK, &hosts_mask, NULL);
    errno = cause;
    return is_written;
}

bool reel_os_save(const char *path, reel_stream_filler *fill, void *context)
{
    struct stat earlier;
    if (stat(path, &earlier) != 0)
        return replace(path, NULL, fill, context);
    return S_ISREG(earlier.st_mode) ? replace(path, &earlier, fill, context)
                                    : write_in_place(path, fill, context);
}
