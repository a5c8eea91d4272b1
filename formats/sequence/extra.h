/* Unknown fields live in an object's `extra` string, as one line of JSON, until they are saved.
 * Any other text that a host has put there is saved as the string "extra". */
#ifndef REEL_FORMATS_SEQUENCE_EXTRA_H
#define REEL_FORMATS_SEQUENCE_EXTRA_H

#include "formats/json/emit.h"
#include "formats/json/read.h"

/* Warns of an object's unknown fields, and yields its `extra`, which is good until `room` is used
 * again. With a `wrapper`, they are gathered under a field of that name. */
const char *reel_read_extra(const reel_place *object, reel_words known, const char *wrapper,
                            reel_gatherer *room);

/* Adds to the open object the members that make reel_read_extra() yield `extra` again. */
void reel_emit_extra(reel_emitter *out, const char *extra, reel_words known);

#endif
