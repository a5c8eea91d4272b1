#include "lib/support/reporter.h"

#include "lib/support/atomic.h"

#include <stdarg.h>
#include <stdio.h>

void reel_report(reel_reporter *reporter, reel_status status, const char *format, ...)
{
    char cause[REEL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    /* Of two threads that fail at once, either one's message will do. */
    if (ck_pr_fas_32(&reporter->is_busy, true))
        return;
    reel_fence_acquire(&reporter->is_busy);
    reel_error_set(&reporter->error, status, "%s: %s", reporter->name, cause);
    reel_store_release(&reporter->is_busy, false);
}
