/* A line on standard error that shows how far a long job is, if that is a terminal. */
#ifndef TOOLS_SUPPORT_PROGRESS_H
#define TOOLS_SUPPORT_PROGRESS_H

#include "tools/support/text.h"

typedef struct progress {
    const char *label;
    bool is_visible;
    int percent; /* As last drawn. */
} progress;

/* Stays hidden if `results`, which may be NULL, is a terminal too: the two would mix. */
progress progress_begin(const char *label, const text *results);

/* `share` goes from 0 to 1. */
void progress_report(progress *bar, double share);

/* Erases the line. */
void progress_end(progress *bar);

#endif
