/* A scene that random host calls play with. Two troupes that get the same seed get the same calls,
 * so whatever else differs between them must not show in what they end up with. */
#ifndef TESTS_ANIMATOR_TROUPE_H
#define TESTS_ANIMATOR_TROUPE_H

#include "tests/support/allocator.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

#include <reel/reel.h>

enum {
    TROUPE_RIGS = 6,
    TROUPE_PLAYERS = 10,
    TROUPE_MOST_PLAYERS = 1000
};

typedef struct troupe {
    reel_document *document;
    reel_animator *animator;
    test_random random;
    reel_rig rigs[TROUPE_RIGS];
    float bound[TROUPE_RIGS][2]; /* the x of "a" and of "c" */
    reel_player players[TROUPE_PLAYERS];
    size_t players_made;
    uint64_t heard[TROUPE_MOST_PLAYERS]; /* a hash of each player's history */
    int spawned;                         /* spawns less despawns */
} troupe;

/* Nested, kept, spawned, constrained and eventful sequences. With `is_huge`, one of them needs
 * staging. */
reel_document *troupe_document(bool is_huge);

/* `desc` gets the troupe's handler. */
reel_status troupe_open(troupe *t, reel_document *document, reel_animator_desc desc, uint64_t seed);

/* Makes one call. If memory runs out, it can be made again with the same state of `random`. */
reel_status troupe_act(troupe *t);

/* Edits the document as a step of the history, or takes one back. */
void troupe_edit(reel_document *document, test_random *random);

/* Flushes both to the end, and compares their values, matrices, memory and histories. */
void troupe_compare(troupe *a, troupe *b);

#endif
