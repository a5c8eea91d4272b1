/* Restores damaged snapshots. The input's first byte picks a session, and each three after it give
 * a place in its snapshot and a new byte. The hash is mended, so that the damage gets past it. */
#include "lib/support/table.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/session.h"

#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static session_snapshot damaged;
    static session_snapshot before;
    static session_snapshot after;
    session s;
    REQUIRE(session_open(&s, (reel_allocator){0}, size > 0 ? data[0] : 0));
    for (int call = 0; call < 120; call++)
        REQUIRE(session_act(&s) && (call != 90 || session_save(&s, &damaged) == REEL_OK));
    REQUIRE(session_save(&s, &before) == REEL_OK);

    const size_t body = damaged.size - sizeof(uint64_t);
    for (size_t at = 1; at + 3 <= size; at += 3)
        damaged.bytes[(data[at] | (size_t)data[at + 1] << 8) % body] = data[at + 2];
    const uint64_t hash = reel_hash_bytes(0, damaged.bytes, body);
    memcpy(damaged.bytes + body, &hash, sizeof hash);
    const bool is_refused = reel_rig_restore(s.animator, s.rig, damaged.bytes, damaged.size);
    REQUIRE(!is_refused || reel_rig_players(s.animator, s.rig, NULL, 0) <= SESSION_PLAYERS);
    REQUIRE(session_save(&s, &after) == REEL_OK);

    s.host = is_refused ? before.host : damaged.host;
    for (int call = 0; call < 30; call++)
        REQUIRE(session_act(&s));
    const uint64_t digest = s.digest;
    if (is_refused) { /* then it went on as if it had not been asked */
        REQUIRE(session_restore(&s, &before) == REEL_OK);
        for (int call = 0; call < 30; call++)
            REQUIRE(session_act(&s));
        REQUIRE(s.digest == digest);
    }
    session_close(&s);
    return 0;
}
