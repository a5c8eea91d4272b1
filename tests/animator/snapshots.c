/* Snapshots: after a restore, the same calls give the same bits and the same notices. */
#include "tests/animator/fixture.h"
#include "tests/fuzz/session.h"

enum {
    CALLS = 90
};

static uint64_t play_on(session *s, int calls)
{
    for (int call = 0; call < calls; call++)
        ck_assert(session_act(s));
    return s->digest;
}

/* The digest takes in every status, value, matrix, motion and notice. */
TEST_LOOP(a_restored_rig_does_the_same_again, 12)
{
    for (uint64_t seed = 20 * (uint64_t)iteration; seed < 20 * (uint64_t)iteration + 6; seed++) {
        test_heap heap = {0};
        session s;
        session_snapshot moments[2];
        uint64_t digests[2];
        ck_assert(session_open(&s, test_heap_allocator(&heap), seed));
        for (size_t at = 0; at < 2; at++) {
            play_on(&s, at == 0 ? (int)(seed % 200) : 0);
            ASSERT_OK(session_save(&s, &moments[at]));
            digests[at] = play_on(&s, CALLS);
        }
        /* Back, and then forward again to a snapshot of the future that was taken back. */
        for (size_t at = 0; at < 2; at++) {
            ASSERT_OK(session_restore(&s, &moments[at]));
            ck_assert_msg(play_on(&s, CALLS) == digests[at], "seed %d", (int)seed);
        }
        session_close(&s);

        ck_assert(session_open(&s, test_heap_allocator(&heap), seed));
        ck_assert(session_make_players_of(&s, &moments[0]));
        ASSERT_OK(session_restore(&s, &moments[0]));
        ck_assert_msg(play_on(&s, CALLS) == digests[0], "seed %d, elsewhere", (int)seed);
        session_close(&s);
        ASSERT_NO_LEAKS(&heap);
    }
}

TEST_LOOP(a_restore_that_fails_changes_nothing, 3)
{
    test_heap heap = {0};
    session s;
    session_snapshot past;
    session_snapshot present;
    ck_assert(session_open(&s, test_heap_allocator(&heap), (uint64_t)iteration));
    play_on(&s, 150);
    ASSERT_OK(session_save(&s, &past));
    play_on(&s, 100);
    ASSERT_OK(session_save(&s, &present));
    const uint64_t digest = play_on(&s, CALLS);
    session_close(&s);

    reel_status status = REEL_ERROR_MEMORY;
    for (size_t granted = 0; status == REEL_ERROR_MEMORY; granted++) {
        ck_assert(session_open(&s, test_heap_allocator(&heap), (uint64_t)iteration));
        ck_assert(session_make_players_of(&s, &present));
        ASSERT_OK(session_restore(&s, &present));
        for (size_t at = 0; granted == 0 && at < past.size; at++) {
            ASSERT_STATUS(reel_rig_restore(s.animator, s.rig, past.bytes, at), REEL_ERROR_FORMAT);
            past.bytes[at] ^= 4;
            ASSERT_STATUS(reel_rig_restore(s.animator, s.rig, past.bytes, past.size),
                          REEL_ERROR_FORMAT);
            past.bytes[at] ^= 4;
        }
        test_heap_fail_from(&heap, granted);
        status = reel_rig_restore(s.animator, s.rig, past.bytes, past.size);
        test_heap_stop_failing(&heap);
        ck_assert(status == REEL_OK || play_on(&s, CALLS) == digest);
        session_close(&s);
        ASSERT_NO_LEAKS(&heap);
    }
    ASSERT_OK(status);
}

TEST(old_handles_come_back_and_newer_ones_go_stale)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    const reel_player old = fixture_play(&s, "rise");
    ASSERT_OK(reel_animator_advance(s.animator, SECONDS(2)));
    unsigned char bytes[512];
    size_t size = 0;
    ASSERT_STATUS(reel_rig_save(s.animator, s.rig, bytes, 9, &size), REEL_ERROR_LIMIT);
    ASSERT_OK(reel_rig_save(s.animator, s.rig, bytes, size, &size));
    ASSERT_OK(reel_player_destroy(s.animator, old));
    const reel_player newer = fixture_play(&s, "twenty");
    fixture_step(&s, 5);
    ASSERT_HEARD(&s, "a finished");

    ASSERT_OK(reel_rig_restore(s.animator, s.rig, bytes, size));
    ASSERT_STATUS(reel_player_pause(s.animator, newer), REEL_ERROR_STALE);
    fixture_step(&s, 1.5);
    ck_assert_int_eq(test_player_state(s.animator, old).time, SECONDS(3.5));
    ASSERT_NEAR(fixture_x(&s), 87.5F);
    ASSERT_HEARD(&s, "a b");
    fixture_close(&s);
}

TEST(a_snapshot_of_another_document_is_refused)
{
    fixture s;
    fixture other;
    fixture_open(&s, lamp, NULL);
    fixture_open(&other, "{'reel': 1, 'targets': [{'name': 'lamp'}]}", NULL);
    unsigned char bytes[512];
    size_t size = 0;
    ASSERT_OK(reel_rig_save(s.animator, s.rig, bytes, sizeof bytes, &size));
    ASSERT_STATUS(reel_rig_restore(other.animator, other.rig, bytes, size), REEL_ERROR_NOT_FOUND);
    fixture_close(&other);
    fixture_close(&s);
}
