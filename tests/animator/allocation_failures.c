#include "tests/animator/fixture.h"
#include "tests/animator/random_host.h"

/* A call that fails must have changed nothing, so it is simply made again. */
static void act_despite_failure(random_host *t, reel_status expected)
{
    const test_random before = t->random;
    reel_status status = random_host_act(t);
    if (status == REEL_ERROR_MEMORY) {
        ASSERT_CONTAINS(reel_animator_message(t->animator), "memory");
        t->random = before;
        status = random_host_act(t);
    }
    ASSERT_STATUS(status, expected);
}

static void play_despite_failure(random_host *failing, random_host *sound)
{
    for (int frame = 0; frame < 40; frame++) {
        for (int calls = 0; calls < 4; calls++)
            act_despite_failure(failing, random_host_act(sound));
        ASSERT_OK(reel_animator_advance(sound->animator, SECONDS(0.3)));
        ASSERT_OK(reel_animator_advance(failing->animator, SECONDS(0.3)));
        ASSERT_OK(reel_animator_flush(sound->animator, 0));
        const reel_status status = reel_animator_flush(failing->animator, REEL_NO_BUDGET);
        ck_assert(status == REEL_OK || status == REEL_ERROR_MEMORY);
        if (status != REEL_OK || frame == 39)
            random_host_compare(failing, sound);
    }
}

TEST_LOOP(each_allocation_may_fail, 3)
{
    reel_document *document = random_host_document(false);
    static random_host failing, sound;
    for (size_t skipped = 0;; skipped++) {
        test_heap heap = {0};
        test_heap_fail_at(&heap, skipped);
        reel_animator_desc desc = reel_animator_defaults();
        desc.allocator = test_heap_allocator(&heap);
        ASSERT_OK(
            random_host_open(&sound, document, reel_animator_defaults(), (uint64_t)iteration));
        const reel_status status = random_host_open(&failing, document, desc, (uint64_t)iteration);
        if (status == REEL_OK)
            play_despite_failure(&failing, &sound);
        else
            ASSERT_STATUS(status, REEL_ERROR_MEMORY);
        reel_animator_destroy(failing.animator);
        reel_animator_destroy(sound.animator);
        ASSERT_NO_LEAKS(&heap);
        if (heap.failures == 0)
            break;
    }
    reel_document_destroy(document);
}
