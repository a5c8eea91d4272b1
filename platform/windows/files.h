/* What the Windows files share. A failure leaves its cause in errno. */
#ifndef REEL_PLATFORM_WINDOWS_FILES_H
#define REEL_PLATFORM_WINDOWS_FILES_H

#include "platform/files.h"

#include <windows.h>

/* The path as Windows takes it, however long it is. */
bool reel_wide_path(const char *path, wchar_t wide[REEL_PATH_SIZE]);

/* Passes on whether a Windows call succeeded. */
bool reel_windows_check(bool succeeded);

/* CreateFileW, as a descriptor or -1. Others may go on reading, writing and replacing the file. */
int reel_windows_open(const char *path, DWORD access, DWORD disposition,
                      SECURITY_ATTRIBUTES *security);

#endif
