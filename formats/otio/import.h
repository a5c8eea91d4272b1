/* What the parts of the OpenTimelineIO reader share. */
#ifndef REEL_FORMATS_OTIO_IMPORT_H
#define REEL_FORMATS_OTIO_IMPORT_H

#include "formats/model/model.h"
#include "formats/otio/schema.h"

/* What this load has made of a sequence. */
typedef enum reel_otio_use {
    REEL_OTIO_UNTOUCHED,
    REEL_OTIO_PLACEHOLDER, /* It added it, for a clip. */
    REEL_OTIO_COMPOSITION  /* It has given it a cut. */
} reel_otio_use;

typedef struct reel_otio_reader {
    reel_document *document;
    const reel_import_options *options;
    bool conforms;
    reel_ratio rate;
    reel_table uses; /* By a sequence's id. */
    size_t renamed;  /* How many sequences could not have their items' names. */
    reel_gatherer extra;
} reel_otio_reader;

/* cut.c */

/* Replaces a sequence's sub-sequence tracks, markers and duration. `kept` is the composition, or
 * the timeline that holds it. Yields how many biases its rows span. */
int64_t reel_otio_set_cut(reel_otio_reader *reader, const reel_place *composition, json_t *kept,
                          reel_sequence sequence);

/* sequences.c */

/* Adds a sequence at the reader's rate. `own_name` is the item's. */
reel_sequence reel_otio_add_sequence(reel_otio_reader *reader, const reel_place *place,
                                     const char *name, const char *own_name, reel_otio_use use);
void reel_otio_note_use(reel_otio_reader *reader, const reel_place *place, reel_sequence sequence,
                        reel_otio_use use);

/* The sequence that a clip plays. */
reel_sequence reel_otio_clip_sequence(reel_otio_reader *reader, const reel_place *clip,
                                      const reel_otio_shot *shot);

/* The sequence that is to hold a nested composition's cut. */
reel_sequence reel_otio_nested_sequence(reel_otio_reader *reader, const reel_place *composition);

/* Adds an object's markers to a sequence, `shift` earlier. `are_own` if it is its composition. */
void reel_otio_add_markers(reel_otio_reader *reader, const reel_place *object,
                           reel_sequence sequence, reel_ticks shift, bool are_own);

#endif
