/* OpenTimelineIO: the calls for the rest of the library. */
#ifndef REEL_FORMATS_OTIO_OTIO_H
#define REEL_FORMATS_OTIO_OTIO_H

#include "formats/model/model.h"

/* Each timeline becomes a new sequence. A clip plays the document's sequence of its name, which is
 * added, empty, if there is none. */
void reel_otio_import(const reel_place *file, const reel_import_options *options);

/* The same for a file's one timeline, whose cut replaces that of `film`. A zero handle stands for
 * the sequence of the timeline's name. */
void reel_otio_conform(const reel_place *file, reel_sequence film);

#endif
