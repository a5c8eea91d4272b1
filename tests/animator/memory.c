#include "tests/animator/fixture.h"
#include "tests/animator/random_host.h"

TEST_LOOP(a_steady_frame_allocates_nothing, 4)
{
    reel_document *document = random_host_document(iteration == 3);
    test_heap heap = {0};
    reel_animator_desc desc = reel_animator_defaults();
    desc.allocator = test_heap_allocator(&heap);
    desc.threads = iteration == 1 ? 2 : 1;
    desc.mode = iteration == 2 ? REEL_TICK_SYNCHRONOUS : REEL_TICK_PARALLEL;
    static random_host t;
    ASSERT_OK(random_host_open(&t, document, desc, 0));
    for (size_t at = 0; at < (iteration == 3 ? 4 : 200); at++) {
        reel_rig rig;
        reel_player_desc player = reel_player_defaults();
        player.loop = REEL_LOOP_REPEAT;
        player.time = SECONDS(0.25 * (double)at);
        player.user = t.heard;
        player.visibility = at % 5 == 4 ? REEL_HIDDEN_RUNNING : REEL_VISIBLE;
        ASSERT_OK(reel_rig_create(t.animator, document, &rig));
        ASSERT_OK(
            reel_player_create(t.animator, rig, reel_sequence_at(document, at % 4), &player, NULL));
    }
    /* Every sequence repeats within twelve seconds, so the second twelve hold nothing new. */
    size_t requests = 0;
    for (int frame = 0; frame < 96; frame++) {
        if (frame == 48)
            requests = heap.requests;
        ASSERT_OK(reel_animator_advance(t.animator, SECONDS(0.25)));
        ASSERT_OK(reel_animator_flush(t.animator, REEL_NO_BUDGET));
    }
    ck_assert_uint_eq(heap.requests, requests);
    reel_animator_destroy(t.animator);
    reel_document_destroy(document);
    ASSERT_NO_LEAKS(&heap);
}

TEST(starting_from_reserved_pools_allocates_nothing)
{
    fixture s;
    fixture_open(&s, lamp, NULL);
    fixture_play(&s, "twenty");
    fixture_flush(&s);
    ASSERT_OK(reel_animator_reserve(s.animator, s.document, 1000, 1000));
    const size_t requests = s.heap.requests;
    for (int at = 0; at < 1000; at++)
        fixture_play_on(&s, fixture_add_rig(&s), "twenty", NULL);
    ck_assert_uint_eq(s.heap.requests, requests);
    fixture_close(&s);
}
