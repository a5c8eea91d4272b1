#include "platform/terminal.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static UINT code_page;

/* The console outlives the command. */
static void restore_code_page(void)
{
    (void)fflush(NULL);
    SetConsoleOutputCP(code_page);
}

static void prepare_stream(FILE *stream)
{
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode = 0;
    if (GetConsoleMode(console, &mode))
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    _setmode(_fileno(stream), _O_BINARY);
}

char **reel_os_command_begin(int *count, char **arguments)
{
    prepare_stream(stdout);
    prepare_stream(stderr);
    code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);

    /* Those that main is given have lost all that the user's code page lacks. */
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    arguments = wide ? calloc((size_t)*count + 1, sizeof *arguments) : NULL;
    for (int i = 0; arguments && i < *count; i++) {
        const int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        arguments[i] = malloc((size_t)size);
        if (!arguments[i])
            return NULL;
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, arguments[i], size, NULL, NULL);
    }
    LocalFree(wide);
    return arguments;
}

void reel_os_handle_ending_signals(void (*handler)(int))
{
    signal(SIGINT, handler);
    signal(SIGBREAK, handler);
}

reel_character reel_os_character_at(const char *text)
{
    wchar_t units[2];
    for (int size = 1; size <= 4 && text[size - 1]; size++) {
        const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, size, units, 2);
        if (count == 2)
            return (reel_character){0x10000 + ((units[0] & 0x3FFU) << 10 | (units[1] & 0x3FFU)), 4,
                                    2};
        WORD kind = 0;
        if (count == 1 && GetStringTypeW(CT_CTYPE3, units, 1, &kind))
            return (reel_character){units[0], (size_t)size,
                                    kind & (C3_FULLWIDTH | C3_IDEOGRAPH) ? 2 : 1};
    }
    return (reel_character){0, 0, 1};
}
