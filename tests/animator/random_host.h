/* A scene that random host calls play with. Two hosts that get the same seed get the same calls,
 * so whatever else differs between them must not show in what they end up with. */
#ifndef TESTS_ANIMATOR_RANDOM_HOST_H
#define TESTS_ANIMATOR_RANDOM_HOST_H

#include "tests/support/allocator.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

#include <reel/reel.h>

enum {
    RANDOM_HOST_RIGS = 6,
    RANDOM_HOST_PLAYERS = 10,
    RANDOM_HOST_MOST_PLAYERS = 1000
};

typedef struct random_host {
    reel_document *document;
    reel_animator *animator;
    test_random random;
    reel_rig rigs[RANDOM_HOST_RIGS];
    float bound[RANDOM_HOST_RIGS][2]; /* the x of "a" and of "c" */
    reel_player players[RANDOM_HOST_PLAYERS];
    size_t players_made;
    uint64_t heard[RANDOM_HOST_MOST_PLAYERS]; /* a hash of each player's history */
    int spawned;                              /* spawns less despawns */
} random_host;

/* Nested, kept, spawned, constrained and eventful sequences. With `is_huge`, one of them needs
 * staging. */
reel_document *random_host_document(bool is_huge);

/* `desc` gets the random_host's handler. */
reel_status random_host_open(random_host *t, reel_document *document, reel_animator_desc desc,
                             uint64_t seed);

/* Makes one call. If memory runs out, it can be made again with the same state of `random`. */
reel_status random_host_act(random_host *t);

/* Edits the document as a step of the history, or takes one back. */
void random_host_edit(reel_document *document, test_random *random);

/* Flushes both to the end, and compares their values, matrices, memory and histories. */
void random_host_compare(random_host *a, random_host *b);

#endif
