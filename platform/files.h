/* Files. Paths are UTF-8, and a failure leaves its cause in errno. */
#ifndef REEL_PLATFORM_FILES_H
#define REEL_PLATFORM_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    REEL_PATH_SIZE = 4096
};

#ifdef _WIN32
#define REEL_PATH_SEPARATORS "/\\:"
#define REEL_COMPARE_PATHS _stricmp
#else
#define REEL_PATH_SEPARATORS "/"
#define REEL_COMPARE_PATHS strcmp
#endif

/* How much of a path is its folder, the last separator included. */
static inline size_t reel_path_folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && !strchr(REEL_PATH_SEPARATORS, path[length - 1]))
        length--;
    return length;
}

/* Whether it starts at a root or, on Windows, with a drive. */
bool reel_os_path_is_absolute(const char *path);

/* The absolute, link-free name of something that exists, with "/" between its parts. */
bool reel_os_real_path(const char *path, char real[REEL_PATH_SIZE]);

/* The same for the folder that a file is in, with a "/" at its end. */
static inline bool reel_path_real_folder(const char *path, char folder[REEL_PATH_SIZE])
{
    char given[REEL_PATH_SIZE];
    if (snprintf(given, sizeof given, "%.*s.", (int)reel_path_folder_length(path), path) >=
            REEL_PATH_SIZE ||
        !reel_os_real_path(given, folder))
        return false;
    const size_t length = strlen(folder);
    if (folder[length - 1] != '/' && length + 1 < REEL_PATH_SIZE)
        memcpy(folder + length, "/", sizeof "/");
    return true;
}

/* Where writing to `path` would go. Unlike the real path, it need not exist yet. */
bool reel_os_follow_links(const char *path, char followed[REEL_PATH_SIZE]);

typedef struct reel_file_status {
    uint64_t device, number; /* Together they tell it from every other file. */
    uint64_t size;
    bool is_regular, is_folder;
} reel_file_status;

bool reel_os_path_status(const char *path, reel_file_status *status);
bool reel_os_file_status(int descriptor, reel_file_status *status);

/* A descriptor, or -1. Only if it `may_wait` does opening a pipe wait for a writer. */
int reel_os_open_to_read(const char *path, bool may_wait);

/* Writes to the stream, and returns false to give up. */
typedef bool reel_stream_filler(void *context, FILE *stream);

/* Writes a file as reel_file_write() describes. */
bool reel_os_save(const char *path, reel_stream_filler *fill, void *context);

#endif
