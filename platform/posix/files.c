#include "platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(PATH_MAX <= REEL_PATH_SIZE, "realpath needs this much room");

enum {
    MAX_LINKS = 40
};

bool reel_os_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

bool reel_os_real_path(const char *path, char real[REEL_PATH_SIZE])
{
    return realpath(path, real) != NULL;
}

static bool join(char path[REEL_PATH_SIZE], size_t kept, const char *name)
{
    const size_t size = strlen(name) + 1;
    errno = ENAMETOOLONG;
    if (kept + size > REEL_PATH_SIZE)
        return false;
    memcpy(path + kept, name, size);
    return true;
}

bool reel_os_follow_links(const char *path, char followed[REEL_PATH_SIZE])
{
    if (!join(followed, 0, path))
        return false;
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[REEL_PATH_SIZE];
        const ssize_t length = readlink(followed, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        if (!join(followed, link[0] == '/' ? 0 : reel_path_folder_length(followed), link))
            return false;
    }
    errno = ELOOP;
    return false;
}

static reel_file_status status_of(const struct stat *status)
{
    return (reel_file_status){status->st_dev, status->st_ino, (uint64_t)status->st_size,
                              S_ISREG(status->st_mode), S_ISDIR(status->st_mode)};
}

bool reel_os_path_status(const char *path, reel_file_status *status)
{
    struct stat own;
    if (stat(path, &own) != 0)
        return false;
    *status = status_of(&own);
    return true;
}

bool reel_os_file_status(int descriptor, reel_file_status *status)
{
    struct stat own;
    if (fstat(descriptor, &own) != 0)
        return false;
    *status = status_of(&own);
    return true;
}

int reel_os_open_to_read(const char *path, bool may_wait)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (may_wait ? 0 : O_NONBLOCK));
}
