/* The progress line. */
#include "tools/support/progress.h"

#include <unistd.h>

progress progress_begin(const char *label, const text *results)
{
    const bool is_visible = isatty(STDERR_FILENO) == 1 && !(results && results->is_terminal);
    return (progress){label, is_visible, -1};
}

void progress_report(progress *bar, double share)
{
    const int percent = (int)(share * 100);
    if (!bar->is_visible || percent == bar->percent)
        return;
    bar->percent = percent;
    fprintf(stderr, "\r%s [%-25.*s] %3d%%", bar->label, percent / 4, "#########################",
            percent);
}

void progress_end(progress *bar)
{
    if (bar->percent >= 0)
        fputs(ERASE_LINE, stderr);
    bar->percent = -1;
}
