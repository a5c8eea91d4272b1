/* What saving a file is on every system. */
#ifndef REEL_PLATFORM_SAVING_H
#define REEL_PLATFORM_SAVING_H

#include "platform/files.h"

#include <errno.h>
#include <unistd.h>

enum {
    REEL_TEMPORARY_NAMES = 1000
};

/* One of the names that may be tried for a new file beside `path`. */
static inline bool reel_temporary_name(const char *path, int attempt, char name[REEL_PATH_SIZE])
{
    errno = ENAMETOOLONG;
    return snprintf(name, REEL_PATH_SIZE, "%.*s.reel-%ld-%d.tmp",
                    (int)reel_path_folder_length(path), path, (long)getpid(),
                    attempt) < REEL_PATH_SIZE;
}

/* Closes the descriptor, whatever happens. `sync` takes it to the disk, and may be NULL. */
static inline bool reel_fill_and_close(int descriptor, reel_stream_filler *fill, void *context,
                                       int (*sync)(int))
{
    FILE *stream = fdopen(descriptor, "wb");
    const bool is_whole = stream && fill(context, stream) && fflush(stream) == 0 &&
                          (!sync || sync(descriptor) == 0 || errno == EINVAL);
    const int cause = errno;
    const bool is_closed = (stream ? fclose(stream) : close(descriptor)) == 0;
    if (!is_whole)
        errno = cause;
    return is_whole && is_closed;
}

#endif
