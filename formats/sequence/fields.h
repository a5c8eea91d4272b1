/* The sequence file's vocabulary, which its reader and its writer share. */
#ifndef REEL_FORMATS_SEQUENCE_FIELDS_H
#define REEL_FORMATS_SEQUENCE_FIELDS_H

#include "formats/json/read.h"

enum {
    REEL_FILE_VERSION = 2,       /* The latest. */
    REEL_MOST_TRACK_FIELDS = 11, /* In the list of one kind of track, with its end. */
    REEL_KIND_FIELD_COUNT = 8
};

/* The known fields of each kind of object. Any other is kept in the object's `extra`. In a list
 * that grew in version 2, the new fields come first and end with an empty word. */
extern reel_words reel_file_fields, reel_import_fields, reel_target_fields, reel_property_fields,
    reel_skin_fields, reel_mask_fields, reel_sequence_fields, reel_key_fields, reel_event_fields,
    reel_cut_fields;
const char *const *reel_track_fields(reel_track_kind kind);
const char *const *reel_section_fields(const reel_track_desc *track);

/* The first of these fields that a track has tells its kind. The last has no name. */
typedef struct reel_kind_field {
    const char *name;
    reel_track_kind kind;
    int since; /* The version of the file that brought it. */
} reel_kind_field;
extern const reel_kind_field reel_kind_fields[REEL_KIND_FIELD_COUNT];

/* A file of version 1 may have fields of its own by the names that version 2 took. */
const char *const *reel_fields_in_version(reel_words fields, int version);

/* Each is in the order of its enum. Types start from REEL_TYPE_FLOAT and end with "euler", and
 * endings from `keep` being false. */
extern reel_words reel_type_words, reel_interp_words, reel_extrapolation_words, reel_blend_words,
    reel_loop_words, reel_ending_words;

/* From REEL_EULER_XYZ and from REEL_CONSTRAINT_ATTACH on. */
extern reel_words reel_euler_words, reel_constraint_words;

/* A word for each flag, from the lowest. */
extern reel_words reel_inherit_words, reel_motion_axis_words;

/* Three or four plain numbers of this name look like a rotation, and would not play as one. */
static inline bool reel_looks_like_rotation(const char *name, reel_value value)
{
    return value.type == REEL_TYPE_FLOAT && (value.count == 3 || value.count == 4) &&
           strcmp(name, "rotation") == 0;
}

/* From REEL_SYNC_LENGTH on. */
extern reel_words reel_sync_words;

#endif
