/* What the parts of the sequence file's reader share. */
#ifndef REEL_FORMATS_SEQUENCE_READ_H
#define REEL_FORMATS_SEQUENCE_READ_H

#include "formats/json/emit.h"
#include "formats/sequence/fields.h"

void reel_read_sequence_file(const reel_place *file);

typedef struct reel_reader {
    reel_document *document;
    int version;
    reel_ratio rate;     /* Of the sequence that is being read. */
    uint32_t dimensions; /* Likewise. */
    reel_gatherer extra;
    reel_float_array value, in, out; /* For arrays that are too long for a reel_value. */
} reel_reader;

/* read.c */

/* An object's unknown fields, good until the next call. */
const char *reel_reader_extra(reel_reader *reader, const reel_place *object, reel_words known);

/* A field that came with a version. It has no value in an older file, where it is unknown. */
reel_place reel_field_since(const reel_reader *reader, int version, const reel_place *object,
                            const char *key);
#define REEL_SINCE(reader, version, object, key) \
    ((const reel_place[]){reel_field_since(reader, version, object, key)})

/* A point of a blend space: a number, or a list of one or two. Yields how many it has. */
uint32_t reel_read_point(const reel_place *place, float point[2]);

/* read_targets.c */

/* REEL_EULER_NONE if it is absent. */
reel_euler_order reel_read_euler_order(const reel_place *place);

/* Each refuses a name that nothing has. */
reel_target reel_find_target(const reel_place *place, const char *name);
reel_target reel_read_target_name(const reel_place *place);
reel_property reel_read_property_name(const reel_place *target, const reel_place *property);

/* A target takes its place in the hierarchy later, once all that may be its parent is there. */
void reel_read_target(reel_reader *reader, const reel_place *place);
void reel_read_hierarchy(reel_reader *reader, const reel_place *place);
void reel_read_skin(reel_reader *reader, const reel_place *place);
void reel_read_mask(reel_reader *reader, const reel_place *place);

/* read_imports.c */

/* An import that retargets is left to the second, since it needs the whole hierarchy. */
void reel_read_import(reel_reader *reader, const reel_place *place);
void reel_read_retargeted(reel_reader *reader, const reel_place *place);

/* Each adds an offline thing with a warning, or yields zero if no linked import could have it.
 * A property's `place` is in its track, whose keys tell its type. */
reel_target reel_offline_target(const reel_place *place, const char *name);
reel_sequence reel_offline_sequence(const reel_place *place, const char *name);
reel_property reel_offline_property(const reel_place *place, reel_target target, const char *name);

/* read_tracks.c */

void reel_read_track(reel_reader *reader, const reel_place *place, reel_sequence sequence);

/* read_constraints.c */

void reel_read_constraint(const reel_place *place, reel_constraint_kind kind,
                          reel_section_desc *desc);
void reel_read_root_motion(const reel_reader *reader, const reel_place *place,
                           reel_section_desc *desc);

/* read_keys.c */

/* A value of this type. With a `count` of zero, an array may have any length. */
reel_value reel_read_value(const reel_place *place, reel_type type, uint32_t count,
                           reel_float_array *room);

/* A name, or four numbers. Linear if it is absent. */
reel_ease reel_read_ease(const reel_reader *reader, const reel_place *place);

/* Keys whose values have the type and count of `like`. */
void reel_read_keys(reel_reader *reader, const reel_place *list, reel_value like,
                    reel_channel channel);

/* Events or markers. */
void reel_read_events(reel_reader *reader, const reel_place *list, reel_channel channel);

void reel_read_cuts(reel_reader *reader, const reel_place *list, reel_channel channel);

#endif
