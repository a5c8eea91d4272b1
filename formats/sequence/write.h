/* What the parts of the sequence file's writer share. Fields come in a fixed order and defaults
 * are left out, with a line for each key, so that an edit shows in a diff as itself. */
#ifndef REEL_FORMATS_SEQUENCE_WRITE_H
#define REEL_FORMATS_SEQUENCE_WRITE_H

#include "formats/json/emit.h"
#include "formats/sequence/extra.h"
#include "formats/sequence/fields.h"

typedef struct reel_saver {
    const reel_document *document;
    reel_emitter *out;
    int version;
    reel_ratio rate;     /* Of the sequence that is being written. */
    uint32_t dimensions; /* Likewise. */
} reel_saver;

/* Passes on the status of a call that reads the document, and says whether to go on. */
bool reel_saver_got(const reel_saver *saver, reel_status status);

/* An object's `extra`, as the fields that it was read from if the file's version allows. */
void reel_write_extra(const reel_saver *saver, const char *extra, reel_words known);

/* A point of the blend space that is being written; nothing in any other sequence. */
void reel_write_point(const reel_saver *saver, const char *key, const float point[2]);

/* The lowest version of the file that can hold the document. */
int reel_version_needed(const reel_document *document);

/* write_targets.c */

void reel_write_target_name(const reel_saver *saver, const char *key, reel_target target);
const char *reel_saver_target_name(const reel_saver *saver, reel_target target);

/* Its target's name and then its own, under these keys. */
void reel_write_property_name(const reel_saver *saver, const char *target_key,
                              const char *property_key, reel_property property);

/* Each writes the item at `index` in the document. */
void reel_write_target(reel_saver *saver, size_t index);
void reel_write_skin(reel_saver *saver, size_t index);
void reel_write_mask(reel_saver *saver, size_t index);

/* write_imports.c */

void reel_write_import(reel_saver *saver, size_t index);

/* write_tracks.c */

void reel_write_track(const reel_saver *saver, reel_track track);

/* write_constraints.c */

/* A section's root motion and constraint, where it has them. */
void reel_write_node_fields(const reel_saver *saver, reel_constraint_kind kind,
                            const reel_section_desc *desc);

/* write_keys.c */

/* These leave out a value that is none and an ease that is zeroed. */
void reel_write_value(reel_emitter *out, const char *key, reel_value value);
void reel_write_ease(reel_emitter *out, const char *key, reel_ease ease);

void reel_write_keys(const reel_saver *saver, const char *key, reel_channel channel);
void reel_write_events(const reel_saver *saver, const char *key, reel_channel channel);

#endif
