/* Restores damaged snapshots. The input's first byte picks a session, and each three after it give
 * a place in its snapshot and a new byte. The hash is mended, so that the damage gets past it. */
#include "lib/support/table.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/session.h"

#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

enum {
    SESSIONS = 16,
    CALLS = 16
};

/* Opening one takes far longer than a trial, so it is kept, and each trial begins by restoring it.
 */
typedef struct trial {
    session s;
    session_snapshot past, present;
    uint64_t digest; /* of the calls that follow the present */
} trial;

static uint64_t play_on(session *s, int calls)
{
    for (int call = 0; call < calls; call++)
        REQUIRE(session_act(s));
    return s->digest;
}

static void open_trial(trial *own, uint64_t seed)
{
    REQUIRE(session_open(&own->s, (reel_allocator){0}, seed));
    play_on(&own->s, 120);
    REQUIRE(session_save(&own->s, &own->past) == REEL_OK);
    play_on(&own->s, 30);
    REQUIRE(session_save(&own->s, &own->present) == REEL_OK);
    own->digest = play_on(&own->s, CALLS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static trial trials[SESSIONS];
    static session_snapshot damaged;
    const size_t seed = size > 0 ? data[0] % SESSIONS : 0;
    trial *own = &trials[seed];
    session *s = &own->s;
    if (!s->animator)
        open_trial(own, seed);
    /* After many trials old handles have been pushed out, and then this differs. */
    REQUIRE(session_restore(s, &own->present) == REEL_OK);
    const uint64_t digest = play_on(s, CALLS);
    REQUIRE(session_restore(s, &own->present) == REEL_OK);

    damaged = own->past;
    const size_t body = damaged.size - sizeof(uint64_t);
    for (size_t at = 1; at + 3 <= size; at += 3)
        damaged.bytes[(data[at] | (size_t)data[at + 1] << 8) % body] = data[at + 2];
    const uint64_t hash = reel_hash_bytes(0, damaged.bytes, body);
    memcpy(damaged.bytes + body, &hash, sizeof hash);
    const bool is_refused = reel_rig_restore(s->animator, s->rig, damaged.bytes, damaged.size);
    if (!is_refused)
        s->host = damaged.host;
    REQUIRE(play_on(s, CALLS) == digest || !is_refused || digest != own->digest);
    return 0;
}
