#include "platform/text.h"

#include <errno.h>
#include <iconv.h>
#include <langinfo.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int reel_os_locale_enter(reel_os_locale *locale)
{
    locale->own = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale->own)
        return ENOMEM;
    locale->previous = uselocale(locale->own);
    return 0;
}

void reel_os_locale_leave(const reel_os_locale *locale)
{
    uselocale(locale->previous);
    freelocale(locale->own);
}

void reel_os_with_localeconv(void (*function)(void *context), void *context)
{
    /* All threads share that answer, so it runs in the locale that they share, if it can. */
    const locale_t own = uselocale(LC_GLOBAL_LOCALE);
    if (strlen(nl_langinfo(RADIXCHAR)) != 1)
        uselocale(own);
    function(context);
    uselocale(own);
}

int reel_os_to_utf8(const char *encoding, const unsigned char *from, size_t size, char **to)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? ENOMEM : ENOTSUP;
    char *rest = (char *)from;
    size_t room = size / 2 * 3;
    const bool is_whole = iconv(converter, &rest, &size, to, &room) != (size_t)-1;
    (void)iconv_close(converter);
    return is_whole ? 0 : EILSEQ;
}

const char *reel_os_cause(int number, char room[REEL_CAUSE_SIZE])
{
    /* strerror_r has two signatures, and strerror may share its buffer between threads. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    (void)snprintf(room, REEL_CAUSE_SIZE, "%s", plain ? strerror_l(number, plain) : "system error");
    if (plain)
        freelocale(plain);
    return room;
}
