/* Walks that are cut short, by their caller or by the allocator; and event searches likewise. */
#include "systems/authoring/publish.h"
#include "systems/timeline/events.h"
#include "systems/timeline/walk.h"
#include "tests/semantics/model.h"
#include "tests/support/allocator.h"
#include "tests/support/test.h"

static const reel_allocator plain_heap = {0};

static reel_walk_start start_of(const model *m, double time)
{
    const reel_revision *revision = reel_document_acquire_revision(m->document);
    return reel_walk_at(revision, reel_revision_find(revision, m->sequences[0].handle),
                        ticks(time));
}

static void assert_same_walk(const reel_walk *got, const reel_walk *wanted)
{
    ck_assert_uint_eq(got->visits.count, wanted->visits.count);
    ck_assert_uint_eq(got->kept_count, wanted->kept_count);
    for (size_t i = 0; i < got->visits.count; i++) {
        const reel_visit *a = &got->visits.items[i];
        const reel_visit *b = &wanted->visits.items[i];
        if (a->entry != b->entry || a->parent != b->parent || a->kept_index != b->kept_index ||
            a->bias != b->bias || a->time != b->time || a->weight != b->weight)
            ck_abort_msg("visit %zu differs", i);
    }
}

TEST_LOOP(a_walk_goes_on_after_every_step_and_every_failure, 10)
{
    test_random random = {(uint64_t)iteration};
    model *m = model_draw(&random, true);
    const reel_walk_start start = start_of(m, 3.25);
    reel_walk whole = {0};
    ck_assert(reel_walk_run(&plain_heap, &whole, &start));

    test_heap heap = {0};
    const reel_allocator allocator = test_heap_allocator(&heap);
    reel_walk cut = {0};
    ck_assert(reel_walk_begin(&allocator, &cut, &start));
    size_t calls = 0;
    for (; !cut.done; calls++) {
        test_heap_fail_from(&heap, 0);
        const bool stepped = reel_walk_continue(&allocator, &cut, 0);
        test_heap_stop_failing(&heap);
        if (!stepped)
            ck_assert(reel_walk_continue(&allocator, &cut, 1));
    }
    assert_same_walk(&cut, &whole);
    ck_assert_uint_gt(calls, whole.visits.count);

    const size_t requests = heap.requests;
    ck_assert(reel_walk_run(&allocator, &cut, &start));
    ck_assert_uint_eq(heap.requests, requests);
    reel_walk_release(&allocator, &cut);
    ASSERT_NO_LEAKS(&heap);
    reel_walk_release(&plain_heap, &whole);
    reel_revision_release(start.revision);
    model_destroy(m);
}

TEST(many_active_entries_are_walked_in_bounded_pieces)
{
    enum {
        SHOTS = 3000,
        WORK = 100
    };
    model *m = model_create(10);
    const int shot = model_add_sequence(m, 10);
    model_hold(m, shot, 1, 1, REEL_BLEND_ABSOLUTE);
    const model_track *track = model_add_track(m, 0, REEL_TRACK_SEQUENCE);
    model_build(m, NULL);
    reel_section_desc desc = reel_section_defaults();
    desc.sequence = m->sequences[shot].handle;
    ASSERT_OK(reel_document_begin(m->document, REEL_HISTORY_CLEAR));
    for (desc.start = 0; desc.start < SHOTS; desc.start++)
        if (reel_section_add(m->document, track->handle, &desc, NULL) != REEL_OK)
            ck_abort_msg("%s", reel_document_message(m->document));
    ASSERT_OK(reel_document_commit(m->document));

    const reel_walk_start start = start_of(m, 5);
    reel_walk walk = {0};
    ck_assert(reel_walk_begin(&plain_heap, &walk, &start));
    while (!walk.done) {
        const size_t before = walk.visits.count;
        ck_assert(reel_walk_continue(&plain_heap, &walk, WORK));
        ck_assert(walk.visits.count - before <= WORK && walk.pending.count < SHOTS / 10);
    }
    ck_assert_uint_eq(walk.visits.count, 2 * (size_t)SHOTS);
    for (uint32_t i = 0; i < SHOTS; i++) {
        const reel_visit *inner = &walk.visits.items[2 * i + 1];
        if (inner->parent != 2 * i || inner->time != ticks(5) - i || inner->bias != 100)
            ck_abort_msg("shot %u is out of place", i);
    }
    reel_walk_release(&plain_heap, &walk);
    reel_revision_release(start.revision);
    model_destroy(m);
}

/* The wait is not only a bound: the step before it fires nothing, and the wait itself fires. */
TEST_LOOP(the_wait_ends_on_the_next_event, 20)
{
    test_random random = {100 + (uint64_t)iteration};
    model *m = model_draw(&random, true);
    const reel_walk_start root = start_of(m, 0);
    const reel_ratio rate = {iteration % 2 ? -3 : 5, iteration % 4 < 2 ? 7 : 100};
    reel_playhead playhead =
        reel_playhead_make(ticks(4), ticks(1.5), rate, (reel_loop)(iteration % 3), 0);
    reel_event_sweep search = {0};
    for (int i = 0; i < 30; i++) {
        const reel_ticks wait = reel_playhead_wait(
            &playhead, reel_events_distance(&plain_heap, &search, root.revision, root.timeline,
                                            &playhead, REEL_ENDLESS));
        for (int reaches = wait == 0; reaches <= (wait != REEL_NEVER); reaches++) {
            const reel_ticks short_of_it = wait == REEL_NEVER ? ticks(1000) : wait - 1;
            const reel_travel travel =
                reel_playhead_advance(&playhead, reaches ? wait > 0 : short_of_it);
            if (!reel_events_collect(&plain_heap, &search, root.revision, root.timeline, &travel,
                                     9) ||
                (search.hits.count > 0) != reaches)
                ck_abort_msg("wait %d, of %lld ticks, is wrong", i, (long long)wait);
        }
    }
    reel_event_sweep_release(&plain_heap, &search);
    reel_revision_release(root.revision);
    model_destroy(m);
}

TEST(a_search_reports_each_failed_allocation_and_then_allocates_nothing)
{
    model *m = model_create(10);
    const int shot = model_add_sequence(m, 1);
    model_add_event(m, shot, 0.5, "inner");
    model_add_event(m, 0, 1, "outer");
    model_nest(m, 0, shot, 0, 10)->desc.loop = REEL_LOOP_REPEAT;
    model_build(m, NULL);
    const reel_walk_start root = start_of(m, 0);
    reel_playhead playhead =
        reel_playhead_make(ticks(10), 0, (reel_ratio){1, 1}, REEL_LOOP_NONE, 0);
    const reel_travel travel = reel_playhead_advance(&playhead, ticks(10));
    for (size_t n = 0, failures = 1; failures > 0; n++) {
        test_heap heap = {0};
        const reel_allocator allocator = test_heap_allocator(&heap);
        reel_event_sweep search = {0};
        test_heap_fail_at(&heap, n);
        const bool found =
            reel_events_collect(&allocator, &search, root.revision, root.timeline, &travel, 4);
        failures = heap.failures;
        ck_assert(found == (failures == 0));
        if (found)
            test_heap_fail_from(&heap, 0);
        ck_assert(
            reel_events_collect(&allocator, &search, root.revision, root.timeline, &travel, 4));
        ck_assert(search.hits.count == 4 && search.dropped == 7);
        ck_assert_str_eq(search.hits.items[1].event->name, "outer");
        reel_event_sweep_release(&allocator, &search);
        ASSERT_NO_LEAKS(&heap);
    }
    reel_revision_release(root.revision);
    model_destroy(m);
}
