/* What the parts of the OpenTimelineIO writer share. An object that came from such a file is
 * written from its "original" there, with only the fields that the document decides replaced. */
#ifndef REEL_FORMATS_OTIO_EXPORT_H
#define REEL_FORMATS_OTIO_EXPORT_H

#include "formats/otio/schema.h"

/* What an edit cannot hold. */
typedef enum reel_otio_loss {
    REEL_OTIO_LOST_TRACKS,
    REEL_OTIO_LOST_LOOPS,
    REEL_OTIO_LOST_SETTINGS,
    REEL_OTIO_LOST_MIXES,
    REEL_OTIO_LOSSES
} reel_otio_loss;

typedef struct reel_otio_writer {
    const reel_place *place;
    const reel_document *document;
    reel_emitter *out;
    reel_ratio rate;
    size_t losses[REEL_OTIO_LOSSES];
} reel_otio_writer;

/* A section, as an item of a track. */
typedef struct reel_otio_item {
    reel_otio_shot shot;
    reel_sequence sequence;
    const char *name;
    size_t row;       /* Its original's, or SIZE_MAX. */
    json_t *original; /* NULL if it has none, as for the two below. */
    json_t *siblings; /* Of the original. */
    bool cross_fades;
    size_t lane; /* Items that no transition can join go on separate tracks. */
} reel_otio_item;

/* export.c */

/* A clip, or a nested composition. With `shown` NULL, it is placed as its original was. */
void reel_otio_write_item(reel_otio_writer *writer, const reel_otio_item *item,
                          const reel_otio_range *shown);

/* lanes.c */

/* Gives each item its lane, and yields how many there are: one or more. Items are by start. */
size_t reel_otio_assign_lanes(reel_otio_item *items, size_t count);

/* One lane as a Track's children, with gaps and transitions, and a last gap up to `end`. */
void reel_otio_write_lane(reel_otio_writer *writer, const reel_otio_item *items, size_t count,
                          size_t lane, reel_ticks end);

/* objects.c */

/* Opens an object with the fields of `original` other than `replaced`, or with this schema. */
void reel_otio_begin(const reel_otio_writer *writer, const char *key, json_t *original,
                     const char *schema, reel_words replaced);
void reel_otio_write_time(const reel_otio_writer *writer, const char *key, reel_ticks time);
void reel_otio_write_range(const reel_otio_writer *writer, const char *key, reel_otio_range range);

/* A sequence's markers, `shift` later. `composition` is its original, or NULL. */
void reel_otio_write_markers(const reel_otio_writer *writer, reel_sequence sequence,
                             json_t *composition, reel_ticks shift);

/* An item's source range, effects and whether it is enabled. */
void reel_otio_write_placement(const reel_otio_writer *writer, const reel_otio_item *item,
                               const reel_otio_range *shown);
void reel_otio_write_clip(const reel_otio_writer *writer, const reel_otio_item *item,
                          const reel_otio_range *shown);

/* A place for one of the originals, to read it by. */
static inline reel_place reel_otio_place_of(const reel_otio_writer *writer, json_t *original)
{
    reel_place place = *writer->place;
    place.value = original;
    return place;
}

#define REEL_OTIO_PLACEMENT_FIELDS "name", "source_range", "effects", "enabled"

#endif
