/* The files and data that a file names. */
#ifndef REEL_FORMATS_URI_H
#define REEL_FORMATS_URI_H

#include "formats/io/loader.h"

/* What a URI names. `path` is NULL for a data URI, and stands for the file in messages. */
typedef struct reel_resource {
    reel_bytes bytes;
    const char *path;
} reel_resource;

/* Reads what `text`, which is at `uri`, names, if the load may. */
reel_resource reel_uri_read(const reel_place *uri, const char *text);

/* Adds the file that `text` names, if any, to the document's sources. It is not opened. */
void reel_uri_note_source(const reel_place *uri, const char *text);

#endif
