/* Locales and encodings. */
#ifndef REEL_PLATFORM_TEXT_H
#define REEL_PLATFORM_TEXT_H

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>

/* What a thread had before reel_os_locale_enter(). */
typedef struct reel_os_locale {
#ifdef _WIN32
    char *previous;
    int mode;
#else
    locale_t own, previous;
#endif
} reel_os_locale;

/* Between these two calls, this thread reads and prints numbers as plain C does. Entering returns
 * zero, or ENOMEM, or ENOTSUP if the C library cannot give one thread a locale of its own. */
int reel_os_locale_enter(reel_os_locale *locale);
void reel_os_locale_leave(const reel_os_locale *locale);

/* Calls a function that asks localeconv() for the decimal point, and can only handle one byte. */
void reel_os_with_localeconv(void (*function)(void *context), void *context);

/* Converts from "UTF-16LE", "UTF-16BE", "UTF-32LE" or "UTF-32BE". `*to` has room for three bytes
 * for each two, and is moved past what is written. Returns zero, EILSEQ at text that is broken or
 * cut short, ENOMEM or ENOTSUP. */
int reel_os_to_utf8(const char *encoding, const unsigned char *from, size_t size, char **to);

/* Fills `room` with the system's words for an errno value. */
enum {
    REEL_CAUSE_SIZE = 96
};
const char *reel_os_cause(int number, char room[REEL_CAUSE_SIZE]);

#endif
