/* Seeded edits of every kind. Names and times come from small sets, so that they often collide, and
 * some edits are refused. */
#ifndef TESTS_DOCUMENT_RANDOM_EDITS_H
#define TESTS_DOCUMENT_RANDOM_EDITS_H

#include "tests/support/random.h"

#include <reel/document.h>

/* Most times are a multiple of RANDOM_BEAT, and no sequence is longer than RANDOM_BEATS of them. */
#define RANDOM_BEAT (REEL_TICKS_PER_SECOND / 4)
enum {
    RANDOM_BEATS = 8
};

/* Fills an empty document with a few targets and sequences, in the open transaction. */
void draft_at_random(reel_document *document, test_random *random);

/* The same in a transaction of its own, which leaves nothing to undo. */
void author_at_random(reel_document *document, test_random *random);

/* One call that edits. */
reel_status edit_at_random(reel_document *document, test_random *random);

/* An edit, a whole transaction, an undo or a redo. If it fails, it has cancelled all that it did.
 */
reel_status act_at_random(reel_document *document, test_random *random);

#endif
