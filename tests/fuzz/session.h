/* One rig that random calls play with, and a digest of all that the host sees of it. */
#ifndef TESTS_FUZZ_SESSION_H
#define TESTS_FUZZ_SESSION_H

#include "tests/support/random.h"

#include <reel/reel.h>

enum {
    SESSION_PLAYERS = 5
};

/* What the host would roll back of its own. */
typedef struct session_state {
    test_random random;
    reel_player players[SESSION_PLAYERS];
    uint8_t sequences[SESSION_PLAYERS]; /* from one; zero for no player */
    uint32_t born[SESSION_PLAYERS], births;
    float bound;
} session_state;

typedef struct session {
    reel_document *documents[2];
    reel_animator *animator;
    reel_rig rig, prop;
    session_state host;
    uint64_t digest;
    reel_ticks began; /* the present interval */
    int updates;      /* intervals that were flushed since the digest began */
    bool is_slowed;   /* its calls give the rig a level of detail */
} session;

typedef struct session_snapshot {
    session_state host;
    size_t size;
    unsigned char bytes[8192];
} session_snapshot;

/* Each of these that gives a bool gives false if something failed that should not. */
bool session_open(session *s, reel_allocator allocator, uint64_t seed);
void session_close(session *s);
bool session_act(session *s);

/* Both begin the digest afresh. */
reel_status session_save(session *s, session_snapshot *snapshot);
reel_status session_restore(session *s, const session_snapshot *snapshot);

/* As a game that is loaded: it makes the players again, and puts their handles in its own state. */
bool session_make_players_of(session *s, session_snapshot *snapshot);

#endif
