#include "platform/windows/files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>

/* These turn off the limit of MAX_PATH. */
#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC"

static int errno_of(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_FILE_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
        return ENOSPC;
    case ERROR_INVALID_NAME:
        return EINVAL;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    default:
        return EIO;
    }
}

bool reel_windows_check(bool succeeded)
{
    if (!succeeded)
        errno = errno_of(GetLastError());
    return succeeded;
}

/* For the calls that return a length, or the room that they would need. */
static bool fits(DWORD length, DWORD room)
{
    errno = ENAMETOOLONG;
    return reel_windows_check(length > 0) && length < room;
}

static bool starts_with(const wchar_t *path, const wchar_t *start)
{
    return wcsncmp(path, start, wcslen(start)) == 0;
}

bool reel_wide_path(const char *path, wchar_t wide[REEL_PATH_SIZE])
{
    enum {
        ROOM = REEL_PATH_SIZE - sizeof LONG_SHARE_PREFIX
    };
    wchar_t full[ROOM];
    if (!reel_windows_check(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide,
                                                REEL_PATH_SIZE) > 0) ||
        !fits(GetFullPathNameW(wide, ROOM, full, NULL), ROOM))
        return false;
    if (wcslen(full) >= MAX_PATH && !starts_with(full, LONG_PREFIX)) {
        const bool is_share = full[0] == L'\\';
        wcscat(wcscpy(wide, is_share ? LONG_SHARE_PREFIX : LONG_PREFIX), full + is_share);
    }
    return true;
}

int reel_windows_open(const char *path, DWORD access, DWORD disposition,
                      SECURITY_ATTRIBUTES *security)
{
    wchar_t wide[REEL_PATH_SIZE];
    if (!reel_wide_path(path, wide))
        return -1;
    /* With this flag a folder opens too, which is wanted only to ask about it. */
    HANDLE file =
        CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, security,
                    disposition, access == 0 ? FILE_FLAG_BACKUP_SEMANTICS : 0, NULL);
    if (!reel_windows_check(file != INVALID_HANDLE_VALUE))
        return -1;
    const int descriptor = _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(file);
    return descriptor;
}

bool reel_os_path_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (isalpha((unsigned char)path[0]) && path[1] == ':');
}

bool reel_os_real_path(const char *path, char real[REEL_PATH_SIZE])
{
    const int descriptor = reel_windows_open(path, 0, OPEN_EXISTING, NULL);
    if (descriptor < 0)
        return false;
    wchar_t wide[REEL_PATH_SIZE];
    const bool is_found =
        fits(GetFinalPathNameByHandleW((HANDLE)_get_osfhandle(descriptor), wide, REEL_PATH_SIZE, 0),
             REEL_PATH_SIZE);
    _close(descriptor);
    if (!is_found)
        return false;
    wchar_t *start = wide + wcslen(LONG_PREFIX);
    if (starts_with(wide, LONG_SHARE_PREFIX L"\\"))
        *(start = wide + wcslen(LONG_SHARE_PREFIX) - 1) = L'\\';
    for (wchar_t *slash = start; (slash = wcschr(slash, L'\\'));)
        *slash = L'/';
    return reel_windows_check(WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, start, -1, real,
                                                  REEL_PATH_SIZE, NULL, NULL) > 0);
}

bool reel_os_follow_links(const char *path, char followed[REEL_PATH_SIZE])
{
    if (reel_os_real_path(path, followed))
        return true;
    errno = ENAMETOOLONG;
    return snprintf(followed, REEL_PATH_SIZE, "%s", path) < REEL_PATH_SIZE;
}

bool reel_os_file_status(int descriptor, reel_file_status *status)
{
    HANDLE file = (HANDLE)_get_osfhandle(descriptor);
    *status = (reel_file_status){0};
    if (GetFileType(file) != FILE_TYPE_DISK)
        return true;
    BY_HANDLE_FILE_INFORMATION own;
    if (!reel_windows_check(GetFileInformationByHandle(file, &own)))
        return false;
    status->device = own.dwVolumeSerialNumber;
    status->number = (uint64_t)own.nFileIndexHigh << 32 | own.nFileIndexLow;
    status->size = (uint64_t)own.nFileSizeHigh << 32 | own.nFileSizeLow;
    status->is_folder = own.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    status->is_regular = !status->is_folder;
    return true;
}

bool reel_os_path_status(const char *path, reel_file_status *status)
{
    const int descriptor = reel_windows_open(path, 0, OPEN_EXISTING, NULL);
    if (descriptor < 0)
        return false;
    const bool is_known = reel_os_file_status(descriptor, status);
    _close(descriptor);
    return is_known;
}

int reel_os_open_to_read(const char *path, bool may_wait)
{
    (void)may_wait; /* Opening never does. */
    return reel_windows_open(path, GENERIC_READ, OPEN_EXISTING, NULL);
}
