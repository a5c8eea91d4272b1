/* Writing Graphviz and JSON to the host's writer. */
#ifndef REEL_RUNNER_PRINTER_H
#define REEL_RUNNER_PRINTER_H

#include "platform/printf.h"

#include <reel/base.h>

/* After one write has failed, the rest do nothing. */
typedef struct reel_printer {
    reel_writer writer;
    bool failed;
} reel_printer;

/* For short pieces of our own; names go through reel_printer_name(). */
__attribute__((format(REEL_PRINTF, 2, 3))) void reel_printer_format(reel_printer *printer,
                                                                    const char *format, ...);

/* Writes a name between quotes, so that both formats take it as text. A control character or a
 * byte that is not UTF-8 becomes the replacement character. */
void reel_printer_name(reel_printer *printer, const char *name);

#endif
