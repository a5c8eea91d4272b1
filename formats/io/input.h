/* Reading whole files. */
#ifndef REEL_FORMATS_INPUT_H
#define REEL_FORMATS_INPUT_H

#include "formats/io/loader.h"

/* The bytes last as long as the load. The host's own file may be a pipe; one that a file names
 * must be a regular file. `place` is blamed for a failure. */
reel_bytes reel_input_read(const reel_place *place, const char *path);

/* Adds a source to the document, with its path made absolute. */
void reel_input_note_source(const reel_place *place, reel_source_desc source);

/* How much of a path is its folder, the last slash included. */
static inline size_t reel_path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* The absolute, link-free name of the folder that a file is in. False if there is none. */
bool reel_path_real_folder(const char *path, char *folder /* PATH_MAX bytes */);

#endif
