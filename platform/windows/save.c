/* Writes a file so that its path holds the old content or the new, and never a part of either. */
#include "platform/saving.h"
#include "platform/windows/files.h"

#include <aclapi.h>
#include <io.h>

/* It gets the access list of the file that it is to replace, if there is one. */
static int open_temporary(const char *path, const wchar_t *wide, char temporary[REEL_PATH_SIZE])
{
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    if (GetNamedSecurityInfoW(wide, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL,
                              NULL, &security.lpSecurityDescriptor) != ERROR_SUCCESS)
        security.lpSecurityDescriptor = NULL;
    int descriptor = -1;
    for (int attempt = 0;
         attempt < REEL_TEMPORARY_NAMES && reel_temporary_name(path, attempt, temporary);
         attempt++) {
        descriptor = reel_windows_open(temporary, GENERIC_WRITE, CREATE_NEW, &security);
        if (descriptor >= 0 || errno != EEXIST)
            break;
    }
    LocalFree(security.lpSecurityDescriptor);
    return descriptor;
}

static bool replace(const char *given, reel_stream_filler *fill, void *context)
{
    char path[REEL_PATH_SIZE];
    char temporary[REEL_PATH_SIZE];
    wchar_t wide[REEL_PATH_SIZE];
    wchar_t wide_temporary[REEL_PATH_SIZE];
    if (!reel_os_follow_links(given, path) || !reel_wide_path(path, wide))
        return false;
    const int descriptor = open_temporary(path, wide, temporary);
    if (descriptor < 0)
        return false;
    (void)reel_wide_path(temporary, wide_temporary); /* It was just opened. */
    /* ReplaceFileW is no better: it has a moment when the path names no file. */
    if (reel_fill_and_close(descriptor, fill, context, _commit) &&
        reel_windows_check(
            MoveFileExW(wide_temporary, wide, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)))
        return true;
    DeleteFileW(wide_temporary);
    return false;
}

bool reel_os_save(const char *path, reel_stream_filler *fill, void *context)
{
    /* A pipe can be opened only once, and a file that is read-only fails here. */
    const int descriptor = reel_windows_open(path, GENERIC_WRITE, OPEN_EXISTING, NULL);
    if (descriptor < 0)
        return errno == ENOENT && replace(path, fill, context);
    if (GetFileType((HANDLE)_get_osfhandle(descriptor)) != FILE_TYPE_DISK)
        return reel_fill_and_close(descriptor, fill, context, NULL);
    _close(descriptor);
    return replace(path, fill, context);
}
