/* What the OpenTimelineIO reader and writer share.
 *
 * A composition (a Stack or a Track) is a sequence, each of its rows a sub-sequence track, and each
 * clip or nested composition a section. A Stack's rows are its children; a Track is its own row.
 *
 * So that what we do not use survives, `extra` strings keep a field "otio": for a sequence, its
 * timeline or composition as it was read; for a track, its row's index there; for a section, its
 * row's and its own; for a marker, its index among the composition's, or null if it is a row's. */
#ifndef REEL_FORMATS_OTIO_SCHEMA_H
#define REEL_FORMATS_OTIO_SCHEMA_H

#include "formats/json/emit.h"
#include "formats/json/read.h"

/* A sequence that could not have its item's name has this and that name as its origin. */
#define REEL_OTIO_ORIGIN "otio:"

typedef struct reel_otio_range {
    reel_ticks start, duration;
} reel_otio_range;

/* A range that trims nothing. */
#define REEL_OTIO_UNTRIMMED ((reel_otio_range){0, REEL_SEQUENCE_END})

/* Where an item shows, through its transitions, as a section has it. */
typedef struct reel_otio_shot {
    size_t child; /* Its index in its row. */
    reel_ticks start, end, offset, ease_in, ease_out;
    reel_ratio speed;
    bool is_enabled;
} reel_otio_shot;

typedef struct reel_otio_shots {
    reel_otio_shot *items; /* They last as long as the load. */
    size_t count;
} reel_otio_shots;

/* schema.c */

/* Whether an object has this schema, in any version. */
bool reel_otio_is(const json_t *object, const char *schema);
bool reel_otio_is_composition(const json_t *object);
bool reel_otio_is_enabled(const json_t *object);

/* Whether a child of a Stack shows pictures. */
bool reel_otio_is_video(const json_t *row);

/* "" if it has none. */
const char *reel_otio_name(const json_t *object);

reel_ticks reel_otio_time(const reel_place *rational_time);

/* An object's range of that name, or `fallback` if it is null or absent. */
reel_otio_range reel_otio_range_or(const reel_place *object, const char *key,
                                   reel_otio_range fallback);

/* Where a clip's media starts and how long it is; zeros if the file does not say. */
reel_otio_range reel_otio_media_range(const reel_place *clip);

/* Whether an effect is a constant change of speed, and is on. */
bool reel_otio_is_speed_change(const json_t *effect);
reel_ratio reel_otio_speed(const reel_place *item);

/* The field "otio" of an `extra` string, for json_decref(); NULL if there is none. */
json_t *reel_otio_kept(const reel_place *place, const char *extra);

/* `extra`, which may be NULL, with `value` as that field. The string is good until `room` is used
 * again. It takes the reference to `value`, where NULL means that memory ran out. */
const char *reel_otio_keep(const reel_place *place, const char *extra, json_t *value,
                           reel_gatherer *room);

/* layout.c */

/* The length of a composition's content, before any trim. */
reel_ticks reel_otio_content_duration(const reel_place *composition);

/* What a Stack shows of one of its Tracks. */
reel_otio_range reel_otio_row_trim(const reel_place *row);

/* The clips and nested compositions of a row: a Track, or an item that lies directly in a Stack.
 * They are trimmed to the Track's own `trim`, and then to `window`, whose start becomes zero. */
reel_otio_shots reel_otio_lay_out(const reel_place *row, reel_otio_range trim,
                                  reel_otio_range window);

/* How far a source moves in `time` at `speed`. */
reel_ticks reel_otio_scale(reel_ticks time, reel_ratio speed);

#endif
