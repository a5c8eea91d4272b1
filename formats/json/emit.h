/* Writes JSON as a stream, laid out for line-by-line diffs. Jansson's own writer would need the
 * whole tree in memory that is not the host's, and prints 0.1f as 0.10000000149011612.
 *
 * A failure is sticky, and reel_emit_finish() reports it. Numbers need the C locale. */
#ifndef REEL_FORMATS_JSON_EMIT_H
#define REEL_FORMATS_JSON_EMIT_H

#include "formats/io/loader.h"

typedef enum reel_json_layout {
    REEL_LINES,   /* An item to a line. */
    REEL_ONE_LINE /* With all that is inside it. */
} reel_json_layout;

typedef struct reel_emitter {
    reel_writer writer;
    reel_error error;
    size_t depth;
    size_t one_line_depth; /* The depth inside the outermost one-line container, or zero. */
    bool has_items;        /* Of the innermost open container. */
    size_t used;
    char buffer[4096];
} reel_emitter;

reel_status reel_emit_finish(reel_emitter *out, reel_error *error);

__attribute__((format(REEL_PRINTF, 3, 4), cold)) void
reel_emit_fail(reel_emitter *out, reel_status status, const char *format, ...);

/* `key` names a member. It is NULL for an array's item and for the root. */
void reel_emit_object(reel_emitter *out, const char *key, reel_json_layout layout);
void reel_emit_object_end(reel_emitter *out);
void reel_emit_array(reel_emitter *out, const char *key, reel_json_layout layout);
void reel_emit_array_end(reel_emitter *out);

/* `text` is written as it is. */
void reel_emit_literal(reel_emitter *out, const char *key, const char *text);
void reel_emit_bool(reel_emitter *out, const char *key, bool value);
void reel_emit_integer(reel_emitter *out, const char *key, int64_t value);
void reel_emit_string(reel_emitter *out, const char *key, const char *text);

/* These leave the member out for NULL and for false. */
void reel_emit_string_if_set(reel_emitter *out, const char *key, const char *text);
void reel_emit_if_true(reel_emitter *out, const char *key, bool value);

/* With the fewest digits that read back as the same bits. */
void reel_emit_float(reel_emitter *out, const char *key, float value);
void reel_emit_floats(reel_emitter *out, const char *key, const float *values, size_t count);
void reel_emit_double(reel_emitter *out, const char *key, double value);

/* A parsed value, on one line. */
void reel_emit_tree(reel_emitter *out, const char *key, json_t *value);

/* A writer's context that gathers bytes in memory. */
typedef struct reel_gatherer {
    const reel_allocator *allocator;
    reel_byte_array bytes;
} reel_gatherer;

bool reel_gather(void *gatherer, const char *bytes, size_t size);

#endif
