/* Reading whole files. */
#ifndef REEL_FORMATS_INPUT_H
#define REEL_FORMATS_INPUT_H

#include "formats/io/loader.h"
#include "platform/files.h"

/* The bytes last as long as the load. The host's own file may be a pipe; one that a file names
 * must be a regular file. `place` is blamed for a failure. */
reel_bytes reel_input_read(const reel_place *place, const char *path);

/* Adds a source to the document, with its path made absolute. */
void reel_input_note_source(const reel_place *place, reel_source_desc source);

#endif
