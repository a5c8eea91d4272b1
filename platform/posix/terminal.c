#include "platform/terminal.h"

#include <locale.h>
#include <signal.h>
#include <string.h>
#include <wchar.h>

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows writes it. */
char **reel_os_command_begin(int *count, char **arguments)
{
    (void)count;
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    return arguments;
}

void reel_os_handle_ending_signals(void (*handler)(int))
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

reel_character reel_os_character_at(const char *text)
{
    wchar_t code = 0;
    const size_t size = mbrtowc(&code, text, strnlen(text, 4), &(mbstate_t){0});
    return (reel_character){(uint32_t)code, size <= 4 ? size : 0, wcwidth(code) == 2 ? 2 : 1};
}
