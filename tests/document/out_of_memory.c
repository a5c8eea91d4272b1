/* Failing each allocation in turn: the call says so, changes nothing and leaks nothing. */
#include "systems/authoring/publish.h"
#include "tests/document/author.h"
#include "tests/document/digest.h"
#include "tests/document/random_edits.h"

TEST(creating_fails_cleanly_at_each_allocation)
{
    for (size_t granted = 0;; granted++) {
        test_heap heap = {0};
        test_heap_fail_at(&heap, granted);
        reel_document_desc desc = reel_document_defaults();
        desc.allocator = test_heap_allocator(&heap);
        reel_document *document = NULL;
        const reel_status status = reel_document_create(&desc, &document, NULL);
        ASSERT_STATUS(status, heap.failures > 0 ? REEL_ERROR_MEMORY : REEL_OK);
        reel_document_destroy(document);
        ASSERT_NO_LEAKS(&heap);
        if (heap.failures == 0)
            break;
    }
}

/* Tries one act with its first allocation failing, then its second, until it gets through. */
static reel_status act_despite_failures(reel_document *document, test_heap *heap,
                                        test_random *random,
                                        reel_status (*act)(reel_document *, test_random *))
{
    const uint64_t authored = authored_digest(document);
    const uint64_t revision = reel_document_revision_number(document);
    const size_t steps[] = {reel_document_undo_count(document), reel_document_redo_count(document)};
    for (size_t granted = 0;; granted++) {
        test_random attempt = *random;
        const size_t failures = heap->failures;
        test_heap_fail_from(heap, granted);
        const reel_status status = act(document, &attempt);
        test_heap_stop_failing(heap);
        if (heap->failures == failures) {
            *random = attempt;
            return status;
        }
        if (status != REEL_ERROR_MEMORY || !strstr(reel_document_message(document), "memory") ||
            authored_digest(document) != authored ||
            reel_document_revision_number(document) != revision ||
            reel_document_undo_count(document) != steps[0] ||
            reel_document_redo_count(document) != steps[1])
            ck_abort_msg("allocation %zu failed, and the edit gave \"%s\" or changed something",
                         granted, reel_status_name(status));
    }
}

/* A twin whose memory never runs out gets the same edits. Odd runs stay inside a transaction. */
TEST_LOOP(each_allocation_of_each_edit_fails_in_turn, 6)
{
    test_heap heap = {0};
    reel_document *documents[] = {new_document(&heap), new_document(NULL)};
    test_random randoms[] = {{100 + (uint64_t)iteration}, {100 + (uint64_t)iteration}};
    const bool open = iteration % 2 == 1;
    for (size_t i = 0; i < 2; i++) {
        author_at_random(documents[i], &randoms[i]);
        if (open)
            ASSERT_OK(reel_document_begin(documents[i], REEL_HISTORY_STEP));
    }
    reel_status (*const act)(reel_document *, test_random *) =
        open ? edit_at_random : act_at_random;
    for (int step = 0; step < 80; step++) {
        ASSERT_STATUS(act_despite_failures(documents[0], &heap, &randoms[0], act),
                      act(documents[1], &randoms[1]));
        ck_assert_msg(compiled_digest(documents[0]) == compiled_digest(documents[1]), "step %d",
                      step);
    }
    if (open)
        ASSERT_STATUS(reel_document_commit(documents[0]), reel_document_commit(documents[1]));
    ck_assert_uint_eq(compiled_digest(documents[0]), compiled_digest(documents[1]));
    ck_assert_uint_gt(heap.failures, 80);
    reel_document_destroy(documents[0]);
    reel_document_destroy(documents[1]);
    ASSERT_NO_LEAKS(&heap);
}

/* Each attempt has a new document, so nothing that an earlier one compiled spares an allocation. */
TEST(committing_a_whole_document_fails_cleanly_at_each_allocation)
{
    for (size_t granted = 0;; granted++) {
        test_heap heap = {0};
        test_random random = {9};
        reel_document *document = new_document(&heap);
        const uint64_t empty = compiled_digest(document);
        ASSERT_OK(reel_document_begin(document, REEL_HISTORY_STEP));
        draft_at_random(document, &random);
        test_heap_fail_at(&heap, granted);
        const reel_status status = reel_document_commit(document);
        test_heap_stop_failing(&heap);
        ASSERT_STATUS(status, heap.failures > 0 ? REEL_ERROR_MEMORY : REEL_OK);
        if (status != REEL_OK) {
            ck_assert_uint_eq(reel_target_count(document) + reel_sequence_count(document), 0);
            ck_assert_uint_eq(compiled_digest(document), empty);
            add_sequence(document, "a", 1);
        }
        reel_document_destroy(document);
        ASSERT_NO_LEAKS(&heap);
        if (status == REEL_OK)
            break;
    }
}

TEST(asking_a_curve_fails_cleanly_at_each_allocation)
{
    for (size_t granted = 0;; granted++) {
        test_heap heap = {0};
        reel_document_desc desc = reel_document_defaults();
        desc.allocator = test_heap_allocator(&heap);
        const lamp_scene scene = make_lamp_scene(&desc);
        ASSERT_OK(reel_document_begin(scene.document, REEL_HISTORY_STEP));
        ASSERT_OK(reel_key_move(scene.document, scene.last, 9));
        test_heap_fail_at(&heap, granted);
        reel_value values[2];
        reel_status status = reel_channel_sample(scene.document, scene.values, 0, &values[0]);
        if (status == REEL_OK)
            status = reel_key_slopes(scene.document, scene.last, &values[0], &values[1]);
        test_heap_stop_failing(&heap);
        ASSERT_STATUS(status, heap.failures > 0 ? REEL_ERROR_MEMORY : REEL_OK);
        ASSERT_OK(reel_document_commit(scene.document));
        reel_document_destroy(scene.document);
        ASSERT_NO_LEAKS(&heap);
        if (status == REEL_OK)
            break;
    }
}

/* The failed commit may have patched the compiler's copy, which the next must patch back. */
TEST(a_refused_edit_never_plays_after_an_empty_commit)
{
    for (size_t granted = 0;; granted++) {
        test_heap heap = {0};
        reel_document_desc desc = reel_document_defaults();
        desc.allocator = test_heap_allocator(&heap);
        const lamp_scene scene = make_lamp_scene(&desc);
        const uint64_t before = compiled_digest(scene.document);
        test_heap_fail_at(&heap, granted);
        const reel_status status = reel_key_move(scene.document, scene.last, 9);
        test_heap_stop_failing(&heap);
        ASSERT_OK(reel_document_begin(scene.document, REEL_HISTORY_STEP));
        ASSERT_OK(reel_document_commit(scene.document));
        ASSERT_OK(reel_document_set_extra(scene.document, "{}"));
        ck_assert((compiled_digest(scene.document) == before) == (status != REEL_OK));
        reel_document_destroy(scene.document);
        if (status == REEL_OK)
            break;
    }
}

TEST(a_refused_commit_leaves_no_warning)
{
    for (size_t granted = 0;; granted++) {
        test_heap heap = {0};
        reel_document_desc desc = reel_document_defaults();
        desc.allocator = test_heap_allocator(&heap);
        const lamp_scene scene = make_lamp_scene(&desc);
        reel_key_desc key = reel_key_defaults();
        ASSERT_OK(reel_key_get(scene.document, scene.last, &key));
        ASSERT_OK(reel_ease_find("ease_in", &key.ease));
        test_heap_fail_at(&heap, granted);
        const reel_status status = reel_key_set(scene.document, scene.last, &key);
        test_heap_stop_failing(&heap);
        ck_assert_uint_eq(reel_warning_count(scene.document), status == REEL_OK);
        ASSERT_OK(reel_key_set(scene.document, scene.last, &key));
        ck_assert_uint_eq(reel_warning_count(scene.document), 1);
        reel_document_destroy(scene.document);
        if (status == REEL_OK)
            break;
    }
}
