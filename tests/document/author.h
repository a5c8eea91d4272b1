/* Short ways to build a document in a test. Each asserts that it succeeds. */
#ifndef TESTS_DOCUMENT_AUTHOR_H
#define TESTS_DOCUMENT_AUTHOR_H

#include "systems/compiled/revision.h"
#include "tests/support/allocator.h"
#include "tests/support/test.h"

#define SECONDS(count) ((reel_ticks)((count) * (double)REEL_TICKS_PER_SECOND))

/* `heap` may be NULL. */
reel_document *new_document(test_heap *heap);
reel_target add_target(reel_document *document, const char *name);
reel_property add_property(reel_document *document, reel_target target, const char *name,
                           reel_value value);
reel_sequence add_sequence(reel_document *document, const char *name, reel_ticks duration);
reel_track add_property_track(reel_document *document, reel_sequence sequence,
                              reel_property property);
reel_track add_track(reel_document *document, reel_sequence sequence, reel_track_kind kind);
reel_section add_section(reel_document *document, reel_track track, reel_ticks start,
                         reel_ticks end);
reel_key add_key(reel_document *document, reel_channel channel, reel_ticks time, reel_value value);

/* A new track, with one section that plays `inner` throughout. */
reel_section nest(reel_document *document, reel_sequence outer, reel_sequence inner);

/* A new track, with one section that holds the property's base from `start` to `end`. */
reel_section animate(reel_document *document, reel_sequence sequence, reel_property property,
                     reel_ticks start, reel_ticks end);

/* "lamp" has an "intensity" of 10, which "main" takes from 0 to 20 over its two seconds. */
typedef struct lamp_scene {
    reel_document *document;
    reel_target lamp;
    reel_property intensity;
    reel_sequence main;
    reel_track track;
    reel_section section;
    reel_channel values;
    reel_key first, last;
} lamp_scene;

/* It has nothing to undo. `desc` may be NULL. */
lamp_scene make_lamp_scene(const reel_document_desc *desc);

/* What applies in a sequence as it was last committed. It lasts until the next commit. */
typedef struct applying {
    size_t count;
    const reel_entry *entries[16]; /* the first ones */
} applying;

applying entries_at(const reel_document *document, reel_sequence sequence, reel_ticks time);

#endif
